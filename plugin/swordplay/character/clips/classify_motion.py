"""What a clip is for, going by its motion. This is for clips with no name to go by."""

import math

import numpy as np

from swordplay.character.clips.clip_names import Meaning
from swordplay.character.clips.gait import GAITS, Feet
from swordplay.character.clips.sampled import Camera, Footage
from swordplay.character.skeleton.size_and_facing import Stature
from swordplay.character.skeleton.skin_weights import Physique
from swordplay.formats.model import Clip

# In body heights, and body heights a second.
_STILL, _FALLEN = 0.08, 0.4
_WALK, _RUN, _BLOW = 0.25, 1.3, 2.2
_LONGEST = 10  # seconds; a longer clip is many things
_DOUBT = 10  # more than any name's


def recognise(clip: Clip, physique: Physique, stature: Stature, camera: Camera) -> Meaning | None:
    if not (stature.anatomy.feet and clip.channels and 0 < clip.duration <= _LONGEST):
        return None
    footage = camera.film(clip)
    action = _fall(footage, stature) or _gait(footage, physique, stature) or _gesture(footage, stature)
    return Meaning(action, doubt=_DOUBT) if action else None


def _fall(footage: Footage, stature: Stature) -> str | None:
    first, last = footage.path(stature.anatomy.head)[[0, -1], 2]
    return "death" if last < _FALLEN * first else None


def _gait(footage: Footage, physique: Physique, stature: Stature) -> str | None:
    """Feet that pass each other both ways, unlike those of a lunge."""
    left, right = (footage.path(foot)[:, 1] for foot in (stature.anatomy.feet * 2)[:2])
    if min((left - right).max(), (right - left).max()) < _STILL * stature.height:
        return None
    stride = Feet(physique, stature).gait(footage, GAITS["walk"]).stride
    pace = math.hypot(*stride) / stature.height if stride else 0
    return "run" if pace > _RUN else "walk" if pace > _WALK else None


def _gesture(footage: Footage, stature: Stature) -> str | None:
    anatomy = stature.anatomy
    paths = np.array([footage.path(node) for node in (anatomy.head, *anatomy.feet, *anatomy.hands.values())])
    if np.ptp(paths, axis=1).max() < _STILL * stature.height:
        return "idle"
    hands = paths[1 + len(anatomy.feet) :]
    speeds = np.linalg.norm(np.diff(hands, axis=1), axis=2) / footage.interval
    return "attack" if speeds.max(initial=0) > _BLOW * stature.height else None
