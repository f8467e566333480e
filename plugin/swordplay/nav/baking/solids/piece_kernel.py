# cython: infer_types=True
# mypy: warn-return-any=False
"""Which triangles are connected: as groups, through any vertex, and as pieces, through plain edges."""

from typing import Any

import cython
import numpy as np

from swordplay.nav.baking.solids.weld_kernel import find_rings, weld

if not cython.compiled:
    from math import inf

    from swordplay.core.arrays import Bytes, Doubles2, Ints, Ints2


class Forest:
    """Union and find. Each member points to an earlier one, or to itself."""

    def __init__(self, parents: Ints) -> None:
        self.parents = parents

    def root(self, member: cython.int) -> cython.int:
        member = self.parents[self.parents[member]]
        while self.parents[member] != member:
            self.parents[member] = self.parents[self.parents[member]]
            member = self.parents[member]
        return member

    def join(self, one: cython.int, other: cython.int) -> None:
        one, other = self.root(one), self.root(other)
        self.parents[max(one, other)] = min(one, other)

    def number_trees(self) -> cython.int:
        """Replace each member's parent with the number of its tree. Returns how many there are."""
        count: cython.int = 0
        for member in range(self.parents.shape[0]):
            if self.parents[member] == member:
                self.parents[member], count = count, count + 1
            else:
                self.parents[member] = self.parents[self.parents[member]]
        return count


class Groups:
    """They are quick to find, and no solid is taller than its group. Most of a level's detail is low."""

    def __init__(self, vertices: Doubles2, triangles: Ints2) -> None:
        self.triangles = triangles
        first_at = weld(vertices)
        self.first_at: Ints = first_at
        forest: Forest = Forest(first_at.copy())
        with cython.nogil:
            for triangle in range(triangles.shape[0]):
                a, b = forest.root(triangles[triangle, 0]), forest.root(triangles[triangle, 1])
                c = forest.root(triangles[triangle, 2])
                forest.parents[a] = forest.parents[b] = forest.parents[c] = min(a, b, c)
            count = forest.number_trees()
        group_of: Ints = forest.parents
        ranges: Doubles2 = np.full((count, 2), (inf, -inf))
        with cython.nogil:
            for vertex in range(vertices.shape[0]):
                group, z = group_of[vertex], vertices[vertex, 2]
                if z < ranges[group, 0]:
                    ranges[group, 0] = z
                if z > ranges[group, 1]:
                    ranges[group, 1] = z
        self.group_of = np.asarray(group_of)  # (vertices,)
        self.heights = np.subtract(ranges[:, 1], ranges[:, 0])  # (groups,) metres

    def select(self, height: cython.double) -> tuple[Any, Any, Any]:
        """The triangles of the groups that are at least `height` tall, and four welded corners for each.

        One with two corners in one place, as at the poles of a sphere, is listed apart, and last.
        """
        is_tall: Bytes = (self.heights >= height).view(np.uint8)
        group_of: Ints = self.group_of
        chosen: Ints = np.empty(self.triangles.shape[0], np.int32)
        corners: Ints2 = np.empty((self.triangles.shape[0], 4), np.int32)
        collapsed: Ints = np.empty(self.triangles.shape[0], np.int32)
        count: cython.Py_ssize_t = 0
        collapsed_count: cython.Py_ssize_t = 0
        with cython.nogil:
            for triangle in range(self.triangles.shape[0]):
                if is_tall[group_of[self.triangles[triangle, 0]]]:
                    for corner in range(4):
                        corners[count, corner] = self.first_at[self.triangles[triangle, corner % 3]]
                    a, b, c = corners[count, 0], corners[count, 1], corners[count, 2]
                    is_whole: cython.int = (a != b) & (b != c) & (c != a)
                    chosen[count] = collapsed[collapsed_count] = triangle
                    count, collapsed_count = count + is_whole, collapsed_count + 1 - is_whole
        return (
            np.asarray(chosen)[:count],
            np.asarray(corners)[:count],
            np.asarray(collapsed)[:collapsed_count],
        )


class Pieces:
    """Two triangles join if they have an edge to themselves, and run along it in opposite directions."""

    def __init__(self, corners: Ints) -> None:
        next_side: Ints = find_rings(corners)
        loose: Ints = np.empty(corners.shape[0] * 3 // 4, np.int32)
        forest: Forest = Forest(np.arange(corners.shape[0] // 4, dtype=np.int32))
        loose_count: cython.Py_ssize_t = 0
        side: cython.int
        with cython.nogil:
            for triangle in range(forest.parents.shape[0]):
                for side in range(4 * triangle, 4 * triangle + 3):
                    other = next_side[side]
                    plain: cython.int = (next_side[other] == side) & (corners[other] != corners[side])
                    loose[loose_count] = side
                    loose_count += 1 - plain
                    if plain & (other < side):
                        forest.join(side >> 2, other >> 2)
            self.count = forest.number_trees()
        self.piece_of = forest.parents  # (triangles,)
        self.next_side = next_side  # (sides,) round the ring of those on one edge
        self.loose = loose[:loose_count]  # the sides that join nothing
