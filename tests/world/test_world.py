import gc
import math
import weakref

import numpy as np
import pytest
from panda3d.core import AsyncTaskManager, PythonTask

import swordplay
from support.fights import dummy, gap, tasks, warrior, yard
from swordplay import Hit, Outcome, SwordplayError, World
from swordplay.testing import run_for, run_until
from swordplay.world.events import as_record

NOT_NUMBERS = [math.nan, math.inf, -math.inf, None, "1", 10**400]


def test_a_fighter_is_spawned_standing_armed_and_neutral(world):
    fighter = world.spawn(swordplay.load_character("soldier"), (1, 2, 0))
    assert (tuple(fighter.pos), fighter.heading, fighter.team) == ((1, 2, 0), 0, None)
    assert (fighter.alive, fighter.ready, fighter.weapon.name) == (True, True, "longsword")
    assert world.fighters == [fighter]


def test_moving_is_relative_to_the_heading_and_held_until_changed(world):
    fighter = world.spawn("soldier", (0, 0, 0), heading=90)
    fighter.max_speed = 2
    fighter.move(0, 1)
    world.step(1.5)
    assert tuple(fighter.pos) == pytest.approx((-3, 0, 0), abs=1e-3)
    fighter.stop()
    world.step(1)
    assert tuple(fighter.node.get_pos()) == pytest.approx((-3, 0, 0), abs=1e-3)
    assert world.time == pytest.approx(2.5)


def test_joint_positions_are_in_world_space_as_of_the_last_update(world):
    fighter = world.spawn("soldier", (0, 0, 0))
    world.update_poses()
    at_origin = fighter.joint_positions()
    fighter.pos, fighter.heading = (5, 0, 0), 90
    assert fighter.joint_positions() == pytest.approx(at_origin)
    world.update_poses()
    x, y, z = at_origin.T
    assert fighter.joint_positions() == pytest.approx(np.column_stack([5 - y, x, z]), abs=1e-5)


def test_a_hit_keeps_its_exact_time_at_any_step_size(make_world):
    def hit_time(dt):
        world = make_world()
        attacker, _ = dummy(world, (0, 0, 0), team="blue"), dummy(world, (0, 1.2, 0))
        attacker.begin_attack("chop")
        attacker.release_attack()
        return run_until(world, "hit", dt=dt).of("hit")[0].time

    assert [hit_time(1 / 240), hit_time(0.1), hit_time(10)] == pytest.approx([hit_time(1 / 60)] * 3, abs=1e-6)


def log_of(world, seconds, between_steps=lambda: None):
    log = []
    for _ in range(seconds * 10):
        log += map(as_record, world.step(0.1))
        between_steps()
    return log


def test_one_seed_gives_one_fight_whatever_else_the_process_does():
    alone = log_of(swordplay.load_scene("arena", seed=4), 15)
    world, other = swordplay.load_scene("arena", seed=4), swordplay.load_scene("arena", seed=5)
    assert log_of(world, 15, lambda: (other.step(0.1), world.update_poses())) == alone
    assert log_of(swordplay.load_scene("arena", seed=5), 15) != alone
    assert [event["time"] for event in alone] == sorted(event["time"] for event in alone)


def test_a_fight_stepped_from_inside_a_panda3d_task_is_the_same():
    logs, manager = [], AsyncTaskManager("game")
    manager.add(PythonTask(lambda task: logs.append(log_of(swordplay.load_scene("battle"), 12))))
    manager.poll()
    assert logs == [log_of(swordplay.load_scene("battle"), 12)]


def test_a_listener_may_spawn_and_remove_fighters(world):
    def replace(death):
        world.remove(death.fighter)
        world.spawn("soldier", (0, 2, 0), team="red").health = 1

    warrior(world, (0, 0, 0))
    world.spawn("soldier", (0, 2, 0), team="red").health = 1
    unsubscribe = world.on("death", replace)
    assert len(run_for(world, 15).of("death")) > 3
    unsubscribe()
    run_for(world, 10)
    assert [fighter.alive for fighter in world.fighters] == [True, False]


def test_a_typed_listener_hears_only_its_kind(world):
    warrior(world, (0, 0, 0)), dummy(world, (0, 2, 0))
    heard = []
    world.on(Hit, heard.append)
    assert run_for(world, 6).of("hit") == heard != []
    with pytest.raises(SwordplayError, match="did you mean 'death'"):
        world.on("deth", print)


def test_a_resolver_replaces_the_damage_rule(world):
    warrior(world, (0, 0, 0))
    victim = world.spawn("soldier", (0, 2, 0), team="red")
    world.set_resolver(lambda hit: Outcome(1, "knockdown"))
    assert run_until(world, "hit").of("knockdown", fighter=victim)
    assert victim.health == 99


@pytest.mark.parametrize("whom", ["fighter", "victim"])
def test_a_resolver_may_remove_either_party(world, whom):
    warrior(world, (0, 0, 0)), warrior(world, (0, 2, 0), team="red")
    world.set_resolver(lambda hit: world.remove(getattr(hit, whom)) or 2e9)
    run_for(world, 8)
    assert len(world.fighters) == 1
    assert tasks(world) == sum(fighter.alive for fighter in world.fighters)


def test_the_fallen_respawn_where_they_began(make_world):
    world = make_world(rules=swordplay.Rules(respawn=2))
    fighter = world.spawn("soldier", (3, 0, 0))
    fighter.pos, fighter.health = (9, 9, 0), 0
    assert run_until(world, "respawn").of("respawn")[0].time == pytest.approx(2)
    assert (fighter.alive, fighter.health, tuple(fighter.pos)) == (True, 100, (3, 0, 0))


def test_raising_the_health_of_the_dead_brings_back_their_ai(world):
    fighter, _ = warrior(world, (0, 0, 0)), dummy(world, (0, 3, 0))
    fighter.health = 0
    fighter.health = 20
    run_until(world, "hit", fighter=fighter)


def test_a_removed_fighter_can_be_read_but_refuses_orders(world):
    fighter = world.spawn("soldier", (4, 0, 0))
    world.remove(fighter)
    world.remove(fighter)
    successor = world.spawn("soldier", (9, 0, 0))
    for order in (fighter.stop, fighter.begin_attack, fighter.joint_positions, lambda: fighter.damage(5)):
        with pytest.raises(SwordplayError, match="has been removed"):
            order()
    assert (fighter.pos.x, fighter.alive, successor.health) == (4, False, 100)


@pytest.mark.parametrize("bad", NOT_NUMBERS, ids=lambda bad: str(bad)[:5])
def test_what_is_not_a_finite_number_is_refused_and_changes_nothing(world, bad):
    fighter = world.spawn("soldier", (0, 0, 0))
    calls = [
        lambda: world.step(bad),
        lambda: world.spawn("soldier", (bad, 0, 0)),
        lambda: world.spawn("soldier", (0, 0, 0), heading=bad),
        lambda: fighter.go_to((0, bad, 0)),
        lambda: fighter.move(bad, 0),
        lambda: fighter.damage(bad),
        lambda: fighter.patrol([(0, 0, bad)]),
        lambda: setattr(fighter, "pos", (0, 0, bad)),
        *(
            lambda name=name: setattr(fighter, name, bad)
            for name in ("heading", "pitch", "health", "max_speed")
        ),
    ]
    for call in calls:
        with pytest.raises(SwordplayError):
            call()
    world.step(0.5)
    assert (world.fighters, tuple(fighter.pos), fighter.health) == ([fighter], (0, 0, 0), 100)


def test_time_cannot_run_backwards_or_inside_itself(world):
    with pytest.raises(SwordplayError, match="at least 0"):
        world.step(-1)
    world.spawn("soldier", (0, 0, 0)).health = 0
    world.on("death", lambda event: world.step(1))
    with pytest.raises(SwordplayError, match="inside a step"):
        world.step(0)


def test_a_refused_spawn_leaves_nothing_behind(world):
    with pytest.raises(SwordplayError, match="did you mean 'longsword'"):
        world.spawn("soldier", (0, 0, 0), weapon="longswrod", ai=True)
    assert (world.fighters, tasks(world), world.simulation.bodies.alive.sum()) == ([], 0, 0)


def test_a_thousand_on_one_spot_spread_out():
    world = World(yard())
    crowd = [world.spawn("soldier", (0, 0, 0), team="ab"[index % 2], ai=True) for index in range(1000)]
    world.step(3)
    places = np.array([fighter.pos for fighter in crowd])
    assert np.abs(places).max() < 20
    assert np.median(np.hypot(places[:, 0], places[:, 1])) > 3


def test_fighters_do_not_walk_through_each_other(world):
    walker, other = dummy(world, (0, 0, 0)), dummy(world, (0, 3, 0))
    walker.move(0, 1)
    for _ in range(120):
        world.step(1 / 60)
        assert gap(walker, other) > -0.2 * walker.radius


@pytest.mark.parametrize("destroyed", [True, False])
def test_a_dropped_world_is_freed(destroyed):
    world = swordplay.load_scene("duel")
    world.step(3)
    if destroyed:
        world.destroy()
        assert (world.fighters, tasks(world)) == ([], 0)
        with pytest.raises(SwordplayError, match="destroyed"):
            world.step(1)
    ghost = weakref.ref(world)
    del world
    gc.collect()
    assert ghost() is None
