"""A world's level: one navmesh for each body profile in use, all kept in step as the level changes."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from os import PathLike
from typing import Any

from swordplay.core import files
from swordplay.core.errors import SwordplayError
from swordplay.core.state import State
from swordplay.nav.api import bake
from swordplay.nav.baking.baker import Progress
from swordplay.nav.io.storage import is_navmesh_file, load
from swordplay.nav.mesh.alterations import Alterations, Focus, Obstacle
from swordplay.nav.mesh.baked import BakedMesh
from swordplay.nav.mesh.links import Link, LinkChanges
from swordplay.nav.navmesh import NavMesh
from swordplay.nav.query.sight import Sight
from swordplay.nav.settings import BakeSettings, profile_for
from swordplay.nav.sources.geometry import Geometry
from swordplay.nav.sources.reading import read_geometry

REBAKE_TICKS = 6  # from the request to its effect, however fast the thread was
PERSON = (0.35, 1.8)  # radius and height, metres


class Level(State):
    """Its meshes are its own, so nothing that it does reaches another world or the caller's `NavMesh`."""

    TRANSIENT = frozenset({"original", "prebaked", "on_new_mesh", "cache", "progress"})

    def __init__(
        self,
        geometry: Geometry | None = None,
        baked: Iterable[NavMesh] = (),
        file: files.File | None = None,
        version_1_paths: bool = False,
    ) -> None:
        """With geometry, `baked` only saves baking. Without, its one mesh serves every body."""
        self.prebaked = [mesh.copy() for mesh in baked]  # never changed
        self.original = geometry or next((mesh.geometry for mesh in self.prebaked), None)
        self.file = None if file is None else str(files.locate(file).resolve())
        self.one_mesh = geometry is None
        self.version_1_paths = version_1_paths
        self.drop = self.jump = 0.0  # metres, for the links that bakes find
        self.cache: files.File | None = None  # this and the next are passed to `bake`
        self.progress: Progress | None = None
        self.meshes: list[NavMesh] = []  # in use, in the order of first use
        self.on_new_mesh: Callable[[NavMesh], object] = _ignore  # told before any change is made
        self._due: list[int | None] = []  # beside `meshes`: the tick at which its rebake takes effect

    @classmethod
    def of(cls, source: Any, cache: files.File | None = None, progress: Progress | None = None) -> "Level":
        file = source if isinstance(source, str | PathLike) else None
        if is_navmesh_file(source):
            source = load(source)
        if isinstance(source, Level):
            level = source
        elif isinstance(source, NavMesh):
            level = cls(None, [source], file)
        else:
            level = cls(None if source is None else read_geometry(source), (), file)
        level.cache = level.cache if cache is None else cache
        level.progress = level.progress if progress is None else progress
        return level

    @cached_property
    def digest(self) -> str:
        """Tells one level from another, as it was before any change. Flat ground's is empty."""
        if self.original is not None:
            return self.original.digest
        return f"{self.prebaked[0].baked.checksum:08x}" if self.prebaked else ""

    @property
    def geometry(self) -> Geometry | None:
        """What a mesh for a new size of body is baked from, or None if one mesh serves them all."""
        return None if self.one_mesh else self.edited or self.original

    @property
    def edited(self) -> Geometry | None:
        """What `rebake` was last given."""
        edited = self.meshes[0].wanted.edited if self.meshes else None
        return edited.geometry if edited else None

    @property
    def sight(self) -> Sight | None:
        return self.meshes[0].sight if self.meshes else None

    def begin(self, on_new_mesh: Callable[[NavMesh], object], drop: float = 0, jump: float = 0) -> None:
        """Bake for a person at once, so that a level with no ground is refused before the first spawn."""
        self.on_new_mesh, self.drop, self.jump = on_new_mesh, drop, jump
        if self.geometry is not None:
            self.mesh_for(*PERSON)
        elif self.prebaked:
            self._adopt(self.prebaked[0].copy())

    @property
    def first(self) -> NavMesh:
        if not self.meshes:
            raise SwordplayError("this world is endless flat ground; give it a level to change")
        return self.meshes[0]

    def mesh_for(self, radius: float, height: float) -> NavMesh | None:
        if self.geometry is None:
            return self.meshes[0] if self.meshes else None
        settings = profile_for(radius, height, drop=self.drop, jump=self.jump)
        if mesh := _with_settings(self.meshes, settings):
            return mesh
        if mesh := _with_settings(self.prebaked, settings):
            return self._adopt(mesh.copy())
        focus = self.first.wanted.alterations.focus if self.meshes else None
        return self._adopt(self._bake(self.geometry, settings, focus))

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
            _add_link_if_it_fits(link, mesh)

    def remove_link(self, link: Link) -> None:
        self.first.remove_link(link)
        for mesh in self.meshes[1:]:
            if link in mesh.links:
                mesh.remove_link(link)

    def focus(self, position: Any, radius: float | None) -> None:
        for mesh in self._all():
            mesh.focus(position, radius)

    def rebake(self, geometry: Geometry) -> None:
        for mesh in self._all():
            mesh.rebake(geometry)

    def update(self, tick: int) -> None:
        """Start the rebakes that changes call for, and put in those that are due."""
        for index, (mesh, due) in enumerate(zip(self.meshes, self._due, strict=True)):
            if due is None:
                self._due[index] = tick + REBAKE_TICKS if mesh.start_update() else None
            elif due <= tick:
                self._due[index] = None
                mesh.finish_update()

    def close(self) -> None:
        for mesh in self.meshes:
            mesh.finish_update()

    def get_state(self) -> dict[str, Any]:
        return super().get_state() | {"digest": self.digest}

    def attach(self, given: "Level") -> bool:
        """Give a loaded level its triangles and bakes from `given`, which does not change.

        Returns whether its meshes have come out as they were saved, polygon for polygon.
        """
        require_same(given, self.digest, self.edited, self.file)
        self.original, self.prebaked, self.on_new_mesh = given.original, given.prebaked, _ignore
        self.cache, self.progress, self.file = given.cache, given.progress, given.file or self.file
        originals = [given.original_bake(mesh.settings, mesh.alterations.focus) for mesh in self.meshes]
        return all(mesh.attach(original) for mesh, original in zip(self.meshes, originals, strict=True))

    def original_bake(self, settings: BakeSettings, focus: Focus | None) -> BakedMesh:
        """A bake of the level as it was before any `rebake`, at least round `focus`."""
        for mesh in *self.prebaked, *self.meshes:
            if mesh.settings == settings and mesh.original.geometry is self.original:
                return mesh.original
        return self._bake(self.original, settings, focus).baked

    def as_it_began(self) -> "Level":
        """A new level on the same triangles, with none of this one's changes. It reuses the bakes."""
        whole = [mesh.original for mesh in self.meshes if mesh.original.geometry is self.original]
        more = [
            NavMesh.from_baked(baked, LinkChanges()) for baked in whole if baked.alterations == Alterations()
        ]
        level = Level(None if self.one_mesh else self.original, [*self.prebaked, *more])
        level.file, level.cache, level.progress = self.file, self.cache, self.progress
        return level

    def restored(self) -> None:
        for mesh in self.meshes:
            mesh.restored()

    def _all(self) -> list[NavMesh]:
        return [self.first, *self.meshes[1:]]

    def _bake(self, geometry: Geometry | None, settings: BakeSettings, focus: Focus | None) -> NavMesh:
        circle = ((focus.x, focus.y, 0), focus.radius) if focus else None
        return bake(geometry, profile=settings, focus=circle, cache=self.cache, progress=self.progress)

    def _adopt(self, mesh: NavMesh) -> NavMesh:
        mesh.version_1_paths = self.version_1_paths
        self.on_new_mesh(mesh)
        if self.meshes:
            alter(mesh, self.edited, self.first.wanted.alterations, self.first.link_changes)
        self.meshes.append(mesh)
        self._due.append(None)
        return mesh


def require_same(given: Level, digest: str, edited: Geometry | None, file: str | None) -> None:
    """Refuse a level that is not the saved one, either as it began or as `rebake` left it."""
    if given.digest != digest and not (
        edited and given.original and given.original.with_areas_of(edited).digest == edited.digest
    ):
        if not digest:
            raise SwordplayError("the game was saved on flat ground, with no level")
        if not given.digest:
            raise SwordplayError(f"the game was saved on {file or 'a level'}; give that as level")
        origin = given.file or "what was given"
        raise SwordplayError(f"{origin} is not the level that the game was saved on, or has changed since")


def alter(mesh: NavMesh, edited: Geometry | None, alterations: Alterations, links: LinkChanges) -> None:
    """Bring a mesh into step with another one, at once."""
    if edited is not None:
        mesh.rebake(edited)
    mesh.set_alterations(alterations)
    mesh.update()
    mesh.set_link_changes(links)


def _ignore(mesh: NavMesh) -> None:
    pass


def _with_settings(meshes: Iterable[NavMesh], settings: BakeSettings) -> NavMesh | None:
    return next((mesh for mesh in meshes if mesh.settings == settings), None)


def _add_link_if_it_fits(link: Link, mesh: NavMesh) -> None:
    with suppress(SwordplayError):  # a body of this size has no room at one of its ends
        mesh.add_link(link.start, link.end, link.kind, link.two_way, cost=link.cost)
