"""Going through a character's clips for travel, strides and the markers that nobody wrote."""

import math
from collections.abc import Mapping
from dataclasses import replace

from swordplay.anim.rig import RootMotion
from swordplay.anim.roles import LOCOMOTION
from swordplay.character.character_file import Travel
from swordplay.character.clips import guess_attack_markers
from swordplay.character.clips.clip_names import Meaning
from swordplay.character.clips.gait import GAITS, Feet
from swordplay.character.clips.root_motion import RootMotionExtractor
from swordplay.character.clips.sampled import BodySampler
from swordplay.character.equipment.blades import BladeFinder
from swordplay.character.skeleton.size_and_facing import Measurements
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.formats.model import Clip, Marker

_CRAWL = 0.2  # m/s; anything slower is drift
_FALLS = ("death", "knockdown", "knockout", "get-up", "hit", "block-hit")


class ClipAnalyser:
    def __init__(
        self,
        shape: BodyShape,
        measurements: Measurements,
        sampler: BodySampler,
        blades: BladeFinder,
        clips: Mapping[str, Clip],
    ) -> None:
        self.clips = dict(clips)
        self.in_place = dict(clips)
        self.strides: dict[str, tuple[float, float]] = {}
        self.root_motion: dict[str, RootMotion] = {}
        self._body_parts, self._body_sampler, self._blades = measurements.body_parts, sampler, blades
        self._feet = Feet(shape, measurements)
        self._extractor = RootMotionExtractor(shape, measurements, sampler)

    def add(self, clip: Clip, meaning: Meaning, travel: Travel | None) -> None:
        guessed = self._guess_markers(clip, meaning) if clip.duration > 0 and clip.channels else []
        if guessed and clip.marker_source is None:
            clip = self.clips[clip.name] = replace(clip, markers=tuple(guessed), marker_source="guess")
        self.in_place[clip.name] = self._in_place(clip, meaning.action, travel)

    def _guess_markers(self, clip: Clip, meaning: Meaning) -> list[Marker]:
        if meaning.action in GAITS:
            gait = self._feet.gait(self._body_sampler.sample(clip), GAITS[meaning.action])
            if gait.stride:
                self.strides[clip.name] = gait.stride
            return gait.footsteps
        if not meaning.strikes or clip.marker_source is not None:
            return []
        sampled = self._body_sampler.sample(clip)
        if meaning.action == "shoot":
            if meaning.group == "bow" and "right" in self._body_parts.hands:
                return guess_attack_markers.bow_keys(sampled, self._body_parts.hands["right"])
            barrel = self._blades.held("crossbow") or self._blades.fastest_limb(sampled)
            return guess_attack_markers.gun_keys(sampled, barrel)
        unarmed = meaning.action in ("bite", "punch", "kick")
        blade = self._blades.striker("fists" if unarmed else meaning.group or "one-handed", sampled)
        return guess_attack_markers.swing_keys(
            sampled, blade, "release" if meaning.action == "throw" else "hit"
        )

    def _in_place(self, clip: Clip, action: str, chosen: Travel | None) -> Clip:
        """Gaits play in place, since the fighter's speed moves it. The fallen stay where they stood."""
        steady = action in LOCOMOTION
        travel = chosen or ("in-place" if steady else "keep" if action in _FALLS else "move")
        if travel == "keep":
            return clip
        extracted = self._extractor.extract(clip, steady=steady, however_short=chosen is not None)
        if extracted is None:
            return clip
        if travel == "move":
            self.root_motion[clip.name] = extracted.motion
        if steady and math.hypot(*extracted.velocity) > _CRAWL:
            self.strides[clip.name] = extracted.velocity
        return extracted.clip
