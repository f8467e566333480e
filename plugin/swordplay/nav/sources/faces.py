"""Cutting faces with many corners into triangles."""

import numpy as np
from panda3d.core import Triangulator3

from swordplay.core.arrays import Doubles, Doubles2, Ints, Ints2

MAX_FACE_CORNERS = 1000
_INSET = 1e-5  # of a face's size


def triangulate(vertices: Doubles2, faces: Ints2) -> Ints2:
    """`faces` is (faces, corners). A fan serves unless one of its triangles would face backwards."""
    if faces.shape[1] == 3:
        return faces
    fans = np.stack([np.broadcast_to(faces[:, :1], faces[:, 2:].shape), faces[:, 1:-1], faces[:, 2:]], axis=2)
    first, second, third = np.moveaxis(vertices[fans], 2, 0)
    normals = np.cross(second - first, third - first)
    wholes = normals.sum(axis=1)
    facing = (normals * wholes[:, None]).sum(axis=2)
    concave = facing.min(axis=1) < -1e-6 * facing.max(axis=1)
    cut = (
        _cut_concave(vertices, face, normal, fan)
        for face, normal, fan in zip(faces[concave], wholes[concave], fans[concave], strict=True)
    )
    return np.concatenate([fans[~concave].reshape(-1, 3), *cut])


def _cut_concave(vertices: Doubles2, face: Ints, normal: Doubles, fan: Ints2) -> Ints2:
    """`Triangulator3` can hang on a face that crosses or touches itself, so one that crosses stays a fan."""
    face = face[(vertices[face] != vertices[np.roll(face, 1)]).any(axis=1)]
    normal = _unit(normal)
    corners = _inset(vertices[face] - vertices[face[0]], normal)
    if _crosses_itself(corners, normal):
        return fan
    cutter = Triangulator3()
    for corner in corners.tolist():
        cutter.add_polygon_vertex(cutter.add_vertex(*corner))
    cutter.triangulate()
    triangles = [
        (cutter.get_triangle_v0(index), cutter.get_triangle_v1(index), cutter.get_triangle_v2(index))
        for index in range(cutter.get_num_triangles())
    ]
    return np.array(face[np.array(triangles, np.intp).reshape(-1, 3)], np.int32)


def _inset(corners: Doubles2, normal: Doubles) -> Doubles2:
    """Flat, 1,000 units wide and slightly shrunk, which parts the two sides of a cut that leads to a hole."""
    corners = (corners - np.outer(corners @ normal, normal)) / np.abs(corners).max()
    inward = np.cross(normal, _unit(np.roll(corners, -1, axis=0) - corners))
    return np.asarray(1000 * (corners + _INSET * _unit(inward + np.roll(inward, 1, axis=0))))


def _crosses_itself(corners: Doubles2, normal: Doubles) -> bool:
    """Two sides meet if each straddles the other's line, and their boxes overlap."""
    ends = np.roll(corners, -1, axis=0)
    inward = np.cross(normal, ends - corners)
    offsets = inward @ corners.T - (inward * corners).sum(axis=1)[:, None]  # of each corner from each side
    reaches = offsets * np.roll(offsets, -1, axis=1) <= 1e-9
    reaches &= (np.minimum(corners, ends)[:, None] <= np.maximum(corners, ends) + 1e-6).all(axis=2)
    reaches[0, -1] = False  # the last side ends where the first begins
    return bool(np.triu(reaches & reaches.T, 2).any())


def _unit(vectors: Doubles2) -> Doubles2:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300))
