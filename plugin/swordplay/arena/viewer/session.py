"""What the viewer shows and edits, with no window."""

from pathlib import Path

from swordplay.character.character import Character
from swordplay.core.errors import SwordplayError
from swordplay.core.names import find, unknown
from swordplay.formats.model import Marker

FRAME = 1 / 30  # seconds that an arrow key steps


class Session:
    """One clip at a time. Edits to each clip's markers wait for `save`."""

    def __init__(self, character: Character, clip: str | None = None) -> None:
        self.character = character
        self.clips = list(character.clips)
        self.clip: str | None = None  # none only where there are no clips
        self.time = 0.0
        self.playing = True
        self.speed = 1.0
        self.selected: int | None = None  # into `markers`
        self._saved: dict[str, tuple[Marker, ...]] = {}  # of the clips that were saved here
        self._markers: dict[str, tuple[Marker, ...]] = {}  # of those that were edited
        self._history: list[tuple[str, tuple[Marker, ...]]] = []
        if clip is not None or self.clips:
            self.choose(self._first_attack() if clip is None else clip)

    @property
    def duration(self) -> float:
        return 0.0 if self.clip is None else self.character.clips[self.clip].duration

    @property
    def markers(self) -> tuple[Marker, ...]:
        """In no order, so that one keeps its index while it is dragged past another."""
        return () if self.clip is None else self.markers_of(self.clip)

    @property
    def source(self) -> str | None:
        """Where the clip's markers came from."""
        if self.clip is None or self.clip in self.unsaved:
            return self.clip and "unsaved"
        return "marker-file" if self.clip in self._saved else self.character.clips[self.clip].marker_source

    @property
    def unsaved(self) -> list[str]:
        return [clip for clip, markers in self._markers.items() if markers != self._last_saved(clip)]

    def markers_of(self, clip: str) -> tuple[Marker, ...]:
        return self._markers[clip] if clip in self._markers else self._last_saved(clip)

    def choose(self, clip: str) -> None:
        self.clip, self.time, self.selected = clip_named(self.character, clip), 0.0, None

    def choose_next(self, offset: int) -> None:
        if self.clip is not None:
            self.choose(self.clips[(self.clips.index(self.clip) + offset) % len(self.clips)])

    def advance(self, dt: float) -> None:
        if self.playing and self.duration:
            self.time = (self.time + dt * self.speed) % self.duration

    def seek(self, time: float) -> None:
        self.playing = False
        self.time = min(max(time, 0.0), self.duration)

    def grab(self, index: int) -> None:
        """Select a marker and show its moment. All its moves until the next grab are one edit."""
        self._remember()
        self.selected = index
        self.seek(self.markers[index].time)

    def move_selected(self, time: float) -> None:
        if self.selected is not None:
            self.seek(round(time, 3))
            self._splice(self.selected, Marker(self.markers[self.selected].name, self.time))

    def add(self, name: str) -> None:
        if self.clip is not None and name.strip():
            self._remember()
            self.seek(round(self.time, 3))
            self.selected = len(self.markers)
            self._splice(self.selected, Marker(name.strip(), self.time))

    def delete_selected(self) -> None:
        if self.selected is not None:
            self._remember()
            self._splice(self.selected)
            self.selected = None

    def undo(self) -> None:
        while self._history:
            clip, markers = self._history.pop()
            if markers != self.markers_of(clip):  # a grab may have moved nothing
                self._markers[clip] = markers
                self.clip, self.selected = clip, None
                self.seek(self.time)
                return

    def save(self) -> Path | None:
        """Write the edited clips to the character's marker file, and return it if there were any."""
        file = None
        for clip in self.unsaved:
            file = self.character.save_markers(clip, self._markers[clip])
            self._saved[clip] = self._markers[clip]
        return file

    def _last_saved(self, clip: str) -> tuple[Marker, ...]:
        return self._saved[clip] if clip in self._saved else self.character.clips[clip].markers

    def _remember(self) -> None:
        if self.clip is not None:
            self._history.append((self.clip, self.markers))

    def _splice(self, index: int, *replacement: Marker) -> None:
        if self.clip is not None:
            self._markers[self.clip] = (*self.markers[:index], *replacement, *self.markers[index + 1 :])

    def _first_attack(self) -> str:
        roles = self.character.roles
        return roles.get("one-handed-chop") or roles.get("attack1") or self.clips[0]


def clip_named(character: Character, name: str) -> str:
    """The clip that `name` spells, or that plays the role of that name."""
    found = find(name, character.clips) or character.roles.get(name)
    if found is None:
        raise SwordplayError(f"{character.path}: {unknown('clip', name, character.clips)}")
    return found
