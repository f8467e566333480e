"""Turning a destination into the next leg of a trip."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

import numpy as np

from swordplay.core.arrays import Doubles2
from swordplay.core.checks import Point
from swordplay.motion import detour
from swordplay.motion.terrain import Terrain
from swordplay.motion.walker_kernel import Walker
from swordplay.nav.query.path import GOAL_OFF_MESH

CRUISING_HEIGHTS = (1.0, 2.0, 4.0, 8.0, 16.0, 32.0)  # metres above its higher end that a flight may rise
DETOUR_WORK = 2000  # for each body, counted in path nodes
NO_WAY_UP = "the destination cannot be reached by air"


class Ending(Enum):
    DESTINATION = auto()
    SHORT = auto()  # as near as it can get
    RANGE = auto()  # at the edge of the planning range
    LINK = auto()


@dataclass(slots=True)
class Leg:
    points: Doubles2  # from the start to `ending`; fewer than two if there is no way at all
    ending: Ending
    work: int = 0
    reason: str = ""  # why it falls short, at this ending or a later one
    link: str = ""  # the kind of link that leads from the last point to `beyond[0]`
    beyond: Doubles2 | None = None
    detour: int = 0  # how many of the first points lead round bodies, so that none may be skipped


def plan_leg(walker: Walker, terrain: Terrain, goal: Point, max_range: float, pursuit: bool) -> Leg:
    start, mesh, costs = (walker.x, walker.y, walker.z), terrain.mesh, terrain.costs
    if walker.flies and (leg := _over_the_top(walker, start, goal)):
        return leg
    # A swimmer or a flier may be far above the ground that the search starts from.
    foot = mesh.nearest_point(start) or start if walker.flies else (walker.x, walker.y, walker.ground)
    margin = math.dist(start, goal) if pursuit or walker.flies else 0.0
    target = _bed_under(goal, walker, terrain) if walker.swims else goal
    path = mesh.find_path(foot, target, max_range=max_range, speeds=costs, goal_margin=margin)
    leg = Leg(np.array(path.points, np.float64), Ending.SHORT, path.work, path.reason)
    if len(leg.points) == 1:
        leg.points = leg.points.repeat(2, axis=0)
    if path.status == "range-limited":
        leg.ending, leg.reason = Ending.RANGE, ""
    elif path.status == "complete":
        _finish(leg, walker, goal, mesh.settings.radius, mesh.settings.height)
    if path.links and not walker.flies:
        index, leg.link = path.links[0]
        leg.ending, leg.beyond = Ending.LINK, leg.points[index + 1 :]
        leg.points = leg.points[: index + 1] if index else leg.points[[0, 0]]
    return leg


def over_flat_ground(walker: Walker, goal: Point) -> Leg:
    leg = Leg(np.array([(walker.x, walker.y, walker.z), (*goal[:2], 0.0)]), Ending.SHORT)
    _finish(leg, walker, goal, walker.radius, walker.height)
    return leg


def lead_round(leg: Leg, walker: Walker, others: Iterable[Walker], terrain: Terrain | None) -> None:
    """Bend the start of a leg round those of `others` that stand firm, if there is a way."""
    circles = [
        (other.x, other.y, other.radius + walker.radius)
        for other in others
        if other.firm and other is not walker and abs(other.z - walker.z) < walker.height
    ]
    if not circles or len(leg.points) < 2:
        return
    circles.sort(key=lambda circle: math.dist(circle[:2], (walker.x, walker.y)))
    del circles[detour.MOST_BODIES :]
    leg.work += DETOUR_WORK * len(circles)
    walk = partial(terrain.mesh.move_along_surface, speeds=terrain.costs) if terrain else lambda _, end: end
    if found := detour.find_detour(leg.points, np.array(circles), walk):
        leg.points, leg.detour = found


def _finish(leg: Leg, walker: Walker, goal: Point, radius: float, height: float) -> None:
    """A complete path ends at the ground nearest the goal, which counts only if that is near enough."""
    end = x, y, z = tuple(leg.points[-1].tolist())
    if walker.flies:
        if walker.can_fly(x, y, z, *goal):
            leg.points, end = np.vstack([leg.points, goal]), goal
        z = end[2]
    elif walker.swims and goal[2] > z and walker.water_over(x, y, z) > z:
        z = leg.points[-1, 2] = min(goal[2], walker.water_over(x, y, z))
    if max(abs(goal[0] - end[0]), abs(goal[1] - end[1])) <= 4 * radius and abs(goal[2] - z) <= 2 * height:
        leg.ending = Ending.DESTINATION
    else:
        leg.reason = NO_WAY_UP if walker.flies else GOAL_OFF_MESH


def _bed_under(goal: Point, walker: Walker, terrain: Terrain) -> Point:
    """The ground beneath a goal in deep water, which may be too far down for a search to find."""
    x, y, z = goal
    bed = terrain.mesh.height_at(goal)
    return (x, y, bed) if bed is not None and bed < z < walker.water_over(x, y, bed) + walker.height else goal


def _over_the_top(walker: Walker, start: Point, goal: Point) -> Leg | None:
    """The lowest flight that goes up, across and down with nothing in its way."""
    for work, height in enumerate(CRUISING_HEIGHTS, 1):
        level = max(start[2], goal[2]) + height
        above_start, above_goal = (*start[:2], level), (*goal[:2], level)
        if not (walker.can_fly(*start, *above_start) and walker.can_fly(*above_goal, *goal)):
            break
        if walker.can_fly(*above_start, *above_goal):
            return Leg(np.array([start, above_start, above_goal, goal]), Ending.DESTINATION, 20 * work)
    return None
