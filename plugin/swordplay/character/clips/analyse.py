"""Going through a character's clips for travel, strides, loops and the markers that nobody wrote."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from swordplay.anim.rig import RootMotion
from swordplay.anim.roles import LOCOMOTION
from swordplay.character.body import Body
from swordplay.character.character_file import Travel
from swordplay.character.clips import guess_attack_markers
from swordplay.character.clips.clip_names import Meaning
from swordplay.character.clips.gait import GAITS, Feet
from swordplay.character.clips.root_motion import RootMotionExtractor
from swordplay.character.clips.sampled import BodySampler, first_key, last_key
from swordplay.character.clips.sources import ClipSources
from swordplay.character.equipment.blades import BladeFinder
from swordplay.core import names
from swordplay.formats.model import Clip, Marker

_CRAWL = 0.2  # m/s; anything slower is drift
_STANCES = ("idle", "draw", "sheathe", "block", "shoot", "cast")  # however these twist, they face the enemy
_FALLS = ("death", "knockdown", "knockout", "get-up", "hit", "block-hit")


@dataclass(frozen=True, eq=False)
class Analysis:
    clip: Clip  # with its markers
    in_place: Clip
    stride: tuple[float, float] | None
    root_motion: RootMotion | None
    loop: tuple[float, float] | None


class ClipAnalyser:
    """Each clip is analysed when it is first asked for."""

    def __init__(
        self,
        body: Body,
        sampler: BodySampler,
        blades: BladeFinder,
        sources: ClipSources,
        clips: Mapping[str, Clip],
        meanings: Mapping[str, Meaning],
        travel: Mapping[str, Travel],
        *,
        first_release: bool,
    ) -> None:
        self._parts, self._sampler, self._blades = body.measurements.body_parts, sampler, blades
        self._sources, self._meanings, self._travel = sources, meanings, travel
        self._clips, self._first_release = clips, first_release
        self._feet = Feet(body.shape, body.measurements)
        self._extractor = RootMotionExtractor(body.shape, body.measurements, sampler)
        self._retargeted_extractor = RootMotionExtractor(body.shape, body.measurements, sampler, body.pelvis)
        self._done: dict[str, Analysis] = {}

    def of(self, name: str) -> Analysis:
        if name not in self._done:
            with np.errstate(all="ignore"):
                self._done[name] = self._analyse(self._clips[name], self._meanings.get(name, Meaning("")))
        return self._done[name]

    def _analyse(self, clip: Clip, meaning: Meaning) -> Analysis:
        loop = None if self._first_release else _loop(clip)
        stride, guessed = None, []
        if clip.duration > 0 and clip.channels:
            if meaning.action in GAITS:
                gait = self._feet.gait(self._sampler.sample(clip, loop), GAITS[meaning.action])
                stride, guessed = gait.stride, gait.footsteps
            elif clip.marker_source is None:
                guessed = self._guess_attack_markers(clip, meaning)
        if clip.marker_source is None:
            clip = self._marked(clip, guessed)
        return self._in_place(Analysis(clip, clip, stride, None, loop), meaning)

    def _marked(self, clip: Clip, guessed: list[Marker]) -> Clip:
        """A retargeted clip keeps the markers that it has on its own body, if it does the same job there."""
        theirs = self._sources.marked_by_donor(clip.name)
        said = {marker.name for marker in guessed}
        if theirs and (
            theirs.marker_source != "guess" or said in (set(), {each.name for each in theirs.markers})
        ):
            return replace(clip, markers=theirs.markers, marker_source=theirs.marker_source)
        return replace(clip, markers=tuple(guessed), marker_source="guess") if guessed else clip

    def _guess_attack_markers(self, clip: Clip, meaning: Meaning) -> list[Marker]:
        casts = meaning.action in ("cast", "cast-self", "slam") and not self._first_release
        if not (meaning.strikes or casts):
            return []
        sampled = self._sampler.sample(clip)
        if meaning.action == "shoot":
            if meaning.group == "bow" and "right" in self._parts.hands:
                return guess_attack_markers.bow_keys(sampled, self._parts.hands["right"])
            barrel = self._blades.held("crossbow") or self._blades.fastest_limb(sampled)
            return guess_attack_markers.gun_keys(sampled, barrel)
        unarmed = casts or meaning.action in ("bite", "punch", "kick")
        blade = self._blades.striker("fists" if unarmed else meaning.group or "one-handed", sampled)
        if not (self._parts.biped or self._first_release) and blade.node != self._parts.jaw:
            return guess_attack_markers.sweep_keys(sampled, blade)
        released = meaning.action in ("throw", "cast", "cast-self")
        return guess_attack_markers.swing_keys(sampled, blade, "release" if released else "hit")

    def _in_place(self, analysis: Analysis, meaning: Meaning) -> Analysis:
        """Gaits play in place, since the fighter's speed moves it. The fallen stay where they stood."""
        clip, action = analysis.clip, meaning.action
        chosen, steady = self._travel.get(clip.name), action in LOCOMOTION
        travel = chosen or ("in-place" if steady else "keep" if action in _FALLS else "move")
        extractor = self._retargeted_extractor if self._sources.is_retargeted(clip.name) else self._extractor
        if travel == "keep":
            may_sink = action in _FALLS and not (chosen or self._parts.biped or self._first_release)
            return replace(analysis, in_place=extractor.above_floor(clip)) if may_sink else analysis
        extracted = None
        if not self._first_release and (chosen or not action.endswith(_STANCES)):
            extracted = extractor.extract_turn(clip, by_hips=not meaning.strikes)
        extracted = extracted or extractor.extract(clip, steady=steady, however_short=chosen is not None)
        if extracted is None:
            return analysis
        moves = steady and math.hypot(*extracted.velocity) > _CRAWL
        return replace(
            analysis,
            in_place=extracted.clip,
            root_motion=extracted.motion if travel == "move" else None,
            stride=extracted.velocity if moves else analysis.stride,
        )


def _loop(clip: Clip) -> tuple[float, float] | None:
    """What repeats: the span between `loop start` and `loop stop`, or else that of the keys."""
    times = {names.fold(marker.name): marker.time for marker in clip.markers}
    start, stop = times.get("loop start", first_key(clip)), times.get("loop stop", last_key(clip))
    return (start, stop) if start < stop and (start, stop) != (0, clip.duration) else None
