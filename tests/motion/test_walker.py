"""Speed, turning and smooth movement, on flat ground."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.motion import TICK, Yard
from swordplay.motion.steering.velocity_kernel import wrapped

pytestmark = pytest.mark.kernel


@pytest.mark.parametrize(
    ("right", "forward", "share"),
    [(0, 1, 1), (0, -1, 1), (0, 0.3, 0.3), (0, 5, 1), (1, 1, 1), (1, 0, 0.75), (-0.5, 0, 0.375)],
)
def test_nav_14_speed_follows_the_input_and_strafing_is_slower(right, forward, share):
    """NAV-14"""
    yard = Yard()
    mover = yard.add(0, 0, speed=4)
    mover.move(right, forward)
    yard.run(0.5)
    direction = np.array([right, forward]) / math.hypot(right, forward)
    assert yard.at(mover)[:2] == pytest.approx(0.5 * 4 * share * direction)
    assert yard.heading(mover) == 0


def test_nav_14_a_slow_pace_turns_as_fast_as_the_maximum_speed_allows():
    """NAV-14"""
    yard = Yard()
    mover = yard.add(0, 0, speed=5.72)
    mover.go_to((-50, 0, 0), pace=0.1)
    yard.tick()
    assert yard.heading(mover) == pytest.approx(1800 * TICK)
    assert yard.speed(mover) == pytest.approx(0.572)


@given(st.floats(-1e4, 1e4))
def test_nav_15_angles_wrap_to_within_half_a_turn(degrees):
    """NAV-15"""
    assert -180 <= wrapped(degrees) <= 180
    assert math.remainder(wrapped(degrees) - degrees, 360) == pytest.approx(0, abs=1e-9)


def test_nav_15_a_turn_goes_the_short_way():
    """NAV-15"""
    yard = Yard()
    mover = yard.add(0, 0, heading=170, speed=2)
    mover.face_heading(-150)
    assert [yard.heading(mover) for _ in yard.ticks(3 * TICK)] == pytest.approx([-175, -160, -150])


def test_nav_15_a_positive_heading_turns_the_input_counter_clockwise():
    """NAV-15"""
    yard = Yard()
    mover = yard.add(0, 0, heading=30, speed=2)
    mover.move(0, 1)
    yard.tick()
    assert yard.velocity(mover) == pytest.approx([-1, math.sqrt(3), 0])


@pytest.mark.parametrize(("speed", "rate"), [(0, 900), (1, 900), (2.86, 900), (8.58, 2700)])
def test_nav_16_faster_bodies_turn_faster_and_never_overshoot(speed, rate):
    """NAV-16"""
    yard = Yard()
    mover = yard.add(0, 0, speed=speed)
    mover.face_heading(100)
    headings = [yard.heading(mover) for _ in yard.ticks(0.15, 1 / 240)]
    assert headings[0] == pytest.approx(rate / 240)
    assert max(headings) == pytest.approx(100) == headings[-1]


@pytest.mark.parametrize(("error", "turned"), [(0.49, 0), (0.51, 0.51)])
def test_nav_16_turning_stops_within_half_a_degree(error, turned):
    """NAV-16"""
    yard = Yard()
    mover = yard.add(0, 0)
    mover.face_heading(error)
    yard.tick()
    assert yard.heading(mover) == pytest.approx(turned)


@pytest.mark.parametrize(("error", "factor"), [(170, 0.5), (36, 0.3), (9, 0.15)])
def test_nav_16_smooth_turns_slow_down_as_the_error_shrinks(error, factor):
    """NAV-16"""
    yard = Yard(smooth=True)
    mover = yard.add(0, 0, speed=2)
    mover.face_heading(error)
    yard.tick()
    assert yard.heading(mover) == pytest.approx(900 * factor * TICK)


def test_nav_17_smooth_movers_gather_and_lose_three_top_speeds_a_second():
    """NAV-17"""
    yard = Yard(smooth=True)
    mover = yard.add(0, 0, speed=4)
    mover.move(0, 1)
    assert [yard.speed(mover) for _ in yard.ticks(0.5)] == pytest.approx(
        [min(12 * TICK * tick, 4) for tick in range(1, 31)]
    )
    mover.stop()
    yard.run(0.25)
    assert yard.speed(mover) == pytest.approx(1)


def test_nav_17_a_change_of_direction_may_be_twice_as_quick():
    """NAV-17"""
    yard = Yard(smooth=True)
    mover = yard.add(0, 0, speed=4)
    mover.move(0, 1)
    yard.run(0.5)
    before = yard.velocity(mover)
    mover.move(1, 1)
    yard.tick()
    assert np.linalg.norm(yard.velocity(mover) - before) == pytest.approx(24 * TICK)


@pytest.mark.parametrize(("share", "limit"), [(0.48, 6), (0.52, 3)])
def test_nav_17_a_change_is_a_turn_while_under_half_of_it_is_one_of_speed(share, limit):
    """NAV-17"""
    yard = Yard(smooth=True)
    mover = yard.add(0, 0, speed=4)
    mover.move(0, 1)
    yard.run(0.5)
    before = yard.velocity(mover)
    speed = 4 - 2 * share
    forward = (speed**2 + 4**2 - 2**2) / (2 * 4)  # so that the velocity must change by 2 m/s
    mover.move(math.sqrt(speed**2 - forward**2) / 4, forward / 4)
    yard.tick()
    assert np.linalg.norm(yard.velocity(mover) - before) == pytest.approx(limit * 4 * TICK)


def smooth_start(error, distance):
    """A smooth mover one tick after it set off for a point `error` degrees to its right."""
    yard = Yard(smooth=True, turn_speed=1)
    mover = yard.add(0, 0, heading=error)
    mover.go_to((0, distance, 0))
    yard.tick()
    east, north, _ = yard.velocity(mover)
    return yard.speed(mover), math.degrees(math.atan2(-east, north))


def test_nav_18_a_smooth_mover_turns_on_the_spot_past_96_degrees():
    """NAV-18"""
    assert smooth_start(97, 10)[0] == 0
    assert smooth_start(95, 10)[0] > 0


def test_nav_18_a_smooth_mover_runs_forward_but_steps_diagonally_to_a_near_waypoint():
    """NAV-18"""
    assert smooth_start(60, 2.2)[1] == pytest.approx(60, abs=0.1)
    assert smooth_start(60, 2.1)[1] == pytest.approx(0, abs=0.1)


def test_a_timed_step_covers_its_distance_and_gives_the_standing_order_back():
    yard = Yard()
    mover = yard.add(0, 0, speed=4)
    mover.move(0, 1)
    mover.step(1, 0, 0.21)
    yard.run(0.5)
    assert yard.at(mover)[0] == pytest.approx(0.21 * 3)
    assert yard.velocity(mover) == pytest.approx([0, 4, 0])


def test_a_locked_body_keeps_its_order_but_moves_only_by_root_motion():
    yard = Yard()
    mover = yard.add(0, 0, heading=90)
    mover.go_to((5, 0, 0))
    yard.bodies.move_locked[mover.slot] = True
    yard.motion.root_motion[mover.slot] = 0.1, 0.2, 0
    yard.run(0.2)
    assert yard.at(mover) == pytest.approx((-0.2, 0.1, 0))
    yard.bodies.move_locked[mover.slot] = False
    yard.finish(mover)
    assert yard.kinds() == ["arrived"]


def test_the_feet_are_told_the_velocity_in_the_bodys_own_frame():
    yard = Yard()
    mover = yard.add(0, 0, heading=123, speed=4)
    mover.move(-1, 0)
    yard.run(0.6)
    assert yard.motion.local_velocity[mover.slot] == pytest.approx([-3, 0], abs=0.01)
    mover.stop()
    yard.run(0.6)
    assert not yard.motion.local_velocity[mover.slot].any()


def test_speed_factor_scales_every_order_and_leaves_max_speed_alone():
    yard = Yard()
    walker, traveller = yard.add(0, 0), yard.add(5, 0)
    walker.move(0, 1)
    traveller.go_to((5, 50, 0))
    for factor in (0.5, 0, 1):
        yard.bodies.speed_factor[:] = factor
        yard.run(2)
        assert [yard.speed(walker), yard.speed(traveller)] == pytest.approx([4 * factor] * 2)
    assert (walker.max_speed, yard.events) == (4, [])


def test_root_motion_turns_a_locked_body_along_its_arc():
    yard = Yard()
    mover = yard.add(0, 0)
    yard.bodies.move_locked[mover.slot] = True
    for _ in range(90):
        yard.motion.root_motion[mover.slot] = 0, 2 * math.radians(1), 1
        yard.tick()
    assert (*yard.at(mover), yard.heading(mover)) == pytest.approx((-2, 2, 0, 90), abs=0.03)
