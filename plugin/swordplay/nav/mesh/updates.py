"""Changing a baked mesh. Changes are noted at once, and take effect together in an update."""

from __future__ import annotations

from concurrent.futures import Future
from threading import Thread
from typing import TYPE_CHECKING, Any, NamedTuple

from swordplay.core import names
from swordplay.core.checks import Position
from swordplay.core.errors import SwordplayError
from swordplay.nav.baking.baker import bake_tiles
from swordplay.nav.baking.site import Site
from swordplay.nav.baking.soup import Key
from swordplay.nav.geometry import Geometry, read_geometry
from swordplay.nav.mesh.alterations import (
    MAX_OBSTACLES,
    Alterations,
    Obstacle,
    checked_focus,
    checked_obstacle,
)
from swordplay.nav.mesh.stitching import stitch
from swordplay.nav.mesh.surface_kernel import Surface
from swordplay.nav.mesh.tile import Tile

if TYPE_CHECKING:
    from swordplay.nav.mesh.navmesh import NavMesh


class _Rebaked(NamedTuple):
    site: Site
    tiles: dict[Key, Tile]
    surface: Surface | None  # None if no tile changed


class Live:
    """One mesh's level: as its tiles show it (`site`), and as it has been asked to be."""

    def __init__(self, mesh: NavMesh, alterations: Alterations) -> None:
        self._mesh = mesh
        self.running: Update | None = None
        self.site: Site | None = None
        self.geometry, self.alterations = mesh.geometry, alterations
        if mesh.geometry is not None:
            self.begin_at(Site(mesh.geometry, mesh.settings, alterations))

    def begin_at(self, site: Site) -> None:
        """Say which site a new mesh's tiles were baked from."""
        self.site, self.geometry, self.alterations = site, site.geometry, site.alterations
        self._mesh.coverage = site.coverage
        if site.alterations.closed_doors or site.alterations.obstacles:
            self._mesh._blockers = site.blocking_triangles

    def follow(self, other: Live) -> None:
        if other.site is not None:
            self.begin_at(other.site)
            self.geometry, self.alterations = other.geometry, other.alterations

    def set_door(self, name: str, is_open: bool) -> None:
        doors = self._level().door_names
        if (door := names.find(str(name), doors)) is None:
            raise SwordplayError(f"{self._level().origin}: {names.unknown('door', str(name), doors)}")
        others = set(self.alterations.closed_doors) - {door}
        self._alter(closed_doors=tuple(sorted(others if is_open else others | {door})))

    def add_obstacle(self, position: Position, size: Position, heading: float, shape: str) -> Obstacle:
        obstacle = checked_obstacle(position, size, heading, shape)
        if len(self.alterations.obstacles) >= MAX_OBSTACLES:
            raise SwordplayError(f"a navmesh may have at most {MAX_OBSTACLES:,} obstacles")
        self._alter(obstacles=(*self.alterations.obstacles, obstacle))
        return obstacle

    def remove_obstacle(self, obstacle: Obstacle) -> None:
        obstacles = list(self.alterations.obstacles)
        if not isinstance(obstacle, Obstacle) or obstacle not in obstacles:
            raise SwordplayError(f"{obstacle!r} is not one of this navmesh's obstacles")
        obstacles.remove(obstacle)
        self._alter(obstacles=tuple(obstacles))

    def focus(self, position: Position | None, radius: float | None) -> None:
        focus = None if position is None else checked_focus(position, radius)
        Site(self._level(), self._mesh.settings, Alterations(focus=focus)).check_size()
        self._alter(focus=focus)

    def rebake(self, source: Any, up: str | None, scale: float | None) -> None:
        geometry = read_geometry(source, up=up, scale=scale).with_areas_of(self._level())
        Site(geometry, self._mesh.settings, self.alterations).check_size()
        self.geometry = geometry

    def start_update(self) -> Update | None:
        if self.running is not None:
            self.running.finish()
        if self.site is None or (self.geometry, self.alterations) == (
            self.site.geometry,
            self.site.alterations,
        ):
            return None
        self.running = Update(self, self.site, self._level(), self.alterations)
        return self.running

    def _level(self) -> Geometry:
        if self.geometry is None:
            raise SwordplayError("this navmesh has no level to rebake from; bake it again from the level")
        return self.geometry

    def _alter(self, **changes: object) -> None:
        self._level()
        self.alterations = self.alterations.model_copy(update=changes)

    def _install(self, rebaked: _Rebaked) -> None:
        site, mesh = rebaked.site, self._mesh
        assert self.site is not None
        moved_only = site.fittings is self.site.fittings and site.geometry is self.site.geometry
        self.site, mesh.coverage = site, site.coverage
        if rebaked.surface is not None or not moved_only:
            mesh._install(
                rebaked.tiles, rebaked.surface or mesh.surface, site.geometry, site.blocking_triangles
            )


class Update:
    """A rebake under way on a thread of its own. The mesh answers as before until `finish`."""

    def __init__(self, live: Live, old: Site, geometry: Geometry, alterations: Alterations) -> None:
        self._live = live
        self._result: Future[_Rebaked] = Future()
        arguments = (live._mesh.tiles, old, geometry, alterations)
        Thread(target=self._run, args=arguments, name="swordplay-rebake").start()

    @property
    def done(self) -> bool:
        """Whether `finish` would not have to wait."""
        return self._result.done()

    def finish(self) -> None:
        """Wait for the new tiles and put them into the mesh."""
        if self._live.running is self:
            self._live.running = None
            self._live._install(self._result.result())

    def _run(self, tiles: dict[Key, Tile], old: Site, geometry: Geometry, alterations: Alterations) -> None:
        try:
            self._result.set_result(_rebake(tiles, old, old.altered(geometry, alterations)))
        except BaseException as error:  # `finish` raises it on the game's thread
            self._result.set_exception(error)


def _rebake(tiles: dict[Key, Tile], old: Site, new: Site) -> _Rebaked:
    stale = new.stale_since(old)
    kept = {key: tile for key, tile in tiles.items() if key in new.keys and key not in stale}
    if not stale and len(kept) == len(tiles):
        return _Rebaked(new, tiles, None)
    kept |= bake_tiles((new.level, new.fittings), new.grid, stale)
    return _Rebaked(new, kept, stitch(kept.values(), new.settings.cell, new.settings.seam))
