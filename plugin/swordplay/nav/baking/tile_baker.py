"""Baking one tile.

Level, open ground becomes one square at once. Any other tile goes through these kernels, none of
which holds the GIL:

1. `Voxels`: triangles become solid spans in columns of cells. `Marks` says which are enclosed or wet.
2. `Floors`: the spans' tops are linked, and eroded by the body's radius. Before the erosion
   `Bridges` closes the gaps that a foot spans, and after it `Passages` opens those that the body fits.
3. `Outline`: the floors become convex polygons.
4. `Polygons`: those are written out with the heights beneath them.
"""

import math

import numpy as np

from swordplay.core.errors import SwordplayError
from swordplay.nav.baking.columns import STEPS_A_METRE
from swordplay.nav.baking.grid import Grid
from swordplay.nav.baking.heightfield.bridge_kernel import Bridges
from swordplay.nav.baking.heightfield.faces_kernel import Faces
from swordplay.nav.baking.heightfield.flat_kernel import FlatGround
from swordplay.nav.baking.heightfield.floor_kernel import Floors
from swordplay.nav.baking.heightfield.mark_kernel import Marks
from swordplay.nav.baking.heightfield.passage_kernel import Passages
from swordplay.nav.baking.heightfield.silhouette_kernel import Silhouette
from swordplay.nav.baking.heightfield.voxel_kernel import Voxels
from swordplay.nav.baking.polygons.edge_kernel import Edges
from swordplay.nav.baking.polygons.outline_kernel import Outline
from swordplay.nav.baking.polygons.polygon_kernel import Polygons
from swordplay.nav.baking.tiled_triangles import TiledTriangles
from swordplay.nav.baking.workspace import Workspace
from swordplay.nav.mesh.tile import MAX_CORNERS, NO_CORNER, TILE_BORDER, WALL, Tile, TileKey

MAX_SPANS = 1 << 22  # in one tile
_BYTES_A_SPAN = 128  # more than all the kernels take from their workspace
_NO_TRIANGLES = np.zeros(0, np.int32)

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.int32)
_SQUARE_CORNERS = np.array([[0, 1, 2, 3] + [NO_CORNER] * (MAX_CORNERS - 4)], np.int32)
_SQUARE_NEIGHBOURS = np.array([[TILE_BORDER] * 4 + [WALL] * (MAX_CORNERS - 4)], np.int32)
_NO_PATCH, _NO_HEIGHTS = np.zeros((1, 5), np.int32), np.zeros(0, np.int16)


class TileBaker:
    """One thread's kernels and their working memory, which grows to suit the busiest tile."""

    def __init__(self, grid: Grid, level: TiledTriangles, fittings: TiledTriangles) -> None:
        self._grid, self._margin = grid, grid.margin
        self._level, self._fittings = level, fittings
        self._size = grid.settings.tile_cells + 2 * grid.margin
        self._level_faces = Faces(level.arrays, self._size, grid.settings.cell)
        self._fitting_faces = Faces(fittings.arrays, self._size, grid.settings.cell)
        self._flat = FlatGround(self._level_faces, self._size, grid.settings.cell, grid.settings.height)
        self._build(5 * self._size**2)  # spans

    def bake(self, key: TileKey) -> Tile | None:
        self._level_faces.select(self._level.by_tile.get(key, _NO_TRIANGLES))
        if key not in self._fittings.by_tile and self._flat.fills(*self._corner(key)):
            return self._square(key)
        self._fitting_faces.select(self._fittings.by_tile.get(key, _NO_TRIANGLES))
        while not (self._find_floors(key) and self._find_polygons()):
            if self._capacity >= MAX_SPANS:
                x, y = ((index + 0.5) * self._grid.side for index in key)
                raise SwordplayError(
                    f"{self._grid.geometry.origin}: too many surfaces lie over each other "
                    f"near ({x:.0f}, {y:.0f}); use a smaller tile_cells, or tag the detail to be ignored"
                )
            self._build(min(4 * self._capacity, MAX_SPANS))
        return self._polygons.as_tile(key) if self._polygons.polygon_count else None

    def _find_floors(self, key: TileKey) -> bool:
        """False, here and below, if memory ran short."""
        self._voxels.clear(*self._corner(key))
        self._marks.clear()
        for faces in self._level_faces, self._fitting_faces:
            self._voxels.add(faces)
            if self._voxels.overflowed:
                return False
            self._marks.add(faces)
        self._floors.connect()
        if self._bridges.build():
            self._floors.reconnect()
        self._floors.erode()
        self._passages.open()
        return not self._voxels.overflowed

    def _find_polygons(self) -> bool:
        self._outline.trace()
        if self._outline.overflowed:
            return False
        self._polygons.write()
        return not self._polygons.overflowed

    def _build(self, capacity: int) -> None:
        settings = self._grid.settings
        radius, slope = settings.radius / settings.cell, math.radians(settings.slope)
        rise = _steps(min(settings.cell * math.tan(slope), settings.height / 2)) + 1  # over one cell
        headroom = _steps(settings.height)
        climb = min(max(_steps(settings.climb) + 1, rise), headroom - 1)  # or a step could reach two floors
        clear = max(math.ceil(4 * radius**2 - 1e-6), 1)
        self._capacity, memory = capacity, Workspace(capacity * _BYTES_A_SPAN)
        self._voxels = Voxels(
            self._size, capacity, settings.cell, headroom, math.cos(slope) - 1e-6, climb + rise, memory
        )
        self._marks = Marks(self._voxels, settings.cell)
        self._floors = Floors(self._marks, self._margin, climb, climb + rise, min(rise, climb), clear, memory)
        silhouette = Silhouette(self._voxels, self._level_faces, self._fitting_faces, settings.cell)
        self._bridges = Bridges(
            self._floors, silhouette, settings.foot / settings.cell, self._grid.groove_cells
        )
        self._passages = Passages(self._floors, silhouette, radius, memory)
        self._outline = Outline(self._floors, Edges(capacity // 2, MAX_CORNERS), radius - 0.75, memory)
        self._polygons = Polygons(
            self._outline, math.ceil(radius**2), _steps(min(settings.cell_height, settings.seam) / 8)
        )

    def _square(self, key: TileKey) -> Tile:
        return Tile(
            *key,
            vertices=(_SQUARE + np.array(key, np.int32)) * self._grid.settings.tile_cells,
            elevations=np.full(4, _steps(self._flat.z) / STEPS_A_METRE, np.float32),
            polygons=_SQUARE_CORNERS,
            neighbours=_SQUARE_NEIGHBOURS,
            areas=np.array([self._flat.area], np.uint8),
            patches=_NO_PATCH,
            heights=_NO_HEIGHTS,
            base=0.0,
            height_step=1 / STEPS_A_METRE,
        )

    def _corner(self, key: TileKey) -> TileKey:
        cells, margin = self._grid.settings.tile_cells, self._margin
        return key[0] * cells - margin, key[1] * cells - margin


def _steps(metres: float) -> int:
    return round(metres * STEPS_A_METRE)
