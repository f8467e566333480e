"""Choosing a few links from the many places where a body could drop or jump.

Links are chosen for one square region at a time, from what lies near it. A change therefore costs
only the regions round it, and gives the same links as a fresh bake.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from typing import TypeAlias

import numpy as np

from swordplay.core.checks import Point
from swordplay.core.errors import SwordplayError
from swordplay.nav.baking.inputs import BakeInput
from swordplay.nav.baking.links.ledge_kernel import Ledges
from swordplay.nav.baking.links.probes import probes_along_walls
from swordplay.nav.mesh.links import MAX_LINKS, Link
from swordplay.nav.mesh.surface_kernel import Surface
from swordplay.nav.mesh.tile import TileKey
from swordplay.nav.query.sight_kernel import Rays, Tree
from swordplay.nav.settings import BakeSettings

Region: TypeAlias = tuple[int, int]
Landing: TypeAlias = tuple[Point, Point, bool]  # start, end, and whether it crosses a gap

_SPACING = 10  # body radii between links that join the same ground
_LEAST_SPACING = 3.0  # metres
_REGION, _REGION_SHIFT = 40.0, 0.413  # metres; the shift keeps borders off the round numbers that levels use


def find_links(
    inputs: BakeInput,
    surface: Surface,
    earlier: Iterable[Link] = (),
    changed: Iterable[TileKey] | None = None,
) -> tuple[Link, ...]:
    """The drops and jumps that the settings ask for. `earlier` ones stay, away from the `changed` tiles."""
    settings = inputs.settings
    if not (settings.drop or settings.jump) or not surface.count:
        return ()
    side, reach = inputs.grid.side, _reach(settings)
    regions = _squares_near(
        inputs.keys if changed is None else changed, side, _REGION, reach, 0, _REGION_SHIFT
    )
    tiles = _squares_near(regions, _REGION, side, reach, _REGION_SHIFT, 0)
    ledges = Ledges(surface, _rays(inputs, tiles), settings)
    links = [link for link in earlier if _region(link.start, link.end) not in regions]
    for region, landings in _landings(ledges, surface, regions, settings).items():
        if region in regions:
            links += _thinned(landings, ledges, surface, settings)
    if len(links) > MAX_LINKS:
        raise SwordplayError(f"{inputs.geometry.origin}: it has over {MAX_LINKS:,} links; lower drop or jump")
    return tuple(sorted(links, key=lambda link: (link.start, link.end)))


def _reach(settings: BakeSettings) -> float:
    """Metres from the middle of a link to the furthest thing that can affect it."""
    return max(settings.drop, settings.jump) + 4 * settings.radius + 8 * settings.cell + _spacing(settings)


def _spacing(settings: BakeSettings) -> float:
    return max(_SPACING * settings.radius, _LEAST_SPACING)


def _region(start: Point, end: Point) -> Region:
    x, y = ((start[axis] + end[axis]) / (2 * _REGION) - _REGION_SHIFT for axis in range(2))
    return math.floor(x), math.floor(y)


def _squares_near(
    squares: Iterable[Region], side: float, new_side: float, reach: float, shift: float, new_shift: float
) -> set[Region]:
    """The squares of a second grid that lie within `reach` metres of some squares of a first."""

    def near(index: int) -> range:
        low, high = ((index + shift) * side + offset for offset in (-reach, side + reach))
        return range(math.floor(low / new_side - new_shift), math.floor(high / new_side - new_shift) + 1)

    return {square for x, y in squares for square in product(near(x), near(y))}


def _rays(inputs: BakeInput, tiles: set[TileKey]) -> Rays:
    """Not the mesh's own, because this may run on a thread while the game casts rays."""
    return Rays(Tree(inputs.level.solid_corners(tiles)), Tree(inputs.blocking_triangles))


def _landings(
    ledges: Ledges, surface: Surface, regions: set[Region], settings: BakeSettings
) -> dict[Region, list[Landing]]:
    probes = probes_along_walls(surface, max(settings.radius, settings.cell))
    corners = (np.array(list(regions)).reshape(-1, 2) + _REGION_SHIFT) * _REGION
    low, high = corners.min(axis=0, initial=np.inf), corners.max(axis=0, initial=-np.inf) + _REGION
    near = ((probes[:, :2] >= low - _reach(settings)) & (probes[:, :2] <= high + _reach(settings))).all(
        axis=1
    )
    by_region = defaultdict(list)
    for start, end, crosses_gap in ledges.landings(probes[near]):
        by_region[_region(start, end)].append((start, end, crosses_gap))
    return by_region


def _thinned(landings: list[Landing], ledges: Ledges, surface: Surface, settings: BakeSettings) -> list[Link]:
    """The shortest come first. Rounding keeps equal ones in their order along the ledge, evenly spaced."""
    chosen = _Chosen(surface, settings)
    for start, end, crosses_gap in sorted(
        landings, key=lambda landing: round(math.dist(landing[0][:2], landing[1][:2]) / (2 * settings.cell))
    ):
        if not chosen.serves(start, end) and ledges.has_room(start, end):
            two_way = crosses_gap and abs(start[2] - end[2]) <= max(settings.climb, settings.seam)
            chosen.add(Link(start, end, "jump" if crosses_gap else "drop", two_way, 1.0))
    return chosen.links


class _Chosen:
    """The links so far, in a grid by where they start."""

    def __init__(self, surface: Surface, settings: BakeSettings) -> None:
        self.links: list[Link] = []
        self._surface, self._settings = surface, settings
        self._spacing = _spacing(settings)
        self._near: dict[tuple[int, int], list[tuple[Point, Point]]] = defaultdict(list)

    def add(self, link: Link) -> None:
        ends = self._set_back(link.start, link.end), self._set_back(link.end, link.start)
        for start, end in [ends, (ends[1], ends[0])][: 1 + link.two_way]:
            column, row = self._square(start)
            for square in product(range(column - 1, column + 2), range(row - 1, row + 2)):
                self._near[square].append((start, end))
        self.links.append(link)

    def serves(self, start: Point, end: Point) -> bool:
        """Whether a short walk, with or without a link in it, already leads from `start` to `end`."""
        start, end = self._set_back(start, end), self._set_back(end, start)
        return self._is_short_walk(start, end) or any(
            self._is_short_walk(start, takeoff) and self._is_short_walk(landing, end)
            for takeoff, landing in reversed(self._near.get(self._square(start), ()))
        )

    def _square(self, point: Point) -> tuple[int, int]:
        return math.floor(point[0] / self._spacing), math.floor(point[1] / self._spacing)

    def _set_back(self, point: Point, other: Point) -> Point:
        """A little further from `other`, clear of the zigzags in the mesh's edge."""
        share = 2 * self._settings.cell / math.dist(point[:2], other[:2])
        return self._walk(point, *(point[axis] + share * (point[axis] - other[axis]) for axis in range(2)))

    def _is_short_walk(self, start: Point, end: Point) -> bool:
        return math.dist(start, end) <= self._spacing and math.dist(self._walk(start, *end[:2]), end) < 1e-3

    def _walk(self, start: Point, x: float, y: float) -> Point:
        surface = self._surface
        if not surface.stand(*start, self._settings.seam, 0):
            return start
        surface.slide(surface.polygon, start[0], start[1], x, y, 0)
        return surface.x, surface.y, surface.z
