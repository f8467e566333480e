import math

import numpy as np
import pytest

from support.motion import TICK, Yard, baked, floor
from swordplay.motion.trip import EVASIONS, WAY_BLOCKED


def dragged(drift, seconds, *, pace=1.0, dt=TICK, **body):
    """A walker bound north, whom the game moves by `drift(time)` m/s east and north."""
    yard = Yard()
    mover = yard.add(0, 0, speed=4, **body)
    mover.go_to((0, 1000, 0), pace=pace)
    for time in yard.ticks(seconds, dt):
        mover.teleport(np.add(yard.at(mover), np.multiply((*drift(time), 0), dt)))
    return yard


def held(seconds, **body):
    """A walker bound north, whom the game keeps putting back. Also where each tick took it."""
    yard = Yard()
    mover = yard.add(0, 0, **body)
    mover.go_to((0, 100, 0))
    strides = {}
    for time in yard.ticks(seconds):
        strides[round(time, 3)] = yard.velocity(mover)[:2]
        mover.teleport((0, 0, 0))
    return yard, strides


@pytest.mark.parametrize(("headwind", "kinds"), [(1.9, []), (2.1, ["stuck"])])
def test_nav_19_progress_under_half_the_top_speed_is_a_stall(headwind, kinds):
    """NAV-19"""
    assert dragged(lambda time: (0, -headwind), 2).kinds() == kinds


def test_nav_19_ground_covered_sideways_is_not_progress():
    """NAV-19"""
    assert dragged(lambda time: (6, -4), 2).kinds() == ["stuck"]


def test_nav_19_a_slow_pace_is_judged_by_its_own_speed():
    """NAV-19"""
    assert dragged(lambda time: (0, 0), 3, pace=0.1).kinds() == []
    assert dragged(lambda time: (0, -0.25), 2, pace=0.1).kinds() == ["stuck"]


def test_nav_19_turning_on_the_spot_is_not_a_stall():
    """NAV-19"""
    yard = Yard(smooth=True, turn_speed=60)
    mover = yard.add(0, 0, heading=179, speed=2)
    mover.go_to((0, 20, 0))
    yard.run(2.5)
    assert yard.at(mover) == (0, 0, 0)
    assert yard.kinds() == []


@pytest.mark.parametrize(("leader_speed", "stuck"), [(0.5, False), (0, True)])
def test_nav_19_waiting_in_a_queue_is_a_stall_only_if_the_queue_stands(leader_speed, stuck):
    """NAV-19"""
    yard = Yard(baked(floor(-0.8, -10, 0.8, 30)))
    queue = [yard.add(0, -1.5 * place, radius=0.6, speed=4 if place else leader_speed) for place in range(4)]
    for mover in queue:
        mover.go_to((0, 28, 0))
    yard.run(6)
    assert [yard.at(mover)[1] for mover in queue] == sorted((yard.at(m)[1] for m in queue), reverse=True)
    assert ("stuck" in yard.kinds()) == stuck


@pytest.mark.parametrize("rate", [pytest.param(60, marks=pytest.mark.kernel), 240])
def test_nav_20_a_stall_of_a_second_and_a_half_is_stuck(rate):
    """NAV-20"""
    (event,) = dragged(lambda time: (0, -4), 2, dt=1 / rate).events
    assert event.kind == "stuck"
    assert event.time == pytest.approx(1.5, abs=1.5 / rate)


def test_nav_20_rocking_to_and_fro_does_not_clear_a_stall():
    """NAV-20"""
    assert dragged(lambda time: (0, -8.2 if time % 0.4 < 0.21 else 0), 2).kinds() == ["stuck"]


def test_nav_20_winning_the_ground_back_clears_a_stall():
    """NAV-20"""
    assert dragged(lambda time: (0, -8 if time % 1.2 < 0.4 else 0), 6).kinds() == []


def test_nav_21_evasions_last_a_second_and_go_round_clockwise():
    """NAV-21"""
    yard, strides = held(18)
    assert [event.evasion for event in yard.events] == list(EVASIONS)
    for eighths, event in enumerate(yard.events, 1):
        start = round(event.time, 3)
        for time, bearing in ((start + 0.05, 45 * eighths), (start + 1, 45 * eighths), (start + 1.05, 0)):
            east, north = strides[round(time, 3)]
            assert math.degrees(math.atan2(east, north)) % 360 == pytest.approx(bearing, abs=0.1)


@pytest.mark.parametrize(
    ("body", "evasions"),
    [
        ({"sidesteps": False}, ["forward-right", "back-right", "back", "back-left"]),
        ({"backs": False}, ["forward-right", "right", "left", "forward-left"]),
        ({"backs": False, "sidesteps": False}, ["forward-right", "forward-left"] * 2),
    ],
)
def test_nav_21_evasions_that_a_body_cannot_animate_are_skipped(body, evasions):
    """NAV-21"""
    assert [event.evasion for event in held(10, **body)[0].events] == evasions


def test_a_trip_that_no_evasion_helps_falls_short_instead_of_hanging():
    yard, _ = held(25)
    assert yard.kinds() == ["stuck"] * 7 + ["fell-short"]
    assert yard.events[-1].reason == WAY_BLOCKED
