import itertools
import math

import numpy as np
import pytest

from support.motion import Yard, baked, closest_gap, floor


def head_on(yard, apart=12.0, **body):
    first, second = yard.add(0, -apart / 2, **body), yard.add(0, apart / 2, heading=180, **body)
    first.go_to((0, apart, 0))
    second.go_to((0, -apart, 0))
    return first, second


def gap_at_first_swerve(yard, walker, other):
    return next(yard.gap(walker, other) for _ in yard.ticks(10) if abs(yard.at(walker)[0]) > 1e-6)


def test_nav_12_a_collision_more_than_two_seconds_off_is_ignored():
    """NAV-12"""
    yard = Yard()
    walker, other = yard.add(0, 0, speed=1), yard.add(0, 6)
    walker.go_to((0, 20, 0))
    assert 1.7 < gap_at_first_swerve(yard, walker, other) < 2.0 + 0.14


def test_nav_12_a_collision_beyond_the_destination_is_ignored():
    """NAV-12"""
    yard = Yard()
    walker, _ = yard.add(0, 0), yard.add(0, 5)
    walker.go_to((0, 4, 0))
    yard.finish(walker)
    assert yard.at(walker)[0] == 0


@pytest.mark.parametrize("rate", [60, pytest.param(30, marks=pytest.mark.kernel), 240])
def test_nav_13_two_walkers_share_the_effort_and_pass_at_the_margin(rate):
    """NAV-13"""
    yard = Yard()
    first, second = head_on(yard)
    track = np.array(
        [(yard.gap(first, second), yard.at(first)[0], yard.at(second)[0]) for _ in yard.ticks(3, 1 / rate)]
    )
    assert track[:, 0].min() == pytest.approx(0.14, abs=0.03)
    assert track[:, 1].max() == pytest.approx(-track[:, 2].min(), rel=0.02)
    assert track[:, 1].max() == pytest.approx((0.8 + 0.14) / 2, abs=0.08)


def test_nav_13_a_walker_makes_all_the_effort_round_a_body_that_stands():
    """NAV-13"""
    yard = Yard(passing_margin=0.5)
    walker, other = yard.add(0, -6), yard.add(0, 0)
    walker.go_to((0, 6, 0))
    assert min(yard.gap(walker, other) for _ in yard.ticks(4)) == pytest.approx(0.5, abs=0.05)
    assert yard.at(other) == (0, 0, 0)


def test_nav_13_a_fighter_walks_straight_at_its_opponent_but_not_through_it():
    """NAV-13"""
    yard = Yard()
    walker, opponent = yard.add(0, -4), yard.add(0, 0)
    walker.opponent = opponent.slot
    walker.go_to((0, 6, 0))
    yard.run(1.5)
    assert yard.at(walker) == pytest.approx((0, -0.8, 0), abs=0.01)
    assert yard.at(opponent) == (0, 0, 0)


@pytest.mark.kernel
def test_nav_13_overlapping_bodies_part_and_the_lighter_moves_more():
    """NAV-13"""
    yard = Yard()
    light, heavy = yard.add(0, 0, radius=0.4), yard.add(0.7, 0, radius=0.8)
    yard.run(0.1)
    assert yard.gap(light, heavy) == pytest.approx(0, abs=0.003)
    assert yard.at(light)[0] == pytest.approx(-0.4, abs=0.01)


def test_nav_13_a_crush_pushes_nobody_off_the_mesh():
    """NAV-13"""
    yard = Yard(baked(floor(-2, -2, 2, 2)))
    movers = [yard.add(1.2, 1.2) for _ in range(40)]
    for _ in yard.ticks(1):
        assert all(yard.on_mesh(mover) for mover in movers)
    assert len({yard.at(mover) for mover in movers}) > 20


def test_the_dead_and_those_on_another_floor_are_not_in_the_way():
    yard = Yard(baked(floor(-5, -5, 5, 5), floor(-5, -5, 5, 5, level=3)))
    walker, corpse, upstairs = yard.add(0, -4), yard.add(0, -1), yard.add(0, 1, 3)
    yard.bodies.alive[corpse.slot] = False
    walker.go_to((0, 4, 0))
    yard.finish(walker)
    assert [yard.at(mover)[0] for mover in (walker, corpse, upstairs)] == [0, 0, 0]


@pytest.mark.parametrize("speed", [1, 4.5, 20, 60])
def test_no_speed_carries_a_walker_through_another(speed):
    yard = Yard()
    first, second = yard.add(0, -15, speed=speed), yard.add(0, 15, heading=180, speed=speed)
    first.move(0, 1)
    second.move(0, 1)
    assert min(yard.gap(first, second) for _ in yard.ticks(20 / speed + 0.5)) > -0.08


@pytest.mark.parametrize("smooth", [False, True])
def test_a_ring_of_walkers_swaps_places_across_its_middle(smooth):
    yard = Yard(smooth=smooth)
    places = [(8 * math.cos(turn), 8 * math.sin(turn)) for turn in np.arange(24) * math.tau / 24]
    movers = [yard.add(x, y, radius=radius) for (x, y), radius in zip(places, itertools.cycle([0.3, 0.5]))]
    for mover, (x, y) in zip(movers, places, strict=True):
        mover.go_to((-x, -y, 0))
    assert min(closest_gap(yard.bodies) for _ in yard.ticks(12)) > -0.06
    assert yard.kinds() == ["arrived"] * 24


def test_a_thousand_bodies_on_one_spot_spread_out_and_come_to_rest():
    yard = Yard()
    for _ in range(1000):
        yard.add(0, 0)
    yard.run(7)
    assert closest_gap(yard.bodies) > -0.01
    assert not yard.bodies.velocity.any()


def test_a_group_sent_to_one_point_gathers_round_it_and_stands_still():
    yard = Yard()
    movers = [yard.add(column, row - 15) for column in range(-3, 3) for row in range(5)]
    for mover in movers:
        mover.go_to((0, 0, 0))
    yard.finish(*movers, limit=15)
    yard.run(0.5)
    assert yard.kinds() == ["arrived"] * 30
    assert max(math.hypot(*yard.at(mover)) for mover in movers) < 4
    assert not yard.bodies.velocity.any()


@pytest.mark.parametrize("walled", [False, True])
def test_hundreds_on_one_spot_scatter_until_each_has_room(walled):
    yard = Yard(baked(floor(-12, -12, 12, 12)) if walled else None)
    movers = [yard.add(0, 0) for _ in range(300)]
    yard.run(5)
    assert closest_gap(yard.bodies) > -0.02
    assert max(math.hypot(*yard.at(mover)) for mover in movers) < 17


@pytest.mark.parametrize("count", [50, 2000])
def test_a_heap_of_any_size_has_room_in_half_a_second_without_taking_a_step(count):
    yard = Yard()
    for _ in range(count):
        yard.add(0, 0)
    for _ in yard.ticks(0.4):
        assert np.abs(yard.motion.local_velocity).max() < 1
    yard.run(0.1)
    assert closest_gap(yard.bodies) > -0.02
    assert not yard.bodies.velocity.any()


def test_a_heap_leaves_a_driven_body_and_the_floor_above_where_they_are():
    yard = Yard(baked(floor(-12, -12, 12, 12), floor(-3, -3, 3, 3, level=4)))
    driven, upstairs = yard.add(0, 0), yard.add(0, 0, z=4)
    driven.start_driving((0, 0, 0), 0)
    for _ in range(100):
        yard.add(0, 0)
    yard.run(1)
    assert (yard.at(driven)[:2], yard.at(upstairs)[:2]) == ((0, 0), (0, 0))


def test_a_bystander_is_not_carried_through_a_heap():
    yard = Yard()
    bystander = yard.add(0, 1.9)
    for _ in range(120):
        yard.add(0, 0)
    yard.run(1)
    assert math.dist(yard.at(bystander)[:2], (0, 1.9)) < 1
