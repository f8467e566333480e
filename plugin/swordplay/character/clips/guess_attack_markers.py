"""Guessing an attack's keys from how its blade moves.

The blow is the fastest movement that ends in front of the body. The wind-up tops out in the lull before it.
"""

import numpy as np

from swordplay.character.clips.sampled import SampledClip
from swordplay.character.equipment.blades import Blade
from swordplay.core.transforms import Reals, unit
from swordplay.formats.model import Marker

_LULL = 0.2  # of the blow's speed
_FAST = 0.6  # likewise
_LANDING = 0.7  # of the way through the blow's fast part
_ARRIVED = 0.03  # of the way from its hindmost to its foremost
_EARLIEST_RELEASE = 0.4  # of the wind-up
_SHORTEST_AIM = 0.08  # seconds


def swing_keys(sampled: SampledClip, blade: Blade, strike_key: str = "hit") -> list[Marker]:
    path = sampled.path(blade.node, blade.tip)
    tip, hand = _speeds(path), _speeds(sampled.path(blade.node, blade.base))
    if hand.max() < 0.03 * tip.max():  # a flick of the wrist
        hand = tip
    speeds = np.sqrt(hand * tip)
    peak = _nearest_peak(speeds, int((speeds * _blow_likelihood(path, sampled.interval)).argmax()))
    top = _lull_before(speeds, peak)
    swinging = hand[top : peak + 1]  # the hand is under way before a heavy blade is
    first = sampled.times[max(top + int(np.argmax(swinging >= _FAST * swinging.max())) - 1, top)]
    slowed = np.flatnonzero(speeds[peak:] < _FAST * speeds[peak])
    last = sampled.times[peak + slowed[0] if len(slowed) else -1]
    return _keys(sampled, float(sampled.times[top]), float(first + _LANDING * (last - first)), strike_key)


def sweep_keys(sampled: SampledClip, limb: Blade) -> list[Marker]:
    """Like `swing_keys`, for a tail or a paw. A tail is fastest long before it comes round to the front."""
    keys = swing_keys(sampled, limb)
    times, ahead = {key.name: key.time for key in keys}, sampled.path(limb.node, limb.tip)[:, 1]
    arrived = sampled.times[ahead >= ahead.max() - _ARRIVED * np.ptp(ahead)]
    if np.interp(times["hit"], sampled.times, ahead) > ahead.max() / 2 or arrived[0] < times["hit"]:
        return keys
    return _keys(sampled, times["max attack"], float(arrived[0]), "hit")


def gun_keys(sampled: SampledClip, barrel: Blade) -> list[Marker]:
    """The shot leaves as the barrel first kicks."""
    aim = sampled.path(barrel.node, barrel.tip) - sampled.path(barrel.node, barrel.base)
    return _shot_keys(sampled, _speeds(aim), earliest=_SHORTEST_AIM)


def bow_keys(sampled: SampledClip, hand: int) -> list[Marker]:
    """The shot leaves as the hand flies from the string, once it has drawn it."""
    path = sampled.path(hand)
    drawn = path[:, 1] <= path[:, 1].min() + 0.3 * np.ptp(path[:, 1])
    return _shot_keys(
        sampled, _speeds(path), earliest=float(sampled.times[drawn.argmax()] - sampled.times[0])
    )


def _shot_keys(sampled: SampledClip, speeds: Reals, earliest: float) -> list[Marker]:
    start, end = sampled.times[[0, -1]].tolist()
    jolts = np.diff(speeds, prepend=speeds[0]) * (sampled.times >= start + earliest)
    jolt = float(sampled.times[np.argmax(jolts >= 0.6 * jolts.max())])
    release = min(max(jolt, start + _SHORTEST_AIM), end)
    return _keys(sampled, release - sampled.interval, release, "release")


def _keys(sampled: SampledClip, top: float, strike: float, strike_key: str) -> list[Marker]:
    start, end = sampled.times[[0, -1]].tolist()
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
    return np.asarray((padded[1:] + padded[:-1]) / 2)


def _blow_likelihood(tip: Reals, interval: float) -> Reals:
    """From 0 to 1, how much each frame leads to a blow. Drawing back and recovering can be as quick."""
    frames = np.arange(len(tip))
    ahead = np.minimum(frames[:, None] + np.arange(max(round(0.12 / interval), 2)).clip(0, 30), len(tip) - 1)
    front = (tip[:, 1] - tip[:, 1].min()) / max(float(np.ptp(tip[:, 1])), 1e-9)
    heading = unit(tip[ahead[:, -1]] - tip[np.maximum(frames - 1, 0)])
    onwards = 1 + 0.35 * heading[:, 1] - 0.25 * heading[:, 2]
    return np.asarray(
        (0.25 + 0.75 * front[ahead].max(axis=1)) * onwards / 1.6 * (1 - 0.2 * frames / len(tip))
    )


def _nearest_peak(speeds: Reals, frame: int) -> int:
    for step in (1, -1):
        while 0 <= frame + step < len(speeds) and speeds[frame + step] > 1.01 * speeds[frame]:
            frame += step
    return frame


def _lull_before(speeds: Reals, peak: int) -> int:
    frame = peak
    while frame > 0 and speeds[frame] > _LULL * speeds[peak]:
        if speeds[frame] < _FAST * speeds[peak] and speeds[frame - 1] > speeds[frame]:
            break
        frame -= 1
    return frame
