# cython: infer_types=True
"""The box round a level's triangles, and how much ground they cover."""

import cython
import numpy as np

if not cython.compiled:
    from math import fabs, inf

    from swordplay.core.arrays import Doubles, Doubles2, Ints2


class Bounds:
    def __init__(self, vertices: Doubles2, triangles: Ints2) -> None:
        self.low: Doubles = np.full(3, inf)  # the corners of the box round the triangles
        self.high: Doubles = np.full(3, -inf)
        self.covered = 0.0  # the sum of their areas, seen from above
        self.upward = 0.0  # the same, with those that face down counted against it
        self.moment = 0.0  # that again, with each area times its height
        with cython.nogil:
            for triangle in range(triangles.shape[0]):
                a, b, c = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
                for axis in range(3):
                    one, two, three = vertices[a, axis], vertices[b, axis], vertices[c, axis]
                    self.low[axis] = min(self.low[axis], one, two, three)
                    self.high[axis] = max(self.high[axis], one, two, three)
                bx, by = vertices[b, 0] - vertices[a, 0], vertices[b, 1] - vertices[a, 1]
                cx, cy = vertices[c, 0] - vertices[a, 0], vertices[c, 1] - vertices[a, 1]
                self.covered += fabs(bx * cy - by * cx) / 2
                self.upward += (bx * cy - by * cx) / 2
                self.moment += (
                    (bx * cy - by * cx) * (vertices[a, 2] + vertices[b, 2] + vertices[c, 2]) * (1.0 / 6)
                )
