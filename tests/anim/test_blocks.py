import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from support import poses
from support.graphs import LETTERS, Solo, heard, playing
from support.poses import (
    ARM,
    CHEST,
    FOOT,
    HAND,
    HEAD,
    HIPS,
    LEG,
    SPINE,
    X_AXIS,
    Z_AXIS,
    channel,
    clip,
    sliding,
    turn,
)
from swordplay import SwordplayError
from swordplay.anim import (
    Additive,
    Aim,
    Blend,
    Clip,
    Clock,
    Empty,
    Graph,
    Input,
    Mask,
    Masked,
    State,
    Transition,
)
from swordplay.anim.rig import RootMotion


def turned(name, **degrees):
    """A clip that holds the named nodes turned about Z."""
    keys = [
        channel(poses.BODY.names.index(node), "rotation", {0: turn(Z_AXIS, by)})
        for node, by in degrees.items()
    ]
    return clip(name, 1, *keys)


def test_graph_01_processors_chain_deeply():
    """GRAPH-01"""
    block = Clip("e")
    for _ in range(60):
        block = Blend([Input(Clip("a"), 1), Input(block, 99)])
    assert playing(block).x == approx(4 * 0.99**60, rel=1e-4)


@pytest.mark.parametrize(
    ("blocks", "message"),
    [
        (
            {"top": Masked("low", Empty()), "low": Aim(0, "top")},
            "form a cycle: (top > low > top|low > top > low)",
        ),
        ({"top": "top"}, "cycle: top > top"),
        ({"top": Masked("lwo", Empty()), "low": Empty()}, "blocks.top.overlay: unknown block 'lwo'.*'low'"),
    ],
)
def test_graph_01_cycles_and_unknown_references_fail_at_load(blocks, message):
    """GRAPH-01"""
    with pytest.raises(SwordplayError, match=message):
        Graph({"only": State("top")}, blocks=blocks)


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, 0.3),
        ({"loop": False}, 1),
        ({"speed": 2}, 0.6),
        ({"speed": "pace / 2"}, 0.65),
        ({"speed": -1}, 0.7),
        ({"speed": 0, "start": 1}, 1),
        ({"start": 0.5}, 0.8),
    ],
)
def test_graph_03_a_clip_plays_at_its_speed_and_loops_or_holds(options, expected):
    """GRAPH-03"""
    solo = playing(Clip("slide", **options), sliding("slide"), parameters={"pace": 1})
    solo.run(1.3)
    assert solo.y == approx(expected, abs=1e-5)


def test_a_change_of_speed_carries_on_from_where_the_clip_is():
    solo = playing(Clip("slide", speed="pace"), sliding("slide"), parameters={"pace": 1})
    solo.run(0.2)
    solo.parameters["pace"] = 3
    solo.run(0.1)
    assert solo.y == approx(0.5, abs=1e-5)


def test_graph_03_entering_a_state_restarts_its_clip():
    """GRAPH-03"""
    solo = Solo(Graph({"a": State(Clip("slide"))}, [Transition("a", "a", request="again")]), sliding("slide"))
    solo.run(0.6)
    solo.request("again")
    solo.run(0.1)
    assert solo.y == approx(0.1, abs=1e-5)


@pytest.mark.kernel
def test_graph_03_a_source_shows_an_outside_clock_and_sends_none_of_its_markers():
    """GRAPH-03"""
    solo = playing(Clock("outside"), sliding("slide", hit=0.3))
    solo.show("slide", 0.1, rate=2, until=0.8)
    assert (solo.run(0.2), solo.y) == ([], approx(0.5))
    assert (solo.run(5), solo.y) == ([], approx(0.8))
    assert solo.instance.clips == [("slide", 0.8, 1)]


def test_an_outside_clock_fades_across_a_jump_or_a_change_of_clip():
    solo = playing(Clock("outside", fade=0.1), sliding("slide"), *LETTERS)
    solo.show("slide", 0.2)
    solo.run(1)
    solo.show("slide", 0.6)
    assert solo.y == approx(0.2)
    solo.run(0.05)
    solo.show("c")
    assert (solo.x, solo.y) == approx((0, 0.4))
    solo.run(0.05)
    assert (solo.x, solo.y) == approx((1, 0.3))


def test_an_outside_clock_that_was_hidden_does_not_fade_from_its_old_clip():
    states = {"idle": State(Clip("a")), "act": State(Clock("outside", fade=1))}
    solo = Solo(Graph(states, [Transition("idle", "act", request="act")]))
    solo.show("e")
    solo.run(1)
    solo.request("act")
    solo.show("b")
    assert solo.x == 1


def test_graph_04_the_empty_pose_is_the_rest_pose_and_the_empty_delta_changes_nothing():
    """GRAPH-04"""
    solo = playing(Empty())
    assert np.allclose(solo.matrices, poses.body_matrices(solo.rig, poses.local_pose(solo.rig)))
    assert np.allclose(playing(Additive(Empty("delta"), Clip("c"))).matrices, playing(Clip("c")).matrices)


@pytest.mark.parametrize(
    ("mask", "expected"),
    [
        (Mask({"spine": 1}), [0, 40, 40, 40, 0]),
        (Mask({"spine": 0.5}, descendants=False), [0, 20, 0, 0, 0]),
        (Mask({"spine": 1, "head": 0}), [0, 40, 40, 0, 0]),
        (Mask({"spine": 1}, feather=1), [0, 20, 40, 40, 0]),
        (Mask({"spine": 1}, only=["translation", "scale"]), [0, 0, 0, 0, 0]),
        (Mask(like="upper", invert=True), [40, 20, 0, 0, 40]),
    ],
)
def test_graph_05_a_mask_weighs_each_joint(mask, expected):
    """GRAPH-05"""
    bent = turned("bent", hips=40, spine=40, chest=40, head=40, leg=40)
    solo = playing(Masked(Clip("bent"), Empty(), "mine"), bent, masks={"mine": mask})
    hips, spine, chest, head, leg = (solo.yaw(node) for node in (HIPS, SPINE, CHEST, HEAD, LEG))
    assert [hips, spine - hips, chest - spine, head - chest, leg - hips] == approx(expected, abs=0.01)


def test_graph_05_a_mask_may_cover_only_translation():
    """GRAPH-05"""
    moved = clip("moved", 1, *LETTERS[2].channels, *turned("", hips=40).channels)
    masks = {"shift": Mask({"hips": 0.5}, only=["translation"])}
    solo = playing(Masked(Clip("moved"), Empty(), "shift"), moved, masks=masks)
    assert (solo.x, solo.yaw(HIPS)) == approx((1, 0))


@pytest.mark.kernel
@pytest.mark.parametrize(("weight", "share"), [(1, 1), (0.5, 0.5), (0, 0)])
def test_graph_06_a_delta_adds_translation_multiplies_scale_and_turns_locally(weight, share):
    """GRAPH-06"""
    base = clip(
        "base", 1,
        channel(HIPS, "translation", {0: (1, 0, 1)}),
        channel(HIPS, "rotation", {0: turn(Z_AXIS, 90)}),
        channel(HIPS, "scale", {0: (2, 2, 2)}),
    )  # fmt: skip
    change = clip(
        "change", 1,
        channel(HIPS, "translation", {0: (5, 0, 0), 1: (7, 0, 0)}),
        channel(HIPS, "rotation", {0: turn(X_AXIS, 10), 1: turn(X_AXIS, 70)}),
        channel(HIPS, "scale", {0: (2, 2, 2), 1: (6, 6, 6)}),
    )  # fmt: skip
    solo = playing(
        Additive(Clip("change", delta=True, loop=False), Clip("base"), weight=weight), base, change
    )
    solo.run(1)
    local = poses.rotation_matrix(turn(X_AXIS, 60 * share)) @ poses.rotation_matrix(turn(Z_AXIS, 90))
    assert solo.x == approx(1 + 2 * share)
    assert np.allclose(solo.matrices[HIPS, :3, :3], 2 * (1 + 2 * share) * local, atol=1e-4)


def test_graph_06_a_delta_may_be_relative_to_another_clips_pose():
    """GRAPH-06"""
    delta = Clip("e", delta=True, reference="slide", reference_time=0.25)
    solo = playing(Additive(delta, Clip("b")), sliding("slide"), *LETTERS)
    assert (solo.x, solo.y) == approx((5, -0.25))


@pytest.mark.kernel
def test_graph_07_weights_follow_parameters_and_are_normalised():
    """GRAPH-07"""
    inputs = [Input(Clip("b"), "p"), Input(Clip("c"), "q"), Input(Clip("e"), "2 * q")]
    solo = playing(Blend(inputs), parameters={"p": 5, "q": 5})
    assert solo.x == approx((1 + 2 + 2 * 4) / 4)
    for p, q, expected in [(3, 0, 1), (1, -7, 1), (0, 0, 0)]:
        solo.parameters.update(p=p, q=q)
        solo.run(0)
        assert solo.x == approx(expected)


@pytest.mark.parametrize(
    ("block", "message"),
    [
        (Blend([Input(Clip("a")), Input(Clip("b", delta=True))]), "mixes absolute poses and deltas"),
        (Masked(Empty("delta"), Clip("a")), "mixes absolute poses and deltas"),
        (Blend([Input(Clip("a"), -1)]), r"weight: must be from 0 to"),
        (Additive(Clip("a"), Clip("b")), "must be a delta"),
        (Clip("a", delta=True), "a delta needs a pose"),
    ],
)
def test_graph_07_mixing_absolute_and_delta_inputs_fails_at_load(block, message):
    """GRAPH-07"""
    with pytest.raises(SwordplayError, match=message):
        Graph({"only": State(block)})


def test_rotations_blend_the_short_way():
    solo = playing(Blend([Input(Clip("l")), Input(Clip("r"))]), turned("l", hips=170), turned("r", hips=-170))
    assert abs(solo.yaw(HIPS)) == approx(180, abs=0.01)


@pytest.mark.kernel
@pytest.mark.parametrize("hips", [-30, 30])
def test_running_hips_do_not_swing_the_chest_of_a_thrust(hips):
    clips = turned("run", hips=hips), turned("thrust", arm=80)
    steady, swaying = (
        playing(Masked(Clip("thrust"), Clip("run"), "upper", mesh_space=on), *clips) for on in (True, False)
    )
    assert [steady.yaw(node) for node in (FOOT, SPINE, CHEST, HAND)] == approx(
        [hips, hips / 2, 0, 80], abs=0.01
    )
    assert swaying.yaw(CHEST) == approx(hips, abs=0.01)


def test_aim_pitches_the_torso_about_the_bodys_right_however_the_hips_turn():
    solo = playing(Aim("up", Clip("twist")), turned("twist", hips=50, chest=-50), parameters={"up": 40})
    pitch = np.radians(40)
    assert solo.matrices[CHEST, 1, :3] == approx([0, np.cos(pitch), np.sin(pitch)], abs=1e-5)
    assert solo.matrices[LEG, 2, :3] == approx([0, 0, 1], abs=1e-6)


def test_aim_goes_up_whichever_way_the_file_faces():
    for fit in (poses.Rig(poses.BODY, {}).fit, np.diag([-2, 2, 2, 1]), np.diag([-1, -1, 1, 1])):
        level, aimed = (
            playing(Aim(by, Empty()), fit=np.float32(fit)).matrices[HEAD, :3, :3] for by in (0, 30)
        )
        assert (np.linalg.inv(level) @ aimed)[1] == approx([0, np.sqrt(0.75), 0.5], abs=1e-5)


def test_two_lunges_in_a_row_travel_two_metres_whatever_the_fades():
    states = {"idle": State(Clip("a")), "lunge": State(Clip("b", loop=False))}
    rules = [
        Transition("root", "lunge", request="lunge", fade=0.3),
        Transition("lunge", "idle", when="ended", fade=0.3),
    ]
    path = RootMotion(np.float32([0, 0.2, 1]), np.float32([[0, 0], [0, 0.7], [0, 1]]))
    solo = Solo(Graph(states, rules), root_motion={"b": path})
    for _ in range(2):
        solo.request("lunge")
        solo.run(*[0.07] * 15)
    assert solo.travel() == approx([0, 2])
    assert solo.travel() == [0, 0]


def test_root_motion_goes_on_across_loops_and_follows_an_outside_clock():
    motion = {"b": RootMotion(np.float32([0, 1]), np.float32([[0, 0], [1, 2]]))}
    looping, shown = (playing(block, root_motion=motion) for block in (Clip("b"), Clock("outside")))
    looping.run(0.4, 2.1)
    assert looping.travel() == approx([2.5, 5])
    for _ in range(2):
        shown.show("b", 0, rate=1, until=0.3)
        shown.run(0.5)
        shown.show("b", 0.6, rate=1, until=1)
        shown.run(0.5)
    assert shown.travel() == approx([2, 4])


def test_a_missing_role_falls_back_and_a_wrong_name_is_refused():
    assert playing(Clip(["run", "walk", "e"]), roles={"walk": "c"}).x == 2
    assert playing(Clip("run", otherwise=Clip("d"))).x == 3
    assert playing(Blend([Input(Clip("run")), Input(Clip("d"))])).x == 3
    assert heard(playing(Clip("run")).run(1)) == []
    with pytest.raises(SwordplayError, match=r"states.only.play.clip: unknown clip 'slid'.*'slide'"):
        playing(Clip("slid"), sliding("slide"))


def mixed(base, other, weights):
    """Each node of `base` moved towards `other`, with rotations left unnormalised."""
    same_side = np.sign((base["rotation"] * other["rotation"]).sum(axis=1, keepdims=True))
    near = other | {"rotation": other["rotation"] * same_side}
    return {key: base[key] + np.reshape(weights, (-1, 1)) * (near[key] - base[key]) for key in base}


def unit(pose):
    return pose | {"rotation": pose["rotation"] / np.linalg.norm(pose["rotation"], axis=1, keepdims=True)}


def times(outer, inner):
    (u, s), (v, t) = ((q[:, :3], q[:, 3:]) for q in (outer, inner))
    return np.hstack([s * v + t * u + np.cross(u, v), s * t - (u * v).sum(axis=1, keepdims=True)])


@given(st.integers(0, 2**32))
def test_blended_masked_and_added_poses_match_a_plain_numpy_reference(seed):
    rng = np.random.default_rng(seed)
    clips = [poses.random_clip(name, rng, wildness=0.4) for name in "abcde"]
    (p, q, r), (cover, amount, time) = rng.uniform(0.1, 3, 3), rng.uniform(0, 1, 3)
    weights = rng.uniform(0, 1, 8)
    legs = Blend([Input(Clip("a"), p), Input(Clip("b"), q), Input(Clip("c"), r)])
    block = Additive(Clip("e", delta=True), Masked(Clip("d"), legs, "some", weight=cover), weight=amount)
    solo = playing(block, *clips, masks={"some": Mask(dict(zip(poses.BODY.names, weights, strict=True)))})
    solo.run(time)

    a, b, c, d, e = (poses.local_pose(solo.rig, name, time) for name in "abcde")
    pose = unit(mixed(unit(mixed(mixed(a, b, q / (p + q)), c, r / (p + q + r))), d, cover * weights))
    first = poses.local_pose(solo.rig, "e", 0)
    turn_by = times(first["rotation"] * [-1, -1, -1, 1], e["rotation"])
    turn_by = unit(mixed({"rotation": np.tile(poses.IDENTITY, (8, 1))}, {"rotation": turn_by}, amount))
    pose["rotation"] = times(pose["rotation"], turn_by["rotation"])
    pose["translation"] += amount * (e["translation"] - first["translation"])
    pose["scale"] *= 1 + amount * (e["scale"] / first["scale"] - 1)
    assert np.abs(solo.matrices - poses.body_matrices(solo.rig, pose)).max() < 0.005


def test_joints_that_nothing_draws_are_posed_on_demand_as_of_the_last_pose():
    keys = {0: (0, 0, -1), 1: (0, 1, -1)}
    kick = clip("kick", 1, *(channel(node, "translation", keys) for node in (ARM, HAND, FOOT)))
    solo = playing(Clip("kick"), kick, essential=frozenset({HEAD}))
    solo.run(0.25)
    solo.system.update_poses()
    solo.run(0.5)
    assert solo.instance.joint_positions()[FOOT] == approx([0.1, 0.25, 0])
