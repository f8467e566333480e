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
class _Defence(Event):
    victim: Owner
    weapon: str
    type: str
    strength: float
    charge: float
    point: Point


@dataclass(slots=True)
class Block(_Defence):
    """`victim`'s shield stops what would have been a hit."""

    kind: ClassVar[str] = "block"


@dataclass(slots=True)
class Parry(_Defence):
    """`victim` turns a melee blow aside, and `fighter` staggers."""

    kind: ClassVar[str] = "parry"


@dataclass(slots=True)
class Damaged(Event):
    """`victim`, who is also `fighter`, loses `amount` of health, whatever the cause."""

    kind: ClassVar[str] = "damage"

    victim: Owner
    amount: float
    damage_kind: str
    source: Owner | None


@dataclass(slots=True)
class Healed(Event):
    """`fighter` regains `amount` of health."""

    kind: ClassVar[str] = "heal"

    amount: float
    source: Owner | None


@dataclass(slots=True)
class AbilityUsed(Event):
    """An ability takes effect. `point` is the hand that it leaves, and `target` a fighter or None."""

    kind: ClassVar[str] = "ability"

    name: str
    strength: float
    target: Owner | None
    point: Point


@dataclass(slots=True)
class Blast(Event):
    """An ability fills an area or a cone, or its projectile strikes. `angle` is 360 except for a cone."""

    kind: ClassVar[str] = "blast"

    name: str
    point: Point
    radius: float
    heading: float
    angle: float


@dataclass(slots=True)
class EffectStart(Event):
    """An effect that `fighter` did not have begins."""

    kind: ClassVar[str] = "effect-start"

    name: str


@dataclass(slots=True)
class EffectEnd(Event):
    """An effect runs out, is removed, or ends with `fighter`'s death."""

    kind: ClassVar[str] = "effect-end"

    name: str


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
