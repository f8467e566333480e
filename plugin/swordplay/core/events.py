"""The base of everything that a step reports. Each package defines its own kinds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from swordplay.core.state import State

if TYPE_CHECKING:
    Owner: TypeAlias = Any


@dataclass(slots=True)
class Event(State):
    """Something that happened to `fighter` at `time`: the exact moment, not the step's end."""

    kind: ClassVar[str]

    time: float
    fighter: Owner

    if TYPE_CHECKING:
        # Games read a kind's own fields straight from `World.step`, after testing `kind`.
        def __getattr__(self, name: str) -> Any: ...


Emit: TypeAlias = Callable[[Event], None]
