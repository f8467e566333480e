"""What a weapon is: every number that a designer tunes, with its unit, limits and default."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

from pydantic import Field, JsonValue, model_validator

from swordplay.combat.tuning.settings import AS_PAIR, IN_ORDER, RANGE, PointRange, Points
from swordplay.config.document import Document, Table
from swordplay.core import names

WeaponType: TypeAlias = Literal["one-handed", "two-handed", "fists", "bow", "crossbow", "thrown", "tool"]
MeleeType: TypeAlias = Literal["chop", "slash", "thrust"]

RANGED = ("bow", "crossbow", "thrown")
NEED_BOTH_HANDS = ("two-handed", "bow", "crossbow")

Name: TypeAlias = Annotated[str, Field(min_length=1, max_length=200)]
Names: TypeAlias = Annotated[tuple[Name, ...], Field(max_length=100)]
Cost: TypeAlias = Annotated[dict[Name, Points], Field(max_length=100)]
_Push: TypeAlias = Annotated[float, Field(ge=0, le=100)]
_Coordinate: TypeAlias = Annotated[float, Field(ge=-1e6, le=1e6)]
_Speed: TypeAlias = Annotated[float, Field(gt=0, le=10_000)]
_Rating: TypeAlias = Annotated[float, Field(ge=0, le=1000)]

_SHOOTER = {"reach": 42.9, "swish": False}
DEFAULTS_BY_TYPE: dict[str, dict[str, Any]] = {
    "one-handed": {"model": "longsword", "shield": True},
    "two-handed": {"model": "greatsword"},
    "fists": {},
    "bow": _SHOOTER | {"model": "bow", "projectile": "arrow"},
    "crossbow": _SHOOTER | {"model": "crossbow", "projectile": "bolt"},
    "thrown": _SHOOTER | {"model": "throwing-knife", "projectile_speed": (4.3, 14.3)},
    "tool": {"model": "lockpick", "swish": False},
}


class AttackEntry(Table):
    """The keys that weapons and abilities share."""

    cost: Cost = Field(default_factory=dict)
    """What each use takes from the fighter's resources, such as { stamina = 15 }."""
    kind: Name = "physical"
    """The kind of its damage, which a fighter's resistances go by."""
    effects: Names = ()
    """The effects that it puts on whoever it reaches."""
    knockback: Annotated[tuple[_Push, _Push], AS_PAIR, IN_ORDER, RANGE] = (0.0, 0.0)
    """Metres a second at which a hit pushes its victim away, at strength 0 and 1."""
    attack_rating: _Rating = 15.0
    """What it takes off a defender's chance to block, in percent."""
    data: dict[str, JsonValue] = Field(default_factory=dict)
    """The game's own values, such as a price. swordplay does not read them."""


def with_defaults(data: Any, key: str, defaults: dict[str, dict[str, Any]]) -> Any:
    """An entry as it was typed, with the defaults that its value for `key` chooses."""
    if not isinstance(data, dict):
        return data
    given = {names.fold(str(each)): value for each, value in data.items()}
    chosen = defaults.get(names.find(str(given.get(key)), defaults) or "", {})
    return {each: value for each, value in chosen.items() if names.fold(each) not in given} | data


class WeaponEntry(AttackEntry):
    """One weapon. Everything but `type` has a default."""

    type: WeaponType
    """Chooses the clips, the attack types and the defaults below."""
    speed: Annotated[float, Field(ge=0.01, le=100)] = 1.0
    """Multiplies the playback rate of attacks."""
    reach: Annotated[float, Field(gt=0, le=1000)] | None = None
    """Metres between bodies. Default: how far the blade extends past the body at `hit`; 42.9 if ranged."""
    chop: PointRange = (4.0, 18.0)
    """Damage at strength 0 and 1."""
    slash: PointRange = (4.0, 16.0)
    """Damage at strength 0 and 1."""
    thrust: PointRange = (3.0, 12.0)
    """Damage at strength 0 and 1."""
    shoot: PointRange | None = None
    """A ranged weapon's damage at strength 0 and 1. Default: that of `chop`."""

    model: str | None = None
    """A built-in model's name, or a model file relative to this one. Default: a built-in of the type."""
    length: Annotated[float, Field(gt=0, le=100)] | None = None
    """Metres from the grip to the tip, for measured reach and swept hits. `model` is scaled to it."""
    scale: Annotated[float, Field(gt=0, le=1e6)] | None = None
    """Multiplies the size of `model`, in place of fitting it to `length`."""
    grip: tuple[_Coordinate, _Coordinate, _Coordinate] | None = None
    """The point of `model` that is held, in its file's own units and axes. Default: its origin."""
    clips: str | None = None
    """Clip roles to prefer to the type's: "spear" looks for `spear-thrust`, `spear-draw` and so on."""
    swish: bool = True
    """Whether a release is heard. Only melee and thrown weapons can be. Default: melee only."""

    shield: bool = False
    """Whether a shield comes with it, if a hand is free. Default: with one-handed weapons."""
    block_rating: _Rating = 30.0
    """The holder's rating as a defender, in percent."""
    parry_window: Annotated[float, Field(ge=0, le=10)] = 0.0
    """Seconds after its holder raises the block in which a melee blow from the front is parried."""
    riposte: Annotated[float, Field(ge=0, le=1000)] = 1.0
    """Multiplies its damage to a fighter who staggers, as one does after being parried."""

    projectile: str | None = None
    """The model of what it shoots. Weapons that shoot the same model share their rounds."""
    projectile_speed: Annotated[tuple[_Speed, _Speed], AS_PAIR, IN_ORDER, RANGE] = (5.7, 42.9)
    """Metres a second at strength 0 and 1. Default for thrown weapons: [4.3, 14.3]."""
    ammunition: Annotated[int, Field(ge=0, le=1_000_000)] | None = None
    """The rounds that a fighter gets on first taking it up, and on revival. Default: endless."""

    swept: bool = False
    """Whether the blade's real path from `min hit` to `hit` finds the victims, in place of reach and cone."""
    cleave: Annotated[int, Field(ge=1, le=1000)] = 1
    """How many bodies one swept blow can hit."""
    thickness: Annotated[float, Field(ge=0, le=10)] = 0.1
    """Metres by which a swept blade may miss a body and still hit it."""
    combo: Annotated[tuple[MeleeType, ...], Field(max_length=100)] = ()
    """The attacks that can follow an opening one, in order, each cutting the follow-through short."""
    buffer: Annotated[float, Field(ge=0, le=10)] = 0.0
    """Seconds for which a press that came too early is remembered."""
    dodge: bool = False
    """Whether its holder can dodge."""
    dodge_cost: Cost = Field(default_factory=dict)
    """What a dodge takes from its holder's resources."""

    @model_validator(mode="before")
    @classmethod
    def _with_defaults_of_type(cls, data: Any) -> Any:
        return with_defaults(data, "type", DEFAULTS_BY_TYPE)


class Weapon(WeaponEntry):
    """A weapon from weapons.toml, or from Python: `Weapon(name="club", type="one-handed", chop=(5, 9))`."""

    name: str = "weapon"

    if not TYPE_CHECKING:

        def __init__(self, /, *, name: str = "weapon", **fields: Any) -> None:
            entry = Document(f"weapon {name!r}", fields).validate(WeaponEntry)
            super().__init__(name=str(name), **dict(entry))

    def __hash__(self) -> int:
        return hash((self.name, self.type))

    @property
    def ranged(self) -> bool:
        """Whether it is a bow, a crossbow or a thrown weapon."""
        return self.type in RANGED

    @property
    def has_shield(self) -> bool:
        """Whether a shield comes with it, and a hand is free to hold that."""
        return self.shield and self.type not in NEED_BOTH_HANDS

    def damage(self, attack_type: str) -> tuple[float, float]:
        """The damage of one type of attack at strength 0 and 1."""
        figures: tuple[float, float] | None = getattr(self, attack_type, None)
        return figures or self.chop
