import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from support.graphs import Solo, heard, playing
from support.poses import HIPS, LEG, X_AXIS, channel, clip, holding, sliding, turn
from swordplay import load_character
from swordplay.anim import Point, Space

AXES = {"x": 0, "y": 0}


def at(solo, x, y=0):
    solo.parameters.update(x=x, y=y)
    solo.run(0)
    return solo


@pytest.mark.kernel
def test_a_line_mixes_its_two_nearest_clips_and_holds_beyond_its_ends():
    solo = playing(Space([Point("e", 10), Point("a", -2), Point("b", 0)], "x"), parameters=AXES)
    assert [at(solo, x).x for x in (-9, -1, 0, 5, 10, 99)] == approx([0, 0.5, 1, 2.5, 4, 4])


def test_a_plane_shows_each_clip_alone_at_its_point_and_changes_smoothly_between():
    places = {"a": (0, 0), "b": (1, 0), "c": (0, 1), "d": (1, 1)}
    solo = playing(Space([Point(*place) for place in places.items()], "x", "y"), parameters=AXES)
    assert [at(solo, *place).x for place in [*places.values(), (0.5, 0.5)]] == approx([0, 1, 2, 3, 1.5])
    assert np.abs(np.diff([at(solo, t, 0.8 * t).x for t in np.linspace(-0.5, 1.5, 100)])).max() < 0.15


def test_clips_of_different_lengths_stay_in_phase():
    space = Space([Point("long", 0), Point("short", 1)], "x")
    solo = at(playing(space, sliding("long", 3), sliding("short", 1), parameters=AXES), 0.5)
    solo.run(2.5)  # a pass takes 2 s
    assert [at(solo, x).y for x in (0, 1)] == approx([0.75, 0.25])


@pytest.mark.kernel
@pytest.mark.parametrize(("speed", "steps"), [(0, 0), (0.5, 5), (1, 10), (2.5, 50 / 3), (4, 20), (8, 40)])
def test_playback_follows_ground_speed(speed, steps):
    """A pass of the walk covers 1 m and of the run 2 m."""
    clips = holding("walk", 0, step=0.5), holding("run", 0, 0.5, step=0.25)
    space = Space([Point("walk", 7), Point("run", 9)], "x", ground=True)
    solo = at(playing(space, *clips, parameters=AXES, strides={"walk": (0, 1), "run": (0, 4)}), speed)
    assert len(heard(solo.run(10))) == round(steps)


def test_a_clip_for_standing_plays_at_its_own_rate_and_shortens_the_stride():
    clips = holding("idle", 0, 2, breath=1), holding("walk", 1, step=0.5)
    solo = playing(Space([Point("idle", 0), Point("walk", 1)], "x", ground=True), *clips, parameters=AXES)
    assert heard(solo.run(4)) == [("breath", 1), ("breath", 3)]
    assert at(solo, 0.75).x == approx(0.75)
    assert heard(solo.run(2)) == [("step", 4.5), ("step", 5.5)]


def test_a_walk_stands_in_for_walking_back_by_playing_backwards():
    space = Space([Point("walk", 1), Point(["walk-back", "walk"], -1)], "x", ground=True)
    solo = at(playing(space, sliding("walk"), parameters=AXES), -1)
    solo.run(0.2)
    assert solo.y == approx(0.8)


def test_gaits_that_start_on_different_feet_are_lined_up():
    def gait(name, *angles):
        swing = {time / 4: turn(X_AXIS, degrees) for time, degrees in enumerate(angles)}
        return clip(name, 1, channel(LEG, "rotation", swing))

    space = Space([Point("walk", 1), Point("run", 3)], "x", ground=True)
    solo = at(playing(space, gait("walk", 0, 40, 0, 0, 0), gait("run", 0, 0, 0, 40, 0), parameters=AXES), 2)
    solo.run(0.25)
    assert solo.matrices[LEG, 1, 2] == approx(np.sin(np.radians(40)), abs=0.01)


def test_weights_ease_and_the_hips_swivel_towards_travel_while_the_chest_does_not():
    points = [Point("b", (0, 1)), Point("c", (0, -1))]
    solo = playing(Space(points, "x", "y", ground=True, ease=2, swivel=50), parameters=AXES)
    at(solo, 0, -1).run(0.25)
    assert solo.x == approx(1.5)
    for x, hips in [(-0.5, 26.57), (9, -50)]:
        at(solo, x, 1).run(1)
        assert (solo.yaw(HIPS), solo.yaw(2)) == approx((hips, 0), abs=0.01)


def sliding_share(solo, feet, velocity):
    """How fast the feet move over the ground while they are lowest, as a share of the body's speed."""
    solo.parameters.update(right=velocity[0], forward=velocity[1])
    solo.run(1)
    track = []
    for _ in range(160):
        solo.run(1 / 120)
        track.append(solo.matrices[feet, 3, :3])
    track = np.array(track)
    planted = (track[1:, :, 2] < np.quantile(track[..., 2], 0.2)).nonzero()
    over_ground = np.diff(track, axis=0)[planted][:, :2] * 120 + velocity
    return np.linalg.norm(np.median(over_ground, axis=0)) / np.linalg.norm(velocity)


@pytest.mark.parametrize(("name", "foot"), [("soldier", "foot."), ("Knight.glb", "toes.")])
def test_planted_feet_stay_put_in_every_direction(samples, name, foot):
    rig = load_character(samples / "characters" / name if "." in name else name).rig
    feet = [node for node, joint in enumerate(rig.skeleton.names) if joint.startswith(foot)]
    solo = Solo(None, rig=rig)
    for velocity in [(0, 0.4), (0, 1.2), (0, 2.5), (0, 4), (2, 2), (2.5, 0), (-2.5, 0), (-1, -1), (0, -2)]:
        assert sliding_share(solo, feet, np.array(velocity, float)) < 0.25, velocity
