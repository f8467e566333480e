# cython: infer_types=True
# mypy: warn-return-any=False
"""Welding vertices by position, and finding the triangles that share each edge.

A side is numbered 4 × triangle + corner, and runs from that corner to the next. The fourth corner
repeats the first, so that a side always ends at `corners[side + 1]`.
"""

import cython
import numpy as np

if not cython.compiled:
    from swordplay.core.arrays import Doubles2, Ints, Ints2


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def place(metres: cython.double) -> cython.longlong:
    """In tenths of a millimetre. The offset keeps it positive, and round numbers clear of its steps."""
    return cython.cast(cython.longlong, metres * 10_000 + 10_000_000_000.382)


class Welded:
    def __init__(self, vertices: Doubles2, triangles: Ints2) -> None:
        self.corners: Ints = np.empty(4 * triangles.shape[0], np.int32)  # the first vertex in each place
        # The next side round the ring of those on the same edge. A triangle with two corners in one
        # place, as at the poles of a sphere, has -1.
        self.next_side: Ints = np.empty(4 * triangles.shape[0], np.int32)
        first_at: Ints = np.empty(vertices.shape[0], np.int32)
        self.weld(vertices, first_at)
        self.find_rings(self.sort_sides(triangles, first_at), first_at)

    def weld(self, vertices: Doubles2, first_at: Ints) -> None:
        """A hash table, whose first try keeps the vertices within a few metres on one page of memory."""
        table: Ints = np.full(1 << int(vertices.shape[0] * 3 // 2).bit_length(), -1, np.int32)
        mask: cython.longlong = table.shape[0] - 1
        with cython.nogil:
            for vertex in range(vertices.shape[0]):
                x, y, z = place(vertices[vertex, 0]), place(vertices[vertex, 1]), place(vertices[vertex, 2])
                mixed: cython.longlong = x * 73856093 + y * 19349663 + z * 83492791
                mixed ^= (mixed >> 17) ^ (mixed >> 34)
                page: cython.longlong = (x >> 14) * 7919 + (y >> 14) * 104729 + (z >> 14) * 1299709
                slot: cython.longlong = (page * 389 + (mixed & 1023)) & mask
                other: cython.int = table[slot]
                while other >= 0 and (
                    (place(vertices[other, 0]) ^ x)
                    | (place(vertices[other, 1]) ^ y)
                    | (place(vertices[other, 2]) ^ z)
                ):
                    slot = (slot + ((mixed >> 10) | 1)) & mask
                    other = table[slot]
                first_at[vertex] = table[slot] = other if other >= 0 else vertex

    def sort_sides(self, triangles: Ints2, first_at: Ints) -> Ints:
        """A counting sort, by the lower of their two vertices."""
        starts: Ints = np.zeros(first_at.shape[0] + 1, np.int32)
        order: Ints = np.empty(3 * triangles.shape[0], np.int32)
        corners: Ints = self.corners
        with cython.nogil:
            for triangle in range(triangles.shape[0]):
                a, b, c = (
                    first_at[triangles[triangle, 0]],
                    first_at[triangles[triangle, 1]],
                    first_at[triangles[triangle, 2]],
                )
                first = 4 * triangle
                corners[first], corners[first + 1], corners[first + 2], corners[first + 3] = a, b, c, a
                whole: cython.int = (a != b) & (b != c) & (c != a)
                for side in range(first, first + 3):
                    self.next_side[side] = side if whole else -1
                    starts[min(corners[side], corners[side + 1]) + 1] += whole
            for vertex in range(1, starts.shape[0]):
                starts[vertex] += starts[vertex - 1]
            for triangle in range(triangles.shape[0]):
                if self.next_side[4 * triangle] >= 0:
                    for side in range(4 * triangle, 4 * triangle + 3):
                        lower = min(corners[side], corners[side + 1])
                        order[starts[lower]] = side
                        starts[lower] += 1
        return order[: starts[starts.shape[0] - 1]]

    def find_rings(self, order: Ints, latest: Ints) -> None:
        """In that order, the latest side with the same higher vertex is on the same edge, if any is."""
        corners: Ints = self.corners
        with cython.nogil:
            if order.shape[0]:
                latest[:] = order[0]
            for row in range(order.shape[0]):
                side = order[row]
                start, end = corners[side], corners[side + 1]
                other = latest[max(start, end)]
                latest[max(start, end)] = side
                # Arithmetic, because a branch here could not be predicted. A ring of one stays so.
                same: cython.int = (min(corners[other], corners[other + 1]) == min(start, end)) & (
                    max(corners[other], corners[other + 1]) == max(start, end)
                )
                other = side + same * (other - side)
                self.next_side[side] = self.next_side[other]
                self.next_side[other] = side
