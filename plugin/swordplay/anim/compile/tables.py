"""The rows of the flat tables that a graph compiles to, and of each character's memory.

For compiled kernels a table is an array of the C struct of the same name in `tables.pxd`, and for
interpreted ones an array of these objects. Rows refer to each other by index, where -1 is none,
and `first` and `end` are the ends of a range.

A dial is one of a character's numbers: a parameter, a constant or the result of a calculation.
A phase counts a clip's passes, so it goes from 0 to 1 in the first.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any, TypeAlias

import numpy as np

from swordplay.core.kernels import KERNELS

VOICES = 8  # states that can fade at once in one branch
SHOTS = 4  # clips that can fade at once on one outside clock

PLUS, MINUS, TIMES, OVER, LESS, AT_MOST, EQUAL, UNEQUAL, AND, OR, MIN, MAX, HYPOT = range(13)
EASE, BANDS, SPOKES, NEAREST_SPOKE, APPORTION, CADENCE, PACE, DRIFT = range(13, 21)
CLIP, CLOCK, BLEND, MASKED, ADDITIVE, AIM = range(6)  # kinds of node
STARTED, FINISHED, INTERRUPTED, ABANDONED = range(4)  # a transition's notices, from its first
SAMPLE, COPY, MIX, NORMALISE, ADD, FACE, TURN = range(7)  # the steps of a recipe
WHOLE_BODY = 0  # the first mask


@dataclass
class Calculation:
    code: int
    out: int  # a dial. EASE keeps its last value in the next one
    left: int
    right: int
    reads: int  # a bit for each parameter that it depends on
    first: int = 0  # a space's sites, or its spokes
    end: int = 0


@dataclass
class Site:
    """A clip's place in a blend space."""

    x: float
    y: float
    seconds: float
    weight: int  # a dial


@dataclass
class Spoke:
    """The sites that lie in one direction, slowest first. Their `x` is their speed."""

    x: float
    y: float
    first: int
    end: int


@dataclass
class Node:
    """A block. A clip shows the time `origin + span * (phase + shift)`."""

    kind: int
    first: int = 0  # its inputs: for MASKED and ADDITIVE, the base and then what goes on it
    end: int = 0
    player: int = -1  # counted from its leaf's first; for CLOCK, the clock
    reel: int = 0
    origin: float = 0
    span: float = 0
    shift: float = 0
    first_cue: int = 0
    end_cue: int = 0
    path: int = -1
    mask: int = WHOLE_BODY
    outside: int = 0  # a dial
    axis: int = 0  # that AIM turns about
    watched: int = 0  # whether it, or a block that feeds it, is a signalling blend


@dataclass
class Inlet:
    node: int
    weight: int  # a dial
    notice: int = -1  # for becoming the heaviest


@dataclass
class Player:
    """A clock that a state starts on entry. The clips of a space share one."""

    rate: int  # a dial, in passes a second
    start: float = 0
    loops: int = 0
    notice: int = -1  # for ending or wrapping


@dataclass
class Cue:
    phase: float
    notice: int


@dataclass
class Span:
    """A mask's joints, or a path's waypoints."""

    first: int
    end: int


@dataclass
class Joint:
    lane: int
    parent: int
    share: float


@dataclass
class Waypoint:
    time: float
    right: float
    forward: float


@dataclass
class Leaf:
    node: int  # in a side branch, the MASKED or ADDITIVE node that covers the pose beneath
    first_player: int
    players: int
    lead: int  # the player whose end is the state's
    clocks: int  # a bit for each outside clock that it shows
    guests: int  # a bit for each side branch that runs while it is active
    first: int  # its automatic transitions, in the table of those
    end: int


@dataclass
class Edge:
    """A transition."""

    fade: float
    leaf: int
    playing: int  # the dial of its condition, before the source has ended
    ended: int  # and after
    notice: int
    uninterruptible: int


@dataclass
class Layer:
    """A branch."""

    host: int  # the branch that holds its parent
    default: int  # a leaf
    first_cell: int
    cells: int  # for each voice
    first_step: int  # of its route


# Each character has its own rows of the rest.


@dataclass
class Panel:
    """When a character's dials were last calculated."""

    beat: float
    changed: int  # a bit for each parameter that has been set since
    stirred: int  # the same, for those with an ease still to move


@dataclass
class Branch:
    began: float  # the cross-fade under way
    fade: float  # its seconds, or 0 when there is none
    transition: int
    active: int
    leaf: int
    voice: int  # that plays the leaf
    voices: int  # a bit for each in use
    step: int  # how many of the route's `steps` have started
    steps: int
    routed: int  # whether the cross-fade is one of them
    fired: int  # whether an automatic transition has fired in this update
    replanned: int  # whether the route has been replanned in this update


@dataclass
class Voice:
    """One entry into a leaf. A state that is entered again fades in over its older self."""

    weight: float  # when the branch's cross-fade began
    entered: float
    leaf: int
    first_cell: int


@dataclass
class Cell:
    """A player's progress in one voice."""

    phase: float  # at the time `since`
    since: float
    rate: float
    heard: float  # the phase up to which cues have been sent
    share: float  # of the state's pose
    node: int  # the clip that has that share
    audible: int
    heaviest: int  # a signalling blend's inlet


@dataclass
class Shot:
    """What an outside clock shows: `min(until, time + (now - at) * rate)`."""

    time: float
    at: float
    rate: float
    until: float
    earlier_rate: float  # before `at`
    began: float  # to fade in
    reel: int
    path: int


@dataclass
class Screen:
    """An outside clock."""

    travelled: float  # the clip time up to which root motion has been collected
    shots: int
    fresh: int  # whether a state that shows it has been entered since its last shot


@dataclass
class Step:
    """Work on the numbered poses `pose` and `other`."""

    amount: float
    code: int
    pose: int
    other: int  # for SAMPLE, the reel; for TURN, the axis
    mask: int


Table: TypeAlias = Any
Pair: TypeAlias = tuple[float, float]


def table(kind: Any, rows: Sequence[object]) -> Table:
    if KERNELS == "interpreted":
        return np.array(rows, object)
    return np.array([tuple(vars(row).values()) for row in rows], _layout(kind))


def blank(kind: Any, *shape: int) -> Table:
    if KERNELS == "interpreted":
        return table(kind, [kind(*[0] * len(fields(kind))) for _ in np.ndindex(shape)]).reshape(shape)
    return np.zeros(shape, _layout(kind))


def _row_at(table: Table, row: int, index: int) -> Any:
    return table[row, index]


# A view of one row here, and a pointer to it in a compiled kernel.
branch_at: Callable[[Table, int, int], Branch] = _row_at
voice_at: Callable[[Table, int, int], Voice] = _row_at
cell_at: Callable[[Table, int, int], Cell] = _row_at
shot_at: Callable[[Table, int, int], Shot] = _row_at


def _layout(kind: Any) -> np.dtype[np.void]:
    return np.dtype(
        [(field.name, "f8" if field.type is float else "i4") for field in fields(kind)], align=True
    )
