"""Footsteps and ground speed. A foot is planted while it is low and moves against the body's way.

Height alone is not enough: many clips drag their toes through the floor on the swing forwards.
"""

from dataclasses import dataclass

import numpy as np

from swordplay.character.clips.sampled import SampledClip
from swordplay.character.skeleton.size_and_facing import Measurements
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core.arrays import Ints
from swordplay.core.transforms import Reals, unit
from swordplay.formats.model import Marker

# Each gait's way, right and forward.
GAITS = {
    "walk": (0, 1), "run": (0, 1), "sneak": (0, 1),
    "walk-back": (0, -1), "strafe-left": (-1, 0), "strafe-right": (1, 0),
}  # fmt: skip

_LOW = 0.15  # of a foot's lift
_SHORTEST_STEP = 0.03  # of the body's height
_TOGETHER = 0.06  # seconds; feet that land so close make one sound
_SOLE_POINTS = 48


@dataclass(frozen=True)
class Gait:
    footsteps: list[Marker]
    stride: tuple[float, float] | None  # m/s right and forward at which planted feet do not slide


class Feet:
    def __init__(self, shape: BodyShape, measurements: Measurements) -> None:
        self._shortest_step, self._hips = _SHORTEST_STEP * measurements.height, measurements.body_parts.hips
        self._soles = [
            shape.skin_points(shape.below(foot), _SOLE_POINTS) for foot in measurements.body_parts.feet
        ]

    def gait(self, sampled: SampledClip, way: tuple[float, float]) -> Gait:
        hips = sampled.path(self._hips)[:, :2]
        travel = (hips[-1] - hips[0]) / (len(hips) - 1)
        landings, slides = [], []
        for owners, points in self._soles:
            sole = self._sole(sampled, owners, points)
            moves = np.diff(sole[..., :2].mean(axis=1), axis=0) - travel
            heights = sole[..., 2].min(axis=1)
            stances = self._stances(moves @ way, heights)
            if not stances:
                landings += self._stamps(heights)
            for planted in stances:
                landings.append(planted[0])
                touching = (sole[planted, :, 2] + sole[1:][planted, :, 2]).argmin(axis=1)  # heel, then toe
                slides.append(np.diff(sole[..., :2], axis=0)[planted, touching] - travel)
        stride = _stride(np.concatenate(slides) / sampled.interval) if slides else None
        return Gait(_footsteps(sampled.times[landings]), stride)

    def velocity(self, sampled: SampledClip) -> Reals:
        """Roughly, in m/s right and forward: the hips' travel, and the lowest foot's against them."""
        if not self._soles:
            return np.zeros(2)
        hips = sampled.path(self._hips)[:, :2]
        feet = np.array([self._sole(sampled, *sole).mean(axis=1) for sole in self._soles])
        lowest = (feet[:, 1:, 2] + feet[:, :-1, 2]).argmin(axis=0)
        slides = np.diff(feet[..., :2], axis=1)[lowest, np.arange(len(lowest))]
        return np.asarray((np.diff(hips, axis=0) - slides).mean(axis=0) / sampled.interval)

    def _sole(self, sampled: SampledClip, owners: Ints, points: Reals) -> Reals:
        """(frames, points, 3)."""
        return np.asarray(
            np.einsum("pi,fpij->fpj", points, sampled.matrices[:, owners]) @ sampled.placement[:, :3]
        )

    def _stamps(self, heights: Reals) -> list[int]:
        """The landings of a foot that only rises and falls."""
        if np.ptp(heights) < self._shortest_step / 2:
            return []
        low = heights[:-1] <= heights.min() + _LOW * np.ptp(heights)
        return list(np.flatnonzero(low & ~np.roll(low, 1)).tolist())

    def _stances(self, advances: Reals, heights: Reals) -> list[list[int]]:
        """The frames of each stay on the ground, which may run over the loop's seam."""
        frames = np.roll(np.arange(len(advances)), -int(advances.argmax()))
        backwards = advances[frames] < -0.1 * np.abs(advances).mean()
        runs = np.split(frames, np.flatnonzero(np.diff(backwards)) + 1)
        least = max(self._shortest_step, 0.4 * max(-advances[run].sum() for run in runs))
        margin = _LOW * np.ptp(heights) + 1e-4
        steps = (run for run in runs if -advances[run].sum() >= least)
        return [run[heights[run] <= np.quantile(heights[run], 0.3) + margin].tolist() for run in steps]


def _footsteps(landings: Reals) -> list[Marker]:
    times = np.sort(landings)
    apart = np.diff(times, prepend=-np.inf) > _TOGETHER
    return [Marker("footstep", round(time, 3)) for time in times[apart].tolist()]


def _stride(slides: Reals) -> tuple[float, float]:
    way = -unit(slides.sum(axis=0))
    way = unit(np.where(np.abs(way) < 0.15, 0, way))
    right, forward = (way * np.median(-slides @ way)).round(3).tolist()
    return right, forward
