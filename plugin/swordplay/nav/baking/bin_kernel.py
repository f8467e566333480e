# cython: infer_types=True
"""Which triangles each tile needs."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from swordplay.core.arrays import Doubles2, Ints, Ints2

    WEST, SOUTH, EAST, NORTH, FIRST, RUN_COLUMNS = range(6)


class Bins:
    """A counting sort of triangles into tiles. One whose box reaches several is in each.

    Neighbours in a mesh mostly reach the same tiles, so it sorts runs of them.
    """

    def __init__(
        self, vertices: Doubles2, triangles: Ints2, window: Ints, side: cython.double, margin: cython.double
    ) -> None:
        """`window` is the tiles to keep, as WEST SOUTH EAST NORTH, the last two just outside it."""
        self.columns, self.rows = window[EAST] - window[WEST], window[NORTH] - window[SOUTH]
        # The tiles that each run reaches, like `window` and counted from it, and its FIRST triangle.
        self.runs: Ints2 = np.empty((triangles.shape[0] + 1, RUN_COLUMNS), np.int32)
        self.run_count = self.entries = 0
        scale: cython.double = 1 / side
        spare: cython.double = margin * scale  # tiles
        west, south = window[WEST], window[SOUTH]
        with cython.nogil:
            for triangle in range(triangles.shape[0]):
                a, b, c = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
                x0, x1, x2 = vertices[a, 0], vertices[b, 0], vertices[c, 0]
                y0, y1, y2 = vertices[a, 1], vertices[b, 1], vertices[c, 1]
                self.add(
                    triangle,
                    cython.cast(cython.int, min(x0, x1, x2) * scale - (west + spare)),
                    cython.cast(cython.int, min(y0, y1, y2) * scale - (south + spare)),
                    cython.cast(cython.int, max(x0, x1, x2) * scale - (west - spare - 1)),
                    cython.cast(cython.int, max(y0, y1, y2) * scale - (south - spare - 1)),
                )
            self.runs[self.run_count, FIRST] = triangles.shape[0]
            for run in range(self.run_count):
                self.clip(run)

    def add(
        self,
        triangle: cython.Py_ssize_t,
        west: cython.int,
        south: cython.int,
        east: cython.int,
        north: cython.int,
    ) -> None:
        run = self.run_count
        if run == 0 or (
            (self.runs[run - 1, WEST] ^ west)
            | (self.runs[run - 1, SOUTH] ^ south)
            | (self.runs[run - 1, EAST] ^ east)
            | (self.runs[run - 1, NORTH] ^ north)
        ):
            self.runs[run, WEST], self.runs[run, SOUTH] = west, south
            self.runs[run, EAST], self.runs[run, NORTH], self.runs[run, FIRST] = east, north, triangle
            self.run_count += 1

    def clip(self, run: cython.Py_ssize_t) -> None:
        """Keep a run within the window, and count its entries."""
        for side in range(4):
            self.runs[run, side] = min(max(self.runs[run, side], 0), self.rows if side & 1 else self.columns)
        count: cython.longlong = self.runs[run + 1, FIRST] - self.runs[run, FIRST]
        count *= self.runs[run, EAST] - self.runs[run, WEST]
        self.entries += count * (self.runs[run, NORTH] - self.runs[run, SOUTH])

    def sort(self) -> tuple[Any, Any]:
        """The triangles tile by tile, in their own order, and where each tile's begin, row by row."""
        starts: Ints = np.zeros(self.columns * self.rows + 1, np.int32)
        chosen: Ints = np.empty(self.entries, np.int32)
        with cython.nogil:
            for run in range(self.run_count):
                count = self.runs[run + 1, FIRST] - self.runs[run, FIRST]
                for row in range(self.runs[run, SOUTH], self.runs[run, NORTH]):
                    for column in range(self.runs[run, WEST], self.runs[run, EAST]):
                        starts[row * self.columns + column] += count
            for tile in range(1, starts.shape[0]):
                starts[tile] += starts[tile - 1]
            for run in range(self.run_count - 1, -1, -1):
                first, count = self.runs[run, FIRST], self.runs[run + 1, FIRST] - self.runs[run, FIRST]
                for row in range(self.runs[run, SOUTH], self.runs[run, NORTH]):
                    for column in range(self.runs[run, WEST], self.runs[run, EAST]):
                        start = starts[row * self.columns + column] - count
                        starts[row * self.columns + column] = start
                        for step in range(count):
                            chosen[start + step] = first + step
        return np.asarray(chosen), np.asarray(starts)
