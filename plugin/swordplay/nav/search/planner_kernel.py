"""A whole path query: snapping the ends, settling where the path can end, searching and checking.

A quick search finds a route, and the funnel pulls it tight. Mostly the straight line or a landmark then
proves that no path is much shorter. Where neither does, Polyanya looks for one.
"""

from typing import Any

import cython
import numpy as np

from swordplay.nav.query.costs import Costs
from swordplay.nav.query.path import GOAL_CUT_OFF, GOAL_OFF_MESH, GOAL_OUT_OF_RANGE, START_OFF_MESH

if not cython.compiled:
    from math import sqrt

    from swordplay.core.arrays import Doubles2, Ints2
    from swordplay.nav.mesh.stitch_kernel import END_X, END_Y, END_Z, NEIGHBOUR, X, Y, Z
    from swordplay.nav.mesh.surface_kernel import AreaMask, Surface
    from swordplay.nav.query.path_kernel import Path, checked_point
    from swordplay.nav.search.astar_kernel import MOST_ENTRIES, AStar
    from swordplay.nav.search.corner_kernel import FIRST_SPOKE, Corners
    from swordplay.nav.search.dead_end_kernel import DeadEnds
    from swordplay.nav.search.exits_kernel import LINK_COST
    from swordplay.nav.search.funnel_kernel import Funnel
    from swordplay.nav.search.islands_kernel import Islands
    from swordplay.nav.search.landmark_kernel import Landmarks
    from swordplay.nav.search.polyanya_kernel import NO_PATH, PARENT, START, Polyanya
    from swordplay.nav.search.region_kernel import Regions
    from swordplay.nav.search.version_1_kernel import Version1Search

    BLOCK_ROWS = 1024

TOLERANCE = cython.declare(cython.double, 1.0499)  # a path may be this many times as long as the shortest
GREEDY = cython.declare(cython.double, 1.1)  # the search's weight on the distance that remains
REGION_SLACK = cython.declare(cython.double, 0.5)  # of `reach`, which makes it a body's width
CAREFUL = cython.declare(cython.double, 0.999)
STRIDE = cython.declare(cython.double, 0.1)  # metres between samples of a path's cost


class Planner:
    def __init__(
        self,
        surface: Surface,
        links: Doubles2,
        link_ends: Ints2,
        kinds: list[str],
        landmarks: Landmarks,
        reach: cython.double,
        rise: cython.double,
        version_1: cython.bint,
    ) -> None:
        """With `version_1`, paths go unchecked, as they did when replays of that format were recorded."""
        self.surface, self.landmarks, self.links = surface, landmarks, links
        self.dead_ends = DeadEnds(surface, link_ends)
        room = surface.edges.shape[0] // 2 + links.shape[0] + MOST_ENTRIES * surface.count + 10  # crossings
        self.per_metre = np.ones(64)  # (areas,) the cost, or 0 where barred
        self.route = np.zeros(room, np.int32)  # from the goal back: each portal's edge, or -1 - link
        self.version_1 = (
            Version1Search(surface, links, link_ends, self.dead_ends, self.per_metre, self.route)
            if version_1
            else None
        )
        self.reversible = links.shape[0] == 0 and not version_1
        self.funnel = Funnel(surface, self.per_metre, np.empty((3 * room, 3)))
        self.chain = np.zeros(surface.edges.shape[0] + room, np.int32)  # Polyanya's nodes, from the goal back
        self.link_ends = link_ends
        self.kinds = kinds  # (links,)
        self.reach, self.rise = reach, rise  # metres: how far an end may be from the ground
        self.known_islands: dict[int, Islands] = {}  # these two by barred areas
        self.known_searches: dict[int, Polyanya] = {}
        self.known_astars: dict[bool, AStar] = {}  # by whether costs are equal
        self.costs: Costs | None = None
        self.rows = self.block = np.empty((0, 3))  # where paths keep their points
        self.rows_used = 0
        self.areas: list[int] = np.unique(surface.areas).tolist()

    def use(self, costs: Costs) -> None:
        """Plan with these costs from now on, over the islands that their barred areas leave."""
        if costs is not self.costs:
            area: cython.int
            for area, cost in enumerate(costs.per_metre):
                self.per_metre[area] = cost
            if costs.barred not in self.known_islands:
                self.known_islands[costs.barred] = Islands(
                    self.surface, costs.barred, self.link_ends, self.version_1 is not None
                )
            self.islands = self.known_islands[costs.barred]
            self.costs, self.polyanya_cost, self.equal_costs = costs, 0.0, True
            for area in self.areas:
                self.equal_costs &= self.per_metre[area] <= 1
            if self.equal_costs not in self.known_astars:
                self.known_astars[self.equal_costs] = self._new_astar()
            self.astar = self.known_astars[self.equal_costs]

    def _new_astar(self) -> AStar:
        """Where costs are equal it can afford to be rough, since the check makes up for it."""
        slack, weight = (REGION_SLACK * self.reach, GREEDY) if self.equal_costs else (0.0, CAREFUL)
        regions = Regions(self.surface, slack)
        return AStar(
            regions,
            self.links,
            self.link_ends,
            self.dead_ends,
            self.landmarks,
            self.per_metre,
            self.route,
            weight,
        )

    def plan_one(
        self,
        costs: Costs,
        start: object,
        goal: object,
        max_range: cython.double,
        margin: cython.double,
        complete: cython.bint,
        exact: cython.bint,
    ) -> Path:
        """It checks the ends itself, since Python would take as long over that as a short search takes."""
        x, y, z = checked_point(start, "start")
        goal_x, goal_y, goal_z = checked_point(goal, "goal")
        self.use(costs)
        return self.plan(x, y, z, goal_x, goal_y, goal_z, max_range, margin, complete, exact)

    def plan_all(
        self,
        starts: Doubles2,
        goals: Doubles2,
        max_range: cython.double,
        margin: cython.double,
        complete: cython.bint,
        exact: cython.bint,
    ) -> list[Any]:
        row: cython.int
        paths = []
        for row in range(starts.shape[0]):
            x, y, z = starts[row, X], starts[row, Y], starts[row, Z]
            goal_x, goal_y, goal_z = goals[row, X], goals[row, Y], goals[row, Z]
            paths.append(self.plan(x, y, z, goal_x, goal_y, goal_z, max_range, margin, complete, exact))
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
        exact: cython.bint,
    ) -> Path:
        surface: Surface = self.surface
        barred: AreaMask = self.islands.barred
        path: Path = Path.__new__(Path)
        path.goal_x, path.goal_y, path.goal_z = goal_x, goal_y, goal_z
        last: cython.int = surface.locate(
            goal_x, goal_y, goal_z, self.reach + margin, self.rise + margin, barred
        )
        if last >= 0:
            path.goal_x, path.goal_y, path.goal_z = surface.x, surface.y, surface.z
        self.end_x, self.end_y, self.end_z = surface.x, surface.y, surface.z
        first: cython.int = surface.locate(x, y, z, self.reach, self.rise, barred)
        if first < 0:
            return self.fail(path, START_OFF_MESH)
        self.start_x, self.start_y, self.start_z = x, y, z = surface.x, surface.y, surface.z

        reaches: cython.bint = last >= 0 and self.islands.connected(first, last)
        path.reason = "" if reaches else GOAL_OFF_MESH if last < 0 else GOAL_CUT_OFF
        if complete and not reaches:
            return self.fail(path, path.reason)
        path.status = "complete" if reaches else "partial"
        distance: cython.double = sqrt((goal_x - x) ** 2 + (goal_y - y) ** 2)
        if distance > max_range:
            path.status, path.reason, reaches = "range-limited", GOAL_OUT_OF_RANGE, False
            share: cython.double = max_range / distance
            goal_x, goal_y, goal_z = (
                x + share * (goal_x - x),
                y + share * (goal_y - y),
                z + share * (goal_z - z),
            )
        if not reaches:
            last = self.islands.nearest(first, goal_x, goal_y, goal_z)
            self.end_x, self.end_y, self.end_z = surface.x, surface.y, surface.z
        self.first, self.last, self.backwards = first, last, False
        self.find_way(path, exact)
        return path

    def fail(self, path: Path, reason: str) -> Path:
        path.status, path.reason, path.links, path.work = "failed", reason, (), 0
        path.block, path.first_row, path.row_count = self.block, 0, 0
        return path

    def find_way(self, path: Path, exact: cython.bint) -> None:
        """Give a path its points, from the start in the `first` polygon to the end in the `last`."""
        # A search that has to get round something costs least if it meets that at once.
        if self.reversible and self.landmarks.seclusion[self.last] > self.landmarks.seclusion[self.first]:
            self.turn_round()
        first, x, y, last, end_x, end_y = (
            self.first,
            self.start_x,
            self.start_y,
            self.last,
            self.end_x,
            self.end_y,
        )
        if first == last and self.per_metre[self.surface.areas[first]] == 1:
            path.work = 1
            self.take_route(path, 0)
        elif self.version_1 is not None and not exact:
            self.take_route(path, self.version_1.run(first, x, y, last, end_x, end_y))
            path.work = self.version_1.work
        else:
            least: cython.double = self.landmarks.aim(first, x, y, last, end_x, end_y)
            steps: cython.int = self.astar.run(first, x, y, last, end_x, end_y)
            path.work = self.astar.work
            self.take_route(path, steps)
            if first != last:
                self.check(path, steps, max(least, sqrt((end_x - x) ** 2 + (end_y - y) ** 2)), exact)

    def turn_round(self) -> None:
        """Search from the end to the start. `keep_points` puts the path the right way round."""
        self.first, self.last, self.backwards = self.last, self.first, True
        self.start_x, self.end_x = self.end_x, self.start_x
        self.start_y, self.end_y = self.end_y, self.start_y
        self.start_z, self.end_z = self.end_z, self.start_z

    def check(self, path: Path, steps: cython.int, least: cython.double, exact: cython.bint) -> None:
        """Look for a shorter path, unless it is enough to know that none is under `least` metres."""
        to_beat: cython.double = (
            self.funnel.length(0.0) + self.link_extra if exact else self.near_enough(least)
        )
        if to_beat <= least:
            return
        dearest: cython.double = 1.0 if self.equal_costs else self.dearest_on_route(steps)
        if dearest > 1:
            if not self.shorten(path, self.polyanya_within(dearest), to_beat):
                return
            shortest_cost: cython.double = self.price(path)
            self.take_route(path, steps)
            # A route that was pulled along the border of cheap ground is worth what the search priced it at.
            if shortest_cost <= min(self.price(path), self.astar.route_cost):
                self.take_corners(path, self.polyanya, self.polyanya.last)
                return
        self.shorten(path, self.polyanya_within(1.0), to_beat)

    def near_enough(self, least: cython.double) -> cython.double:
        """Metres in plan that the shortest path must have, for the funnel's to be within the tolerance."""
        # That holds for `Path.length` too, which counts height where the searches do not.
        in_full: cython.double = (self.funnel.length(1.0) + self.link_extra) / TOLERANCE
        if in_full <= least:
            return in_full
        in_plan: cython.double = self.funnel.length(0.0) + self.link_extra
        rise: cython.double = self.end_z - self.start_z if self.links.shape[0] == 0 else 0.0  # of any path
        return min(max(sqrt(max(in_full**2 - rise**2, 0.0)), in_plan / TOLERANCE), in_plan)

    def shorten(self, path: Path, polyanya: Polyanya, metres: cython.double) -> cython.bint:
        """Replace a path by the shortest, if that is under `metres`. Returns whether it was."""
        node: cython.int = polyanya.shorter(
            self.first, self.start_x, self.start_y, self.last, self.end_x, self.end_y, metres
        )
        path.work += polyanya.work
        if node != NO_PATH:
            self.take_corners(path, polyanya, node)
        return node != NO_PATH

    def take_route(self, path: Path, steps: cython.int) -> None:
        """Give a path the quick search's route, pulled tight one leg between links at a time."""
        step: cython.int
        self.funnel.point_count, self.link_extra, path.links = 0, 0.0, ()
        self.funnel.add_point(self.start_x, self.start_y, self.start_z)
        for step in range(steps - 1, -1, -1):
            if self.route[step] >= 0:
                self.funnel.add_portal(self.route[step])
            else:
                self.add_link(path, -1 - self.route[step])
        self.funnel.finish_leg(self.end_x, self.end_y, self.end_z)
        self.keep_points(path)

    def add_link(self, path: Path, link: cython.int) -> None:
        """End the funnel's leg at a link's start, and begin the next one at its end."""
        links: Doubles2 = self.links
        self.funnel.finish_leg(links[link, X], links[link, Y], links[link, Z])
        path.links += ((self.funnel.point_count - 1, self.kinds[link]),)
        self.funnel.add_point(links[link, END_X], links[link, END_Y], links[link, END_Z])
        span: cython.double = sqrt(
            (links[link, END_X] - links[link, X]) ** 2 + (links[link, END_Y] - links[link, Y]) ** 2
        )
        self.link_extra += links[link, LINK_COST] - span

    def dearest_on_route(self, steps: cython.int) -> cython.double:
        dearest: cython.double = self.per_metre[self.surface.areas[self.first]]
        step: cython.int
        for step in range(steps):
            edge: cython.int = self.route[step]
            entered: cython.int = (
                self.surface.joins[edge, NEIGHBOUR] if edge >= 0 else self.link_ends[-1 - edge, 1]
            )
            dearest = max(dearest, self.per_metre[self.surface.areas[entered]])
        return dearest

    def polyanya_within(self, cost: cython.double) -> Polyanya:
        """The search that keeps to ground which costs at most so much a metre."""
        area: cython.int
        if cost != self.polyanya_cost:
            barred: AreaMask = 0
            for area in self.areas:
                if not 0 < self.per_metre[area] <= cost:
                    barred |= cython.cast(AreaMask, 1) << area
            if barred not in self.known_searches:
                self.known_searches[barred] = self._new_polyanya(barred)
            self.polyanya, self.polyanya_cost = self.known_searches[barred], cost
        return self.polyanya

    def _new_polyanya(self, barred: AreaMask) -> Polyanya:
        return Polyanya(
            Corners(self.surface, barred), self.links, self.link_ends, self.dead_ends, self.landmarks
        )

    def take_corners(self, path: Path, polyanya: Polyanya, node: cython.int) -> None:
        """Replace a path's points by Polyanya's, which end at `node`."""
        count: cython.int = 0
        while node != START:
            self.chain[count] = node
            node, count = polyanya.marks[node, PARENT], count + 1
        self.funnel.point_count, self.link_extra, path.links = 1, 0.0, ()
        while count > 0:
            count -= 1
            node = self.chain[count]
            if node >= polyanya.mesh.count:
                self.add_link(path, node - polyanya.mesh.count)
            else:
                self.funnel.add_corner(polyanya.mesh.fans[node, FIRST_SPOKE])
        self.funnel.finish_leg(self.end_x, self.end_y, self.end_z)
        self.keep_points(path)

    def price(self, path: Path) -> cython.double:
        """The cost of the funnel's points, by walking them in short strides."""
        polygon: cython.int = self.first
        surface: Surface = self.surface
        points: Doubles2 = self.funnel.points
        link_starts = dict(path.links)
        total: cython.double = self.link_extra
        barred: AreaMask = self.islands.barred
        row: cython.int
        stride: cython.int
        for row in range(self.funnel.point_count - 1):
            x, y = points[row, X], points[row, Y]
            along_x, along_y = points[row + 1, X] - x, points[row + 1, Y] - y
            metres: cython.double = sqrt(along_x * along_x + along_y * along_y)
            if row in link_starts:
                total += metres
                polygon = max(
                    surface.locate(x + along_x, y + along_y, points[row + 1, Z], self.reach, self.rise, 0), 0
                )
                continue
            strides: cython.int = cython.cast(cython.int, metres / STRIDE) + 1
            surface.x, surface.y = x, y
            for stride in range(strides):
                share: cython.double = (stride + 0.5) / strides
                polygon = surface.slide(
                    polygon, surface.x, surface.y, x + share * along_x, y + share * along_y, barred
                )
                total += self.per_metre[surface.areas[polygon]] * metres / strides
            polygon = surface.slide(polygon, surface.x, surface.y, x + along_x, y + along_y, barred)
        return total

    def keep_points(self, path: Path) -> None:
        """Copy the funnel's points into the block, which many paths share to save an array each."""
        count: cython.int = self.funnel.point_count
        row: cython.int
        axis: cython.int
        if self.rows_used + count > self.rows.shape[0]:
            self.block = np.empty((max(count, BLOCK_ROWS), 3))
            self.rows, self.rows_used = self.block, 0
        for row in range(count):
            for axis in range(3):
                self.rows[self.rows_used + row, axis] = self.funnel.points[
                    count - 1 - row if self.backwards else row, axis
                ]
        path.block, path.first_row, path.row_count = self.block, self.rows_used, count
        self.rows_used += count
