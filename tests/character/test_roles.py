import warnings

import pytest

from support.puppet import Puppet
from swordplay import load_character
from swordplay.character.clips import roles
from swordplay.core.errors import SwordplayWarning
from swordplay.formats.model import Clip

PACKS = {
    "Quaternius": (
        "Rig|Death Rig|HitRecieve Rig|Idle Rig|Idle_Gun Rig|Punch_Left Rig|Roll Rig|Run Rig|Run_Back "
        "Rig|Run_Shoot Rig|Sword_Slash Rig|Gun_Shoot".replace("Rig", "CharacterArmature"),
        {
            "idle": "Idle",
            "run": "Run",
            "walk-back": "Run_Back",
            "hit": "HitRecieve",
            "death": "Death",
            "one-handed-chop": "Sword_Slash",
            "fists-chop": "Punch_Left",
            "crossbow-shoot": "Gun_Shoot",
            "dodge-forward": "Roll",
        },
    ),
    "Mixamo": (
        "Breathing-Idle Walking Standard-Run Sword-And-Shield-Slash Great-Sword-Attack Hit-Reaction Dying "
        "Left-Strafe-Walking Standing-Melee-Attack-Downward Getting-Up",
        {
            "idle": "Breathing-Idle",
            "walk": "Walking",
            "run": "Standard-Run",
            "death": "Dying",
            "hit": "Hit-Reaction",
            "one-handed-slash": "Sword-And-Shield-Slash",
            "one-handed-chop": "Standing-Melee-Attack-Downward",
            "two-handed-chop": "Great-Sword-Attack",
            "strafe-left": "Left-Strafe-Walking",
            "get-up": "Getting-Up",
        },
    ),
    "shouting": (
        "IDLE01 WALKFORWARD ATTACK01 GETHIT DIE",
        {
            "idle": "IDLE01",
            "walk": "WALKFORWARD",
            "one-handed-chop": "ATTACK01",
            "hit": "GETHIT",
            "death": "DIE",
        },
    ),
    "a horse": (
        "Attack_Headbutt Attack_Kick Death Eating Gallop Gallop_Jump Idle Idle_2 Idle_Headlow "
        "Idle_HitReact_Left Jump_toIdle Walk",
        {
            "idle": "Idle",
            "run": "Gallop",
            "walk": "Walk",
            "attack1": "Attack_Headbutt",
            "attack2": "Attack_Kick",
            "hit": "Idle_HitReact_Left",
        },
    ),
    "a dragon": (
        "Dragon_Bite Dragon_Flying Dragon_Hit Dragon_Death",
        {"attack1": "Dragon_Bite", "fly": "Dragon_Flying", "walk": "Dragon_Flying", "idle": "Dragon_Flying"},
    ),
}


def cast(names, biped=True, chosen=None):
    clips = {name: Clip(name, 1.0, ()) for name in names}
    return roles.assign(clips, roles.understand(clips, {name: name for name in names}), chosen or {}, biped)


@pytest.mark.parametrize("pack", PACKS)
def test_roles_follow_the_usual_naming_habits(pack):
    names, expected = PACKS[pack]
    found = cast(names.split(), biped=not pack.startswith("a "))
    assert {role: found.get(role, "").split("|")[-1] for role in expected} == expected


def test_clips_that_are_for_something_else_get_no_role():
    assert cast(["T-Pose", "Sit_Chair_Idle", "Death_A_Pose", "Dance", "White", "Grunt"]) == {}


def test_the_user_can_give_and_withhold_a_role():
    found = cast(["Idle", "Hit", "Wave"], chosen={"hit": "", "one-handed-chop": "Wave"})
    assert "hit" not in found
    assert found["one-handed-thrust"] == "Wave"


def test_the_knights_roles(knight):
    wanted = {"idle": "Idle", "run": "Running_A", "block": "Blocking", "death": "Death_A", "hit": "Hit_A"}
    assert wanted.items() <= knight.roles.items()
    assert knight.roles["one-handed-thrust"] == "1H_Melee_Attack_Stab"


def test_nameless_clips_are_known_by_their_motion(tmp_path):
    puppet = Puppet().swing(None).fall("Take 002").idle("待機").walk("Action.003")
    found = load_character(puppet.save(tmp_path / "a.glb")).roles
    jobs = ["one-handed-chop", "death", "idle", "walk"]
    assert [found[role] for role in jobs] == ["animation_0", "Take 002", "待機", "Action.003"]


def test_a_files_name_decides_nothing(tmp_path):
    assert load_character(Puppet().idle("Wave").save(tmp_path / "Attack.glb")).own_roles == {}


def test_an_only_clip_of_which_nothing_is_known_plays_as_the_idle(samples):
    assert load_character(samples / "characters/rigged_simple.gltf").roles == {"idle": "animation_0"}


@pytest.mark.parametrize(
    ("name", "key", "role"),
    [
        ("Heavy Hit", "max attack", "one-handed-chop"),
        ("Heavy Hit", "hit", "hit"),
        ("Stance", "chop max attack", "one-handed"),
        ("Lockpick", "max attack", "tool-use"),
    ],
)
def test_a_marked_wind_up_makes_an_attack_whatever_the_name(name, key, role, tmp_path):
    puppet = Puppet().swing(name, extras={"markers": {key: 0.4}})
    assert load_character(puppet.save(tmp_path / "a.glb")).roles[role] == name


def test_atk_22_a_creature_keeps_the_types_of_its_attacks_armed_or_not(tmp_path):
    """ATK-22"""
    (tmp_path / "a.character.toml").write_text('model = "a.glb"\nbody = "creature"')
    puppet, kinds = Puppet(), ["chop", "slash", "thrust"]
    for kind in reversed(kinds):
        puppet.swing(kind, extras={"markers": {"max attack": 0.4, "hit": 0.5}})
    found = load_character(puppet.save(tmp_path / "a.glb")).roles
    assert [found[f"attack{number}"] for number in (1, 2, 3)] == kinds
    assert [found[f"one-handed-{kind}"] for kind in kinds] == kinds
    for name, wields in (("Sword_Slash", True), ("Bite", False)):
        assert (
            "one-handed-slash" in load_character(Puppet().swing(name).save(tmp_path / "a.glb")).roles
        ) == wields


@pytest.mark.parametrize("weapon", [None, "longsword", "greatsword"])
def test_a_character_with_one_attack_clip_and_no_other_still_fights(weapon, tmp_path, world):
    character = load_character(Puppet().swing().save(tmp_path / "a.glb"))
    for x, team in ((0, "red"), (4, "blue")):
        world.spawn(character, (x, 0, 0), team=team, weapon=weapon, ai=True).health = 10
    kinds = {event.kind for _ in range(150) for event in world.step(0.1)}
    assert {"hit", "death"} <= kinds


@pytest.mark.parametrize("name", ["Knight.glb", "Rogue.glb", "Snake.glb"])
def test_each_sample_with_an_attack_clip_fights_with_no_edits(name, samples, world):
    character = load_character(samples / "characters" / name)
    for x, team in ((0, "red"), (5, "blue")):
        world.spawn(character, (x, 0, 0), team=team, ai=True).health = 15
    assert {"hit", "death"} <= {event.kind for _ in range(200) for event in world.step(0.1)}


def test_arming_a_character_with_no_attack_clip_warns_once_and_shows_the_option(samples, world):
    fox = load_character(samples / "characters/Fox.glb")
    with warnings.catch_warnings(record=True, action="always") as caught:
        for x, weapon in enumerate(("longsword", "axe", None)):
            world.spawn(fox, (x, 0, 0), weapon=weapon)
    (warning,) = caught
    assert warning.category is SwordplayWarning
    assert "swordplay import" in str(warning.message)
    assert "--clips" in str(warning.message)


def test_an_archer_whose_one_clip_holds_every_action_gets_a_bow():
    assert roles.weapon_for({"bow": "Archery"}) == "bow"
