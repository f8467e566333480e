"""What a weapon is: every number that a designer tunes, with its unit, limits and default."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

from pydantic import Field, model_validator

from swordplay.combat.tuning.settings import AS_PAIR, IN_ORDER, RANGE
from swordplay.config.document import Document, Table

WeaponType: TypeAlias = Literal["one-handed", "two-handed", "fists", "bow", "crossbow", "thrown", "tool"]
MeleeType: TypeAlias = Literal["chop", "slash", "thrust"]

RANGED = ("bow", "crossbow", "thrown")
NEED_BOTH_HANDS = ("two-handed", "bow", "crossbow")
MAX_DAMAGE = 1e9

_Points: TypeAlias = Annotated[float, Field(ge=0, le=MAX_DAMAGE)]
_Damage: TypeAlias = Annotated[tuple[_Points, _Points], AS_PAIR, IN_ORDER, RANGE]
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


class WeaponEntry(Table):
    """One weapon. Everything but `type` has a default."""

    type: WeaponType
    """Chooses the clips, the attack types and the defaults below."""
    speed: Annotated[float, Field(ge=0.01, le=100)] = 1.0
    """Multiplies the playback rate of attacks."""
    reach: Annotated[float, Field(gt=0, le=1000)] | None = None
    """Metres between bodies. Default: how far the blade extends past the body at `hit`; 42.9 if ranged."""
    chop: _Damage = (4.0, 18.0)
    """Damage at strength 0 and 1."""
    slash: _Damage = (4.0, 16.0)
    """Damage at strength 0 and 1."""
    thrust: _Damage = (3.0, 12.0)
    """Damage at strength 0 and 1."""
    shoot: _Damage | None = None
    """A ranged weapon's damage at strength 0 and 1. Default: that of `chop`."""

    model: str | None = None
    """A built-in model's name, or a glTF file relative to this one. Default: a built-in of the type."""
    length: Annotated[float, Field(gt=0, le=100)] | None = None
    """Metres from the grip to the tip of `model`, for measured reach and swept hits. Default: 0.9."""
    clips: str | None = None
    """Clip roles to prefer to the type's: "spear" looks for `spear-thrust`, `spear-draw` and so on."""
    swish: bool = True
    """Whether a release is heard. Only melee and thrown weapons can be. Default: melee only."""

    shield: bool = False
    """Whether a shield comes with it, if a hand is free. Default: with one-handed weapons."""
    block_rating: _Rating = 30.0
    """The holder's rating as a defender, in percent."""
    attack_rating: _Rating = 15.0
    """What it takes off a defender's chance to block, in percent."""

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

    @model_validator(mode="before")
    @classmethod
    def _with_defaults_of_type(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(data.get("type"), str):
            return DEFAULTS_BY_TYPE.get(data["type"], {}) | data
        return data


class Weapon(WeaponEntry):
    """A weapon from weapons.toml, or from Python: `Weapon(name="club", type="one-handed", chop=(5, 9))`."""

    name: str = "weapon"

    if not TYPE_CHECKING:

        def __init__(self, /, *, name: str = "weapon", **fields: Any) -> None:
            entry = Document(f"weapon {name!r}", fields).validate(WeaponEntry)
            super().__init__(name=str(name), **dict(entry))

    @property
    def ranged(self) -> bool:
        return self.type in RANGED

    @property
    def has_shield(self) -> bool:
        return self.shield and self.type not in NEED_BOTH_HANDS

    def damage(self, attack_type: str) -> tuple[float, float]:
        """The damage of one type of attack at strength 0 and 1."""
        figures: tuple[float, float] | None = getattr(self, attack_type, None)
        return figures or self.chop
