"""One baked square of a navmesh: what the baker makes and the mesh is stitched from.

Tiles lie on one lattice anchored at the origin, so a tile bakes the same whatever surrounds it.
Cell (i, j) covers x from `i * cell` to `(i + 1) * cell`, and y likewise.
"""

from dataclasses import dataclass
from typing import TypeAlias

from swordplay.core.arrays import Bytes, Floats, Ints2, Shorts

TileKey: TypeAlias = tuple[int, int]  # a tile's x and y

MAX_CORNERS = 8

NO_CORNER = -1
WALL, TILE_BORDER = -1, -2  # in `neighbours`

# Columns of `patches`. A level polygon has no patch: its WIDTH is 0 and its corners give its height.
OFFSET, FIRST_X, FIRST_Y, WIDTH, DEPTH = range(5)


@dataclass(frozen=True, eq=False)
class Tile:
    x: int  # in tiles
    y: int
    vertices: Ints2  # (vertices, 2) lattice corners, in cells from the origin
    elevations: Floats  # (vertices,) metres
    polygons: Ints2  # (polygons, MAX_CORNERS) convex, counter-clockwise from above, padded with NO_CORNER
    neighbours: Ints2  # like `polygons`: the polygon across the edge that leaves each corner
    areas: Bytes  # (polygons,) into the mesh's area names
    patches: Ints2  # (polygons, 5) each polygon's rectangle of cells in `heights`, row by row
    heights: Shorts  # the ground at cell centres, in `height_step`s above `base`; no patch has holes
    base: float  # metres
    height_step: float  # metres
