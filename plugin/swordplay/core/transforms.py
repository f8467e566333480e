"""Transforms of many nodes at once. Matrices act on rows, and quaternions are x y z w."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from swordplay.core.arrays import Doubles2, Doubles3, Ints
from swordplay.formats.model import Skeleton

Reals: TypeAlias = NDArray[np.floating[Any]]

_TINY = 1e-30


def unit(vectors: Reals) -> Reals:
    """`vectors` at length 1 along the last axis. Zero stays zero."""
    lengths: Reals = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), _TINY)
    return vectors / lengths


def unit_quaternions(quaternions: Reals) -> Reals:
    """Like `unit`, but zero becomes no rotation."""
    empty = np.linalg.norm(quaternions, axis=-1, keepdims=True) < 1e-12
    return np.where(empty, np.array((0, 0, 0, 1), quaternions.dtype), unit(quaternions))


def multiply(first: Reals, second: Reals) -> Reals:
    """The rotation that does `second` and then `first`."""
    a, b, first_w, second_w = first[..., :3], second[..., :3], first[..., 3:], second[..., 3:]
    w = first_w * second_w - (a * b).sum(axis=-1, keepdims=True)
    return np.concatenate([first_w * b + second_w * a + np.cross(a, b), w], axis=-1)


def compose(translations: Reals, rotations: Reals, scales: Reals) -> Doubles3:
    x, y, z, w = np.asarray(rotations, np.float64).T
    matrices = np.zeros((len(translations), 4, 4))
    matrices[:, 0, :3] = np.stack([1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)], 1)
    matrices[:, 1, :3] = np.stack([2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)], 1)
    matrices[:, 2, :3] = np.stack([2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)], 1)
    matrices[:, :3, :3] *= scales[:, :, None]
    matrices[:, 3, :3] = translations
    matrices[:, 3, 3] = 1
    return matrices


def decompose(matrices: Reals) -> tuple[Reals, Reals, Reals]:
    """Translations, rotations and scales. A mirror becomes a negative X scale, and shear is lost."""
    axes = matrices[:, :3, :3].astype(np.float64)
    scales = np.linalg.norm(axes, axis=2)
    scales[np.linalg.det(axes) < 0, 0] *= -1
    m = unit(axes) * np.where(scales < 0, -1, 1)[:, :, None]
    # Bar-Itzhack's method: the nearest rotation is this matrix's main eigenvector, with no special cases.
    spin = np.stack([m[:, 1, 2] - m[:, 2, 1], m[:, 2, 0] - m[:, 0, 2], m[:, 0, 1] - m[:, 1, 0]], 1)
    trace = np.trace(m, axis1=1, axis2=2)
    symmetric = np.zeros((len(m), 4, 4))
    symmetric[:, :3, :3] = m + m.transpose(0, 2, 1) - trace[:, None, None] * np.eye(3)
    symmetric[:, 3, :3] = symmetric[:, :3, 3] = spin
    symmetric[:, 3, 3] = trace
    return matrices[:, 3, :3], np.linalg.eigh(symmetric)[1][:, :, -1], scales


def accumulate(local: Doubles3, parents: Ints) -> Doubles3:
    """Each node's matrix in the space above the roots. Parents come before their children."""
    world = local.copy()
    with np.errstate(over="ignore", invalid="ignore"):
        for node, parent in enumerate(parents.tolist()):
            if parent >= 0:
                world[node] = local[node] @ world[parent]
    return world


def rest_pose(skeleton: Skeleton) -> Doubles3:
    """(nodes, 4, 4) in the file's scene space."""
    return accumulate(compose(skeleton.translations, skeleton.rotations, skeleton.scales), skeleton.parents)


def moved(points: Reals, matrix: Reals) -> Doubles2:
    return np.asarray(points @ matrix[:3, :3] + matrix[3, :3], np.float64)
