"""500 walkers on endless random trips in the 100 m city, against dtCrowd.

As in the peer, all have the bake's radius and height, start anywhere on the mesh, and get a new goal
when they stop. Only the update is timed, searches included, and the best of five seconds counts.

Then 5,000 fighters on one spot or sent to one goal, against 500: the cost should grow as their number.
"""

import tempfile
import time
from itertools import product
from random import Random

import numpy as np

from benchmarks import recast
from benchmarks.harness import Row, best_of
from swordplay import World, load_character, nav
from swordplay.core.bodies import Bodies
from swordplay.core.clock_kernel import Clock
from swordplay.motion.system import MotionSystem

WALKERS = 500
RATE = 60
SPEED = 1.75 * recast.SETTINGS["height"]  # m/s, as the peer's


def spots(mesh, rng):
    """Endless points spread evenly over the mesh, unreachable roofs included."""
    fans = [(p[0], p[corner - 1], p[corner]) for p in mesh.polygons() for corner in range(2, len(p))]
    areas = [abs(np.cross(b - a, c - a)[2]) for a, b, c in fans]
    while True:
        for triangle in rng.choices(fans, areas, k=1000):
            low, high = sorted((rng.random(), rng.random()))
            yield np.dot((low, high - low, 1 - high), triangle)


def walk(mesh):
    """The seconds that a tick takes, and the share of the walkers that are moving."""
    bodies, clock, spot = Bodies(WALKERS), Clock(), spots(mesh, Random(1))
    motion = MotionSystem(bodies, clock, emit=lambda event: None)
    for _ in range(WALKERS):
        slot = bodies.add(None, tuple(next(spot)), 0, mesh.settings.radius, mesh.settings.height)
        motion.add(slot, mesh, max_speed=SPEED)
    costs, moving = [], []
    for _ in range(6 * RATE):
        for mover in motion.movers.values():
            if not mover.travelling:
                mover.go_to(next(spot))
        start = time.process_time()
        motion.advance(1 / RATE)
        costs.append(time.process_time() - start)
        clock.advance_to(clock.now + 1 / RATE)
        moving.append((np.linalg.norm(bodies.velocity, axis=1) > 0.1 * SPEED).mean())
    return np.reshape(costs, (6, RATE))[1:].mean(axis=1).min(), np.mean(moving[RATE:])


def heap(fighters, on_one_spot, ai):
    """The seconds that a tick takes in the first second, and that removing them all takes."""
    world, soldier, side = World(), load_character("soldier"), round(fighters**0.5)
    for index in range(fighters):
        x, y = (0, 0) if on_one_spot else np.subtract(divmod(index, side), side / 2)
        fighter = world.spawn(soldier, (x, y, 0), **({"team": "red", "ai": True} if ai else {}))
        if not on_one_spot:
            fighter.go_to((0, 0, 0))
    tick = best_of(lambda: world.step(1), repeat=1) / RATE
    return tick, best_of(lambda: [world.remove(fighter) for fighter in world.fighters], repeat=1)


def rows():
    with tempfile.TemporaryDirectory() as folder:
        city = recast.city_file(folder, 100)
        peer = recast.run(city, crowd=WALKERS, repeat=1)
        seconds, moving = walk(nav.bake(city, **recast.SETTINGS))
    shares = f"{moving:.0%} of ours and {peer['crowd_moving']:.0%} of the peer's moving"
    work = f"A frame of {WALKERS} walkers in the 100 m city ({shares})"
    yield Row(work, seconds * 1e3, peer["crowd_ms"], "ms", "dtCrowd", target=2)
    places = ("on one spot", True), ("sent to one goal", False)
    for (who, ai), (where, on_one_spot) in product((("AI fighters", True), ("fighters", False)), places):
        few, many = (
            np.min([heap(count, on_one_spot, ai) for _ in range(3)], axis=0) / count for count in (500, 5000)
        )
        yield Row(
            f"A tick, for each of 5,000 {who} {where}",
            1e6 * many[0],
            1e6 * few[0],
            "µs",
            "Among 500",
            1 / 1.5,
        )
    yield Row("Removing each of 5,000 fighters", 1e6 * many[1], 1e6 * few[1], "µs", "Among 500", 1 / 1.5)
