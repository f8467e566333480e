"""The lattice of cells and tiles that a bake's settings lay over a level, and the limits on its size."""

import math
from dataclasses import dataclass

import numpy as np

from swordplay.core.arrays import Doubles, Doubles2, Ints, Ints2, Longs
from swordplay.core.errors import SwordplayError
from swordplay.nav.settings import BakeSettings

MAX_CELLS = 1 << 28  # in the tiles that are baked at one time
MAX_COVERED = 1 << 32  # cells, each counted once for every triangle over it
MAX_TILES = 1 << 20  # in the rectangle round a level
MAX_ENTRIES = 1 << 25  # triangles, each counted once for every tile that it reaches


@dataclass(frozen=True)
class Grid:
    settings: BakeSettings
    origin: str  # the level's name, for messages

    @property
    def margin(self) -> int:
        """The cells round a tile that can affect it: the radius, a neighbour, and that one's neighbour."""
        return math.ceil(self.settings.radius / self.settings.cell) + 3

    @property
    def side(self) -> float:
        """Metres along a tile."""
        return self.settings.tile_cells * self.settings.cell

    def check_size(self, vertices: Doubles2, triangles: Ints2, within: float) -> None:
        """Refuse a level of which too much would be baked `within` metres of a focus."""
        width, depth = (float(np.ptp(vertices[:, axis].take(triangles))) for axis in range(2))
        cells = min(width, 2 * within) * min(depth, 2 * within) / self.settings.cell**2
        if cells > MAX_CELLS or (width / self.side + 1) * (depth / self.side + 1) > MAX_TILES:
            raise SwordplayError(
                f"{self.origin}: it measures {width:,.0f} by {depth:,.0f} m, which in cells of "
                f"{self.settings.cell:g} m passes the limit of {MAX_CELLS:,} cells. Units are metres: "
                "if its units are millimetres give scale=0.001, or for centimetres scale=0.01. "
                "Otherwise use a larger cell, or bake round a focus."
            )
        if cells * len(triangles) > MAX_COVERED:  # which is seldom so, and saves measuring them
            a, b, c = (vertices[:, :2].take(triangles[:, corner], axis=0) for corner in range(3))
            areas = np.abs((b - a)[:, 0] * (c - a)[:, 1] - (b - a)[:, 1] * (c - a)[:, 0]) / 2
            if np.minimum(areas / self.settings.cell**2, cells).sum() > MAX_COVERED:
                raise self._overlapping()

    def sort_into_tiles(self, vertices: Doubles2, triangles: Ints2) -> dict[tuple[int, int], Ints]:
        """For each tile, in their own order, the triangles whose boxes reach it or its margin."""
        if not len(triangles):
            return {}
        (west, widths), (south, depths) = (self._reach(vertices[:, axis], triangles) for axis in range(2))
        counts = widths * depths
        if counts.sum() > MAX_ENTRIES:
            raise self._overlapping()
        chosen = np.arange(len(triangles), dtype=np.int32).repeat(counts)
        rows, columns = np.divmod(np.arange(len(chosen)) - (counts.cumsum() - counts)[chosen], widths[chosen])
        x, y = west[chosen] + columns, south[chosen] + rows
        numbers = (y - y.min()) * (np.ptp(x) + 1) + x - x.min()
        order = np.argsort(numbers.astype(np.min_scalar_type(numbers.max())), kind="stable")
        starts = np.flatnonzero(np.diff(numbers[order], prepend=-1))
        keys = zip(x[order[starts]].tolist(), y[order[starts]].tolist(), strict=True)
        return dict(zip(keys, np.split(chosen[order], starts[1:]), strict=True))

    def _overlapping(self) -> SwordplayError:
        return SwordplayError(
            f"{self.origin}: too many huge triangles overlap; simplify it or check its units"
        )

    def _reach(self, coordinates: Doubles, triangles: Ints2) -> tuple[Longs, Longs]:
        """Along one axis, each triangle's first tile and how many it reaches."""
        a, b, c = (coordinates.take(triangles[:, corner]) for corner in range(3))
        margin = (self.margin + 1) * self.settings.cell
        first = np.floor((np.minimum(np.minimum(a, b), c) - margin) / self.side).astype(np.int64)
        last = np.floor((np.maximum(np.maximum(a, b), c) + margin) / self.side).astype(np.int64)
        return first, last - first + 1
