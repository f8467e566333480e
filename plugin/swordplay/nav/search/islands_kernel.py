"""The connected parts of a surface, so that no search is ever sent after a goal that it cannot reach."""

import cython
import numpy as np

if not cython.compiled:
    from math import inf as INFINITY  # noqa: N812

    from swordplay.core.arrays import Doubles2, Ints, Ints2
    from swordplay.nav.mesh.stitch_kernel import EAST, NEIGHBOUR, WEST
    from swordplay.nav.mesh.surface_kernel import AreaMask, Surface
    from swordplay.nav.search.astar_kernel import FROM_POLYGON, TO_POLYGON


class Islands:
    def __init__(self, surface: Surface, barred: AreaMask, link_ends: Ints2) -> None:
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
            for side in range(6):
                self.surface.window[side] = self.boxes[self.reached[index], side]
            self.surface.scan(x, y, z, self.barred, self.labels, self.reached[index])
        return self.surface.polygon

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
