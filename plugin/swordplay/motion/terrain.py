"""One navmesh as the movers on it see it."""

import math
from collections.abc import Mapping

import numpy as np

from swordplay.core.checks import number
from swordplay.core.errors import SwordplayError
from swordplay.core.names import find, unknown
from swordplay.motion.walker_kernel import Walker
from swordplay.nav.mesh.navmesh import NavMesh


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


class Terrain:
    """A mesh at one version, with the pace and the cost of each of its areas."""

    def __init__(self, mesh: NavMesh, paces: Mapping[str, float]) -> None:
        self.mesh = mesh
        self._paces = paces
        self.refresh()

    def refresh(self) -> None:
        self.version = self.mesh.version
        names = self.mesh.area_names
        paces = [self._paces.get(area, 1.0) for area in names]
        self.area_paces = np.array(paces if any(paces) else [1.0] * len(paces))
        self.costs = self.mesh.costs(dict(zip(names, paces, strict=True)))

    @property
    def changing(self) -> bool:
        """Whether a rebake is under way, which may open a door."""
        return bool(self.mesh._live.running)

    def covers(self, x: float, y: float) -> bool:
        """Whether a place is within the mesh's focus. Beyond it, missing ground may only be unloaded."""
        focus = self.mesh.alterations.focus
        return focus is None or math.hypot(x - focus.x, y - focus.y) <= focus.radius

    def carry(self, walker: Walker) -> None:
        """Hand a walker the current surface, or a flier the level's triangles."""
        if walker.flies and self.mesh.geometry is not None:
            walker.set_sky(self.mesh.sight._rays, float(self.mesh.geometry.vertices[:, 2].min()))
        else:
            walker.set_ground(self.mesh.surface, self.area_paces, self.costs.barred, self._slow())

    def _slow(self) -> int:
        paces = self.area_paces.tolist()
        return sum(1 << area for area, pace in enumerate(paces) if pace < max(paces))
