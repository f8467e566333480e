"""Finding ground for a body that has none: one that landed off the navmesh, or had it taken away."""

import heapq
import math
from itertools import product

from swordplay.core.checks import Point
from swordplay.motion.collider_kernel import Collider
from swordplay.motion.walker import Walker
from swordplay.nav.query.sight_kernel import Rays

DIRECTIONS = [(math.cos(turn * math.tau / 24), math.sin(turn * math.tau / 24)) for turn in range(24)]
CLIMBS = (0.0, 0.25, 0.5, 1.0)  # of a body's height, over what is in the way
# Metres away at which ground is sought, and the climbs to try for it. The first search nearly always does.
SEARCHES = (
    ((0.0,), (0.0,)),
    ((0.0, 0.5, 1.0, 2.0, 3.0), CLIMBS),
    ((4.5, 7.0, 10.0, 15.0, 25.0, 40.0), CLIMBS),
)
WIDEST_GAP = 1.0  # metres with no floor that a way back may cross
FLOOD_STEP = 0.2  # metres, near the start
MOST_FLOODED = 20_000  # places


def way_back(walker: Walker, collider: Collider) -> tuple[Point, float] | None:
    """Ground to walk straight to, and how far above it the body may have to climb on the way."""
    if (rays := collider.rays) is None:
        return None
    if is_covered(walker, rays):  # an obstacle was put over the body, and would hide every way
        rays = Rays(rays.level, rays.level)
    step = collider.step_height(walker.radius)
    for distances, climbs in SEARCHES:
        candidates = _ground_around(walker, collider, distances)
        for climb, ground in product(climbs, candidates):
            level = max(walker.z, ground[2]) + climb * walker.height
            if _is_clear(walker, rays, ground, level, step):
                return ground, level - ground[2] + step
    return None


def walks_straight(start: Point, end: Point, collider: Collider) -> bool:
    """Whether a straight walk over a navmesh leads from one point to the other."""
    surface, step = collider.surface, collider.step_height(0.0)
    if surface is None or (polygon := surface.locate(*start, 0.1, step, collider.barred)) < 0:
        return False
    surface.slide(polygon, surface.x, surface.y, end[0], end[1], collider.barred)
    return math.dist((surface.x, surface.y), end[:2]) < 0.1 and abs(surface.z - end[2]) <= step


def nearest_walkable(start: Point, before: Collider, after: Collider) -> Point | None:
    """The nearest ground on a changed navmesh that could be walked to on the old one (BODY-06).

    It is Dijkstra's search over a grid that grows coarser with distance.
    """
    old, new = before.surface, after.surface
    if old is None or new is None or (polygon := old.locate(*start, 0.1, math.inf, before.barred)) < 0:
        return None
    rise = after.step_height(0.0)
    frontier = [(0.0, old.x, old.y, old.z, polygon)]
    seen: set[tuple[int, int, int, float]] = set()
    while frontier and len(seen) < MOST_FLOODED:
        walked, x, y, z, polygon = heapq.heappop(frontier)
        step = FLOOD_STEP * 2 ** int(math.log2(max(walked / (8 * FLOOD_STEP), 1.0)))
        if (cell := (round(x / step), round(y / step), round(z / rise), step)) in seen:
            continue
        seen.add(cell)
        near = new.locate(x, y, z, step, rise, after.barred) >= 0
        if near and walks_straight((x, y, z), found := (new.x, new.y, new.z), before):
            return found
        for east, north in DIRECTIONS[::3]:
            ahead = old.slide(polygon, x, y, x + 1.05 * step * east, y + 1.05 * step * north, before.barred)
            heapq.heappush(frontier, (walked + math.dist((x, y), (old.x, old.y)), old.x, old.y, old.z, ahead))
    return None


def _ground_around(walker: Walker, collider: Collider, distances: tuple[float, ...]) -> list[Point]:
    """Points of the navmesh in every direction, the nearest first. None is more than a climb above it."""
    if (surface := collider.surface) is None:
        return []
    found = {}
    for distance, depth in product(distances, (0.0, walker.height, 1e4)):
        for east, north in DIRECTIONS if distance else DIRECTIONS[:1]:
            x, y, reach = walker.x + distance * east, walker.y + distance * north, 1.0 + 0.2 * distance
            if surface.locate(x, y, walker.z - depth, reach, depth + walker.height, collider.barred) >= 0:
                across = math.dist((walker.x, walker.y), (surface.x, surface.y))
                found[surface.x, surface.y, surface.z] = across + 0.3 * abs(surface.z - walker.z)
    return sorted(found, key=found.__getitem__)


def is_covered(walker: Walker, rays: Rays | None) -> bool:
    """Whether it is inside a door or an obstacle, which then lies in every direction."""
    if rays is None:
        return False
    blockers, x, y, z = Rays(rays.blockers, rays.blockers), walker.x, walker.y, walker.z + 0.1
    ends = [(x, y, z + 1e3), *((x + 1e3 * east, y + 1e3 * north, z) for east, north in DIRECTIONS[::6])]
    return all(blockers.cast(x, y, z, *end) <= 1 for end in ends)


def _is_clear(walker: Walker, rays: Rays, ground: Point, level: float, step: float) -> bool:
    """Whether the body can rise to `level`, cross to above `ground` and come down, over no wide gap."""
    x, y, z, height = walker.x, walker.y, walker.z, walker.height
    length = math.dist((x, y), ground[:2]) + 1e-9
    east, north = (ground[0] - x) / length, (ground[1] - y) / length
    segments = [(x, y, z + 0.5 * height, x, y, level + 0.95 * height)]
    for side in (-0.7 * walker.radius, 0.0, 0.7 * walker.radius):
        from_x, from_y = x + side * north, y - side * east
        to_x, to_y = ground[0] + side * north, ground[1] - side * east
        segments.append((to_x, to_y, level + 0.95 * height, to_x, to_y, ground[2] + min(step, 0.5 * height)))
        for up in (min(step, 0.25 * height), 0.5 * height, 0.95 * height):
            segments.append((from_x, from_y, level + up, to_x, to_y, level + up))
    if any(rays.cast(*segment) <= 1 for segment in segments):
        return False
    lowest = min(z, ground[2]) - height
    stops = [
        (x + east * along * WIDEST_GAP, y + north * along * WIDEST_GAP)
        for along in range(1, int(length / WIDEST_GAP))
    ]
    return all(rays.cast(*stop, level + step, *stop, lowest) <= 1 for stop in stops)
