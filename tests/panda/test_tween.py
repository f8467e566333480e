import pytest

from swordplay.core.bodies import Bodies
from swordplay.panda.interpolation import Interpolation

pytestmark = pytest.mark.kernel


@pytest.fixture
def bodies():
    bodies = Bodies(1)
    bodies.add(None, (0, 0, 0), 170, 0.4, 1.8)
    return bodies


def ticked(bodies, position, heading):
    tween = Interpolation(bodies)
    tween.begin_tick()
    bodies.position[0], bodies.heading[0] = position, heading
    tween.end_tick()
    return tween


def test_a_body_is_drawn_along_its_move_and_turns_the_short_way(bodies):
    assert ticked(bodies, (1, 0.4, 0), -170).places(0.25)[0] == pytest.approx([0.75, 0.3, 0, -175])


def test_a_long_move_is_a_teleport(bodies):
    assert ticked(bodies, (9, 0, 0), 0).places(0.5)[0] == pytest.approx([9, 0, 0, 0])


def test_a_heading_set_by_the_mouse_shows_at_once_while_the_walk_stays_smooth(bodies):
    tween = ticked(bodies, (1, 0, 0), 160)
    bodies.heading[0] = 20
    assert tween.places(0.5)[0] == pytest.approx([0.5, 0, 0, 20])


def test_a_newcomer_has_no_past(bodies):
    tween = ticked(bodies, (1, 0, 0), 170)
    tween.forget(0)
    tween.forget(bodies.add(None, (0.5, 0, 0), 0, 0.4, 1.8))
    assert tween.places(1)[:, 0] == pytest.approx([1, 0.5])
