# cython: infer_types=True
# mypy: warn-return-any=False
"""Which triangles form closed solids, so that no ground is made inside them.

Two triangles that have an edge to themselves, and run along it in opposite directions, join into
one piece. The other sides are loose, and must cancel out, line by line, at each vertex. That closes
T-junctions, and keeps a solid apart from a ramp that ends on its edge. Whatever does not cancel is
an opening.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import inf, sqrt

    from swordplay.core.arrays import Bytes, Doubles2, Ints, Ints2
    from swordplay.nav.baking.solids.weld_kernel import Welded

    LOW_X, LOW_Y, LOW_Z, HIGH_X, HIGH_Y, HIGH_Z, OPEN_UP_TO, AREA, MOMENT, COVERED, PIECE_COLUMNS = range(11)
    SAME_PIECE, LID_AND_WALL, OTHER_PAIR, FOOTING = range(4)  # the ranks of pairs of ends
    MOST_ENDS = 128  # loose ones, at one vertex; any more are openings

IN_LINE = cython.declare(cython.double, 1 - 5e-7)  # the cosine of 0.06 degrees
FLUSH = cython.declare(cython.double, 0.01)  # metres


class Shells:
    """`boxes`, `volumes` and `open_up_to` have a row for each piece, and `piece_of` for each triangle."""

    def __init__(self, vertices: Doubles2, triangles: Ints2) -> None:
        welded: Welded = Welded(vertices, triangles)
        self.vertices, self.corners, self.next_side = vertices, welded.corners, welded.next_side
        self.piece_of: Ints = np.empty(triangles.shape[0], np.int32)
        self.loose: Ints = np.empty(3 * triangles.shape[0] + 1, np.int32)  # sides
        with cython.nogil:
            self.join_triangles()
            count = self.renumber(self.piece_of)
        # AREA is as seen from above, less what faces down, and MOMENT is that times its mean height.
        self.pieces: Doubles2 = np.tile([inf] * 3 + [-inf] * 4 + [0.0] * 3, (count, 1))
        self.joined: Ints = np.arange(count, dtype=np.int32)  # (pieces,) a forest, for union and find
        self.first_end: Ints = np.full(vertices.shape[0], -1, np.int32)  # lists of loose ends
        self.next_end: Ints = np.empty(2 * self.loose_count, np.int32)  # 2 × row of `loose`, + 1 if arriving
        self.ends: Ints = np.empty(MOST_ENDS, np.int32)  # at one vertex; -1 once paired
        self.directions: Doubles2 = np.empty((MOST_ENDS, 3))
        with cython.nogil:
            self.measure()
            self.pair_loose_ends()
            count = self.merge_pieces()
        table = np.asarray(self.pieces)[:count]
        self.boxes, self.open_up_to = table[:, :OPEN_UP_TO], table[:, OPEN_UP_TO]
        self.covered = table[:, COVERED]  # the area of all its faces, as seen from above
        self.volumes = table[:, MOMENT] - table[:, AREA] * table[:, LOW_Z]  # negative if inside out

    def shapes(self, eligible: Bytes) -> Any:
        """For each piece, the first of the `eligible` ones that irregular edges join it to, or else -1."""
        shape_of: Ints = np.arange(eligible.shape[0], dtype=np.int32)
        irregular: Bytes = np.zeros(eligible.shape[0], np.uint8)
        with cython.nogil:
            for row in range(self.loose_count):
                side = self.loose[row]
                piece, other = self.piece_of[side >> 2], self.next_side[side]
                for _ in range(MOST_ENDS if eligible[piece] else 0):
                    if other == side:
                        break
                    irregular[piece] = True
                    other_piece = self.piece_of[other >> 2]
                    if eligible[other_piece] and not self.is_footing(side) and not self.is_footing(other):
                        self.join(shape_of, piece, other_piece)
                    other = self.next_side[other]
            for each in range(shape_of.shape[0]):
                shape_of[each] = shape_of[shape_of[each]]
        return np.where(irregular, shape_of, -1)

    def join_triangles(self) -> None:
        self.loose_count = 0
        for triangle in range(self.piece_of.shape[0]):
            first: cython.int = cython.cast(cython.int, 4 * triangle)
            self.piece_of[triangle] = first >> 2
            if self.next_side[first] < 0:
                continue
            for side in range(first, first + 3):
                other = self.next_side[side]
                plain: cython.int = (self.next_side[other] == side) & (
                    self.corners[other] != self.corners[side]
                )
                self.loose[self.loose_count] = side
                self.loose_count += 1 - plain
                if plain & (other < side):
                    self.join(self.piece_of, first >> 2, other >> 2)

    def join(self, forest: Ints, one: cython.int, other: cython.int) -> None:
        one, other = self.root(forest, one), self.root(forest, other)
        forest[max(one, other)] = min(one, other)

    def root(self, forest: Ints, member: cython.int) -> cython.int:
        member = forest[forest[member]]
        while forest[member] != member:
            forest[member] = forest[forest[member]]
            member = forest[member]
        return member

    def renumber(self, forest: Ints) -> cython.int:
        """Give each member the number of its tree. Until now it has pointed to an earlier one, or itself."""
        count: cython.int = 0
        for member in range(forest.shape[0]):
            if forest[member] == member:
                forest[member], count = count, count + 1
            else:
                forest[member] = forest[forest[member]]
        return count

    def measure(self) -> None:
        for triangle in range(self.piece_of.shape[0]):
            piece = self.piece_of[triangle]
            a, b, c = (
                self.corners[4 * triangle],
                self.corners[4 * triangle + 1],
                self.corners[4 * triangle + 2],
            )
            doubled = self.doubled_area(cython.cast(cython.int, triangle))
            heights: cython.double = self.vertices[a, 2] + self.vertices[b, 2] + self.vertices[c, 2]
            self.pieces[piece, AREA] += doubled / 2
            self.pieces[piece, COVERED] += abs(doubled) / 2
            self.pieces[piece, MOMENT] += doubled * heights * (1.0 / 6)
            for axis in range(3):
                one, two, three = self.vertices[a, axis], self.vertices[b, axis], self.vertices[c, axis]
                self.pieces[piece, LOW_X + axis] = min(one, two, three, self.pieces[piece, LOW_X + axis])
                self.pieces[piece, HIGH_X + axis] = max(one, two, three, self.pieces[piece, HIGH_X + axis])

    def pair_loose_ends(self) -> None:
        for end in range(2 * self.loose_count):
            vertex = self.corners[self.loose[end >> 1] + (end & 1)]
            self.next_end[end] = self.first_end[vertex]
            self.first_end[vertex] = end
        for end in range(2 * self.loose_count):
            vertex = self.corners[self.loose[end >> 1] + (end & 1)]
            if self.first_end[vertex] == end:
                self.pair_at(vertex)

    def pair_at(self, vertex: cython.int) -> None:
        """Take out each side that arrives along a line by which another leaves, the likeliest pairs first."""
        count: cython.int = 0
        end: cython.int = self.first_end[vertex]
        while end >= 0:
            if count < MOST_ENDS:
                self.take_end(end, count)
                count += 1
            else:
                self.note_opening(end, vertex)
            end = self.next_end[end]
        for rank in range(FOOTING + 1):
            if not self.pair_by_rank(count, rank):
                break
        for one in range(count):
            if self.ends[one] >= 0:
                self.note_opening(self.ends[one], vertex)

    def take_end(self, end: cython.int, row: cython.int) -> None:
        side = self.loose[end >> 1]
        start, finish = self.corners[side], self.corners[side + 1]
        x = self.vertices[finish, 0] - self.vertices[start, 0]
        y = self.vertices[finish, 1] - self.vertices[start, 1]
        z = self.vertices[finish, 2] - self.vertices[start, 2]
        scale = 1 / sqrt(x * x + y * y + z * z)
        self.directions[row, 0], self.directions[row, 1], self.directions[row, 2] = (
            x * scale,
            y * scale,
            z * scale,
        )
        self.ends[row] = end

    def pair_by_rank(self, count: cython.int, rank: cython.int) -> cython.bint:
        """Returns whether it passed over any pair of a later rank."""
        later: cython.bint = False
        for one in range(count):
            for other in range(one + 1, count):
                if self.ends[one] < 0:
                    break
                if not self.cancel(one, other):
                    continue
                side, other_side = self.loose[self.ends[one] >> 1], self.loose[self.ends[other] >> 1]
                if not self.has_rank(side, other_side, rank):
                    later = True
                    continue
                self.ends[one] = self.ends[other] = -1
                if rank != FOOTING:  # a floor stays apart from what stands on it
                    self.join(self.joined, self.piece_of[side >> 2], self.piece_of[other_side >> 2])
        return later

    def cancel(self, one: cython.int, other: cython.int) -> cython.bint:
        cosine: cython.double = 0.0
        for axis in range(3):
            cosine += self.directions[one, axis] * self.directions[other, axis]
        opposite: cython.int = (self.ends[other] >= 0) & (self.ends[one] ^ self.ends[other])
        return (opposite & (abs(cosine) >= IN_LINE)) != 0

    def has_rank(self, side: cython.int, other: cython.int, rank: cython.int) -> cython.bint:
        if rank == SAME_PIECE:
            return self.piece_of[side >> 2] == self.piece_of[other >> 2]
        if rank == LID_AND_WALL and not (
            self.is_level(side) != self.is_level(other) and (self.is_lid(side) or self.is_lid(other))
        ):
            return False
        return rank == FOOTING or not (self.is_footing(side) or self.is_footing(other))

    def is_lid(self, side: cython.int) -> cython.bint:
        """Whether its triangle is level and faces up."""
        return self.is_level(side) and self.doubled_area(side >> 2) > 0

    def doubled_area(self, triangle: cython.int) -> cython.double:
        """As seen from above."""
        a, b, c = self.corners[4 * triangle], self.corners[4 * triangle + 1], self.corners[4 * triangle + 2]
        x, y = self.vertices[a, 0], self.vertices[a, 1]
        return (self.vertices[b, 0] - x) * (self.vertices[c, 1] - y) - (self.vertices[b, 1] - y) * (
            self.vertices[c, 0] - x
        )

    def is_level(self, side: cython.int) -> cython.bint:
        first = side - (side & 3)
        a, b, c = self.height(first), self.height(first + 1), self.height(first + 2)
        return max(a, b, c) - min(a, b, c) <= FLUSH

    def is_footing(self, side: cython.int) -> cython.bint:
        """Whether a piece rises from this side, on an edge that it shares with a floor and more."""
        piece, other = self.piece_of[side >> 2], self.next_side[side]
        base = self.pieces[piece, LOW_Z] + FLUSH
        if (
            self.next_side[other] == side
            or not max(self.height(side), self.height(side + 1)) <= base < self.pieces[piece, HIGH_Z]
        ):
            return False
        for _ in range(MOST_ENDS):
            if other == side or self.is_level(other):
                break
            other = self.next_side[other]
        return other != side

    def height(self, side: cython.int) -> cython.double:
        return self.vertices[self.corners[side], 2]

    def note_opening(self, end: cython.int, vertex: cython.int) -> None:
        piece = self.piece_of[self.loose[end >> 1] >> 2]
        self.pieces[piece, OPEN_UP_TO] = max(self.pieces[piece, OPEN_UP_TO], self.vertices[vertex, 2])

    def merge_pieces(self) -> cython.int:
        count = self.renumber(self.joined)
        kept: cython.int = 0
        for piece in range(self.joined.shape[0]):
            whole = self.joined[piece]
            for column in range(PIECE_COLUMNS):
                own, so_far = self.pieces[piece, column], self.pieces[whole, column]
                if whole == kept:
                    self.pieces[whole, column] = own
                elif column >= AREA:
                    self.pieces[whole, column] = own + so_far
                else:
                    self.pieces[whole, column] = min(own, so_far) if column < HIGH_X else max(own, so_far)
            kept += whole == kept
        for triangle in range(self.piece_of.shape[0]):
            self.piece_of[triangle] = self.joined[self.piece_of[triangle]]
        return count
