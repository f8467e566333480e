"""Clips sampled evenly in body space, for the guesses that go by motion."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import numpy.ma  # which numpy would otherwise import in the middle of the first `unique` or `median`

from swordplay.anim.pose.sampler import Sampler
from swordplay.core.transforms import Reals
from swordplay.formats.model import Clip

_RATE = 60  # frames a second
_MOST_FRAMES = 600


@dataclass(frozen=True, eq=False)
class SampledClip:
    times: Reals  # (frames,) seconds
    matrices: Reals  # (frames, nodes, 4, 4) in the file's scene, Z up
    placement: Reals  # (4, 4) from there to body space

    @property
    def interval(self) -> float:
        return max(float(self.times[1] - self.times[0]), 1e-6)

    def path(self, node: int, point: Reals | None = None) -> Reals:
        """(frames, 3) where a point in the node's space goes, or the node itself."""
        local = np.append((0, 0, 0) if point is None else point, 1)
        return np.asarray(local @ self.matrices[:, node] @ self.placement[:, :3])


class BodySampler:
    def __init__(self, sampler_of: Callable[[str], Sampler], placement: Reals) -> None:
        """`sampler_of` gives the sampler that holds a clip, by the clip's name."""
        self._sampler_of = sampler_of
        self.placement = placement

    def sample(self, clip: Clip, span: tuple[float, float] | None = None) -> SampledClip:
        """By default from the clip's first key, which need not be at 0, to its end."""
        start = max(0.0, min((float(channel.times[0]) for channel in clip.channels[:8]), default=0.0))
        start, stop = span or (start, clip.duration)
        frames = min(max(round((stop - start) * _RATE), 8), _MOST_FRAMES) + 1
        return self.at(clip, np.linspace(start, stop, frames))

    def pose(self, clip: Clip, time: float) -> Reals:
        return np.asarray(self.at(clip, np.array([time])).matrices[0] @ self.placement)

    def at(self, clip: Clip, times: Reals) -> SampledClip:
        return SampledClip(
            times, finite(self._sampler_of(clip.name).matrices(clip.name, times)), self.placement
        )


def first_key(clip: Clip) -> float:
    """When the clip starts to move. A channel with one key only holds a value, wherever that key is."""
    starts = (float(channel.times[0]) for channel in clip.channels if len(channel.times) > 1)
    return min(max(min(starts, default=0.0), 0.0), clip.duration)


def last_key(clip: Clip) -> float:
    """When it stops moving. An FBX's take may be declared to run on past its keys."""
    keys = (*(each.times for each in clip.channels), *(each.times for each in clip.morphs))
    ends = (float(times[-1]) for times in keys if len(times) > 1)
    return min(max(max(ends, default=clip.duration), 0.0), clip.duration)


def finite(matrices: Reals) -> Reals:
    """Scales that multiply past a float's range must not spoil the arithmetic of a guess."""
    return matrices if np.abs(matrices).max(initial=0) < 1e18 else np.nan_to_num(matrices).clip(-1e18, 1e18)
