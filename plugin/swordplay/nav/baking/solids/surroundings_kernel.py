# cython: infer_types=True
# mypy: warn-return-any=False
"""What a shape stands on and what it holds, judged by the boxes round the things in a level."""

import cython
import numpy as np

if not cython.compiled:
    from math import inf

    from swordplay.core.arrays import Doubles, Doubles2, Ints, Ints2

    LOW, HIGH = 0, 3  # the first column of each corner of a box
    X, Y, Z = range(3)

FLUSH = cython.declare(cython.double, 0.01)  # metres
TOUCH = cython.declare(cython.double, 0.1)  # metres between a prop and the ground


class Surroundings:
    def __init__(
        self, vertices: Doubles2, triangles: Ints2, thing_of: Ints, count: int, widest: float
    ) -> None:
        """`thing_of` is -1 for a triangle that is part of nothing. No prop is over `widest` metres across."""
        boxes = np.full((count, 6), [inf] * 3 + [-inf] * 3)
        self.boxes: Doubles2 = boxes
        grounds = boxes.copy()  # round the faces that point up
        self.grounds: Doubles2 = grounds
        self.vertices, self.triangles, self.widest = vertices, triangles, widest
        with cython.nogil:
            for triangle in range(triangles.shape[0]):
                if thing_of[triangle] >= 0:
                    self.enclose(triangle, thing_of[triangle])
        # They are sorted from west to east, so that a forest is not searched for each tree.
        # The wide ones come first, since they may reach anywhere.
        is_wide = boxes[:, HIGH + X] - boxes[:, LOW + X] > widest
        west = np.where(is_wide, -inf, boxes[:, LOW + X])
        order = np.argsort(west)
        self.boxes, self.grounds = boxes.take(order, axis=0), grounds.take(order, axis=0)
        self.west, self.wide_count, self.row_of = west[order], is_wide.sum(), np.argsort(order).tolist()
        self.met: Doubles = np.empty(6)  # the box round the ground that one shape meets

    def enclose(self, triangle: cython.Py_ssize_t, thing: cython.int) -> None:
        a, b, c = self.triangles[triangle, 0], self.triangles[triangle, 1], self.triangles[triangle, 2]
        x, y = self.vertices[a, X], self.vertices[a, Y]
        upward: cython.double = (self.vertices[b, X] - x) * (self.vertices[c, Y] - y)
        upward -= (self.vertices[b, Y] - y) * (self.vertices[c, X] - x)
        for axis in range(3):
            one, two, three = self.vertices[a, axis], self.vertices[b, axis], self.vertices[c, axis]
            low, high = min(one, two, three), max(one, two, three)
            self.boxes[thing, LOW + axis] = min(self.boxes[thing, LOW + axis], low)
            self.boxes[thing, HIGH + axis] = max(self.boxes[thing, HIGH + axis], high)
            if upward > 1e-9:
                self.grounds[thing, LOW + axis] = min(self.grounds[thing, LOW + axis], low)
                self.grounds[thing, HIGH + axis] = max(self.grounds[thing, HIGH + axis], high)

    def is_prop(self, number: int) -> bool:
        """Whether it holds nothing, and the ground that meets its lower half spreads well past it."""
        shape: cython.int = self.row_of[number]
        west, east = self.boxes[shape, LOW + X], self.boxes[shape, HIGH + X]
        south, north = self.boxes[shape, LOW + Y] - TOUCH, self.boxes[shape, HIGH + Y] + TOUCH
        first: cython.int = self.west.searchsorted(west - self.widest - TOUCH)
        end: cython.int = self.west.searchsorted(east + TOUCH)
        self.met[:HIGH], self.met[HIGH:] = inf, -inf
        for thing in range(self.wide_count):
            self.meet(shape, thing)
        for thing in range(first, end):
            if (
                (self.boxes[thing, HIGH + Y] >= south)
                & (self.boxes[thing, LOW + Y] <= north)
                & (thing != shape)
            ):
                if self.holds(shape, thing):
                    return False
                self.meet(shape, thing)
        width, depth = self.met[HIGH + X] - self.met[LOW + X], self.met[HIGH + Y] - self.met[LOW + Y]
        footprint = (east - west) * (self.boxes[shape, HIGH + Y] - self.boxes[shape, LOW + Y])
        return width > 0 and width * depth >= 2 * footprint

    def holds(self, shape: cython.int, thing: cython.int) -> cython.bint:
        """Whether a thing lies wholly inside it. A tile of the floor beneath it does not count."""
        inside: cython.bint = self.boxes[thing, HIGH + Z] > self.boxes[shape, LOW + Z] + FLUSH
        for axis in range(3):
            inside &= self.boxes[thing, LOW + axis] >= self.boxes[shape, LOW + axis] - FLUSH
            inside &= self.boxes[thing, HIGH + axis] <= self.boxes[shape, HIGH + axis] + FLUSH
        return inside

    def meet(self, shape: cython.int, thing: cython.int) -> None:
        middle = (self.boxes[shape, LOW + Z] + self.boxes[shape, HIGH + Z]) / 2
        touches: cython.bint = self.grounds[thing, LOW + Z] <= middle + TOUCH
        for axis in range(3):
            touches &= self.grounds[thing, LOW + axis] <= self.boxes[shape, HIGH + axis] + TOUCH
            touches &= self.grounds[thing, HIGH + axis] >= self.boxes[shape, LOW + axis] - TOUCH
        if touches:
            for axis in range(3):
                self.met[LOW + axis] = min(self.met[LOW + axis], self.grounds[thing, LOW + axis])
                self.met[HIGH + axis] = max(self.met[HIGH + axis], self.grounds[thing, HIGH + axis])
