"""Segments against triangles, through a bounding volume hierarchy.

Nodes are stored depth first, each with the node that follows its subtree, so a cast needs no stack.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import fabs, sqrt
    from math import inf as INFINITY  # noqa: N812

    from swordplay.core.arrays import Doubles2, Doubles3, Ints, Ints2

    FIRST, COUNT, SKIP = range(3)  # of `nodes`; a branch has a COUNT of 0
    LEAF_SIZE = 4

TOUCH = cython.declare(cython.double, 1e-6)  # metres: a segment may start on a surface without hitting it
VISIBLE = cython.declare(cython.double, 1e-5)  # metres: a point this near a surface can still be seen


class Tree:
    def __init__(self, triangles: Doubles3) -> None:
        room = 2 * triangles.shape[0]
        self.nodes = np.zeros((room, 3), np.int32)
        self.count = 0
        corners = np.asarray(triangles)
        order = self._split(corners[:, 0] + corners[:, 1] + corners[:, 2])
        self.triangles = corners[order]  # (triangles, 3 corners, 3) metres, leaf by leaf
        self.boxes = np.empty((self.count, 6))  # (nodes, low x y z, high x y z)
        node: cython.int
        for node in range(self.count - 1, -1, -1):
            self.enclose(node)

    def _split(self, centres: Doubles2) -> Any:
        """Fill `nodes`, halving the triangles until few are left. Returns their new order."""
        order: Ints = np.arange(centres.shape[0], dtype=np.int32)
        waiting: Ints2 = np.zeros((centres.shape[0] + 1, 2), np.int32)  # a stack of ranges of `order`
        waiting[0, 1] = centres.shape[0]
        depth: cython.int = 1 if centres.shape[0] else 0
        while depth > 0:
            depth -= 1
            first: cython.int = waiting[depth, 0]
            last: cython.int = waiting[depth, 1]
            if last - first <= LEAF_SIZE:
                self.nodes[self.count, FIRST], self.nodes[self.count, COUNT] = first, last - first
            else:
                middle: cython.int = self.partition(centres, order, first, last)
                waiting[depth, 0], waiting[depth, 1] = middle, last
                waiting[depth + 1, 0], waiting[depth + 1, 1] = first, middle
                depth += 2
            self.count += 1
        return np.asarray(order)

    def partition(self, centres: Doubles2, order: Ints, first: cython.int, last: cython.int) -> cython.int:
        """Part a range of `order` at the middle of its widest axis, and return where."""
        axis: cython.int
        index: cython.int
        widest: cython.int = 0
        width: cython.double = -1.0
        plane: cython.double = 0.0
        for axis in range(3):
            low: cython.double = INFINITY
            high: cython.double = -INFINITY
            for index in range(first, last):
                low, high = min(low, centres[order[index], axis]), max(high, centres[order[index], axis])
            if high - low > width:
                widest, width, plane = axis, high - low, (low + high) / 2
        middle: cython.int = first
        for index in range(first, last):
            if centres[order[index], widest] < plane:
                order[index], order[middle] = order[middle], order[index]
                middle += 1
        return middle if first < middle < last else (first + last) // 2

    def enclose(self, node: cython.int) -> None:
        """Give a node its box and its SKIP, after those of its children."""
        axis: cython.int
        index: cython.int
        corner: cython.int
        if self.nodes[node, COUNT] == 0:
            other: cython.int = self.nodes[node + 1, SKIP]
            self.nodes[node, SKIP] = self.nodes[other, SKIP]
            for axis in range(3):
                self.boxes[node, axis] = min(self.boxes[node + 1, axis], self.boxes[other, axis])
                self.boxes[node, 3 + axis] = max(self.boxes[node + 1, 3 + axis], self.boxes[other, 3 + axis])
            return
        self.nodes[node, SKIP] = node + 1
        for axis in range(3):
            low: cython.double = INFINITY
            high: cython.double = -INFINITY
            for index in range(self.nodes[node, FIRST], self.nodes[node, FIRST] + self.nodes[node, COUNT]):
                for corner in range(3):
                    low = min(low, self.triangles[index, corner, axis])
                    high = max(high, self.triangles[index, corner, axis])
            self.boxes[node, axis], self.boxes[node, 3 + axis] = low - TOUCH, high + TOUCH

    def first_hit(
        self,
        x: cython.double,
        y: cython.double,
        z: cython.double,
        to_x: cython.double,
        to_y: cython.double,
        to_z: cython.double,
    ) -> cython.double:
        self.x, self.y, self.z = x, y, z
        self.along_x, self.along_y, self.along_z = to_x - x, to_y - y, to_z - z
        length: cython.double = sqrt(self.along_x**2 + self.along_y**2 + self.along_z**2)
        if not length > TOUCH:
            return INFINITY
        self.least = TOUCH / length
        # Looking a little past the end covers what the next segment of a flight ignores at its start.
        limit: cython.double = 1 + 2 * self.least
        best: cython.double = limit
        per_x: cython.double = 1 / (self.along_x if fabs(self.along_x) > 1e-30 else 1e-30)
        per_y: cython.double = 1 / (self.along_y if fabs(self.along_y) > 1e-30 else 1e-30)
        per_z: cython.double = 1 / (self.along_z if fabs(self.along_z) > 1e-30 else 1e-30)
        node: cython.int = 0
        triangle: cython.int
        while node < self.count:
            one: cython.double = (self.boxes[node, 0] - x) * per_x
            two: cython.double = (self.boxes[node, 3] - x) * per_x
            enter: cython.double = max(min(one, two), 0.0)
            leave: cython.double = min(max(one, two), best)
            one, two = (self.boxes[node, 1] - y) * per_y, (self.boxes[node, 4] - y) * per_y
            enter, leave = max(enter, min(one, two)), min(leave, max(one, two))
            one, two = (self.boxes[node, 2] - z) * per_z, (self.boxes[node, 5] - z) * per_z
            if max(enter, min(one, two)) > min(leave, max(one, two)):
                node = self.nodes[node, SKIP]
                continue
            for triangle in range(self.nodes[node, FIRST], self.nodes[node, FIRST] + self.nodes[node, COUNT]):
                share: cython.double = self.pierce(triangle)
                best = min(best, share)
            node += 1
        return min(best, 1.0) if best < limit else INFINITY

    def pierce(self, triangle: cython.int) -> cython.double:
        """Where the current segment's line meets either face of a triangle (Möller–Trumbore)."""
        x: cython.double = self.triangles[triangle, 0, 0]
        y: cython.double = self.triangles[triangle, 0, 1]
        z: cython.double = self.triangles[triangle, 0, 2]
        a_x: cython.double = self.triangles[triangle, 1, 0] - x
        a_y: cython.double = self.triangles[triangle, 1, 1] - y
        a_z: cython.double = self.triangles[triangle, 1, 2] - z
        b_x: cython.double = self.triangles[triangle, 2, 0] - x
        b_y: cython.double = self.triangles[triangle, 2, 1] - y
        b_z: cython.double = self.triangles[triangle, 2, 2] - z
        p_x: cython.double = self.along_y * b_z - self.along_z * b_y
        p_y: cython.double = self.along_z * b_x - self.along_x * b_z
        p_z: cython.double = self.along_x * b_y - self.along_y * b_x
        volume: cython.double = a_x * p_x + a_y * p_y + a_z * p_z
        if fabs(volume) * self.least < 1e-15:  # along the triangle's plane
            return INFINITY
        x, y, z = self.x - x, self.y - y, self.z - z
        u: cython.double = (x * p_x + y * p_y + z * p_z) / volume
        p_x, p_y, p_z = y * a_z - z * a_y, z * a_x - x * a_z, x * a_y - y * a_x
        v: cython.double = (self.along_x * p_x + self.along_y * p_y + self.along_z * p_z) / volume
        if min(u, v, 1 - u - v) < -1e-9:  # a little over each edge, so that no seam leaks
            return INFINITY
        share: cython.double = (b_x * p_x + b_y * p_y + b_z * p_z) / volume
        return share if share > self.least else INFINITY


class Rays:
    """The level, and apart from it the doors and obstacles, which change."""

    def __init__(self, level: Tree, blockers: Tree) -> None:
        self.level = level
        self.blockers = blockers

    def cast(
        self,
        x: cython.double,
        y: cython.double,
        z: cython.double,
        to_x: cython.double,
        to_y: cython.double,
        to_z: cython.double,
    ) -> cython.double:
        share: cython.double = self.level.first_hit(x, y, z, to_x, to_y, to_z)
        blocked: cython.double = self.blockers.first_hit(x, y, z, to_x, to_y, to_z)
        return min(share, blocked)

    def is_clear(
        self,
        x: cython.double,
        y: cython.double,
        z: cython.double,
        to_x: cython.double,
        to_y: cython.double,
        to_z: cython.double,
    ) -> cython.bint:
        """Whether nothing lies between two points. Either may be on a surface."""
        share: cython.double = self.cast(x, y, z, to_x, to_y, to_z)
        return share > 1 or (1 - share) * sqrt((to_x - x) ** 2 + (to_y - y) ** 2 + (to_z - z) ** 2) < VISIBLE
