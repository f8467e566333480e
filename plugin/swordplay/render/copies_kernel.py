"""Places copies of a small mesh, such as an arrow."""

import cython

if not cython.compiled:
    from math import hypot

    from swordplay.core.arrays import Doubles2, Floats2, Floats3


def place_copies(
    model: Floats2,  # (vertices, columns) starting with a position, a normal and a tangent
    motions: Doubles2,  # (copies, 6) a point and a velocity, along which each copy's +Z lies
    seconds: cython.double,  # its origin is where that long at the velocity takes the point,
    metres: cython.double,  # and this much farther
    copies: Floats3,  # (copies, vertices, columns) out
) -> None:
    copy: cython.Py_ssize_t
    vertex: cython.Py_ssize_t
    column: cython.Py_ssize_t
    for copy in range(motions.shape[0]):
        east, north, up = motions[copy, 3], motions[copy, 4], motions[copy, 5]
        speed: cython.double = max(hypot(hypot(east, north), up), 1e-9)
        level: cython.double = hypot(east, north) / speed
        sine: cython.double = east / speed / level if level else 0
        cosine: cython.double = north / speed / level if level else 1
        rise: cython.double = up / speed
        onward: cython.double = seconds + metres / speed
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
                copies[copy, vertex, column] += motions[copy, column] + onward * motions[copy, 3 + column]
