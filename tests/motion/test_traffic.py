"""Streams that meet between walls, and bodies that are in the way."""

import math

import numpy as np
import pytest

from support.motion import Yard, baked, box, closest_gap, floor


def rooms_joined_by(width, length):
    half, end = width / 2, length / 2
    return baked(floor(-end - 12, -8, end + 12, 8), box(-end, half, end, 8), box(-end, -8, end, -half))


def swap_sides(yard, start, columns, rows, **body):
    """Two blocks of walkers, each bound for the other's places."""
    places = [
        (start + 1.3 * row, 1.3 * (column - (columns - 1) / 2)) for row, column in np.ndindex(rows, columns)
    ]
    movers = [yard.add(side * x, y, **body) for side in (-1, 1) for x, y in places]
    for mover in movers:
        mover.go_to(np.multiply(yard.at(mover), (-1, 1, 1)))
    return movers


def test_streams_in_a_corridor_each_keep_to_their_right():
    yard = Yard(rooms_joined_by(4, 30))
    movers = swap_sides(yard, 16, 5, 5)
    yard.run(5)
    passing = [mover for mover in movers if abs(yard.at(mover)[0]) < 3]
    assert len(passing) > 6
    assert all(yard.at(mover)[1] * yard.velocity(mover)[0] < 0 for mover in passing)


@pytest.mark.parametrize(
    ("width", "length", "smooth"),
    [(1.3, 6, False), (2, 0.4, False), (2.6, 10, False), (2.6, 10, True)],
)
def test_two_crowds_get_through_a_narrow_place_from_opposite_sides(width, length, smooth):
    yard = Yard(rooms_joined_by(width, length), smooth=smooth)
    movers = swap_sides(yard, length / 2 + 5, 4, 4)
    yard.finish(*movers, limit=45)
    assert len(yard.of_kind("arrived")) == len(movers)


def test_crowds_that_wedge_two_abreast_in_a_passage_for_one_come_free():
    yard = Yard(rooms_joined_by(1.6, 6))
    movers = swap_sides(yard, 8, 3, 4, radius=0.43)
    yard.finish(*movers, limit=45)
    assert len(yard.of_kind("arrived")) == len(movers)


def test_of_two_who_meet_in_single_file_one_backs_out():
    yard = Yard(rooms_joined_by(1.3, 10))
    first, second = yard.add(-2, 0), yard.add(2, 0)
    first.go_to((12, 0, 0))
    second.go_to((-12, 0, 0))
    assert min(closest_gap(yard.bodies) for _ in yard.ticks(12)) > -0.08
    assert len(yard.of_kind("arrived")) == 2


def test_those_who_arrive_first_in_a_corridor_do_not_plug_it():
    yard = Yard(rooms_joined_by(4, 50))
    movers = swap_sides(yard, 6, 3, 10, radius=0.35)
    yard.finish(*movers, limit=20)
    assert len(yard.of_kind("arrived")) == len(movers)


def test_jostling_at_a_door_does_not_shake_anybodys_heading():
    yard = Yard(rooms_joined_by(2, 0.4))
    movers = [yard.add(-3 - row, column - 3) for row, column in np.ndindex(6, 7)]
    for mover in movers:
        mover.go_to(np.add(yard.at(mover), (14, 0, 0)))
    yard.run(0.5)
    rates = np.array([yard.motion.turn_rate[: len(movers)].copy() for _ in yard.ticks(4)])
    reversals = [np.count_nonzero(np.diff(np.sign(rate[np.abs(rate) > 60]))) for rate in rates.T]
    assert np.mean(reversals) / 4 < 1.5  # a second


def test_a_crowd_with_no_way_through_falls_short_together():
    yard = Yard(baked(floor(-10, -8, 10, 8), box(0, -8, 1, 8), box(-3, 0.7, 0, 8), box(-3, -8, 0, -0.7)))
    movers = [yard.add(-8, y) for y in range(-5, 5)]
    for index, mover in enumerate(movers):
        mover.go_to((3 + 0.5 * index, 0, 0))
    yard.finish(*movers, limit=25)
    assert len(yard.of_kind("fell-short")) == len(movers)


@pytest.mark.parametrize("chases", [False, True])
def test_a_walker_goes_round_the_open_end_of_a_line_that_will_not_budge(chases):
    yard = Yard(baked(floor(-4, -10, 9, 10)))
    line = [yard.add(x, 0.1 * x * x, speed=0) for x in np.arange(-3.5, 4.5, 0.9)]
    posts = [yard.at(body) for body in line]
    walker, target = yard.add(-3, 5), yard.add(-3, -8)
    walker.chase(target.slot, 0.5) if chases else walker.go_to((-3, -7, 0))
    yard.run(12)
    assert math.dist(yard.at(walker), (-3, -8, 0)) < 1.5
    assert [yard.at(body) for body in line] == posts


@pytest.mark.parametrize(("goal", "ending"), [((5, 2.5, 0), "arrived"), ((5, 7, 0), "fell-short")])
def test_a_group_that_fills_a_dead_end_back_round_a_corner_soon_ends_its_trips(goal, ending):
    yard = Yard(baked(floor(-14, -5, -4, 5), floor(-4, -1, 6, 1), floor(4, 1, 6, 3), floor(3, 5, 7, 8)))
    movers = [yard.add(-5 - n // 6, n % 6 - 2.5) for n in range(30)]
    for mover in movers:
        mover.go_to(goal)
    yard.finish(*movers, limit=25)
    assert len(yard.of_kind(ending)) == 30
    assert not [event for event in yard.of_kind("fell-short") if "evasion" in event.reason]
