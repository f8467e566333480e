"""The built-in soldier and wolf have every clip and key, and move without sliding or popping."""

import numpy as np
import pytest

from swordplay.anim.pose.sampler import Sampler
from swordplay.anim.roles import ABILITIES, CREATURE_ATTACKS, HANDLING, LOCOMOTION, REACTIONS, WEAPON_GROUPS
from swordplay.character.loading import load_character
from swordplay.world.world import World

MELEE_ROLES = [
    f"{group}-{kind}" for group, kinds in WEAPON_GROUPS.items() for kind in kinds if len(kinds) == 3
]


@pytest.fixture(scope="module")
def soldier():
    return load_character("soldier")


@pytest.fixture(scope="module")
def wolf():
    return load_character("wolf")


def keys_of(character, role):
    clip = character.clips[character.roles[role]]
    assert clip.marker_source == "gltf"
    return {marker.name: marker.time for marker in clip.markers}


def poses(character, role, times):
    """(times, nodes, 4, 4) in body space."""
    return Sampler(character.rig).matrices(character.roles[role], np.asarray(times, float))


def test_the_soldier_has_a_clip_for_every_role_of_a_biped(soldier):
    armed = [f"{group}-{action}" for group, kinds in WEAPON_GROUPS.items() for action in (*kinds, *HANDLING)]
    assert set(soldier.roles) >= {*LOCOMOTION, *REACTIONS, *ABILITIES, *armed}


@pytest.mark.parametrize("role", MELEE_ROLES)
def test_a_melee_clip_has_the_full_set_of_keys_in_order(soldier, role):
    keys = keys_of(soldier, role)
    swing = [keys[name] for name in ("start", "min attack", "max attack", "min hit", "hit")]
    assert swing == sorted(set(swing))
    for size in ("small", "medium", "large"):
        assert keys["hit"] <= keys[f"{size} follow start"] < keys[f"{size} follow stop"]


@pytest.mark.parametrize("role", MELEE_ROLES)
def test_each_follow_through_starts_in_the_pose_of_the_hit(soldier, role):
    keys = keys_of(soldier, role)
    times = [keys["hit"], *(keys[f"{size} follow start"] for size in ("small", "medium", "large"))]
    at_hit, *at_starts = poses(soldier, role, times)
    np.testing.assert_allclose(at_starts, [at_hit] * 3, atol=0.005)


@pytest.mark.parametrize("role", [role for role in MELEE_ROLES if not role.startswith("fists")])
def test_the_blade_is_ahead_of_the_body_and_at_its_height_at_the_hit(soldier, role):
    blade = soldier.blade(role.rsplit("-", 1)[0], role)
    right, forward, up, _ = (*blade.tip, 1) @ poses(soldier, role, [keys_of(soldier, role)["hit"]])[
        0, blade.node
    ]
    assert abs(right) < 0.3
    assert forward > 1.3
    assert 0.7 < up < soldier.height


@pytest.mark.parametrize("role", MELEE_ROLES)
def test_a_blow_sinks_before_it_winds_up_and_the_hips_lead_the_swing(soldier, role):
    keys, names = keys_of(soldier, role), soldier.rig.skeleton.names
    heights = poses(soldier, role, np.linspace(0, keys["min attack"], 7))[:, names.index("hips"), 3, 2]
    assert heights.min() < heights[0] - 0.02
    swing = poses(soldier, role, np.linspace(keys["max attack"], keys["hit"], 3))
    hips, hand = (swing[:, names.index(joint), 3, 1] for joint in ("hips", "hand.R"))
    assert np.interp(hips[1], hips[::2], (0, 1)) > np.interp(hand[1], hand[::2], (0, 1)) + 0.15


@pytest.mark.parametrize("group", ["bow", "crossbow", "thrown"])
def test_a_ranged_clip_has_its_keys_in_order(soldier, group):
    keys = keys_of(soldier, f"{group}-shoot")
    order = ("start", "attach", "min attack", "max attack", "release", "follow start", "follow stop")
    assert [keys[name] for name in order] == sorted(keys[name] for name in order)


@pytest.mark.parametrize(
    ("role", "effect"), {"cast": "release", "cast-self": "release", "slam": "hit"}.items()
)
def test_an_abilitys_clip_can_be_held_and_then_takes_effect(soldier, role, effect):
    keys = keys_of(soldier, role)
    times = [keys[name] for name in ("start", "min attack", "max attack", effect, "stop")]
    assert times == sorted(set(times))


def test_the_wolf_is_a_creature_with_three_marked_attacks(wolf):
    assert not wolf.biped
    for role in CREATURE_ATTACKS:
        keys = keys_of(wolf, role)
        assert keys["start"] < keys["hit"] < keys["stop"]


@pytest.mark.parametrize("name", ["soldier", "wolf"])
@pytest.mark.parametrize("gait", ["walk", "run"])
def test_a_gait_loops_and_covers_the_ground_at_the_characters_speed(request, name, gait):
    character = request.getfixturevalue(name)
    clip = character.clips[character.roles[gait]]
    first, last = poses(character, gait, [0, clip.duration])
    np.testing.assert_allclose(first, last, atol=1e-4)
    speed = character.walk_speed if gait == "walk" else character.run_speed
    assert character.rig.strides[clip.name][1] == pytest.approx(speed, rel=0.15)
    assert "footstep" in keys_of(character, gait)


@pytest.mark.parametrize(
    ("side", "travel"), {"forward": (0, 2), "back": (0, -2), "left": (-2, 0), "right": (2, 0)}.items()
)
def test_a_dodge_carries_the_soldier_two_metres(soldier, side, travel):
    offsets = soldier.rig.root_motion[soldier.roles[f"dodge-{side}"]].offsets
    assert tuple(offsets[-1]) == pytest.approx(travel, abs=0.05)


def test_the_wolf_bites_with_fangs():
    assert World().spawn("wolf", (0, 0, 0)).weapon.name == "fangs"
