"""The lattice of cells and tiles that a bake's settings lay over a level, and the limits on its size."""

import math
from dataclasses import dataclass

import numpy as np

from swordplay.core.arrays import Doubles2, Ints, Ints2
from swordplay.core.errors import SwordplayError
from swordplay.nav.baking.bin_kernel import Bins
from swordplay.nav.settings import BakeSettings
from swordplay.nav.sources.geometry import Geometry

MAX_CELLS = 1 << 28  # in the tiles that are baked at one time
MAX_COVERED = 1 << 32  # cells, each counted once for every triangle over it
MAX_TILES = 1 << 20  # in the rectangle round a level
MAX_ENTRIES = 1 << 25  # triangles, each counted once for every tile that it reaches
_MOST_GROOVE_CELLS = 32


@dataclass(frozen=True)
class Grid:
    settings: BakeSettings
    geometry: Geometry

    @property
    def margin(self) -> int:
        """The cells round a tile that can affect it: the radius, two neighbours, and a groove or doorway."""
        return math.ceil(self.settings.radius / self.settings.cell) + 3 + max(self.groove_cells, 2)

    @property
    def groove_cells(self) -> int:
        """Whole cells across the widest groove that is bridged."""
        return min(int(2 * self.settings.foot / self.settings.cell), _MOST_GROOVE_CELLS)

    @property
    def side(self) -> float:
        """Metres along a tile."""
        return self.settings.tile_cells * self.settings.cell

    def check_size(self, within: float) -> None:
        """Refuse a level of which too much would be baked `within` metres of a focus."""
        width, depth, _ = self.geometry.size
        cells = min(width, 2 * within) * min(depth, 2 * within) / self.settings.cell**2
        if cells > MAX_CELLS or (width / self.side + 1) * (depth / self.side + 1) > MAX_TILES:
            raise SwordplayError(
                f"{self.geometry.origin}: it measures {width:,.0f} by {depth:,.0f} m, which in cells of "
                f"{self.settings.cell:g} m passes the limit of {MAX_CELLS:,} cells. Units are metres: "
                "if its units are millimetres give scale=0.001, or for centimetres scale=0.01. "
                "Otherwise use a larger cell, or bake round a focus."
            )
        if cells * self.geometry.bounds.covered > MAX_COVERED * width * depth:
            raise self._overlapping()

    def sort_into_tiles(self, vertices: Doubles2, triangles: Ints2) -> dict[tuple[int, int], Ints]:
        """For each tile that could have ground, the triangles that may affect it, in their own order."""
        if not len(triangles):
            return {}
        bounds, cell = self.geometry.bounds, self.settings.cell
        # No cell whose centre is nearer to the level's edge than this is ground, even in a passage.
        inset = max(self.settings.radius - 0.75 * cell, 0)
        west, south = (math.ceil((low + inset + cell / 2) / self.side) - 1 for low in bounds.low[:2])
        east, north = (math.floor((high - inset - cell / 2) / self.side) + 1 for high in bounds.high[:2])
        east, north, margin = max(east, west + 1), max(north, south + 1), (self.margin + 1) * cell
        bins = Bins(vertices, triangles, np.array([west, south, east, north], np.int32), self.side, margin)
        if bins.entries > MAX_ENTRIES:
            raise self._overlapping()
        chosen, starts = bins.sort()
        return {
            (west + tile % (east - west), south + tile // (east - west)): chosen[
                starts[tile] : starts[tile + 1]
            ]
            for tile in np.flatnonzero(np.diff(starts)).tolist()
        }

    def _overlapping(self) -> SwordplayError:
        return SwordplayError(
            f"{self.geometry.origin}: too many huge triangles overlap; simplify it or check its units"
        )
