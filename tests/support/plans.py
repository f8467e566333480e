"""Navmeshes drawn as text, one square metre to a letter, and an exact shortest path to judge them by."""

import heapq
import math
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np

from swordplay.nav.mesh.tile import MAX_CORNERS, NO_CORNER, TILE_BORDER, WALL, Tile
from swordplay.nav.navmesh import NavMesh
from swordplay.nav.settings import BakeSettings

AREAS = {".": 0, "~": 1, "D": 2}  # ground, water and door; any other letter is a wall
SETTINGS = BakeSettings(radius=0.25, height=1.5, cell=0.25)
_CELLS = 4  # to a square
_CORNERS = [(0, 0), (1, 0), (1, 1), (0, 1)]
_BEYOND = [(0, -1), (1, 0), (0, 1), (-1, 0)]


def drawn(*rows):
    """The last row's first letter is the square from (0, 0) to (1, 1)."""
    side = SETTINGS.tile_cells // _CELLS
    tiles = defaultdict(dict)
    for y, row in enumerate(reversed(rows)):
        for x, letter in enumerate(row):
            if letter in AREAS:
                tiles[x // side, y // side][x, y] = AREAS[letter]
    return NavMesh([_tile(place, squares, side) for place, squares in tiles.items()], SETTINGS)


def _tile(place, squares, side):
    index = {square: row for row, square in enumerate(squares)}
    polygons = np.full((len(squares), MAX_CORNERS), NO_CORNER, np.int32)
    polygons[:, :4] = np.arange(4 * len(squares)).reshape(-1, 4)
    neighbours = np.full_like(polygons, WALL)
    for (x, y), row in index.items():
        for edge, (right, up) in enumerate(_BEYOND):
            inside = ((x + right) // side, (y + up) // side) == place
            neighbours[row, edge] = index.get((x + right, y + up), WALL) if inside else TILE_BORDER
    vertices = np.array([(x + right, y + up) for x, y in squares for right, up in _CORNERS], np.int32)
    return Tile(
        *place,
        vertices=vertices * _CELLS,
        elevations=np.zeros(len(vertices), np.float32),
        polygons=polygons,
        neighbours=neighbours,
        areas=np.array(list(squares.values()), np.uint8),
        patches=np.zeros((len(squares), 5), np.int32),
        heights=np.zeros(0, np.int16),
        base=0.0,
        height_step=0.01,
    )


def plan(path):
    """A path's points as (x, y) pairs."""
    return [(round(x, 6), round(y, 6)) for x, y, _ in path.points.tolist()]


def walls(mesh):
    """(walls, 2 ends, 2): the polygons' edges that no other polygon shares. For levels of one storey."""
    outlines = [[tuple(corner) for corner in polygon[:, :2].tolist()] for polygon in mesh.polygons()]
    edges = [edge for outline in outlines for edge in pairwise([*outline, outline[0]])]
    uses = Counter(frozenset(edge) for edge in edges)
    return np.array([edge for edge in edges if uses[frozenset(edge)] == 1])


def covered(mesh, places):
    """Whether each of (n, 2) places lies in a polygon, seen from above."""
    found = np.zeros(len(places), bool)
    for polygon in mesh.polygons():
        along = np.roll(polygon[:, :2], -1, axis=0) - polygon[:, :2]
        found |= (_cross(along, places[:, None] - polygon[:, :2]) >= -1e-6).all(axis=1)
    return found


def samples_along(points, spacing=0.05):
    """Places at most `spacing` apart along a line of points."""
    legs = [
        np.linspace(one, other, int(math.dist(one, other) / spacing) + 2) for one, other in pairwise(points)
    ]
    return np.concatenate(legs)


class Shortest:
    """Dijkstra over the visibility graph of a one-storey mesh's corners, with none of the kernels' help."""

    def __init__(self, mesh):
        self._walls = walls(mesh)
        onward = {tuple(start): end for start, end in self._walls}
        turns = [(end, end - start, onward[tuple(end)] - end) for start, end in self._walls]
        # Each jutting corner, moved just clear of its walls, so that a touch can count as a crossing.
        self.corners = np.array(
            [at + 1e-6 * (into - out) for at, into, out in turns if _cross(into, out) < 0]
        )
        self._between = np.array([self._distances(corner, self.corners) for corner in self.corners])

    def length(self, start, goal):
        start, goal = np.array(start[:2]), np.array(goal[:2])
        best, rest = self._distances(start, goal[None])[0], self._distances(goal, self.corners)
        waiting = sorted(zip(self._distances(start, self.corners), range(len(rest)), strict=True))
        done = set()
        while waiting and waiting[0][0] < best:
            spent, corner = heapq.heappop(waiting)
            if corner not in done:
                done.add(corner)
                best = min(best, spent + rest[corner])
                for other in np.flatnonzero(np.isfinite(self._between[corner])):
                    heapq.heappush(waiting, (spent + self._between[corner, other], other))
        return best

    def _distances(self, start, ends):
        """Infinite where the straight line leaves the mesh."""
        first, last, line = self._walls[:, 0] - start, self._walls[:, 1] - start, (ends - start)[:, None]
        straddled = _cross(line, first) * _cross(line, last) <= 1e-20
        crossed = straddled & (_cross(last - first, -first) * _cross(last - first, line - first) <= 0)
        return np.where(crossed.any(axis=1), np.inf, np.linalg.norm(ends - start, axis=1))


def _cross(one, other):
    return one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]
