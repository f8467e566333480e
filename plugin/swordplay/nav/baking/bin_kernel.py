# cython: infer_types=True
"""Which triangles each tile needs."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from swordplay.core.arrays import Doubles2, Ints, Ints2

    WEST, SOUTH, EAST, NORTH = range(4)


class Bins:
    """A counting sort of triangles into tiles. One whose box reaches several is in each."""

    def __init__(
        self, vertices: Doubles2, triangles: Ints2, window: Ints, side: cython.double, margin: cython.double
    ) -> None:
        """`window` is the tiles to keep, as WEST SOUTH EAST NORTH, the last two just outside it."""
        self.columns, self.rows = window[EAST] - window[WEST], window[NORTH] - window[SOUTH]
        self.reach: Ints2 = np.empty((triangles.shape[0], 4), np.int32)  # like `window`, and counted from it
        self.entries = 0
        scale = 1 / side
        with cython.nogil:
            for triangle in range(triangles.shape[0]):
                a, b, c = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
                count: cython.longlong = 1
                for axis in range(2):
                    one, two, three = vertices[a, axis], vertices[b, axis], vertices[c, axis]
                    limit: cython.double = window[EAST + axis] - window[axis]
                    low: cython.double = (min(one, two, three) - margin) * scale - window[axis]
                    high: cython.double = (max(one, two, three) + margin) * scale - window[axis] + 1
                    first = cython.cast(cython.int, min(max(low, 0.0), limit))
                    end = cython.cast(cython.int, min(max(high, 0.0), limit))
                    self.reach[triangle, axis], self.reach[triangle, EAST + axis] = first, end
                    count *= end - first
                self.entries += count

    def sort(self) -> tuple[Any, Any]:
        """The triangles tile by tile, in their own order, and where each tile's begin, row by row."""
        starts: Ints = np.zeros(self.columns * self.rows + 1, np.int32)
        chosen: Ints = np.empty(self.entries, np.int32)
        with cython.nogil:
            for triangle in range(self.reach.shape[0]):
                for row in range(self.reach[triangle, SOUTH], self.reach[triangle, NORTH]):
                    for column in range(self.reach[triangle, WEST], self.reach[triangle, EAST]):
                        starts[row * self.columns + column] += 1
            for tile in range(1, starts.shape[0]):
                starts[tile] += starts[tile - 1]
            for triangle in range(self.reach.shape[0] - 1, -1, -1):
                for row in range(self.reach[triangle, SOUTH], self.reach[triangle, NORTH]):
                    for column in range(self.reach[triangle, WEST], self.reach[triangle, EAST]):
                        starts[row * self.columns + column] -= 1
                        chosen[starts[row * self.columns + column]] = triangle
        return np.asarray(chosen), np.asarray(starts)
