"""Taking ground travel out of clips, whether a root joint carries it or the hips do."""

from dataclasses import dataclass, replace

import numpy as np

from swordplay.anim.rig import Y_UP_TO_Z_UP, RootMotion
from swordplay.character.clips.sampled import BodySampler
from swordplay.character.skeleton.size_and_facing import Measurements
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core.transforms import Reals, unit
from swordplay.formats.model import Channel, Clip

# Shares of the body's height. Less than this is a shift of weight.
_LEAST_ON_ROOT, _LEAST_ON_HIPS = 0.03, 0.2
_CURVE_RATE = 120  # keys a second that stand in for a spline
_MOST_KEYS = 5000


@dataclass(frozen=True, eq=False)
class Extracted:
    clip: Clip  # in place
    motion: RootMotion

    @property
    def velocity(self) -> tuple[float, float]:
        right, forward = (self.motion.offsets[-1] / max(float(np.ptp(self.motion.times)), 1e-3)).tolist()
        return right, forward


class RootMotionExtractor:
    def __init__(self, shape: BodyShape, measurements: Measurements, sampler: BodySampler) -> None:
        self._shape, self._body_sampler = shape, sampler
        self._hips, self._height = measurements.body_parts.hips, measurements.height
        self._line = frozenset(shape.above(self._hips))

    def extract(self, clip: Clip, *, steady: bool, however_short: bool) -> Extracted | None:
        """`steady` takes out only the mean velocity, which leaves a gait its surge and sway."""
        moves = {each.node: each for each in clip.channels if each.property == "translation"}
        if not any(_displaces(moves[node]) for node in self._line & moves.keys()):
            return None
        ends = self._body_sampler.at(clip, np.array((0.0, clip.duration)))
        shifts = {node: np.diff(ends.path(node)[:, :2], axis=0)[0] for node in (*moves, self._hips)}
        whole = shifts[self._hips]
        carriers = self._topmost(
            [node for node in sorted(moves) if shifts[node] @ whole > 0.5 * whole @ whole]
        )
        leader = next((node for node in carriers if node in self._line), None)
        if leader is None:
            return None
        on_root = self._shape.area[leader] == 0 and leader != self._hips
        least = 1e-4 if however_short else _LEAST_ON_ROOT if on_root or steady else _LEAST_ON_HIPS
        if np.linalg.norm(shifts[leader]) < least * self._height:
            return None
        motion = self._motion(clip, moves[leader], steady, on_root)
        held = {node: self._held_back(clip, moves[node], motion) for node in carriers}
        channels = tuple(
            held.get(each.node, each) if each.property == "translation" else each for each in clip.channels
        )
        return Extracted(replace(clip, channels=channels), motion)

    def _topmost(self, nodes: list[int]) -> list[int]:
        """Several, where the feet are controls that travel beside the hips."""
        tops: list[int] = []
        for node in nodes:
            if not tops or node not in self._shape.below(tops[-1]):
                tops.append(node)
        return tops

    def _motion(self, clip: Clip, leader: Channel, steady: bool, on_root: bool) -> RootMotion:
        times = _key_times(clip, leader)
        path = self._body_sampler.at(clip, times).path(leader.node)[:, :2]
        offsets = path - path[0]
        if steady and not on_root:
            times, offsets = np.clip(leader.times[[0, -1]], 0, clip.duration), offsets[[0, -1]]
        elif not on_root:
            along = unit(offsets[-1])
            offsets = np.outer(offsets @ along, along)
        elif steady and leader.times[0] > 0:
            times, offsets = times[1:], offsets[1:]
        return RootMotion(np.array(times, np.float32), np.array(offsets, np.float32))

    def _held_back(self, clip: Clip, channel: Channel, motion: RootMotion) -> Channel:
        times = np.union1d(_key_times(clip, channel), motion.times)
        sampled = self._body_sampler.at(clip, times)
        points = np.column_stack([sampled.path(channel.node), np.ones(len(times))])
        for axis in (0, 1):
            points[:, axis] -= np.interp(times, motion.times, motion.offsets[:, axis])
        parent = self._shape.parents[channel.node]
        spaces = (sampled.matrices[:, parent] if parent >= 0 else Y_UP_TO_Z_UP) @ sampled.placement
        axes = np.linalg.pinv(spaces[..., :3, :3])
        values = ((points[:, :3] - spaces[..., 3, :3])[:, None] @ axes)[:, 0]
        interpolation = "linear" if channel.interpolation == "cubic" else channel.interpolation
        return Channel(
            channel.node, "translation", interpolation, times.astype(np.float32), values.astype(np.float32)
        )


def _displaces(channel: Channel) -> bool:
    keys = channel.values[:, 1] if channel.interpolation == "cubic" else channel.values
    return bool(np.abs(keys[-1] - keys[0]).max() > 1e-3 * np.abs(keys).max())


def _key_times(clip: Clip, channel: Channel) -> Reals:
    times = np.append(channel.times, (0, clip.duration))
    if channel.interpolation == "cubic":
        times = np.append(
            times, np.linspace(0, clip.duration, min(int(clip.duration * _CURVE_RATE) + 2, _MOST_KEYS))
        )
    return np.unique(times.clip(0, clip.duration).astype(np.float32))
