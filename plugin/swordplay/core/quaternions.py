"""Arrays of quaternions, x y z w along the last axis, for work done once at load.

Results keep the precision of their arguments.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Quaternions: TypeAlias = NDArray[Any]  # of either precision

IDENTITY = np.array([0, 0, 0, 1], np.float32)

_CONJUGATE = np.array([-1, -1, -1, 1], np.float32)
_LEAST_SQUARED_LENGTH = 1e-24


def product(outer: Quaternions, inner: Quaternions) -> Quaternions:
    """The rotation `inner` followed by `outer`."""
    outer_axis, outer_w, inner_axis, inner_w = outer[..., :3], outer[..., 3:], inner[..., :3], inner[..., 3:]
    axis = outer_w * inner_axis + inner_w * outer_axis + np.cross(outer_axis, inner_axis)
    return np.concatenate([axis, outer_w * inner_w - dot(outer_axis, inner_axis)], axis=-1)


def inverse(rotations: Quaternions) -> Quaternions:
    return rotations * _CONJUGATE


def dot(first: Quaternions, second: Quaternions) -> NDArray[Any]:
    products: NDArray[Any] = np.einsum("...i,...i", first, second)
    return products[..., None]


def normalised(rotations: Quaternions) -> Quaternions:
    """At length 1. Zero becomes no rotation."""
    squared = dot(rotations, rotations)
    scaled = rotations / np.sqrt(np.maximum(squared, _LEAST_SQUARED_LENGTH))
    return np.where(squared < _LEAST_SQUARED_LENGTH, IDENTITY, scaled)


def slerp(start: Quaternions, end: Quaternions, fraction: NDArray[Any]) -> Quaternions:
    """Turn at an even rate, the short way round."""
    cosine = dot(start, end)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), np.float32(1e-4))
    towards = np.copysign(np.sin(fraction * angle), cosine)
    return normalised(np.asarray(np.sin((1 - fraction) * angle) * start + towards * end, start.dtype))


def to_matrices(rotations: Quaternions) -> NDArray[Any]:
    """(..., 3, 3), acting on rows."""
    x, y, z, w = np.moveaxis(rotations, -1, 0)
    cells = [
        *(1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)),
        *(2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)),
        *(2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)),
    ]
    return np.stack(cells, axis=-1).reshape(*rotations.shape[:-1], 3, 3)


def from_matrices(matrices: NDArray[Any]) -> Quaternions:
    """The nearest rotation to each of (..., 3, 3), by Bar-Itzhack's method, which has no special cases."""
    transposed = np.swapaxes(matrices, -1, -2)
    trace = np.trace(matrices, axis1=-2, axis2=-1)
    symmetric = np.zeros((*matrices.shape[:-2], 4, 4), matrices.dtype)
    symmetric[..., :3, :3] = matrices + transposed - trace[..., None, None] * np.eye(3)
    symmetric[..., 3, :3] = symmetric[..., :3, 3] = (matrices - transposed)[..., (1, 2, 0), (2, 0, 1)]
    symmetric[..., 3, 3] = trace
    return np.linalg.eigh(symmetric)[1][..., -1]
