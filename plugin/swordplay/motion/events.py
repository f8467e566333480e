"""What movement reports."""

from dataclasses import dataclass
from typing import ClassVar

from swordplay.core.checks import Point
from swordplay.core.events import Event


@dataclass(slots=True)
class Arrived(Event):
    """A `go_to` reached its destination, or the edge of a group that had reached it first."""

    kind: ClassVar[str] = "arrived"

    destination: Point


@dataclass(slots=True)
class FellShort(Event):
    """A `go_to` ended as near its destination as it could get."""

    kind: ClassVar[str] = "fell-short"

    destination: Point
    reason: str


@dataclass(slots=True)
class Stuck(Event):
    """A fighter got nowhere for 1.5 s. It now evades for a second, then carries on."""

    kind: ClassVar[str] = "stuck"

    evasion: str
    """The way that it tries: `forward-right`, `right`, and so on round to `forward-left`."""


@dataclass(slots=True)
class LinkTaken(Event):
    """A fighter left the mesh by an off-mesh link."""

    kind: ClassVar[str] = "link"

    type: str
    """`jump`, `drop` or `climb`."""
    landing: Point


@dataclass(slots=True)
class Landed(Event):
    """A jump, a fall or a throw has ended."""

    kind: ClassVar[str] = "landed"

    height: float
    """Metres fallen from the top of the flight."""


@dataclass(slots=True)
class FellOut(Event):
    """A fighter fell 10 m below the lowest point of the level. It dies there."""

    kind: ClassVar[str] = "fell-out"
