"""Choosing a mesh's landmarks, and measuring every vertex's distance from them."""

from typing import NamedTuple

import numpy as np

from swordplay.core.arrays import Doubles, Doubles2, Ints, Ints2, Longs, Shorts2
from swordplay.nav.mesh.surface_kernel import Surface
from swordplay.nav.search.corner_kernel import Corners
from swordplay.nav.search.dead_end_kernel import DeadEnds
from swordplay.nav.search.islands_kernel import Islands
from swordplay.nav.search.landmark_kernel import FARTHEST, LANDMARKS, Landmarks
from swordplay.nav.search.polyanya_kernel import Polyanya

_POLYGONS_EACH = 4  # a small island needs few landmarks
_LEAST_WORK, _WORK_AN_EDGE = 150_000, 12  # cones; a large mesh gets fewer landmarks, to be ready soon


class LandmarkTable(NamedTuple):
    """The arguments of `Landmarks`. It never changes."""

    vertices: Ints
    distances: Shorts2
    unit: float
    seclusion: Doubles


def _no_landmarks(surface: Surface) -> LandmarkTable:
    vertices, distances = np.zeros(len(surface.edges), np.int32), np.zeros((1, LANDMARKS), np.int16)
    return LandmarkTable(vertices, distances, 1.0, np.zeros(surface.count))


def place_landmarks(surface: Surface, links: Doubles2, link_ends: Ints2) -> LandmarkTable:
    """Give each connected part its own landmarks, each at the vertex farthest from those before.

    Links count both ways and no area is barred. That can only shorten a path, so the bounds hold for all.
    """
    links, link_ends = _both_ways(links, link_ends)
    corners = Corners(surface, 0)
    vertices = corners.vertices
    edges = np.unique(vertices, return_index=True)[1]  # one for each vertex
    polygons, points = np.asarray(surface.joins)[edges, 2], np.asarray(surface.edges)[edges, :2]
    x, y = points.T.copy()
    part_of_polygon = _connected_parts(surface, link_ends)
    parts, wanted = part_of_polygon[polygons], np.bincount(part_of_polygon) // _POLYGONS_EACH
    by_part, sizes = parts.argsort(kind="stable"), np.bincount(parts)
    search = Polyanya(
        corners, links, link_ends, DeadEnds(surface, link_ends), Landmarks(surface, *_no_landmarks(surface))
    )
    budget = max(_LEAST_WORK, _WORK_AN_EDGE * len(vertices))
    nearest, columns, detours = np.full(len(edges), np.inf), list[Doubles](), list[Doubles]()
    for landmark in range(min(LANDMARKS, wanted.max(initial=0))):
        farthest = by_part[_first_greatest(nearest[by_part], sizes)]
        sources = farthest[wanted > landmark]
        if (metres := search.flood(polygons[sources], points[sources], budget)) is None:
            break
        columns.append(metres)
        detours.append(metres - np.sqrt((x - x[farthest][parts]) ** 2 + (y - y[farthest][parts]) ** 2))
        nearest, budget = np.minimum(nearest, metres), budget - search.work
    if not columns:
        return _no_landmarks(surface)
    unit = max(*(float(column.max()) for column in columns), 1.0) / FARTHEST
    distances = np.zeros((len(edges), LANDMARKS), np.int16)
    distances[:, : len(columns)] = np.transpose(np.divide(columns, unit))
    return LandmarkTable(vertices, distances, unit, _seclusion(surface, vertices, detours))


def _seclusion(surface: Surface, vertices: Ints, detours: list[Doubles]) -> Doubles:
    """(polygons,) the mean over each one's corners of their median detour from a landmark."""
    medians = np.sort(np.column_stack(detours))[:, len(detours) // 2]
    first_edge = np.asarray(surface.first_edge)
    means: Doubles = np.add.reduceat(medians[vertices], first_edge[:-1]) / np.diff(first_edge)
    return means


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


def _first_greatest(values: Doubles, sizes: Longs) -> Longs:
    """Where the greatest first stands in each run of `values`, which have these `sizes`."""
    starts = sizes.cumsum() - sizes
    greatest = np.flatnonzero(values == np.maximum.reduceat(values, starts).repeat(sizes))
    firsts: Longs = greatest[greatest.searchsorted(starts)]
    return firsts
