"""A navmesh: a bake that never changes, and one owner's doors, obstacles, links and focus over it."""

import math
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Self, TypeAlias

import numpy as np
from panda3d.core import NodePath

from swordplay.core import names
from swordplay.core.arrays import Doubles2
from swordplay.core.checks import Position, number, whole_number
from swordplay.core.errors import SwordplayError
from swordplay.core.files import File, write_atomically
from swordplay.core.state import State
from swordplay.nav.baking.inputs import BakeInput
from swordplay.nav.debug.gaps import Gap, find_gaps
from swordplay.nav.debug.nodes import debug_node
from swordplay.nav.io.contents import encode
from swordplay.nav.mesh.alterations import (
    MAX_OBSTACLES,
    Alterations,
    Obstacle,
    checked_focus,
    checked_obstacle,
)
from swordplay.nav.mesh.baked import BakedMesh, TileKey
from swordplay.nav.mesh.links import MAX_LINKS, Link, LinkChanges, checked_link
from swordplay.nav.mesh.tile import Tile
from swordplay.nav.mesh.updates import EditedLevel, Revision, Update
from swordplay.nav.query.path import Path, checked_paths
from swordplay.nav.query.queries import Queries
from swordplay.nav.query.sight import Sight
from swordplay.nav.settings import BakeSettings
from swordplay.nav.sources.geometry import Geometry
from swordplay.nav.sources.reading import read_geometry

Region: TypeAlias = tuple[float, float, float, float]  # west, south, east, north

_EVERYWHERE = (-math.inf, -math.inf, math.inf, math.inf)
_REMEMBERED_CHANGES = 64
_SAVED = ("settings", "version", "version_1_paths", "_shown", "_baking", "_wanted", "_changes")


class NavMesh(Queries, State):
    """The ground that one size of body can walk on. `nav.bake` and `nav.load` make one.

    Points are any three numbers, in metres with Z up. Use a mesh from one thread at a time.
    """

    _gaps: list[Gap] | None
    _link_changes: LinkChanges | None
    _restored_links: LinkChanges
    _restored_checksum: int

    def __init__(
        self, tiles: Iterable[Tile], settings: BakeSettings, geometry: Geometry | None = None
    ) -> None:
        inputs = None if geometry is None else BakeInput(geometry, settings, Alterations())
        self._begin(BakedMesh(settings, inputs, {(tile.x, tile.y): tile for tile in tiles}), LinkChanges())

    @classmethod
    def from_baked(cls, baked: BakedMesh, links: LinkChanges, wanted: Revision | None = None) -> Self:
        mesh = cls.__new__(cls)
        cls._begin(mesh, baked, links, wanted)
        return mesh

    def _begin(self, original: BakedMesh, links: LinkChanges, wanted: Revision | None = None) -> None:
        self.version = 0
        """Rises whenever tiles, doors or links change."""
        self.original = original
        # A change passes from `_wanted` through `_baking` to `_shown`, which queries answer from.
        self._shown = Revision(None, original.alterations)
        self._baking: Revision | None = None
        self._wanted = wanted or self._shown
        self._changes: tuple[Doubles2, ...] = ()  # the regions that each of the last versions changed
        self._sight: Sight | None = None
        self.set_link_changes(links)
        self._show(original)

    def __repr__(self) -> str:
        return f"<NavMesh of {self.polygon_count} polygons for a radius of {self.settings.radius:g} m>"

    @property
    def baked(self) -> BakedMesh:
        """What queries answer from now. It never changes; an update replaces it."""
        return self._baked

    @property
    def tiles(self) -> Mapping[TileKey, Tile]:
        """The baked squares of ground, by their x and y."""
        return self._baked.tiles

    @property
    def coverage(self) -> float:
        """Metres around the focus that have tiles."""
        return self._baked.inputs.coverage if self._baked.inputs else math.inf

    @property
    def sight(self) -> Sight:
        """Line of sight against the level's own triangles."""
        if self._sight is None:
            self._sight = Sight(None)
            self._update_sight()
        return self._sight

    @property
    def link_changes(self) -> LinkChanges:
        """Kept until the next change, so that a snapshot need not copy the links."""
        if self._link_changes is None:
            self._link_changes = LinkChanges(self._added_links, self._removed_links)
        return self._link_changes

    def set_link_changes(self, changes: LinkChanges) -> None:
        """Replace the links, before any fighter is on the mesh. One with an end off the ground is unused."""
        self._added_links, self._removed_links = dict.fromkeys(changes.added), dict.fromkeys(changes.removed)
        self._link_changes = changes
        self._forget_routes()

    def add_link(
        self, start: Position, end: Position, kind: str = "jump", two_way: bool = False, *, cost: float = 1
    ) -> Link:
        """Join two points of ground by a jump, a drop or a climb, at `cost` for each metre."""
        link = checked_link(start, end, kind, two_way, cost)
        if len(self._added_links) >= MAX_LINKS:
            raise SwordplayError(f"a navmesh may have at most {MAX_LINKS:,} links")
        if self.coverage == math.inf:  # otherwise its tiles may be yet to come
            self._require_polygon(link.start, "the link's start", self._base_costs)
            self._require_polygon(link.end, "the link's end", self._base_costs)
        self._added_links[link] = None
        self._note_link(link)
        return link

    def remove_link(self, link: Link) -> None:
        """Take away one of `links`. One that the bake found stays away after a rebake."""
        found = isinstance(link, Link) and link in self._baked.links and link not in self._removed_links
        if not found and not (isinstance(link, Link) and link in self._added_links):
            raise SwordplayError(f"{link!r} is not one of this navmesh's links")
        self._added_links.pop(link, None)
        if found:
            self._removed_links[link] = None
        self._note_link(link)

    @property
    def alterations(self) -> Alterations:
        """The closed doors, obstacles and focus that the tiles show."""
        return self._shown.alterations

    @property
    def wanted(self) -> Revision:
        """The level as it has been asked to be, which the tiles show after the next update."""
        return self._wanted

    @property
    def doors(self) -> dict[str, bool]:
        """Whether each of the level's doors was last set open. All start open."""
        geometry, closed = self._wanted.geometry(self.original), self._wanted.alterations.closed_doors
        return {name: name not in closed for name in (geometry.door_names if geometry else ())}

    def set_door(self, name: str, open: bool) -> None:
        """Open or close a door. Like every change to the level, it takes effect in the next update."""
        level = self._level()
        if (door := names.find(str(name), level.door_names)) is None:
            raise SwordplayError(f"{level.origin}: {names.unknown('door', str(name), level.door_names)}")
        others = set(self._wanted.alterations.closed_doors) - {door}
        self._alter(closed_doors=tuple(sorted(others if open else others | {door})))

    def add_obstacle(
        self, position: Position, size: Position, heading: float = 0, shape: str = "box"
    ) -> Obstacle:
        """Stand a "box" or "cylinder" of (width, depth, height) on `position`, the middle of its base."""
        obstacle = checked_obstacle(position, size, heading, shape)
        others = self._wanted.alterations.obstacles
        if len(others) >= MAX_OBSTACLES:
            raise SwordplayError(f"a navmesh may have at most {MAX_OBSTACLES:,} obstacles")
        self._alter(obstacles=(*others, obstacle))
        return obstacle

    def remove_obstacle(self, obstacle: Obstacle) -> None:
        """Take away what `add_obstacle` returned."""
        obstacles = list(self._wanted.alterations.obstacles)
        if not isinstance(obstacle, Obstacle) or obstacle not in obstacles:
            raise SwordplayError(f"{obstacle!r} is not one of this navmesh's obstacles")
        obstacles.remove(obstacle)
        self._alter(obstacles=tuple(obstacles))

    def rebake(self, source: Any, *, up: str | None = None, scale: float | None = None) -> None:
        """Read the whole level again. Only the tiles whose triangles differ are baked."""
        geometry = read_geometry(source, up=up, scale=scale).with_areas_of(self._level())
        BakeInput(geometry, self.settings, self._wanted.alterations).check_size()
        self._wanted = Revision(EditedLevel(geometry), self._wanted.alterations)

    def focus(self, position: Position | None, radius: float | None = None) -> None:
        """Keep only the tiles within `radius` metres of `position`, or with None all of them."""
        focus = None if position is None else checked_focus(position, radius)
        BakeInput(self._level(), self.settings, Alterations(focus=focus)).check_size()
        self._alter(focus=focus)

    def set_alterations(self, alterations: Alterations) -> None:
        """Replace the closed doors, obstacles and focus together."""
        self._wanted = Revision(self._wanted.edited, alterations)

    def start_update(self) -> Update | None:
        """Start baking the changes on another thread, if there are any. Call `finish` on the result."""
        return self._start_update(self.link_changes)

    @property
    def updating(self) -> bool:
        """Whether an update has been started and not finished."""
        return self._baking is not None

    def finish_update(self) -> None:
        """Wait for the update that is under way, if any, and put it in."""
        if self._baking is not None:
            self._finish(self._baking)

    def update(self) -> None:
        """Bake the changes now."""
        if update := self._start_update(None):
            update.finish()

    def narrow_gaps(self) -> list[Gap]:
        """Where the level lets a smaller body through, and why not this one. The first call bakes again."""
        if self._gaps is None:
            self._gaps = find_gaps(self, self._baked.inputs) if self._baked.inputs else []
        return list(self._gaps)

    def changed_since(self, version: int) -> list[Region]:
        """Rectangles (west, south, east, north) that cover every change after an earlier `version`."""
        missed = self.version - int(number(version, "version", 0, self.version))
        if missed > len(self._changes):
            return [_EVERYWHERE]
        return [tuple(region) for back in range(-missed, 0) for region in self._changes[back].tolist()]

    def copy(self) -> Self:
        """A mesh whose doors, obstacles and links change apart from this one's."""
        pending = None if self._wanted.edited is self._shown.edited else self._wanted.edited
        return self.from_baked(self._baked, self.link_changes, Revision(pending, self._wanted.alterations))

    def save(self, file: File) -> None:
        """Write a file for `nav.load`. It holds the level's triangles too, for sight and for rebaking."""
        write_atomically(file, encode(self._baked, self.link_changes))

    def debug_node(self, paths: Iterable[Path] = ()) -> NodePath:
        """The polygons, areas, links and narrow gaps as they are now, and any paths, for `render`."""
        return debug_node(self, checked_paths(paths), self.narrow_gaps())

    def save_picture(self, file: File, paths: Iterable[Path] = (), size: int = 1400) -> None:
        """Draw the same from above as a PNG, about `size` pixels along its longer side."""
        from swordplay.nav.debug.picture import save_picture  # Pillow is slow to import

        save_picture(
            self, file, checked_paths(paths), self.narrow_gaps(), whole_number(size, "size", 200, 4096)
        )

    def get_state(self) -> dict[str, Any]:
        state = {name: getattr(self, name) for name in _SAVED}
        return state | {"_restored_links": self.link_changes, "_restored_checksum": self._baked.checksum}

    def attach(self, original: BakedMesh) -> bool:
        """Give a loaded mesh the bake that it began with. Returns whether its polygons are as saved."""
        self.original, self._sight = original, None
        self.set_link_changes(self._restored_links)
        self._show(self._shown.bake(original, original).result())
        return self._baked.checksum == self._restored_checksum

    def restored(self) -> None:
        """Show the bake that the restored state calls for, and resume its update. A world calls this."""
        if self._restored_links is not self._link_changes:
            self.set_link_changes(self._restored_links)
        if (baked := self._shown.bake(self.original, self._baked).result()) is not self._baked:
            self._show(baked)
        if self._baking is not None:
            self._baking.bake(self.original, baked)

    def _level(self) -> Geometry:
        if (geometry := self._wanted.geometry(self.original)) is None:
            raise SwordplayError("this navmesh has no level to rebake from; bake it again from the level")
        return geometry

    def _alter(self, **changes: object) -> None:
        self._level()
        self.set_alterations(self._wanted.alterations.model_copy(update=changes))

    def _start_update(self, links: LinkChanges | None) -> Update | None:
        self.finish_update()
        if self._wanted.recipe() == self._shown.recipe():
            return None
        revision = self._baking = self._wanted
        return Update(revision.bake(self.original, self._baked, links), partial(self._finish, revision))

    def _finish(self, revision: Revision) -> None:
        if self._baking is not revision:
            return
        self._baking = None
        old, new = self._baked, revision.bake(self.original, self._baked).result()
        tiles = new.changed_tiles(old)
        refocused = old.alterations.model_copy(update={"focus": new.alterations.focus})
        changed = tiles or revision.edited is not self._shown.edited or refocused != new.alterations
        self._shown, self._baked = revision, new
        if changed:
            self._show(new)
            side = self.settings.tile_cells * self.settings.cell
            keys = sorted(key for key in tiles if key in old.tiles or key in new.tiles)
            self._note_change([(x * side, y * side, (x + 1) * side, (y + 1) * side) for x, y in keys])

    def _show(self, baked: BakedMesh) -> None:
        self._gaps = None
        self._answer_from(baked)
        self._update_sight()

    def _update_sight(self) -> None:
        if self._sight is not None and (inputs := self._baked.inputs) is not None:
            blocked = inputs.alterations.closed_doors or inputs.alterations.obstacles
            self._sight.set_triangles(
                inputs.geometry, inputs.blocking_triangles if blocked else np.zeros((0, 3, 3))
            )

    def _note_link(self, link: Link) -> None:
        (west, east), (south, north) = (sorted((link.start[axis], link.end[axis])) for axis in range(2))
        self._link_changes, margin = None, self._reach
        self._forget_routes()
        self._note_change([(west - margin, south - margin, east + margin, north + margin)])

    def _note_change(self, regions: list[Region]) -> None:
        table = np.array(regions, np.float64).reshape(-1, 4).copy()
        table.flags.writeable = False  # so that a snapshot need not copy it
        self.version += 1
        self._changes = (*self._changes[1 - _REMEMBERED_CHANGES :], table)
