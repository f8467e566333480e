"""What the AI reports."""

from dataclasses import dataclass
from typing import Any, ClassVar

from swordplay.core.events import Event


@dataclass(slots=True)
class Noticed(Event):
    """`fighter` has become aware of the enemy `target`."""

    kind: ClassVar[str] = "noticed"
    target: Any


@dataclass(slots=True)
class Lost(Event):
    """`fighter` has given up looking for `target`."""

    kind: ClassVar[str] = "lost"
    target: Any
