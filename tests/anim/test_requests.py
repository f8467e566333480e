import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

from support.graphs import Solo, entered, lettered
from swordplay import SwordplayError
from swordplay.anim import Clip, Empty, Graph, State, Transition


def targets(events):
    return "".join(target for target, _ in entered(events))


def test_graph_12_the_first_match_depth_first_is_the_goal_even_if_it_is_unreachable():
    """GRAPH-12"""
    states = {
        "top": State(),
        "a": State(Clip("a")),
        "b": State(Clip("b"), parent="top"),
        "c": State(Clip("c"), parent="top"),
    }
    rules = [
        Transition("b", "a", request="start"),
        Transition("a", "b", request="go"),
        Transition("c", "b", request="go"),
    ]
    solo = Solo(Graph(states, rules))
    solo.request("start")
    assert solo.request("go").reason == "no route from 'a' to 'c', where 'go' starts"
    assert list(solo.states) == ["a"]


def test_a_request_ignores_letter_case_and_separators():
    assert lettered("ab", Transition("a", "b", request="get-up")).request("Get_Up")


@pytest.mark.kernel
def test_graph_13_every_active_side_branch_runs_its_own_first_match_as_does_the_main_one():
    """GRAPH-13"""
    states, rules = {}, []
    for branch in ("before", "main", "after"):
        states[branch] = State(detached=branch != "main")
        states |= {f"{branch} {number}": State(Clip("a"), parent=branch) for number in range(3)}
        rules += [Transition(f"{branch} 0", f"{branch} {number}", request="go") for number in (1, 2)]
    solo = Solo(Graph(states, rules))
    assert solo.request("go")
    assert {name for name in solo.states if " " in name} == {"before 1", "main 1", "after 1"}


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        ((5, 1, 1, 1, 2), "bda"),
        ((5, 1, 2, 1, 1), "cda"),
        ((2, 1, 1, 1, 1), "da"),
        ((3, 1, 1, 1, 1), "bda"),
        ((0.8, 0.1, 0.7, 1, 1), "da"),
    ],
)
def test_graph_14_the_cheapest_route_wins_then_the_shortest_then_the_first_declared(weights, expected):
    """GRAPH-14"""
    ends = ["ad", "ab", "bd", "ac", "cd"]
    rules = [Transition(*pair, weight=weight) for pair, weight in zip(ends, weights, strict=True)]
    solo = lettered("abcd", *rules, Transition("d", "a", request="go"))
    solo.request("go")
    assert targets(solo.run(0)) == expected


def test_graph_14_fewer_steps_win_a_tie_though_declared_last():
    """GRAPH-14"""
    rules = [Transition("a", "b"), Transition("b", "c"), Transition("a", "c", weight=2)]
    solo = lettered("abc", *rules, Transition("c", "a", request="go"))
    solo.request("go")
    assert targets(solo.run(0)) == "ca"


def best_by_brute_force(rules, parents, start):
    """Every sequence of distinct open transitions that ends in the goal, the last rule."""

    def walks(state, used):
        for number, rule in enumerate(rules):
            if rule.source in (state, parents[state]) and rule.when != "shut" and number not in used:
                if rule.request:
                    yield (*used, number)
                elif len(used) < len(parents):
                    leaf = next(name for name in parents if rule.target in (name, parents[name]))
                    yield from walks(leaf, (*used, number))

    def rank(walk):
        return sum(Fraction(str(rules[number].weight)) for number in walk), len(walk), walk

    return min(walks(start, ()), key=rank, default=())


@settings(max_examples=150)
@given(st.integers(0, 2**32))
def test_graph_14_routes_equal_a_brute_force_search_on_random_graphs(seed):
    """GRAPH-14"""
    rng = np.random.default_rng(seed)
    parents = {"a": "root", "b": "root", "c": "root", "d": "p", "e": "p", "f": "root"}
    states = {name: State(Empty(), parent=parent) for name, parent in parents.items()} | {"p": State()}
    rules = [
        Transition(*rng.choice(list(states), 2).tolist(), weight=float(rng.choice([0, 0.1, 0.2, 0.3, 1])),
                   when=rng.choice([None, None, None, "shut"]), signal=str(number))
        for number in range(rng.integers(6, 16))
    ]  # fmt: skip
    rules.append(Transition(str(rng.choice(list("fep"))), "a", request="go", signal=str(len(rules))))
    solo = Solo(Graph(states, rules, parameters={"shut": False}))
    answer = solo.request("go")
    taken = tuple(int(event.signal) for event in solo.run(0) if event.phase == "start")
    assert taken == best_by_brute_force(rules, parents, "a")
    assert bool(answer) == bool(taken)


def test_a_direct_transition_takes_no_part_in_routes():
    rules = [Transition("a", "b", request="hop", direct=True), Transition("b", "c", request="on")]
    solo = lettered("abc", *rules, Transition("c", "a"))
    assert [bool(solo.request(name)) for name in ("on", "hop", "on", "hop")] == [False, True, True, False]


@pytest.mark.kernel
@pytest.mark.parametrize("steps", [[5], [0.25] * 20, [0.013] * 300])
def test_graph_15_steps_wait_for_the_last_fade_and_for_clips_to_end(steps):
    """GRAPH-15"""
    rules = [
        Transition("a", "b", fade=0.5),
        Transition("b", "c", fade=0.2),
        Transition("c", "d", request="go", when="ended"),
    ]
    solo = lettered("abcd", *rules)
    solo.request("go")
    assert entered(solo.run(*steps)) == [("b", 0), ("c", 0.5), ("d", 1.5)]


@pytest.mark.kernel
def test_graph_15_a_step_whose_condition_has_turned_false_is_planned_around():
    """GRAPH-15"""
    rules = [
        Transition("a", "b", fade=1),
        Transition("b", "d", request="x", when="open"),
        Transition("b", "c"),
        Transition("c", "d"),
    ]
    solo = lettered("abcde", *rules, Transition("d", "e", request="go"), parameters={"open": True})
    solo.request("go")
    solo.run(0.5)
    solo.parameters["open"] = False
    assert entered(solo.run(2)) == [("c", 1), ("d", 1), ("e", 1)]


def test_a_route_with_no_way_left_is_reported_as_abandoned():
    rules = [Transition("a", "b", fade=1), Transition("b", "c", request="go", when="open", signal="there")]
    solo = lettered("abc", *rules, parameters={"open": True})
    solo.request("go")
    solo.parameters["open"] = False
    last = solo.run(2)[-1]
    assert (last.phase, last.signal, last.time, list(solo.states)) == ("abandon", "there", 1, ["b"])


def test_conditions_that_close_as_soon_as_they_are_reached_do_not_hang_a_route():
    states = {"a": State(Clip("a")), "b": State(Empty()), "c": State(Empty()), "d": State(Empty())}
    rules = [Transition(*pair) for pair in ("ab", "bc", "cb")]
    rules += [Transition(name, "d", request=name, when="not ended") for name in "bc"]
    solo = Solo(Graph(states, [*rules, Transition("d", "a", request="go")]))
    assert solo.request("go")
    assert solo.run(1, 1, 1)[-1].phase == "abandon"


def test_graph_16_a_refused_request_changes_nothing_and_says_why():
    """GRAPH-16"""
    rules = [
        Transition("a", "b", fade=1),
        Transition("b", "c", request="kneel"),
        Transition("d", "a", request="fly"),
    ]
    solo = lettered("abcd", *rules)
    solo.request("kneel")
    assert solo.request("kneal").reason == "unknown request 'kneal'; did you mean 'kneel'?"
    assert not solo.request("kneal", persistent=True).waiting
    assert solo.request("fly").reason == "no route from 'b' to 'd', where 'fly' starts"
    assert targets(solo.run(2)) == "bc"
    with pytest.raises(SwordplayError, match="must be a name"):
        solo.request(["kneel"])


@pytest.mark.parametrize(
    ("meanwhile", "expected"), [(None, "b"), ("cancel", ""), ("stay", "a"), ("other", "c")]
)
def test_graph_16_a_persistent_request_retries_until_it_succeeds_is_cancelled_or_is_replaced(
    meanwhile, expected
):
    """GRAPH-16"""
    rules = [
        Transition("a", "b", request="go", when="open"),
        Transition("a", "c", request="other", when="open"),
    ]
    solo = lettered(
        "abc", *rules, Transition("a", "a", request="stay"), Transition("b", "a"), parameters={"open": 0}
    )
    answer = solo.request("go", persistent=True)
    assert (bool(answer), answer.waiting, solo.run(1, 1)) == (False, True, [])
    if meanwhile == "cancel":
        assert solo.instance.cancel("go")
    elif meanwhile:
        solo.request(meanwhile, persistent=True)
    solo.parameters["open"] = 1
    assert targets(solo.run(1, 1, 1)) == expected


@pytest.mark.kernel
def test_graph_17_a_request_replaces_the_route_and_starts_at_once_from_the_blended_pose():
    """GRAPH-17: A fades to B over 10 s, and C is requested at 1 s."""
    rules = [
        Transition("a", "b", fade=10),
        Transition("b", "e", request="far"),
        Transition("b", "c", request="c", fade=1),
    ]
    solo = lettered("abce", *rules)
    solo.request("far")
    solo.run(1)
    assert solo.x == approx(0.1)
    solo.request("c")
    assert solo.x == approx(0.1)
    assert entered(solo.run(0.5)) == [("c", 1)]
    assert solo.states == approx({"a": 0.45, "b": 0.05, "c": 0.5})
    assert (entered(solo.run(20)), solo.x) == ([], 2)


def test_graph_17_an_uninterruptible_fade_finishes_first():
    """GRAPH-17"""
    rules = [
        Transition("a", "b", request="b", fade=2, uninterruptible=True),
        Transition("b", "c", request="c"),
    ]
    solo = lettered("abc", *rules)
    solo.request("b")
    solo.run(1)
    assert solo.request("c")
    assert entered(solo.run(5)) == [("c", 2)]


def test_a_request_that_waits_for_a_clip_does_not_also_wait_for_the_fade_under_way():
    solo = lettered(
        "abc", Transition("a", "b", request="b", fade=9), Transition("b", "c", request="c", when="ended")
    )
    solo.request("b")
    solo.request("c")
    assert entered(solo.run(2)) == [("b", 0), ("c", 1)]


def test_a_flood_of_requests_in_long_fades_keeps_the_pose_steady():
    solo = lettered("abcde", *(Transition("root", name, request=name, fade=10) for name in "abcde"))
    for name in itertools.islice(itertools.cycle("ebdca"), 200):
        before = solo.x
        solo.request(name)
        assert solo.x == approx(before, abs=0.02)
        solo.run(0.03)
        assert sum(solo.states.values()) == approx(1)
