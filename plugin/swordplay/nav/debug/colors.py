"""The colours that the debug node and the picture share."""

import colorsys
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from swordplay.core.checks import Point
from swordplay.nav.mesh.surface_kernel import Surface
from swordplay.nav.query.scatter import Scatter
from swordplay.nav.search.islands_kernel import Islands

Color: TypeAlias = tuple[float, float, float]
Mark: TypeAlias = tuple[Point, str]  # a place, and what is wrong there

GROUND, CUT_OFF = (0.25, 0.72, 0.55), (0.78, 0.62, 0.45)
WALL, LINK, MARK = (0.05, 0.16, 0.16), (0.72, 0.3, 0.95), (0.95, 0.15, 0.15)
PATH_COLORS = {"complete": (1.0, 0.95, 0.25), "partial": (1.0, 0.45, 0.1), "range-limited": (1.0, 1.0, 1.0)}
_AREA_COLORS = {"ground": GROUND, "water": (0.2, 0.48, 0.95), "door": (0.95, 0.55, 0.75)}


def area_colors(names: Sequence[str]) -> list[Color]:
    # Steps of the golden ratio keep any number of hues apart.
    return [
        _AREA_COLORS.get(name) or colorsys.hsv_to_rgb((0.33 + 0.618 * index) % 1, 0.6, 0.9)
        for index, name in enumerate(names)
    ]


def on_largest_island(surface: Surface) -> NDArray[np.bool_]:
    """(polygons,)"""
    islands = Islands(surface, 0, np.zeros((0, 2), np.int32))
    largest = Scatter(surface, islands).island_areas.argmax() if islands.count else 0
    chosen: NDArray[np.bool_] = np.asarray(islands.labels) == largest
    return chosen


def polygon_colors(surface: Surface, names: Sequence[str]) -> NDArray[np.float64]:
    """(polygons, 3) by area, but for plain ground that lies apart from the largest island."""
    areas = np.asarray(surface.areas)
    colors: NDArray[np.float64] = np.array(area_colors(names))[areas]
    colors[(areas == 0) & ~on_largest_island(surface)] = CUT_OFF
    return colors
