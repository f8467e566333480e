"""What an animation graph tells the game."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from swordplay.core.events import Event

PHASES = ("start", "finish", "interrupt", "abandon")


@dataclass(slots=True)
class MarkerEvent(Event):
    """Playback reached a marker of a clip."""

    kind: ClassVar[str] = "marker"

    name: str
    clip: str


@dataclass(slots=True)
class SignalEvent(Event):
    """A signalling clip ended or wrapped, or a signalling blend has a new heaviest input."""

    kind: ClassVar[str] = "signal"

    name: str
    source: str  # the clip, or the input that is now the heaviest


@dataclass(slots=True)
class TransitionEvent(Event):
    """A cross-fade started, finished or was interrupted, or a route to this transition was abandoned."""

    kind: ClassVar[str] = "transition"

    phase: Literal["start", "finish", "interrupt", "abandon"]
    signal: str | None
    source: str
    target: str
