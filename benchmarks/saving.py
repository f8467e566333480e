"""What a snapshot costs, in ticks of the same world, and how large a saved game is."""

import tempfile
from pathlib import Path

import swordplay
from benchmarks.battle import TICK, battle
from benchmarks.harness import Row, best_of, sample

TICKS = 20


def rows():
    knight = swordplay.load_character(sample("characters/Knight.glb"))
    world = battle(knight, 100)
    snapshot = best_of(world.snapshot, 20)
    ticks = best_of(lambda: [world.step(TICK) for _ in range(10 * TICKS)]) / 10
    yield Row("A snapshot of 100 fighters", 1e3 * snapshot, 1e3 * ticks, "ms", f"{TICKS} of its ticks", 1)

    duel = swordplay.load_scene("duel", model=knight)
    duel.step(5)
    with tempfile.TemporaryDirectory() as folder:
        duel.save(file := Path(folder, "duel.save"))
        yield Row("A saved duel of two Knights", file.stat().st_size / 1e3, 500, "kB", "The limit", 1)
