"""The built-in sounds, played for a world's events."""

from __future__ import annotations

from typing import TYPE_CHECKING

import panda3d.core as p3d

from swordplay.core import files
from swordplay.core.events import Event
from swordplay.panda.styles import Style, ability_style, effect_style

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

VOICES = 4  # of each sound at once
FULL_VOLUME_WITHIN = 6.0  # metres of the camera
QUIETEST = 0.05  # fainter sounds are not played, so a far battle takes no voices
STEP_VOLUME = 0.3

_SAME_AS_EVENT = ("swish", "hit", "block", "parry", "shot", "death")
_OF_BLASTS: dict[Style, str] = {"fire": "fire", "frost": "frost", "poison": "poisoned", "physical": "slam"}
_OF_EFFECTS: dict[Style, str] = {
    "fire": "burning",
    "frost": "slowed",
    "poison": "poisoned",
    "stun": "stunned",
}


def sound_for(event: Event) -> tuple[str, float, float] | None:
    """The sound for an event, with its volume and pitch."""
    if event.kind == "swish":
        return "swish", event.volume, event.pitch
    if event.kind == "marker":
        return ("step", STEP_VOLUME, 1.0) if event.name == "footstep" else None
    if event.kind == "landed":
        return "step", min(STEP_VOLUME * (1 + event.height), 1.0), 0.8
    name = event.kind if event.kind in _SAME_AS_EVENT else _spell_sound(event)
    return None if name is None else (name, 1.0, 1.0)


def _spell_sound(event: Event) -> str | None:
    if event.kind == "effect-start":
        return _OF_EFFECTS.get(effect_style(event.fighter.world.effects.get(event.name)))
    if event.kind not in ("ability", "blast"):
        return None
    style = ability_style(event.fighter.world.abilities.get(event.name))
    if event.kind == "blast":
        return _OF_BLASTS.get(style)
    return "heal" if style == "healing" else None if style == "physical" else "cast"


class Sounds:
    def __init__(self, base: ShowBase) -> None:
        self._base = base
        folder = files.content("models") / "sounds"
        manager = base.sfxManagerList[0]
        self._voices: dict[str, list[p3d.AudioSound]] = {}
        for path in folder.glob("*.wav"):
            file = p3d.Filename.from_os_specific(str(path))
            self._voices[path.stem] = [manager.get_sound(file) for _ in range(VOICES)]

    def play(self, event: Event) -> None:
        if (wanted := sound_for(event)) is None:
            return
        name, volume, pitch = wanted
        if camera := self._base.cam:
            source = event.point if event.kind == "blast" else event.fighter.pos
            distance = (camera.get_pos(self._base.render) - source).length()
            volume *= FULL_VOLUME_WITHIN / max(distance, FULL_VOLUME_WITHIN)
        if volume < QUIETEST:
            return
        voices = self._voices[name]
        voice = next((idle for idle in voices if idle.status() != idle.PLAYING), None)
        voice = voice or min(voices, key=p3d.AudioSound.get_volume)
        if voice.status() != voice.PLAYING or voice.get_volume() <= volume:
            voice.set_volume(volume)
            voice.set_play_rate(pitch)
            voice.play()

    def stop(self) -> None:
        for voices in self._voices.values():
            for voice in voices:
                voice.stop()
