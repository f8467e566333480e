"""The connected parts of a surface, so that no search is ever sent after a goal that it cannot reach."""

import cython
import numpy as np

if not cython.compiled:
    from math import fabs
    from math import inf as INFINITY  # noqa: N812

    from swordplay.core.arrays import Doubles2, Ints, Ints2
    from swordplay.nav.mesh.stitch_kernel import EAST, HIGH, LOW, NEIGHBOUR, NORTH, SOUTH, WEST
    from swordplay.nav.mesh.surface_kernel import AreaMask, Surface
    from swordplay.nav.search.exits_kernel import FROM_POLYGON, TO_POLYGON

    SMALL_ISLAND = 256  # polygons; it is quicker to compare so few than to look through the surface's grid


class Islands:
    def __init__(
        self, surface: Surface, barred: AreaMask, link_ends: Ints2, version_1: cython.bint = False
    ) -> None:
        self.version_1 = version_1  # replays of that format depend on how the surface's grid breaks ties
        self.surface = surface
        self.barred = barred
        self.labels = np.full(surface.count, -1, np.int32)  # (polygons,) the island, or -1 where barred
        self.count = 0
        self._flood()
        self._measure()
        self.first_link = np.full(self.count, -1, np.int32)  # (islands,) a chain of the links that leave it
        self.next_link = np.full(link_ends.shape[0], -1, np.int32)
        self.link_island = np.full(link_ends.shape[0], -1, np.int32)  # (links,) where each lands
        self.reached = np.zeros(self.count, np.int32)  # the islands that the first of them leads to
        self.origins = np.full(self.count, -1, np.int32)  # (islands,) that first one, for those reached
        self.reached_count = 0
        link: cython.int
        for link in range(link_ends.shape[0]):
            island: cython.int = self.labels[link_ends[link, FROM_POLYGON]]
            self.link_island[link] = self.labels[link_ends[link, TO_POLYGON]]
            if island >= 0 and self.link_island[link] >= 0 and self.link_island[link] != island:
                self.next_link[link], self.first_link[island] = self.first_link[island], link

    def _flood(self) -> None:
        surface: Surface = self.surface
        stack: Ints = np.zeros(surface.count, np.int32)
        seed: cython.int
        edge: cython.int
        for seed in range(surface.count):
            if self.labels[seed] >= 0 or not surface.allows(seed, self.barred):
                continue
            stack[0], self.labels[seed] = seed, self.count
            size: cython.int = 1
            while size > 0:
                size -= 1
                polygon: cython.int = stack[size]
                for edge in range(surface.first_edge[polygon], surface.first_edge[polygon + 1]):
                    neighbour: cython.int = surface.joins[edge, NEIGHBOUR]
                    if surface.allows(neighbour, self.barred) and self.labels[neighbour] < 0:
                        stack[size], self.labels[neighbour] = neighbour, self.count
                        size += 1
            self.count += 1

    def _measure(self) -> None:
        boxes: Doubles2 = np.tile(np.repeat([np.inf, -np.inf], 3), (self.count, 1))
        polygon: cython.int
        axis: cython.int
        for polygon in range(self.surface.count):
            island: cython.int = self.labels[polygon]
            for axis in range(3 if island >= 0 else 0):
                boxes[island, WEST + axis] = min(
                    boxes[island, WEST + axis], self.surface.boxes[polygon, WEST + axis]
                )
                boxes[island, EAST + axis] = max(
                    boxes[island, EAST + axis], self.surface.boxes[polygon, EAST + axis]
                )
        self.boxes = boxes  # (islands, WEST SOUTH LOW EAST NORTH HIGH)
        labels = np.asarray(self.labels)
        members = labels.argsort(kind="stable")
        self.members = members.astype(np.int32)  # (polygons,) sorted by island
        self.first_member = labels[members].searchsorted(np.arange(self.count + 1)).astype(np.int32)
        self.member_boxes = np.asarray(self.surface.boxes)[members].T.copy()  # (sides, members)
        self.gaps = np.zeros(SMALL_ISLAND)  # squared, from a point to the box of each member of one island

    def reachable_from(self, polygon: cython.int) -> list[int]:
        self.explore(self.labels[polygon])
        return [int(self.reached[index]) for index in range(self.reached_count)]

    def connected(self, polygon: cython.int, other: cython.int) -> cython.bint:
        """Whether a path leads from one polygon to the other. Neither may be barred."""
        if self.labels[polygon] == self.labels[other]:
            return True
        self.explore(self.labels[polygon])
        origin: cython.int = self.origins[self.labels[other]]
        return origin >= 0

    def nearest(
        self, polygon: cython.int, x: cython.double, y: cython.double, z: cython.double
    ) -> cython.int:
        """The polygon nearest a point of those reachable from `polygon`. Sets the surface's x, y, z."""
        index: cython.int
        side: cython.int
        self.explore(self.labels[polygon])
        self.surface.best, self.surface.polygon = INFINITY, polygon
        for index in range(self.reached_count):
            island: cython.int = self.reached[index]
            for side in range(6):
                self.surface.window[side] = self.boxes[island, side]
            if self.version_1 or self.first_member[island + 1] - self.first_member[island] > SMALL_ISLAND:
                self.surface.scan(x, y, z, self.barred, self.labels, island)
            else:
                self.compare_members(island, x, y, z)
        return self.surface.polygon

    def compare_members(
        self, island: cython.int, x: cython.double, y: cython.double, z: cython.double
    ) -> None:
        """Have the surface consider the polygon with the nearest box, and then any that might beat it."""
        first: cython.Py_ssize_t = self.first_member[island]
        count: cython.Py_ssize_t = self.first_member[island + 1] - first
        index: cython.Py_ssize_t
        for index in range(count):
            across = self.outside(first + index, WEST, EAST, x) + self.outside(first + index, SOUTH, NORTH, y)
            self.gaps[index] = across + self.outside(first + index, LOW, HIGH, z)
        least: cython.double = INFINITY
        for index in range(count):
            least = min(least, self.gaps[index])
        self.surface.visit += 1
        for index in range(count):
            if self.gaps[index] == least:
                self.surface.consider(self.members[first + index], x, y, z)
                break
        for index in range(count):
            if self.gaps[index] < self.surface.best:
                self.surface.consider(self.members[first + index], x, y, z)

    def outside(
        self, member: cython.Py_ssize_t, low: cython.Py_ssize_t, high: cython.Py_ssize_t, value: cython.double
    ) -> cython.double:
        """The square of how far a coordinate lies outside two sides of a member's box."""
        metres: cython.double = max(
            self.member_boxes[low, member] - value, value - self.member_boxes[high, member]
        )
        return (0.5 * (metres + fabs(metres))) ** 2  # `max(metres, 0)` would branch

    def explore(self, island: cython.int) -> None:
        """Fill `reached` by following links from an island."""
        head: cython.int
        if self.reached_count > 0 and self.reached[0] == island:
            return
        for head in range(self.reached_count):
            self.origins[self.reached[head]] = -1
        self.reached[0], self.origins[island], self.reached_count, head = island, island, 1, 0
        while head < self.reached_count:
            link: cython.int = self.first_link[self.reached[head]]
            while link >= 0:
                if self.origins[self.link_island[link]] < 0:
                    self.origins[self.link_island[link]] = island
                    self.reached[self.reached_count] = self.link_island[link]
                    self.reached_count += 1
                link = self.next_link[link]
            head += 1
