"""The level's real surface under a point, for feet: a uniform grid of the triangles that are not walls."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import inf as INFINITY  # noqa: N812
    from math import sqrt

    from swordplay.core.arrays import Doubles3, Ints, Ints2

    X, Y, Z, U_X, U_Y, V_X, V_Y, SLOPE_X, SLOPE_Y = range(9)  # of `faces`
    WEST, SOUTH, EAST, NORTH = range(4)  # of `spans`

_LEAST_UPRIGHT = 0.2  # the Z of the steepest normal that counts
_MOST_CELLS_A_FACE = 16  # on average


class FloorGrid:
    """It never changes, so any number of threads may ask it at once."""

    def __init__(self, triangles: Doubles3) -> None:
        corners = np.asarray(triangles)
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        kept = np.abs(normals[:, 2]) > _LEAST_UPRIGHT * np.linalg.norm(normals, axis=1) + 1e-12
        corners, normals = corners[kept], normals[kept]
        one, two = (corners[:, 1:, :2] - corners[:, :1, :2]).transpose(1, 2, 0)
        gradients = np.column_stack([two[1], -two[0], -one[1], one[0], -normals[:, :2]]) / normals[:, 2:]
        # A corner, then how fast two barycentric coordinates and the height change along X and Y.
        self.faces = np.ascontiguousarray(np.column_stack([corners[:, 0], gradients]))
        self._fill(self._lay_out(corners[:, :, :2].min(axis=1), corners[:, :, :2].max(axis=1)))

    def _lay_out(self, low: Any, high: Any) -> Any:
        """Choose the grid, and return the cells that each face's box spans."""
        origin = low.min(axis=0) if len(low) else np.zeros(2)
        width, depth = np.maximum(high - origin, 0).max(axis=0, initial=0).tolist()
        cells = 2 * len(low) + 1
        spacing = max(sqrt(width * depth / cells), (width + depth) / cells, 0.01)
        while ((high - low) / spacing + 1).prod(axis=1).sum() > _MOST_CELLS_A_FACE * len(low):
            spacing *= 2
        self.west, self.south = float(origin[0]), float(origin[1])
        self.per_metre = 1 / spacing
        self.columns, self.rows = int(width * self.per_metre) + 1, int(depth * self.per_metre) + 1
        return (np.hstack([low - origin, high - origin]) * self.per_metre).astype(np.int32, order="C")

    def _fill(self, spans: Ints2) -> None:
        """List the faces of each cell, by counting sort."""
        face: cython.int
        row: cython.int
        cell: cython.int
        first: Ints = np.zeros(self.columns * self.rows + 1, np.int32)
        for face in range(spans.shape[0]):
            for row in range(spans[face, SOUTH], spans[face, NORTH] + 1):
                for cell in range(spans[face, WEST], spans[face, EAST] + 1):
                    first[row * self.columns + cell] += 1
        first = np.cumsum(first, dtype=np.int32)
        self.entries = np.zeros(first[self.columns * self.rows], np.int32)  # faces, sorted by cell
        for face in range(spans.shape[0]):
            for row in range(spans[face, SOUTH], spans[face, NORTH] + 1):
                for cell in range(spans[face, WEST], spans[face, EAST] + 1):
                    first[row * self.columns + cell] -= 1
                    self.entries[first[row * self.columns + cell]] = face
        self.first_entry = first  # (cells + 1,)

    def surface_below(
        self, x: cython.double, y: cython.double, top: cython.double, bottom: cython.double
    ) -> tuple[cython.double, cython.double, cython.double]:
        """The height of the highest face between two heights, or -inf, and its slopes along X and Y."""
        column: cython.double = (x - self.west) * self.per_metre
        row: cython.double = (y - self.south) * self.per_metre
        if not (0 <= column < self.columns and 0 <= row < self.rows):
            return -INFINITY, 0.0, 0.0
        cell: cython.int = cython.cast(cython.int, row) * self.columns + cython.cast(cython.int, column)
        found: cython.int = -1
        entry: cython.int
        for entry in range(self.first_entry[cell], self.first_entry[cell + 1]):
            face: cython.int = self.entries[entry]
            east: cython.double = x - self.faces[face, X]
            north: cython.double = y - self.faces[face, Y]
            u: cython.double = east * self.faces[face, U_X] + north * self.faces[face, U_Y]
            v: cython.double = east * self.faces[face, V_X] + north * self.faces[face, V_Y]
            z: cython.double = self.faces[face, Z] + east * self.faces[face, SLOPE_X]
            z += north * self.faces[face, SLOPE_Y]
            if (min(u, v, 1 - u - v) >= -1e-9) & (z <= top) & (z >= bottom):
                found, bottom = face, z
        if found < 0:
            return -INFINITY, 0.0, 0.0
        return bottom, self.faces[found, SLOPE_X], self.faces[found, SLOPE_Y]
