"""A way round bodies that will not budge, which the navmesh knows nothing of.

It is A* over a visibility graph of the route's corners and an octagon round each body.
Points in plan are complex numbers.
"""

import heapq
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from swordplay.core.arrays import Doubles2
from swordplay.core.checks import Point

REACH = 12.0  # metres of route that a detour may replace
MOST_BODIES = 40
ROOM = 0.14  # metres to leave beside each

_OCTAGON = np.exp(1j * np.arange(8) * math.tau / 8) / math.cos(math.tau / 16)

Walk = Callable[[Point, Point], Point]  # where a straight walk from one point to another ends


def find_detour(route: Doubles2, circles: Doubles2, walk: Walk) -> tuple[Doubles2, int] | None:
    """The route with its start led round `circles` (x, y, radius), and how many points that part has."""
    near, rest = _split(route)
    centres, radii = circles[:, 0] + 1j * circles[:, 1], circles[:, 2]
    corners = (centres[:, None] + (radii[:, None] + ROOM) * _OCTAGON).ravel()
    corners = corners[(np.abs(corners[:, None] - centres) > radii).all(axis=1)]
    nodes, goal = np.concatenate([near[:, 0] + 1j * near[:, 1], corners]), len(near) - 1
    reached: dict[int, list[Point]] = {}
    frontier = [(0.0, 0.0, 0, 0)]  # estimate, metres so far, node, the node before it
    while frontier:
        _, so_far, node, before = heapq.heappop(frontier)
        if node in reached or not (way := _extend(reached.get(before), nodes[node], near[0], walk)):
            continue
        reached[node] = way
        if node == goal:
            return np.vstack([way[:-1], near[-1], rest]), len(way) - 1
        lengths, left = so_far + np.abs(nodes - nodes[node]), np.abs(nodes - nodes[goal])
        for other in np.flatnonzero(_clear(nodes[node], nodes, centres, radii)).tolist():
            heapq.heappush(frontier, (lengths[other] + left[other], lengths[other], other, node))
    return None


def _split(route: Doubles2) -> tuple[Doubles2, Doubles2]:
    """The route up to `REACH`, and the points after that."""
    along = np.cumsum([0.0, *np.linalg.norm(np.diff(route, axis=0), axis=1)])
    if along[-1] <= REACH:
        return route, route[:0]
    cut = [np.interp(REACH, along, column) for column in route.T]
    return np.vstack([route[along < REACH], cut]), route[along >= REACH]


def _extend(way: list[Point] | None, to: complex, start: Any, walk: Walk) -> list[Point] | None:
    """The way so far and one more point, unless a wall is between them."""
    if way is None:
        return [tuple(start)]
    end = walk(way[-1], (to.real, to.imag, way[-1][2]))
    return [*way, end] if abs(complex(*end[:2]) - to) < 1e-6 else None


def _clear(start: complex, ends: Any, centres: Any, radii: Any) -> Any:
    """For each end, whether the line to it misses every circle, bar grazing one that it starts against."""
    lines, offsets = (ends - start)[:, None], centres - start
    shares = np.clip((offsets * lines.conj()).real / (np.abs(lines) ** 2 + 1e-12), 0, 1)
    return (np.abs(offsets - shares * lines) >= np.minimum(radii, np.abs(offsets)) - 0.01).all(axis=1)
