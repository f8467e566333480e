import itertools
import math
from collections import Counter

import pytest

import swordplay
from support.fights import gap, yard
from swordplay import SwordplayError, load_scene

TWO_SQUADS = """format = 1
[[squads]]
team = "blue"
count = 3
at = [0, -5, 0]
[[squads]]
team = "red"
character = "wolf"
at = [0, 5, 0]
ai = { aggression = 0.5 }
"""


def scene_file(folder, text, name="my.scene.toml"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


@pytest.mark.parametrize("name", ["arena", "duel", "battle"])
def test_every_built_in_scene_comes_to_blows(name):
    world = load_scene(name)
    assert all(fighter.ai for fighter in world.fighters)
    assert {"hit", "death"} <= {event.kind for event in world.step(40)}


def test_squads_gather_where_the_file_says_and_face_each_other(tmp_path):
    *blues, wolf = load_scene(scene_file(tmp_path, TWO_SQUADS)).fighters
    assert all(math.dist(blue.pos, (0, -5, 0)) < 4 and abs(blue.heading) < 60 for blue in blues)
    assert (wolf.character.name, tuple(wolf.pos), wolf.ai.aggression) == ("wolf", (0, 5, 0), 0.5)
    assert abs(wolf.heading) > 150


@pytest.mark.parametrize("fighters", [0, 1, 2, 7, 40])
def test_a_new_total_is_shared_evenly_and_nobody_overlaps(fighters):
    everybody = load_scene("arena", fighters=fighters).fighters
    teams = Counter(fighter.team for fighter in everybody)
    assert (teams["blue"], teams["red"]) == ((fighters + 1) // 2, fighters // 2)
    pairs = itertools.combinations(everybody, 2)
    assert all(gap(one, other) > 0 or abs(one.pos.z - other.pos.z) > 1 for one, other in pairs)


@pytest.mark.parametrize("seed", range(4))
def test_on_another_level_everybody_stands_on_the_largest_ground(seed):
    world = load_scene("arena", level=yard((-20, 4, 20, 5, 4), (-6, -6, 0, 0, 3)), seed=seed)
    assert all(fighter.pos.y < 4 and fighter.pos.z < 0.3 for fighter in world.fighters)


def test_the_battlefield_grows_with_the_armies():
    small, large = (load_scene("battle", fighters=count).navmesh.area for count in (100, 400))
    assert large / small == pytest.approx(4, rel=0.15)


def test_knights_fight_in_the_dungeon_with_no_set_up(samples):
    knight, dungeon = samples / "characters/Knight.glb", samples / "levels/dungeon.gltf"
    world = load_scene("arena", model=knight, level=dungeon, fighters=8, seed=3)
    kinds = Counter(event.kind for event in world.step(120))
    assert kinds["hit"] > 30
    assert kinds["death"] >= 4
    assert all(world.navmesh.nearest_point(fighter.pos, within=0.3) for fighter in world.fighters)


def test_a_scene_as_people_save_it_works_like_a_clean_one(tmp_path):
    folder = tmp_path / "mes scènes"
    folder.mkdir()
    (folder / "Armes.toml").write_text('[weapons.club]\ntype = "one-handed"')
    text = 'Weapons = ".\\\\armes.toml"\r\n[[Squads]]\r\nWeapon = "Club"\r\n'
    world = load_scene(scene_file(folder, b"\xef\xbb\xbf" + text.encode()))
    assert world.fighters[0].weapon.name == "club"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[squads]]\nteem = "red"', r"my.scene.toml:2: squads\[0\].teem: .*did you mean 'team'"),
        ('[[squads]]\n[[squads]]\nweapon = "ax"', r":3: squads\[1\].weapon: .*did you mean 'axe'"),
        ('[[squads]]\ncharacter = "solder"', r":2: squads\[0\].character: .*did you mean 'soldier'"),
        ('level = "arean"', r":1: level: .*did you mean 'arena'"),
        ('level = "gone.glb"', r":1: level: .*gone.glb: no such file"),
        ('weapons = "gone.toml"', r":1: weapons: .*gone.toml: no such file"),
        ("[[squads]]\nat = [0, nan, 0]", r":2: squads\[0\].at\[1\]: must be a finite number"),
        ("[[squads]]\ncount = 100000\n[[squads]]", "limit of 100,000"),
        ("format = 2", "upgrade swordplay"),
    ],
)
def test_a_fault_names_the_file_the_line_and_the_fix(tmp_path, text, message):
    with pytest.raises(SwordplayError, match=message):
        load_scene(scene_file(tmp_path, text))


def test_an_unknown_scene_suggests_a_built_in_one():
    with pytest.raises(SwordplayError, match="did you mean 'battle'"):
        swordplay.load_scene("batle")


def test_an_empty_file_is_no_scene(tmp_path):
    (tmp_path / "lost.scene.toml").write_text("\n")
    with pytest.raises(SwordplayError, match=r"lost\.scene\.toml: the file is empty"):
        load_scene(tmp_path / "lost.scene.toml")


def test_a_name_too_long_for_a_file_is_an_unknown_scene():
    with pytest.raises(SwordplayError, match="unknown scene"):
        load_scene("x" * 5000)


def test_a_squad_patrols_and_each_fighter_has_its_own_data(tmp_path):
    file = tmp_path / "guards.scene.toml"
    file.write_text("[[squads]]\ncount = 2\npatrol = [[0, 5, 0], [8, 5, 0]]\ndata = { Loot_Bag = ['key'] }\n")
    first, second = load_scene(file).fighters
    first.data["Loot_Bag"].clear()
    assert (first.activity.doing, second.data) == ("patrolling", {"Loot_Bag": ["key"]})
