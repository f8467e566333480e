"""Arithmetic on vectors for uncompiled kernels. `vectors.pxd` has the same, for compiled ones to inline."""

from math import sqrt

from swordplay.anim.ik.block import Rotation, Vector


def plus(start: Vector, step: Vector, times: float) -> Vector:
    return start[0] + times * step[0], start[1] + times * step[1], start[2] + times * step[2]


def minus(end: Vector, start: Vector) -> Vector:
    return end[0] - start[0], end[1] - start[1], end[2] - start[2]


def dot(one: Vector, two: Vector) -> float:
    return one[0] * two[0] + one[1] * two[1] + one[2] * two[2]


def cross(one: Vector, two: Vector) -> Vector:
    return (
        one[1] * two[2] - one[2] * two[1],
        one[2] * two[0] - one[0] * two[2],
        one[0] * two[1] - one[1] * two[0],
    )


def norm(vector: Vector) -> float:
    return sqrt(dot(vector, vector))


def arc(start: Vector, end: Vector, lengths: float) -> Rotation:
    """The shortest rotation from one direction to another. `lengths` is the product of theirs."""
    x, y, z = cross(start, end)
    return x, y, z, lengths + dot(start, end) + 1e-12


def rotated(vector: Vector, rotation: Rotation) -> Vector:
    axis: Vector = (rotation[0], rotation[1], rotation[2])
    scale: float = 2 / (dot(axis, axis) + rotation[3] * rotation[3])
    return plus(vector, cross(axis, plus(cross(axis, vector), vector, rotation[3])), scale)
