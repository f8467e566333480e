"""Finding the doorways and ledges that a level offers but that the body does not fit.

The level is baked again, more finely, for a probe with no width and half the height. Wherever it can walk
straight out through a wall of the mesh and onto it again, and the body would have far to go, is a gap.
"""

import math
from typing import NamedTuple

from swordplay.core.checks import Point
from swordplay.nav.baking.baker import bake_tiles
from swordplay.nav.baking.inputs import BakeInput
from swordplay.nav.baking.links.probes import probes_along_walls
from swordplay.nav.mesh.stitching import stitch
from swordplay.nav.query.queries import Queries

MOST_GAPS = 200
_MOST_PROBES = 100_000
_PROBE_CELL = 0.1  # metres; a gap under two cells wide may hold no free one, and go unseen
_MOST_CELLS = 2_000_000  # that the probe's finer grid may have
_DIRECTIONS = [(math.cos(turn * math.pi / 8), math.sin(turn * math.pi / 8)) for turn in range(8)]
_LONGEST = 4.0  # metres, of a passage
_DETOUR = 3.0  # metres: a gap that saves less than this, and a walk round the body, does not matter


class Gap(NamedTuple):
    position: Point
    reason: str


def find_gaps(mesh: Queries, inputs: BakeInput) -> list[Gap]:
    search = _Search(mesh, inputs)
    gaps: list[Gap] = []
    crossed: list[Point] = []
    probes = probes_along_walls(mesh.surface, mesh.settings.cell, _MOST_PROBES).tolist()
    crossings = (search.crossing((x, y, z), east, north) for x, y, z, east, north in probes)
    # In order of place, so that the crossings of one wide gap follow each other.
    for middle, points in sorted((points[len(points) // 2], points) for points in crossings if points):
        nearest = min((math.dist(middle, other) for other in crossed), default=math.inf)
        if search.apart / 2 < nearest <= search.apart:  # more of a wide gap that is already listed
            crossed.append(middle)
        elif nearest > search.apart and search.matters(points):
            crossed.append(middle)
            gaps.append(search.explain(points))
            if len(gaps) == MOST_GAPS:
                break
    return gaps


def _probe_cell(inputs: BakeInput) -> float:
    """The mesh's cell, or a half or a third of it where the level is small enough to afford that."""
    cell = inputs.settings.cell
    width, depth, _ = inputs.geometry.size
    affordable = math.sqrt(_MOST_CELLS / max(width * depth / cell**2, 1))
    return cell / max(min(round(cell / _PROBE_CELL), int(affordable), 3), 1)


class _Search:
    def __init__(self, mesh: Queries, inputs: BakeInput) -> None:
        self._mesh = mesh
        self._body = body = mesh.settings
        self._cell = _probe_cell(inputs)
        small = body.model_copy(update={"radius": 0.0, "height": body.height / 2, "cell": self._cell})
        probed = BakeInput(inputs.geometry, small, inputs.alterations)
        tiles = bake_tiles((probed.level, probed.fittings), probed.grid, probed.keys)
        self._probe = stitch(tiles.values(), small.cell, small.seam)
        self.apart = max(4 * body.radius, 1.5)  # metres between gaps that are listed separately

    def crossing(self, start: Point, east: float, north: float) -> list[Point]:
        """The probe's steps from the mesh to the mesh again, or none if it meets a wall first."""
        probe, surface, body = self._probe, self._mesh.surface, self._body
        x, y, z = start
        if not probe.stand(x, y, z, body.height / 2, 0):
            return []
        polygon, reach = probe.polygon, 2 * body.radius + _LONGEST
        free = reach * probe.raycast(polygon, x, y, x + east * reach, y + north * reach, 0)
        if free < 2 * (body.radius + body.cell):
            return []
        points = [start]
        for _ in range(int(free / self._cell)):
            probe.raycast(polygon, x, y, x + east * self._cell, y + north * self._cell, 0)
            polygon, x, y = probe.polygon, probe.x, probe.y
            points.append((x, y, probe.height(polygon, x, y)))
            if surface.stand(*points[-1], body.height / 2, 0):
                return points
        return []

    def matters(self, points: list[Point]) -> bool:
        path = self._mesh.find_path(points[0], points[-1], complete=True)
        direct = math.dist(points[0], points[-1])
        return path.status != "complete" or path.length > direct + 2 * math.pi * self._body.radius + _DETOUR

    def explain(self, points: list[Point]) -> Gap:
        body = self._body
        headroom, lowest = min((self._headroom(point), point) for point in points)
        if headroom < body.height:
            return Gap(
                lowest, f"too low: {headroom:.2f} m of headroom, and the body is {body.height:g} m tall"
            )
        width, narrowest = min((self._width(point), point) for point in points)
        reason = f"too narrow: {width:.2f} m wide, and the body is {2 * body.radius:g} m wide"
        if width >= 2 * body.radius:
            reason += f"; a cell smaller than {body.cell:g} m may open it"
        return Gap(narrowest, reason)

    def _headroom(self, point: Point) -> float:
        (x, y, z), knee, height = point, self._body.height / 4, self._body.height
        share = self._mesh.sight.cast((x, y, z + knee), (x, y, z + height))
        return height if share is None else knee + share * (height - knee)

    def _width(self, point: Point) -> float:
        return min(self._room(point, x, y) + self._room(point, -x, -y) for x, y in _DIRECTIONS)

    def _room(self, point: Point, east: float, north: float) -> float:
        """Metres to the side: to a real wall if there is one, or else to the end of the probe's ground."""
        (x, y, z), probe, body = point, self._probe, self._body
        reach, waist = 4 * (body.radius + body.cell), z + body.height / 2
        end = (x + east * reach, y + north * reach, waist)
        stands = probe.stand(x, y, z, body.height / 2, 0)
        ground = reach * probe.raycast(probe.polygon, x, y, end[0], end[1], 0) if stands else 0.0
        share = self._mesh.sight.cast((x, y, waist), end)
        return (
            share * reach
            if share is not None and share * reach < ground + 3 * self._cell
            else ground + self._cell
        )
