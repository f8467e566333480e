# cython: infer_types=True
# mypy: warn-return-any=False
"""Turning the faces of shapes away from their centres."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from swordplay.core.arrays import Bytes, Doubles2, Ints, Ints2


def centres_of(vertices: Doubles2, corners: Ints2, owners: Ints, count: int) -> Any:
    sums: Doubles2 = np.zeros((count, 3))
    for face in range(corners.shape[0]):
        a, b, c = corners[face, 0], corners[face, 1], corners[face, 2]
        for axis in range(3):
            sums[owners[face], axis] += vertices[a, axis] + vertices[b, axis] + vertices[c, axis]
    return np.asarray(sums) / (3 * np.bincount(owners, minlength=count)[:, None])


def turn_outward(vertices: Doubles2, corners: Ints2, owners: Ints, count: int) -> tuple[Any, Any]:
    """Reverse the `corners` of the faces that point at the centre of their owner, one of `count` shapes.

    Returns which faces those were, and which shapes had their top facing up.
    """
    centres: Doubles2 = centres_of(vertices, corners, owners, count)
    inward: Bytes = np.empty(corners.shape[0], np.uint8)
    lids: Doubles2 = np.zeros((count, 2))  # the area of each top that faced up, and that faced down
    for face in range(corners.shape[0]):
        a, b, c, shape = corners[face, 0], corners[face, 1], corners[face, 2], owners[face]
        x, y, z = vertices[a, 0], vertices[a, 1], vertices[a, 2]
        bx, by, bz = vertices[b, 0] - x, vertices[b, 1] - y, vertices[b, 2] - z
        cx, cy, cz = vertices[c, 0] - x, vertices[c, 1] - y, vertices[c, 2] - z
        east, north, up = by * cz - bz * cy, bz * cx - bx * cz, bx * cy - by * cx
        away = east * (x - centres[shape, 0]) + north * (y - centres[shape, 1]) + up * (z - centres[shape, 2])
        inward[face] = away < 0
        if away < 0:
            corners[face, 1], corners[face, 2] = c, b
        lids[shape, inward[face]] += max(-up if away < 0 else up, 0.0)
    areas = np.asarray(lids)
    return np.asarray(inward).view(bool), 2 * areas[:, 0] > areas[:, 1]  # half of a two-sided top faces up
