"""Off-mesh links: jumps, drops and ladders between two points of ground."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from swordplay.core.arrays import Doubles2, Ints, Ints2
from swordplay.core.checks import Point, number, point
from swordplay.core.errors import SwordplayError
from swordplay.core.names import find, unknown
from swordplay.core.state import Shared
from swordplay.nav.mesh.surface_kernel import Surface
from swordplay.nav.query.costs import MAX_COST

LINK_KINDS = ("jump", "drop", "climb")
MAX_LINKS = 100_000


@dataclass(frozen=True)
class Link:
    """Its ends are kept as given, and snap to the ground afresh whenever the mesh changes."""

    start: Point
    end: Point
    kind: str
    """The graph request that a fighter makes to cross it: jump, drop or climb."""
    two_way: bool
    cost: float
    """For each metre of the link, where a metre of the cheapest ground costs 1."""


class LinkChanges(Shared):
    """The links that a game has added to a mesh, and those of the bake's own that it has removed."""

    def __init__(self, added: Iterable[Link] = (), removed: Iterable[Link] = ()) -> None:
        self.added, self.removed = tuple(added), tuple(removed)

    def recipe(self) -> tuple[tuple[Link, ...], tuple[Link, ...]]:
        return self.added, self.removed

    def applied_to(self, found: Iterable[Link]) -> tuple[Link, ...]:
        removed = set(self.removed)
        return tuple(dict.fromkeys((*(link for link in found if link not in removed), *self.added)))


def checked_link(start: object, end: object, kind: object, two_way: object, cost: object) -> Link:
    name = "climb" if kind == "ladder" else find(str(kind), LINK_KINDS)
    if name is None:
        raise SwordplayError(unknown("kind of link", str(kind), LINK_KINDS))
    return Link(
        point(start, "a link's start"),
        point(end, "a link's end"),
        name,
        bool(two_way),
        number(cost, "a link's cost", 1, MAX_COST),
    )


class LinkTable(NamedTuple):
    """A row for each direction of each link, sorted by the polygon that it leaves."""

    rows: Doubles2  # (rows, X Y Z END_X END_Y END_Z LINK_COST)
    polygons: Ints2  # (rows, FROM_POLYGON TO_POLYGON)
    kinds: list[str]


def first_links(ends: Ints2, polygons: int) -> Ints:
    """(polygons + 1,) where each polygon's rows begin in a `LinkTable` whose `polygons` are `ends`."""
    return np.asarray(ends)[:, 0].searchsorted(np.arange(polygons + 1)).astype(np.int32)


def snap_links(links: Iterable[Link], surface: Surface, reach: float, rise: float) -> LinkTable:
    """A link with an end off the mesh is left out."""

    def snap(position: Point) -> tuple[int, Point]:
        return surface.locate(*position, reach, rise, 0), (surface.x, surface.y, surface.z)

    rows = []
    for link in links:
        (first, start), (last, end) = snap(link.start), snap(link.end)
        if first >= 0 and last >= 0:
            cost = link.cost * math.dist(start, end)
            rows.append(((first, last), (*start, *end, cost), link.kind))
            if link.two_way:
                rows.append(((last, first), (*end, *start, cost), link.kind))
    rows.sort()
    return LinkTable(
        np.array([row[1] for row in rows], np.float64).reshape(-1, 7),
        np.array([row[0] for row in rows], np.int32).reshape(-1, 2),
        [row[2] for row in rows],
    )
