"""Areas of ground, and random points spread evenly over it."""

import math
from functools import cached_property
from random import Random

import numpy as np

from swordplay.core.arrays import Doubles
from swordplay.core.checks import Point
from swordplay.nav.mesh.surface_kernel import Surface
from swordplay.nav.search.islands_kernel import Islands

_TRIES = 40


def fan_areas(surface: Surface) -> Doubles:
    """(edges,) m² in plan of the triangle from each edge to its polygon's first corner."""
    edges = np.asarray(surface.edges)
    hubs = edges[np.asarray(surface.first_edge)[np.asarray(surface.joins)[:, 2]], :2]
    one, other = edges[:, 0:2] - hubs, edges[:, 3:5] - hubs
    areas: Doubles = np.maximum(one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0], 0) / 2
    return areas


class Scatter:
    """Picks random points, with each triangle of an island weighted by its area."""

    def __init__(self, surface: Surface, islands: Islands) -> None:
        self._surface = surface
        self._islands = islands
        labels = np.asarray(islands.labels)[np.asarray(surface.joins)[:, 2]]
        self._edges = np.argsort(labels, kind="stable")  # island by island, after the barred
        self._totals = np.cumsum(np.append(0, fan_areas(surface)[self._edges]))
        self._bounds = self._totals[np.searchsorted(labels[self._edges], np.arange(islands.count + 1))]
        self.island_areas: Doubles = np.diff(self._bounds)

    @cached_property
    def _largest(self) -> int:
        return int(self.island_areas.argmax())

    def on_largest_island(self, rng: Random) -> Point | None:
        return self._on(rng, self._largest) if self._islands.count else None

    def reachable_from(self, rng: Random, polygon: int, centre: Point, within: float) -> Point:
        """Draws by turns from the reachable ground and from the circle, so that either may be the smaller."""
        islands = self._islands.reachable_from(polygon)
        weights = self.island_areas[islands].tolist()
        surface = self._surface
        for _ in range(_TRIES):
            found = self._on(rng, rng.choices(islands, weights)[0])
            if math.dist(found[:2], centre[:2]) <= within:
                return found
            angle, distance = rng.uniform(0, math.tau), within * math.sqrt(rng.random())
            x, y = centre[0] + distance * math.cos(angle), centre[1] + distance * math.sin(angle)
            self._islands.nearest(polygon, x, y, centre[2])
            if (surface.x, surface.y) == (x, y):
                return x, y, surface.z
        return centre

    def _on(self, rng: Random, island: int) -> Point:
        low, high = self._bounds[island : island + 2].tolist()
        draw = min(rng.uniform(low, high), math.nextafter(high, 0))
        edge = int(self._edges[self._totals.searchsorted(draw, "right") - 1])
        surface = self._surface
        polygon = int(surface.joins[edge, 2])
        hub = surface.first_edge[polygon]
        first, second = sorted((rng.random(), rng.random()))
        x, y = (
            first * surface.edges[hub, axis]
            + (second - first) * surface.edges[edge, axis]
            + (1 - second) * surface.edges[edge, 3 + axis]
            for axis in range(2)
        )
        return float(x), float(y), float(surface.height(polygon, x, y))
