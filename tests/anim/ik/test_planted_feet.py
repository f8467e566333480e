"""Planted feet slide at under a tenth of the body's speed. The rule tested here is RIG-05."""

from typing import NamedTuple

import numpy as np
import pytest

from support.puppet import Puppet
from swordplay import World, load_character

TICK = 1 / 60
HIP, KNEE, ANKLE, TOES = range(4)
MODELS = {
    "soldier": None,
    "wolf": None,
    "Knight": "characters/Knight.glb",
    "Fox": "characters/Fox.glb",
    "Apatosaurus": "creatures/Apatosaurus.glb",
    "zombie": "humanoids/zombie.glb",
    "puppet": None,
}
# The share of the way from its walking speed to its running speed, the input, and degrees a second.
MOTIONS = {
    "walk": (0, (0, 1), 0),
    "jog": (0.5, (0, 1), 0),
    "run": (1, (0, 1), 0),
    "back": (0.2, (0, -1), 0),
    "strafe": (1, (1, 0), 0),
    "turn": (0, (0, 1), 90),
}


class Track(NamedTuple):
    joints: np.ndarray  # (ticks, legs, 4, 3)
    step: float  # of the body, in metres a tick


def record(character):
    """Every motion, and then the jog without foot IK."""
    world, names = World(), character.rig.skeleton.names
    legs = [
        [character.joint_names.index(names[node]) for node in (*leg[:3], leg[-1])]
        for leg in character.rig.legs
    ]
    motions = MOTIONS | {"clip": MOTIONS["jog"]}
    fighters = {name: world.spawn(character, (30 * at, 0, 0)) for at, name in enumerate(motions)}
    fighters["clip"].foot_ik = False
    for name, (share, way, _) in motions.items():
        fighters[name].max_speed = character.walk_speed + share * (character.run_speed - character.walk_speed)
        fighters[name].move(*way)
    world.step(0.5)
    frames, places = [], []
    for _ in range(170):
        fighters["turn"].heading += MOTIONS["turn"][2] * TICK
        world.step(TICK)
        world.update_poses()
        frames.append([fighter.joint_positions()[legs] for fighter in fighters.values()])
        places.append([tuple(fighter.pos) for fighter in fighters.values()])
    steps = np.linalg.norm(np.diff(places, axis=0), axis=2).mean(axis=0)
    return dict(zip(motions, map(Track, np.swapaxes(frames[30:], 0, 1), steps), strict=True))


@pytest.fixture(scope="module", params=MODELS)
def tracks(request, samples, tmp_path_factory):
    name, path = request.param, MODELS[request.param]
    if name == "puppet":  # its legs are straight, and its feet swing through the floor's level
        return record(
            load_character(Puppet().idle().walk().save(tmp_path_factory.mktemp("ik") / "puppet.glb"))
        )
    return record(load_character(samples / path if path else name))


def mean_slide(track, joint, band):
    """Of the worst foot, as a share of the body's speed, while `joint` is within `band` of its lowest."""
    points = track.joints[:, :, joint]
    planted = points[1:, :, 2] < points[..., 2].min(axis=0) + band
    slides = np.linalg.norm(np.diff(points[..., :2], axis=0), axis=2) / track.step
    return ((slides * planted).sum(axis=0) / planted.sum(axis=0)).max()


def test_rig_05_planted_feet_slide_at_under_a_tenth_of_the_bodys_speed(tracks):
    slides = {
        name: max(
            mean_slide(tracks[name], joint, band) for joint in (ANKLE, TOES) for band in (0.01, 0.02, 0.04)
        )
        for name in MOTIONS
    }
    assert max(slides.values()) < 0.1, slides


def test_a_walker_nearly_always_has_a_foot_that_stands_still(tracks):
    joints, step = tracks["walk"]
    slides = np.linalg.norm(np.diff(joints[:, :, ANKLE:, :2], axis=0), axis=3) / step
    assert (slides.min(axis=(1, 2)) < 0.3).mean() > 0.85


def test_the_slowest_foot_of_a_walker_slides_at_under_a_tenth_of_the_bodys_speed(tracks):
    """The Knight's clip skids both feet at once, and lifting both to let them move would make it hop."""
    joints, step = tracks["walk"]
    slides = np.linalg.norm(np.diff(joints[:, :, ANKLE:, :2], axis=0), axis=3) / step
    assert slides.min(axis=1).mean(axis=0).max() < 0.1


def test_holding_feet_stretches_no_bone_and_makes_no_joint_jump(tracks):
    held, clip = tracks["jog"].joints, tracks["clip"].joints
    lengths = [np.linalg.norm(np.diff(each, axis=2), axis=3) for each in (held, clip)]
    assert lengths[0] == pytest.approx(lengths[1], abs=1e-4)
    jolts = [np.linalg.norm(np.diff(each, 2, axis=0), axis=3).max(axis=(0, 1)) for each in (held, clip)]
    assert jolts[0][HIP] < jolts[1][HIP] + 0.3 * tracks["jog"].step
    assert (jolts[0] < jolts[1] + 1.5 * tracks["jog"].step).all()


def test_feet_return_to_the_stance_once_the_body_stops():
    held, free = (World().spawn("soldier", (0, 0, 0)) for _ in range(2))
    free.foot_ik = False
    for fighter in held, free:
        for tick in range(100):
            fighter.move(0.7 * (tick < 40), 0.7 * (tick < 40))
            fighter.world.step(TICK)
            fighter.world.update_poses()
            fighter.joint_positions()
    assert held.joint_positions() == pytest.approx(free.joint_positions(), abs=1e-3)
