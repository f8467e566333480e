"""What a clip is for, going by its motion. This is for clips with no name to go by."""

import math

import numpy as np

from swordplay.character.body import Body
from swordplay.character.clips.clip_names import Meaning
from swordplay.character.clips.gait import GAITS, Feet
from swordplay.character.clips.sampled import BodySampler, SampledClip
from swordplay.formats.model import Clip

# In body heights, and body heights a second.
_FROZEN, _STILL, _FALLEN = 1e-4, 0.08, 0.4
_WALK, _RUN, _BLOW = 0.25, 1.3, 2.2
_LUNGE, _LUNGE_SPEED = 0.12, 1.0
_LONGEST = 10  # seconds; a longer clip is many things
BY_MOTION = 10  # the doubt of such a guess, which is more than any name's


class Classifier:
    def __init__(self, body: Body, sampler: BodySampler) -> None:
        self._body, self._sampler = body, sampler
        self._parts, self._height = body.measurements.body_parts, body.measurements.height

    def recognise(self, clip: Clip) -> Meaning | None:
        if not (self._parts.feet and _is_one_thing(clip)):
            return None
        sampled = self._sampler.sample(clip)
        action = self._fall(sampled) or self.gait(sampled) or self._gesture(sampled)
        return Meaning(action, doubt=BY_MOTION) if action else None

    def recognise_bite(self, clip: Clip) -> Meaning | None:
        """A creature's head that darts forwards, and comes back."""
        if self._parts.biped or not _is_one_thing(clip):
            return None
        sampled = self._sampler.sample(clip)
        head = sampled.path(self._parts.jaw)
        speed = np.linalg.norm(np.diff(head, axis=0), axis=1).max() / sampled.interval
        lunge = head[:, 1].max() - max(head[0, 1], head[-1, 1], float(np.median(head[:, 1])))
        darts = lunge > _LUNGE * self._height and speed > _LUNGE_SPEED * self._height
        return Meaning("bite", doubt=BY_MOTION) if darts else None

    def is_frozen(self, clip: Clip) -> bool:
        """Whether it only holds a pose, as the T-pose that comes with a Mixamo character does."""
        if not clip.channels:
            return True
        points = self._sampler.at(clip, np.linspace(0, clip.duration, 8)).matrices[:, :, 3, :3]
        return bool(np.ptp(points, axis=0).max() * self._body.measurements.scale < _FROZEN * self._height)

    def gait(self, sampled: SampledClip) -> str | None:
        """Feet that pass each other both ways, unlike those of a lunge."""
        if not self._parts.feet:
            return None
        left, right = (sampled.path(foot)[:, 1] for foot in (self._parts.feet * 2)[:2])
        if min((left - right).max(), (right - left).max()) < _STILL * self._height:
            return None
        stride = Feet(self._body.shape, self._body.measurements).gait(sampled, GAITS["walk"]).stride
        pace = math.hypot(*stride) / self._height if stride else 0
        return "run" if pace > _RUN else "walk" if pace > _WALK else None

    def _fall(self, sampled: SampledClip) -> str | None:
        first, last = sampled.path(self._parts.head)[[0, -1], 2]
        return "death" if last < _FALLEN * first else None

    def _gesture(self, sampled: SampledClip) -> str | None:
        parts = self._parts
        paths = np.array([sampled.path(node) for node in (parts.head, *parts.feet, *parts.hands.values())])
        if np.ptp(paths, axis=1).max() < _STILL * self._height:
            return "idle"
        speeds = np.linalg.norm(np.diff(paths[1 + len(parts.feet) :], axis=1), axis=2) / sampled.interval
        speeds = speeds[:, 2:]  # a motion capture jumps from a T-pose in its first frame
        return "attack" if speeds.max(initial=0) > _BLOW * self._height else None


def _is_one_thing(clip: Clip) -> bool:
    return bool(clip.channels) and 0 < clip.duration <= _LONGEST
