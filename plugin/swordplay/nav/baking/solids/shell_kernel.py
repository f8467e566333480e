# cython: infer_types=True
# mypy: warn-return-any=False
"""Which triangles form closed solids, so that no ground is made inside them.

The loose sides of the pieces must cancel out, line by line, at each vertex, and those that do join
their pieces. That closes T-junctions, and keeps a solid apart from a ramp that ends on its edge.
Whatever does not cancel is an opening.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import inf

    from swordplay.core.arrays import Bytes, Doubles2, Ints
    from swordplay.nav.baking.solids.piece_kernel import Forest, Pieces

    LOW_X, LOW_Y, LOW_Z, HIGH_X, HIGH_Y, HIGH_Z, OPEN_UP_TO, AREA, MOMENT, COVERED, PIECE_COLUMNS = range(11)
    SAME_PIECE, LID_AND_WALL, OTHER_PAIR, STACKED, FOOTING = range(5)  # the ranks of pairs of ends
    IS_LEVEL, IS_LID, IS_FOOTING = 1, 2, 4  # bits of `traits`
    LEAVING, ARRIVING = range(2)  # the kinds of end
    SQUARED_LENGTH = 3  # in `directions`, after x, y and z
    MOST_ENDS = 64  # loose ones of each kind, at one vertex; any more are openings
    MOST_PAIRS = MOST_ENDS * MOST_ENDS

IN_LINE = cython.declare(cython.double, 1 - 1e-6)  # the squared cosine of 0.06 degrees
SLAB = cython.declare(cython.double, 4.0)  # a prop's corner rises this many times the depth of one beneath
FLUSH = cython.declare(cython.double, 0.01)  # metres


class Shells:
    """`boxes`, `volumes` and `open_up_to` have a row for each piece, and `piece_of` for each triangle."""

    def __init__(self, vertices: Doubles2, corners: Any) -> None:
        """`corners` are as `Groups.select` gives them."""
        self.vertices, self.corners = vertices, corners.ravel()
        pieces: Pieces = Pieces(self.corners)
        self.piece_of, self.next_side, self.loose = pieces.piece_of, pieces.next_side, pieces.loose
        # AREA is as seen from above, less what faces down, and MOMENT is that times its mean height.
        self.pieces: Doubles2 = np.empty((pieces.count, PIECE_COLUMNS))
        self.joined: Forest = Forest(np.arange(pieces.count, dtype=np.int32))
        self.traits: Bytes = np.empty(self.loose.shape[0], np.uint8)  # (loose,)
        # An end is numbered 2 × its row of `loose` + its kind. Each vertex has a list of them.
        self.first_end: Ints = np.full(vertices.shape[0], -1, np.int32)
        self.next_end: Ints = np.empty(2 * self.loose.shape[0], np.int32)
        # The ends at one vertex, by kind. They hold rows of `loose`, or -1 once paired.
        self.counts = [0, 0]
        self.ends = [[0] * MOST_ENDS for _ in range(2)]
        self.directions = [[[0.0] * 4 for _ in range(MOST_ENDS)] for _ in range(2)]
        self.pairs: Ints = np.empty(5 * MOST_PAIRS, np.int32)  # by rank, each with two ends as digits
        self.pair_counts = [0] * 5
        with cython.nogil:
            self.measure()
            self.pair_loose_ends()
            count = self.merge_pieces()
        table = np.asarray(self.pieces)[:count]
        self.boxes, self.open_up_to = table[:, :OPEN_UP_TO], table[:, OPEN_UP_TO]
        self.covered = table[:, COVERED]  # the area of all its faces, as seen from above
        self.volumes = table[:, MOMENT] - table[:, AREA] * table[:, LOW_Z]  # negative if inside out

    def shapes(self, eligible: Bytes) -> Any:
        """For each piece, the shape into which irregular edges join the `eligible` ones, or else -1."""
        shapes: Forest = Forest(np.arange(eligible.shape[0], dtype=np.int32))
        irregular: Bytes = np.zeros(eligible.shape[0], np.uint8)
        with cython.nogil:
            for row in range(self.loose.shape[0]):
                side = self.loose[row]
                piece, other = self.piece_of[side >> 2], self.next_side[side]
                for _ in range(2 * MOST_ENDS if eligible[piece] else 0):
                    if other == side:
                        break
                    irregular[piece] = True
                    other_piece = self.piece_of[other >> 2]
                    if (
                        other_piece != piece
                        and eligible[other_piece]
                        and not (self.is_footing(side) or self.is_footing(other))
                    ):
                        shapes.join(piece, other_piece)
                    other = self.next_side[other]
            shapes.number_trees()
        return np.where(irregular, shapes.parents, -1)

    def twins(self) -> Any:
        """For each triangle, an earlier one with the same corners the other way round, or else -1."""
        twin_of: Ints = np.full(self.piece_of.shape[0], -1, np.int32)
        for triangle in range(twin_of.shape[0]):
            side: cython.int = 4 * triangle
            other: cython.int = self.next_side[side]
            for _ in range(2 * MOST_ENDS):
                if other == side:
                    break
                apex = self.corners[other - 1 if other & 3 else other + 2]
                if (
                    (apex == self.corners[side + 2])
                    & (self.corners[other] != self.corners[side])
                    & (other < side)
                ):
                    twin_of[triangle] = other >> 2
                other = self.next_side[other]
        return np.asarray(twin_of)

    def measure(self) -> None:
        for row in range(self.pieces.shape[0]):
            for column in range(PIECE_COLUMNS):
                self.pieces[row, column] = inf if column < HIGH_X else -inf if column < AREA else 0.0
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
        for row in range(self.loose.shape[0]):
            self.traits[row] = self.traits_of(self.loose[row])
        for end in range(self.next_end.shape[0]):
            vertex = self.corners[self.loose[end >> 1] + (end & 1)]
            self.next_end[end] = self.first_end[vertex]
            self.first_end[vertex] = end
        for end in range(self.next_end.shape[0]):
            vertex = self.corners[self.loose[end >> 1] + (end & 1)]
            if self.first_end[vertex] == end:
                self.pair_at(vertex)

    def traits_of(self, side: cython.int) -> cython.int:
        """A lid is level and faces up."""
        traits: cython.int = IS_FOOTING if self.is_footing(side) else 0
        if self.is_level(side):
            traits |= IS_LEVEL | (IS_LID if self.doubled_area(side >> 2) > 0 else 0)
        return traits

    def pair_at(self, vertex: cython.int) -> None:
        """Take out each side that arrives along a line by which another leaves."""
        self.take_ends(vertex)
        self.list_pairs()
        self.cancel_pairs()
        for kind in range(2):
            for index in range(self.counts[kind]):
                if self.ends[kind][index] >= 0:
                    self.note_opening(self.ends[kind][index], vertex)

    def take_ends(self, vertex: cython.int) -> None:
        self.counts[LEAVING] = self.counts[ARRIVING] = 0
        end: cython.int = self.first_end[vertex]
        while end >= 0:
            row, kind, index = end >> 1, end & 1, self.counts[end & 1]
            end = self.next_end[end]
            if index == MOST_ENDS:
                self.note_opening(row, vertex)
                continue
            far = self.corners[self.loose[row] + 1 - kind]
            squared_length: cython.double = 0.0
            for axis in range(3):
                length = self.vertices[far, axis] - self.vertices[vertex, axis]
                self.directions[kind][index][axis] = length
                squared_length += length * length
            self.directions[kind][index][SQUARED_LENGTH] = squared_length
            self.ends[kind][index], self.counts[kind] = row, index + 1

    def list_pairs(self) -> None:
        """Those that are in line."""
        for leaving in range(self.counts[LEAVING]):
            least = IN_LINE * self.directions[LEAVING][leaving][SQUARED_LENGTH]
            for arriving in range(self.counts[ARRIVING]):
                along: cython.double = 0.0
                for axis in range(3):
                    along += (
                        self.directions[LEAVING][leaving][axis] * self.directions[ARRIVING][arriving][axis]
                    )
                if along * along >= least * self.directions[ARRIVING][arriving][SQUARED_LENGTH]:
                    self.add_pair(leaving, arriving)

    def add_pair(self, leaving: cython.int, arriving: cython.int) -> None:
        rank: cython.int = self.rank(self.ends[LEAVING][leaving], self.ends[ARRIVING][arriving])
        one, other = self.directions[LEAVING][leaving][2], self.directions[ARRIVING][arriving][2]
        if rank == OTHER_PAIR and 0 < -SLAB * min(one, other) < max(one, other):
            rank = STACKED  # the corner of a prop, and that of a slab beneath it
        self.pairs[rank * MOST_PAIRS + self.pair_counts[rank]] = leaving * MOST_ENDS + arriving
        self.pair_counts[rank] += 1

    def cancel_pairs(self) -> None:
        """The likeliest go first."""
        for rank in range(FOOTING + 1):
            for pair in range(rank * MOST_PAIRS, rank * MOST_PAIRS + self.pair_counts[rank]):
                self.cancel(self.pairs[pair] // MOST_ENDS, self.pairs[pair] % MOST_ENDS, rank)
            self.pair_counts[rank] = 0

    def rank(self, one: cython.int, other: cython.int) -> cython.int:
        if self.piece_at(one) == self.piece_at(other):
            return SAME_PIECE
        either: cython.int = self.traits[one] | self.traits[other]
        if either & IS_FOOTING:
            return FOOTING
        differences: cython.int = self.traits[one] ^ self.traits[other]
        if differences == IS_LID:  # a lid, and the base of what stands on it
            return STACKED
        return LID_AND_WALL if differences & IS_LEVEL and either & IS_LID else OTHER_PAIR

    def cancel(self, leaving: cython.int, arriving: cython.int, rank: cython.int) -> None:
        one, other = self.ends[LEAVING][leaving], self.ends[ARRIVING][arriving]
        if min(one, other) >= 0:
            self.ends[LEAVING][leaving] = self.ends[ARRIVING][arriving] = -1
            if SAME_PIECE < rank < FOOTING:  # a floor stays apart from what stands on it
                self.joined.join(self.piece_at(one), self.piece_at(other))

    def piece_at(self, row: cython.int) -> cython.int:
        """That of a row of `loose`."""
        return self.piece_of[self.loose[row] >> 2]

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
        for _ in range(2 * MOST_ENDS):
            if other == side or self.is_level(other):
                break
            other = self.next_side[other]
        return other != side

    def height(self, side: cython.int) -> cython.double:
        return self.vertices[self.corners[side], 2]

    def note_opening(self, row: cython.int, vertex: cython.int) -> None:
        piece = self.piece_at(row)
        self.pieces[piece, OPEN_UP_TO] = max(self.pieces[piece, OPEN_UP_TO], self.vertices[vertex, 2])

    def merge_pieces(self) -> cython.int:
        count = self.joined.number_trees()
        kept: cython.int = 0
        for piece in range(self.pieces.shape[0]):
            whole = self.joined.parents[piece]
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
            self.piece_of[triangle] = self.joined.parents[self.piece_of[triangle]]
        return count
