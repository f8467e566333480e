# cython: infer_types=True
"""Stage 0: which triangles form closed solids, so that no ground is made inside them.

Vertices are welded by position. Triangles join into pieces across edges that are run as often one
way as the other. Any other edge is an opening.
"""

import cython
import numpy as np

if not cython.compiled:
    from swordplay.core.arrays import Doubles, Doubles2, Ints, Ints2, Longs2

WELD = 1e-4  # metres


class Shells:
    """A piece is named after its first triangle, whose rows in the arrays describe it."""

    def __init__(self, vertices: Doubles2, triangles: Ints2) -> None:
        self.vertices, self.triangles = vertices, triangles
        points, count = vertices.shape[0], triangles.shape[0]
        # The offset keeps round numbers away from the places where rounding changes.
        self.places: Longs2 = np.floor(np.asarray(vertices) / WELD + 0.382).astype(np.int64)
        self.table: Ints = np.full(2 << int(points).bit_length(), -1, np.int32)  # vertices, hashed by place
        self.welded: Ints = np.empty(points, np.int32)  # (vertices,) the first in the same place
        self.sides: Ints = np.empty(3 * count, np.int32)  # 3 × triangle + corner, by their lower vertex
        self.first_side: Ints = np.zeros(points + 1, np.int32)
        self.balance: Ints = np.zeros(points, np.int32)  # (vertices,) sides to each, less those from it
        self.met: Ints = np.full(points, -1, np.int32)  # (vertices,) a triangle that has a side to each
        self.piece_of: Ints = np.arange(count, dtype=np.int32)  # (triangles,)
        self.boxes: Doubles2 = np.empty((count, 6))  # (pieces, lowest x y z, highest x y z)
        self.volumes: Doubles = np.zeros(count)  # (pieces,) above its lowest point; negative if inside out
        self.open_up_to: Doubles = np.full(count, -np.inf)  # (pieces,) the height of its highest opening
        with cython.nogil:
            self.weld()
            self.sort_sides()
            for vertex in range(points):
                self.join_at(cython.cast(cython.int, vertex))
            self.measure()

    def weld(self) -> None:
        mask = self.table.shape[0] - 1
        for vertex in range(self.vertices.shape[0]):
            x, y, z = self.places[vertex, 0], self.places[vertex, 1], self.places[vertex, 2]
            mixed: cython.longlong = x * 73856093 + y * 19349663 + z * 83492791
            slot: cython.int = (mixed ^ (mixed >> 17) ^ (mixed >> 34)) & mask
            while self.table[slot] >= 0:
                other = self.table[slot]
                if self.places[other, 0] == x and self.places[other, 1] == y and self.places[other, 2] == z:
                    break
                slot = (slot + 1) & mask
            if self.table[slot] < 0:
                self.table[slot] = vertex
            self.welded[vertex] = self.table[slot]

    def sort_sides(self) -> None:
        count = cython.cast(cython.int, self.sides.shape[0])
        for side in range(count):
            self.first_side[min(self.start(side), self.end(side))] += 1
        for vertex in range(1, self.first_side.shape[0]):
            self.first_side[vertex] += self.first_side[vertex - 1]
        for side in range(count):
            lower = min(self.start(side), self.end(side))
            self.first_side[lower] -= 1
            self.sides[self.first_side[lower]] = side

    def start(self, side: cython.int) -> cython.int:
        return self.welded[self.triangles[side // 3, side % 3]]

    def end(self, side: cython.int) -> cython.int:
        return self.welded[self.triangles[side // 3, (side + 1) % 3]]

    def join_at(self, vertex: cython.int) -> None:
        """Deal with the edges between `vertex` and higher ones."""
        first, last = self.first_side[vertex], self.first_side[vertex + 1]
        for index in range(first, last):
            start, end = self.start(self.sides[index]), self.end(self.sides[index])
            self.balance[max(start, end)] += 1 if start < end else -1 if start > end else 0
            self.met[max(start, end)] = self.sides[index] // 3
        for index in range(first, last):
            triangle = self.sides[index] // 3
            far = max(self.start(self.sides[index]), self.end(self.sides[index]))
            if self.balance[far]:
                height = max(self.vertices[vertex, 2], self.vertices[far, 2])
                self.open_up_to[triangle] = max(self.open_up_to[triangle], height)
            elif far != vertex:
                one, other = self.root(triangle), self.root(self.met[far])
                self.piece_of[max(one, other)] = min(one, other)
        for index in range(first, last):
            self.balance[max(self.start(self.sides[index]), self.end(self.sides[index]))] = 0

    def root(self, triangle: cython.int) -> cython.int:
        while self.piece_of[triangle] != triangle:
            self.piece_of[triangle] = self.piece_of[self.piece_of[triangle]]
            triangle = self.piece_of[triangle]
        return triangle

    def measure(self) -> None:
        for triangle in range(self.triangles.shape[0]):
            piece = self.piece_of[triangle] = self.piece_of[self.piece_of[triangle]]
            self.open_up_to[piece] = max(self.open_up_to[piece], self.open_up_to[triangle])
            a, b, c = self.triangles[triangle, 0], self.triangles[triangle, 1], self.triangles[triangle, 2]
            for axis in range(3):
                low: cython.double = min(
                    self.vertices[a, axis], self.vertices[b, axis], self.vertices[c, axis]
                )
                high: cython.double = max(
                    self.vertices[a, axis], self.vertices[b, axis], self.vertices[c, axis]
                )
                self.boxes[triangle, axis], self.boxes[triangle, axis + 3] = low, high
                self.boxes[piece, axis] = min(self.boxes[piece, axis], low)
                self.boxes[piece, axis + 3] = max(self.boxes[piece, axis + 3], high)
        for triangle in range(self.triangles.shape[0]):
            piece = self.piece_of[triangle]
            a, b, c = self.triangles[triangle, 0], self.triangles[triangle, 1], self.triangles[triangle, 2]
            x, y = self.vertices[a, 0], self.vertices[a, 1]
            doubled_area: cython.double = (self.vertices[b, 0] - x) * (self.vertices[c, 1] - y)
            doubled_area -= (self.vertices[b, 1] - y) * (self.vertices[c, 0] - x)
            mean = (self.vertices[a, 2] + self.vertices[b, 2] + self.vertices[c, 2]) / 3
            self.volumes[piece] += doubled_area / 2 * (mean - self.boxes[piece, 2])
