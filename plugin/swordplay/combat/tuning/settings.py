"""The numbers in the rules that belong to no one weapon: the `[combat]` table of weapons.toml."""

from typing import Annotated, Any, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field

from swordplay.config.document import Table


def _as_pair(value: Any) -> Any:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value, value
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError(f"must be [minimum, maximum] or one number for both, not {value!r:.60}")
    return value


def _in_order(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[0] > pair[1]:
        raise ValueError(f"the minimum, {pair[0]:g}, is above the maximum, {pair[1]:g}; swap them")
    return pair


def _with_one_number(schema: dict[str, Any]) -> None:
    pair = {key: schema.pop(key) for key in ("type", "prefixItems", "minItems", "maxItems")}
    schema["anyOf"] = [pair, pair["prefixItems"][0]]


RANGE = Field(json_schema_extra=_with_one_number)
AS_PAIR, IN_ORDER = BeforeValidator(_as_pair), AfterValidator(_in_order)

MAX_DAMAGE = 1e9

Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]
Points: TypeAlias = Annotated[float, Field(ge=0, le=MAX_DAMAGE)]
PointRange: TypeAlias = Annotated[tuple[Points, Points], AS_PAIR, IN_ORDER, RANGE]
_Percent: TypeAlias = Annotated[float, Field(ge=0, le=100)]
_Factor: TypeAlias = Annotated[float, Field(ge=0, le=10)]
_Angle: TypeAlias = Annotated[float, Field(ge=0, le=180)]


def between(bounds: tuple[float, float], share: float) -> float:
    """The first bound at share 0 and the second at 1, both exactly."""
    low, high = bounds
    return high if share == 1 else low + share * (high - low)


class CombatSettings(Table):
    """The numbers that all weapons share."""

    cone: _Angle = 41.8
    """Degrees to either side of the heading in which melee finds a victim."""
    pitch_tolerance: Annotated[float, Field(ge=0, le=2)] = 2 / 3
    """How far the sine of the aim pitch may lie outside the victim's feet and head."""
    eye_height: Share = 0.85
    """Where the eyes are, as a share of the body's height."""
    least_reach: Annotated[float, Field(gt=0, le=100)] = 0.5
    """Metres. A reach measured from the clips is never shorter."""
    friendly_fire: bool = False
    """Whether blades and shots hurt the attacker's own team."""
    type_margin: Share = 0.2
    """By how much one axis of movement input must exceed the other to choose thrust or slash."""
    least_luck: Share = 0.1
    """What is added to the random strength of an attack that has no charge."""
    follow_sizes: Annotated[tuple[Share, Share], AS_PAIR, IN_ORDER, RANGE] = (0.33, 0.66)
    """The strengths at which the medium and the large follow-through start."""
    swish_volume: Annotated[tuple[_Factor, _Factor], AS_PAIR, IN_ORDER, RANGE] = (0.98, 1.0)
    """A swish's volume at strength 0 and 1."""
    swish_pitch: Annotated[tuple[_Factor, _Factor], AS_PAIR, IN_ORDER, RANGE] = (0.75, 1.15)
    """A swish's playback rate at strength 0 and 1."""
    block_left: _Angle = 90.0
    """Degrees to the left of the heading that a shield covers."""
    block_right: _Angle = 30.0
    """Degrees to the right of the heading that a shield covers."""
    block_chance: Annotated[tuple[_Percent, _Percent], AS_PAIR, IN_ORDER, RANGE] = (10.0, 50.0)
    """The lowest and the highest chance of a block, in percent."""
    block_stance: _Factor = 1.25
    """Multiplies the block rating of a defender who is not advancing."""
    parry_angle: _Angle = 60.0
    """Degrees to either side of the heading from which a blow can be parried."""
    parry_interval: Annotated[float, Field(ge=0, le=60)] = 0.5
    """A block raised within this many seconds of the last one opens no parry window."""
    stagger_time: Annotated[float, Field(ge=0, le=60)] = 1.2
    """Seconds for which a fighter who was parried can neither move nor act."""
    knockdown_share: Annotated[float, Field(ge=0, le=1000)] = 0.3
    """One blow above this share of the character's full health knocks it down."""
    dodge_cover: Share = 0.7
    """The share of a dodge, from its start, in which nothing can hit."""
    stuck_time: Annotated[float, Field(ge=0, le=3600)] = 10.0
    """Seconds that a projectile stays where it stuck in the level."""
