"""Turning a destination into the next leg of a trip."""

import math
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from swordplay.core.arrays import Doubles2
from swordplay.core.checks import Point
from swordplay.motion.walker_kernel import Walker
from swordplay.nav.costs import Costs
from swordplay.nav.mesh import NavMesh
from swordplay.nav.path import GOAL_OFF_MESH

CRUISING_HEIGHTS = (1.0, 2.0, 4.0, 8.0, 16.0, 32.0)  # metres above its higher end that a flight may rise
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


def plan_leg(walker: Walker, mesh: NavMesh, costs: Costs, goal: Point, max_range: float | None) -> Leg:
    start = walker.x, walker.y, walker.z
    if walker.flies and (leg := _over_the_top(walker, start, goal)):
        return leg
    # A swimmer or a flier may be far above the ground that the search starts from.
    foot = mesh.nearest_point(start) or start if walker.flies else (walker.x, walker.y, walker.ground)
    path = mesh.find_path(foot, goal, max_range=max_range, speeds=costs, goal_margin=math.dist(start, goal))
    leg = Leg(np.array(path.points, np.float64), Ending.SHORT, path.work, path.reason)
    if len(leg.points) == 1:
        leg.points = leg.points.repeat(2, axis=0)
    if path.status == "range-limited":
        leg.ending, leg.reason = Ending.RANGE, ""
    elif path.status == "complete":
        _finish(leg, walker, goal)
    if path.links and not walker.flies:
        index, leg.link = path.links[0]
        leg.ending, leg.beyond = Ending.LINK, leg.points[index + 1 :]
        leg.points = leg.points[: index + 1] if index else leg.points[[0, 0]]
    return leg


def over_flat_ground(start: Point, goal: Point) -> Leg:
    """With no level, only a goal far above or below the ground needs a plan."""
    return Leg(np.array([start, (*goal[:2], 0.0)]), Ending.SHORT, reason=GOAL_OFF_MESH)


def _finish(leg: Leg, walker: Walker, goal: Point) -> None:
    """A complete path ends at the ground nearest the goal, which counts only if that is near enough."""
    end = x, y, z = tuple(leg.points[-1].tolist())
    if walker.flies:
        if walker.can_fly(x, y, z, *goal):
            leg.points, end = np.vstack([leg.points, goal]), goal
        z = end[2]
    elif walker.swims and goal[2] > z and walker.in_water_at(x, y, z):
        z = leg.points[-1, 2] = goal[2]
    if math.dist(end[:2], goal[:2]) <= 4 * walker.radius and abs(goal[2] - z) <= 2 * walker.height:
        leg.ending = Ending.DESTINATION
    else:
        leg.reason = NO_WAY_UP if walker.flies else GOAL_OFF_MESH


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
