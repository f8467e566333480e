"""Choosing a mesh's landmarks, and measuring every vertex's distance from them."""

from typing import NamedTuple

import numpy as np

from swordplay.core.arrays import Doubles, Doubles2, Ints, Ints2, Shorts2
from swordplay.nav.mesh.surface_kernel import Surface
from swordplay.nav.search.corner_kernel import Corners
from swordplay.nav.search.dead_end_kernel import DeadEnds
from swordplay.nav.search.islands_kernel import Islands
from swordplay.nav.search.landmark_kernel import FARTHEST, Landmarks
from swordplay.nav.search.polyanya_kernel import Polyanya

MOST_LANDMARKS = 32
_POLYGONS_EACH = 4  # a small island needs few landmarks
_LEAST_WORK, _WORK_AN_EDGE = 150_000, 12  # cones; a large mesh gets fewer landmarks, to be ready soon
_LANES = 8  # distances that one instruction compares


class LandmarkTable(NamedTuple):
    """The arguments of `Landmarks`. It never changes."""

    vertices: Ints
    distances: Shorts2
    unit: float


def _no_landmarks(surface: Surface) -> LandmarkTable:
    return LandmarkTable(np.zeros(len(surface.edges), np.int32), np.zeros((1, 1), np.int16), 1.0)


def place_landmarks(surface: Surface, links: Doubles2, link_ends: Ints2) -> LandmarkTable:
    """Give each connected part its own landmarks, each at the vertex farthest from those before.

    Links count both ways and no area is barred. That can only shorten a path, so the bounds hold for all.
    """
    links, link_ends = _both_ways(links, link_ends)
    corners = Corners(surface, 0)
    vertices = corners.vertices
    edges = np.unique(vertices, return_index=True)[1]  # one for each vertex
    polygons, points = np.asarray(surface.joins)[edges, 2], np.asarray(surface.edges)[edges, :2]
    part_of_polygon = _connected_parts(surface, link_ends)
    parts, wanted = part_of_polygon[polygons], np.bincount(part_of_polygon) // _POLYGONS_EACH
    search = Polyanya(
        corners, links, link_ends, DeadEnds(surface, link_ends), Landmarks(surface, *_no_landmarks(surface))
    )
    budget = max(_LEAST_WORK, _WORK_AN_EDGE * len(vertices))
    nearest, columns = np.full(len(edges), np.inf), list[Doubles]()
    for landmark in range(min(MOST_LANDMARKS, wanted.max(initial=0))):
        sources = _farthest(nearest, parts, len(wanted))[wanted > landmark]
        if (metres := search.flood(polygons[sources], points[sources], budget)) is None:
            break
        columns.append(metres)
        nearest, budget = np.minimum(nearest, metres), budget - search.work
    if not columns:
        return _no_landmarks(surface)
    table = np.column_stack(columns)
    unit = max(float(table.max()), 1.0) / FARTHEST
    distances = np.pad((table / unit).astype(np.int16), ((0, 0), (0, -len(columns) % _LANES)))
    return LandmarkTable(vertices, distances, unit)


def _both_ways(links: Doubles2, link_ends: Ints2) -> tuple[Doubles2, Ints2]:
    links, link_ends = (
        np.vstack([links, links[:, [3, 4, 5, 0, 1, 2, 6]]]),
        np.vstack([link_ends, link_ends[:, ::-1]]),
    )
    order = link_ends[:, 0].argsort(kind="stable")
    return np.ascontiguousarray(links[order]), np.ascontiguousarray(link_ends[order])


def _connected_parts(surface: Surface, link_ends: Ints2) -> Ints:
    """(polygons,) numbered from 0."""
    islands = Islands(surface, 0, link_ends)
    labels, parts, count = np.asarray(islands.labels), np.full(islands.count, -1, np.int32), 0
    for island, polygon in enumerate(np.unique(labels, return_index=True)[1].tolist()):
        if parts[island] < 0:
            parts[islands.reachable_from(polygon)], count = count, count + 1
    return parts[labels]


def _farthest(metres: Doubles, parts: Ints, count: int) -> Ints:
    """(parts,) the first vertex of each with the most `metres`."""
    most = np.zeros(count)
    np.maximum.at(most, parts, metres)
    candidates = np.flatnonzero(metres == most[parts]).astype(np.int32)
    return candidates[np.unique(parts[candidates], return_index=True)[1]]
