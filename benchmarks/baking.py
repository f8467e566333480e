"""Baking against Recast. Both start from triangles in memory and end with a mesh that can be searched."""

import time
from tempfile import TemporaryDirectory

from benchmarks import recast
from benchmarks.dungeon_kit import dungeon_file
from benchmarks.harness import Row, best_of
from swordplay.nav.api import bake
from swordplay.nav.sources.reading import read_geometry

LARGEST = "city, 316 m"


def milliseconds(obj, workers):
    """Threads are timed by the wall clock, because process time adds theirs together."""
    level = read_geometry(obj)
    arrays = level.vertices, level.triangles
    clock = time.process_time if workers == 1 else time.perf_counter
    return 1000 * best_of(lambda: bake(arrays, workers=workers, **recast.SETTINGS), clock=clock)


def rows():
    with TemporaryDirectory() as folder:
        for name, obj in recast.levels(folder).items():
            ours, peer = milliseconds(obj, workers=1), recast.run(obj)["bake_ms"]
            yield Row(f"Bake {name}, one thread", ours, peer, "ms", "Recast", target=1)
            if name == LARGEST:
                paired = milliseconds(obj, workers=2)
                yield Row(f"Bake {name}, two threads", paired, peer, "ms", "Recast", target=1.6)
                yield Row(f"Bake {name}, two threads", paired, ours, "ms", "swordplay on one thread")
        kit = dungeon_file(folder)  # not among the targets: it shows the cost of very small triangles
        yield Row(
            "Bake the dungeon kit, one thread",
            milliseconds(kit, 1),
            recast.run(kit)["bake_ms"],
            "ms",
            "Recast",
        )
