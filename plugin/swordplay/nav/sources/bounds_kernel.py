# cython: infer_types=True
"""The box round a level's triangles, and how much ground they cover."""

import cython

if not cython.compiled:
    from math import fabs, inf

    from swordplay.core.arrays import Doubles2, Ints2


class Bounds:
    def __init__(self, vertices: Doubles2, triangles: Ints2) -> None:
        west: cython.double = inf
        south: cython.double = inf
        bottom: cython.double = inf
        east: cython.double = -inf
        north: cython.double = -inf
        top: cython.double = -inf
        covered: cython.double = 0.0
        upward: cython.double = 0.0
        moment: cython.double = 0.0
        with cython.nogil:
            for triangle in range(triangles.shape[0]):
                a, b, c = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
                x0, x1, x2 = vertices[a, 0], vertices[b, 0], vertices[c, 0]
                y0, y1, y2 = vertices[a, 1], vertices[b, 1], vertices[c, 1]
                z0, z1, z2 = vertices[a, 2], vertices[b, 2], vertices[c, 2]
                west, east = min(x0, x1, x2, west), max(x0, x1, x2, east)
                south, north = min(y0, y1, y2, south), max(y0, y1, y2, north)
                bottom, top = min(z0, z1, z2, bottom), max(z0, z1, z2, top)
                doubled = (x1 - x0) * (y2 - y0) - (y1 - y0) * (x2 - x0)
                covered, upward, moment = (
                    covered + fabs(doubled),
                    upward + doubled,
                    moment + doubled * (z0 + z1 + z2),
                )
        self.low, self.high = (west, south, bottom), (east, north, top)  # the corners of the box
        self.covered = covered / 2  # the sum of their areas, seen from above
        self.upward = upward / 2  # the same, with those that face down counted against it
        self.moment = moment / 6  # that again, with each area times its height
