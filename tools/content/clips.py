"""Clips as lists of poses. A pose maps the names of a rig's controls to numbers."""

from dataclasses import dataclass

import numpy as np

from content.space import smoothstep

FPS = 30


@dataclass(frozen=True)
class Clip:
    poses: list  # one for each frame, the last included
    markers: tuple = ()  # (name, frame)


def mix(first, second, amount):
    return {name: (1 - amount) * np.array(first[name]) + amount * np.array(second[name]) for name in first}


def nudged(pose, **offsets):
    return pose | {name: np.add(pose[name], offset) for name, offset in offsets.items()}


def tween(keys):
    """Every frame through `keys`, a map of frame to pose. A foot that moves is lifted, so none slides."""
    frames = np.array(list(keys), float)
    curves = {
        name: _monotone_cubic(frames, np.array([np.atleast_1d(pose[name]) for pose in keys.values()], float))
        for name in keys[0]
    }
    for name, curve in curves.items():
        if name.endswith("foot"):
            speed = np.linalg.norm(np.gradient(curve[:, :2], axis=0), axis=1) * FPS
            curve[1:-1, 2] = np.maximum(curve[1:-1, 2], np.minimum(0.045 * speed[1:-1], 0.09))
    return [
        {name: curve[frame].squeeze() for name, curve in curves.items()} for frame in range(max(keys) + 1)
    ]


def keyed(keys, markers=None):
    return Clip(tween(keys), tuple((markers or {}).items()))


def overlapped(clip, lags, also_at=()):
    """The clip with each control in `lags` that many frames late, or early if negative.

    A body does not move all at once: the hips go first, and what they carry follows. Every control is
    on time at each marker and at the frames `also_at`, so the poses that the fight reads stay as keyed.
    """
    frames = np.arange(len(clip.poses))
    on_time = [0, frames[-1], *also_at, *(frame for _, frame in clip.markers)]
    slack = 0.6 * np.abs(frames[:, None] - on_time).min(axis=1)
    poses = [dict(pose) for pose in clip.poses]
    for name, lag in lags.items():
        curve = np.array([np.atleast_1d(pose[name]) for pose in clip.poses], float)
        times = frames - lag * np.tanh(slack / abs(lag))
        shifted = np.column_stack([np.interp(times, frames, column) for column in curve.T])
        for pose, value in zip(poses, shifted, strict=True):
            pose[name] = value.squeeze()
    return Clip(poses, clip.markers)


def looped(frames, pose_at, footsteps=()):
    """A cycle from a function of its phase, 0 to 1."""
    poses = [pose_at(frame % frames / frames) for frame in range(frames + 1)]
    return Clip(poses, tuple(("footstep", round(phase * frames)) for phase in footsteps))


def wave(phase, lag=0.0):
    return np.cos(2 * np.pi * (phase - lag))


def footfall(phase, stride, contact):
    """A foot's advance in metres, and its lift from 0 to 1, when it lands at phase 0.

    It is on the ground for the fraction `contact` of the cycle, where it moves back at exactly the
    body's speed, which is `stride` metres a cycle.
    """
    phase %= 1
    if phase <= contact:
        return stride * (contact / 2 - phase), 0.0
    swing = (phase - contact) / (1 - contact)
    # The foot keeps some of its backward speed as it leaves and meets the ground.
    carry = 0.55 * stride * (1 - contact) * swing * (1 - swing) * (1 - 2 * swing)
    return stride * contact * (smoothstep(swing) - 0.5) - carry, np.sin(np.pi * swing**0.75)


def _monotone_cubic(frames, values):
    """Fritsch and Butland's spline: it flows through keys, eases at extremes and never overshoots."""
    spans = np.diff(frames)[:, None]
    slopes = np.diff(values, axis=0) / spans
    agree = slopes[:-1] * slopes[1:]
    tangents = np.zeros_like(values)
    np.divide(2 * agree, slopes[:-1] + slopes[1:], out=tangents[1:-1], where=agree > 0)
    wanted = np.arange(frames[-1] + 1)
    key = np.minimum(np.searchsorted(frames, wanted, "right") - 1, len(spans) - 1)
    t = (wanted - frames[key])[:, None] / spans[key]
    eased = values[key] + (values[key + 1] - values[key]) * smoothstep(t)
    return eased + spans[key] * t * (1 - t) * ((1 - t) * tangents[key] - t * tangents[key + 1])
