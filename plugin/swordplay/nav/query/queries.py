"""The questions that a navmesh answers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, TypeAlias

import numpy as np

from swordplay.core.arrays import Doubles2
from swordplay.core.checks import MAX_COORDINATE, Point, Position, number, point
from swordplay.core.errors import SwordplayError
from swordplay.nav.mesh.baked import BakedMesh
from swordplay.nav.mesh.links import Link, LinkChanges
from swordplay.nav.query.costs import Costs, area_costs
from swordplay.nav.query.path import Path, RayHit
from swordplay.nav.query.scatter import Scatter
from swordplay.nav.query.sight import Sight
from swordplay.nav.search.islands_kernel import Islands
from swordplay.nav.search.landmark_kernel import Landmarks
from swordplay.nav.search.planner_kernel import Planner
from swordplay.nav.sources.geometry import Geometry

Speeds: TypeAlias = Mapping[str, float] | Costs | None
Points: TypeAlias = Sequence[Position] | Position

_NO_LIMITS = math.inf, 0.0


class Queries(ABC):
    """The half of `NavMesh` that only reads. It checks every argument on its way to the kernels."""

    version_1_paths = False  # set before the first query, to search as replays of format 1 expect

    def _answer_from(self, baked: BakedMesh) -> None:
        self.settings, (self._reach, self._rise) = baked.settings, baked.snap_box
        self._baked = baked
        self.surface, self.area_names = baked.surface.copy(), baked.area_names
        self._base_costs = area_costs(self.area_names, None)
        self._forget_routes()

    def _forget_routes(self) -> None:
        self._planner: Planner | None = None  # built by the first query, so that a bake does not wait for it
        self._scatters: dict[int, Scatter] = {}

    @property
    def geometry(self) -> Geometry | None:
        """The level's triangles, as the tiles show them."""
        return self._baked.geometry

    @property
    def links(self) -> tuple[Link, ...]:
        """Those that the bake found, then those from `add_link`."""
        return self.link_changes.applied_to(self._baked.links)

    @property
    @abstractmethod
    def link_changes(self) -> LinkChanges: ...

    @property
    @abstractmethod
    def sight(self) -> Sight: ...

    @property
    def polygon_count(self) -> int:
        """How many convex polygons cover the ground."""
        return int(self.surface.count)

    @property
    def area(self) -> float:
        """Square metres, seen from above."""
        return math.fsum(self.island_areas)

    @property
    def island_areas(self) -> list[float]:
        """The area of each part that walking alone cannot leave, largest first."""
        islands = Islands(self.surface, 0, np.zeros((0, 2), np.int32))  # a planner would take much longer
        return sorted(Scatter(self.surface, islands).island_areas.tolist(), reverse=True)

    def polygons(self) -> list[Doubles2]:
        """Each polygon's corners, (n, 3), counter-clockwise from above."""
        corners = np.array(self.surface.edges)[:, :3]
        return np.split(corners, np.asarray(self.surface.first_edge)[1:])[:-1]

    def costs(self, speeds: Mapping[str, float] | None, base: Mapping[str, float] | None = None) -> Costs:
        """Work out each area's cost for a walker with these speeds, to pass as `speeds` to any query.

        An area with a speed of 0 is never entered. One left out goes at the speed of ground, which
        is 1 unless given. `base` replaces the base costs: 2 for doors and 1 elsewhere.
        """
        return area_costs(self.area_names, speeds, base)

    def find_path(
        self,
        start: Position,
        goal: Position,
        *,
        max_range: float | None = None,
        speeds: Speeds = None,
        goal_margin: float | None = None,
        complete: bool = False,
        exact: bool = False,
    ) -> Path:
        """The cheapest path, or else one to the reachable ground nearest the goal.

        A goal beyond `max_range` metres gives a path to the edge of that circle. `goal_margin` widens
        the search for ground near the goal. With `complete`, an unreachable goal fails instead.
        Where ground costs are equal it is within 5% of the shortest path, and with `exact` it is that path.
        """
        limit, margin = _NO_LIMITS if max_range is goal_margin is None else _limits(max_range, goal_margin)
        costs = self._base_costs if speeds is None else self._costs(speeds)
        planner = self._planner or self._planner_for(costs)
        return planner.plan_one(costs, start, goal, limit, margin, complete, exact)

    def find_paths(
        self,
        starts: Points,
        goals: Points,
        *,
        max_range: float | None = None,
        speeds: Speeds = None,
        goal_margin: float | None = None,
        complete: bool = False,
        exact: bool = False,
    ) -> list[Path]:
        """`find_path` for each pair of rows. One start or one goal serves all the others."""
        first, last = _points(starts, "starts"), _points(goals, "goals")
        if len(first) != len(last):
            if 1 not in (len(first), len(last)):
                raise SwordplayError(
                    f"there are {len(first)} starts but {len(last)} goals; give one for each"
                )
            first, last = (rows.copy() for rows in np.broadcast_arrays(first, last))
        return self._planner_for(speeds).plan_all(
            first, last, *_limits(max_range, goal_margin), complete, exact
        )

    def reachable(self, start: Position, goal: Position, *, speeds: Speeds = None) -> bool:
        """Whether `find_path` would be complete, without a search."""
        costs = self._costs(speeds)
        first, last = self._locate(start, "start", costs), self._locate(goal, "goal", costs)
        return first >= 0 and last >= 0 and self._planner_for(costs).islands.connected(first, last)

    def nearest_point(
        self, position: Position, *, within: float | None = None, speeds: Speeds = None
    ) -> Point | None:
        """The nearest ground: at any distance, or None if there is none `within` metres along each axis."""
        limit = math.inf if within is None else number(within, "within", 0)
        found = self.surface.locate(*point(position, "position"), limit, limit, self._costs(speeds).barred)
        return self._located_point() if found >= 0 else None

    def height_at(self, position: Position) -> float | None:
        """The height of the nearest ground straight above or below a point, or None if there is none."""
        return self.surface.z if self.surface.stand(*point(position, "position"), math.inf, 0) else None

    def area_at(self, position: Position) -> str | None:
        """The name of the area that a point snaps to, or None if it is off the mesh."""
        polygon = self._locate(position, "position", self._base_costs)
        return self.area_names[self.surface.areas[polygon]] if polygon >= 0 else None

    def raycast(self, start: Position, end: Position, *, speeds: Speeds = None) -> RayHit | None:
        """What stops a straight walk over the ground, or None. The end's height is ignored."""
        to_x, to_y, _ = point(end, "end")
        costs, surface = self._costs(speeds), self.surface
        polygon = self._require_polygon(start, "start", costs)
        fraction = surface.raycast(polygon, surface.x, surface.y, to_x, to_y, costs.barred)
        if surface.wall < 0:
            return None
        x, y, _, end_x, end_y, _ = np.asarray(surface.edges)[surface.wall].tolist()
        length = math.hypot(end_x - x, end_y - y)
        hit = (surface.x, surface.y, surface.height(surface.polygon, surface.x, surface.y))
        return RayHit(fraction, hit, ((y - end_y) / length, (end_x - x) / length, 0.0))

    def move_along_surface(self, start: Position, end: Position, *, speeds: Speeds = None) -> Point:
        """Where a step towards `end` finishes, sliding along walls and following the ground."""
        to_x, to_y, _ = point(end, "end")
        costs, surface = self._costs(speeds), self.surface
        polygon = self._require_polygon(start, "start", costs)
        surface.slide(polygon, surface.x, surface.y, to_x, to_y, costs.barred)
        return self._located_point()

    def random_point(
        self,
        rng: Random,
        near: Position | None = None,
        within: float | None = None,
        *,
        speeds: Speeds = None,
    ) -> Point:
        """Ground that can be reached from `near`, `within` metres of it in plan; or on the largest island."""
        if not isinstance(rng, Random):
            raise SwordplayError(f"rng must be a random.Random, not {rng!r}")
        costs = self._costs(speeds)
        if near is not None:
            limit = math.inf if within is None else number(within, "within", 0, 4 * MAX_COORDINATE)
            polygon = self._require_polygon(near, "near", costs)
            centre = self._located_point()
            return self._scatter(costs).reachable_from(rng, polygon, centre, limit)
        if within is not None:
            raise SwordplayError("within is a distance from near; give near too")
        if (found := self._scatter(costs).on_largest_island(rng)) is None:
            raise SwordplayError("the navmesh has no ground to choose a point on")
        return found

    def _costs(self, speeds: Speeds) -> Costs:
        if speeds is None:
            return self._base_costs
        if not isinstance(speeds, Costs):
            return self.costs(speeds)
        if speeds.areas != self.area_names:  # worked out before a rebake brought new areas
            return self.costs(speeds.speeds, speeds.base)
        return speeds

    def _planner_for(self, speeds: Speeds) -> Planner:
        if self._planner is None:
            links, table = self._baked.search_tables(self.link_changes)
            landmarks = Landmarks(self.surface, *table)
            self._planner = Planner(
                self.surface, *links, landmarks, self._reach, self._rise, self.version_1_paths
            )
        self._planner.use(self._costs(speeds))
        return self._planner

    def _scatter(self, speeds: Speeds) -> Scatter:
        costs = self._costs(speeds)
        if costs.barred not in self._scatters:
            islands = self._planner_for(costs).islands
            self._scatters[costs.barred] = Scatter(self.surface, islands)
        return self._scatters[costs.barred]

    def _locate(self, position: Any, what: str, costs: Costs) -> int:
        return self.surface.locate(*point(position, what), self._reach, self._rise, costs.barred)

    def _require_polygon(self, position: Any, what: str, costs: Costs) -> int:
        """The polygon that a point snaps to. A point off the mesh is an error."""
        if (polygon := self._locate(position, what, costs)) >= 0:
            return polygon
        nearest = self.nearest_point(position, speeds=costs)
        hint = "it has no ground" if nearest is None else f"the nearest ground is at {_formatted(nearest)}"
        raise SwordplayError(f"{what} {_formatted(point(position, what))} is not on the navmesh; {hint}")

    def _located_point(self) -> Point:
        return self.surface.x, self.surface.y, self.surface.z


def _limits(max_range: float | None, goal_margin: float | None) -> tuple[float, float]:
    unlimited = max_range is None or (isinstance(max_range, float) and max_range == math.inf)
    limit = math.inf if unlimited else number(max_range, "max_range", 0)
    return limit, 0.0 if goal_margin is None else number(goal_margin, "goal_margin", 0)


def _points(value: Points, what: str) -> Doubles2:
    try:
        rows = np.array(value, np.float64, order="C", ndmin=2)
    except (TypeError, ValueError, OverflowError) as error:
        raise SwordplayError(f"{what} must be rows of three numbers (x, y, z): {error}") from error
    if rows.size == 0:
        return rows.reshape(0, 3)
    if rows.shape[1:] != (3,):
        raise SwordplayError(f"{what} must be rows of three numbers (x, y, z), not of shape {rows.shape}")
    if not (in_range := np.abs(rows) <= MAX_COORDINATE).all():
        row = int(in_range.all(axis=1).argmin())
        point(rows[row].tolist(), f"{what}[{row}]")
    return rows


def _formatted(position: Point) -> str:
    return "({:.2f}, {:.2f}, {:.2f})".format(*position)
