import os
import shutil

import pytest

from swordplay import Marker, load_scene
from swordplay.core.files import content
from swordplay.testing import run_until
from swordplay.world.watch import Watcher

SCENE = 'weapons = "weapons.toml"\n[[squads]]\ncharacter = "hero.character.toml"\nweapon = "club"\n'
CLUB = '[weapons.club]\ntype = "one-handed"\nchop = [{0}, {0}]\n'
HERO = 'model = "soldier.glb"\nradius = {}\n'


def save(path, text):
    """With a later time than before, however coarse the file system's clock is."""
    before = path.stat().st_mtime
    path.write_text(text)
    os.utime(path, (before + 2, before + 2))


@pytest.fixture
def watched(tmp_path):
    shutil.copy(content("models") / "soldier.glb", tmp_path)
    (tmp_path / "hero.character.toml").write_text(HERO.format(0.3))
    (tmp_path / "weapons.toml").write_text(CLUB.format(5))
    (tmp_path / "my.scene.toml").write_text(SCENE)
    world = load_scene(tmp_path / "my.scene.toml")
    return world, world.fighters[0], Watcher(world)


def test_saved_weapons_reach_the_fighters_who_hold_them(watched, tmp_path):
    _, hero, watcher = watched
    assert watcher.poll() == []
    save(tmp_path / "weapons.toml", CLUB.format(9))
    assert watcher.poll() == [tmp_path / "weapons.toml"]
    assert hero.weapon.chop == (9, 9)


def test_a_broken_save_keeps_the_last_good_values_until_it_is_mended(watched, tmp_path):
    _, hero, watcher = watched
    save(tmp_path / "weapons.toml", CLUB.format("nan"))
    watcher.poll()
    assert "weapons.toml:3" in watcher.error
    assert hero.weapon.chop == (5, 5)
    save(tmp_path / "weapons.toml", CLUB.format(7))
    watcher.poll()
    assert (watcher.error, hero.weapon.chop) == (None, (7, 7))


def test_a_saved_character_changes_in_the_middle_of_an_attack(watched, tmp_path):
    world, hero, watcher = watched
    hero.ai = False
    hero.begin_attack("chop")
    world.step(0.2)
    save(tmp_path / "hero.character.toml", HERO.format(0.45))
    watcher.poll()
    assert hero.radius == 0.45
    hero.release_attack()
    run_until(world, "swish", limit=2)


def test_a_saved_scene_offers_a_new_world(watched, tmp_path):
    _, _, watcher = watched
    save(tmp_path / "my.scene.toml", SCENE + "count = 3\n")
    watcher.poll()
    assert len(watcher.new_world.fighters) == 3


def test_a_characters_first_marker_file_is_noticed(watched):
    _, hero, watcher = watched
    hero.character.save_markers("run", [Marker("puff", 0.1)])
    watcher.poll()
    assert hero.character.clips["run"].markers == (Marker("puff", 0.1),)


def test_a_saved_graph_is_taken_and_a_broken_one_is_not(watched, tmp_path):
    _, hero, watcher = watched
    graph = tmp_path / "hero.graph.toml"
    graph.write_text('extends = "biped"\n')
    save(tmp_path / "hero.character.toml", HERO.format(0.3) + 'graph = "hero.graph.toml"')
    watcher.poll()
    save(graph, 'extends = "biped"\n[states.sit]\nplay = { clip = "wak" }')
    watcher.poll()
    assert "hero.graph.toml:3" in watcher.error
    save(graph, 'extends = "biped"\ntransitions = [{ source = "move", target = "move", request = "nod" }]')
    watcher.poll()
    assert (watcher.error, bool(hero.request("nod"))) == (None, True)


def test_mending_a_newly_named_file_mends_the_character_that_names_it(watched, tmp_path):
    _, hero, watcher = watched
    (tmp_path / "hero.graph.toml").write_text('extends = "bipod"')
    save(tmp_path / "hero.character.toml", HERO.format(0.4) + 'graph = "hero.graph.toml"')
    watcher.poll()
    assert "bipod" in watcher.error
    save(tmp_path / "hero.graph.toml", 'extends = "biped"')
    watcher.poll()
    assert (watcher.error, hero.radius) == (None, 0.4)
