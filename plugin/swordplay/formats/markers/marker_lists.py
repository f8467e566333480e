"""Markers as people write them: a list of names and times, or a map from name to times."""

import json
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from swordplay.core.errors import SwordplayError
from swordplay.formats.model import Marker

MAX_MARKERS = 10_000  # in one clip

ROUNDING = 0.002  # seconds; a marker typed for the last frame may land just past it
_FORMS = '[{"name": "hit", "time": 0.58}] or {"hit": 0.58}'


def from_extras(written: Any) -> list[Marker]:
    if isinstance(written, str):  # a custom property typed in Blender
        try:
            written = json.loads(written)
        except (ValueError, RecursionError) as error:
            raise SwordplayError(f"{written!r:.60} is not JSON; write {_FORMS}") from error
    return [_checked(name, time) for name, time in _pairs(written)]


def placed(markers: Iterable[Marker], duration: float, report: Callable[[str], object]) -> tuple[Marker, ...]:
    """`markers` in time order and inside their clip, since one that is outside would never fire."""
    ordered = sorted(markers, key=lambda marker: marker.time)
    if len(ordered) > MAX_MARKERS:
        raise SwordplayError(f"it has {len(ordered):,} markers; the limit is {MAX_MARKERS:,}")
    outside = [marker for marker in ordered if not -ROUNDING <= marker.time <= duration + ROUNDING]
    if outside:
        listed = ", ".join(f"{marker.name!r} at {marker.time:g} s" for marker in outside[:5])
        report(f"lasts {duration:.3f} s, so {listed} moved to its nearest end; are the times in frames?")
    return tuple(Marker(marker.name, min(max(marker.time, 0.0), duration)) for marker in ordered)


def about(clip: str, file: object, report: Callable[[str], object]) -> Callable[[str], object]:
    """A reporter for `placed` that names the file and the clip."""
    return lambda message: report(f"{file}: clip {clip!r} {message}")


def _pairs(written: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(written, dict):
        for name, times in written.items():
            yield from ((name, time) for time in (times if isinstance(times, list) else [times]))
    elif isinstance(written, list) and all(isinstance(entry, dict) for entry in written):
        yield from ((entry.get("name"), entry.get("time")) for entry in written)
    else:
        raise SwordplayError(f"must be {_FORMS}, not {written!r:.60}")


def _checked(name: Any, time: Any) -> Marker:
    if not isinstance(name, str) or not name.strip():
        raise SwordplayError(f"a marker has no name; write {_FORMS}")
    try:
        seconds = math.nan if isinstance(time, bool) else float(time)
    except (TypeError, ValueError, OverflowError):
        seconds = math.nan
    if not math.isfinite(seconds):
        raise SwordplayError(f"the time of {name!r} must be a number of seconds, not {time!r:.40}")
    return Marker(name, seconds)
