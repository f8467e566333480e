"""A whole path query: snapping the ends, settling where the path can end, searching and straightening."""

from typing import Any

import cython
import numpy as np

from swordplay.nav.query import path as outcomes
from swordplay.nav.query.costs import Costs
from swordplay.nav.query.path import Path

if not cython.compiled:
    from math import inf as INFINITY  # noqa: N812
    from math import sqrt

    from swordplay.core.arrays import Doubles2, Ints, Ints2
    from swordplay.nav.mesh.stitch_kernel import EAST, END_X, END_Y, END_Z, NEIGHBOUR, WEST, X, Y, Z
    from swordplay.nav.mesh.surface_kernel import AreaMask, Surface
    from swordplay.nav.query.funnel_kernel import Funnel
    from swordplay.nav.query.search_kernel import FROM_POLYGON, TO_POLYGON, Search


class Islands:
    """The connected parts of a surface, so that no search is ever sent after a goal that it cannot reach."""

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


class Planner:
    def __init__(
        self,
        surface: Surface,
        links: Doubles2,
        link_ends: Ints2,
        kinds: list[str],
        reach: cython.double,
        rise: cython.double,
    ) -> None:
        self.surface = surface
        self.search = Search(surface, links, link_ends)
        self.points = np.empty((3 * (self.search.route.shape[0] + 8), 3))
        self.slices: list[Any] = []  # the first 0, 1, 2... rows of `points`
        self.funnel = Funnel(surface, self.search.costs, self.points)
        self.link_ends = link_ends
        self.kinds = kinds  # (links,)
        self.reach, self.rise = reach, rise  # metres: how far an end may be from the ground
        self.known_islands: dict[int, Islands] = {}
        self.costs: Costs | None = None

    def use(self, costs: Costs) -> None:
        """Plan with these costs from now on, over the islands that their barred areas leave."""
        if costs is not self.costs:
            area: cython.int
            for area, cost in enumerate(costs.per_metre):
                self.search.costs[area] = cost
            if costs.barred not in self.known_islands:
                self.known_islands[costs.barred] = Islands(self.surface, costs.barred, self.link_ends)
            self.islands = self.known_islands[costs.barred]
            self.costs = costs

    def plan_all(
        self,
        starts: Doubles2,
        goals: Doubles2,
        max_range: cython.double,
        margin: cython.double,
        complete: cython.bint,
    ) -> list[Path]:
        row: cython.int
        paths = []
        for row in range(starts.shape[0]):
            x, y, z = goals[row, X], goals[row, Y], goals[row, Z]
            paths.append(
                self.plan(
                    starts[row, X], starts[row, Y], starts[row, Z], x, y, z, max_range, margin, complete
                )
            )
        return paths

    def plan(
        self,
        x: cython.double,
        y: cython.double,
        z: cython.double,
        goal_x: cython.double,
        goal_y: cython.double,
        goal_z: cython.double,
        max_range: cython.double,
        margin: cython.double,
        complete: cython.bint,
    ) -> Path:
        surface: Surface = self.surface
        barred: AreaMask = self.islands.barred
        last: cython.int = surface.locate(
            goal_x, goal_y, goal_z, self.reach + margin, self.rise + margin, barred
        )
        goal = (surface.x, surface.y, surface.z) if last >= 0 else (goal_x, goal_y, goal_z)
        self.search.aim(surface.x, surface.y, surface.z)
        first: cython.int = surface.locate(x, y, z, self.reach, self.rise, barred)
        if first < 0:
            return Path(self.copy_points(0), "failed", outcomes.START_OFF_MESH, goal, (), 0)
        x, y, z = surface.x, surface.y, surface.z

        status: outcomes.Status = "complete"
        reason = ""
        if last < 0 or not self.islands.connected(first, last):
            status, reason = "partial", outcomes.GOAL_OFF_MESH if last < 0 else outcomes.GOAL_CUT_OFF
            if complete:
                return Path(self.copy_points(0), "failed", reason, goal, (), 0)
        distance: cython.double = sqrt((goal_x - x) ** 2 + (goal_y - y) ** 2)
        if distance > max_range:
            status, reason = "range-limited", outcomes.GOAL_OUT_OF_RANGE
            share: cython.double = max_range / distance
            goal_x, goal_y, goal_z = (
                x + share * (goal_x - x),
                y + share * (goal_y - y),
                z + share * (goal_z - z),
            )
        if reason:
            last = self.islands.nearest(first, goal_x, goal_y, goal_z)
            self.search.aim(surface.x, surface.y, surface.z)

        links = self.straighten(self.search.run(first, x, y, last), x, y, z)
        return Path(self.copy_points(self.funnel.point_count), status, reason, goal, links, self.search.work)

    def copy_points(self, count: cython.int) -> Any:
        """Slicing would take as long as copying, so the slices are kept."""
        while len(self.slices) <= count:
            self.slices.append(self.points[: len(self.slices)])
        return self.slices[count].copy()

    def straighten(
        self, steps: cython.int, x: cython.double, y: cython.double, z: cython.double
    ) -> tuple[tuple[int, str], ...]:
        """Turn the search's route into `points`, one leg between links at a time. Returns the links."""
        funnel: Funnel = self.funnel
        search: Search = self.search
        links: tuple[tuple[int, str], ...] = ()
        step: cython.int
        funnel.point_count = 0
        funnel.add_point(x, y, z)
        for step in range(steps - 1, -1, -1):
            link: cython.int = -1 - search.route[step]
            if link < 0:
                funnel.add_portal(search.route[step])
                continue
            funnel.finish_leg(search.links[link, X], search.links[link, Y], search.links[link, Z])
            links += ((funnel.point_count - 1, self.kinds[link]),)
            funnel.add_point(search.links[link, END_X], search.links[link, END_Y], search.links[link, END_Z])
        funnel.finish_leg(search.goal_x, search.goal_y, search.goal_z)
        return links
