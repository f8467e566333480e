"""Text keys in OpenMW's form: one `group: key seconds` a line, all on one timeline."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from swordplay.config.document import ConfigError
from swordplay.core import files, names
from swordplay.core.errors import SwordplayError
from swordplay.formats.markers import marker_lists
from swordplay.formats.model import Channel, Clip, Marker

MAX_KEYS = 10_000
MAX_GROUPS = 1000

_LONGEST_LINE = 300
_LATE_START = 0.1  # seconds; exporters often leave the first frame empty
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|;)")
_SECONDS = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")
_USUAL_ENDINGS = ("start", "stop", "attack", "hit")
_SOUND_GROUPS = ("sound", "soundgen")  # these belong to whichever clip is playing


@dataclass(frozen=True)
class TextKeys:
    path: Path
    groups: Mapping[str, list[Marker]]
    sounds: list[Marker]

    def apply(
        self, clips: Mapping[str, Clip], take: str | None, report: Callable[[str], object]
    ) -> dict[str, Clip]:
        """A clip for each group: the one of its name, or else a piece of `take`, by default the longest."""
        if not clips:
            raise SwordplayError(f"{self.path}: the model has no clip for these keys to mark")
        whole = clips[take] if take else max(clips.values(), key=lambda clip: clip.duration)
        one_take = take is not None or (len(clips) == 1 and len(self.groups) > 1)
        marked = {}
        for group, keys in self.groups.items():
            name = names.find(group, clips) or group
            start, stop = min(key.time for key in keys), max(key.time for key in keys)
            own = None if name not in clips or (one_take and name == whole.name) else clips[name]
            clip, origin = (
                _own_clip(own, start, stop) if own else (self._piece(whole, name, start, stop), start)
            )
            sounds = [sound for sound in self.sounds if start <= sound.time <= stop]
            shifted = [Marker(key.name, round(key.time - origin, 7)) for key in (*keys, *sounds)]
            placed = marker_lists.placed(shifted, clip.duration, marker_lists.about(name, self.path, report))
            marked[name] = replace(clip, markers=placed, marker_source="text-keys")
        return marked

    def _piece(self, take: Clip, name: str, start: float, stop: float) -> Clip:
        if start > take.duration + marker_lists.ROUNDING:
            raise SwordplayError(
                f"{self.path}: group {name!r} starts at {start:g} s, but clip {take.name!r} lasts only "
                f"{take.duration:.3f} s; write the times in seconds, not frames"
            )
        return cut(take, name, start, max(start, min(stop, take.duration)))


def read_text_keys(file: files.File) -> TextKeys:
    path = files.locate(file)
    return parse_text_keys(files.read_text(path), path)


def holds_text_keys(text: str, clips: Iterable[str]) -> bool:
    """Whether a text file that lies beside a model is for us, and not its licence."""
    known = {names.fold(clip) for clip in clips}
    for _, line in _lines(text)[:MAX_KEYS]:
        group, _, rest = line[:_LONGEST_LINE].rpartition(":")
        *key, last = names.fold(rest).split() or [""]
        if (
            group
            and key
            and (key[-1] in _USUAL_ENDINGS or (names.fold(group) in known and _SECONDS.fullmatch(last)))
        ):
            return True
    return False


def parse_text_keys(text: str, path: Path) -> TextKeys:
    lines = _lines(text)
    if len(lines) > MAX_KEYS:
        raise SwordplayError(f"{path}: it has {len(lines):,} keys; the limit is {MAX_KEYS:,}")
    groups: dict[str, list[Marker]] = {}
    spellings: dict[str, str] = {}
    sounds, faults = [], []
    for number, line in lines:
        try:
            group, key = _key(line)
        except ValueError as error:
            faults.append(f"{path}:{number}: {error}, in {line!r:.80}; write it as `attack1: hit 0.58`")
            continue
        if (folded := names.fold(group)) in _SOUND_GROUPS:
            step = folded == "soundgen" and names.fold(key.name) in ("left", "right")
            sounds.append(Marker("footstep" if step else f"{folded}: {key.name}", key.time))
        else:
            groups.setdefault(spellings.setdefault(folded, group), []).append(key)
    if faults:
        raise ConfigError(faults)
    if len(groups) > MAX_GROUPS:
        raise SwordplayError(f"{path}: it has {len(groups):,} groups; the limit is {MAX_GROUPS:,}")
    return TextKeys(path, groups, sounds)


def cut(take: Clip, name: str, start: float, stop: float) -> Clip:
    """A span of `take` on a clock of its own. The keys on either side stay, so the curves are unchanged."""
    return Clip(name, round(stop - start, 7), tuple(_cut(channel, start, stop) for channel in take.channels))


def _cut(channel: Channel, start: float, stop: float) -> Channel:
    first = max(int(np.searchsorted(channel.times, np.float32(start), "right")) - 1, 0)
    keys = slice(first, max(int(np.searchsorted(channel.times, np.float32(stop))), first) + 1)
    return replace(channel, times=channel.times[keys] - np.float32(start), values=channel.values[keys])


def _own_clip(clip: Clip, start: float, stop: float) -> tuple[Clip, float]:
    """The clip that is named as its group, and where on the shared timeline its clock starts."""
    if stop > clip.duration + _LATE_START and stop - start <= clip.duration + _LATE_START:
        return clip, start  # it was exported from zero
    first_key = min((float(channel.times[0]) for channel in clip.channels), default=0.0)
    if _LATE_START < first_key <= start + _LATE_START:  # it was exported where it lies on the timeline
        origin = min(first_key, start)
        return cut(clip, clip.name, origin, clip.duration), origin
    return clip, 0.0


def _lines(text: str) -> list[tuple[int, str]]:
    bare = (_COMMENT.split(line, maxsplit=1)[0].strip() for line in text.split("\n"))
    return [(number, line) for number, line in enumerate(bare, 1) if line]


def _key(line: str) -> tuple[str, Marker]:
    if len(line) > _LONGEST_LINE:
        raise ValueError(f"the line is over {_LONGEST_LINE} characters long")
    group, colon, rest = line.rpartition(":")
    if not colon or not group.strip():
        raise ValueError("the group and its colon are missing")
    *key, time = rest.split() or [""]
    if not _SECONDS.fullmatch(time):
        raise ValueError("the line must end with a time in seconds")
    seconds = float(time.replace(",", "."))
    if not 0 <= seconds < math.inf:
        raise ValueError("the time must be finite and not negative")
    if not key:
        raise ValueError("the key's name is missing")
    return group.strip(), Marker(" ".join(key), seconds)
