# cython: infer_types=True
# mypy: warn-return-any=False
# ruff: noqa: F403, F405
"""A half-edge mesh on whole-number coordinates, and the changes that the bake makes to it.

Every change is tested first with exact arithmetic and refused if it would fold a face over. The
mesh is therefore valid at every moment, whatever the level, and needs no repair.
"""

import cython
import numpy as np

if not cython.compiled:
    from swordplay.core.arrays import Ints2, Longs
    from swordplay.nav.baking.columns import *


class Edges:
    def __init__(self, capacity: int, most_corners: int) -> None:
        self.edges: Ints2 = np.empty((capacity, EDGE_COLUMNS), np.int32)
        self.count = 0
        self.inner: Longs = np.empty(capacity // 2, np.int64)  # one half of each edge between two faces
        self.most_corners = most_corners

    def add(self) -> cython.int:
        self.count += 1
        return self.count - 1

    def close(self, first: cython.int, second: cython.int, third: cython.int) -> None:
        """Make three half-edges a triangle."""
        self.edges[first, NEXT], self.edges[first, PREVIOUS] = second, third
        self.edges[second, NEXT], self.edges[second, PREVIOUS] = third, first
        self.edges[third, NEXT], self.edges[third, PREVIOUS] = first, second

    def pair(self, edge: cython.int, twin: cython.int) -> None:
        self.edges[edge, TWIN], self.edges[twin, TWIN] = twin, edge

    def following(self, edge: cython.int) -> cython.int:
        """The outline's next edge."""
        edge = self.edges[edge, NEXT]
        while self.edges[edge, TWIN] >= 0:
            edge = self.edges[self.edges[edge, TWIN], NEXT]
        return edge

    def preceding(self, edge: cython.int) -> cython.int:
        edge = self.edges[edge, PREVIOUS]
        while self.edges[edge, TWIN] >= 0:
            edge = self.edges[self.edges[edge, TWIN], PREVIOUS]
        return edge

    def rename(self, edge: cython.int, corner: cython.int) -> None:
        """Make the outline's `edge`, and every edge that starts where it does, start at `corner`."""
        while edge >= 0:
            self.edges[edge, CORNER] = corner
            edge = self.edges[self.edges[edge, PREVIOUS], TWIN]

    def end(self, edge: cython.int) -> cython.int:
        return self.edges[self.edges[edge, NEXT], CORNER]

    def apex(self, edge: cython.int) -> cython.int:
        """The corner before the start of `edge`: in a triangle, the one that it faces."""
        return self.edges[self.edges[edge, PREVIOUS], CORNER]

    def turn(self, first: cython.int, second: cython.int, third: cython.int) -> cython.int:
        """Twice the area between three corners: positive if they run counter-clockwise."""
        x, y = self.edges[first, X], self.edges[first, Y]
        ax, ay = self.edges[second, X] - x, self.edges[second, Y] - y
        bx, by = self.edges[third, X] - x, self.edges[third, Y] - y
        return ax * by - ay * bx

    def flip(self, edge: cython.int) -> cython.bint:
        """Turn `edge` into the other diagonal of its two triangles, if that lies within them."""
        twin = self.edges[edge, TWIN]
        left, right = self.apex(edge), self.apex(twin)
        if (
            self.turn(self.edges[edge, CORNER], right, left) <= 0
            or self.turn(self.end(edge), left, right) <= 0
        ):
            return False
        to_left, from_left = self.edges[edge, NEXT], self.edges[edge, PREVIOUS]
        to_right, from_right = self.edges[twin, NEXT], self.edges[twin, PREVIOUS]
        self.edges[edge, CORNER], self.edges[twin, CORNER] = right, left
        self.close(edge, from_left, to_right)
        self.close(twin, from_right, to_left)
        return True

    def free_corner(self, edge: cython.int) -> cython.int:
        """Flip edges away from the start of the outline's `edge` until that corner can be removed.

        Returns the edge to `contract`, the preceding one or this, or -1 if the corner must stay.
        """
        before = self.preceding(edge)
        while True:
            if self.can_contract(edge, before, self.edges[before, CORNER]):
                return before
            if self.can_contract(edge, edge, self.end(edge)):
                return edge
            flipped = False
            spoke: cython.int = self.edges[self.edges[edge, PREVIOUS], TWIN]
            while spoke >= 0:
                next_spoke = self.edges[self.edges[spoke, PREVIOUS], TWIN]
                if self.flip(spoke):
                    flipped = True
                spoke = next_spoke
            if not flipped:
                return -1

    def can_contract(self, edge: cython.int, collapsed: cython.int, target: cython.int) -> cython.bint:
        """Whether every triangle round the start of `edge`, but that of `collapsed`, survives its move."""
        if self.edges[self.edges[edge, PREVIOUS], TWIN] < 0:  # one triangle: the face behind it takes over
            return collapsed == edge and self.edges[self.edges[edge, NEXT], TWIN] >= 0
        while edge >= 0:
            arriving = self.edges[edge, PREVIOUS]
            if (
                edge != collapsed
                and arriving != collapsed
                and self.turn(target, self.end(edge), self.apex(edge)) <= 0
            ):
                return False
            edge = self.edges[arriving, TWIN]
        return True

    def contract(self, edge: cython.int, collapsed: cython.int) -> cython.int:
        """Remove the corner at the start of `edge`, as `free_corner` advised. Returns the joined edge."""
        before = self.preceding(edge)
        self.rename(edge, self.end(edge) if collapsed == edge else self.edges[before, CORNER])
        ahead, behind = self.edges[collapsed, NEXT], self.edges[collapsed, PREVIOUS]
        spoke, rim = (ahead, behind) if collapsed != edge or behind == before else (behind, ahead)
        self.replace(self.edges[spoke, TWIN], rim)
        self.edges[self.edges[spoke, TWIN], TWIN] = REMOVED
        self.edges[spoke, TWIN] = self.edges[collapsed, TWIN] = REMOVED
        return before if collapsed == edge else edge

    def replace(self, old: cython.int, new: cython.int) -> None:
        self.close(new, self.edges[old, NEXT], self.edges[old, PREVIOUS])

    def make_delaunay(self) -> None:
        """Lawson's flips, which leave the triangles as fat as the outline allows."""
        self.list_inner_edges()
        flipped = True
        while flipped:
            flipped = False
            for index in range(self.inner_count):
                edge = cython.cast(cython.int, self.inner[index])
                if self.breaks_delaunay(edge) and self.flip(edge):
                    flipped = True

    def breaks_delaunay(self, edge: cython.int) -> cython.bint:
        """Whether the angles that face `edge` sum to over 180 degrees: then its sine is negative."""
        start, end = self.edges[edge, CORNER], self.end(edge)
        left, right = self.apex(edge), self.apex(self.edges[edge, TWIN])
        left_cosine = right_cosine = 0.0
        for axis in range(X, Y + 1):
            a, b = self.edges[start, axis], self.edges[end, axis]
            left_cosine += cython.cast(
                cython.double, (a - self.edges[left, axis]) * (b - self.edges[left, axis])
            )
            right_cosine += cython.cast(
                cython.double, (a - self.edges[right, axis]) * (b - self.edges[right, axis])
            )
        return self.turn(start, end, left) * right_cosine + self.turn(end, start, right) * left_cosine < 0

    def merge_faces(self) -> None:
        """Hertel and Mehlhorn's method: drop each edge that convexity does not need, longest first."""
        self.list_inner_edges()
        self.sort_inner_edges()
        for index in range(self.inner_count):
            edge = cython.cast(cython.int, self.inner[index] & 0x7FFFFFFF)
            twin = self.edges[edge, TWIN]
            after_edge, after_twin = self.edges[edge, NEXT], self.edges[twin, NEXT]
            if (
                self.turn(self.apex(edge), self.edges[edge, CORNER], self.end(after_twin)) > 0
                and self.turn(self.apex(twin), self.edges[twin, CORNER], self.end(after_edge)) > 0
                and self.sides(edge) + self.sides(twin) - 2 <= self.most_corners
            ):
                before_edge, before_twin = self.edges[edge, PREVIOUS], self.edges[twin, PREVIOUS]
                self.edges[before_edge, NEXT], self.edges[after_twin, PREVIOUS] = after_twin, before_edge
                self.edges[before_twin, NEXT], self.edges[after_edge, PREVIOUS] = after_edge, before_twin
                self.edges[edge, TWIN] = self.edges[twin, TWIN] = REMOVED

    def list_inner_edges(self) -> None:
        self.inner_count = 0
        for edge in range(self.count):
            if self.edges[edge, TWIN] > edge:
                self.inner[self.inner_count] = edge
                self.inner_count += 1

    def sort_inner_edges(self) -> None:
        """Shell sort, longest first, with each edge's squared length put in the upper half of its entry."""
        for index in range(self.inner_count):
            edge = cython.cast(cython.int, self.inner[index])
            start, end = self.edges[edge, CORNER], self.end(edge)
            east, north = self.edges[end, X] - self.edges[start, X], self.edges[end, Y] - self.edges[start, Y]
            self.inner[index] += cython.cast(cython.longlong, east * east + north * north) << 32
        gap = self.inner_count
        while gap > 1:
            gap = (gap + 1) // 3
            for index in range(gap, self.inner_count):
                entry, place = self.inner[index], index
                while place >= gap and self.inner[place - gap] < entry:
                    self.inner[place] = self.inner[place - gap]
                    place -= gap
                self.inner[place] = entry

    def sides(self, edge: cython.int) -> cython.int:
        count: cython.int = 1
        other: cython.int = self.edges[edge, NEXT]
        while other != edge:
            count, other = count + 1, self.edges[other, NEXT]
        return count
