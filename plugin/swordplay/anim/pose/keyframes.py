"""Turning a clip's channels into whole-pose frames, between which plain interpolation is right.

glTF gives each channel its own keys and its own kind of curve. The pose kernel wants one key search
and one straight-line blend for the whole pose. So a clip gets a frame at every key of every channel,
more wherever a straight line would stray from the true curve, and two at once where a channel jumps.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from swordplay.anim.pose.soa_layout import COLUMNS, ROTATION, SIZE, TRANSLATION, SoaLayout
from swordplay.core import quaternions
from swordplay.core.arrays import Floats, Floats2, Floats3, Ints
from swordplay.core.errors import SwordplayError
from swordplay.formats.model import Channel, Clip, Interpolation, Property

MAX_CLIP_BYTES = 512 << 20

_CHAIN_ERROR = 2e-3  # radians, shared among the joints of the longest chain
_LINE_ERROR = 5e-4  # of a translation's or a scale's extent
_NLERP_ERROR = 0.0041  # a normalised line strays from an arc by this times the arc's angle cubed
_MOST_HALVINGS = 7


@dataclass(frozen=True)
class Frames:
    times: Floats  # (frames,) seconds, never decreasing
    poses: Floats3  # (frames, nodes, 10)

    def at(self, time: float) -> Floats2:
        after = int(np.searchsorted(self.times, time, side="right"))
        before, after = max(after - 1, 0), min(after, len(self.times) - 1)
        span = self.times[after] - self.times[before]
        fraction = (time - self.times[before]) / span if span else 0
        pose: Floats2 = self.poses[before] + fraction * (self.poses[after] - self.poses[before])
        pose[:, ROTATION] = quaternions.normalised(pose[:, ROTATION])
        return pose

    def relative_to(self, reference: Floats2) -> "Frames":
        """Each frame as its difference from the pose `reference`."""
        deltas = self.poses - reference
        undo = quaternions.inverse(reference[:, ROTATION])
        deltas[..., ROTATION] = quaternions.product(undo, self.poses[..., ROTATION])
        sizes = reference[:, SIZE]
        deltas[..., SIZE] = 1 + deltas[..., SIZE] / np.where(np.abs(sizes) > 1e-9, sizes, np.inf)
        return Frames(self.times, deltas)


@dataclass(frozen=True)
class _Track:
    """Channels that share their keys, property and kind of curve, and so are worked on together."""

    nodes: list[int]
    property: Property
    interpolation: Interpolation
    times: Floats  # (keys,)
    values: Floats3  # (keys, nodes, 3 or 4); cubic: (keys, nodes, 3, 3 or 4)

    def jumps(self) -> Floats:
        return self.times[1:] if self.interpolation == "step" else self.times[1:][np.diff(self.times) == 0]

    def knots(self, layout: SoaLayout) -> Floats:
        """The keys, and enough times between them. Halving makes different tracks' knots coincide."""
        needed = np.clip(np.nan_to_num(self._pieces(layout)), 1, 2**_MOST_HALVINGS)
        pieces = 2 ** np.ceil(np.log2(needed)).astype(np.int64)
        key = np.repeat(np.arange(len(pieces)), pieces)
        fraction = (np.arange(len(key)) - (np.cumsum(pieces) - pieces)[key]) / pieces[key]
        between = self.times[key] + fraction * np.diff(self.times)[key]
        return np.concatenate([between, self.times[-1:]], dtype=np.float32)

    def _pieces(self, layout: SoaLayout) -> Floats:
        """(keys - 1,) how many straight pieces each span needs."""
        angle_error = _CHAIN_ERROR / layout.depth
        pieces: Floats = np.ones(len(self.times) - 1, np.float32)
        if self.interpolation == "linear" and self.property == "rotation":
            cosines = np.abs(quaternions.dot(self.values[:-1], self.values[1:])).min(axis=(1, 2))
            pieces = 2 * np.arccos(np.minimum(cosines, 1)) / (angle_error / _NLERP_ERROR) ** (1 / 3)
        elif self.interpolation == "cubic" and len(pieces):
            start, leaving, arriving, end = self._hermite(np.arange(len(pieces), dtype=np.int32))
            rise = 6 * (end - start)
            bend = np.maximum(abs(rise - 4 * leaving - 2 * arriving), abs(rise - 2 * leaving - 4 * arriving))
            if self.property == "rotation":
                # Normalising magnifies the error where the curve passes near zero.
                middle = (start + end) / 2 + (leaving - arriving) / 8
                allowed = angle_error / 2 * np.sqrt(quaternions.dot(middle, middle))
            else:
                extent = np.ptp(self.values[:, :, 1], axis=0) + abs(leaving).max(0) + abs(arriving).max(0)
                limb = 1 if self.property == "scale" else abs(layout.rest[:, TRANSLATION]).max() or np.inf
                allowed = _LINE_ERROR * np.minimum(extent.max(axis=-1, keepdims=True), limb)
            pieces = np.sqrt(bend / (8 * allowed + 1e-20)).max(axis=(1, 2))
        return pieces

    def _hermite(self, key: Ints) -> tuple[Floats3, Floats3, Floats3, Floats3]:
        """The ends of the spans that start at each `key`, with tangents scaled to the span."""
        following = np.minimum(key + 1, len(self.times) - 1)
        span = (self.times[following] - self.times[key])[:, None, None]
        start, end = self.values[key], self.values[following]
        return start[:, :, 1], start[:, :, 2] * span, end[:, :, 0] * span, end[:, :, 1]

    def evaluate(self, times: Floats, just_before: Ints) -> Floats3:
        """(times, nodes, 3 or 4) as glTF defines them; at the indices `just_before`, ahead of any jump."""
        following = np.searchsorted(self.times, times, side="right")
        following[just_before] = np.searchsorted(self.times, times[just_before], side="left")
        key = np.maximum(following - 1, 0).astype(np.int32)
        following = np.minimum(following, len(self.times) - 1)
        if self.interpolation == "step":
            return self.values[key]
        span = self.times[following] - self.times[key]
        t = ((times - self.times[key]) / np.where(span > 0, span, np.inf))[:, None, None]
        values: Floats3
        if self.interpolation == "cubic":
            start, leaving, arriving, end = self._hermite(key)
            curve = t * (1 - t) * ((1 - t) * leaving - t * arriving)
            values = start + t * t * (3 - 2 * t) * (end - start) + curve
        elif self.property == "rotation":
            values = quaternions.slerp(self.values[key], self.values[following], t)
        else:
            values = self.values[key] + t * (self.values[following] - self.values[key])
        return values


def frames_of(clip: Clip, layout: SoaLayout) -> Frames:
    tracks = _tracks(clip)
    start = np.zeros(1, np.float32)
    with np.errstate(all="ignore"):  # a result that is not finite is refused below
        jumps = np.unique(np.concatenate([start[:0], *(track.jumps() for track in tracks)]))
        knots = np.unique(np.concatenate([start, *(track.knots(layout) for track in tracks)]))
        times = np.sort(np.concatenate([knots, jumps]))
        if len(times) * layout.rest.nbytes > MAX_CLIP_BYTES:
            raise SwordplayError(
                f"clip {clip.name!r} needs {len(times):,} frames of {len(layout.rest)} nodes, which is over "
                f"the limit of {MAX_CLIP_BYTES >> 20} MB; cut it into shorter clips"
            )
        just_before = np.searchsorted(times, jumps).astype(np.int32)
        poses = np.repeat(layout.rest[None], len(times), axis=0)
        for track in tracks:
            poses[:, track.nodes, COLUMNS[track.property]] = track.evaluate(times, just_before)
        poses[..., ROTATION] = _unbroken(quaternions.normalised(poses[..., ROTATION]))
    if not (np.isfinite(poses).all() and np.isfinite(times).all()):
        raise SwordplayError(f"clip {clip.name!r} has keys that are not finite numbers; export it again")
    return Frames(times, poses)


def _unbroken(rotations: Floats3) -> Floats3:
    """Each rotation with the sign nearer the frame before it, so that sampling need not check."""
    flips = np.where(quaternions.dot(rotations[:-1], rotations[1:]) < 0, np.float32(-1), np.float32(1))
    rotations[1:] *= np.cumprod(flips, axis=0)
    return rotations


def _tracks(clip: Clip) -> list[_Track]:
    groups: dict[tuple[Property, Interpolation, bytes], list[Channel]] = defaultdict(list)
    for channel in clip.channels:
        if len(channel.times):
            groups[channel.property, channel.interpolation, channel.times.tobytes()].append(channel)
    return [
        _Track(
            [channel.node for channel in channels],
            animated,
            interpolation,
            np.asarray(channels[0].times, np.float32),
            np.array([channel.values for channel in channels], np.float32).swapaxes(0, 1),
        )
        for (animated, interpolation, _), channels in groups.items()
    ]
