# cython: infer_types=True
# mypy: warn-return-any=False
# ruff: noqa: F403, F405
"""Where within one cell a wall stands or the ground ends, found from the triangles themselves.

Cells only say that something is somewhere in them. That is enough for most of a level, so this is
asked only where it decides whether a body can pass.
"""

import math

import cython

if not cython.compiled:
    from math import inf

    from swordplay.nav.baking.columns import *
    from swordplay.nav.baking.heightfield.faces_kernel import Clipper, Faces
    from swordplay.nav.baking.heightfield.voxel_kernel import Voxels

HALF = cython.declare(cython.double, 0.51)  # cells: a face on the line between two cells is in both


class Silhouette:
    def __init__(self, voxels: Voxels, level: Faces, fittings: Faces, cell: float) -> None:
        self.voxels = voxels
        self.level, self.fittings, self.clipper = level, fittings, Clipper(cell)
        # Eight directions that avoid the axes, so that a wall along one has no tie for its furthest point.
        turns = [(turn - 1.5) * math.pi / 4 for turn in range(10)]
        self.directions = [[math.cos(turn), math.sin(turn)] for turn in turns]
        self.points = [[0.0, 0.0] for _ in range(4)]  # cells from the middle of the cell, in order
        self.furthest = [0.0] * 4

    def trace(
        self, column: cython.int, low: cython.int, high: cython.int, direction: cython.int
    ) -> cython.bint:
        """Find the side that faces `direction` of all in a column from `low` to `high` steps, if any."""
        self.x, self.y = column % self.voxels.size, column // self.voxels.size
        self.low, self.high, self.direction = low, high, direction
        for point in range(4):
            self.furthest[point] = -inf
        self.search(self.level)
        self.search(self.fittings)
        return self.furthest[0] > -inf

    def fill_cell(self) -> None:
        """Take the whole cell for the last thing that was traced."""
        for corner in range(4):
            self.extend(0.5 if corner & 1 else -0.5, 0.5 if corner & 2 else -0.5)

    def reach(self) -> cython.double:
        """How far the last silhouette reaches in its direction, in cells from the middle of its cell."""
        axis = self.direction & 1
        if self.direction < WEST:
            return max(self.points[1][axis], self.points[2][axis])
        return -min(self.points[1][axis], self.points[2][axis])

    def search(self, faces: Faces) -> None:
        if faces.chosen.shape[0] == 0:
            return
        block = faces.block_at(self.x, self.y)
        for entry in range(faces.first_entry[block], faces.first_entry[block + 1]):
            run = faces.entries[entry]
            for index in range(faces.runs[run], faces.runs[run + 1]):
                if (
                    faces.heights[index, LOW] <= self.high
                    and faces.heights[index, HIGH] >= self.low
                    and faces.boxes[index, WEST] <= self.x <= faces.boxes[index, EAST]
                    and faces.boxes[index, SOUTH] <= self.y <= faces.boxes[index, NORTH]
                    and faces.roles[faces.chosen[index]] < WATER_FACE
                ):
                    self.add(faces, faces.chosen[index])

    def add(self, faces: Faces, triangle: cython.int) -> None:
        self.clipper.load(faces, triangle, self.voxels.west + self.x + 0.5, self.voxels.south + self.y + 0.5)
        low, high = (self.low - DATUM) * (1.0 / STEPS_A_METRE), (self.high - DATUM) * (1.0 / STEPS_A_METRE)
        if self.clipper.keep_square(HALF) and self.clipper.keep_between(2, low, high):
            for corner in range(self.clipper.first, self.clipper.first + self.clipper.count):
                self.extend(self.clipper.points[corner][0], self.clipper.points[corner][1])

    def extend(self, x: cython.double, y: cython.double) -> None:
        for point in range(4):
            turn = 2 * self.direction + point
            along = x * self.directions[turn][0] + y * self.directions[turn][1]
            if along > self.furthest[point]:
                self.furthest[point], self.points[point][0], self.points[point][1] = along, x, y
