"""A navmesh: its tiles, its links and the level that it was baked from."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from swordplay.core.arrays import Doubles3
from swordplay.core.checks import Position, number, whole_number
from swordplay.core.errors import SwordplayError
from swordplay.core.files import File, write_atomically
from swordplay.nav.debug.gaps import Gap, find_gaps
from swordplay.nav.mesh.alterations import Alterations, Obstacle
from swordplay.nav.mesh.links import MAX_LINKS, Link, checked_link
from swordplay.nav.mesh.stitching import stitch
from swordplay.nav.mesh.surface_kernel import Surface
from swordplay.nav.mesh.tile import Tile
from swordplay.nav.mesh.updates import Live, Update
from swordplay.nav.mesh.water import flood
from swordplay.nav.query.path import Path, checked_paths
from swordplay.nav.query.queries import Queries
from swordplay.nav.query.sight import Sight

if TYPE_CHECKING:
    from panda3d.core import NodePath

    from swordplay.nav.geometry import Geometry
    from swordplay.nav.settings import BakeSettings

Region: TypeAlias = tuple[float, float, float, float]  # west, south, east, north

_EVERYWHERE = (-math.inf, -math.inf, math.inf, math.inf)
_REMEMBERED_CHANGES = 64


class NavMesh(Queries):
    """The ground that one size of body can walk on. `nav.bake` and `nav.load` make one.

    Points are any three numbers, in metres with Z up. Use a mesh from one thread at a time.
    """

    def __init__(
        self,
        tiles: Iterable[Tile],
        settings: BakeSettings,
        geometry: Geometry | None = None,
        alterations: Alterations | None = None,
    ) -> None:
        super().__init__(max(4 * settings.radius, settings.cell), 2 * settings.height)  # 4 × the half-extents
        self.settings = settings
        self.geometry = geometry
        self.version = 0
        """Rises whenever tiles, doors or links change."""
        self.coverage = math.inf
        """Metres around the focus that have tiles."""
        self.tiles = {(tile.x, tile.y): tile for tile in tiles}
        self._changes: deque[list[Region]] = deque(maxlen=_REMEMBERED_CHANGES)
        self._blockers: Doubles3 = np.zeros((0, 3, 3))
        self._sight: Sight | None = None
        self._gaps: list[Gap] | None = None
        self._adopt(stitch(self.tiles.values(), settings.cell, settings.seam))
        self._live = Live(self, alterations or Alterations())

    @classmethod
    def from_site(cls, site: Any, tiles: Mapping[tuple[int, int], Tile]) -> NavMesh:
        mesh = cls(tiles.values(), site.settings, site.geometry)
        mesh._live.begin_at(site)
        return mesh

    @property
    def updating(self) -> bool:
        """Whether an update has been started and not finished."""
        return self._live.running is not None

    def __repr__(self) -> str:
        return f"<NavMesh of {self.polygon_count} polygons for a radius of {self.settings.radius:g} m>"

    @property
    def links(self) -> tuple[Link, ...]:
        return tuple(self._links)

    @property
    def sight(self) -> Sight:
        """Line of sight against the level's own triangles."""
        if self._sight is None:
            self._sight = Sight(self.geometry)
            self._sight._block(self._blockers)
        return self._sight

    def add_link(
        self, start: Position, end: Position, kind: str = "jump", two_way: bool = False, *, cost: float = 1
    ) -> Link:
        """Join two points of ground by a jump, a drop or a climb, at `cost` for each metre."""
        link = checked_link(start, end, kind, two_way, cost)
        if len(self._links) >= MAX_LINKS:
            raise SwordplayError(f"a navmesh may have at most {MAX_LINKS:,} links")
        if self.coverage == math.inf:  # otherwise its tiles may be yet to come
            self._stand(link.start, "the link's start", self._base_costs)
            self._stand(link.end, "the link's end", self._base_costs)
        self._links[link] = None
        self._note_change([_around(link, self._reach)])
        return link

    def remove_link(self, link: Link) -> None:
        if not isinstance(link, Link) or link not in self._links:
            raise SwordplayError(f"{link!r} is not one of this navmesh's links")
        del self._links[link]
        self._note_change([_around(link, self._reach)])

    @property
    def alterations(self) -> Alterations:
        """The closed doors, obstacles and focus that the tiles show."""
        return self._live.site.alterations if self._live.site else Alterations()

    @property
    def doors(self) -> dict[str, bool]:
        """Whether each of the level's doors was last set open. All start open."""
        names = self._live.geometry.door_names if self._live.geometry else ()
        return {name: name not in self._live.alterations.closed_doors for name in names}

    def set_door(self, name: str, open: bool) -> None:
        """Open or close a door. Like the next four calls, it takes effect in the next update."""
        self._live.set_door(name, bool(open))

    def add_obstacle(
        self, position: Position, size: Position, heading: float = 0, shape: str = "box"
    ) -> Obstacle:
        """Stand a "box" or "cylinder" of (width, depth, height) on `position`, the middle of its base."""
        return self._live.add_obstacle(position, size, heading, shape)

    def remove_obstacle(self, obstacle: Obstacle) -> None:
        self._live.remove_obstacle(obstacle)

    def rebake(self, source: Any, *, up: str | None = None, scale: float | None = None) -> None:
        """Read the whole level again. Only the tiles whose triangles differ are baked."""
        self._live.rebake(source, up, scale)

    def focus(self, position: Position | None, radius: float | None = None) -> None:
        """Keep only the tiles within `radius` metres of `position`, or with None all of them."""
        self._live.focus(position, radius)

    def start_update(self) -> Update | None:
        """Start baking the changes on another thread, if there are any. Call `finish` on the result."""
        return self._live.start_update()

    def update(self) -> None:
        """Bake the changes now."""
        if update := self.start_update():
            update.finish()

    def narrow_gaps(self) -> list[Gap]:
        """Where the level lets a smaller body through, and why not this one. The first call bakes again."""
        if self._gaps is None:
            self._gaps = find_gaps(self, self._live.site) if self._live.site else []
        return list(self._gaps)

    def changed_since(self, version: int) -> list[Region]:
        """Rectangles (west, south, east, north) that cover every change after an earlier `version`."""
        missed = self.version - int(number(version, "version", 0, self.version))
        if missed > len(self._changes):
            return [_EVERYWHERE]
        return [region for back in range(-missed, 0) for region in self._changes[back]]

    def copy(self) -> NavMesh:
        """A mesh whose doors, obstacles and links change apart from this one's."""
        twin = NavMesh(self.tiles.values(), self.settings, self.geometry)
        twin._live.follow(self._live)
        twin._links.update(self._links)
        return twin

    def save(self, file: File) -> None:
        """Write a file for `nav.load`. It holds the level's triangles too, for sight and for rebaking."""
        from swordplay.nav.io.storage import to_bytes

        write_atomically(file, to_bytes(self))

    def debug_node(self, paths: Iterable[Path] = ()) -> NodePath:
        """The polygons, areas, links and narrow gaps as they are now, and any paths, for `render`."""
        from swordplay.nav.debug.nodes import debug_node

        return debug_node(self, checked_paths(paths), self.narrow_gaps())

    def save_picture(self, file: File, paths: Iterable[Path] = (), size: int = 1400) -> None:
        """Draw the same from above as a PNG, about `size` pixels along its longer side."""
        from swordplay.nav.debug.picture import save_picture

        save_picture(
            self, file, checked_paths(paths), self.narrow_gaps(), whole_number(size, "size", 200, 4096)
        )

    def _install(
        self,
        tiles: Mapping[tuple[int, int], Tile],
        surface: Surface | None = None,
        geometry: Geometry | None = None,
        blockers: Doubles3 | None = None,
    ) -> None:
        """Swap in new tiles, which may come ready stitched, and what changed with them."""
        if geometry is not None and geometry is not self.geometry:
            self.geometry = geometry
            if self._sight is not None:
                self._sight._see(geometry)
        if blockers is not None:
            self._blockers = blockers
            if self._sight is not None:
                self._sight._block(blockers)
        keys = sorted(key for key in {*tiles, *self.tiles} if tiles.get(key) is not self.tiles.get(key))
        side = self.settings.tile_cells * self.settings.cell
        self.tiles = dict(tiles)
        self._adopt(surface or stitch(tiles.values(), self.settings.cell, self.settings.seam))
        self._note_change([(x * side, y * side, (x + 1) * side, (y + 1) * side) for x, y in keys])

    def _adopt(self, surface: Surface) -> None:
        self._gaps = None
        if self.geometry is not None and surface.count:
            flood(surface, self.geometry)
        names = ("ground", "water", "door") if self.geometry is None else tuple(self.geometry.area_names)
        self._answer_from(surface, names)

    def _note_change(self, regions: list[Region]) -> None:
        self.version += 1
        self._changes.append(regions)
        self._forget_routes()


def _around(link: Link, margin: float) -> Region:
    (west, east), (south, north) = (sorted((link.start[axis], link.end[axis])) for axis in range(2))
    return west - margin, south - margin, east + margin, north + margin
