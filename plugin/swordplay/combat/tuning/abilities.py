"""What an ability and an effect are: each number that a designer tunes, with its unit and limits."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field, StrictBool, model_validator

from swordplay.combat.tuning.settings import PointRange, Points, Share
from swordplay.combat.tuning.weapons import AttackEntry, Name, Names, with_defaults
from swordplay.config.document import Table
from swordplay.core.modifiers import NEUTRAL, Lock, Modifier

AbilityDelivery: TypeAlias = Literal["self", "target", "projectile", "area", "cone"]
Reaction: TypeAlias = Literal["none", "recoil", "stagger", "knockdown"]

MAX_SECONDS = 1e9

_Metres: TypeAlias = Annotated[float, Field(ge=0, le=1000)]
_Seconds: TypeAlias = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
_Factor: TypeAlias = Annotated[float, Field(ge=0, le=100)]

DEFAULTS_BY_DELIVERY: dict[str, dict[str, Any]] = {
    "self": {"clip": "cast-self"},
    "area": {"radius": 3.0},
    "cone": {"radius": 5.0},
}


class AbilityEntry(AttackEntry):
    """One ability. Everything but `delivery` has a default."""

    delivery: AbilityDelivery
    """How it reaches those whom it affects."""
    clip: Name = "cast"
    """A role or a clip. It takes effect at the `release` or `hit` marker. Default for `self`: cast-self."""
    clip_speed: Annotated[float, Field(ge=0.01, le=100)] = 1.0
    """Multiplies the playback rate of `clip`."""
    whole_body: bool = False
    """Whether the clip takes the legs too, so that the fighter stands still until it ends."""
    cooldown: _Seconds = 0.0
    """Seconds from one start to the next."""

    range: _Metres = 20.0
    """Metres to the farthest target, to the farthest centre of an area, or that a projectile flies."""
    speed: Annotated[float, Field(ge=0.1, le=10_000)] = 15.0
    """Metres a second, of the projectile."""
    gravity: Annotated[float, Field(ge=0, le=1000)] = 0.0
    """Metres a second squared, on the projectile. 9.81 is that of an arrow."""
    projectile: str | None = None
    """The projectile's model: a built-in's name, or a file relative to this one. Default: a glowing ball."""
    radius: _Metres = 0.0
    """Metres, of the blast, the area or the cone. Default: 3 for an area, 5 for a cone, else no blast."""
    angle: Annotated[float, Field(gt=0, le=360)] = 60.0
    """Degrees from one edge of the cone to the other."""
    falloff: StrictBool | Share = 0.0
    """The share of the damage, healing and knockback that is lost by the edge. `true` is all of it."""

    damage: PointRange = (0.0, 0.0)
    """Damage at strength 0 and 1. An ability that is not held has strength 1."""
    heal: PointRange = (0.0, 0.0)
    """Health restored to the caster and its allies, at strength 0 and 1."""
    reaction: Reaction | None = None
    """How its victims react. Default: they recoil, or fall if the damage is above their threshold."""
    blockable: bool = True
    """Whether a shield can stop it."""

    @model_validator(mode="before")
    @classmethod
    def _with_defaults_of_delivery(cls, data: Any) -> Any:
        return with_defaults(data, "delivery", DEFAULTS_BY_DELIVERY)


class Ability(AbilityEntry):
    """An ability from a weapons file, as `World.abilities` holds it."""

    name: str

    @property
    def reach(self) -> float:
        """The widest gap, in metres, across which it can touch a body."""
        return self.radius if self.delivery in ("self", "cone") else self.range + self.radius


class Multipliers(Table):
    """What an effect multiplies, once for each stack."""

    speed: _Factor = 1.0
    """The speed at which the fighter moves."""
    attack_speed: _Factor = 1.0
    """The playback rate of its attacks and abilities."""
    damage_dealt: _Factor = 1.0
    """All damage of which it is the source."""
    damage_taken: _Factor = 1.0
    """All damage to it."""


class EffectEntry(Table):
    """One effect: something that lasts a while on a fighter."""

    duration: _Seconds = 1.0
    """Seconds that it lasts, from the last time that it was added."""
    stacks: Annotated[int, Field(ge=1, le=1000)] = 1
    """How many times it can pile up on one fighter."""
    damage_per_second: Points = 0.0
    """For each stack. It causes no flinch, and cannot be blocked or dodged."""
    heal_per_second: Points = 0.0
    """For each stack."""
    interval: Annotated[float, Field(ge=0.01, le=MAX_SECONDS)] = 0.5
    """Seconds between the moments at which its damage and healing are dealt."""
    kind: Name = "physical"
    """The kind of its damage, which a fighter's resistances go by."""
    multiply: Multipliers = Multipliers.model_construct()
    """Multipliers, such as { speed = 0.5 }."""
    locks: Annotated[tuple[Lock, ...], Field(max_length=100)] = ()
    """What the fighter cannot do meanwhile."""
    effects: Names = ()
    """The effects that start when this one runs out."""


class Effect(EffectEntry):
    """An effect from a weapons file, as `World.effects` holds it."""

    name: str

    @property
    def modifier(self) -> Modifier:
        """What one stack does."""
        return Modifier("move" in self.locks, "act" in self.locks, **vars(self.multiply))

    @property
    def pulses(self) -> bool:
        """Whether it deals damage or healing as it goes."""
        return self.damage_per_second > 0 or self.heal_per_second > 0

    @property
    def helps(self) -> bool:
        """Whether a fighter would want it: it does some good, and neither hurts nor locks."""
        multiply = self.multiply
        gains = multiply.speed, multiply.attack_speed, multiply.damage_dealt
        does_good = self.heal_per_second > 0 or max(gains) > 1 or multiply.damage_taken < 1
        return does_good and not (self.damage_per_second or self.locks)

    @property
    def is_inert(self) -> bool:
        """Whether it does nothing by itself, and is only there for the game to read."""
        return not self.pulses and self.modifier == NEUTRAL
