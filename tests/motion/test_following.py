"""Planning, replanning and arriving."""

import math

import numpy as np
import pytest

from support.motion import TICK, Yard, baked, box, floor
from swordplay.motion.trip import OCCUPIED
from swordplay.nav.query.path import GOAL_CUT_OFF, GOAL_OFF_MESH


@pytest.fixture(scope="module")
def walled():
    """A yard with a wall across its middle, and an island out to the east."""
    return baked(floor(-20, -20, 20, 20), box(-6, -0.5, 6, 0.5), floor(24, -3, 30, 3))


def behind_the_wall(mesh, goal=(0, 15, 0), **body):
    """A slow walker that has just planned its way round the wall."""
    yard = Yard(mesh)
    mover = yard.add(0, -15, **{"speed": 0.5} | body)
    mover.go_to(goal)
    yard.run(2 * TICK)
    assert yard.searches == 1
    return yard, mover


def test_nav_05_a_walker_runs_a_partial_path_and_reports_falling_short(walled):
    """NAV-05, NAV-10"""
    yard = Yard(walled)
    mover = yard.add(0, -5)
    mover.go_to((27, 0, 0))
    yard.finish(mover)
    (event,) = yard.events
    assert (event.kind, event.reason, event.destination) == ("fell-short", GOAL_CUT_OFF, (27, 0, 0))
    assert math.dist(yard.at(mover), (19.5, 0, 0)) < 0.7


def test_nav_06_a_long_trip_is_planned_in_legs_whose_ends_are_not_arrivals(walled):
    """NAV-06, NAV-10"""
    yard = Yard(walled, planning_range=8)
    mover = yard.add(0, -18)
    mover.go_to((0, 18, 0))
    yard.run(2 * TICK)
    assert mover.path[-1] == pytest.approx((0, -10, 0), abs=0.01)
    yard.finish(mover)
    assert yard.kinds() == ["arrived"]
    assert math.dist(yard.at(mover), (0, 18, 0)) <= 0.46


def test_nav_06_a_leg_stays_within_a_focus_that_moves_with_the_walker():
    """NAV-06"""
    yard = Yard(baked(floor(-5, -3, 90, 3), tile_cells=32, focus=((0, 0, 0), 20)))
    mover = yard.add(0, 0, speed=8)
    mover.go_to((85, 0, 0))
    yard.run(2 * TICK)
    assert mover.path[-1] == pytest.approx((20, 0, 0), abs=0.01)
    for _ in range(25):
        yard.mesh.focus(yard.at(mover), 20)
        yard.mesh.update()
        yard.run(0.5)
    assert yard.kinds() == ["arrived"]


def test_nav_06_a_dead_end_deeper_than_the_planning_range_traps_nobody():
    """NAV-06"""
    pocket = box(-9, 10, 9, 11), box(-9, -15, -8, 11), box(8, -15, 9, 11), box(-9, 11, 9, 24)
    yard = Yard(baked(floor(-14, -20, 14, 40), *pocket), planning_range=5)
    mover = yard.add(0, 0, speed=8)
    mover.go_to((0, 36, 0))
    yard.finish(mover)
    assert yard.kinds() == ["arrived"]


@pytest.mark.parametrize(("shift", "searches"), [(0.13, 1), (0.15, 2)])
def test_nav_07_a_destination_that_moves_is_replanned_on_the_next_reaction(walled, shift, searches):
    """NAV-07"""
    yard, mover = behind_the_wall(walled)
    mover.go_to((shift, 15, 0))
    yard.run(0.1)
    assert yard.searches == 1
    yard.motion.orders.reconsider(mover.slot)
    yard.run(2 * TICK)
    assert yard.searches == searches


def test_nav_07_a_partial_path_is_kept_while_its_destination_stays_put(walled):
    """NAV-07"""
    yard, _ = behind_the_wall(walled, (27, 0, 0))
    yard.run(3)
    assert yard.searches == 1


def test_nav_08_a_hovering_destination_is_planned_once(walled):
    """NAV-08"""
    yard, _ = behind_the_wall(walled, (0, 15, 3))
    yard.run(3)
    assert yard.searches == 1


@pytest.mark.parametrize(("rise", "searches"), [(1.7, 1), (1.9, 2)])
def test_nav_08_a_destination_that_rises_by_more_than_the_body_is_replanned(walled, rise, searches):
    """NAV-08"""
    yard, mover = behind_the_wall(walled)
    mover.go_to((0, 15, rise))
    yard.run(1)
    assert yard.searches == searches


def test_nav_08_height_counts_for_a_flier(walled):
    """NAV-08"""
    yard, mover = behind_the_wall(walled, flies=True)
    mover.go_to((0, 15, 0.2))
    yard.run(1)
    assert yard.searches == 2


@pytest.mark.parametrize(("speed", "radius", "dt"), [(4, 0.4, TICK), (1, 1.0, TICK), (6, 0.3, 0.1)])
def test_nav_09_a_waypoint_is_dropped_within_two_strides_and_a_bit_over_a_radius(walled, speed, radius, dt):
    """NAV-09"""
    yard, mover = behind_the_wall(walled, speed=speed, radius=radius)
    corner, waypoints = mover.path[0], len(mover.path)
    while len(mover.path) == waypoints:
        away = math.dist(yard.at(mover), corner)
        yard.tick(dt)
    tolerance = 2 * speed * dt + 1.2 * radius
    assert tolerance - speed * dt <= away < tolerance


@pytest.mark.parametrize("dt", [pytest.param(0.1, marks=pytest.mark.kernel), TICK, 1 / 240])
@pytest.mark.parametrize(("tolerance", "short"), [(0, 0.46), (0.2, 0.46), (3, 3)])
def test_nav_10_a_trip_ends_at_the_moment_that_it_comes_within_tolerance(dt, tolerance, short):
    """NAV-10"""
    yard = Yard()
    mover = yard.add(0, 0, speed=4)
    mover.go_to((0, 7, 0), tolerance=tolerance)
    yard.run(2.5, dt)
    (event,) = yard.events
    assert (event.kind, event.time) == ("arrived", pytest.approx((7 - short) / 4))
    assert short - 4 * dt <= 7 - yard.at(mover)[1] <= short + 1e-9


@pytest.mark.parametrize("level", ["flat", "walled"])
@pytest.mark.parametrize(("height", "kind"), [(3, "arrived"), (30, "fell-short")])
def test_nav_10_a_walker_ends_its_trip_beneath_a_point_in_the_air(walled, level, height, kind):
    """NAV-10"""
    yard = Yard(walled if level == "walled" else None)
    mover = yard.add(0, -15)
    mover.go_to((5, -10, height))
    yard.finish(mover)
    assert yard.kinds() == [kind]
    assert math.dist(yard.at(mover), (5, -10, 0)) <= 0.46
    assert kind == "arrived" or yard.events[0].reason == GOAL_OFF_MESH


def test_nav_11_time_to_arrival_counts_to_the_next_waypoint_less_its_tolerance(walled):
    """NAV-11"""
    yard, mover = behind_the_wall(walled, speed=2)
    away = math.dist(yard.at(mover), mover.path[0])
    assert mover.time_to_arrival == pytest.approx((away - 2 * 2 * TICK - 1.2 * 0.4) / 2)


@pytest.mark.parametrize(("tolerance", "seconds"), [(0, 4.77), (2, 4), (50, 0)])
def test_nav_11_with_no_path_the_destination_and_the_callers_tolerance_stand_in(tolerance, seconds):
    """NAV-11"""
    mover = Yard().add(0, 0, speed=2)
    mover.go_to((0, 10, 0), tolerance=7)
    mover.go_to((0, 10, 0), tolerance=tolerance)
    assert mover.time_to_arrival == pytest.approx(seconds)


def test_a_thousand_orders_are_planned_over_many_ticks_in_the_order_given(walled):
    yard = Yard(walled)
    movers = [
        yard.add(column / 4, -2 - row / 2, radius=0.1) for column in range(-20, 20) for row in range(25)
    ]
    for mover in movers:
        mover.go_to((0, 5, 0))
    yard.run(4 * TICK)
    planning = [mover.status == "planning" for mover in movers]
    assert planning == sorted(planning)
    assert 0 < yard.searches < 110
    yard.run(0.7)
    assert not any(mover.status == "planning" for mover in movers)


def test_a_destination_held_by_an_immovable_body_is_given_up():
    yard = Yard()
    mover, _ = yard.add(0, -5), yard.add(0, 0, speed=0)
    mover.go_to((0, 0, 0))
    yard.finish(mover, limit=3)
    assert [(event.kind, event.reason) for event in yard.events] == [("fell-short", OCCUPIED)]


def test_a_trip_carries_on_from_wherever_the_game_puts_the_walker(walled):
    yard, mover = behind_the_wall(walled, speed=4)
    mover.teleport((-15, 15, 0))
    yard.finish(mover, limit=4)
    assert yard.kinds() == ["arrived"]


def test_a_walker_that_the_game_nudges_each_tick_keeps_its_path(walled):
    yard, mover = behind_the_wall(walled, speed=4)
    for _ in yard.ticks(2):
        mover.teleport(np.add(yard.at(mover), (0.005, 0, 0)))
    assert yard.searches == 1
    assert yard.speed(mover) == pytest.approx(4)


def test_one_who_has_arrived_makes_way_and_then_steps_back():
    yard = Yard(baked(floor(-1.2, -10, 1.2, 10)))
    sentry, passer = yard.add(0, -2, radius=0.6), yard.add(0, -8, radius=0.6)
    sentry.go_to((0, 0, 0))
    passer.go_to((0, 9, 0))
    assert max(math.hypot(*yard.at(sentry)) for _ in yard.ticks(8) if not sentry.travelling) > 0.61
    assert yard.kinds() == ["arrived", "arrived"]
    assert math.hypot(*yard.at(sentry)) < 0.61
    assert yard.speed(sentry) == 0


def test_death_cancels_a_trip():
    yard = Yard()
    mover = yard.add(0, 0)
    mover.go_to((0, 5, 0))
    yard.bodies.alive[mover.slot] = False
    yard.tick()
    yard.bodies.alive[mover.slot] = True
    yard.run(2)
    assert (yard.at(mover), yard.events) == ((0, 0, 0), [])


@pytest.mark.parametrize("speed", [40, 300, 1000])
def test_a_walker_whose_stride_is_longer_than_a_wall_is_thick_still_goes_round_it(speed):
    yard = Yard(baked(floor(-12, -10, 12, 10), box(-1, -10, -0.8, 6), box(4, -6, 6, 10)))
    mover = yard.add(-8, 0, speed=speed)
    mover.go_to((10, 0, 0))
    yard.finish(mover, limit=3)
    assert yard.kinds() == ["arrived"]
