"""The answer to a path query. It is compiled, since a Python object takes as long to make as a search."""

from math import dist
from typing import Any

import cython
from numpy import ndarray

from swordplay.core.checks import MAX_COORDINATE, point

if not cython.compiled:
    from math import fabs

FARTHEST = cython.declare(cython.double, MAX_COORDINATE)


def checked_point(value: Any, what: str) -> tuple[cython.double, cython.double, cython.double]:
    """`checks.point`, quick enough for the ends of a short search."""
    x: cython.double
    y: cython.double
    z: cython.double
    if type(value) is not tuple and isinstance(value, ndarray):
        value = value.tolist()  # much quicker than taking one number at a time
    try:
        x, y, z = value
        if fabs(x) <= FARTHEST and fabs(y) <= FARTHEST and fabs(z) <= FARTHEST:
            return float(x), float(y), float(z)
    except (TypeError, ValueError, OverflowError):
        pass
    return point(value, what)  # which says what is wrong


# It refers to nothing that refers back, and a batch of them would set the collector off.
@cython.no_gc  # type: ignore[attr-defined, untyped-decorator, unused-ignore]
@cython.cclass
class Path:
    """The way from a start towards a goal, from `find_path` or `find_paths`.

    `status` is "complete", "partial", "range-limited" or "failed", and `reason` says why it is not
    complete. `links` has (index, kind) for each off-mesh link, which leads from `points[index]` to the
    next point. `work` counts the nodes that the search expanded.
    """

    def __init__(
        self,
        points: Any,
        status: str,
        reason: str,
        goal: tuple[float, float, float],
        links: tuple[tuple[int, str], ...],
        work: int,
    ) -> None:
        # A planner's paths share a block of rows until their points are asked for. -1 means all its rows.
        self.block, self.first_row, self.row_count = points, 0, -1
        self.goal_x, self.goal_y, self.goal_z = goal
        self.status, self.reason, self.links, self.work = status, reason, links, work

    @property
    def points(self) -> Any:
        """An (n, 3) array: the snapped start, each corner, and the end. A failed path has none."""
        if self.row_count >= 0:
            self.block, self.row_count = (
                self.block[self.first_row : self.first_row + self.row_count].copy(),
                -1,
            )
        return self.block

    @property
    def start(self) -> tuple[float, float, float] | None:
        """The start snapped to the mesh, or None if the path failed."""
        return tuple(self.points[0].tolist()) if len(self.points) else None

    @property
    def goal(self) -> tuple[float, float, float]:
        """The goal snapped to the mesh, reached or not; or as it was given, with no ground near it."""
        return self.goal_x, self.goal_y, self.goal_z

    @property
    def length(self) -> float:
        """Metres, in straight lines from point to point."""
        points = self.points.tolist()  # for so few, numpy would take several times as long as the search did
        return sum(map(dist, points, points[1:]), 0.0)

    def __reduce__(self) -> tuple[Any, ...]:
        return Path, (self.points, self.status, self.reason, self.goal, self.links, self.work)

    def __repr__(self) -> str:
        return f"<Path, {self.status}: {self.length:.2f} m through {len(self.points)} points>"
