"""Our marker file: a table of names and times for each clip, in seconds or frames."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from pydantic import BeforeValidator, Field

from swordplay.config import document as config
from swordplay.config.document import Table
from swordplay.core import files, names
from swordplay.formats.markers.marker_lists import MAX_MARKERS
from swordplay.formats.model import Marker

SUFFIX = ".markers.toml"

_NEW_FILE = "# Markers in seconds. A clip's table replaces its markers from every other source.\nformat = 1\n"


def listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Time: TypeAlias = Annotated[float, Field(strict=True, ge=-1e9, le=1e9)]
Times: TypeAlias = Annotated[list[Time], BeforeValidator(listed), Field(max_length=MAX_MARKERS)]


class MarkerTable(Table):
    fps: Annotated[float, Field(ge=0.01, le=10_000)] | None = None
    """With it, every time in the file is a frame number."""
    first_frame: Time = 0
    """The frame that is at 0 s."""
    markers: dict[str, dict[str, Times]] = Field(default_factory=dict)

    def seconds(self, written: float) -> float:
        return written if self.fps is None else (written - self.first_frame) / self.fps

    def written(self, seconds: float) -> float:
        if self.fps is None:
            return round(seconds, 4)
        frame = round(seconds * self.fps + self.first_frame, 2)
        return frame if frame % 1 else int(frame)


def as_markers(table: Mapping[str, list[float]]) -> list[Marker]:
    return [Marker(name, time) for name, times in table.items() for time in times]


def as_table(markers: Iterable[Marker]) -> dict[str, float | list[float]]:
    times: dict[str, list[float]] = {}
    for marker in markers:
        times.setdefault(marker.name, []).append(marker.time)
    return {name: each[0] if len(each) == 1 else each for name, each in times.items()}


def read_markers(file: files.File, clips: Iterable[str]) -> dict[str, list[Marker]]:
    """The markers of each clip that the file names, in seconds."""
    document, valid = config.read(file), list(clips)
    table = document.validate(MarkerTable)
    found, faults = {}, list[config.Fault]()
    for name, entries in table.markers.items():
        if (clip := names.find(name, valid)) is None:
            faults.append((("markers", name), names.unknown("clip", name, valid)))
        elif clip in found:
            faults.append((("markers", name), f"clip {clip!r} is given twice; keep one"))
        else:
            found[clip] = [Marker(each.name, table.seconds(each.time)) for each in as_markers(entries)]
    document.refuse(faults)
    return found


def write_markers(path: Path, clip: str, markers: Iterable[Marker]) -> None:
    """Set one clip's markers, in the file's own unit. Other clips and all comments stay."""
    from swordplay.config import editing  # slow to import, and a game never needs it

    table = config.read(path).validate(MarkerTable) if path.exists() else MarkerTable()
    document = editing.parse(path, _NEW_FILE)
    wanted = as_table(Marker(marker.name, table.written(marker.time)) for marker in markers)
    entries = editing.table(document, "markers", clip)
    for name in [name for name in entries if name not in wanted]:
        del entries[name]
    for name, times in wanted.items():
        if entries.get(name) != times:
            entries[name] = times
    editing.save(path, document)
