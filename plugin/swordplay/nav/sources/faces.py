"""Cutting faces with many corners into triangles."""

import numpy as np

from swordplay.core.arrays import Doubles, Doubles2, Ints2

MAX_FACE_CORNERS = 1000


def triangulate(vertices: Doubles2, faces: Ints2) -> Ints2:
    """`faces` is (faces, corners). A fan serves unless one of its triangles would face backwards."""
    if faces.shape[1] == 3:
        return faces
    fans = np.stack([np.broadcast_to(faces[:, :1], faces[:, 2:].shape), faces[:, 1:-1], faces[:, 2:]], axis=2)
    first, second, third = np.moveaxis(vertices[fans], 2, 0)
    normals = np.cross(second - first, third - first)
    wholes = normals.sum(axis=1, keepdims=True)
    facing = (normals * wholes).sum(axis=2)
    for face in np.flatnonzero(facing.min(axis=1) < -1e-6 * facing.max(axis=1)):
        fans[face] = faces[face][_clip_ears(_flattened(vertices[faces[face]], wholes[face, 0]))]
    return fans.reshape(-1, 3)


def _flattened(corners: Doubles2, normal: Doubles) -> Doubles2:
    """The corners in the nearest plane of two axes, counter-clockwise."""
    axis = int(np.abs(normal).argmax())
    others = [(axis + 1) % 3, (axis + 2) % 3]
    return corners[:, others if normal[axis] > 0 else others[::-1]]


def _clip_ears(points: Doubles2) -> list[list[int]]:
    """A face that crosses itself may have no ear. Its patience then runs out, and the rest is a fan."""
    ring, triangles, at = list(range(len(points))), [], 0
    for _ in range(8 * len(points)):
        if len(ring) == 3:
            break
        ear = [ring[(at + step) % len(ring)] for step in (-1, 0, 1)]
        if _is_ear(points[ear], points[ring]):
            triangles.append(ear)
            ring.remove(ear[1])
        at = (at + 1) % len(ring)
    return triangles + [[ring[0], ring[index], ring[index + 1]] for index in range(1, len(ring) - 1)]


def _is_ear(ear: Doubles2, others: Doubles2) -> bool:
    sides, offsets = ear[[1, 2, 0]] - ear, others[:, None] - ear
    if sides[0, 0] * sides[1, 1] < sides[0, 1] * sides[1, 0]:
        return False
    within = (sides[:, 0] * offsets[..., 1] >= sides[:, 1] * offsets[..., 0]).all(axis=1)
    return not (within & np.all(np.abs(offsets).sum(axis=2) > 0, axis=1)).any()
