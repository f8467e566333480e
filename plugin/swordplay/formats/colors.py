"""Converting rows of red, green, blue and perhaps alpha between sRGB and linear light."""

import numpy as np

from swordplay.core.arrays import Floats2


def to_linear(srgb: Floats2) -> Floats2:
    rgb, linear = np.maximum(srgb[:, :3], 0), srgb.copy()
    linear[:, :3] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return linear


def to_srgb(linear: Floats2) -> Floats2:
    rgb, srgb = np.maximum(linear[:, :3], 0), linear.copy()
    srgb[:, :3] = np.where(rgb <= 0.0031308, 12.92 * rgb, 1.055 * rgb ** (1 / 2.4) - 0.055)
    return srgb
