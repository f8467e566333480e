"""The rows of the flat tables that a graph compiles to, and of each character's state.

A table is an array of the C struct of the same name in `tables.pxd`. Rows refer to each other by
index, where -1 is none, and `first` and `end` are the ends of a range.

A value is one of a character's numbers: a parameter, a constant or the result of a calculation.
A phase counts a clip's passes, so it goes from 0 to 1 in the first, and is negative in the lead-in of a loop.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any, TypeAlias

import numpy as np

from swordplay.core.kernels import KERNELS

MAX_ACTIVE = 8  # states that can fade at once in one branch
MAX_SEGMENTS = 4  # clips that can fade at once on one external clock

PLUS, MINUS, TIMES, OVER, LESS, AT_MOST, EQUAL, UNEQUAL, AND, OR, MIN, MAX, HYPOT = range(13)
EASE, BANDS, DIRECTIONS, NEAREST_DIRECTION, SCALE_WEIGHTS, CADENCE, PACE, DRIFT = range(13, 21)
CLIP, CLOCK, BLEND, MASKED, ADDITIVE, AIM = range(6)  # kinds of node
STARTED, FINISHED, INTERRUPTED, ABANDONED = range(4)  # a transition's events, from its first
SAMPLE, COPY, MIX, ADD, FACE, TURN = range(6)  # the operations of a plan
WHOLE_BODY = 0  # the first mask


@dataclass
class Calculation:
    code: int
    out: int  # a value. EASE keeps its last value in the next one
    left: int
    right: int
    reads: int  # a bit for each parameter that it depends on
    first: int = 0  # a space's points, or its directions
    end: int = 0


@dataclass
class BlendPoint:
    """A clip's place in a blend space."""

    x: float
    y: float
    speed: float  # how far that is from the centre
    seconds: float
    weight: int  # a value


@dataclass
class Direction:
    """The points that lie in one direction, slowest first. Their `x` is their speed."""

    x: float
    y: float
    first: int
    end: int


@dataclass
class Node:
    """A compiled block. A clip shows the time `origin + span * (phase + shift)`."""

    kind: int
    first: int = 0  # its inputs: for MASKED and ADDITIVE, the base and then what goes on it
    end: int = 0
    player: int = -1  # counted from its leaf's first; for CLOCK, the clock
    clip_id: int = 0
    origin: float = 0
    span: float = 0
    shift: float = 0
    first_marker: int = 0
    end_marker: int = 0
    path: int = -1
    mask: int = WHOLE_BODY
    outside: int = 0  # a value
    axis: int = 0  # that AIM turns about
    signals: int = 0  # whether it, or a block that feeds it, is a signalling blend
    reports: int = 0  # the same, for a signalling blend or a clip with markers or root motion


@dataclass
class NodeInput:
    node: int
    weight: int  # a value
    event_id: int = -1  # for becoming the heaviest


@dataclass
class Player:
    """A clock that a state starts on entry. The clips of a space share one.

    One that changes rate, signals or has a clip that reports is watched: it has a `PlayerState`, which
    every step visits. The phase of any other follows from the time when its state was entered.
    """

    rate: int  # a value, in passes a second
    start: float = 0
    loops: int = 0
    event_id: int = -1  # for ending or wrapping
    state: int = -1  # counted from the first of its active state, if it is watched
    steady_rate: float = 0  # if it is not


@dataclass
class MarkerPhase:
    phase: float
    event_id: int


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
    """Where a clip's root motion has got to."""

    time: float
    right: float
    forward: float
    turn: float  # degrees counter-clockwise


@dataclass
class Leaf:
    node: int  # in a side branch, the MASKED or ADDITIVE node that covers the pose beneath
    first_player: int
    players: int
    first_watched: int  # in the table of watched players
    end_watched: int
    lead: int  # the player whose end is the state's
    clocks: int  # a bit for each external clock that it shows
    side_branches: int  # a bit for each side branch that runs while it is active
    first: int  # its automatic transitions, in the table of those
    end: int
    locks: int  # a bit for each of `LOCKS`
    foot_ik: int


@dataclass
class Edge:
    """A compiled transition."""

    fade: float
    leaf: int
    playing: int  # the value of its condition, before the source has ended
    ended: int  # and after
    event_id: int
    uninterruptible: int


@dataclass
class Branch:
    parent: int  # the branch that holds its parent
    default: int  # a leaf
    first_player_state: int
    player_states: int  # for each state
    first_step: int  # of its route


# Each character has its own rows of the rest.


@dataclass
class ValueStatus:
    """Which of a character's values are out of date."""

    ease_time: float  # when the eases last moved
    changed: int  # a bit for each parameter that has been set since they were calculated
    easing: int  # the same, for those with an ease still to move
    recalculated: int  # whether its players have yet to take their rates and weights from new values


@dataclass
class BranchState:
    began: float  # the cross-fade under way
    fade: float  # its seconds, or 0 when there is none
    transition: int
    active: int
    leaf: int
    newest: int  # that plays the leaf
    in_use: int  # a bit for each in use
    step: int  # how many of the route's `steps` have started
    steps: int
    routed: int  # whether the cross-fade is one of them


@dataclass
class ActiveState:
    """One entry into a leaf. A state that is entered again fades in over its older self."""

    weight: float  # when the branch's cross-fade began
    entered: float
    leaf: int
    first_player_state: int


@dataclass
class PlayerState:
    """A watched player's progress in one state."""

    phase: float  # at the time `since`
    since: float
    rate: float
    sent: float  # the phase up to which markers have been sent
    share: float  # of the state's pose, if its clip reports
    node: int  # that clip
    sends_markers: int
    heaviest: int  # a signalling blend's input


@dataclass
class ClockSegment:
    """What an external clock shows: `min(until, time + (now - at) * rate)`."""

    time: float
    at: float
    rate: float
    until: float
    earlier_rate: float  # before `at`
    began: float  # to fade in
    clip_id: int
    path: int


@dataclass
class ExternalClock:
    travelled: float  # the clip time up to which root motion has been collected
    segments: int
    fresh: int  # whether a state that shows it has been entered since its last segment


@dataclass
class Travel:
    """Root motion that has not been collected yet."""

    right: float
    forward: float
    turn: float


@dataclass
class PoseOp:
    """Work on the numbered poses `pose` and `other`."""

    amount: float
    code: int
    pose: int
    other: int  # for SAMPLE, the clip id; for TURN, the axis
    mask: int
    normalises: int  # for MIX, whether it is the last of a blend
    frame: int  # for SAMPLE, the one before the time `amount`


Table: TypeAlias = Any
Plans: TypeAlias = Any  # (rows, operations) of `PoseOp`
Pair: TypeAlias = tuple[float, float]


def table(kind: Any, rows: Sequence[object]) -> Table:
    if KERNELS == "interpreted":  # plain objects are much quicker to read than numpy's records
        return np.array(rows, object)
    return np.array([tuple(vars(row).values()) for row in rows], _layout(kind))


def blank(kind: Any, *shape: int) -> Table:
    return np.zeros(shape, _layout(kind))


def records(array: Table) -> Table:
    """A `blank` table whose rows have attributes in an interpreted kernel too."""
    return array.view((np.record, array.dtype))


def prefetch(first: object, count: int) -> None:
    """In a compiled kernel, start loading `count` items into the processor's cache."""


def prefetch_ahead(item: object, count: int) -> None:
    """The same, for the one item that lies `count` beyond `item`."""


def _row_at(table: Table, row: int, index: int) -> Any:
    return table[row, index]


def _column_at(table: Table, row: int, index: int) -> Any:
    return table[index, row]


# A view of one row here, and a pointer to it in a compiled kernel.
branch_state_at: Callable[[Table, int, int], BranchState] = _row_at
active_state_at: Callable[[Table, int, int], ActiveState] = _column_at
player_state_at: Callable[[Table, int, int], PlayerState] = _column_at
segment_at: Callable[[Table, int, int], ClockSegment] = _column_at
value_at: Callable[[Table, int, int], float] = _column_at
op_at: Callable[[Table, int, int], PoseOp] = _row_at


def _layout(kind: Any) -> np.dtype[np.void]:
    return np.dtype(
        [(field.name, "f8" if field.type is float else "i4") for field in fields(kind)], align=True
    )
