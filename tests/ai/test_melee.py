from itertools import pairwise

import pytest

from support.fights import TICK, attacking, direction, dummy, gap, off_heading, warrior, watch, yard
from swordplay import Rules, Temperament, Weapon
from swordplay.testing import run_for, run_until

PEACEFUL = Temperament(aggression=0)
RATES = [10, 60, 240]


def sword(reach):
    return Weapon(type="one-handed", reach=reach)


@pytest.mark.parametrize("reach", [0.8, 2.4])
def test_ai_05_it_closes_to_half_its_reach(world, reach):
    """AI-05"""
    attacker = warrior(world, (0, 0, 0), weapon=sword(reach), ai=PEACEFUL)
    target = dummy(world, (0, 12, 0), weapon=sword(0.01))
    run_for(world, 6)
    assert gap(attacker, target) == pytest.approx(reach / 2, abs=0.12)


def test_ai_05_it_goes_round_a_wall_instead_of_striking_through_it(make_world):
    """AI-05"""
    world = make_world(yard((-5, -0.1, 5, 0.1, 3)))
    attacker, target = warrior(world, (0, -0.8, 0), weapon=sword(2)), dummy(world, (0, 0.8, 0))
    assert gap(attacker, target) < attacker.reach
    run_until(world, "swish")
    assert attacker.pos.y > 0


def test_ai_05_sight_is_rechecked_every_half_second(world):
    """AI-05"""
    attacker, _ = warrior(world, (0, 0, 0)), dummy(world, (0, 1.2, 0))
    agent, looks = attacker.components.agent, []
    run_until(world, lambda: agent.fight)
    while world.time < 20:
        agent.fight.line_is_clear, before = False, world.time  # only a new check can mend that
        world.step(TICK)
        looks += [before] * agent.fight.line_is_clear
    waits = [later - earlier for earlier, later in pairwise(looks)]
    assert 0.5 - 1e-6 <= min(waits) <= max(waits) <= 0.85 + TICK


def test_ai_06_it_attacks_only_once_it_faces_the_target(make_world):
    """AI-06"""
    world = make_world(rules=Rules(motion={"turn_speed": 20}))
    attacker, target = warrior(world, (0, 0, 0), heading=40), dummy(world, (0, 1.2, 0), weapon=sword(0.01))
    run_until(world, lambda: attacking(attacker))
    assert world.time > 1
    assert off_heading(attacker, target) <= 3


def sidesteps(world, fighter, seconds):
    """The signed length in seconds of each step that it takes to one side."""
    inputs, _ = watch(
        world, seconds, lambda: world.simulation.bodies.move_input[fighter.components.slot, 0], dt=1 / 240
    )
    text = "".join("r" if right > 0.99 else "l" if right < -0.99 else " " for right in inputs)
    return [len(run) / 240 * (1 if run[0] == "r" else -1) for run in text.rstrip("rl").split()]


def test_ai_07_it_strafes_while_the_target_is_far_off_its_heading(make_world):
    """AI-07"""
    world = make_world(rules=Rules(motion={"turn_speed": 1e-3}))
    attacker = warrior(world, (0, 0, 0), heading=180, weapon=sword(30))
    attacker.max_speed = 0.5
    dummy(world, (0, 15, 0), weapon=sword(0.01))
    steps = sidesteps(world, attacker, 15)
    alone = [abs(step) for step in steps if abs(step) < 0.3]  # two reactions under 0.2 s apart run together
    assert len(alone) > 20
    assert alone == pytest.approx([0.2] * len(alone), abs=0.01)
    assert min(steps) < 0 < max(steps)


@pytest.mark.parametrize(("threat", "expected"), [(3, 0.25), (0.01, 0)])
def test_ai_07_inside_the_targets_reach_it_strafes_one_tick_in_four(world, threat, expected):
    """AI-07"""
    attacker = warrior(world, (0, 0, 0), weapon=sword(2), ai=PEACEFUL)
    dummy(world, (0, 1.7, 0), weapon=sword(threat))
    lengths = [abs(step) for step in sidesteps(world, attacker, 60)]
    assert len(lengths) / (60 * 4) == pytest.approx(expected, abs=0.06)
    assert all(length > 0.09 for length in lengths)
    assert sum(length > 0.21 for length in lengths) <= len(lengths) / 10


def test_ai_07_a_creature_never_strafes(world):
    """AI-07"""
    wolf = world.spawn("wolf", (0, 0, 0), team="blue", ai=PEACEFUL)
    dummy(world, (0, 1.2, 0), weapon=sword(3))
    assert sidesteps(world, wolf, 10) == []


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("strikers", [1, 2])
def test_six_against_one_surround_it_and_take_turns(make_world, rate, strikers):
    world = make_world(rules=Rules(strikers=strikers))
    target = dummy(world, (0, 0, 0))
    six = [warrior(world, (1.2 * index - 3, -9, 0)) for index in range(6)]
    at_once, events = watch(world, 30, lambda: sum(map(attacking, six)), 1 / rate)
    assert max(at_once) == strikers
    assert {hit.fighter for hit in events.of("hit")} == set(six)
    around = sorted(direction(target, attacker) for attacker in six)
    assert max(later - earlier for earlier, later in pairwise([*around, around[0] + 360])) < 120
    assert max(gap(attacker, target) for attacker in six) < 4


def test_attackers_of_someone_in_a_corner_all_get_a_turn(make_world):
    world = make_world(yard((-6, 1, 2, 2, 3), (1, -6, 2, 2, 3)))
    dummy(world, (0.3, 0.3, 0))
    five = [warrior(world, (-8 + index, -8, 0)) for index in range(5)]
    assert {hit.fighter for hit in run_for(world, 40).of("hit")} == set(five)


def test_a_group_shares_out_its_enemies(world):
    targets = [dummy(world, (x, 0, 0)) for x in (0, 3)]
    six = [warrior(world, (-index, -8, 0)) for index in range(6)]
    run_for(world, 6)
    assert all(sum(attacker.target is target for attacker in six) >= 2 for target in targets)


def test_a_cautious_fighter_blocks_some_blows_and_a_reckless_one_none(make_world):
    def blocks(caution):
        world = make_world()
        warrior(world, (0, 0, 0), ai=Temperament(aggression=0, caution=caution))
        warrior(world, (0, 2, 0), team="red")
        return len(run_for(world, 60).of("block"))

    assert blocks(0) == 0 < blocks(1)
