"""A list of events that can be queried."""

from typing import Any

from swordplay.core import names
from swordplay.core.errors import SwordplayError
from swordplay.core.events import Event
from swordplay.world.events import as_record
from swordplay.world.listeners import event_class

CHATTER = frozenset({"marker", "transition", "signal"})


class Events(list[Event]):
    """A list of events that can be filtered and summed."""

    def of(self, kind: str | type[Event] = Event, **fields: Any) -> "Events":
        """Those of one kind whose fields equal those given: `events.of("hit", victim=wolf)`."""
        wanted = event_class(kind)
        return Events(event for event in self if isinstance(event, wanted) and has_fields(event, fields))

    def between(self, start: float, end: float) -> "Events":
        """Those from one time to another, both included."""
        return Events(event for event in self if start <= event.time <= end)

    def total(self, field: str) -> float:
        """The sum of a field: `events.of("hit").total("damage")`."""
        return float(sum(getattr(event, field) for event in self))

    def timeline(self, last: int = 60) -> str:
        """One line for each of the last events. Markers and transitions show only where nothing else does."""
        notable = [event for event in self if event.kind not in CHATTER] or self
        earlier = [f"... {len(notable) - last} earlier events"] if len(notable) > last else []
        return "\n".join([*earlier, *map(_line, notable[-last:])]) or "nothing happened"


def has_fields(event: Event, fields: dict[str, Any]) -> bool:
    if unknown := [name for name in fields if not hasattr(event, name)]:
        raise SwordplayError(names.unknown(f"field of a {event.kind} event", unknown[0], as_record(event)))
    return all(getattr(event, name) == value for name, value in fields.items())


def _line(event: Event) -> str:
    own = [name for name in as_record(event) if name not in ("kind", "time", "fighter")]
    details = " ".join(f"{name}={_brief(getattr(event, name))}" for name in own)
    return f"{event.time:8.3f} s  {event.kind:<10} {event.fighter!r} {details}".rstrip()


def _brief(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_brief, value))})"
    return f"{value:.4g}" if isinstance(value, float) else str(getattr(value, "name", value))
