"""Baking against Recast. Both start from triangles in memory and end with a mesh that can be searched."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import recast
from benchmarks.city import city, write_obj
from benchmarks.dungeon_kit import dungeon_file
from benchmarks.harness import Row, best_of
from benchmarks.terrain import terrain_file
from swordplay.nav import bake
from swordplay.nav.sources.reading import read_geometry

LARGEST = "city, 316 m"
TARGET = 2.4  # twice an optimised build of today's Recast, which is a fifth quicker than Debian's


def milliseconds(obj, workers=1, settings=recast.SETTINGS):
    """Threads are timed by the wall clock, because process time adds theirs together."""
    level = read_geometry(obj)
    arrays = level.vertices, level.triangles
    clock = time.process_time if workers == 1 else time.perf_counter
    return 1000 * best_of(lambda: bake(arrays, workers=workers, **settings), clock=clock)


def rows():
    with TemporaryDirectory() as folder:
        levels = recast.levels(folder)
        levels |= {"the dungeon kit": dungeon_file(folder), "terrain with trees, 210 m": terrain_file(folder)}
        for name, obj in levels.items():
            ours, peer = milliseconds(obj), recast.run(obj)["bake_ms"]
            yield Row(f"Bake {name}, one thread", ours, peer, "ms", "Recast", TARGET)
            if name == LARGEST:
                paired = milliseconds(obj, workers=2)
                yield Row(f"Bake {name}, two threads", paired, peer, "ms", "Recast", target=1.6)
                yield Row(f"Bake {name}, two threads", paired, ours, "ms", "swordplay on one thread")
        town = write_obj(Path(folder, "town.obj"), *city(316, ground=2000))
        wide, compact = (milliseconds(obj, settings={}) for obj in (town, levels[LARGEST]))
        yield Row(
            "Bake that city on 2 km of ground, default settings", wide, compact, "ms", "the city alone", 1 / 5
        )
