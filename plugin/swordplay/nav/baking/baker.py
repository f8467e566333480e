"""Baking tiles, on as many threads as are asked for."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias

from swordplay.nav.baking.grid import Grid
from swordplay.nav.baking.tile_baker import TileBaker
from swordplay.nav.baking.tiled_triangles import TiledTriangles
from swordplay.nav.mesh.tile import Tile, TileKey

Progress: TypeAlias = Callable[[int, int], object]  # tiles done, tiles in all


def bake_tiles(
    sources: tuple[TiledTriangles, TiledTriangles],
    grid: Grid,
    keys: Iterable[TileKey],
    workers: int = 1,
    progress: Progress | None = None,
) -> dict[TileKey, Tile]:
    """The tiles among `keys` that have ground. `sources` are the level and its fittings.

    `progress` is called on the caller's thread.
    """
    wanted = sorted(keys)
    queue, baked, stop = iter(wanted), dict[TileKey, Tile | None](), threading.Event()

    def work(report: Progress | None) -> None:
        baker = TileBaker(grid, *sources)
        try:
            while not stop.is_set() and (key := next(queue, None)):
                baked[key] = baker.bake(key)
                if report:
                    report(len(baked), len(wanted))
        finally:
            stop.set()

    extra_threads = min(workers, len(wanted)) - 1
    with ThreadPoolExecutor(max(extra_threads, 1), "swordplay-bake") as pool:
        running = [pool.submit(work, None) for _ in range(extra_threads)]
        work(progress)
        for thread in running:
            thread.result()
    if progress:
        progress(len(wanted), len(wanted))
    return {key: tile for key in wanted if (tile := baked[key])}
