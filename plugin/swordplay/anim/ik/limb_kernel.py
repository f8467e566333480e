"""Moves the joints of a block of poses that are already matrices: two-bone IK, and turns along a chain.

Each correction is a rigid motion of one group of nodes (see `chains`), so no bone changes its length.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

from swordplay.anim.pose import soa_layout

if not cython.compiled:
    from math import sqrt

    from swordplay.anim.ik.block import (
        END,
        LANES,
        MIDDLE,
        TOP,
        ChainRef,
        Components,
        Vector,
        W,
        clamp,
        set_rotation,
        set_vector,
        vector_at,
    )
    from swordplay.anim.ik.vectors import arc, dot, minus, norm, plus
    from swordplay.anim.pose.soa_layout import Pack, Vectorised, part

    JOINT, FIRST, DRAWN_END, LAST_END = range(4)  # the columns of `groups`

TINY = cython.declare(cython.double, 1e-12)
# The share of its bend that a limb may give up. The joint of one that straightens fully snaps.
STRAIGHTENING = cython.declare(cython.double, 0.9)


def measure(limb: ChainRef, count: cython.Py_ssize_t) -> Vectorised:
    lane: cython.Py_ssize_t
    for lane in range(count):
        top: Vector = vector_at(limb.joints[TOP], lane)
        middle: Vector = vector_at(limb.joints[MIDDLE], lane)
        end: Vector = vector_at(limb.joints[END], lane)
        limb.upper[lane], limb.lower[lane] = norm(minus(middle, top)), norm(minus(end, middle))
        span: cython.double = norm(minus(end, top))
        limb.reach[lane] = span + STRAIGHTENING * (limb.upper[lane] + limb.lower[lane] - span)
    return 0


def reach(limb: ChainRef, bend: Vector, count: cython.Py_ssize_t) -> Vectorised:
    """Find the turns that put a measured limb's end as near to its goal as it can go, by the law of cosines.

    The middle joint stays on the side where it is, and leans towards `bend` as it goes further out.
    """
    lane: cython.Py_ssize_t
    for lane in range(count):
        top: Vector = vector_at(limb.joints[TOP], lane)
        upper: Vector = minus(vector_at(limb.joints[MIDDLE], lane), top)
        span: Vector = minus(vector_at(limb.joints[END], lane), top)
        way: Vector = minus(vector_at(limb.goal, lane), top)
        first, second = limb.upper[lane], limb.lower[lane]
        wanted: cython.double = norm(way) + TINY
        way = plus((0, 0, 0), way, 1 / wanted)
        shortest: cython.double = max(first - second, second - first, 0.1 * first)
        distance: cython.double = clamp(wanted, shortest, limb.reach[lane]) + TINY
        along: cython.double = (first * first - second * second + distance * distance) / (2 * distance)
        out: cython.double = sqrt(max(first * first - along * along, 0))
        side: Vector = plus(upper, span, -dot(upper, span) / (dot(span, span) + TINY))
        side = plus(side, bend, 0.5 * max(out - norm(side), 0))
        side = plus(side, way, -dot(side, way))
        new_upper: Vector = plus(plus((0, 0, 0), way, along), side, out / (norm(side) + TINY))
        new_lower: Vector = minus(plus((0, 0, 0), way, distance), new_upper)
        set_rotation(limb.turns[TOP], lane, arc(upper, new_upper, first * first))
        set_rotation(limb.turns[MIDDLE], lane, arc(minus(span, upper), new_lower, second * second))
    return 0


def to_motions(
    motions: Pack, chain: ChainRef, link: cython.Py_ssize_t, count: cython.Py_ssize_t
) -> Vectorised:
    """Fill `motions` with the matrices that turn one link about its joint, entry by entry.

    The joint ends at the chain's `goal`, which then moves on to where the link carries the next joint.
    """
    lane: cython.Py_ssize_t
    following: cython.Py_ssize_t = min(link + 1, END)
    for lane in range(count):
        x, y, z = vector_at(chain.turns[link], lane)
        w: cython.double = chain.turns[link][W][lane]
        two: cython.double = 2 / (x * x + y * y + z * z + w * w)
        right: Vector = (1 - two * (y * y + z * z), two * (x * y + z * w), two * (x * z - y * w))
        ahead: Vector = (two * (x * y - z * w), 1 - two * (x * x + z * z), two * (y * z + x * w))
        up: Vector = (two * (x * z + y * w), two * (y * z - x * w), 1 - two * (x * x + y * y))
        x, y, z = vector_at(chain.joints[link], lane)
        origin: Vector = plus(plus(plus(vector_at(chain.goal, lane), right, -x), ahead, -y), up, -z)
        x, y, z = vector_at(chain.joints[following], lane)
        set_vector(chain.goal, lane, plus(plus(plus(origin, right, x), ahead, y), up, z))
        set_row(motions, 0, lane, right)
        set_row(motions, 1, lane, ahead)
        set_row(motions, 2, lane, up)
        set_row(motions, 3, lane, origin)
    return 0


def set_row(motions: Pack, row: cython.Py_ssize_t, lane: cython.Py_ssize_t, vector: Vector) -> None:
    at: cython.Py_ssize_t = 4 * row * LANES + lane
    motions[at], motions[at + LANES], motions[at + 2 * LANES] = vector


def by_lane(matrices: Pack, entries: Pack) -> Vectorised:
    """Gather each lane's matrix, which `to_motions` wrote entry by entry."""
    lane: cython.Py_ssize_t
    entry: cython.Py_ssize_t
    for lane in range(LANES):
        for entry in range(16):
            matrices[16 * lane + entry] = entries[entry * LANES + lane]
    return 0


def transform(matrix: Pack, motion: Pack) -> None:
    """matrix = matrix @ motion"""
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for row in range(4):
        x, y, z, w = matrix[4 * row], matrix[4 * row + 1], matrix[4 * row + 2], matrix[4 * row + 3]
        for column in range(4):
            matrix[4 * row + column] = (x * motion[column] + y * motion[4 + column]) + (
                z * motion[8 + column] + w * motion[12 + column]
            )


class Limbs:
    """The poses of the block's characters, one in each of its first `count` lanes."""

    def __init__(self, chains: Any) -> None:
        self.groups = chains.groups
        self.members = chains.members
        self.rows = np.zeros(LANES, np.int32)  # by lane
        self.count = 0
        self.entries = entries = soa_layout.aligned(1, 1, 16 * LANES)
        entries[0, 0] = np.eye(4).repeat(LANES)  # the last column is never written again
        self.motions = motions = soa_layout.aligned(1, LANES, 16)
        self.flat_motions = motions.reshape(1, 1, -1)

    def attach(self, matrices: Any) -> None:
        self.matrices = matrices  # (rows, nodes, 16)

    def add(self, row: cython.int, every_node: cython.bint) -> None:
        self.rows[self.count] = row
        self.count += 1
        self.last_column = LAST_END if every_node else DRAWN_END

    def position(self, lane: cython.Py_ssize_t, node: cython.int) -> Vector:
        matrix = part(self.matrices, self.rows[lane], node)
        return matrix[12], matrix[13], matrix[14]

    def read_direction(self, vectors: Components, node: cython.int, local: Vector) -> None:
        """A vector in a node's own space, in the body's."""
        lane: cython.Py_ssize_t
        for lane in range(self.count):
            matrix = part(self.matrices, self.rows[lane], node)
            direction: Vector = plus((0, 0, 0), (matrix[0], matrix[1], matrix[2]), local[0])
            direction = plus(direction, (matrix[4], matrix[5], matrix[6]), local[1])
            set_vector(vectors, lane, plus(direction, (matrix[8], matrix[9], matrix[10]), local[2]))

    def read(self, vectors: Components, node: cython.int) -> None:
        lane: cython.Py_ssize_t
        for lane in range(self.count):
            set_vector(vectors, lane, self.position(lane, node))

    def read_chain(self, chain: ChainRef, group: cython.int, links: cython.int) -> None:
        link: cython.int
        for link in range(links):
            self.read(chain.joints[link], self.groups[group + link, JOINT])

    def raise_body(self, lane: cython.Py_ssize_t, height: cython.double) -> None:
        index: cython.int
        rise: cython.float = height
        for index in range(self.groups[0, FIRST], self.groups[0, self.last_column]):
            self.matrices[self.rows[lane], self.members[index], 14] += rise

    def fasten(self, lane: cython.Py_ssize_t, node: cython.int, local: Pack, parent: cython.int) -> None:
        """Put a node at `local` in the space of another."""
        entry: cython.Py_ssize_t
        matrix = part(self.matrices, self.rows[lane], node)
        for entry in range(16):
            matrix[entry] = local[entry]
        transform(matrix, part(self.matrices, self.rows[lane], parent))

    def move_chain(self, chain: ChainRef, group: cython.int, links: cython.int) -> Vectorised:
        """Give each link its turn. The chain's `goal` is used up."""
        lane: cython.Py_ssize_t
        link: cython.Py_ssize_t
        index: cython.int
        any_active: cython.bint = False
        for lane in range(self.count):
            set_vector(chain.goal, lane, vector_at(chain.joints[TOP], lane))
            any_active = any_active or chain.active[lane] != 0
        for link in range(links if any_active else 0):
            to_motions(part(self.entries, 0, 0), chain, link, self.count)
            by_lane(part(self.flat_motions, 0, 0), part(self.entries, 0, 0))
            first, end = self.groups[group + link, FIRST], self.groups[group + link, self.last_column]
            for lane in range(self.count):
                for index in range(first, end if chain.active[lane] else first):
                    transform(
                        part(self.matrices, self.rows[lane], self.members[index]), part(self.motions, 0, lane)
                    )
        return 0
