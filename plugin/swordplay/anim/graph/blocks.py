"""The blocks that make a state's pose. In a file, a block is a table whose first field names its kind."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Literal, TypeAlias

from pydantic import GetPydanticSchema, StrictFloat, ValidationInfo
from pydantic_core import core_schema

from swordplay.anim.graph import schema
from swordplay.anim.graph.schema import (
    ANY_CASE,
    AS_TUPLE,
    OPTION,
    Definition,
    Flag,
    Fraction,
    NonNegative,
    Number,
    Seconds,
    Text,
)
from swordplay.config.document import Key
from swordplay.core import names

Expression: TypeAlias = Number | Annotated[Text, OPTION]  # such as "1 - speed / 2"
Weight: TypeAlias = NonNegative | Annotated[Text, OPTION]
Choices: TypeAlias = Annotated[Text, OPTION] | Annotated[Sequence[Text], AS_TUPLE, OPTION]


@dataclass(frozen=True)
class Clip(Definition):
    """Plays a clip, named by its role or its own name. Of several, it takes the first that there is."""

    clip: Choices
    _: KW_ONLY
    speed: Expression = 1.0  # a negative number plays it backwards
    loop: Flag = True  # otherwise it holds its last frame
    start: Fraction = 0.0  # of its length
    signal: Text | None = None  # sent when it ends or wraps
    markers: Flag = True  # whether it sends them
    delta: Flag = False  # play its difference from a reference pose
    reference: Text | None = None  # the clip that holds that pose; by default this one
    reference_time: Seconds = 0.0
    otherwise: Block | None = None  # for a character that has none of the clips


@dataclass(frozen=True)
class Clock(Definition):
    """Shows the clip and time that the game sets, as with `Animator.set_clock`. It sends no markers."""

    clock: Text
    _: KW_ONLY
    fade: Seconds = 0.08  # hides a jump in time or a change of clip


@dataclass(frozen=True)
class Empty(Definition):
    """The rest pose, or the delta that changes nothing."""

    empty: Annotated[Literal["pose", "delta"], ANY_CASE] = "pose"


@dataclass(frozen=True)
class Input(Definition):
    """One of a `Blend`'s inputs."""

    play: Block
    weight: Weight = 1.0
    name: Text | None = None  # that a signal reports; by default its clip's, its block's or its index


@dataclass(frozen=True)
class Blend(Definition):
    """Mixes its inputs by their weights, scaled to sum to 1."""

    blend: Annotated[Sequence[Input], AS_TUPLE]
    _: KW_ONLY
    signal: Text | None = None  # sent when another input becomes the heaviest


@dataclass(frozen=True)
class Point(Definition):
    """Where a clip stands in a `Space`."""

    clip: Choices
    at: Number | Annotated[tuple[Number, Number], OPTION]


@dataclass(frozen=True)
class Space(Definition):
    """Mixes the looping clips nearest to `x`, or to `x` and `y`, and keeps them in phase."""

    space: Annotated[Sequence[Point], AS_TUPLE]
    x: Expression
    y: Expression | None = None
    _: KW_ONLY
    ground: Flag = False  # the axes are m/s right and forward, or forward alone, and playback follows them
    speed: Expression = 1.0
    ease: Annotated[StrictFloat, schema.between(0.01)] | None = (
        None  # the most that a weight changes in a second
    )
    swivel: Expression = 0.0  # degrees that the hips may turn, to step the way that the body goes
    signal: Text | None = None


@dataclass(frozen=True)
class Masked(Definition):
    """Blends `overlay` over `base`, joint by joint."""

    overlay: Block
    base: Block
    mask: Text | None = None
    _: KW_ONLY
    weight: Weight = 1.0
    outside: Weight = 0.0  # how far it also covers what the mask leaves out
    mesh_space: Flag = False  # masked joints face as they do in `overlay`, however `base` turns their parents


@dataclass(frozen=True)
class Additive(Definition):
    """Applies the delta `add` to `base`."""

    add: Block
    base: Block
    mask: Text | None = None
    _: KW_ONLY
    weight: Weight = 1.0


@dataclass(frozen=True)
class Aim(Definition):
    """Turns `base` by `aim` degrees, shared among `joints`: it pitches up, rolls right or yaws left."""

    aim: Expression
    base: Block
    joints: Mapping[str, NonNegative] = field(default_factory=lambda: {"spine": 1.0, "chest": 1.0})
    axis: Annotated[Literal["pitch", "roll", "yaw"], ANY_CASE] = "pitch"


_KINDS = {schema.keys_of(kind)[0]: kind for kind in (Clip, Clock, Empty, Blend, Space, Masked, Additive, Aim)}


def _validate_block(value: object, info: ValidationInfo) -> object:
    if isinstance(value, str):
        return value
    return schema.validate_nested(
        type(value) if type(value) in _KINDS.values() else _kind_of(value), value, info
    )


def _kind_of(table: object) -> type:
    if not isinstance(table, Mapping):
        raise ValueError(f"must be a table or text, not {schema.shown(table)}")
    keys = [str(key) for key in table]
    present = [name for name in _KINDS if name in map(names.fold, keys)]
    if len(present) == 1:
        return _KINDS[present[0]]
    known = [key for kind in _KINDS.values() for key in schema.keys_of(kind)]
    strays = [key for key in keys if not names.find(key, known)]
    hint = f" ({names.unknown('key', strays[0], _KINDS)})" if strays else ""
    raise ValueError(f"a block needs exactly one of the keys {', '.join(present or _KINDS)}{hint}")


# A string names one of the graph's `blocks`.
Block: TypeAlias = Annotated[
    Clip | Clock | Empty | Blend | Space | Masked | Additive | Aim | str,
    GetPydanticSchema(lambda *_: core_schema.with_info_plain_validator_function(_validate_block)),
]


def inputs_of(block: Block) -> Iterator[tuple[Key, Block]]:
    """The blocks that feed this one, each with its key within it."""
    if isinstance(block, Blend):
        yield from ((("blend", index, "play"), each.play) for index, each in enumerate(block.blend))
    for name in ("base", "overlay", "add", "otherwise"):
        if (source := getattr(block, name, None)) is not None:
            yield (name,), source


def expressions_of(block: object) -> Iterator[tuple[Key, Expression]]:
    if isinstance(block, Blend):
        yield from ((("blend", index, "weight"), each.weight) for index, each in enumerate(block.blend))
    for name in ("speed", "x", "y", "weight", "outside", "aim", "swivel"):
        if (expression := getattr(block, name, None)) is not None:
            yield (name,), expression


def choices(clip: str | Sequence[str]) -> Sequence[str]:
    return (clip,) if isinstance(clip, str) else clip
