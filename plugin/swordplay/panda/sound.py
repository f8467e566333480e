"""The built-in sounds, played for a world's events."""

from __future__ import annotations

from typing import TYPE_CHECKING

import panda3d.core as p3d

from swordplay.core import files
from swordplay.core.events import Event

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

VOICES = 4  # of each sound at once
FULL_VOLUME_WITHIN = 6.0  # metres of the camera
QUIETEST = 0.05  # fainter sounds are not played, so a far battle takes no voices
STEP_VOLUME = 0.3

_NAMES = ("swish", "hit", "block", "shot", "death", "step")


def cue(event: Event) -> tuple[str, float, float] | None:
    """The sound for an event, with its volume and pitch."""
    if event.kind == "swish":
        return "swish", event.volume, event.pitch
    if event.kind == "marker":
        return ("step", STEP_VOLUME, 1.0) if event.name == "footstep" else None
    return (event.kind, 1.0, 1.0) if event.kind in _NAMES else None


class Sounds:
    def __init__(self, base: ShowBase) -> None:
        self._base = base
        folder = files.content("models") / "sounds"
        manager = base.sfxManagerList[0]
        self._voices: dict[str, list[p3d.AudioSound]] = {}
        for name in _NAMES:
            file = p3d.Filename.from_os_specific(str(folder / f"{name}.wav"))
            self._voices[name] = [manager.get_sound(file) for _ in range(VOICES)]

    def play(self, event: Event) -> None:
        if (wanted := cue(event)) is None:
            return
        name, volume, pitch = wanted
        if camera := self._base.cam:
            distance = (camera.get_pos(self._base.render) - event.fighter.pos).length()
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
