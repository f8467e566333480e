"""One navmesh as the bodies on it see it."""

import math
from collections.abc import Mapping

import numpy as np

from swordplay.core.checks import Point, number
from swordplay.core.errors import SwordplayError
from swordplay.core.names import find, unknown
from swordplay.core.state import State
from swordplay.motion.collider_kernel import Collider
from swordplay.nav.navmesh import NavMesh, Region
from swordplay.nav.query.sight_kernel import Rays


def checked_paces(paces: object, mesh: NavMesh | None) -> dict[str, float]:
    """`paces` under the mesh's own names for its areas."""
    if not isinstance(paces, Mapping):
        raise SwordplayError(f"paces must map area names to fractions of max_speed, not {paces!r}")
    checked = {}
    for name, pace in paces.items():
        area = str(name) if mesh is None else find(str(name), mesh.area_names)
        if area is None:
            assert mesh is not None
            raise SwordplayError(f"paces: {unknown('area', str(name), mesh.area_names)}")
        checked[area] = number(pace, f"the pace in {area}", 0, 1)
    return checked


class Terrain(State):
    """A mesh at one version, for all the bodies that have the same paces on it. No mesh is flat ground."""

    TRANSIENT = frozenset({"collider", "costs"})

    def __init__(self, mesh: NavMesh | None, paces: Mapping[str, float], for_fliers: bool) -> None:
        self.mesh, self.paces, self.for_fliers = mesh, paces, for_fliers
        self.version = mesh.version if mesh else 0
        self.uses_triangles = for_fliers  # sorting them takes time, so that waits until a body needs them
        self.rebuild()

    @property
    def stale(self) -> bool:
        return self.mesh is not None and self.mesh.version != self.version

    @property
    def changing(self) -> bool:
        """Whether a rebake is under way, which may open a door."""
        return self.mesh is not None and self.mesh.updating

    def covers(self, x: float, y: float) -> bool:
        """Whether a place is within the mesh's focus. Beyond it, missing ground may only be unloaded."""
        focus = self.mesh.alterations.focus if self.mesh else None
        return focus is None or math.hypot(x - focus.x, y - focus.y) <= focus.radius

    def require_ground(self, position: Point) -> None:
        surface = self.collider.surface
        if surface is not None and surface.locate(*position, math.inf, math.inf, self.collider.barred) < 0:
            raise SwordplayError(f"the level has no ground that this fighter can stand on near {position}")

    def is_blocked(self, start: Point, end: Point, height: float) -> bool:
        """Whether the level itself, without its doors and obstacles, is between two places of a body."""
        self.load_triangles()
        if (rays := self.collider.rays) is None:
            return False
        up = 0.5 * height
        return Rays(rays.level, rays.level).cast(*start[:2], start[2] + up, *end[:2], end[2] + up) <= 1

    def load_triangles(self) -> None:
        """Call it before a body leaves the navmesh."""
        if not self.uses_triangles:
            self.uses_triangles = True
            self._add_triangles()

    def update(self) -> list[Region]:
        """Catch up with the mesh, and return where it has changed."""
        assert self.mesh is not None
        changes, self.version = self.mesh.changed_since(self.version), self.mesh.version
        self.rebuild()
        return changes

    def rebuild(self) -> None:
        """Make `collider` and `costs` anew, from the mesh as it is now."""
        self.collider = Collider()
        if (mesh := self.mesh) is None:
            return
        self.collider.version_1 = mesh.version_1_paths
        paces = [self.paces.get(area, 1.0) for area in mesh.area_names]
        self.costs = mesh.costs(dict(zip(mesh.area_names, paces, strict=True)))
        if not self.for_fliers or mesh.geometry is None:
            paces = paces if any(paces) else [1.0] * len(paces)
            slow = sum(1 << area for area, pace in enumerate(paces) if pace < max(paces))
            climb, margin = mesh.settings.climb, mesh.settings.radius + 2 * mesh.settings.cell
            self.collider.set_surface(mesh.surface, np.array(paces), self.costs.barred, slow, climb, margin)
        if self.uses_triangles:
            self._add_triangles()

    def _add_triangles(self) -> None:
        if self.mesh is not None and self.mesh.geometry is not None:
            self.collider.set_triangles(self.mesh.sight.rays, float(self.mesh.geometry.vertices[:, 2].min()))
