import pytest

from support.fights import dummy, gap, warrior, watch, yard
from swordplay import Temperament
from swordplay.testing import run_for, run_until


def fleeing(fighter):
    return fighter.activity.doing in ("fleeing", "keeping away")


def test_ai_10_it_flees_when_the_morale_test_says_so_and_reconsiders_after_three_seconds(world):
    """AI-10"""
    coward, bully = warrior(world, (0, 0, 0)), dummy(world, (0, 4, 0))
    world.set_morale_test(lambda fighter, enemy: (fighter, enemy) == (coward, bully))
    run_until(world, lambda: fleeing(coward))
    start = world.time
    world.set_morale_test(None)
    run_until(world, lambda: not fleeing(coward))
    assert 2.95 <= world.time - start <= 3.4
    assert gap(coward, bully) > 10


def test_ai_10_morale_breaks_below_a_share_of_health(world):
    """AI-10"""
    fighter = world.spawn("soldier", (0, 0, 0), team="blue", ai=Temperament(flee_below=0.3))
    dummy(world, (0, 4, 0))
    fighter.health = 31
    run_until(world, "hit")
    fighter.health = 29
    run_until(world, lambda: fleeing(fighter), limit=0.4)
    assert fighter.activity.why == "its morale broke"


@pytest.mark.parametrize("rate", [10, 60, 240])
def test_ai_10_a_target_on_a_ledge_is_approached_and_then_given_up(make_world, rate):
    """AI-10"""
    world = make_world(yard((-2, 8, 2, 12, 3)))
    hunter, _ = warrior(world, (0, -8, 0)), dummy(world, (0, 10, 3))
    events = run_until(world, lambda: fleeing(hunter), dt=1 / rate, limit=8)
    assert hunter.pos.y > 6.5
    assert (hunter.target, hunter.activity.why) == (None, "it cannot reach the target")
    assert not events.of("swish")


def test_a_fighter_who_gave_up_turns_to_an_enemy_that_it_can_reach(make_world):
    world = make_world(yard((-2, 8, 2, 12, 3)))
    warrior(world, (0, 4, 0)), dummy(world, (0, 10, 3))
    farther = dummy(world, (0, -15, 0))
    run_until(world, "hit", victim=farther, limit=15)


def test_ai_11_it_runs_to_reachable_points_while_the_threat_can_get_at_it(make_world):
    """AI-11"""
    world = make_world(yard())
    coward, bully = warrior(world, (0, 0, 0)), dummy(world, (0, 2, 0))
    world.set_morale_test(lambda *_: True)
    goals, _ = watch(
        world, 5, lambda: coward.components.mover.destination if coward.components.mover.travelling else None
    )
    assert (goals := set(goals) - {None})
    assert all(world.navmesh.reachable((0, 0, 0), goal) for goal in goals)
    assert gap(coward, bully) > 6


def test_ai_11_it_does_not_run_from_a_threat_that_cannot_reach_it(make_world):
    """AI-11"""
    world = make_world(yard((-2, 4, 2, 8, 3)))
    coward, _ = warrior(world, (0, -4, 0)), dummy(world, (0, 4.6, 3))
    world.set_morale_test(lambda *_: True)
    run_for(world, 3)
    assert (coward.activity.doing, coward.pos.y) == ("keeping away", pytest.approx(-4))


@pytest.mark.parametrize(("threat_at", "stops"), [(70, True), (25, False)])
def test_ai_11_it_stops_early_only_once_unseen_and_far(make_world, threat_at, stops):
    """AI-11"""
    world = make_world(yard((-70, 10, 70, 11, 5), half=80))
    coward, bully = warrior(world, (0, 0, 0)), dummy(world, (0, 2, 0))
    coward.max_speed = 0.5
    world.set_morale_test(lambda *_: True)
    run_until(world, lambda: coward.components.mover.travelling)
    bully.pos = (0, threat_at, 0)
    run_for(world, 0.5)
    assert coward.components.mover.travelling != stops


def test_ai_11_with_no_point_to_run_to_it_runs_straight_away(world):
    """AI-11"""
    coward, _ = warrior(world, (0, 0, 0)), dummy(world, (3, 0, 0))
    world.set_morale_test(lambda *_: True)
    run_for(world, 4)
    assert coward.pos.x < -12
    assert abs(coward.pos.y) < 1
