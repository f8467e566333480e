"""Checking what a clip's name says against what its motion does. Only clear evidence overrules a name."""

import math
from dataclasses import replace

import numpy as np

from swordplay.character.body import Body
from swordplay.character.clips.classify_motion import BY_MOTION, Classifier
from swordplay.character.clips.clip_names import Meaning
from swordplay.character.clips.gait import GAITS, Feet
from swordplay.character.clips.sampled import BodySampler, SampledClip, first_key
from swordplay.character.equipment.blades import BladeFinder
from swordplay.formats.model import Clip

SIDE_AND_BACK = frozenset(("walk-back", "strafe-left", "strafe-right"))

_OVERRULED = 3  # more doubt than a plain name has
_SLOWEST = 0.15  # body heights a second at which a gait's way can be told
_RUNNING = 1.3
_RISEN = 1.5  # times as high as it lay
_LONGEST_BLOW = 3  # seconds; a longer attack is several
_LEAP = 0.06  # of the body's height
_OUTSTRETCHED = 0.6  # of the hand's furthest from the chest
_BURST = 2.5  # times the usual speed


class MotionReview:
    def __init__(self, body: Body, sampler: BodySampler, blades: BladeFinder) -> None:
        self._shape, self._sampler, self._blades = body.shape, sampler, blades
        self._parts, self._height = body.measurements.body_parts, body.measurements.height
        self._humanoid = bool(body.humanoid)
        self._feet = Feet(body.shape, body.measurements)
        self._classifier = Classifier(body, sampler)

    def revised(self, clip: Clip, meaning: Meaning, *, only_attack: bool) -> Meaning:
        if not (clip.channels and clip.duration > 0):
            return meaning
        if meaning.action in SIDE_AND_BACK or (self._humanoid and meaning.action in GAITS):
            return self._gait(self._sampler.sample(clip), meaning)
        if meaning.action in ("knockout", "get-up"):
            return self._rise_or_fall(clip, meaning)
        if not meaning.strikes or any(marker.name for marker in clip.markers):
            return meaning
        if meaning.otherwise and self._only_travels(self._sampler.sample(clip), meaning):
            return Meaning(meaning.otherwise, doubt=meaning.doubt + _OVERRULED)
        if not self._parts.biped:
            return meaning if only_attack or not self._kicks_back(self._sampler.sample(clip)) else Meaning("")
        if meaning.action == "attack" and meaning.group is None:
            sampled = self._sampler.sample(clip)
            if self._kicks(sampled):
                return replace(meaning, action="kick", group="fists")
            if self._humanoid and meaning.doubt >= BY_MOTION and not self._strikes_ahead(sampled):
                return Meaning("")  # it can borrow a better attack than a doubtful one
        is_flurry = clip.duration - first_key(clip) > _LONGEST_BLOW
        return replace(meaning, doubt=meaning.doubt + _OVERRULED) if is_flurry else meaning

    def _gait(self, sampled: SampledClip, meaning: Meaning) -> Meaning:
        """`Run_swordRight` runs forwards, Mixamo's `walk (2)` goes backwards, and `Crouch` goes nowhere."""
        velocity = self._feet.velocity(sampled)
        speed = math.hypot(*velocity)
        if meaning.action == "sneak" and not self._steps(sampled):
            return Meaning("")
        if speed < _SLOWEST * self._height or velocity @ GAITS[meaning.action] > 0.5 * speed:
            return meaning
        action = max(GAITS, key=lambda gait: float(velocity @ GAITS[gait]))
        action = "run" if action == "walk" and speed > _RUNNING * self._height else action
        return Meaning(action, doubt=meaning.doubt + _OVERRULED)

    def _steps(self, sampled: SampledClip) -> bool:
        """Whether the feet pass each other."""
        left, right = (sampled.path(foot)[:, 1] for foot in (self._parts.feet * 2)[:2])
        return bool((left > right).any() and (left < right).any())

    def _rise_or_fall(self, clip: Clip, meaning: Meaning) -> Meaning:
        """`lay_to_idle` gets up, and `idle_to_lay` goes down."""
        first, last = (
            self._shape.skin(self._sampler.pose(clip, time))[:, 2].mean() for time in (0, clip.duration)
        )
        action = (
            "get-up" if last > _RISEN * first else "knockdown" if first > _RISEN * last else meaning.action
        )
        falls_unconscious = (meaning.action, action) == ("knockout", "knockdown") and meaning.doubt <= 1
        return meaning if falls_unconscious else replace(meaning, action=action)

    def _only_travels(self, sampled: SampledClip, meaning: Meaning) -> bool:
        """`Run_Shoot` cannot be played standing, and `Swim Vertical` strikes nothing."""
        if self._parts.biped and meaning.otherwise in GAITS:
            return self._classifier.gait(sampled) is not None
        if meaning.action not in ("chop", "slash", "thrust"):  # whose words also name directions
            return False
        speeds = np.linalg.norm(np.diff(sampled.matrices[:, self._shape.joints, 3, :3], axis=0), axis=2).sum(
            axis=1
        )
        return bool(speeds.max() < _BURST * np.median(speeds))

    def _kicks(self, sampled: SampledClip) -> bool:
        foot = self._blades.fastest_limb(sampled).node
        return foot in self._parts.feet and float(np.ptp(sampled.path(foot)[:, 2])) > 0.15 * self._height

    def _strikes_ahead(self, sampled: SampledClip) -> bool:
        """A hand gets well ahead of a body that keeps its feet. A jump, a dive or a wave is no blow."""
        parts, height = self._parts, self._height
        lowest_foot = np.min([sampled.path(foot)[:, 2] for foot in parts.feet], axis=0)
        head, chest = sampled.path(parts.head)[:, 2], sampled.path(parts.chest)
        if np.ptp(lowest_foot) > _LEAP * height or head.min() < head.max() / 2:
            return False
        hands = (sampled.path(hand) - chest for hand in parts.hands.values())
        return any(hand[:, 1].max() > _OUTSTRETCHED * np.linalg.norm(hand, axis=1).max() for hand in hands)

    def _kicks_back(self, sampled: SampledClip) -> bool:
        """A horse's kick, whose hooves fly up and back further than anything goes forwards."""
        paths = [sampled.path(node) for node in (self._parts.jaw, *self._parts.feet)]
        forwards = max(float((path - path[0])[:, 1].max()) for path in paths)
        for path in paths[1:]:
            _, ahead, up = path[path[:, 1].argmin()] - path[0]
            if -ahead > max(forwards, 0.1 * self._height) and up > 0.1 * self._height:
                return True
        return False
