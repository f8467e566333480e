"""The records that IK works on. Each is the C struct of the same name in `block.pxd`.

IK solves a block of characters at once. All but `Leg` and `Finger` are structures of arrays, with a lane
for each character, so that a loop over the lanes compiles to vector instructions.

Unless a field says otherwise, it is in metres and in body space: X right, Y ahead and Z up. A turn about
Z is a pair too, its cosine and sine.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Annotated, Any, TypeAlias

import numpy as np

from swordplay.anim.pose.soa_layout import aligned
from swordplay.core.arrays import Doubles, Doubles2, Doubles3

LANES = 8
_COLUMN = 8 * LANES  # bytes
X, Y, Z, W = range(4)
TOP, MIDDLE, END, LINKS = range(4)  # the joints of a chain, and how many it has
AT_TARGET, AT_POINT = -1, -2  # what a character looks at, if not a slot

Pair: TypeAlias = tuple[float, float]
Vector: TypeAlias = tuple[float, float, float]
Rotation: TypeAlias = tuple[float, float, float, float]  # a quaternion of any length: x, y, z, w
Numbers: TypeAlias = Annotated[Doubles, (LANES,)]
Pairs: TypeAlias = Annotated[Doubles2, (2, LANES)]
Vectors: TypeAlias = Annotated[Doubles2, (3, LANES)]
Components: TypeAlias = Doubles2  # any of the last two, or one joint's rotations


@dataclass
class Leg:
    length: float
    planted: float  # a foot that is lifted less than this is held still
    clear: float  # and one that is lifted this far is free
    ankle_height: float  # when it stands on flat ground
    toes_height: float
    tightest: float  # how far below its hip a lifted ankle stays
    centre_x: float  # of the ankle's stride
    centre_y: float
    bend_x: float  # the way that the knee points
    bend_y: float
    group: int  # its first
    toes: int  # a node, or -1


@dataclass
class Finger:
    """One joint of a finger."""

    node: int
    hand: int
    stances: int  # a bit for each in which that hand holds something


@dataclass
class Body:
    time: Numbers  # of the pose
    place: Vectors  # in the world
    heading: Pairs
    feet: Numbers  # how far foot IK has faded in
    walking: Numbers  # how far the holding of planted feet has
    grip: Numbers
    hips: Numbers  # how far they are raised to follow the ground
    crouch: Numbers  # and lowered for held feet to reach
    mismatch: Pairs  # the recent mean of the turn from the way that the clip walks to the way the body goes
    yaw: Numbers  # radians that the head is turned
    pitch: Numbers
    # The fields above are remembered. The rest are made anew for each pose.
    seconds: Numbers  # since the last pose
    step: Pairs  # how the body has moved since then
    moved: Numbers
    turn: Pairs  # from the body's axes then to its axes now
    height: Numbers
    gaze: Vectors  # in the world, from its eyes to what it looks at; zero if nothing
    standing: Numbers  # the weight of the graph's states that allow foot IK
    stance: Numbers  # the graph's parameter for the kind of weapon in hand
    warp: Pairs  # the turn that is given to each stride
    support: Numbers  # how many feet bore its weight in the last pose
    busiest: Numbers  # the furthest that the clip has moved any foot
    shortfall: Numbers  # the most that the hips are too high for any held foot


@dataclass
class Foot:
    clip_ankle: Pairs  # where the clip has it
    clip_toes: Pairs  # from the ankle
    clip_lift: Numbers  # of the heel or the toes, whichever is lower
    shift: Vectors  # of the ankle from where the clip has it, on flat ground
    toes: Vectors  # from the ankle, as it is shown
    lift: Numbers
    stepping: Numbers  # 1 while it must stay clear of the ground, else 0
    ground: Numbers  # the height in the world of the surface under it
    slope: Pairs  # how fast that rises along the world's X and Y
    # The fields above are remembered. The rest are made anew for each pose.
    new_toes: Vectors  # from the ankle, in the new pose's clip
    pace: Numbers  # how far the clip has moved it over the ground
    held: Numbers  # from 0 when free to 1 when planted
    roll: Pairs  # how the ankle must move for the foot to roll without sliding
    heel_spot: Pairs  # in the world
    toes_spot: Pairs
    heel_surface: Vectors  # the height of the level there, which is -inf over a drop, and its slope
    toes_surface: Vectors


@dataclass
class Chain:
    """Three joints in a row, such as a leg's, and how to turn each with all that hangs on it."""

    joints: Annotated[Doubles3, (LINKS, 3, LANES)]
    turns: Annotated[Doubles3, (LINKS, 4, LANES)]
    active: Numbers  # 0 where the pose stays as it is
    goal: Vectors  # for the end of a limb
    upper: Numbers  # the lengths of a limb's two bones
    lower: Numbers
    reach: Numbers  # how far from its top the end may go


@dataclass
class Grip:
    """A two-handed weapon, and the free hand that is to hold it."""

    origin: Vectors  # of the node that holds the weapon
    axis: Vectors
    point: Vectors  # from the origin to the free hand's place
    palm_axis: Vectors  # as the free hand would have them
    palm_point: Vectors  # from its wrist


BodyRef: TypeAlias = Body  # in a compiled kernel, a pointer that overlaps no other
FootRef: TypeAlias = Foot
ChainRef: TypeAlias = Chain
GripRef: TypeAlias = Grip


@cache
def _layout(kind: Any) -> np.dtype[Any]:
    shapes = [(name, "f8", *hint.__metadata__) for name, hint in kind.__annotations__.items()]
    return np.dtype((np.record, shapes))


def columns_before(kind: Any, field: str) -> int:
    """How many numbers each lane has ahead of a field."""
    layout: Any = _layout(kind)
    return int(layout.fields[field][1]) // _COLUMN


def blocks(kind: Any, count: int) -> Doubles3:
    """(count, columns, LANES) zeros."""
    columns = _layout(kind).itemsize // _COLUMN
    return aligned(count, columns, 2 * LANES).view(np.float64)


def _record_at(kind: Any, array: Doubles3, index: int) -> Any:
    return array[index].reshape(-1).view(_layout(kind))[0]


# A view of one of the `blocks` here, and a pointer to it in a compiled kernel.
body_at: Callable[[Doubles3, int], Body] = partial(_record_at, Body)
foot_at: Callable[[Doubles3, int], Foot] = partial(_record_at, Foot)
chain_at: Callable[[Doubles3, int], Chain] = partial(_record_at, Chain)
grip_at: Callable[[Doubles3, int], Grip] = partial(_record_at, Grip)


def numbers_at(memory: Doubles2, row: int, first: int) -> Doubles:
    return memory[row, first:]


def load_lane(array: Doubles3, index: int, lane: int, numbers: Doubles, count: int) -> None:
    array[index, :count, lane] = numbers[:count]


def save_lane(array: Doubles3, index: int, lane: int, numbers: Doubles, count: int) -> None:
    numbers[:count] = array[index, :count, lane]


def clamp(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)


def towards(value: float, goal: float, most: float) -> float:
    return clamp(goal, value - most, value + most)


def turned(pair: Pair, turn: Pair) -> Pair:
    return pair[0] * turn[0] - pair[1] * turn[1], pair[0] * turn[1] + pair[1] * turn[0]


def turned_back(pair: Pair, turn: Pair) -> Pair:
    return turned(pair, (turn[0], -turn[1]))


def pair_at(pairs: Components, lane: int) -> Pair:
    return pairs[X][lane], pairs[Y][lane]


def set_pair(pairs: Components, lane: int, pair: Pair) -> None:
    pairs[X][lane], pairs[Y][lane] = pair


def vector_at(vectors: Components, lane: int) -> Vector:
    return vectors[X][lane], vectors[Y][lane], vectors[Z][lane]


def set_vector(vectors: Components, lane: int, vector: Vector) -> None:
    vectors[X][lane], vectors[Y][lane], vectors[Z][lane] = vector


def set_rotation(rotations: Components, lane: int, rotation: Rotation) -> None:
    rotations[X][lane], rotations[Y][lane], rotations[Z][lane], rotations[W][lane] = rotation
