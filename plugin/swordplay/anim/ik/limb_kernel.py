"""Moves the joints of a pose that is already matrices, in body space: two-bone IK, and turns about a joint.

Each correction is a rigid motion of one group of nodes (see `chains`), so no bone changes its length.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import sqrt

    from swordplay.anim.compile.tables import Rotation, Vector
    from swordplay.anim.pose.soa_layout import Pack, Vectorised, part

    JOINT, FIRST, DRAWN_END, END = range(4)  # the columns of `groups`

TINY = cython.declare(cython.double, 1e-9)
STRAIGHTEST = cython.declare(cython.double, 0.999)  # of a limb's length; a straight limb has no way to bend


def plus(start: Vector, step: Vector, times: cython.double) -> Vector:
    return start[0] + times * step[0], start[1] + times * step[1], start[2] + times * step[2]


def minus(end: Vector, start: Vector) -> Vector:
    return end[0] - start[0], end[1] - start[1], end[2] - start[2]


def dot(one: Vector, two: Vector) -> cython.double:
    return one[0] * two[0] + one[1] * two[1] + one[2] * two[2]


def cross(one: Vector, two: Vector) -> Vector:
    return (
        one[1] * two[2] - one[2] * two[1],
        one[2] * two[0] - one[0] * two[2],
        one[0] * two[1] - one[1] * two[0],
    )


def norm(vector: Vector) -> cython.double:
    return sqrt(dot(vector, vector))


def arc(start: Vector, end: Vector, lengths: cython.double) -> Rotation:
    """The shortest rotation from one direction to another. `lengths` is the product of theirs."""
    x, y, z = cross(start, end)
    w: cython.double = lengths + dot(start, end) + TINY
    shrink: cython.double = 1 / sqrt(x * x + y * y + z * z + w * w)
    return x * shrink, y * shrink, z * shrink, w * shrink


def part_of_arc(start: Vector, end: Vector, share: cython.double) -> Rotation:
    x, y, z, w = arc(start, end, sqrt(dot(start, start) * dot(end, end)))
    if share == 1:
        return x, y, z, w
    x, y, z, w = share * x, share * y, share * z, share * w + 1 - share
    shrink: cython.double = 1 / sqrt(x * x + y * y + z * z + w * w)
    return x * shrink, y * shrink, z * shrink, w * shrink


def rotated(vector: Vector, rotation: Rotation) -> Vector:
    axis: Vector = (rotation[0], rotation[1], rotation[2])
    return plus(vector, cross(axis, plus(cross(axis, vector), vector, rotation[3])), 2)


def transform(matrix: Pack, motion: Pack) -> Vectorised:
    """matrix = matrix @ motion"""
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for row in range(4):
        x, y, z = matrix[4 * row], matrix[4 * row + 1], matrix[4 * row + 2]
        for column in range(4):
            matrix[4 * row + column] = x * motion[column] + y * motion[4 + column] + z * motion[8 + column]
    for column in range(4):
        matrix[12 + column] += motion[12 + column]
    return 0


class Limbs:
    def __init__(self, chains: Any) -> None:
        self.groups = chains.groups
        self.members = chains.members
        self.motion = np.eye(4, dtype=np.float32).reshape(1, 1, 16)

    def attach(self, matrices: Any) -> None:
        self.matrices = matrices  # (rows, nodes, 16)

    def choose(self, row: cython.int, every_node: cython.bint) -> None:
        self.row = row
        self.last_column = END if every_node else DRAWN_END

    def position(self, node: cython.int) -> Vector:
        matrix = part(self.matrices, self.row, node)
        return matrix[12], matrix[13], matrix[14]

    def joint(self, group: cython.int) -> Vector:
        return self.position(self.groups[group, JOINT])

    def direction(self, node: cython.int, local: Vector) -> Vector:
        """A vector in a node's own space, in the body's."""
        matrix = part(self.matrices, self.row, node)
        return (
            local[0] * matrix[0] + local[1] * matrix[4] + local[2] * matrix[8],
            local[0] * matrix[1] + local[1] * matrix[5] + local[2] * matrix[9],
            local[0] * matrix[2] + local[1] * matrix[6] + local[2] * matrix[10],
        )

    def raise_body(self, height: cython.double) -> None:
        index: cython.int
        for index in range(self.groups[0, FIRST], self.groups[0, self.last_column]):
            self.matrices[self.row, self.members[index], 14] += height

    def move(self, group: cython.int, rotation: Rotation, start: Vector, end: Vector) -> None:
        """Turn a group about the point `start`, and carry that point to `end`."""
        index: cython.int
        motion = part(self.motion, 0, 0)
        x, y, z, w = rotation
        motion[0], motion[1], motion[2] = 1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)
        motion[4], motion[5], motion[6] = 2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)
        motion[8], motion[9], motion[10] = 2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)
        motion[12], motion[13], motion[14] = minus(end, rotated(start, rotation))
        for index in range(self.groups[group, FIRST], self.groups[group, self.last_column]):
            transform(part(self.matrices, self.row, self.members[index]), motion)

    def length(self, limb: cython.int) -> cython.double:
        """How far it can reach."""
        middle: Vector = self.joint(limb + 1)
        return STRAIGHTEST * (
            norm(minus(middle, self.joint(limb))) + norm(minus(self.joint(limb + 2), middle))
        )

    def reach(self, limb: cython.int, goal: Vector, rotation: Rotation, bend: Vector) -> None:
        """Put a limb's end as near to `goal` as it can go, turned by `rotation`, by the law of cosines.

        The middle joint stays on the side where it is, which is `bend` for a limb that is straight.
        """
        top: Vector = self.joint(limb)
        middle: Vector = self.joint(limb + 1)
        end: Vector = self.joint(limb + 2)
        upper: Vector = minus(middle, top)
        lower: Vector = minus(end, middle)
        span: Vector = minus(end, top)
        way: Vector = minus(goal, top)
        first: cython.double = norm(upper)
        second: cython.double = norm(lower)
        wanted: cython.double = norm(way)
        if min(first, second, wanted) < TINY:
            return
        distance: cython.double = min(wanted, max(STRAIGHTEST * (first + second), norm(span)))
        distance = max(distance, first - second, second - first, 0.1 * first)
        side: Vector = plus(upper, span, -dot(upper, span) / (dot(span, span) + TINY))
        side = plus(side, bend, max(0.02 * first - norm(side), 0))
        side = plus(side, way, -dot(side, way) / (wanted * wanted))
        along: cython.double = (first * first - second * second + distance * distance) / (2 * distance)
        out: cython.double = sqrt(max(first * first - along * along, 0) / (dot(side, side) + TINY * TINY))
        new_middle: Vector = plus(plus(top, way, along / wanted), side, out)
        new_end: Vector = plus(top, way, distance / wanted)
        upper_turn: Rotation = arc(upper, minus(new_middle, top), first * first)
        lower_turn: Rotation = arc(lower, minus(new_end, new_middle), second * second)
        self.move(limb, upper_turn, top, top)
        self.move(limb + 1, lower_turn, middle, new_middle)
        self.move(limb + 2, rotation, end, new_end)
