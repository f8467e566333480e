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
from swordplay.motion.walker import DRIVEN, Walker
from swordplay.nav.navmesh import NavMesh
from swordplay.nav.query.path import GOAL_OFF_MESH

CRUISING_HEIGHTS = (1.0, 2.0, 4.0, 8.0, 16.0, 32.0)  # metres above its higher end that a flight may rise
DETOUR_WORK = 2000  # for each body, counted in path nodes
NO_WAY_UP = "the destination cannot be reached by air"


class Ending(Enum):
    DESTINATION = auto()
    SHORT = auto()  # as near as it can get
    RANGE = auto()  # at the edge of the planning range
    LINK = auto()
    BEYOND_LINK = auto()  # at the far end of one, for a driven body


@dataclass(slots=True)
class Leg:
    points: Doubles2  # from the start to `ending`; fewer than two if there is no way at all
    ending: Ending
    work: int = 0
    reason: str = ""  # why it falls short, at this ending or a later one
    link: str = ""  # the kind of link that leads from the last point to `beyond[0]`
    beyond: tuple[Point, ...] = ()
    detour: int = 0  # how many of the first points lead round bodies, so that none may be skipped


def plan_leg(walker: Walker, terrain: Terrain, goal: Point, max_range: float, pursuit: bool) -> Leg:
    start, mesh, flies = (walker.x, walker.y, walker.z), terrain.mesh, walker.traits.flies
    if mesh is None:
        leg = Leg(np.array([start, (*goal[:2], 0.0)]), Ending.SHORT)
        _finish(leg, walker, terrain, goal, walker.radius, walker.height)
        return leg
    if flies and (airway := _over_the_top(walker, terrain, start, goal)):
        return airway
    # A body may be far from the ground that the search starts from.
    foot = start if flies else (walker.x, walker.y, walker.footing.ground)
    if flies or walker.mode == DRIVEN:
        foot = mesh.nearest_point(foot) or foot
    margin = math.dist(start, goal) if pursuit or flies else 0.0
    target = _bed_under(goal, walker, terrain, mesh) if walker.traits.swims else goal
    path = mesh.find_path(foot, target, max_range=max_range, speeds=terrain.costs, goal_margin=margin)
    leg = Leg(np.array(path.points, np.float64), Ending.SHORT, path.work, path.reason)
    if len(leg.points) == 1:
        leg.points = leg.points.repeat(2, axis=0)
    if path.status == "range-limited":
        leg.ending, leg.reason = Ending.RANGE, ""
    elif path.status == "complete":
        _finish(leg, walker, terrain, goal, mesh.settings.radius, mesh.settings.height)
    if path.links and not flies:
        index, leg.link = path.links[0]
        leg.ending, leg.beyond = Ending.LINK, tuple(map(tuple, leg.points[index + 1 :].tolist()))
        leg.points = leg.points[: index + 1] if index else leg.points[[0, 0]]
    return leg


def lead_round(leg: Leg, walker: Walker, others: Iterable[Walker], terrain: Terrain) -> None:
    """Bend the start of a leg round those of `others` that are immovable, if there is a way."""
    circles = [
        (other.x, other.y, other.radius + walker.radius)
        for other in others
        if other.immovable and other.slot != walker.slot and abs(other.z - walker.z) < walker.height
    ]
    if not circles or len(leg.points) < 2:
        return
    circles.sort(key=lambda circle: math.dist(circle[:2], (walker.x, walker.y)))
    del circles[detour.MOST_BODIES :]
    leg.work += DETOUR_WORK * len(circles)
    mesh = terrain.mesh
    walk = partial(mesh.move_along_surface, speeds=terrain.costs) if mesh else lambda _, end: end
    if found := detour.find_detour(leg.points, np.array(circles), walk):
        leg.points, leg.detour = found


def _finish(leg: Leg, walker: Walker, terrain: Terrain, goal: Point, radius: float, height: float) -> None:
    """A complete path ends at the ground nearest the goal, which counts only if that is near enough."""
    x, y, z = leg.points[-1].tolist()
    if walker.traits.flies:
        if terrain.collider.has_airway(walker.radius, walker.height, (x, y, z), goal):
            leg.points, (x, y, z) = np.vstack([leg.points, goal]), goal
    elif walker.traits.swims and goal[2] > z and (water := terrain.collider.water_over(x, y, z)) > z:
        z = leg.points[-1, 2] = min(goal[2], water)
    if max(abs(goal[0] - x), abs(goal[1] - y)) <= 4 * radius and abs(goal[2] - z) <= 2 * height:
        leg.ending = Ending.DESTINATION
    else:
        leg.reason = NO_WAY_UP if walker.traits.flies else GOAL_OFF_MESH


def _bed_under(goal: Point, walker: Walker, terrain: Terrain, mesh: NavMesh) -> Point:
    """The ground beneath a goal in deep water, which may be too far down for a search to find."""
    x, y, z = goal
    bed = mesh.height_at(goal)
    afloat = bed is not None and bed < z < terrain.collider.water_over(x, y, bed) + walker.height
    return (x, y, bed) if bed is not None and afloat else goal


def _over_the_top(walker: Walker, terrain: Terrain, start: Point, goal: Point) -> Leg | None:
    """The lowest flight that goes up, across and down with nothing in its way."""
    clear = partial(terrain.collider.has_airway, walker.radius, walker.height)
    for work, height in enumerate(CRUISING_HEIGHTS, 1):
        level = max(start[2], goal[2]) + height
        above_start, above_goal = (*start[:2], level), (*goal[:2], level)
        if not (clear(start, above_start) and clear(above_goal, goal)):
            break
        if clear(above_start, above_goal):
            return Leg(np.array([start, above_start, above_goal, goal]), Ending.DESTINATION, 20 * work)
    return None
