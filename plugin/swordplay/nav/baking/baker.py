"""Baking tiles, on as many threads as are asked for.

A tile goes through four kernels, none of which holds the GIL:

1. `Voxels`: triangles become solid spans in columns of cells.
2. `Floors`: the spans' tops are linked, and eroded by the body's radius.
3. `Outline`: the floors become convex polygons.
4. `Polygons`: those are written out with the heights beneath them.
"""

import math
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias

import numpy as np

from swordplay.core.errors import SwordplayError
from swordplay.nav.baking.columns import DATUM, STEPS_A_METRE
from swordplay.nav.baking.grid import Grid
from swordplay.nav.baking.heightfield.floor_kernel import Floors
from swordplay.nav.baking.heightfield.voxel_kernel import Voxels
from swordplay.nav.baking.polygons.edge_kernel import Edges
from swordplay.nav.baking.polygons.outline_kernel import Outline
from swordplay.nav.baking.polygons.polygon_kernel import Polygons
from swordplay.nav.baking.tiled_triangles import TiledTriangles
from swordplay.nav.mesh.tile import FIRST_X, FIRST_Y, MAX_CORNERS, Tile, TileKey

Progress: TypeAlias = Callable[[int, int], object]  # tiles done, tiles in all

MAX_SPANS = 1 << 22  # in one tile
_SHORTS = 32_000


def bake_tiles(
    sources: Sequence[TiledTriangles],
    grid: Grid,
    keys: Iterable[TileKey],
    workers: int = 1,
    progress: Progress | None = None,
) -> dict[TileKey, Tile]:
    """The tiles among `keys` that have ground. `progress` is called on the caller's thread."""
    wanted = sorted(keys)
    queue, baked, stop = iter(wanted), dict[TileKey, Tile | None](), threading.Event()

    def work(report: Progress | None) -> None:
        baker = TileBaker(grid)
        try:
            while not stop.is_set() and (key := next(queue, None)):
                baked[key] = baker.bake(sources, key)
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


class TileBaker:
    """One thread's kernels and their working memory, which grows to suit the busiest tile."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._size = grid.settings.tile_cells + 2 * grid.margin
        self._build(4 * self._size**2)

    def bake(self, sources: Sequence[TiledTriangles], key: TileKey) -> Tile | None:
        while not self._run(sources, key):
            if self._capacity >= MAX_SPANS:
                x, y = ((index + 0.5) * self.grid.side for index in key)
                raise SwordplayError(
                    f"{self.grid.geometry.origin}: too many surfaces lie over each other "
                    f"near ({x:.0f}, {y:.0f}); use a smaller tile_cells, or tag the detail to be ignored"
                )
            self._build(min(4 * self._capacity, MAX_SPANS))
        return self._tile(key) if len(self._written[0]) else None

    def _run(self, sources: Sequence[TiledTriangles], key: TileKey) -> bool:
        """False if memory ran short."""
        self.voxels.clear(*self._corner(key))
        for source in sources:
            if key in source.by_tile:
                self.voxels.add(*source.arrays, source.by_tile[key])
        if self.voxels.overflowed:
            return False
        self.floors.find()
        self._outline.trace()
        if self._outline.overflowed:
            return False
        self._written = self._polygons.write()
        return not self._polygons.overflowed

    def _build(self, capacity: int) -> None:
        settings = self.grid.settings
        radius, slope = settings.radius / settings.cell, math.radians(settings.slope)
        rise = _steps(min(settings.cell * math.tan(slope), settings.height / 2)) + 1  # over one cell
        headroom = _steps(settings.height)
        climb = min(max(_steps(settings.climb) + 1, rise), headroom - 1)  # or a step could reach two floors
        self._capacity = capacity
        self.voxels = Voxels(self._size, capacity, settings.cell, headroom, math.cos(slope) - 1e-6)
        clear = max(math.ceil(4 * radius**2 - 1e-6), 1)
        self.floors = Floors(self.voxels, self.grid.margin, climb, climb + rise, clear)
        self._outline = Outline(self.floors, Edges(capacity // 2, MAX_CORNERS), radius - 0.75)
        self._polygons = Polygons(
            self._outline, math.ceil(radius**2), _steps(min(settings.cell_height, settings.seam) / 8)
        )

    def _corner(self, key: TileKey) -> TileKey:
        cells, margin = self.grid.settings.tile_cells, self.grid.margin
        return key[0] * cells - margin, key[1] * cells - margin

    def _tile(self, key: TileKey) -> Tile:
        vertices, elevations, polygons, neighbours, areas, patches, heights = map(np.array, self._written)
        corner = np.array(self._corner(key), np.int32)
        patches[:, FIRST_X : FIRST_Y + 1] += corner
        lowest, highest = (int(heights.min()), int(heights.max())) if len(heights) else (DATUM, DATUM)
        step = (highest - lowest) // _SHORTS + 1
        return Tile(
            *key,
            vertices=vertices + corner,
            elevations=((elevations - DATUM) / STEPS_A_METRE).astype(np.float32),
            polygons=polygons,
            neighbours=neighbours,
            areas=areas,
            patches=patches,
            heights=((heights - lowest + step // 2) // step).astype(np.int16),
            base=(lowest - DATUM) / STEPS_A_METRE,
            height_step=step / STEPS_A_METRE,
        )


def _steps(metres: float) -> int:
    return round(metres * STEPS_A_METRE)
