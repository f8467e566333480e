"""Line of sight against a level's real triangles."""

import numpy as np

from swordplay.core.arrays import Doubles3
from swordplay.core.checks import Position, point
from swordplay.nav.query.floor_grid_kernel import FloorGrid
from swordplay.nav.query.sight_kernel import Rays, Tree
from swordplay.nav.sources.geometry import Geometry


class Sight:
    """Both faces of every solid triangle stop a line, and so do closed doors and obstacles."""

    def __init__(self, geometry: Geometry | None) -> None:
        nothing = np.zeros((0, 3, 3))
        self.rays = Rays(Tree(nothing), Tree(nothing))  # never replaced, so kernels may keep it
        self._floors: FloorGrid | None = None
        self._geometry: Geometry | None = None
        self.set_triangles(geometry, nothing)

    @property
    def floors(self) -> FloorGrid | None:
        """The level's surface under any point, or None if it has no triangles. A rebake replaces it."""
        if self._floors is None and (level := self._geometry) is not None:
            self._floors = FloorGrid(level.vertices[level.solid_triangles])
        return self._floors

    def clear(self, start: Position, end: Position) -> bool:
        """Whether nothing lies between two points. Either may be on a surface."""
        return self.rays.is_clear(*point(start, "start"), *point(end, "end"))

    def cast(self, start: Position, end: Position) -> float | None:
        """How far from `start` (0) to `end` (1) the first surface is, or None if there is none."""
        share = self.rays.cast(*point(start, "start"), *point(end, "end"))
        return share if share <= 1 else None

    def set_triangles(self, geometry: Geometry | None, blockers: Doubles3) -> None:
        """Follow a change in the level, or in the triangles of its closed doors and obstacles."""
        if geometry is not None and geometry is not self._geometry:
            self._geometry, self.rays.level = geometry, Tree(geometry.vertices[geometry.solid_triangles])
            self._floors = None
        self.rays.blockers = Tree(np.ascontiguousarray(blockers, np.float64))
