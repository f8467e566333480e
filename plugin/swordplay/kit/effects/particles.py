"""Flames, mist, dust and motes, all in one set of arrays, so that a battle's cost no more than a duel's."""

from typing import NamedTuple

import numpy as np
import panda3d.core as p3d
from numpy.typing import ArrayLike

from swordplay.kit.drawing.canvas import Color
from swordplay.kit.drawing.sketch import Sketch

MOST = 1200  # a new one takes the place of the oldest
DRAG = 3.0  # per second, so a particle comes to rest a third of a second's flight from where it began

# A pentagon of triangles about its centre: right, up and opacity for each corner.
_RIM = [(np.sin(angle), np.cos(angle), 0.3) for angle in np.linspace(0, 2 * np.pi, 6)]
_CORNERS = np.array([corner for side in range(5) for corner in ((0, 0, 1), *_RIM[side : side + 2])])


class Particle(NamedTuple):
    """A kind of particle. Its colour and its radius in metres go from the first to the last as it ages."""

    first_color: Color
    last_color: Color
    first_radius: float
    last_radius: float
    seconds: float
    rise: float = 0.0  # m/s


class Particles:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._count = 0
        self._born = np.full(MOST, -np.inf)  # the world's time
        self._seconds, self._rise = np.ones((2, MOST))
        self._origins, self._velocities = np.zeros((2, MOST, 3))
        self._first, self._last = np.zeros((2, MOST, 5))  # colour and radius

    def add(
        self, time: float, kind: Particle, origins: ArrayLike, velocities: ArrayLike, scale: float = 1
    ) -> None:
        """One for each row of `velocities`."""
        rows = np.arange(self._count, self._count + len(np.asarray(velocities))) % MOST
        self._count += len(rows)
        self._born[rows], self._rise[rows] = time, kind.rise
        self._seconds[rows] = kind.seconds * self._rng.uniform(0.7, 1.2, len(rows))
        self._origins[rows], self._velocities[rows] = origins, velocities
        self._first[rows] = (*kind.first_color, kind.first_radius * scale)
        self._last[rows] = (*kind.last_color, kind.last_radius * scale)

    def clear(self) -> None:
        self._born[:] = -np.inf

    def draw(self, sketch: Sketch, time: float, camera: p3d.LQuaternion) -> None:
        rows = np.flatnonzero(self._born + self._seconds > time)
        if not len(rows):
            return
        ages = np.maximum(time - self._born[rows, None], 0)
        centres = self._origins[rows] + self._velocities[rows] * (1 - np.exp(-DRAG * ages)) / DRAG
        centres[:, 2] += self._rise[rows] * ages[:, 0]
        now = self._first[rows] + (self._last[rows] - self._first[rows]) * ages / self._seconds[rows, None]
        facing = _CORNERS[:, :2] @ np.array([camera.get_right(), camera.get_up()])
        colors = now[:, None, :4].repeat(len(_CORNERS), axis=1)
        colors[..., 3] *= _CORNERS[:, 2]
        sketch.triangles(centres[:, None] + facing * now[:, None, 4:], colors.reshape(-1, 4))
