# cython: infer_types=True
# mypy: warn-return-any=False
"""The triangles that reach one tile, and cutting one of them down to a box."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from swordplay.core.arrays import Doubles2, Ints, Ints2
    from swordplay.nav.baking.columns import EAST, NORTH, SOUTH, WEST

    BOX_LOW, BOX_HIGH, BOX_COLUMNS = range(4, 7)  # of `boxes`, after the four directions
    BLOCK = 2  # a block of the index is 2 ** BLOCK cells along each side


class Faces:
    def __init__(self, size: int) -> None:
        self.blocks_across = (size >> BLOCK) + 1
        # (chosen, BOX_COLUMNS) the columns, rows and steps that each reaches, which `Voxels.add` fills in
        self.boxes: Ints2 = np.empty((0, BOX_COLUMNS), np.int32)
        self.first_entry: Ints = np.empty(self.blocks_across**2 + 1, np.int32)  # (blocks + 1,)
        self.entries: Ints = np.empty(0, np.int32)  # rows of `boxes`, block by block

    def select(self, arrays: Any, chosen: Ints) -> None:
        """`arrays` are those of a `TiledTriangles`, and `chosen` are the tile's rows in them."""
        self.vertices, self.triangles, self.areas, self.roles, self.bottoms = arrays
        self.chosen, self.indexed = chosen, False
        if chosen.shape[0] > self.boxes.shape[0]:
            self.boxes = np.empty((2 * chosen.shape[0], BOX_COLUMNS), np.int32)

    def block_at(self, column: cython.int, row: cython.int) -> cython.int:
        """The block of `first_entry` that holds a cell. Many tiles never ask, and so need no index."""
        if not self.indexed:
            self.indexed = True
            self.first_entry[:] = 0
            self.sort_into_blocks(False)
            for block in range(1, self.first_entry.shape[0]):
                self.first_entry[block] += self.first_entry[block - 1]
            count = self.first_entry[self.first_entry.shape[0] - 1]
            if count > self.entries.shape[0]:
                with cython.gil:
                    self.entries = np.empty(2 * count, np.int32)
            self.sort_into_blocks(True)
        return (row >> BLOCK) * self.blocks_across + (column >> BLOCK)

    def sort_into_blocks(self, placing: cython.bint) -> None:
        """The two passes of a counting sort."""
        for index in range(self.chosen.shape[0]):
            west, east = self.boxes[index, WEST] >> BLOCK, self.boxes[index, EAST] >> BLOCK
            for row in range(self.boxes[index, SOUTH] >> BLOCK, (self.boxes[index, NORTH] >> BLOCK) + 1):
                for block in range(row * self.blocks_across + west, row * self.blocks_across + east + 1):
                    self.first_entry[block] += -1 if placing else 1
                    if placing:
                        self.entries[self.first_entry[block]] = index


class Clipper:
    """Sutherland and Hodgman's method. The polygon's x and y are in cells, and its z in metres."""

    def __init__(self, cell: float) -> None:
        self.per_cell = 1 / cell
        self.points: Doubles2 = np.zeros((96, 3))  # enough for six cuts, however they round
        self.first = self.count = 0  # the rows that the polygon has now

    def load(self, faces: Faces, triangle: cython.int, x: cython.double, y: cython.double) -> None:
        """Take a triangle, measured from the point (x, y)."""
        self.first, self.count = 0, 3
        for corner in range(3):
            vertex = faces.triangles[triangle, corner]
            self.points[corner, 0] = faces.vertices[vertex, 0] * self.per_cell - x
            self.points[corner, 1] = faces.vertices[vertex, 1] * self.per_cell - y
            self.points[corner, 2] = faces.vertices[vertex, 2]

    def keep_square(self, half: cython.double) -> cython.bint:
        """Keep what lies within `half` cells of the origin. Returns whether there is any."""
        return self.keep_between(0, -half, half) and self.keep_between(1, -half, half)

    def keep_between(self, axis: cython.int, low: cython.double, high: cython.double) -> cython.bint:
        least: cython.double = self.points[self.first, axis]
        most: cython.double = least
        for point in range(self.first + 1, self.first + self.count):
            least, most = min(least, self.points[point, axis]), max(most, self.points[point, axis])
        if least > high or most < low:
            return False
        if least < low:
            self.cut(axis, low, 1.0)
        if most > high:
            self.cut(axis, high, -1.0)
        return self.count > 0

    def cut(self, axis: cython.int, limit: cython.double, sign: cython.double) -> None:
        """The new corners are written after the old ones, which `first` then skips."""
        start, end = self.first, self.first + self.count
        new: cython.int = end
        last: cython.int = end - 1
        for point in range(start, end):
            before, here = sign * (self.points[last, axis] - limit), sign * (self.points[point, axis] - limit)
            if (before < 0) != (here < 0):
                share = before / (before - here)
                for each in range(3):
                    change = self.points[point, each] - self.points[last, each]
                    self.points[new, each] = self.points[last, each] + share * change
                new += 1
            for each in range(3):
                self.points[new, each] = self.points[point, each]
            new += here >= 0
            last = point
        self.first, self.count = end, new - end
