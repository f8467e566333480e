"""Places copies of a small mesh, such as an arrow."""

import cython

if not cython.compiled:
    from math import hypot

    from swordplay.core.arrays import Doubles2, Floats2, Floats3


def place_copies(
    model: Floats2,  # (vertices, columns) starting with a position, a normal and a tangent
    points: Doubles2,  # (copies, 3) where each copy's origin goes
    directions: Doubles2,  # (copies, 3) unit vectors, along which each copy's +Z lies
    copies: Floats3,  # (copies, vertices, columns) out
) -> None:
    copy: cython.Py_ssize_t
    vertex: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for copy in range(points.shape[0]):
        level: cython.double = hypot(directions[copy, 0], directions[copy, 1])
        sine: cython.double = directions[copy, 0] / level if level else 0
        cosine: cython.double = directions[copy, 1] / level if level else 1
        rise: cython.double = directions[copy, 2]
        for vertex in range(model.shape[0]):
            for column in range(model.shape[1]):
                copies[copy, vertex, column] = model[vertex, column]
            for column in range(0, 9, 3):
                across: cython.double = model[vertex, column]
                ahead: cython.double = rise * model[vertex, column + 1] + level * model[vertex, column + 2]
                copies[copy, vertex, column] = cosine * across + sine * ahead
                copies[copy, vertex, column + 1] = cosine * ahead - sine * across
                copies[copy, vertex, column + 2] = (
                    rise * model[vertex, column + 2] - level * model[vertex, column + 1]
                )
            for column in range(3):
                copies[copy, vertex, column] += points[copy, column]
