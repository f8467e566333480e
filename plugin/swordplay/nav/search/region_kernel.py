"""Neighbouring polygons, merged into regions that are nearly convex, so that A* takes fewer steps.

Tile borders and bevelled corners cut the ground into many slivers. A search may price a walk across a
region as a straight line, and look up afterwards which of its polygons that walk crosses.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import sqrt

    from swordplay.core.arrays import Ints
    from swordplay.nav.mesh.stitch_kernel import END_X, END_Y, NEIGHBOUR, OWNER, TWIN, X, Y
    from swordplay.nav.mesh.surface_kernel import Surface

    REGION, PLACE, SIZE, PORTALS = range(4)  # of `polygons`
    MOST_POLYGONS = MOST_PORTALS = 8


class Regions:
    def __init__(self, surface: Surface, slack: cython.double) -> None:
        """A walk within a region may be about `slack` metres longer than the straight line."""
        self.surface, self.slack = surface, slack
        edges, joins = np.asarray(surface.edges), np.asarray(surface.joins)
        numbers, portals = np.arange(surface.count), np.flatnonzero(joins[:, TWIN] >= 0)
        counts = np.bincount(joins[portals, OWNER], minlength=surface.count)
        # A region has the number of its first member, whose row holds the region's SIZE and PORTALS.
        self.polygons = np.column_stack([numbers, 0 * numbers, 0 * numbers + 1, counts]).astype(np.int32)
        self.members = np.repeat(numbers, MOST_POLYGONS).reshape(-1, MOST_POLYGONS).astype(np.int32)
        # (polygons, PLACE) the edge by which to leave it for another polygon of its region
        self.towards = np.zeros((surface.count, MOST_POLYGONS), np.int32)
        portals = portals[joins[portals, TWIN] > portals]  # each once
        widths = np.hypot(
            edges[portals, END_X] - edges[portals, X], edges[portals, END_Y] - edges[portals, Y]
        )
        widest_first: Ints = portals[np.argsort(-widths, kind="stable")].astype(np.int32)
        index: cython.int
        for index in range(widest_first.shape[0]):
            self.try_merge(widest_first[index])

    def try_merge(self, edge: cython.int) -> None:
        region: cython.int = self.polygons[self.surface.joins[edge, OWNER], REGION]
        other: cython.int = self.polygons[self.surface.joins[edge, NEIGHBOUR], REGION]
        if (
            region != other
            and self.surface.areas[region] == self.surface.areas[other]
            and self.polygons[region, SIZE] + self.polygons[other, SIZE] <= MOST_POLYGONS
            and self.polygons[region, PORTALS] + self.polygons[other, PORTALS] - 2 <= MOST_PORTALS
            and self.in_sight(region, other, edge)
        ):
            self.merge(region, other, edge)

    def in_sight(self, region: cython.int, other: cython.int, edge: cython.int) -> cython.bint:
        """Whether every corner of one region nearly sees all of the other through the edge between them."""
        place: cython.int
        corner: cython.int
        for place in range(self.polygons[region, SIZE]):
            polygon: cython.int = self.members[region, place]
            for corner in range(self.surface.first_edge[polygon], self.surface.first_edge[polygon + 1]):
                if not self.sees_region(
                    self.surface.edges[corner, X], self.surface.edges[corner, Y], other, edge
                ):
                    return False
        return True

    def sees_region(
        self, x: cython.double, y: cython.double, region: cython.int, edge: cython.int
    ) -> cython.bint:
        place: cython.int
        corner: cython.int
        right_x, right_y = self.surface.edges[edge, X] - x, self.surface.edges[edge, Y] - y
        left_x, left_y = self.surface.edges[edge, END_X] - x, self.surface.edges[edge, END_Y] - y
        for place in range(self.polygons[region, SIZE]):
            polygon: cython.int = self.members[region, place]
            for corner in range(self.surface.first_edge[polygon], self.surface.first_edge[polygon + 1]):
                east, north = self.surface.edges[corner, X] - x, self.surface.edges[corner, Y] - y
                if right_x * north < right_y * east:
                    bend_x, bend_y = right_x, right_y
                elif left_x * north > left_y * east:
                    bend_x, bend_y = left_x, left_y
                else:
                    continue
                bent: cython.double = sqrt(bend_x**2 + bend_y**2) + sqrt(
                    (east - bend_x) ** 2 + (north - bend_y) ** 2
                )
                if bent > sqrt(east**2 + north**2) + self.slack:
                    return False
        return True

    def merge(self, region: cython.int, other: cython.int, edge: cython.int) -> None:
        """Put the members of `other` after those of `region`, which `edge` leads out of."""
        near, far = self.surface.joins[edge, OWNER], self.surface.joins[edge, NEIGHBOUR]
        size: cython.int = self.polygons[region, SIZE]
        added: cython.int = self.polygons[other, SIZE]
        member: cython.int
        place: cython.int
        for member in range(size):
            polygon: cython.int = self.members[region, member]
            way: cython.int = edge if polygon == near else self.way(polygon, near)
            for place in range(added):
                self.towards[polygon, size + place] = way
        for member in range(added):
            polygon = self.members[region, size + member] = self.members[other, member]
            way = self.surface.joins[edge, TWIN] if polygon == far else self.way(polygon, far)
            for place in range(size + added - 1, -1, -1):
                self.towards[polygon, place] = way if place < size else self.towards[polygon, place - size]
        for place in range(size, size + added):
            polygon = self.members[region, place]
            self.polygons[polygon, REGION], self.polygons[polygon, PLACE] = region, place
        self.polygons[region, SIZE], self.polygons[other, SIZE] = size + added, 0
        self.polygons[region, PORTALS] += self.polygons[other, PORTALS] - 2

    def way(self, polygon: cython.int, goal: cython.int) -> cython.int:
        """The edge by which to leave a polygon for another of the same region."""
        edge: cython.int = self.towards[polygon, self.polygons[goal, PLACE]]
        return edge
