"""What a clip is for, going by its motion. This is for clips with no name to go by."""

import math

import numpy as np

from swordplay.character.clips.clip_names import Meaning
from swordplay.character.clips.gait import GAITS, Feet
from swordplay.character.clips.sampled import BodySampler, SampledClip
from swordplay.character.skeleton.size_and_facing import Measurements
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.formats.model import Clip

# In body heights, and body heights a second.
_STILL, _FALLEN = 0.08, 0.4
_WALK, _RUN, _BLOW = 0.25, 1.3, 2.2
_LONGEST = 10  # seconds; a longer clip is many things
_DOUBT = 10  # more than any name's


def recognise(
    clip: Clip, shape: BodyShape, measurements: Measurements, sampler: BodySampler
) -> Meaning | None:
    if not (measurements.body_parts.feet and clip.channels and 0 < clip.duration <= _LONGEST):
        return None
    sampled = sampler.sample(clip)
    action = (
        _fall(sampled, measurements) or _gait(sampled, shape, measurements) or _gesture(sampled, measurements)
    )
    return Meaning(action, doubt=_DOUBT) if action else None


def _fall(sampled: SampledClip, measurements: Measurements) -> str | None:
    first, last = sampled.path(measurements.body_parts.head)[[0, -1], 2]
    return "death" if last < _FALLEN * first else None


def _gait(sampled: SampledClip, shape: BodyShape, measurements: Measurements) -> str | None:
    """Feet that pass each other both ways, unlike those of a lunge."""
    left, right = (sampled.path(foot)[:, 1] for foot in (measurements.body_parts.feet * 2)[:2])
    if min((left - right).max(), (right - left).max()) < _STILL * measurements.height:
        return None
    stride = Feet(shape, measurements).gait(sampled, GAITS["walk"]).stride
    pace = math.hypot(*stride) / measurements.height if stride else 0
    return "run" if pace > _RUN else "walk" if pace > _WALK else None


def _gesture(sampled: SampledClip, measurements: Measurements) -> str | None:
    body_parts = measurements.body_parts
    paths = np.array(
        [sampled.path(node) for node in (body_parts.head, *body_parts.feet, *body_parts.hands.values())]
    )
    if np.ptp(paths, axis=1).max() < _STILL * measurements.height:
        return "idle"
    hands = paths[1 + len(body_parts.feet) :]
    speeds = np.linalg.norm(np.diff(hands, axis=1), axis=2) / sampled.interval
    return "attack" if speeds.max(initial=0) > _BLOW * measurements.height else None
