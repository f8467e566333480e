"""What gives a graph its structure: states, the transitions between them, and masks."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Literal

from swordplay.anim.graph.blocks import Block, Fraction, Seconds, Weight
from swordplay.anim.graph.conform import Between

ROOT = "root"  # the state above all others


@dataclass(frozen=True)
class State:
    """Plays a block, or else its active child. In a side branch, a state with neither shows nothing."""

    play: Block | None = None
    _: KW_ONLY
    parent: str = ROOT
    default: str | None = None  # the child that it enters; by default the first
    detached: bool = False  # the top of a side branch, which runs while its parent is active
    # How a state in a side branch covers the pose beneath it. Each is inherited; see `Masked`.
    mask: str | None = None
    weight: Weight | None = None
    outside: Weight | None = None
    mesh_space: bool | None = None


@dataclass(frozen=True)
class Transition:
    source: str
    target: str
    _: KW_ONLY
    request: str | None = None
    when: str | None = None  # a condition; with no request, the transition fires by itself
    fade: Seconds = 0.0
    weight: Annotated[float, Between(0)] = 1.0  # its cost in a route
    signal: str | None = None
    uninterruptible: bool = False
    direct: bool = False  # no route leads to it or through it: it starts only from its source
    silent: bool = False  # it sends no events


@dataclass(frozen=True)
class Mask:
    """A weight for each joint. Those that it does not list have none."""

    joints: Mapping[str, Fraction] = field(default_factory=dict)
    _: KW_ONLY
    descendants: bool = True  # an unlisted joint takes its parent's weight
    feather: Annotated[float, Between(0, 100)] = 0  # the weight builds up over this many more joints
    like: str | None = None  # one of the character's masks to start from, such as "upper"
    invert: bool = False
    only: Sequence[Literal["translation", "rotation", "scale"]] = ("translation", "rotation", "scale")
