import math

import pytest

from support.fights import attacking, direction, dummy, gap, off_heading, warrior, watch, yard
from swordplay import Rules, Temperament, Weapon
from swordplay.testing import run_for, run_until

PIKE = Weapon(type="two-handed", reach=2.0)
STEADY_BOW = Weapon(type="bow", projectile_speed=(30, 30))
RIFLE = Weapon(type="crossbow", projectile_speed=(2000, 2000))


def test_ai_05_an_archer_shoots_from_within_its_range(world):
    """AI-05"""
    archer, target = warrior(world, (0, 0, 0), weapon="bow"), dummy(world, (0, 60, 0))
    run_until(world, "shot")
    assert 40 < gap(archer, target) < 42.9


def test_ai_06_an_archer_draws_only_within_half_a_degree(make_world):
    """AI-06"""
    world = make_world(rules=Rules(motion={"turn_speed": 1}))
    archer, target = warrior(world, (0, 0, 0), weapon="bow", heading=2.9), dummy(world, (0, 15, 0))
    run_until(world, lambda: attacking(archer))
    assert off_heading(archer, target) <= 0.5


def test_ai_08_an_archer_backs_out_of_a_melee_opponents_reach(world):
    """AI-08"""
    archer, target = warrior(world, (0, 0, 0), weapon="bow"), dummy(world, (0, 1.5, 0), weapon=PIKE)
    run_for(world, 4)
    assert 3 <= gap(archer, target) < 5
    assert off_heading(archer, target) < 1


def test_ai_08_an_archer_stands_its_ground_against_another(world):
    """AI-08"""
    archer, _ = warrior(world, (0, 0, 0), weapon="bow"), dummy(world, (0, 1.5, 0), weapon="bow")
    run_for(world, 3)
    assert archer.pos.length() < 0.01


@pytest.mark.parametrize(
    ("block", "floor", "backs"),
    [
        pytest.param((-5, -1.5, 5, -0.55, 3), 0, False, id="wall"),
        pytest.param((-5, -1.5, 5, 8, 2), 2, False, id="drop"),
        pytest.param((-5, -1.5, 5, 8, 1.2), 1.2, True, id="small drop"),
    ],
)
def test_ai_08_an_archer_stays_put_before_a_wall_or_a_drop(make_world, block, floor, backs):
    """AI-08"""
    world = make_world(yard(block))
    archer, _ = warrior(world, (0, 0, floor), weapon="bow"), dummy(world, (0, 1.5, floor), weapon=PIKE)
    doings, _ = watch(world, 2, lambda: archer.activity.doing)
    assert ("backing away" in doings) == backs


def test_ai_08_an_archer_stays_put_when_half_under_water(make_world):
    """AI-08"""
    world = make_world(scene="duel", fighters=0)
    archer, _ = warrior(world, (12, -13, -1), weapon="bow"), dummy(world, (12, -11.5, -1), weapon=PIKE)
    doings, _ = watch(world, 2, lambda: archer.activity.doing)
    assert world.simulation.bodies.submerged[archer.components.slot] >= 0.5
    assert "backing away" not in doings


def test_ai_09_a_shot_is_aimed_from_the_shoulder_at_the_targets_centre(make_world):
    """AI-09"""
    world = make_world(yard((-3, -3, 3, 1, 3)))
    archer, target = warrior(world, (0, 0, 3), weapon=RIFLE), dummy(world, (0, 10, 0))
    run_until(world, "hit", victim=target)
    drop = archer.pos.z + 0.75 * archer.height - target.pos.z - target.height / 2
    assert archer.pitch == pytest.approx(-math.degrees(math.atan2(drop, 10)), abs=0.1)


@pytest.mark.parametrize("leads", [True, False])
def test_ai_09_leading_hits_a_runner_whom_direct_aim_misses(world, leads):
    """AI-09"""
    warrior(world, (0, 0, 0), weapon=STEADY_BOW, ai=Temperament(lead_shots=leads))
    runner = dummy(world, (-20, 20, 0), heading=-90)
    runner.max_speed = 3
    runner.move(0, 1)
    events = run_for(world, 13)
    assert len(events.of("shot")) >= 4
    assert len(events.of("hit")) >= 3 if leads else not events.of("hit")


def test_ai_09_with_no_intercept_it_aims_straight(world):
    """AI-09"""
    archer, runner = warrior(world, (0, 0, 0), weapon=STEADY_BOW), dummy(world, (0, 20, 0), heading=-60)
    run_until(world, lambda: attacking(archer))
    runner.max_speed = 40
    runner.move(0, 1)
    run_for(world, 0.1)
    assert world.simulation.ai.context.aim.heading_for(archer.components.slot) == pytest.approx(
        direction(archer, runner)
    )


def test_an_archer_steps_aside_instead_of_shooting_through_a_friend(world):
    archer, target = warrior(world, (0, 0, 0), weapon="bow"), dummy(world, (0, 14, 0))
    friend = dummy(world, (0, 5, 0), team="blue")
    events = run_for(world, 20)
    assert events.of("hit", victim=target)
    assert not events.of("hit", victim=friend)
    assert abs(archer.pos.x) > 0.5


def test_an_archer_with_no_arrows_left_uses_its_fists(world):
    archer, target = warrior(world, (0, 0, 0), weapon="bow"), dummy(world, (0, 10, 0))
    archer.ammunition = 1
    events = run_until(world, "hit", victim=target, weapon="fists")
    assert len(events.of("shot")) == 1
