"""What combat reports. `fighter` is the attacker, unless a kind says otherwise."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal, TypeAlias

from swordplay.core.checks import Point
from swordplay.core.events import Event

if TYPE_CHECKING:
    from swordplay.core.events import Owner

MissReason: TypeAlias = Literal[
    "no-target", "out-of-reach", "outside-cone", "aimed-high", "aimed-low", "behind-wall",
    "invisible", "dodged", "dead", "blade-passed", "hit-level",
]  # fmt: skip


@dataclass(slots=True)
class Swish(Event):
    """A weapon starts to cut the air. `volume` and `pitch` are for its sound."""

    kind: ClassVar[str] = "swish"

    type: str
    strength: float
    volume: float
    pitch: float


@dataclass(slots=True)
class Shot(Event):
    """A projectile leaves the hand."""

    kind: ClassVar[str] = "shot"

    weapon: str
    strength: float
    point: Point
    velocity: Point


@dataclass(slots=True)
class Use(Event):
    """A tool takes effect. `target` is the fighter within its reach, if any."""

    kind: ClassVar[str] = "use"

    weapon: str
    target: Owner | None


@dataclass(slots=True)
class Hit(Event):
    """A blow or a projectile lands. `charge` is -1 where the attack had none."""

    kind: ClassVar[str] = "hit"

    victim: Owner
    weapon: str
    type: str
    strength: float
    charge: float
    point: Point
    damage: float


@dataclass(slots=True)
class Block(Event):
    """`victim`'s shield stops what would have been a hit."""

    kind: ClassVar[str] = "block"

    victim: Owner
    weapon: str
    type: str
    strength: float
    charge: float
    point: Point


@dataclass(slots=True)
class Miss(Event):
    """An attack hits nobody. `target` is who escaped it, and `by` how many metres or degrees."""

    kind: ClassVar[str] = "miss"

    weapon: str
    type: str
    strength: float
    charge: float
    reason: MissReason
    target: Owner | None
    by: float


@dataclass(slots=True)
class Reveal(Event):
    """An attack breaks its fighter's invisibility."""

    kind: ClassVar[str] = "reveal"


@dataclass(slots=True)
class Dodge(Event):
    """`fighter` leaps forward, back, left or right."""

    kind: ClassVar[str] = "dodge"

    direction: str


@dataclass(slots=True)
class Knockdown(Event):
    """`fighter` is knocked down or out."""

    kind: ClassVar[str] = "knockdown"


@dataclass(slots=True)
class Death(Event):
    """`fighter` dies."""

    kind: ClassVar[str] = "death"

    killer: Owner | None
