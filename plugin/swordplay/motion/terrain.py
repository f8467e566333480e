"""One navmesh as the movers on it see it."""

from collections.abc import Mapping

import numpy as np

from swordplay.core.names import find
from swordplay.motion.walker_kernel import Walker
from swordplay.nav.mesh import NavMesh


class Terrain:
    """A mesh at one version, with the pace and the cost of each of its areas."""

    def __init__(self, mesh: NavMesh, paces: Mapping[str, float]) -> None:
        self.mesh = mesh
        self._paces = paces
        self.refresh()

    def refresh(self) -> None:
        self.version = self.mesh.version
        names = self.mesh.area_names
        paces = [self._paces[name] if (name := find(area, self._paces)) else 1.0 for area in names]
        self.area_paces = np.array(paces if any(paces) else [1.0] * len(paces))
        self.costs = self.mesh.costs(dict(zip(names, paces, strict=True)))

    def carry(self, walker: Walker) -> None:
        """Hand a walker the current surface, or a flier the level's triangles."""
        if walker.flies and self.mesh.geometry is not None:
            walker.set_sky(self.mesh.sight._rays, float(self.mesh.geometry.vertices[:, 2].min()))
        else:
            walker.set_ground(self.mesh.surface, self.area_paces, self.costs.barred, self._slow())

    def _slow(self) -> int:
        paces = self.area_paces.tolist()
        return sum(1 << area for area, pace in enumerate(paces) if pace < max(paces))
