"""A world's level: one navmesh for each body profile in use, all kept in step as the level changes."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from swordplay.core.errors import SwordplayError
from swordplay.nav.baking.api import bake
from swordplay.nav.geometry import Geometry, read_geometry
from swordplay.nav.io.storage import is_navmesh_file, load
from swordplay.nav.mesh.alterations import Obstacle
from swordplay.nav.mesh.links import Link
from swordplay.nav.mesh.navmesh import NavMesh
from swordplay.nav.mesh.updates import Update
from swordplay.nav.settings import BakeSettings, profile_for

REBAKE_TICKS = 6  # from the request to its effect, however fast the thread was
PERSON = (0.35, 1.8)  # radius and height, metres


class Level:
    def __init__(self, geometry: Geometry | None = None, baked: Iterable[NavMesh] = ()) -> None:
        """With geometry, `baked` only saves baking. Without, its one mesh serves every body."""
        self.geometry = geometry
        self.meshes: list[NavMesh] = []  # in use, in the order of first use
        self.on_new_mesh: Callable[[NavMesh], object] = lambda mesh: None  # told before any change is made
        self._baked = list(baked)
        self._original = geometry
        self._focus: tuple[Any, float | None] = (None, None)
        self._updates: dict[NavMesh, tuple[int, Update]] = {}

    @classmethod
    def of(cls, level: Any) -> "Level":
        if isinstance(level, Level):
            return level
        if level is None:
            return cls()
        if is_navmesh_file(level):
            level = load(level)
        return cls(baked=[level]) if isinstance(level, NavMesh) else cls(read_geometry(level))

    def begin(self, on_new_mesh: Callable[[NavMesh], object]) -> None:
        """Bake for a person at once, so that a level with no ground is refused before the first spawn."""
        self.on_new_mesh = on_new_mesh
        if self.geometry is not None:
            self.mesh_for(*PERSON)
        elif self._baked:
            self._adopt(self._baked[0])

    @property
    def first(self) -> NavMesh:
        if not self.meshes:
            raise SwordplayError("this world is endless flat ground; give it a level to change")
        return self.meshes[0]

    def mesh_for(self, radius: float, height: float) -> NavMesh | None:
        if self.geometry is None:
            return self.meshes[0] if self.meshes else None
        settings = profile_for(radius, height)
        return _with_settings(self.meshes, settings) or self._adopt(self._fresh(settings))

    def set_door(self, name: str, is_open: bool) -> None:
        for mesh in self._all():
            mesh.set_door(name, is_open)

    def add_obstacle(self, obstacle: Obstacle) -> None:
        for mesh in self._all():
            mesh.add_obstacle(obstacle.position, obstacle.size, obstacle.heading, obstacle.shape)

    def remove_obstacle(self, obstacle: Obstacle) -> None:
        for mesh in self._all():
            mesh.remove_obstacle(obstacle)

    def add_link(self, link: Link) -> None:
        self.first.add_link(link.start, link.end, link.kind, link.two_way, cost=link.cost)
        for mesh in self.meshes[1:]:
            _offer(link, mesh)

    def remove_link(self, link: Link) -> None:
        self.first.remove_link(link)
        for mesh in self.meshes[1:]:
            if link in mesh.links:
                mesh.remove_link(link)

    def focus(self, position: Any, radius: float | None) -> None:
        for mesh in self._all():
            mesh.focus(position, radius)
        self._focus = position, radius

    def rebake(self, geometry: Geometry) -> None:
        for mesh in self._all():
            mesh.rebake(geometry)
        if self.geometry is not None:
            self.geometry = geometry

    def update(self, tick: int) -> None:
        """Start the rebakes that changes call for, and put in those that are due."""
        for mesh in self.meshes:
            if mesh in self._updates:
                if self._updates[mesh][0] <= tick:
                    self._updates.pop(mesh)[1].finish()
            elif update := mesh.start_update():
                self._updates[mesh] = tick + REBAKE_TICKS, update

    def close(self) -> None:
        while self._updates:
            self._updates.popitem()[1][1].finish()

    def _all(self) -> list[NavMesh]:
        return [self.first, *self.meshes[1:]]

    def _fresh(self, settings: BakeSettings) -> NavMesh:
        position, radius = self._focus
        focus = None if radius is None or position is None else (position, radius)
        return _with_settings(self._baked, settings) or bake(self.geometry, profile=settings, focus=focus)

    def _adopt(self, mesh: NavMesh) -> NavMesh:
        self.on_new_mesh(mesh)
        if self.meshes:
            self._catch_up(mesh, self.first)
        self.meshes.append(mesh)
        return mesh

    def _catch_up(self, mesh: NavMesh, first: NavMesh) -> None:
        if self.geometry is not self._original:
            mesh.rebake(self.geometry)
        for name, is_open in first.doors.items():
            mesh.set_door(name, is_open)
        for obstacle in first._live.alterations.obstacles:
            mesh.add_obstacle(obstacle.position, obstacle.size, obstacle.heading, obstacle.shape)
        mesh.focus(*self._focus)
        mesh.update()
        for link in first.links:
            _offer(link, mesh)


def _with_settings(meshes: Iterable[NavMesh], settings: BakeSettings) -> NavMesh | None:
    return next((mesh for mesh in meshes if mesh.settings == settings), None)


def _offer(link: Link, mesh: NavMesh) -> None:
    with suppress(SwordplayError):  # a body of this size has no room at one of its ends
        mesh.add_link(link.start, link.end, link.kind, link.two_way, cost=link.cost)
