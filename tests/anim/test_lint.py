import pytest

from support.graphs import LETTERS
from support.poses import rig_of
from swordplay.anim import Clip, Empty, Graph, Mask, Masked, State, Transition
from swordplay.anim.graph.lint import graph_faults

STATES = {name: State(Empty()) for name in "abc"}


@pytest.mark.parametrize(
    ("rules", "lost"),
    [
        ([], "bc"),
        ([Transition("a", "b"), Transition("b", "c")], "bc"),  # nothing ever asks for these
        ([Transition("a", "b"), Transition("b", "c", request="go")], ""),
        ([Transition("a", "b"), Transition("b", "c", request="go", direct=True)], "bc"),
        ([Transition("a", "b", when="ended"), Transition("c", "a", request="go")], "c"),
    ],
)
def test_states_that_nothing_leads_to_are_found(rules, lost):
    expected = [
        f"the graph: states.{name}: this state is unreachable; add a transition to it" for name in lost
    ]
    assert graph_faults(Graph(STATES, rules)) == expected


def test_a_request_that_an_earlier_transition_always_takes_is_found():
    rules = [
        Transition("a", "b", request="go"),
        Transition("b", "c", request="go"),
        Transition("b", "c", when="ended"),
    ]
    (fault,) = graph_faults(Graph(STATES, rules))
    assert "transitions[1].request: the transition from 'a' to 'b' always answers this first" in fault


def test_names_that_a_character_lacks_and_unused_blocks_are_found_together():
    states = {"a": State(Masked(Clip("aa"), Empty(), "uper"))}
    graph = Graph(states, masks={"wave": Mask({"hands": 1})}, blocks={"spare": Empty()})
    assert [fault.split(": ", 2)[2] for fault in graph_faults(graph, rig_of(*LETTERS))] == [
        "unknown joint 'hands'; did you mean 'hand'?",
        "unknown clip 'aa'; did you mean 'a'?",
        "unknown mask 'uper'; did you mean 'upper'?",
        "no state plays this block",
    ]
