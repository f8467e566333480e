"""Line of sight against a level's real triangles."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from swordplay.core.arrays import Doubles3
from swordplay.core.checks import Position, point
from swordplay.nav.query.sight_kernel import Rays, Tree

if TYPE_CHECKING:
    from swordplay.nav.geometry import Geometry

_TOUCH = 1e-5  # metres: a point this near a surface can still be seen


class Sight:
    """Both faces of every solid triangle stop a line, and so do closed doors and obstacles."""

    def __init__(self, geometry: Geometry | None) -> None:
        nothing = Tree(np.zeros((0, 3, 3)))
        self.rays = self._rays = Rays(nothing, nothing)
        self._see(geometry)

    def clear(self, start: Position, end: Position) -> bool:
        """Whether nothing lies between two points. Either may be on a surface."""
        start, end = point(start, "start"), point(end, "end")
        share = self._rays.cast(*start, *end)
        return share > 1 or (1 - share) * math.dist(start, end) < _TOUCH

    def cast(self, start: Position, end: Position) -> float | None:
        """How far from `start` (0) to `end` (1) the first surface is, or None if there is none."""
        share = self._rays.cast(*point(start, "start"), *point(end, "end"))
        return share if share <= 1 else None

    def _see(self, geometry: Geometry | None) -> None:
        if geometry is not None:
            self._rays.level = Tree(geometry.vertices[geometry.solid_triangles])

    def _block(self, triangles: Doubles3) -> None:
        self._rays.blockers = Tree(np.ascontiguousarray(triangles, np.float64).reshape(-1, 3, 3))
