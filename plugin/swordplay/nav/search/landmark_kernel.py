"""Lower bounds on walking distances, from each vertex's exact distance to a few landmarks.

By the triangle inequality, two points are at least as far apart as their distances to any landmark
differ (Goldberg and Harrelson's ALT). Distances are 16-bit, so that one instruction compares eight.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import sqrt

    from swordplay.core.arrays import Doubles, Ints, Shorts, Shorts2
    from swordplay.nav.mesh.stitch_kernel import X, Y
    from swordplay.nav.mesh.surface_kernel import Surface

    LANDMARKS = 32
    FARTHEST = 16000  # units; two such distances add up within 16 bits
    GOAL, START = range(2)  # rows of `ranges`
    LEAST, MOST = 0, LANDMARKS  # where each half of one begins

    Row = Shorts

    def row_of(rows: Shorts2, row: int) -> Row:
        """A view here, and a pointer when compiled."""
        view: Row = rows[row]
        return view


class Landmarks:
    def __init__(
        self, surface: Surface, vertices: Ints, distances: Shorts2, unit: cython.double, seclusion: Doubles
    ) -> None:
        self.surface = surface
        self.vertices = vertices  # (edges,) the vertex that each starts from
        self.distances = distances  # (vertices, LANDMARKS) units, rounded down
        self.unit = unit  # metres
        self.seclusion = seclusion  # (polygons,) metres that walls typically add to a walk there
        self.ranges = np.zeros((2, 2 * LANDMARKS), np.int16)  # how far a query's ends are from each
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
        self.measure(row_of(self.ranges, GOAL), goal, goal_x, goal_y)
        self.measure(row_of(self.ranges, START), start, x, y)
        landmark: cython.Py_ssize_t
        bound: cython.short = 0
        for landmark in range(LANDMARKS):
            bound = max(bound, self.apart(landmark))
        best: cython.short = 0
        number: cython.short
        for number in range(LANDMARKS):  # a second loop, so that neither has a branch
            best = max(best, cython.cast(cython.short, number * (self.apart(number) == bound)))
        least: cython.double = self.ranges[GOAL, LEAST + best] * self.unit
        self.goal_error = (self.ranges[GOAL, MOST + best] * self.unit - least) / 2
        self.best, self.goal_distance = best, least + self.goal_error
        return bound * self.unit

    def apart(self, landmark: cython.Py_ssize_t) -> cython.short:
        """The units between a query's ends at least, by one landmark."""
        away: cython.short = self.ranges[START, LEAST + landmark] - self.ranges[GOAL, MOST + landmark]
        towards: cython.short = self.ranges[GOAL, LEAST + landmark] - self.ranges[START, MOST + landmark]
        return max(away, towards)

    def measure(self, ranges: Row, polygon: cython.int, x: cython.double, y: cython.double) -> None:
        """Fill a row of `ranges` for a point, which can walk straight to each corner of its polygon."""
        landmark: cython.Py_ssize_t
        edge: cython.int
        per_metre: cython.double = 1 / self.unit
        for landmark in range(LANDMARKS):
            ranges[LEAST + landmark], ranges[MOST + landmark] = 0, FARTHEST
        for edge in range(self.surface.first_edge[polygon], self.surface.first_edge[polygon + 1]):
            east: cython.double = self.surface.edges[edge, X] - x
            north: cython.double = self.surface.edges[edge, Y] - y
            units: cython.double = sqrt(east * east + north * north) * per_metre + 2  # rounding, both ways
            if units >= FARTHEST:
                continue
            reach: cython.short = cython.cast(cython.short, units)
            distances: Row = row_of(self.distances, self.vertices[edge])
            for landmark in range(LANDMARKS):
                least: cython.short = distances[landmark] - reach
                most: cython.short = distances[landmark] + reach
                ranges[LEAST + landmark] = max(ranges[LEAST + landmark], least)
                ranges[MOST + landmark] = min(ranges[MOST + landmark], most)

    def remaining(self, edge: cython.int) -> cython.double:
        """Metres at least from the start of an edge to the goal."""
        vertex: cython.int = self.vertices[edge]
        bound: cython.short = 0
        landmark: cython.Py_ssize_t
        for landmark in range(LANDMARKS):
            away: cython.short = self.distances[vertex, landmark] - self.ranges[GOAL, MOST + landmark]
            towards: cython.short = self.ranges[GOAL, LEAST + landmark] - self.distances[vertex, landmark]
            bound = max(bound, away, towards)
        return bound * self.unit
