"""Arrays of quaternions, x y z w along the last axis, for work done once at load."""

import numpy as np

from swordplay.core.arrays import Floats

_CONJUGATE = np.array([-1, -1, -1, 1], np.float32)


def product(outer: Floats, inner: Floats) -> Floats:
    """The rotation `inner` followed by `outer`."""
    outer_axis, outer_w, inner_axis, inner_w = outer[..., :3], outer[..., 3:], inner[..., :3], inner[..., 3:]
    axis = outer_w * inner_axis + inner_w * outer_axis + np.cross(outer_axis, inner_axis)
    return np.concatenate([axis, outer_w * inner_w - dot(outer_axis, inner_axis)], axis=-1)


def inverse(rotations: Floats) -> Floats:
    return rotations * _CONJUGATE


def dot(first: Floats, second: Floats) -> Floats:
    products: Floats = np.einsum("...i,...i", first, second)
    return products[..., None]


def normalised(rotations: Floats) -> Floats:
    return np.asarray(rotations / np.sqrt(np.maximum(dot(rotations, rotations), 1e-30)), np.float32)


def slerp(start: Floats, end: Floats, fraction: Floats) -> Floats:
    """Turn at an even rate, the short way round."""
    cosine = dot(start, end)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), np.float32(1e-4))
    towards = np.copysign(np.sin(fraction * angle), cosine)
    return normalised(np.asarray(np.sin((1 - fraction) * angle) * start + towards * end, np.float32))
