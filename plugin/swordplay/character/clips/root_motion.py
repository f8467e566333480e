"""Taking ground travel and turns out of clips, whether a root joint carries it or the hips do."""

from dataclasses import dataclass, replace

import numpy as np

from swordplay.anim.rig import Y_UP_TO_Z_UP, RootMotion
from swordplay.character.clips.sampled import BodySampler, SampledClip, first_key
from swordplay.character.skeleton.size_and_facing import Measurements
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core import transforms
from swordplay.core.transforms import Reals, unit
from swordplay.formats.model import Channel, Clip

# Shares of the body's height. Less than this is a shift of weight.
_LEAST_ON_ROOT, _LEAST_ON_HIPS = 0.03, 0.2
_CURVE_RATE = 120  # keys a second that stand in for a spline
_MOST_KEYS = 5000
_LEAST_CURVE, _LEAST_TURN = 10, 45  # degrees; on the spot, a smaller turn only changes the stance
_TURN_RATE = 60
_DEEPEST, _FLOOR_POINTS = 0.1, 500  # of the height that a fallen body may sink, and points that are tried
_UPRIGHT = np.cos(np.radians(45))


@dataclass(frozen=True, eq=False)
class Extracted:
    clip: Clip  # in place
    motion: RootMotion

    @property
    def velocity(self) -> tuple[float, float]:
        """Metres a second, as the body itself sees it."""
        travel = self.motion.offsets[-1]
        if (turns := self.motion.turns) is not None:
            steps = np.diff(self.motion.offsets, axis=0)[:, None] @ _yaws(-np.radians(turns[1:]))[:, :2, :2]
            travel = steps.sum(axis=(0, 1))
        right, forward = (travel / max(float(np.ptp(self.motion.times)), 1e-3)).tolist()
        return right, forward


class RootMotionExtractor:
    def __init__(
        self, shape: BodyShape, measurements: Measurements, sampler: BodySampler, pelvis: int | None = None
    ) -> None:
        """`pelvis` is a joint above the hips that sways with them, as in some retargeted clips."""
        self._pelvis = pelvis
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
        on_root = self._is_root(leader)
        least = 1e-4 if however_short else _LEAST_ON_ROOT if on_root or steady else _LEAST_ON_HIPS
        if np.linalg.norm(shifts[leader]) < least * self._height:
            return None
        motion = self._motion(clip, moves[leader], steady, on_root)
        held = {node: self._held_back(clip, moves[node], motion) for node in carriers}
        channels = tuple(
            held.get(each.node, each) if each.property == "translation" else each for each in clip.channels
        )
        return Extracted(replace(clip, channels=channels), motion)

    def extract_turn(self, clip: Clip, *, by_hips: bool) -> Extracted | None:
        """For a clip that ends facing another way: its turn is taken out together with its travel."""
        turning = [each for each in clip.channels if each.property == "rotation" and each.node in self._line]
        channel = next((each for each in sorted(turning, key=lambda each: each.node) if _turns(each)), None)
        if channel is None:
            return None
        leader, on_root = channel.node, self._is_root(channel.node)
        start = first_key(clip)
        times = np.linspace(
            start, clip.duration, min(round((clip.duration - start) * _TURN_RATE) + 2, _MOST_KEYS)
        )
        sampled = self._body_sampler.at(clip, times)
        axes = unit((sampled.matrices[:, leader] @ sampled.placement)[:, :3, :3])
        turn = axes[0].T @ axes
        angles = np.unwrap(np.arctan2(turn[:, 0, 1] - turn[:, 1, 0], turn[:, 0, 0] + turn[:, 1, 1]))
        net = abs(np.degrees(np.angle(np.exp(1j * angles[-1]))))
        upright = turn[:, 2, 2].min() > _UPRIGHT
        path, yaws = sampled.path(leader) * (1, 1, 0), _yaws(angles)
        curves = on_root and np.linalg.norm(path[-1] - path[0]) > _LEAST_ON_HIPS * self._height
        if not (upright and (on_root or by_hips) and net >= (_LEAST_CURVE if curves else _LEAST_TURN)):
            return None
        yaws[:, 3, :3] = path - path[0] @ yaws[:, :3, :3]
        moved = {each.node for each in clip.channels if each.property == "translation" and _displaces(each)}
        carriers = self._topmost(sorted({leader, *moved - set(self._shape.above(leader))}))
        kept = [each for each in clip.channels if each.node not in carriers or each.property == "scale"]
        held = [each for node in carriers for each in self._turned_back(sampled, node, np.linalg.inv(yaws))]
        motion = RootMotion(
            *(np.array(each, np.float32) for each in (times, yaws[:, 3, :2], np.degrees(angles)))
        )
        return Extracted(replace(clip, channels=(*kept, *held)), motion)

    def above_floor(self, clip: Clip) -> Clip:
        """A fall that stops at the floor. A flyer's ends far below it, since it was set down to fight."""
        shape, slack = self._shape, _DEEPEST * self._height
        if shape.skin(self._body_sampler.pose(clip, clip.duration))[:, 2].min() > -2 * slack:
            return clip
        sampled = self._body_sampler.sample(clip)
        owners, points = shape.skin_points(most=_FLOOR_POINTS)
        lowest = np.einsum("pi,fpi->fp", points, (sampled.matrices @ sampled.placement[:, 2])[:, owners]).min(
            axis=1
        )
        lifts = np.outer((-lowest - slack).clip(0), np.linalg.inv(sampled.placement[:3, :3])[2])
        tops = [node for node, parent in enumerate(shape.parents) if parent < 0]
        places = (sampled.matrices[:, tops, 3, :3] + lifts[:, None]) @ Y_UP_TO_Z_UP[:3, :3].T
        times = sampled.times.astype(np.float32)
        kept = [each for each in clip.channels if each.node not in tops or each.property != "translation"]
        lifted = [
            Channel(node, "translation", "linear", times, places[:, at].astype(np.float32))
            for at, node in enumerate(tops)
        ]
        return replace(clip, channels=(*kept, *lifted))

    def _is_root(self, node: int) -> bool:
        return bool(self._shape.area[node] == 0 and node not in (self._hips, self._pelvis))

    def _turned_back(self, sampled: SampledClip, node: int, undo: Reals) -> list[Channel]:
        parent = self._shape.parents[node]
        spaces = (sampled.matrices[:, parent] if parent >= 0 else Y_UP_TO_Z_UP) @ sampled.placement
        local = sampled.matrices[:, node] @ sampled.placement @ undo @ np.linalg.pinv(spaces)
        local[:, :3] *= np.copysign(1, self._shape.skeleton.scales[node])[:, None]
        translations, rotations, _ = transforms.decompose(np.nan_to_num(local))
        times = sampled.times.astype(np.float32)
        return [
            Channel(node, "translation", "linear", times, translations.astype(np.float32)),
            Channel(node, "rotation", "linear", times, rotations.astype(np.float32)),
        ]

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


def _turns(channel: Channel) -> bool:
    keys = channel.values[:, 1] if channel.interpolation == "cubic" else channel.values
    return bool(abs(unit(keys[0]) @ unit(keys[-1])) < np.cos(np.radians(_LEAST_CURVE / 2)))


def _yaws(angles: Reals) -> Reals:
    """(angles, 4, 4) turns to the left, in radians."""
    matrices = np.tile(np.eye(4), (len(angles), 1, 1))
    matrices[:, 0, 0] = matrices[:, 1, 1] = np.cos(angles)
    matrices[:, 0, 1], matrices[:, 1, 0] = np.sin(angles), -np.sin(angles)
    return matrices


def _key_times(clip: Clip, channel: Channel) -> Reals:
    times = np.append(channel.times, (0, clip.duration))
    if channel.interpolation == "cubic":
        times = np.append(
            times, np.linspace(0, clip.duration, min(int(clip.duration * _CURVE_RATE) + 2, _MOST_KEYS))
        )
    return np.unique(times.clip(0, clip.duration).astype(np.float32))
