"""Events of the world itself, and any event as plain data for logs and digests."""

from dataclasses import dataclass, fields
from enum import Enum
from typing import Any, ClassVar

from swordplay.core.events import Event


@dataclass(slots=True)
class Respawn(Event):
    kind: ClassVar[str] = "respawn"


def event_kinds() -> dict[str, type[Event]]:
    """Every kind of event, by name."""
    found, classes = {}, Event.__subclasses__()
    for event_class in classes:
        classes += event_class.__subclasses__()
        if hasattr(event_class, "kind"):
            found[event_class.kind] = event_class  # a slotted dataclass comes after its own first draft
    return found


def as_record(event: Event) -> dict[str, Any]:
    """The event as JSON can hold it, with each fighter as its id."""
    return {"kind": event.kind} | {field.name: _plain(getattr(event, field.name)) for field in fields(event)}


def _plain(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.value
    if value is None or isinstance(value, str | int | float):
        return value
    if hasattr(value, "id"):
        return value.id
    return value.name if hasattr(value, "name") else [float(number) for number in value]
