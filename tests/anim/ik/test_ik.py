"""The rules tested here are RIG-05, RIG-06."""

import numpy as np
import pytest

from support import solids
from support.humanoids import Variant
from support.saving import assert_resumes
from swordplay import SwordplayError, World, load_character

TICK = 1 / 60
RISE, RUN = 0.2, 0.4
STAIRS = solids.arrays(solids.floor(), solids.stairs(8, RISE, RUN))
RAMP = solids.arrays(solids.quad((-9, -9, -3), (9, -9, -3), (9, 9, 3), (-9, 9, 3)))


def joints(fighter, *bones):
    fighter.world.update_poses()
    character = fighter.character
    return fighter.joint_positions()[
        [character.joint_names.index(character.humanoid[bone]) for bone in bones]
    ]


def track(fighter, ticks, nodes):
    """(ticks, nodes, 3)"""
    character, frames = fighter.character, []
    columns = [character.joint_names.index(character.rig.skeleton.names[node]) for node in nodes]
    for _ in range(ticks):
        fighter.world.step(TICK)
        fighter.world.update_poses()
        frames.append(fighter.joint_positions()[columns])
    return np.array(frames)


def standing(level=None, at=(0, 0, 0), heading=0, model="soldier", **more):
    fighter = World(level).spawn(model, at, heading=heading, **more)
    fighter.world.step(0.5)
    return fighter


def shoulder_yaw(fighter):
    left, right = joints(fighter, "leftUpperArm", "rightUpperArm")
    return np.degrees(np.arctan2(*(right - left)[1::-1]))


def test_rig_05_each_foot_rests_on_the_slope_and_no_bone_changes_length():
    bones = "leftFoot", "rightFoot", "leftLowerLeg", "rightLowerLeg", "leftUpperLeg", "rightUpperLeg"
    flat, sloped = (joints(standing(level, heading=90), *bones) for level in (None, RAMP))
    assert sloped[:2, 2] - sloped[:2, 1] / 3 == pytest.approx(flat[:2, 2], abs=0.01)
    assert sloped[4:, 2].mean() < flat[4:, 2].mean() - 0.02
    lengths = [np.linalg.norm(pose[2:] - pose[:-2], axis=1) for pose in (flat, sloped)]
    assert lengths[1] == pytest.approx(lengths[0], abs=1e-4)


def test_rig_05_feet_stand_on_two_steps_and_the_correction_fades_out():
    flat = joints(standing(heading=90), "leftFoot", "rightFoot")
    fighter = standing(STAIRS, (0, 3 * RUN, 3.5 * RISE), 90)
    feet = joints(fighter, "leftFoot", "rightFoot")
    assert feet[:, 2] - flat[:, 2] == pytest.approx([3 * RISE, 4 * RISE], abs=0.01)
    fighter.foot_ik = False
    heights = track(fighter, 20, [leg[2] for leg in fighter.character.rig.legs])[..., 2]
    assert np.abs(np.diff([feet[:, 2], *heights], axis=0)).max() < 0.03
    assert heights[-1] - fighter.pos.z == pytest.approx(flat[:, 2], abs=0.01)


def test_rig_05_a_planted_foot_is_on_its_tread_while_it_climbs():
    fighter = standing(STAIRS, (0, -1, 0))
    fighter.max_speed = fighter.character.walk_speed
    toes = [leg[-1] for leg in fighter.character.rig.legs]
    rest = track(fighter, 1, toes)[0, :, 2].min()
    fighter.move(0, 1)
    points = track(fighter, 150, toes)[40:]
    clearance = points[..., 2] - np.clip(np.floor(points[..., 1] / RUN) + 1, 0, 8) * RISE - rest
    assert fighter.pos.z > 3 * RISE
    assert np.median(np.abs(clearance.min(axis=1))) < 0.02


@pytest.mark.parametrize("leave", [lambda fighter: fighter.jump(2), lambda fighter: fighter.request("die")])
def test_rig_05_there_is_no_foot_ik_in_the_air_or_on_the_floor(leave):
    with_ik, without = standing(RAMP, heading=90), standing(RAMP, heading=90)
    without.foot_ik = False
    ankles = [leg[2] for leg in with_ik.character.rig.legs]
    for fighter in with_ik, without:
        track(fighter, 1, ankles)
        leave(fighter)
    ours, theirs = track(with_ik, 30, ankles), track(without, 30, ankles)
    assert ours[0] != pytest.approx(theirs[0], abs=0.01)
    assert ours[-1] == pytest.approx(theirs[-1], abs=1e-5)


def test_a_short_leg_never_lifts_its_foot_past_its_hip_on_stairs(samples):
    fighter = standing(STAIRS, (0, -0.5, 0), model=load_character(samples / "characters/Knight.glb"))
    fighter.max_speed = fighter.character.walk_speed
    fighter.move(0, 1)
    hips, ankles = (
        track(fighter, 150, [leg[at] for at in (0, 2) for leg in fighter.character.rig.legs])[..., 2]
        .reshape(-1, 2, 2)
        .swapaxes(0, 1)
    )
    assert fighter.pos.z > 3 * RISE
    assert (hips - ankles).min() > 0


def test_the_chest_turns_part_of_the_way_to_a_point_within_limits_and_turns_back():
    turns = []
    for target in None, (-5, 5, 1.5), (5, 5, 1.5), (-5, 0, 1.5), (-1, -5, 1.5):
        fighter = standing()
        fighter.look_at(target)
        turns.append(shoulder_yaw(fighter))
    assert np.subtract(turns[1:], turns[0]) == pytest.approx([13.5, -13.5, 24, 24], abs=1)
    fighter.look_at(None)
    fighter.world.step(0.5)
    other = standing()
    other.world.step(0.5)
    assert shoulder_yaw(fighter) == pytest.approx(shoulder_yaw(other), abs=1e-3)


def test_it_follows_a_fighter_with_its_head_until_that_is_removed():
    fighter = standing()
    ahead, other = shoulder_yaw(fighter), fighter.world.spawn("soldier", (-5, 0, 0))
    fighter.look_at(other)
    fighter.world.step(0.5)
    assert shoulder_yaw(fighter) - ahead > 15
    fighter.world.remove(other)
    fighter.world.spawn("soldier", (5, 0, 0))
    fighter.world.step(0.5)
    assert shoulder_yaw(fighter) == pytest.approx(ahead, abs=5)


def test_ai_looks_at_its_target():
    poses = []
    for blinkered in False, True:
        world = World(seed=1)
        fighter = world.spawn("soldier", (0, 0, 0), team="red", ai=True)
        world.spawn("soldier", (-9, 0, 0), team="blue")
        while fighter.target is None:
            world.step(TICK)
        if blinkered:
            fighter.look_at((-99 * np.sin(np.radians(fighter.heading)), 99, 1.5))
        poses.append(shoulder_yaw(fighter))
    assert poses[0] - poses[1] > 10


@pytest.mark.parametrize("target", ["it", (0, float("nan"), 0), 3])
def test_a_bad_target_is_refused(target):
    with pytest.raises(SwordplayError, match="target to look at"):
        standing().look_at(target)


@pytest.mark.parametrize("model", ["humanoids/Worker.glb", "humanoids/cartoon.glb"])
def test_rig_06_both_hands_stay_on_a_two_handed_grip(samples, model):
    fighter = standing(model=load_character(samples / model), weapon="greatsword")
    hands = [fighter.character.rig.humanoid[bone] for bone in ("leftHand", "rightHand")]
    fighter.move(0, 1)
    running = track(fighter, 40, hands)
    fighter.begin_attack("chop")
    fighter.release_attack()
    points = np.concatenate([running, track(fighter, 80, hands)])
    assert np.linalg.norm(points[:, 0] - points[:, 1], axis=1).max() < 0.2 * fighter.character.height


def test_fingers_close_round_a_weapon_that_a_clip_holds_with_an_open_hand(samples, tmp_path):
    variant = Variant(load_character(samples / "humanoids/Worker.glb")).playing(
        "Walk", "walk", open_hands=True
    )
    character, spans = load_character(variant.save(tmp_path / "open.glb")), []
    fist = character.rig.fists["right"]
    for weapon in "longsword", "bow":  # a bow is in the left hand
        fighter = standing(model=character, weapon=weapon)
        fighter.max_speed = character.walk_speed
        fighter.move(0, 1)
        fighter.world.step(0.5)
        hand, *fingers = track(fighter, 1, [fist.hand, *fist.nodes])[0]
        spans.append(np.linalg.norm(fingers - hand, axis=1).max())
    assert spans[0] < 0.85 * spans[1]


def test_a_crowd_that_is_drawn_gets_the_same_ik_as_fighters_posed_one_by_one():
    poses = []
    for drawn in False, True:
        world = World(RAMP)
        fighters = [
            world.spawn("soldier", (1.3 * at - 7, 0, 0), weapon=("greatsword", "longsword")[at % 2])
            for at in range(11)
        ]
        for at, fighter in enumerate(fighters):
            fighter.move(0, at % 4 / 5)
            fighter.foot_ik = at != 5
            fighter.look_at(fighters[0] if at % 3 else None)
        simulation = fighters[0].context.simulation
        for _ in range(20):
            world.step(TICK)
            places = np.column_stack([simulation.bodies.position, simulation.bodies.heading])
            simulation.pose(places=places if drawn else None)
            animations = [fighter.components.animation for fighter in fighters]
            pose = [
                each.batch.matrices[each.row] if drawn else each.batch.whole_pose(each.row)
                for each in animations
            ]
        poses.append(np.array(pose)[:, animations[0].batch.compiled.layout.essential])
    assert poses[1] == pytest.approx(poses[0], abs=1e-5)
    assert (poses[1][..., 3] == (0, 0, 0, 1)).all()


def test_the_pose_and_the_choices_come_back_with_a_snapshot_and_a_saved_game(tmp_path):
    fighter = standing(weapon="greatsword")
    world, nodes = fighter.world, [node for leg in fighter.character.rig.legs for node in leg]
    fighter.look_at((-3, 5, 1))
    fighter.move(0, 1)
    track(fighter, 30, nodes)
    snapshot, expected = world.snapshot(), track(fighter, 20, nodes)
    fighter.foot_ik = False
    world.restore(snapshot)
    assert fighter.foot_ik
    assert (track(fighter, 20, nodes) == expected).all()
    assert_resumes(world, tmp_path, seconds=0.3)


@pytest.mark.kernel
def test_ik_changes_the_pose_and_never_the_fight():
    posed, unposed = (World().spawn("soldier", (0, 0, 0), weapon="greatsword") for _ in range(2))
    for fighter in posed, unposed:
        fighter.move(0, 1)
    posed.look_at((-3, 5, 1))
    track(posed, 6, [])
    unposed.world.step(6 * TICK)
    assert (posed.pos, posed.states) == (unposed.pos, unposed.states)
    assert shoulder_yaw(posed) - shoulder_yaw(unposed) > 5
