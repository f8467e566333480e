"""Crowds and long trips, through the public interface, at three rates of stepping."""

import math
from collections import Counter
from random import Random

import numpy as np
import pytest

import swordplay
from support.motion import box, floor, level_of

pytestmark = pytest.mark.parametrize("rate", [10, 60, 240])


@pytest.fixture(scope="module")
def soldier():
    return swordplay.load_character("soldier")


def places(fighters):
    return np.array([tuple(fighter.pos) for fighter in fighters])


def off_the_mesh(world):
    return [f for f in world.fighters if world.navmesh.nearest_point(f.pos, within=0.01) is None]


def walk(world, character, trips, rate, limit):
    """Send a walker on each (start, goal), checking on the way that bodies keep apart and on the mesh."""
    walkers = [world.spawn(character, start) for start, _ in trips]
    for walker, (_, goal) in zip(walkers, trips, strict=True):
        walker.go_to(goal)
    steps, events = max(rate // 20, 1), Counter()
    overlapping = np.zeros((len(walkers), len(walkers)))  # seconds
    while events["arrived"] < len(walkers):
        assert world.time < limit, events
        events.update(event.kind for _ in range(steps) for event in world.step(1 / rate))
        flat = places(walkers)[:, :2] @ (1, 1j)
        deep = np.triu(np.abs(flat[:, None] - flat) < (2 - 0.2) * character.radius, 1)
        overlapping = np.where(deep, overlapping + steps / rate, 0)
        assert overlapping.max() <= 0.25
        assert not off_the_mesh(world)
    assert events["fell-short"] == 0
    return walkers


def assert_stand_still(world, walkers, rate):
    world.step(1.5)
    before = places(walkers), [walker.heading for walker in walkers]
    for _ in range(rate):
        world.step(1 / rate)
    assert (places(walkers) == before[0]).all()
    assert [walker.heading for walker in walkers] == before[1]


def test_fifty_walkers_cross_fifty_others_in_a_corridor_four_metres_wide(soldier, rate):
    level = level_of(floor(-45, -2, 45, 2), box(-45, 2, 45, 3), box(-45, -3, 45, -2))
    world, rng = swordplay.World(level), Random(1)
    ranks = [(4 + 1.2 * (n // 3), n % 3 - 1 + rng.uniform(-0.1, 0.1)) for n in range(50)]
    trips = [((side * x, y, 0), (side * (x - 46), y, 0)) for side in (-1, 1) for x, y in ranks]
    assert_stand_still(world, walk(world, soldier, trips, rate, limit=60), rate)


def test_a_hundred_walkers_leave_by_a_door_two_metres_wide(soldier, rate):
    level = level_of(floor(-16, -10, 30, 10), box(-0.2, 1, 0.2, 10), box(-0.2, -10, 0.2, -1))
    world = swordplay.World(level)
    grid = [(n // 10, n % 10 - 4.5) for n in range(100)]
    trips = [((-3 - 1.2 * row, 1.2 * column, 0), (26 - 1.6 * row, 1.6 * column, 0)) for row, column in grid]
    walkers = walk(world, soldier, trips, rate, limit=60)
    assert_stand_still(world, walkers, rate)
    assert max(math.dist(w.pos, goal) for w, (_, goal) in zip(walkers, trips, strict=True)) < 1.5


@pytest.mark.parametrize("level", ["dungeon.obj", "dungeon.gltf", "nav_test.obj", "undulating.obj"])
def test_two_hundred_random_trips_arrive_if_they_can_and_otherwise_fall_short(samples, soldier, level, rate):
    world, rng = swordplay.World(samples / "levels" / level), Random(rate)
    polygons = world.navmesh.polygons()
    reachable, endings = {}, {}
    for _ in range(200):
        start, goal = world.navmesh.random_point(rng), rng.choice(polygons).mean(axis=0)
        walker = world.spawn(soldier, start)
        walker.go_to(goal)
        reachable[walker] = world.navmesh.reachable(start, goal)
    while world.fighters:
        assert world.time < 120, [walker.pos for walker in world.fighters]
        for event in [event for _ in range(rate) for event in world.step(1 / rate)]:
            if event.kind in ("arrived", "fell-short"):
                endings[event.fighter] = event.kind
                world.remove(event.fighter)
        assert not off_the_mesh(world)
    assert endings == {walker: "arrived" if can else "fell-short" for walker, can in reachable.items()}


def test_a_big_slow_creature_pressed_against_an_obstacle_is_found_stuck_and_gets_round_it(tmp_path, rate):
    file = tmp_path / "beast.character.toml"
    model = swordplay.load_character("wolf").path.with_name("wolf.glb")
    file.write_text(f"format = 1\nmodel = '{model}'\nradius = 1.5\nrun_speed = 1.0\n", encoding="utf-8")
    world = swordplay.World()
    beast = world.spawn(file, (0, 0, 0))
    for degrees in range(-60, 61, 30):
        angle = math.radians(degrees)
        world.spawn("soldier", (1.9 * math.sin(angle), 1.9 * math.cos(angle), 0)).max_speed = 0
    beast.go_to((0, 8, 0))
    kinds = [event.kind for _ in range(40 * rate) for event in world.step(1 / rate) if event.kind != "marker"]
    assert kinds[0] == "stuck"
    assert kinds[-1] == "arrived"
