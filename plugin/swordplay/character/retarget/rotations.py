"""Rotations as (..., 3, 3) matrices that act on rows."""

import numpy as np

from swordplay.core import quaternions
from swordplay.core.transforms import Reals, unit


def about(axes: Reals, angles: Reals) -> Reals:
    """Right-handed turns about unit `axes`, in radians."""
    half = np.asarray(angles)[..., None] / 2
    along = axes * np.sin(half)
    return quaternions.to_matrices(np.concatenate([along, np.cos(half) + 0 * along[..., :1]], axis=-1))


def between(start: Reals, end: Reals) -> Reals:
    """The shortest turn from one direction to another."""
    start, end = np.broadcast_arrays(unit(start), unit(end))
    halfway = np.concatenate([np.cross(start, end), 1 + quaternions.dot(start, end)], axis=-1)
    return quaternions.to_matrices(quaternions.normalised(halfway))


def frame(first: Reals, second: Reals) -> Reals:
    """(3, 3) whose rows are `first`, `second` made square to it, and their cross product."""
    first = unit(first)
    third = np.cross(first, unit(second))
    if np.linalg.norm(third) < 1e-3:
        third = np.cross(first, np.eye(3)[np.abs(first).argmin()])
    third = unit(third)
    return np.array([first, np.cross(third, first), third]) if first.any() else np.eye(3)


def blend(first: Reals, second: Reals, share: float) -> Reals:
    fraction = np.array(share)
    return quaternions.to_matrices(quaternions.slerp(as_quaternions(first), as_quaternions(second), fraction))


def as_quaternions(matrices: Reals) -> Reals:
    """Shepperd's method. It is far quicker than `quaternions.from_matrices`, but takes only rotations."""
    transposed = np.swapaxes(matrices, -1, -2)
    trace = np.trace(matrices, axis1=-2, axis2=-1)
    products = np.empty((*matrices.shape[:-2], 4, 4))  # of each two components, times four
    products[..., :3, :3] = matrices + transposed + (1 - trace)[..., None, None] * np.eye(3)
    products[..., 3, :3] = products[..., :3, 3] = (matrices - transposed)[..., (1, 2, 0), (2, 0, 1)]
    products[..., 3, 3] = 1 + trace
    largest = np.diagonal(products, axis1=-2, axis2=-1).argmax(axis=-1)
    return quaternions.normalised(np.take_along_axis(products, largest[..., None, None], -2)[..., 0, :])
