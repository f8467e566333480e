"""Guessing an attack's keys from how its blade moves.

The blow is the fastest movement that ends in front of the body. The wind-up tops out in the lull before it.
"""

import numpy as np

from swordplay.assets.model import Marker
from swordplay.assets.transforms import Reals, unit
from swordplay.character.blades import Blade
from swordplay.character.footage import Footage

_LULL = 0.2  # of the blow's speed
_SPENT = 0.75  # likewise: by then it has landed
_LONGEST_LANDING = 0.05  # seconds after the peak
_EARLIEST_RELEASE = 0.4  # of the wind-up
_SHORTEST_AIM = 0.05  # seconds


def swing_keys(footage: Footage, blade: Blade, strike_key: str = "hit") -> list[Marker]:
    base, tip = (footage.path(blade.node, point) for point in (blade.base, blade.tip))
    speeds = (
        (_speeds(base) * _speeds(tip)) ** 0.5
        if _speeds(base).max() > 0.1 * _speeds(tip).max()
        else _speeds(tip)
    )
    peak = int((speeds * _promise(tip, footage.interval)).argmax())
    peak = _summit(speeds, peak)
    top = _lull_before(speeds, peak)
    latest = min(peak + round(_LONGEST_LANDING / footage.interval), len(speeds) - 1)
    landing = next((frame for frame in range(peak, latest) if speeds[frame] < _SPENT * speeds[peak]), latest)
    return _keys(footage, float(footage.times[top]), float(footage.times[landing]), strike_key)


def shot_keys(footage: Footage, hand: int) -> list[Marker]:
    """A shot leaves as the recoil starts, or as the hand flies back from the string."""
    speeds = _speeds(footage.path(hand))
    jolt = int(np.diff(speeds, prepend=speeds[0]).argmax())
    start, end = footage.times[[0, -1]].tolist()
    release = min(max(float(footage.times[jolt]), start + _SHORTEST_AIM), end)
    return _keys(footage, max(release - footage.interval, start), release, "release")


def _keys(footage: Footage, top: float, strike: float, strike_key: str) -> list[Marker]:
    start, end = footage.times[[0, -1]].tolist()
    if top <= start:  # it strikes from its first frame, yet there must be something to hold
        top = start + 0.25 * (strike - start)
    times = {
        "start": start,
        "min attack": start + _EARLIEST_RELEASE * (top - start),
        "max attack": top,
        "min hit": top + 0.4 * (strike - top),
        strike_key: strike,
        "stop": end,
    }
    return [Marker(name, min(round(time, 3), end)) for name, time in times.items()]


def _speeds(path: Reals) -> Reals:
    """Metres a frame, around each frame."""
    steps = np.linalg.norm(np.diff(path, axis=0), axis=1)
    padded = np.pad(steps, 1, mode="edge")
    return np.asarray(padded[1:] + padded[:-1]) / 2


def _promise(tip: Reals, interval: float) -> Reals:
    """From 0 to 1, how much each frame leads to a blow. Drawing back and recovering can be as quick."""
    frames = np.arange(len(tip))
    ahead = np.minimum(frames[:, None] + np.arange(max(round(0.12 / interval), 2)).clip(0, 30), len(tip) - 1)
    front = (tip[:, 1] - tip[:, 1].min()) / max(float(np.ptp(tip[:, 1])), 1e-9)
    heading = unit(tip[ahead[:, -1]] - tip[np.maximum(frames - 1, 0)])
    onwards = 1 + 0.35 * heading[:, 1] - 0.25 * heading[:, 2]
    return np.asarray(
        (0.25 + 0.75 * front[ahead].max(axis=1)) * onwards / 1.6 * (1 - 0.2 * frames / len(tip))
    )


def _summit(speeds: Reals, frame: int) -> int:
    for step in (1, -1):
        while 0 <= frame + step < len(speeds) and speeds[frame + step] > 1.01 * speeds[frame]:
            frame += step
    return frame


def _lull_before(speeds: Reals, peak: int) -> int:
    frame = peak
    while frame > 0 and speeds[frame] > _LULL * speeds[peak]:
        if speeds[frame] < _SPENT * speeds[peak] and speeds[frame - 1] > speeds[frame]:
            break
        frame -= 1
    return frame
