import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import poses
from support.poses import ARM, HAND, HIPS, Z_AXIS, channel, clip, rig_of, turn
from swordplay import SwordplayError
from swordplay.anim.pose.sampler import Sampler
from swordplay.anim.rig import Rig
from swordplay.formats.gltf.reader import read_model
from swordplay.formats.model import Channel


def worst_error(rig, name, times):
    """The furthest that a node strays from the specification, as a share of the body's size."""
    ours = Sampler(rig).matrices(name, times)[:, :, 3, :3]
    exact = np.array([poses.body_matrices(rig, poses.local_pose(rig, name, t)) for t in times])[:, :, 3, :3]
    return np.linalg.norm(ours - exact, axis=-1).max() / np.ptp(exact, axis=1).max()


@pytest.mark.kernel
@pytest.mark.parametrize("sign", [1, -1])
def test_linear_keys_turn_at_an_even_rate_the_short_way(sign):
    rig = rig_of(clip("swing", 1, channel(ARM, "rotation", {0: turn(Z_AXIS, 0), 1: sign * turn(Z_AXIS, 90)})))
    forearm = Sampler(rig).matrices("swing", [-1, 0.2, 0.5, 1, 7])[:, HAND, 0]
    assert np.degrees(np.arctan2(forearm[:, 1], forearm[:, 0])) == pytest.approx(
        [0, 18, 45, 90, 90], abs=0.03
    )


@pytest.mark.kernel
def test_step_keys_jump_exactly_on_the_key():
    rig = rig_of(clip("hop", 1, channel(HIPS, "translation", {0.1: (1, 0, 0), 0.3: (2, 0, 0)}, "step")))
    assert Sampler(rig).matrices("hop", [0, 0.2999, 0.3, 1])[:, HIPS, 3, 0].tolist() == [1, 1, 2, 2]


def test_two_linear_keys_at_one_time_are_a_jump():
    times, values = np.float32([0, 1, 1, 2]), np.float32([[0, 0, 0], [1, 0, 0], [5, 0, 0], [6, 0, 0]])
    rig = rig_of(clip("cut", 2, Channel(HIPS, "translation", "linear", times, values)))
    assert Sampler(rig).matrices("cut", [0.5, 1, 1.5])[:, HIPS, 3, 0] == pytest.approx([0.5, 5, 5.5])


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_any_mix_of_curves_and_key_times_follows_the_specification(seed):
    rng = np.random.default_rng(seed)
    rig = rig_of(poses.random_clip("wild", rng, interpolations=("linear", "step", "cubic")))
    assert worst_error(rig, "wild", rng.uniform(-0.1, 1.1, 12)) < 0.002


def test_errors_do_not_pile_up_along_a_chain_of_150_joints():
    bones = {f"j{index}": (index and f"j{index - 1}", (0.1, 0, 0)) for index in range(150)}
    coil = {0: turn(Z_AXIS, -15), 1: turn(Z_AXIS, 60)}
    rig = rig_of(
        clip("coil", 1, *(channel(node, "rotation", coil) for node in range(150))),
        skeleton=poses.skeleton(bones),
    )
    assert worst_error(rig, "coil", [0.197, 0.205, 0.21]) < 0.002


@pytest.mark.parametrize("file", ["Knight.glb", "Fox.glb", "Snake.glb", "cesium_man.gltf"])
def test_real_characters_follow_the_specification(samples, file):
    model = read_model(samples / "characters" / file)
    rig = Rig(model.skeleton, model.clips, essential=frozenset({1}))
    for name in list(model.clips)[::12]:
        assert worst_error(rig, name, np.array([0.13, 0.57, 1]) * model.clips[name].duration) < 0.001


def test_no_clip_is_the_rest_pose():
    rig = rig_of()
    assert np.allclose(Sampler(rig).matrices(None, [0])[0], poses.body_matrices(rig, poses.local_pose(rig)))


@pytest.mark.parametrize(
    ("name", "time", "message"),
    [("walc", 0, "did you mean 'walk'"), ("walk", np.nan, "finite"), ("walk", "soon", "finite")],
)
def test_bad_arguments_are_refused(name, time, message):
    with pytest.raises(SwordplayError, match=message):
        Sampler(rig_of(clip("walk"))).matrices(name, [time])


def test_keys_that_overflow_are_refused():
    rig = rig_of(clip("far", 1, channel(HIPS, "translation", {0: (3e38, 0, 0), 1: (-3e38, 0, 0)})))
    with pytest.raises(SwordplayError, match="'far' has keys that are not finite"):
        Sampler(rig).matrices("far", [0])
