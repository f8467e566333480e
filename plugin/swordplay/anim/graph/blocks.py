"""The blocks that make a state's pose. In a file, a block is a table whose first field names its kind."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Literal, TypeAlias

from swordplay.anim.graph.conform import Between
from swordplay.config.document import Key

Expression: TypeAlias = float | str  # a number, or a formula over parameters such as "1 - speed / 2"
Seconds: TypeAlias = Annotated[float, Between(0, 3600)]
Fraction: TypeAlias = Annotated[float, Between(0, 1)]
Weight: TypeAlias = Annotated[float, Between(0)] | str


@dataclass(frozen=True)
class Clip:
    """Plays a clip, named by its role or its own name. Of several, it takes the first that there is."""

    clip: str | Sequence[str]
    _: KW_ONLY
    speed: Expression = 1.0  # a negative number plays it backwards
    loop: bool = True  # otherwise it holds its last frame
    start: Fraction = 0.0  # of its length
    signal: str | None = None  # sent when it ends or wraps
    markers: bool = True  # whether it sends them
    delta: bool = False  # play its difference from a reference pose
    reference: str | None = None  # the clip that holds that pose; by default this one
    reference_time: Seconds = 0.0
    otherwise: Block | None = None  # for a character that has none of the clips


@dataclass(frozen=True)
class Clock:
    """Shows the clip and time that the game sets, as with `Animator.set_clock`. It sends no markers."""

    clock: str
    _: KW_ONLY
    fade: Seconds = 0.08  # hides a jump in time or a change of clip


@dataclass(frozen=True)
class Empty:
    """The rest pose, or the delta that changes nothing."""

    empty: Literal["pose", "delta"] = "pose"


@dataclass(frozen=True)
class Input:
    play: Block
    weight: Weight = 1.0
    name: str | None = None  # that a signal reports; by default its clip's, its block's or its index


@dataclass(frozen=True)
class Blend:
    """Mixes its inputs by their weights, scaled to sum to 1."""

    blend: Sequence[Input]
    _: KW_ONLY
    signal: str | None = None  # sent when another input becomes the heaviest


@dataclass(frozen=True)
class Point:
    clip: str | Sequence[str]
    at: float | tuple[float, float]


@dataclass(frozen=True)
class Space:
    """Mixes the looping clips nearest to `x`, or to `x` and `y`, and keeps them in phase."""

    space: Sequence[Point]
    x: Expression
    y: Expression | None = None
    _: KW_ONLY
    ground: bool = False  # the axes are m/s right and forward, or forward alone, and playback follows them
    speed: Expression = 1.0
    ease: Annotated[float, Between(0.01)] | None = None  # the most that a weight changes in a second
    swivel: Expression = 0.0  # degrees that the hips may turn, to step the way that the body goes
    signal: str | None = None


@dataclass(frozen=True)
class Masked:
    """Blends `overlay` over `base`, joint by joint."""

    overlay: Block
    base: Block
    mask: str | None = None
    _: KW_ONLY
    weight: Weight = 1.0
    outside: Weight = 0.0  # how far it also covers what the mask leaves out
    mesh_space: bool = False  # masked joints face as they do in `overlay`, however `base` turns their parents


@dataclass(frozen=True)
class Additive:
    """Applies the delta `add` to `base`."""

    add: Block
    base: Block
    mask: str | None = None
    _: KW_ONLY
    weight: Weight = 1.0


@dataclass(frozen=True)
class Aim:
    """Turns `base` by `aim` degrees, shared among `joints`: it pitches up, rolls right or yaws left."""

    aim: Expression
    base: Block
    joints: Mapping[str, Annotated[float, Between(0)]] = field(
        default_factory=lambda: {"spine": 1.0, "chest": 1.0}
    )
    axis: Literal["pitch", "roll", "yaw"] = "pitch"


# A string names one of the graph's `blocks`.
Block: TypeAlias = Clip | Clock | Empty | Blend | Space | Masked | Additive | Aim | str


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
