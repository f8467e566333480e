# cython: infer_types=True
# mypy: warn-return-any=False
"""Stage 0: which triangles form closed solids, so that no ground is made inside them.

Vertices are welded by position, and two triangles that share an edge join into one piece. What is
left of the sides must cancel out, line by line, at each vertex. That closes T-junctions, and keeps
a solid apart from a ramp that ends on its edge. Whatever does not cancel is an opening.
"""

import cython
import numpy as np

if not cython.compiled:
    from swordplay.core.arrays import Bytes, Doubles, Doubles2, Ints, Ints2

IN_LINE = cython.declare(cython.double, 1 - 1e-6)  # the squared cosine of 0.06 degrees
MOST_TRIES = cython.declare(cython.int, 48)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def place(metres: cython.double) -> cython.longlong:
    """In tenths of a millimetre. The offset keeps it positive, and round numbers clear of its steps."""
    return cython.cast(cython.longlong, metres * 10_000 + 10_000_000_000.382)


class Shells:
    def __init__(self, vertices: Doubles2, triangles: Ints2) -> None:
        self.vertices, self.triangles = vertices, triangles
        points, count = vertices.shape[0], triangles.shape[0]
        self.table: Ints = np.full(2 << int(points).bit_length(), -1, np.int32)  # vertices, hashed by place
        self.welded: Ints = np.empty(points, np.int32)  # (vertices,) the first in the same place
        self.sides: Ints = np.empty(3 * count, np.int32)  # 3 × triangle + corner, by their lower vertex
        self.corners: Ints = np.empty(3 * count, np.int32)  # (sides,) the welded vertex that each leaves
        self.first_side: Ints = np.zeros(points + 1, np.int32)
        self.uses: Ints = np.zeros(points, np.int32)  # (vertices,) sides between each and the one in hand
        self.mixed_sides: Ints = np.zeros(points, np.int32)  # their exclusive or: of two, one gives the other
        self.first_end: Ints = np.full(points, -1, np.int32)  # (vertices,) lists of loose ends
        self.next_end: Ints = np.empty(6 * count, np.int32)  # an end is 2 × side, plus 1 where it arrives
        self.paired: Bytes = np.zeros(6 * count, np.uint8)
        self.irregular: Bytes = np.zeros(count, np.uint8)  # (triangles,) has a shared side that is not plain
        self.piece_of: Ints = np.arange(count, dtype=np.int32)  # (triangles,)
        with cython.nogil:
            self.weld()
            self.sort_sides()
            for vertex in range(points):
                self.join_at(cython.cast(cython.int, vertex))
            for same_piece in range(1, -1, -1):
                for vertex in range(points):
                    self.pair_ends(cython.cast(cython.int, vertex), same_piece == 1)
            pieces = self.number_pieces()
        self.boxes: Doubles2 = np.tile(
            [np.inf] * 3 + [-np.inf] * 3, (pieces, 1)
        )  # lowest x y z, highest x y z
        self.volumes: Doubles = np.zeros(pieces)  # above its lowest point; negative if inside out
        self.open_up_to: Doubles = np.full(pieces, -np.inf)  # the height of its highest opening
        with cython.nogil:
            self.measure_boxes()
            self.measure_volumes()
            self.find_openings()

    def weld(self) -> None:
        mask = self.table.shape[0] - 1
        for vertex in range(self.vertices.shape[0]):
            x, y, z = (
                place(self.vertices[vertex, 0]),
                place(self.vertices[vertex, 1]),
                place(self.vertices[vertex, 2]),
            )
            mixed: cython.longlong = x * 73856093 + y * 19349663 + z * 83492791
            slot = (mixed ^ (mixed >> 17) ^ (mixed >> 34)) & mask
            while self.table[slot] >= 0 and not self.is_at(self.table[slot], x, y, z):
                slot = (slot + 1) & mask
            if self.table[slot] < 0:
                self.table[slot] = vertex
            self.welded[vertex] = self.table[slot]

    def is_at(
        self, vertex: cython.int, x: cython.longlong, y: cython.longlong, z: cython.longlong
    ) -> cython.bint:
        return (
            place(self.vertices[vertex, 0]) == x
            and place(self.vertices[vertex, 1]) == y
            and place(self.vertices[vertex, 2]) == z
        )

    def sort_sides(self) -> None:
        """A triangle with two corners in one place, as at the poles of a sphere, has no sides."""
        count = cython.cast(cython.int, self.sides.shape[0])
        for side in range(count):
            self.corners[side] = self.welded[self.triangles[side // 3, side % 3]]
        for side in range(count):
            if not self.is_collapsed(side - side % 3):
                self.first_side[min(self.start(side), self.end(side))] += 1
        for vertex in range(1, self.first_side.shape[0]):
            self.first_side[vertex] += self.first_side[vertex - 1]
        for side in range(count):
            if not self.is_collapsed(side - side % 3):
                lower = min(self.start(side), self.end(side))
                self.first_side[lower] -= 1
                self.sides[self.first_side[lower]] = side

    def is_collapsed(self, first: cython.int) -> cython.bint:
        a, b, c = self.corners[first], self.corners[first + 1], self.corners[first + 2]
        return a == b or b == c or c == a

    def start(self, side: cython.int) -> cython.int:
        return self.corners[side]

    def end(self, side: cython.int) -> cython.int:
        return self.corners[side - 2 if side % 3 == 2 else side + 1]

    def higher(self, side: cython.int) -> cython.int:
        return max(self.start(side), self.end(side))

    def join_at(self, vertex: cython.int) -> None:
        """Join the triangles across each plain edge from `vertex` to a higher one, and note other sides."""
        first, last = self.first_side[vertex], self.first_side[vertex + 1]
        for index in range(first, last):
            side = self.sides[index]
            self.uses[self.higher(side)] += 1
            self.mixed_sides[self.higher(side)] ^= side
        for index in range(first, last):
            side = self.sides[index]
            other = self.mixed_sides[self.higher(side)] ^ side
            if self.uses[self.higher(side)] == 2 and self.start(side) == self.end(other):
                self.join(side, other)
            else:
                self.irregular[side // 3] |= self.uses[self.higher(side)] > 1
                self.add_loose_end(2 * side, self.start(side))
                self.add_loose_end(2 * side + 1, self.end(side))
        for index in range(first, last):
            self.uses[self.higher(self.sides[index])] = self.mixed_sides[self.higher(self.sides[index])] = 0

    def add_loose_end(self, end: cython.int, vertex: cython.int) -> None:
        self.next_end[end] = self.first_end[vertex]
        self.first_end[vertex] = end

    def pair_ends(self, vertex: cython.int, same_piece: cython.bint) -> None:
        """Take out of the vertex's list each side that arrives along a line by which another leaves."""
        end: cython.int = self.first_end[vertex]
        while end >= 0:
            other: cython.int = self.next_end[end]
            for _ in range(MOST_TRIES):
                if other < 0 or self.paired[end]:
                    break
                if self.cancel(end, other) and not (
                    same_piece and self.root(end // 6) != self.root(other // 6)
                ):
                    self.paired[end] = self.paired[other] = True
                    self.join(end // 2, other // 2)
                other = self.next_end[other]
            end = self.next_end[end]

    def cancel(self, end: cython.int, other: cython.int) -> cython.bint:
        if self.paired[other] or end % 2 == other % 2:
            return False
        product: cython.double = 0.0
        first = second = 0.0
        for axis in range(3):
            one: cython.double = (
                self.vertices[self.end(end // 2), axis] - self.vertices[self.start(end // 2), axis]
            )
            two: cython.double = (
                self.vertices[self.end(other // 2), axis] - self.vertices[self.start(other // 2), axis]
            )
            product, first, second = product + one * two, first + one * one, second + two * two
        return product * product >= IN_LINE * first * second

    def join(self, side: cython.int, other: cython.int) -> None:
        one, two = self.root(side // 3), self.root(other // 3)
        self.piece_of[max(one, two)] = min(one, two)

    def root(self, triangle: cython.int) -> cython.int:
        while self.piece_of[triangle] != triangle:
            self.piece_of[triangle] = self.piece_of[self.piece_of[triangle]]
            triangle = self.piece_of[triangle]
        return triangle

    def number_pieces(self) -> cython.int:
        """Until now a triangle has pointed to an earlier one of its piece, or else to itself."""
        count: cython.int = 0
        for triangle in range(self.triangles.shape[0]):
            if self.piece_of[triangle] == triangle:
                self.piece_of[triangle], count = count, count + 1
            else:
                self.piece_of[triangle] = self.piece_of[self.piece_of[triangle]]
        return count

    def measure_boxes(self) -> None:
        for triangle in range(self.triangles.shape[0]):
            piece = self.piece_of[triangle]
            a, b, c = self.triangles[triangle, 0], self.triangles[triangle, 1], self.triangles[triangle, 2]
            for axis in range(3):
                one, two, three = self.vertices[a, axis], self.vertices[b, axis], self.vertices[c, axis]
                self.boxes[piece, axis] = min(self.boxes[piece, axis], one, two, three)
                self.boxes[piece, axis + 3] = max(self.boxes[piece, axis + 3], one, two, three)

    def find_openings(self) -> None:
        for vertex in range(self.vertices.shape[0]):
            end: cython.int = self.first_end[vertex]
            while end >= 0:
                if not self.paired[end]:
                    piece = self.piece_of[end // 6]
                    self.open_up_to[piece] = max(self.open_up_to[piece], self.vertices[vertex, 2])
                end = self.next_end[end]

    def measure_volumes(self) -> None:
        for triangle in range(self.triangles.shape[0]):
            piece = self.piece_of[triangle]
            a, b, c = self.triangles[triangle, 0], self.triangles[triangle, 1], self.triangles[triangle, 2]
            x, y = self.vertices[a, 0], self.vertices[a, 1]
            doubled_area: cython.double = (self.vertices[b, 0] - x) * (self.vertices[c, 1] - y)
            doubled_area -= (self.vertices[b, 1] - y) * (self.vertices[c, 0] - x)
            mean = (self.vertices[a, 2] + self.vertices[b, 2] + self.vertices[c, 2]) / 3
            self.volumes[piece] += doubled_area / 2 * (mean - self.boxes[piece, 2])
