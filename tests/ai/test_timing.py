from collections import Counter
from itertools import pairwise
from statistics import fmean, pstdev

import pytest
from panda3d.core import AsyncTaskManager, PythonTask

from support.fights import TICK, attacking, dummy, tasks, warrior, watch
from swordplay import Weapon, World
from swordplay.testing import run_for, run_until


class Stopwatch:
    def __init__(self):
        self.times = []

    def react(self, fighter):
        self.times.append(fighter.world.time)


def spells(flags):
    """The length in steps of each finished run of true flags."""
    return [len(run) for run in "".join(" x"[bool(flag)] for flag in flags).rstrip("x").split()]


def test_ai_01_each_interval_is_freshly_drawn_around_a_quarter_second(world):
    """AI-01"""
    stopwatch = Stopwatch()
    world.spawn("soldier", (0, 0, 0), ai=stopwatch)
    run_for(world, 100)
    intervals = [later - earlier for earlier, later in pairwise(stopwatch.times)]
    assert 0.15 - TICK < min(intervals) < 0.17
    assert 0.33 < max(intervals) < 0.35 + TICK
    assert fmean(intervals) == pytest.approx(0.25, abs=0.007)


def test_ai_01_a_long_step_runs_at_most_one_reaction_in_each_tick(world):
    """AI-01"""
    stopwatch = Stopwatch()
    world.spawn("soldier", (0, 0, 0), ai=stopwatch)
    world.step(10)
    assert len(stopwatch.times) == len(set(stopwatch.times)) == pytest.approx(40, abs=5)


def test_ai_02_a_thousand_spawned_together_spread_their_reactions(world):
    """AI-02"""
    stopwatches = [Stopwatch() for _ in range(1000)]
    for index, stopwatch in enumerate(stopwatches):
        world.spawn("soldier", (index % 40 * 2, index // 40 * 2, 0), ai=stopwatch)
    run_for(world, 3)
    firsts = [stopwatch.times[0] for stopwatch in stopwatches]
    assert max(firsts) < 0.25 + TICK
    assert pstdev(firsts) == pytest.approx(0.25 / 12**0.5, rel=0.1)
    in_each_frame = Counter(time for stopwatch in stopwatches for time in stopwatch.times)
    assert max(in_each_frame.values()) <= 2 * in_each_frame.total() / 180


def test_ai_03_each_attack_is_held_to_a_strength_of_its_own(world):
    """AI-03"""
    warrior(world, (0, 0, 0)), dummy(world, (0, 1.2, 0))
    strengths = [swish.strength for swish in run_for(world, 150).of("swish")]
    assert len(strengths) > 50
    assert min(strengths) < 0.1 < 0.9 < max(strengths)
    assert fmean(strengths) == pytest.approx(0.5, abs=0.1)


def test_ai_03_a_cancelled_attack_is_let_go(world):
    """AI-03"""
    attacker, target = warrior(world, (0, 0, 0)), dummy(world, (0, 1.2, 0))
    run_until(world, lambda: attacking(attacker))
    attacker.knock_down()
    target.pos = (0, 90, 0)
    assert not any(watch(world, 6, lambda: attacking(attacker))[0])


def test_ai_04_a_cooldown_separates_attacks(world):
    """AI-04"""
    attacker, _ = warrior(world, (0, 0, 0)), dummy(world, (0, 1.2, 0), weapon="lockpick")
    rests = [ticks * TICK for ticks in spells(watch(world, 150, lambda: attacker.ready)[0])[1:]]
    assert min(rests) >= 0.1
    assert max(rests) <= 1 + 0.35 + 2 * TICK  # the attack waits for the next reaction
    assert fmean(rests) == pytest.approx(0.595 + 0.13, abs=0.1)


def test_ai_04_the_cooldown_waits_while_out_of_position(world):
    """AI-04"""
    attacker, target = warrior(world, (0, 0, 0)), dummy(world, (0, 1.2, 0))
    run_until(world, "swish")
    cooldown, target.pos = attacker.components.agent.cooldown, (0, 100, 0)
    run_for(world, 5)
    assert attacker.components.agent.cooldown == cooldown > 0


def test_ai_12_a_fight_ends_when_the_target_dies_or_goes(world):
    """AI-12"""
    attacker = warrior(world, (0, 0, 0))
    for dispose in (lambda target: target.damage(2e9), world.remove):
        target = dummy(world, (0, 15, 0))
        run_until(world, lambda: attacker.velocity.length() > 1)
        assert attacker.target is target
        dispose(target)
        assert attacker.target is None
        run_for(world, 0.5)
        assert (attacker.activity.doing, attacker.velocity.length()) == ("idle", 0)


@pytest.mark.parametrize(
    "hold",
    [
        lambda fighter, held: fighter.knock_out(held),
        lambda fighter, held: setattr(fighter, "paralysed", held),
    ],
)
def test_ai_12_a_fight_pauses_while_down_or_paralysed(world, hold):
    """AI-12"""
    attacker, target = warrior(world, (0, 0, 0)), dummy(world, (0, 6, 0))
    run_until(world, lambda: attacker.target)
    hold(attacker, True)
    where = attacker.pos
    assert not run_for(world, 4).of("swish")
    assert (attacker.pos, attacker.target, attacker.activity.doing) == (where, target, "helpless")
    hold(attacker, False)
    run_until(world, "hit", victim=target)


def test_a_fighter_has_a_task_only_while_it_has_something_to_decide(world):
    killed, removed, dismissed = (warrior(world, (3 * index, 0, 0)) for index in range(3))
    player = dummy(world, (0, 50, 0), weapon=Weapon(type="fists"))
    assert tasks(world) == 3
    killed.health = 0
    world.remove(removed)
    dismissed.ai = False
    assert tasks(world) == 0
    player.go_to((0, 53, 0))
    killed.revive()
    assert tasks(world) == 2
    run_for(world, 2)
    assert tasks(world) == 1


def test_a_stopped_task_is_gone_by_its_next_reaction(world):
    fighters = [warrior(world, (x, 0, 0)) for x in range(5)]
    for fighter in fighters[1:]:
        world.remove(fighter)
    world.step(0.4)
    assert len(world.simulation.ai.scheduler.manager.tasks) == 1


def test_two_worlds_share_no_tasks(make_world):
    stepped, still = make_world(), make_world()
    stopwatches = Stopwatch(), Stopwatch()
    for world, stopwatch in zip((stepped, still), stopwatches, strict=True):
        world.spawn("soldier", (0, 0, 0), ai=stopwatch)
    run_for(stepped, 1)
    assert [bool(stopwatch.times) for stopwatch in stopwatches] == [True, False]


class Register:
    """Notes who reacts, and when."""

    def __init__(self):
        self.calls = []

    def react(self, fighter):
        self.calls.append((fighter.world.time, fighter.id))


def reactions_after_many_starts(world, step):
    """Thousands of tasks start and end, and those that are left lie far apart in that order."""
    register, fighters = Register(), [world.spawn("soldier", (2 * x, 0, 0)) for x in range(6)]
    for fighter in fighters:
        for _ in range(700):
            fighter.ai = False
            fighter.ai = register
        step(world, 0.3)
    register.calls.clear()
    step(world, 5)
    return register.calls


def step_inside_a_task(world, seconds):
    manager = AsyncTaskManager("game")
    manager.add(PythonTask(lambda task: world.step(seconds).clear()))
    manager.poll()


def test_tasks_that_wake_together_run_in_the_order_that_they_started_even_inside_a_task(make_world):
    outside = reactions_after_many_starts(make_world(), World.step)
    assert outside == sorted(outside)
    assert len({time for time, _ in outside}) < len(outside) > 6 * 15
    assert reactions_after_many_starts(make_world(), step_inside_a_task) == outside


def test_chains_of_tasks_that_have_all_ended_do_not_pile_up(world):
    fighter = world.spawn("soldier", (0, 0, 0))
    for _ in range(8):
        for _ in range(600):
            fighter.ai = False
            fighter.ai = True
        world.step(0.4)
    assert world.simulation.ai.scheduler.manager.get_num_task_chains() <= 4
