import numpy as np
import pytest

from support.skinning import vertices_under
from swordplay import Animator, SwordplayError, load_character


@pytest.fixture(scope="module")
def soldier():
    return load_character("soldier")


def run(animator, seconds):
    return [event for _ in range(round(seconds * 30)) for event in animator.update(1 / 30)]


def test_a_parameter_makes_it_walk_with_footsteps_and_moving_vertices(soldier):
    animator = Animator(soldier)
    standing = vertices_under(animator.node)
    animator.parameters["forward"] = soldier.walk_speed
    steps = [event for event in run(animator, 2.1) if event.kind == "marker" and event.name == "footstep"]
    assert len(steps) >= 3
    assert {event.fighter for event in steps} == {animator}
    assert np.abs(vertices_under(animator.node) - standing).max() > 0.1


def test_a_request_lays_it_down(soldier):
    animator = Animator(soldier)
    assert animator.request("die")
    run(animator, 3)
    assert animator.joint_positions()[:, 2].max() < 0.6
    assert vertices_under(animator.node)[:, 2].max() < 0.8


@pytest.mark.parametrize("root_motion", [True, False])
def test_root_motion_moves_the_node_the_way_that_it_faces(soldier, root_motion):
    animator = Animator(soldier)
    animator.root_motion = root_motion
    animator.node.set_h(90)
    assert animator.request("dodge-forward")
    run(animator, 1.5)
    travel = soldier.rig.root_motion[soldier.roles["dodge-forward"]].offsets.item(-1, 1)
    assert list(animator.node.get_pos()) == pytest.approx([-travel * root_motion, 0, 0], abs=0.1 * travel)


def test_it_runs_on_after_the_game_removes_its_node(soldier):
    animator = Animator(soldier)
    animator.node.remove_node()
    run(animator, 1)
    assert animator.time == pytest.approx(1)


@pytest.mark.parametrize("dt", [-1, float("nan"), "1", None])
def test_a_bad_step_is_refused(soldier, dt):
    with pytest.raises(SwordplayError, match="dt must be"):
        Animator(soldier).update(dt)


def test_a_graph_of_the_wrong_type_is_refused(soldier):
    with pytest.raises(SwordplayError, match="graph must be"):
        Animator(soldier, graph=5)


def test_an_outside_clock_plays_a_swing(soldier):
    animator = Animator(soldier)
    animator.set_clock("action", "one-handed-chop", rate=1)
    assert animator.request("act")
    run(animator, 0.5)
    assert animator.joint_positions()[soldier.joint_names.index("weapon.R"), 2] > 1.5
    with pytest.raises(SwordplayError, match="did you mean 'action'"):
        animator.set_clock("acton", "run")


def test_a_persistent_request_can_be_cancelled(soldier):
    animator = Animator(soldier)
    assert not animator.request("land", persistent=True)
    assert animator.cancel_request("land")
    assert not animator.cancel_request()
