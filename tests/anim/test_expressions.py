import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.graphs import Solo, playing
from swordplay import SwordplayError
from swordplay.anim import Blend, Clip, Empty, Graph, Input, State, Transition

PARAMETERS = {"a": 3, "B": -4, "vitesse_é": True}


def graph_with(condition, **more):
    rules = [Transition("s", "s", request="go", when=condition)]
    return Graph({"s": State(Empty())}, rules, parameters=PARAMETERS, **more)


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 + a * 2 - b / 8", 7.5),
        ("-(a + 1) + +1e1", 6),
        ("a / 0", 0),
        ("b < 0 < a <= 3", 1),
        ("a > 3 or a >= 4 or a != 3", 0),
        ("NOT b AND True or false", 0),
        ("a and vitesse_É", 1),
        ("hypot(a, b) + abs(b)", 9),
        ("min(a, b) * max(a, b)", -12),
        ("clamp(a, 0, 2)\n + clamp(b, -1, 1)", 1),
        ("twice + 1", 11),
    ],
)
def test_an_expression_has_the_value_that_it_reads_as(expression, value):
    formulas = {"twice": "2 * length", "length": "hypot(a, b)"}
    for expected in (value, value + 1):
        solo = Solo(graph_with(f"({expression}) == {expected}", formulas=formulas))
        assert bool(solo.request("go")) == (expected == value)


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("vitese_é > 1", "unknown parameter 'vitese_é'; did you mean 'vitesse_é'"),
        ("a && b", "write `and`"),
        ("!a", "write `not`"),
        ("a = 1", "compare with =="),
        ("(a > 1", "check its brackets"),
        ("", "check its brackets"),
        ("mni(a, b)", "unknown function 'mni'; did you mean 'min'"),
        ("min(a)", "takes 2 arguments"),
        ("a.real", "cannot hold"),
        ("a ** 2", "cannot hold"),
        ("1e999", "cannot hold"),
        ("open('x')", "may hold numbers"),
        ("1if a else 2", "between a number and a name"),
        ("-" * 400 + "a", "150 parts"),
        ("a" * 501, "500 characters"),
        ("a<(" * 30 + "a" + ")<a" * 30, "too many comparisons"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_condition_is_refused_with_its_place(condition, message):
    with pytest.raises(SwordplayError, match=rf"transitions\[0\].when: .*{message}"):
        graph_with(condition)


@pytest.mark.parametrize(
    ("formulas", "message"),
    [
        ({"x": "y", "y": "x + 1"}, "formulas form a cycle"),
        ({"a": 1}, "is taken"),
        ({"not": 1}, "is taken"),
        ({"top-speed": 1}, "only letters, digits and _"),
        ({"x": "ended"}, "only a transition's `when`"),
    ],
)
def test_a_bad_formula_is_refused(formulas, message):
    with pytest.raises(SwordplayError, match=message):
        graph_with("a", formulas=formulas)


@settings(max_examples=200)
@given(
    st.lists(
        st.sampled_from([*"ab01()+-*/<,. ", "==", " and ", " not ", "ease(", "1e9", "ended"]), max_size=9
    )
)
def test_any_text_is_refused_or_runs(pieces):
    with contextlib.suppress(SwordplayError):
        solo = Solo(graph_with("".join(pieces)))
        solo.request("go")
        assert solo.run(0.1) == [] or solo.states == {"s": 1}


def test_ease_follows_its_target_at_its_rate_even_between_beats():
    inputs = [Input(Clip("a"), "1 - ease(on, 2)"), Input(Clip("b"), "ease(on, 2)")]
    solo = playing(Blend(inputs), parameters={"on": False})
    solo.parameters["on"] = True
    for step in range(1, 140):
        solo.run(1 / 240)
        assert solo.x == pytest.approx(min(step / 120, 1), abs=1e-5)


def test_parameters_are_a_checked_mapping():
    parameters = Solo(graph_with("a")).parameters
    parameters["b"] = 0.1
    assert (dict(parameters), parameters.get("c")) == ({"a": 3, "B": 0.1, "vitesse_é": 1}, None)
    for name, value, message in [
        ("aa", 1, "did you mean 'a'"),
        ("a", float("nan"), "finite"),
        ("a", "1", "finite"),
    ]:
        with pytest.raises(SwordplayError, match=message):
            parameters[name] = value
