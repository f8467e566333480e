"""The built-in clips that fill a humanoid's gaps, and clips from files, folders and Actors.

The rule tested here is RIG-03.
"""

import json
import shutil

import numpy as np
import panda3d.core as p3d
import pytest
from direct.actor.Actor import Actor

from support.humanoids import bone_points
from support.puppet import Puppet
from swordplay import Marker, SwordplayError, load_character
from swordplay.anim.roles import HUMANOID_ROLES
from swordplay.character.loading import load_source
from swordplay.character.source import Source
from swordplay.cli import main
from swordplay.core import files


def with_file(puppet, folder, text):
    (folder / "a.character.toml").write_text(f'model = "a.glb"\n{text}')
    return load_character(puppet.save(folder / "a.glb"))


@pytest.mark.parametrize("name", ["zombie", "Knight", "cesium_man"])
def test_rig_03_a_humanoid_has_every_role_of_the_soldier(name, sample):
    character = sample(name)
    assert character.roles.keys() >= sample("soldier").roles.keys() == set(HUMANOID_ROLES)
    assert set(character.roles.values()) <= set(character.clips)
    assert not character.swims


def test_rig_03_its_own_clips_come_first_and_borrowing_can_be_turned_off(tmp_path):
    puppet = Puppet().idle().walk().swing("Sword_Slash")
    alone, borrowing = (
        with_file(puppet, tmp_path, "borrow = false"),
        with_file(puppet, tmp_path, 'roles.hit = ""'),
    )
    assert list(alone.clips) == ["Idle", "Walk", "Sword_Slash"]
    assert alone.roles.items() < borrowing.roles.items()
    assert (borrowing.roles["run"], borrowing.borrowed["run"]) == ("run", "soldier")
    assert "hit" not in borrowing.roles
    assert "walk" not in borrowing.clips


def test_rig_03_naming_the_soldier_still_puts_its_own_clips_first(tmp_path):
    character = with_file(Puppet().idle(), tmp_path, 'borrow = false\nclips_from = ["soldier"]')
    assert (character.roles["idle"], character.roles["death"]) == ("Idle", "death")


def test_one_long_take_of_a_weapon_is_not_hidden_by_borrowed_attacks(tmp_path):
    puppet = Puppet().swing("Take", extras={"markers": {"chop max attack": 0.4, "chop hit": 0.5}})
    roles = load_character(puppet.save(tmp_path / "a.glb")).roles
    assert (roles["one-handed"], "one-handed-chop" in roles) == ("Take", False)


@pytest.mark.parametrize(("name", "weapon"), [("zombie", None), ("cartoon", "bow"), ("Worker", "greatsword")])
def test_a_humanoid_with_no_clips_fights(name, weapon, sample, world):
    for x, team in ((0, "red"), (5, "blue")):
        world.spawn(sample(name), (x, 0, 0), team=team, weapon=weapon, ai=True).health = 10
    assert {"hit", "death"} <= {event.kind for _ in range(150) for event in world.step(0.1)}


def test_a_borrowed_clips_markers_can_be_saved(tmp_path):
    path = Puppet().save(tmp_path / "a.glb")
    markers = (Marker("max attack", 0.5), Marker("hit", 0.75))
    load_character(path).save_markers("slam", markers)
    assert load_character(path).clips["slam"].markers == markers


def test_the_t_pose_that_comes_with_a_download_is_no_idle(tmp_path):
    puppet = Puppet("mixamo")
    puppet.clip("mixamo.com", puppet.moving("hips", {0: (0, 0, 0), 0.03: (0, 0, 0)}))
    assert load_character(puppet.save(tmp_path / "a.glb")).roles["idle"] == "idle"


def test_import_takes_a_folder_of_one_clip_files_and_goes_by_their_names(tmp_path, capsys):
    folder = tmp_path / "Sword Pack"
    folder.mkdir()
    Puppet("mixamo").swing("mixamo.com").save(folder / "Great Sword Slash.glb")
    Puppet("mixamo").idle("mixamo.com").save(folder / "Hit Reaction.glb")
    Puppet("mixamo").fall("mixamo.com").save(folder / "Idle.glb")
    for litter in ("._Idle.glb", "licence.txt"):
        (folder / litter).write_text("not a model")
    model = Puppet("unreal", size=37).save(tmp_path / "a.glb")
    assert main(["import", str(model), "--clips", str(folder)]) == 0
    expected = {"two-handed-slash": "Great Sword Slash", "hit": "Hit Reaction", "death": "Idle"}
    assert expected.items() <= load_character(model).roles.items()
    capsys.readouterr()
    assert main(["inspect", str(model), "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert facts["humanoid"]["hips"] == "pelvis"
    assert {clip["name"]: clip["borrowed_from"] for clip in facts["clips"]}["run"] == "soldier"


def test_a_folder_on_the_model_path_may_hold_the_model_and_other_bare_ones(tmp_path):
    (folder := tmp_path / "pack").mkdir()
    Puppet().idle("Idle").save(folder / "hero.glb")
    Puppet().walk("mixamo.com").save(folder / "Walking.glb")
    bare = Puppet().save(folder / "prop.glb")
    page = p3d.load_prc_file_data("", f"model-path {files.panda_name(tmp_path)}")
    try:
        assert load_character("pack/hero.glb", clips_from="pack").own_roles == {
            "idle": "Idle",
            "walk": "Walking",
        }
        assert "hero" not in load_character("pack/hero.glb", clips_from="pack").clips
    finally:
        p3d.unload_prc_file(page)
    with pytest.raises(SwordplayError, match=r"prop\.glb: it has no clips"):
        load_character("soldier", clips_from=bare)


@pytest.mark.parametrize(
    ("clips_from", "fault"),
    [(["soldeir"], "did you mean 'soldier'"), (3, "list of files"), ([None], "file name")],
)
def test_bad_clip_sources_are_refused(clips_from, fault):
    with pytest.raises(SwordplayError, match=fault):
        load_character("wolf", clips_from=clips_from)


def test_two_characters_may_take_clips_from_each_other(tmp_path):
    for name, other, naming in (("a", "b", "unreal"), ("b", "a", "numbered")):
        Puppet(naming).swing(f"Attack {name}").save(tmp_path / f"{name}.glb")
        (tmp_path / f"{name}.character.toml").write_text(
            f'model = "{name}.glb"\nclips_from = ["{other}.glb"]'
        )
    assert load_character(tmp_path / "a.glb").clips["Attack b"].channels


def test_an_actor_and_its_egg_files_give_the_same_character(samples):
    model, walk = (samples / f"formats/ralph/{name}.egg.pz" for name in ("ralph", "ralph-walk"))
    actor = Actor(files.panda_name(model), {"walk": files.panda_name(walk)})
    ours, filed = load_character(actor), load_character(model, clips_from=[walk])
    assert (ours.roles["walk"], filed.roles["walk"], filed.name) == ("walk", "ralph-walk", "ralph")
    assert ours.humanoid == filed.humanoid != {}
    poses = [bone_points(each, each.roles["walk"], [0.3]) for each in (ours, filed)]
    assert max(np.abs(poses[0][bone] - poses[1][bone]).max() for bone in ours.humanoid) < 1e-3
    actor.cleanup()


def test_its_files_are_all_that_it_takes_to_load_it_elsewhere(tmp_path):
    home, away = tmp_path / "home", tmp_path / "away"
    for folder in (home, away):
        folder.mkdir()
    (home / "base.graph.toml").write_text('extends = "biped"')
    (home / "my.graph.toml").write_text('extends = "base.graph.toml"')
    with_file(Puppet(), home, 'graph = "my.graph.toml"')
    character = load_character(home / "a.glb", clips_from=[Puppet("unreal").swing().save(home / "b.glb")])
    for file in character.files:
        shutil.copy(file, away)
    shutil.rmtree(home)
    again = load_source(character.source.relocated(lambda path: away / path.name if path.suffix else away))
    assert again.roles == character.roles
    assert {file.parent for file in again.files} == {away}
    assert {"base.graph.toml", "soldier.glb", "b.glb"} <= {file.name for file in again.files}


def test_the_first_releases_guesses_are_kept_for_its_replays(samples):
    snake, knight = (
        load_source(Source(samples / name, first_release=True))
        for name in ("creatures/upright_snake.glb", "characters/Knight.glb")
    )
    assert (snake.measurements.facing, round(snake.height, 2)) == (180, 3.19)
    assert (len(knight.clips), knight.humanoid) == (76, {})
