"""What gives a graph its structure: states, the transitions between them, and masks."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Literal, TypeAlias, get_args

from pydantic import StrictFloat

from swordplay.anim.graph.blocks import Block, Expression, Weight
from swordplay.anim.graph.schema import (
    ANY_CASE,
    AS_TUPLE,
    Definition,
    Flag,
    Fraction,
    NonNegative,
    Number,
    Seconds,
    Text,
    between,
)

ROOT = "root"  # the state above all others

Lock: TypeAlias = Literal["move", "act"]
LOCKS: tuple[Lock, ...] = get_args(Lock)
Channel: TypeAlias = Literal["translation", "rotation", "scale"]


@dataclass(frozen=True)
class State(Definition):
    """Plays a block, or else its active child. In a side branch, a state with neither shows nothing."""

    play: Block | None = None
    _: KW_ONLY
    parent: Text = ROOT
    default: Text | None = None  # the child that it enters; by default the first
    detached: Flag = False  # the top of a side branch, which runs while its parent is active
    # What a fighter cannot do while this state, or any state within it, is active.
    locks: Annotated[Sequence[Annotated[Lock, ANY_CASE]], AS_TUPLE] = ()
    foot_ik: Flag | None = None  # false where the feet are off the ground; inherited
    # How a state in a side branch covers the pose beneath it. Each is inherited; see `Masked`.
    mask: Text | None = None
    weight: Weight | None = None
    outside: Weight | None = None
    mesh_space: Flag | None = None


@dataclass(frozen=True)
class Transition(Definition):
    """A way from one state to another, which a request or a condition starts."""

    source: Text
    target: Text
    _: KW_ONLY
    request: Text | None = None
    when: Text | None = None  # a condition; with no request, the transition fires by itself
    fade: Seconds = 0.0
    weight: NonNegative = 1.0  # its cost in a route
    signal: Text | None = None
    uninterruptible: Flag = False
    direct: Flag = False  # no route leads to it or through it: it starts only from its source
    silent: Flag = False  # it sends no events
    replaceable: Flag = False  # a graph that extends this one and uses the same request leaves it out


@dataclass(frozen=True)
class Mask(Definition):
    """A weight for each joint. Those that it does not list have none."""

    joints: Mapping[str, Fraction] = field(default_factory=dict)
    _: KW_ONLY
    descendants: Flag = True  # an unlisted joint takes its parent's weight
    feather: Annotated[StrictFloat, between(0, 100)] = 0  # the weight builds up over this many more joints
    like: Text | None = None  # one of the character's masks to start from, such as "upper"
    invert: Flag = False
    only: Annotated[Sequence[Annotated[Channel, ANY_CASE]], AS_TUPLE] = get_args(Channel)


@dataclass(frozen=True)
class Contents(Definition):
    """What one file or one call declares."""

    states: Mapping[str, State] = field(default_factory=dict)
    transitions: Sequence[Transition] = ()
    parameters: Mapping[str, Number | Flag] = field(default_factory=dict)
    formulas: Mapping[str, Expression] = field(default_factory=dict)
    blocks: Mapping[str, Block] = field(default_factory=dict)
    masks: Mapping[str, Mask] = field(default_factory=dict)
