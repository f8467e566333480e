"""Lower bounds on walking distances, from each vertex's exact distance to a few landmarks.

By the triangle inequality, two points are at least as far apart as their distances to any landmark
differ (Goldberg and Harrelson's ALT). Distances are 16-bit, so that one instruction compares eight.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import sqrt

    from swordplay.core.arrays import Ints, Shorts2
    from swordplay.nav.mesh.stitch_kernel import X, Y
    from swordplay.nav.mesh.surface_kernel import Surface

    FARTHEST = 16000  # units; two such distances add up within 16 bits
    GOAL_LEAST, GOAL_MOST, START_LEAST, START_MOST = range(4)  # rows of `ranges`


class Landmarks:
    def __init__(self, surface: Surface, vertices: Ints, distances: Shorts2, unit: cython.double) -> None:
        self.surface = surface
        self.vertices = vertices  # (edges,) the vertex that each starts from
        self.distances = distances  # (vertices, landmarks) units, rounded down
        self.unit = unit  # metres
        self.ranges = np.zeros((4, distances.shape[1]), np.int16)  # how far a query's ends are from each
        # The landmark that says most about the query, and the goal's distance from it, in metres.
        self.best, self.goal_distance, self.goal_error = 0, 0.0, 0.0

    def aim(
        self,
        start: cython.int,
        x: cython.double,
        y: cython.double,
        goal: cython.int,
        goal_x: cython.double,
        goal_y: cython.double,
    ) -> cython.double:
        """Begin a query between points in two polygons. Returns the metres that its path has at least."""
        self.measure(GOAL_LEAST, goal, goal_x, goal_y)
        self.measure(START_LEAST, start, x, y)
        landmark: cython.int
        best: cython.int = 0  # the bound, then the landmark in the low bits, so that the loop has no branch
        for landmark in range(self.ranges.shape[1]):
            away: cython.int = self.ranges[START_LEAST, landmark] - self.ranges[GOAL_MOST, landmark]
            towards: cython.int = self.ranges[GOAL_LEAST, landmark] - self.ranges[START_MOST, landmark]
            best = max(best, cython.cast(cython.int, max(away, towards)) * 256 + landmark)
        self.best = best & 255
        least: cython.double = self.ranges[GOAL_LEAST, self.best] * self.unit
        self.goal_error = (self.ranges[GOAL_MOST, self.best] * self.unit - least) / 2
        self.goal_distance = least + self.goal_error
        return (best >> 8) * self.unit

    def measure(self, row: cython.int, polygon: cython.int, x: cython.double, y: cython.double) -> None:
        """Fill two rows of `ranges` for a point, which can walk straight to each corner of its polygon."""
        landmark: cython.int
        edge: cython.int
        for landmark in range(self.ranges.shape[1]):
            self.ranges[row, landmark], self.ranges[row + 1, landmark] = 0, FARTHEST
        for edge in range(self.surface.first_edge[polygon], self.surface.first_edge[polygon + 1]):
            east: cython.double = self.surface.edges[edge, X] - x
            north: cython.double = self.surface.edges[edge, Y] - y
            units: cython.double = sqrt(east * east + north * north) / self.unit + 2  # rounding, both ways
            reach: cython.short = cython.cast(cython.short, min(units, FARTHEST))
            vertex: cython.int = self.vertices[edge]
            for landmark in range(self.ranges.shape[1]):
                least: cython.short = self.distances[vertex, landmark] - reach
                most: cython.short = self.distances[vertex, landmark] + reach
                self.ranges[row, landmark] = max(self.ranges[row, landmark], least)
                self.ranges[row + 1, landmark] = min(self.ranges[row + 1, landmark], most)

    def remaining(self, edge: cython.int) -> cython.double:
        """Metres at least from the start of an edge to the goal."""
        vertex: cython.int = self.vertices[edge]
        bound: cython.short = 0
        landmark: cython.int
        for landmark in range(self.ranges.shape[1]):
            away: cython.short = self.distances[vertex, landmark] - self.ranges[GOAL_MOST, landmark]
            towards: cython.short = self.ranges[GOAL_LEAST, landmark] - self.distances[vertex, landmark]
            bound = max(bound, away, towards)
        return bound * self.unit
