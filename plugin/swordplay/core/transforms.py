"""Transforms of many nodes at once. Matrices act on rows, and quaternions are x y z w."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from swordplay.core import quaternions
from swordplay.core.arrays import Doubles2, Doubles3, Ints

Reals: TypeAlias = NDArray[np.floating[Any]]

_TINY = 1e-30


def unit(vectors: Reals) -> Reals:
    """`vectors` at length 1 along the last axis. Zero stays zero."""
    lengths: Reals = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), _TINY)
    return vectors / lengths


def compose(translations: Reals, rotations: Reals, scales: Reals) -> Doubles3:
    matrices = np.zeros((len(translations), 4, 4))
    matrices[:, :3, :3] = quaternions.to_matrices(np.asarray(rotations, np.float64)) * scales[:, :, None]
    matrices[:, 3, :3] = translations
    matrices[:, 3, 3] = 1
    return matrices


def decompose(matrices: Reals) -> tuple[Reals, Reals, Reals]:
    """Translations, rotations and scales. A mirror becomes a negative X scale, and shear is lost."""
    axes = matrices[:, :3, :3].astype(np.float64)
    scales = np.linalg.norm(axes, axis=2)
    scales[np.linalg.det(axes) < 0, 0] *= -1
    rotations = quaternions.from_matrices(unit(axes) * np.where(scales < 0, -1, 1)[:, :, None])
    return matrices[:, 3, :3], rotations, scales


def accumulate(local: Doubles3, parents: Ints) -> Doubles3:
    """Each node's matrix in the space above the roots. Parents come before their children."""
    world = local.copy()
    with np.errstate(over="ignore", invalid="ignore"):
        for node, parent in enumerate(parents.tolist()):
            if parent >= 0:
                world[node] = local[node] @ world[parent]
    return world


def moved(points: Reals, matrix: Reals) -> Doubles2:
    return np.asarray(points @ matrix[:3, :3] + matrix[3, :3], np.float64)


def for_normals(matrices: Reals) -> Reals:
    """(..., 3, 3) that keep normals pointing outward under `matrices`, even those that mirror or flatten."""
    basis = matrices[..., :3, :3].astype(np.float64)
    cofactors = np.cross(basis[..., (1, 2, 0), :], basis[..., (2, 0, 1), :])
    return np.where(np.linalg.det(basis)[..., None, None] < 0, -cofactors, cofactors)
