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
from swordplay.character.clips.root_motion import Surveyor
from swordplay.character.clips.sampled import Camera
from swordplay.character.equipment.blades import BladeFinder
from swordplay.character.skeleton.size_and_facing import Stature
from swordplay.character.skeleton.skin_weights import Physique
from swordplay.formats.model import Clip, Marker

_CRAWL = 0.2  # m/s; anything slower is drift
_FALLS = ("death", "knockdown", "knockout", "get-up", "hit", "block-hit")


class Study:
    def __init__(
        self,
        physique: Physique,
        stature: Stature,
        camera: Camera,
        armoury: BladeFinder,
        clips: Mapping[str, Clip],
    ) -> None:
        self.clips = dict(clips)
        self.in_place = dict(clips)
        self.strides: dict[str, tuple[float, float]] = {}
        self.root_motion: dict[str, RootMotion] = {}
        self._anatomy, self._camera, self._armoury = stature.anatomy, camera, armoury
        self._feet = Feet(physique, stature)
        self._surveyor = Surveyor(physique, stature, camera)

    def add(self, clip: Clip, meaning: Meaning, travel: Travel | None) -> None:
        guessed = self._watch(clip, meaning) if clip.duration > 0 and clip.channels else []
        if guessed and clip.marker_source is None:
            clip = self.clips[clip.name] = replace(clip, markers=tuple(guessed), marker_source="guess")
        self.in_place[clip.name] = self._settle(clip, meaning.action, travel)

    def _watch(self, clip: Clip, meaning: Meaning) -> list[Marker]:
        if meaning.action in GAITS:
            gait = self._feet.gait(self._camera.film(clip), GAITS[meaning.action])
            if gait.stride:
                self.strides[clip.name] = gait.stride
            return gait.footsteps
        if not meaning.strikes or clip.marker_source is not None:
            return []
        footage = self._camera.film(clip)
        if meaning.action == "shoot":
            if meaning.group == "bow" and "right" in self._anatomy.hands:
                return guess_attack_markers.bow_keys(footage, self._anatomy.hands["right"])
            barrel = self._armoury.held("crossbow") or self._armoury.fastest_limb(footage)
            return guess_attack_markers.gun_keys(footage, barrel)
        unarmed = meaning.action in ("bite", "punch", "kick")
        blade = self._armoury.striker("fists" if unarmed else meaning.group or "one-handed", footage)
        return guess_attack_markers.swing_keys(
            footage, blade, "release" if meaning.action == "throw" else "hit"
        )

    def _settle(self, clip: Clip, action: str, chosen: Travel | None) -> Clip:
        """Gaits play in place, since the fighter's speed moves it. The fallen stay where they stood."""
        steady = action in LOCOMOTION
        travel = chosen or ("in-place" if steady else "keep" if action in _FALLS else "move")
        if travel == "keep":
            return clip
        journey = self._surveyor.journey(clip, steady=steady, however_short=chosen is not None)
        if journey is None:
            return clip
        if travel == "move":
            self.root_motion[clip.name] = journey.motion
        if steady and math.hypot(*journey.velocity) > _CRAWL:
            self.strides[clip.name] = journey.velocity
        return journey.clip
