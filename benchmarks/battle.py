"""A whole fighter in `battle` against the pose of a stock Actor, and how that cost holds as it grows."""

import gc
import time
import tracemalloc

import numpy as np

import swordplay
from benchmarks.actor import actor_pose_seconds
from benchmarks.harness import Row, sample

TICK = 1 / 60
WARM_UP = 20  # simulated seconds, by which the armies have met and the first have respawned
FRAMES = {100: 600, 1000: 180, 2000: 120, 10_000: 30}  # in a round, for each number of fighters
ROUNDS = 10  # of measuring; the quickest is the one that the machine disturbed least


def battle(knight, fighters):
    world = swordplay.load_scene("battle", model=knight, fighters=fighters)
    world.step(WARM_UP)
    return world


def frame_times(world, frames):
    """CPU seconds of each frame: one step, then every fighter's full pose."""
    times = []
    for _ in range(frames):
        start = time.process_time()
        world.step(TICK)
        world.update_poses()
        times.append(time.process_time() - start)
    return np.array(times)


def rounds_by_size(knight):
    """The sizes take turns, so that a busy spell of the machine falls on all of them."""
    worlds = {fighters: battle(knight, fighters) for fighters in FRAMES}
    rounds = {fighters: [] for fighters in FRAMES}
    for _ in range(ROUNDS):
        for fighters, world in worlds.items():
            rounds[fighters].append(frame_times(world, FRAMES[fighters]))
    return rounds


def bytes_held(knight, fighters):
    gc.collect()
    tracemalloc.start()
    world = battle(knight, fighters)
    world.update_poses()
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return held


def rows():
    knight = swordplay.load_character(sample("characters/Knight.glb"))
    before = actor_pose_seconds()
    rounds = rounds_by_size(knight)
    cost = {fighters: 1e6 * min(map(np.mean, times)) / fighters for fighters, times in rounds.items()}
    peer = 1e6 * min(before, actor_pose_seconds())  # or a busy spell of the machine would flatter us
    yield Row("A whole fighter in `battle`, 2,000 Knights", cost[2000], peer, "µs", "Actor's pose alone", 13)
    slow, median = 1e3 * np.percentile(rounds[2000], [99, 50])
    yield Row("Its 99th-percentile frame", slow, median, "ms", "Its median frame", 1 / 1.5)
    yield Row("A whole fighter among 1,000", cost[1000], peer, "µs", "Actor's pose alone", 5)
    yield Row("A fighter among 1,000", cost[1000], cost[100], "µs", "Among 100", 1 / 1.3)
    yield Row("A fighter among 10,000", cost[10_000], cost[100], "µs", "Among 100", 1 / 1.5)
    yield Row("Memory for a fighter among 1,000", bytes_held(knight, 1000) / 1e6, 50, "kB", "The limit", 1)
