import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from support.graphs import LETTERS, Solo, entered, heard, lettered
from support.poses import ARM, HEAD, Z_AXIS, channel, clip, holding, sliding, turn
from swordplay import SwordplayError
from swordplay.anim import Clip, Graph, Mask, State, Transition

NESTED = {
    "out": State(Clip("a")),
    "in": State(default="deep"),
    "shallow": State(Clip("b"), parent="in"),
    "deep": State(parent="in"),
    "first": State(Clip("c"), parent="deep"),
    "second": State(Clip("d"), parent="deep"),
}


def test_graph_02_a_state_outputs_its_own_block_or_its_active_childs():
    """GRAPH-02"""
    solo = Solo(Graph(NESTED, [Transition("out", "second", request="go")]))
    assert (solo.x, solo.states) == (0, {"out": 1})
    solo.request("go")
    assert (solo.x, solo.states) == (3, {"in": 1, "deep": 1, "second": 1})


@pytest.mark.parametrize(
    ("states", "message"),
    [
        ({"a": State(Clip("a")), "b": State(Clip("b"), parent="a")}, "has the child 'b', so it cannot play"),
        ({"a": State()}, "needs a block to `play`"),
        ({"a": State(parent="b"), "b": State(parent="a")}, "cycle: a > b > a"),
        ({"first": State(Clip("a"), parent="frist")}, "unknown state 'frist'"),
        ({"a": State(Clip("a"), detached=True)}, "needs a state that is not detached"),
        ({"a": State(Clip("a"), mask="upper")}, "only a detached state"),
        ({"root": State(Clip("a"))}, "use another name"),
        (NESTED | {"in": State(default="first")}, "unknown child 'first'"),
    ],
)
def test_graph_02_states_form_one_tree(states, message):
    """GRAPH-02"""
    with pytest.raises(SwordplayError, match=message):
        Graph(states)


@pytest.mark.kernel
def test_graph_08_a_parent_enters_its_default_and_lends_its_transitions_to_its_descendants():
    """GRAPH-08"""
    solo = Solo(
        Graph(NESTED, [Transition("out", "in", request="enter"), Transition("in", "out", request="leave")])
    )
    assert solo.request("enter")
    assert list(solo.states) == ["in", "deep", "first"]
    assert solo.request("leave")
    assert list(solo.states) == ["out"]


def test_graph_09_side_branches_are_layered_in_declaration_order():
    """GRAPH-09"""
    main = {"main": State(Clip("a"))}
    half, full = State(Clip("e"), detached=True, weight=0.5), State(Clip("c"), detached=True)
    assert Solo(Graph(main | {"half": half, "full": full})).x == 2
    assert Solo(Graph(main | {"full": full, "half": half})).x == 3


@pytest.mark.kernel
def test_graph_09_a_side_branch_runs_while_its_parent_is_active_and_fades_with_it():
    """GRAPH-09"""
    states = {
        "plain": State(Clip("a")),
        "host": State(Clip("a")),
        "side": State(parent="host", detached=True),
        "one": State(Clip("c"), parent="side"),
        "two": State(Clip("tick"), parent="side"),
    }
    rules = [Transition("root", name, request=name, fade=1) for name in ("plain", "host")]
    solo = Solo(
        Graph(states, [*rules, Transition("one", "two", request="two")]),
        *LETTERS,
        holding("tick", 4, tick=0.7),
    )
    assert "runs only in 'host'" in solo.request("two").reason
    solo.request("host")
    solo.run(0.5)
    assert (solo.x, solo.states["one"]) == approx((1, 0.5))
    solo.request("two")
    assert heard(solo.run(1)) == [("tick", 1.2)]
    solo.request("plain")
    assert (heard(solo.run(0.75)), solo.x) == ([], approx(1))
    solo.request("host")
    assert solo.x == approx(1)
    solo.run(1)
    assert solo.states == {"host": 1, "side": 1, "one": 1}


def test_a_side_branch_may_host_another():
    states = {
        "main": State(Clip("a")),
        "inner": State(Clip("slide", delta=True), parent="on", detached=True),
        "outer": State(detached=True),
        "off": State(parent="outer"),
        "on": State(Clip("c", delta=True, reference="a"), parent="outer"),
    }
    solo = Solo(Graph(states, [Transition("off", "on", request="on", fade=1)]), *LETTERS, sliding("slide"))
    solo.run(0.3)
    solo.request("on")
    solo.run(0.5)
    assert (solo.x, solo.y) == approx((1, 0.25))


def test_a_mask_of_arms_and_head_fades_smoothly_to_arms_only():
    wave = clip("wave", 1, *(channel(node, "rotation", {0: turn(Z_AXIS, 60)}) for node in (ARM, HEAD)))
    states = {
        "main": State(Clip("a")),
        "side": State(detached=True),
        "both": State(Clip("wave"), parent="side", mask="both"),
        "arm": State(Clip("wave"), parent="side", mask="arm"),
    }
    masks = {"both": Mask({"arm": 1, "head": 1}), "arm": Mask({"arm": 1})}
    solo = Solo(Graph(states, [Transition("both", "arm", request="go", fade=1)], masks=masks), wave, *LETTERS)
    solo.request("go")
    angles = []
    for _ in range(11):
        angles.append((solo.yaw(HEAD), solo.yaw(ARM)))
        solo.run(0.1)
    assert np.array(angles) == approx(np.column_stack([np.linspace(60, 0, 11), [60] * 11]), abs=0.5)


def test_graph_10_a_transition_cuts_by_default_and_its_weight_is_not_a_blend():
    """GRAPH-10"""
    solo = lettered(
        "abc", Transition("a", "b", request="cut"), Transition("b", "c", request="fade", fade=2, weight=9)
    )
    solo.request("cut")
    assert solo.x == 1
    solo.request("fade")
    solo.run(0.5)
    assert (solo.x, solo.states) == (1.25, {"b": 0.75, "c": 0.25})


@pytest.mark.parametrize(
    ("transition", "message"),
    [
        (Transition("main", "main", weight=-1), r"transitions\[0\].weight: must be from 0"),
        (Transition("main", "main", fade=float("nan")), "fade: must be from 0 to 3600, not nan"),
        (Transition("main", "child"), "different branches"),
        (Transition("side", "main"), "different branches"),
        (Transition("main", "mian"), "target: unknown state 'mian'; did you mean 'main'"),
    ],
)
def test_graph_10_negative_weights_and_links_between_branches_fail_at_load(transition, message):
    """GRAPH-10"""
    states = {"main": State(Clip("a")), "side": State(detached=True), "child": State(parent="side")}
    with pytest.raises(SwordplayError, match=message):
        Graph(states, [transition])


@pytest.mark.kernel
def test_graph_11_an_unnamed_condition_fires_by_itself_first_declared_and_once_an_update():
    """GRAPH-11"""
    rules = [
        Transition("a", "c", when="go"),
        Transition("a", "b", when="go"),
        Transition("c", "d", when="go"),
    ]
    solo = lettered("abcd", *rules, Transition("d", "a"), parameters={"go": False})
    assert solo.run(1) == []
    solo.parameters["go"] = True
    assert [entered(solo.run(1)) for _ in range(3)] == [[("c", 1)], [("d", 2)], []]


def test_graph_11_a_clips_end_fires_a_transition_at_its_exact_moment():
    """GRAPH-11"""
    solo = lettered("ab", Transition("a", "b", when="ended", fade=1))
    assert entered(solo.run(0.7, 0.7)) == [("b", 1)]
    assert solo.x == approx(0.4)


def test_graph_11_a_false_condition_stops_a_named_transition_which_never_fires_by_itself():
    """GRAPH-11"""
    solo = lettered("ab", Transition("a", "b", request="go", when="mana >= 5"), parameters={"mana": 0})
    assert "`mana >= 5`, which is false" in solo.request("go").reason
    solo.parameters["mana"] = 5
    assert solo.run(1) == []
    assert solo.request("go")


def test_graph_11_nothing_fires_by_itself_while_a_route_is_running():
    """GRAPH-11"""
    rules = [Transition("a", "b", fade=1), Transition("b", "c", request="go", fade=1)]
    solo = lettered("abcd", *rules, Transition("root", "d", when="alarm", weight=9), parameters={"alarm": 0})
    solo.request("go")
    solo.parameters["alarm"] = 1
    assert entered(solo.run(2.5)) == [("b", 0), ("c", 1), ("d", 2)]


def test_a_state_that_is_entered_again_fades_in_over_its_older_self():
    solo = Solo(
        Graph({"a": State(Clip("slide"))}, [Transition("a", "a", request="again", fade=0.2)]),
        sliding("slide"),
    )
    solo.run(0.6)
    solo.request("again")
    assert solo.y == approx(0.6)
    solo.run(0.1)
    assert solo.y == approx((0.7 + 0.1) / 2)


def test_a_pose_may_be_shown_as_it_was_within_the_last_step():
    rules = [Transition("a", "slide", request="go", fade=1)]
    solo = Solo(
        Graph({name: State(Clip(name)) for name in ("a", "slide")}, rules), *LETTERS, sliding("slide")
    )
    solo.request("go")
    solo.run(0.6)
    solo.system.update_poses(ago=0.1)
    assert solo.instance.joint_positions()[0, 1] == approx(0.25)
