# cython: infer_types=True
# mypy: warn-return-any=False
# ruff: noqa: F403, F405
"""The triangles that reach one tile, and cutting one of them down to a box."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import fabs

    from swordplay.core.arrays import Ints, Ints2, Shorts
    from swordplay.nav.baking.columns import *

    BLOCK = 3  # a block of the index is 2 ** BLOCK cells along each side
    FEW_CELLS = 48  # in a box that is worth searching before its triangle is worked on
    MOST_POINTS = 96  # enough for six cuts, however they round

SPARE = cython.declare(cython.double, 0.002)  # cells round a triangle, which may be moved a little
EDGE_ON = cython.declare(cython.double, 1e-12)  # square metres, as seen from above
FLUSH = cython.declare(cython.double, 1e-4)  # metres


class Faces:
    def __init__(self, arrays: Any, size: int, cell: float) -> None:
        """`arrays` are those of a `TiledTriangles`."""
        self.vertices, self.triangles, self.areas, self.roles, self.bottoms = arrays
        self.size, self.per_cell = size, 1 / cell
        self.blocks_across = (size >> BLOCK) + 1
        self.make_room(0)
        self.first_entry: Ints = np.empty(self.blocks_across**2 + 1, np.int32)  # (blocks + 1,)
        self.entries: Ints = np.empty(0, np.int32)  # runs, block by block

    def select(self, chosen: Ints) -> None:
        """Take the triangles of one tile."""
        self.chosen, self.indexed = chosen, False
        if chosen.shape[0] > self.boxes.shape[0]:
            self.make_room(2 * chosen.shape[0])

    def make_room(self, count: int) -> None:
        self.boxes: Ints2 = np.empty((count, 4), np.int32)  # (chosen, directions) the last cell each way
        self.heights: Ints2 = np.empty((count, 2), np.int32)  # (chosen, LOW HIGH) steps
        self.facing: Shorts = np.empty(count, np.int16)  # (chosen,) 1 for up and -1 for down
        self.runs: Ints = np.empty(count + 1, np.int32)  # where each run in the same blocks begins

    def measure(
        self, first: cython.Py_ssize_t, end: cython.Py_ssize_t, west: cython.int, south: cython.int
    ) -> None:
        """Fill those rows of `boxes`, `heights` and `facing`, for a grid that starts at that cell."""
        scale, last = self.per_cell, self.size - 1
        for index in range(first, end):
            triangle = self.chosen[index]
            a, b, c = self.triangles[triangle, 0], self.triangles[triangle, 1], self.triangles[triangle, 2]
            x0, x1, x2 = self.vertices[a, 0], self.vertices[b, 0], self.vertices[c, 0]
            y0, y1, y2 = self.vertices[a, 1], self.vertices[b, 1], self.vertices[c, 1]
            z0, z1, z2 = self.vertices[a, 2], self.vertices[b, 2], self.vertices[c, 2]
            self.boxes[index, WEST] = max(
                cython.cast(cython.int, min(x0, x1, x2) * scale - (west + SPARE)), 0
            )
            self.boxes[index, SOUTH] = max(
                cython.cast(cython.int, min(y0, y1, y2) * scale - (south + SPARE)), 0
            )
            self.boxes[index, EAST] = min(
                cython.cast(cython.int, max(x0, x1, x2) * scale - (west - SPARE)), last
            )
            self.boxes[index, NORTH] = min(
                cython.cast(cython.int, max(y0, y1, y2) * scale - (south - SPARE)), last
            )
            self.heights[index, LOW] = cython.cast(
                cython.int, min(z0, z1, z2) * STEPS_A_METRE + (DATUM + 0.5)
            )
            self.heights[index, HIGH] = cython.cast(
                cython.int, max(z0, z1, z2) * STEPS_A_METRE + (DATUM + 0.5)
            )
            up = (x1 - x0) * (y2 - y0) - (y1 - y0) * (x2 - x0)
            facing: cython.int = cython.cast(cython.int, up > EDGE_ON) - cython.cast(
                cython.int, up < -EDGE_ON
            )
            role = self.roles[triangle]
            self.facing[index] = (
                abs(facing) if role == TWO_SIDED else -facing if role == INSIDE_OUT_SHELL else facing
            )

    def pairs_with_next(self, index: cython.Py_ssize_t) -> cython.bint:
        """Whether a level or upright face and the next are the halves of a rectangle across their box."""
        change: cython.int = self.facing[index] ^ self.facing[index + 1]
        for side in range(4):
            change |= self.boxes[index, side] ^ self.boxes[index + 1, side]
        if change:
            return False
        one, other = self.chosen[index], self.chosen[index + 1]
        return (
            self.areas[one] == self.areas[other]
            and self.roles[other] < WATER_FACE
            and self.share_box(one, other)
        )

    def share_box(self, one: cython.int, other: cython.int) -> cython.bint:
        """Whether one triangle's corners are corners of its box, and the other's are those opposite."""
        codes: cython.int = 0  # four bits a corner, set for each far side, with the other's mirrored
        for axis in range(3):
            a, b = self.vertices[self.triangles[one, 0], axis], self.vertices[self.triangles[one, 1], axis]
            c = self.vertices[self.triangles[one, 2], axis]
            low, high = min(a, b, c), max(a, b, c)
            for corner in range(6):
                place = self.vertices[self.triangles[one if corner < 3 else other, corner % 3], axis]
                is_low: cython.int = fabs(place - low) < FLUSH
                is_high: cython.int = fabs(place - high) < FLUSH
                if not (is_low or is_high):
                    return False
                codes |= (is_high if corner < 3 else is_low) << (4 * corner + axis)
        ones: cython.int = 0
        others: cython.int = 0
        for corner in range(3):
            ones |= 1 << (codes >> 4 * corner & 7)
            others |= 1 << (codes >> 4 * (corner + 3) & 7)
        return ones == others

    def block_at(self, column: cython.int, row: cython.int) -> cython.int:
        """The block of `first_entry` that holds a cell. Many tiles never ask, and so need no index."""
        if not self.indexed:
            self.indexed = True
            self.find_runs()
            for block in range(self.first_entry.shape[0]):
                self.first_entry[block] = 0
            self.sort_into_blocks(False)
            for block in range(1, self.first_entry.shape[0]):
                self.first_entry[block] += self.first_entry[block - 1]
            count = self.first_entry[self.first_entry.shape[0] - 1]
            if count > self.entries.shape[0]:
                with cython.gil:
                    self.entries = np.empty(2 * count, np.int32)
            self.sort_into_blocks(True)
        return (row >> BLOCK) * self.blocks_across + (column >> BLOCK)

    def find_runs(self) -> None:
        """Small triangles that follow each other mostly lie in the same blocks, and can share an entry."""
        count: cython.Py_ssize_t = 1
        self.runs[0] = 0
        for index in range(1, self.chosen.shape[0]):
            change: cython.int = 0
            for side in range(4):
                change |= self.boxes[index, side] ^ self.boxes[index - 1, side]
            self.runs[count] = index
            count += change >> BLOCK != 0
        self.runs[count], self.run_count = self.chosen.shape[0], count

    def sort_into_blocks(self, placing: cython.bint) -> None:
        """The two passes of a counting sort."""
        across: cython.Py_ssize_t = self.blocks_across
        row: cython.Py_ssize_t
        for run in range(self.run_count):
            index = self.runs[run]
            west, east = self.boxes[index, WEST] >> BLOCK, self.boxes[index, EAST] >> BLOCK
            for row in range(self.boxes[index, SOUTH] >> BLOCK, (self.boxes[index, NORTH] >> BLOCK) + 1):
                block: cython.Py_ssize_t = row * across + west
                while block <= row * across + east:  # too short a loop to gain from vectors
                    self.first_entry[block] += -1 if placing else 1
                    if placing:
                        self.entries[self.first_entry[block]] = run
                    block += 1


class Clipper:
    """Sutherland and Hodgman's method. The polygon's x and y are in cells, and its z in metres."""

    def __init__(self, cell: float) -> None:
        self.per_cell = 1 / cell
        self.points = [[0.0] * 3 for _ in range(MOST_POINTS)]
        self.first = self.count = 0  # the rows that the polygon has now

    def load(self, faces: Faces, triangle: cython.int, x: cython.double, y: cython.double) -> None:
        """Take a triangle, measured from the point (x, y)."""
        self.first, self.count = 0, 3
        for corner in range(3):
            vertex = faces.triangles[triangle, corner]
            self.points[corner][0] = faces.vertices[vertex, 0] * self.per_cell - x
            self.points[corner][1] = faces.vertices[vertex, 1] * self.per_cell - y
            self.points[corner][2] = faces.vertices[vertex, 2]

    def keep_square(self, half: cython.double) -> cython.bint:
        """Keep what lies within `half` cells of the origin. Returns whether there is any."""
        return self.keep_between(0, -half, half) and self.keep_between(1, -half, half)

    def keep_between(self, axis: cython.int, low: cython.double, high: cython.double) -> cython.bint:
        least: cython.double = self.points[self.first][axis]
        most: cython.double = least
        for point in range(self.first + 1, self.first + self.count):
            least, most = min(least, self.points[point][axis]), max(most, self.points[point][axis])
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
        new: cython.Py_ssize_t = end
        last: cython.Py_ssize_t = end - 1
        for point in range(start, end):
            before, here = sign * (self.points[last][axis] - limit), sign * (self.points[point][axis] - limit)
            if (before < 0) != (here < 0):
                share = before / (before - here)
                for each in range(3):
                    change = self.points[point][each] - self.points[last][each]
                    self.points[new][each] = self.points[last][each] + share * change
                new += 1
            for each in range(3):
                self.points[new][each] = self.points[point][each]
            new += here >= 0
            last = point
        self.first, self.count = end, new - end
