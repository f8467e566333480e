"""Panda3D's collision solids as triangles."""

import numpy as np
import panda3d.core as p3d

from swordplay.core.arrays import Doubles, Doubles2, Ints2
from swordplay.core.errors import SwordplayError
from swordplay.nav.sources.faces import triangulate
from swordplay.nav.sources.prisms import Prism, rectangle

_SIDES, _RINGS = 16, 5  # of a round solid, and of each of its ends
_PLANE_MARGIN = 5.0  # metres


def solid_shape(solid: p3d.CollisionSolid) -> tuple[Doubles2, Ints2]:
    """Rays, lines and inverse spheres have nothing to stand on or walk round, and give no triangles."""
    if type(solid) is p3d.CollisionSphere:
        return _capsule(np.array(solid.center), np.array(solid.center), solid.radius)
    if isinstance(solid, p3d.CollisionCapsule):
        return _capsule(np.array(solid.point_a), np.array(solid.point_b), solid.radius)
    if isinstance(solid, p3d.CollisionBox):
        low, high = np.array(solid.min, np.float64), np.array(solid.max, np.float64)
        return _loose(Prism(rectangle((low + high)[:2] / 2, (high - low)[:2] / 2, 0), low[2], high[2]).faces)
    if isinstance(solid, p3d.CollisionFloorMesh):
        vertices = np.array([tuple(vertex) for vertex in solid.vertices]).reshape(-1, 3)
        corners = vertices[np.array([tuple(triangle) for triangle in solid.triangles], int).reshape(-1, 3)]
        down = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2] < 0
        return _loose(np.where(down[:, None, None], corners[:, ::-1], corners))  # it has no back
    if isinstance(solid, p3d.CollisionPolygon) and solid.is_valid():
        points = np.array([tuple(point) for point in solid.points])
        return points, triangulate(points, np.arange(len(points), dtype=np.int32)[None])
    return _loose(np.zeros((0, 3, 3)))


def plane_across(
    plane: p3d.CollisionPlane, matrix: Doubles2, low: Doubles, high: Doubles
) -> tuple[Doubles2, Ints2]:
    """The piece of an endless plane that spans the rest of the level, from `low` to `high`."""
    if not np.all(low <= high):
        raise SwordplayError("the level is only a CollisionPlane, which has no end; use a CollisionPolygon")
    *normal, offset = np.linalg.pinv(matrix) @ np.array(plane.plane)
    axis = int(np.abs(normal).argmax())
    others = [(axis + 1) % 3, (axis + 2) % 3]
    corners = np.zeros((4, 3))
    corners[:, others] = rectangle((low + high)[others] / 2, (high - low)[others] / 2 + _PLANE_MARGIN, 0)
    corners[:, axis] = -(corners @ normal + offset) / normal[axis]
    return corners if normal[axis] > 0 else corners[::-1], np.array([(0, 1, 2), (0, 2, 3)], np.int32)


def _loose(corners: Doubles2) -> tuple[Doubles2, Ints2]:
    return corners.reshape(-1, 3), np.arange(3 * len(corners), dtype=np.int32).reshape(-1, 3)


def _capsule(start: Doubles, end: Doubles, radius: float) -> tuple[Doubles2, Ints2]:
    length = np.linalg.norm(end - start)
    axis = (end - start) / length if length else np.array([0.0, 0.0, 1.0])
    across = np.cross(axis, np.eye(3)[np.abs(axis).argmin()])
    across /= np.linalg.norm(across)
    turns = np.linspace(0, 2 * np.pi, _SIDES, endpoint=False)[:, None]
    circle = np.cos(turns) * across + np.sin(turns) * np.cross(axis, across)
    tilts = np.linspace(0, np.pi / 2, _RINGS)[:, None, None]
    rims, rises = radius * np.cos(tilts) * circle, radius * np.sin(tilts) * axis
    rings = np.concatenate([(start + rims - rises)[::-1], end + rims + rises])
    here = np.arange((2 * _RINGS - 1) * _SIDES, dtype=np.int32).reshape(-1, _SIDES)
    beside = np.roll(here, -1, axis=1)
    quads = np.stack([here, beside, beside + _SIDES, here, beside + _SIDES, here + _SIDES], axis=2)
    return rings.reshape(-1, 3), quads.reshape(-1, 3)
