"""Sparks from blows, all in one set of arrays, so that a battle's cost no more than a duel's."""

import numpy as np

from swordplay.core.checks import Point
from swordplay.core.units import GRAVITY
from swordplay.kit.drawing.canvas import WHITE, Color
from swordplay.kit.drawing.sketch import Sketch

SECONDS = 0.35
MOST = 400  # a new one takes the place of the oldest
STREAK = 0.08  # seconds of flight that a spark's length shows
LIFT, SCATTER = 1.2, 2.2  # m/s

_FALL = np.array([0, 0, -GRAVITY / 2])


class Sparks:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._count = 0
        self._born = np.full(MOST, -np.inf)  # the world's time
        self._origins, self._velocities, self._widths = np.zeros((3, MOST, 3))
        self._colors = np.zeros((MOST, 3, 4))  # of the tail and the two corners of the head

    def add(self, time: float, point: Point, count: int, color: Color) -> None:
        rows = np.arange(self._count, self._count + count) % MOST
        self._count += count
        self._born[rows], self._origins[rows], self._colors[rows] = time, point, (color, WHITE, color)
        self._velocities[rows] = self._rng.normal((0, 0, LIFT), SCATTER, (count, 3))
        self._widths[rows] = self._rng.normal(0, 0.014, (count, 3))

    def clear(self) -> None:
        self._born[:] = -np.inf

    def draw(self, sketch: Sketch, time: float) -> None:
        """Each is a thin triangle, from where it was a moment ago to where it is."""
        rows = np.flatnonzero(self._born > time - SECONDS)
        if not len(rows):
            return
        ages = np.maximum(time - self._born[rows, None], 0)
        tails, heads = (
            self._origins[rows] + self._velocities[rows] * seconds + _FALL * seconds**2
            for seconds in (np.maximum(ages - STREAK / 2, 0), ages + STREAK / 2)
        )
        colors = self._colors[rows]
        colors[..., 3] = 1 - (ages / SECONDS) ** 2
        corners = np.stack([tails, heads - self._widths[rows], heads + self._widths[rows]], axis=1)
        sketch.triangles(corners, colors.reshape(-1, 4))
