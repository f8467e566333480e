"""Footsteps and ground speed, from when the feet are down and how they move then."""

from collections.abc import Sequence

import numpy as np

from swordplay.assets.model import Marker
from swordplay.assets.transforms import Reals
from swordplay.character.footage import Footage
from swordplay.character.physique import Physique
from swordplay.character.stature import Stature

GAITS = ("walk", "run", "walk-back", "strafe-left", "strafe-right", "sneak")

_DOWN, _UP = 0.2, 0.5  # of a foot's lift; apart, so that a heel's bounce is not a second step
_LEAST_LIFT = 0.004  # of the body's height
_TOGETHER = 0.06  # seconds; feet that land so close make one sound
_SOLE_POINTS = 48


class Feet:
    def __init__(self, physique: Physique, stature: Stature) -> None:
        self._height, self._hips = stature.height, stature.anatomy.hips
        self._soles = [physique.flesh(physique.below(foot), _SOLE_POINTS) for foot in stature.anatomy.feet]

    def footsteps(self, footage: Footage) -> list[Marker]:
        frames = [
            frame for sole in self._paths(footage) for frame in self._landings(sole[..., 2].min(axis=1))
        ]
        times = np.sort(footage.times[frames])
        apart = np.diff(times, prepend=-np.inf) > _TOGETHER
        return [Marker("footstep", round(time, 3)) for time in times[apart].tolist()]

    def stride(self, footage: Footage) -> tuple[float, float] | None:
        """The metres a second, right and forward, at which planted feet would not slide."""
        slides = [self._slides(sole) for sole in self._paths(footage)]
        if not slides:
            return None
        velocity = -np.median(np.concatenate(slides), axis=0) / footage.interval
        if np.linalg.norm(velocity) < 0.1 * self._height:
            return None
        right, forward = (
            np.where(np.abs(velocity) < 0.15 * np.abs(velocity).max(), 0, velocity).round(3).tolist()
        )
        return right, forward

    def _paths(self, footage: Footage) -> Sequence[Reals]:
        """(frames, points, 3) for each foot."""
        return [
            np.einsum("pi,fpij->fpj", points, footage.matrices[:, owners]) @ footage.placement[:, :3]
            for owners, points in self._soles
        ]

    def _landings(self, heights: Reals) -> list[int]:
        lift = float(np.ptp(heights))
        if lift < _LEAST_LIFT * self._height:
            return []
        levels = ((heights[:-1] - heights.min()) / lift).tolist()
        landings, raised = [], False
        for frame, level in enumerate(levels * 2):  # the first lap only finds the state at the loop's seam
            if raised and level < _DOWN and frame >= len(levels):
                landings.append(frame - len(levels))
            raised = level > _UP or (raised and level >= _DOWN)
        return landings

    def _slides(self, sole: Reals) -> Reals:
        """(frames, 2) how far the lowest point moves in each frame in which the foot is down."""
        heights = (sole[1:, :, 2] + sole[:-1, :, 2]) / 2
        lowest = heights.min(axis=1)
        frames = np.flatnonzero(lowest <= lowest.min() + _DOWN * np.ptp(lowest))
        return np.asarray(np.diff(sole[..., :2], axis=0)[frames, heights[frames].argmin(axis=1)])
