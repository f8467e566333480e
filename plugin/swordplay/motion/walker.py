"""All that movement knows of one body, as a row of plain numbers.

The rows of a world lie in one array of bytes, which is all that a snapshot has to copy. Compiled
kernels see a row as the C struct of the same name in `walker.pxd`, and Python sees it through
`ctypes`. Write `walker.route.aim` in full: in C, `route = walker.route` would make a copy.

Lengths are metres, times are seconds and angles are degrees. A slot or a polygon of -1 is none.
"""

import ctypes
from typing import Any, TypeAlias, TypeVar, cast

from swordplay.core.arrays import Bytes2, Doubles2

NAVMESH, WATER, AIR, LINK, BALLISTIC, OFF_MESH, FELL_OUT, DRIVEN = range(8)  # modes; the first 3 are `Medium`
IDLE, MANUAL, TRAVEL, CHASE = range(4)  # kinds of order
NO_REPORT, WANTS_PATH, AT_END, JOINED, OCCUPIED, BLOCKED, STUCK = range(7)  # what a trip has to report
NO_CHANGE, FALLING, LANDED, CLIMBED, LOST, REJOINED, LEFT_LEVEL, SURVIVED = range(8)  # and a flight
MOST_NEIGHBOURS = 12

_Row = TypeVar("_Row")
_C_TYPES = {
    float: ctypes.c_double,
    int: ctypes.c_int,
    bool: ctypes.c_bool,
    list[int]: ctypes.c_int * MOST_NEIGHBOURS,
}


def _struct(row: type[_Row]) -> type[_Row]:
    fields = [(name, _C_TYPES.get(kind, kind)) for name, kind in row.__annotations__.items()]
    return cast(type[_Row], type(row.__name__, (ctypes.Structure,), {"_fields_": fields, "__slots__": ()}))


@_struct
class Traits:
    """What the body can do."""

    speed: float  # m/s, before `Bodies.speed_factor`
    turn_speed: float  # degrees a second
    smooth: bool
    swims: bool
    flies: bool
    sidesteps: bool  # this and `backs` say which evasions it can animate
    backs: bool
    can_fall: bool


@_struct
class Footing:
    ground: float  # the height of what is beneath it
    float_level: float  # the highest that a swimmer's feet rise here
    submerged: float  # of its height
    polygon: int


@_struct
class Intent:
    """What its order asks for in this tick."""

    x: float  # a unit direction
    y: float
    speed: float  # m/s along it
    rise: float  # m/s upwards
    facing: float
    horizon: float  # how far ahead in time it avoids others
    corner_distance: float  # to the point that the direction leads to
    faces: bool  # whether it looks along `facing` instead of where it goes
    avoids: bool
    uses_lanes: bool


@_struct
class Wanted:
    """What steering hands to the body's mode."""

    x: float  # m/s
    y: float
    z: float
    heading: float
    last_x: float  # the velocity before root motion, pushes and giving way were added
    last_y: float
    shared_x: float  # the same for the tick before, which is what neighbours expect of it
    shared_y: float
    lean: float  # how far it turns into a swerve, from -1 to 1
    lean_goal: float
    pivoting: bool


@_struct
class Nearby:
    """Its neighbours, and how it avoids them."""

    swerve: float  # the tangent of half the angle to the left, which saves trigonometry
    swerve_goal: float
    look_at: float  # when it next lists its neighbours
    look_reach: float
    drift: float  # how far it has moved since the last look
    scattered: float  # seconds for which it has been leaving a heap of bodies, or 0
    scatter_x: float  # m/s at which it leaves
    scatter_y: float
    count: int
    close: int  # how many of them it might touch before the next look
    blocker: int  # the slot of a standing body that holds it up
    held: bool  # whether it gave way in this tick
    sampled: bool  # whether there were too many to look at them all
    scattering: bool
    slots: list[int]  # nearest first


@_struct
class Lane:
    course_x: float  # the unit direction of the next few metres of its route, or of a step aside
    course_y: float
    stream_at: float  # when somebody last met a stream that came the other way
    right_of_way: float
    pressure: float  # the right of way of whomever it backs away from


@_struct
class Post:
    """Where a trip ended."""

    arrived: bool
    returning: bool
    lined_up: bool  # whether it has stepped all the way to a wall, and should be left there
    stepping: float  # seconds left of stepping aside
    waiting: float  # and of staying there
    rest_distance: float  # from the end of its route


@_struct
class Order:
    kind: int
    report: int
    review_in: float  # seconds until its next reaction tick
    step_left: float  # seconds of a timed step, which goes before the order
    step_right: float
    step_forward: float
    right: float  # the input of a MANUAL order
    forward: float
    goal_x: float
    goal_y: float
    goal_z: float
    tolerance: float
    pace: float  # of the top speed
    early: float  # seconds before the tick's end at which it arrived


@_struct
class Plan:
    """How its route came about, and whether that still holds."""

    made: bool
    doubted: bool  # the mesh, or its place on it, has changed since
    wants_path: bool
    queued: bool  # for a search
    in_view: bool  # it goes straight, with no search
    obstructed: bool  # an immovable body has held it up since the last search
    ends_at_goal: bool
    ends_short: bool  # with neither, the route ends at a link or at the planning range
    fell_short: bool
    snagged: bool  # a wall has held it up since the last search
    goal_x: float  # the destination that it was made for
    goal_y: float
    goal_z: float


@_struct
class Route:
    """Its waypoints are `count` rows of `Crowd.waypoints`, from `first`. Indexes count from there."""

    first: int
    room: int  # how many rows belong to this slot
    count: int
    next: int  # the first waypoint that is not yet dropped
    aim: int  # the waypoint that it steers for
    detour: int  # waypoints before this one lead round bodies, so their corners are not cut
    exact: bool  # it goes through the very corners that the search found, because it snagged
    aim_x: float
    aim_y: float
    aim_z: float
    end_x: float  # of its latest route
    end_y: float


@_struct
class Progress:
    """Stuck detection. Progress is distance won towards the next waypoint."""

    steering: bool  # whether it made for the route's aim in this tick
    attempt: int  # eighths of a turn clockwise from forward, of the latest evasion
    evading: float  # seconds left
    stalled: float  # seconds
    setback: float  # how much farther from the aim the game has put it since the last tick
    distance: float  # to the aim, before the move
    net: float  # progress since the stall began
    lost: float  # how far it has gone backwards and not yet won back
    delay: float  # seconds of poor progress, which good progress wears off
    advanced_at: float  # when it, or the queue ahead of it, last won new ground
    queued_at: float  # the same, for those that it waits behind
    shortest: float  # the least that was left of the route at any evasion
    futile: float  # evasions that progress has not made up for
    evasion_right: float
    evasion_forward: float


@_struct
class Pursuit:
    gap: float  # to keep between the bodies
    bearing: float  # the heading from the target to the place beside it
    bearing_rest: float  # seconds for which a place that proved blocked is not tried
    slack: float  # how far that place may drift before it follows
    error: float  # its distance from where it wants to stand
    has_bearing: bool
    settled: bool
    checked: bool  # whether `settled` has been worked out since the last reaction tick


@_struct
class Flight:
    """Pushes, and all that happens off the navmesh."""

    change: int  # what there is to report
    taking_off: bool  # it has yet to take up the speed of its legs
    descending: bool
    sliding: bool  # down something too steep to stand on
    returning: bool  # it is off the navmesh, and on its way to `end`
    climbing: bool  # over whatever blocks that way
    push_x: float  # m/s that friction takes away
    push_y: float
    run_x: float  # m/s that it took off with, which its legs stop on landing
    run_y: float
    rise: float  # m/s
    top: float  # the greatest height of this flight
    early: float  # seconds before the tick's end at which it landed
    grace: float  # seconds left in which it may still jump, after walking off a ledge
    jump_height: float  # of a jump that was asked for in the air
    jump_asked_at: float
    start_x: float  # where it left the navmesh
    start_y: float
    start_z: float
    end_x: float  # where a link, or its way back, leads
    end_y: float
    end_z: float
    arc: float  # how far it may rise on the way: above the straight line, or above `end`
    duration: float  # seconds that a link takes, or that are left for the way back
    done: float  # of a link


@_struct
class Tracking:
    """The measured motion of a driven body."""

    moved_x: float  # since the last tick
    moved_y: float
    moved_z: float
    turned: float
    velocity_z: float  # m/s
    still_for: float  # seconds since it last moved
    interval: float  # seconds between its last two moves
    falling_for: float  # seconds for which it has gained speed downwards


@_struct
class Gait:
    """Its motion in its own frame, steadied, for the feet to show."""

    right: float  # m/s
    forward: float
    turn: float  # degrees a second


@_struct
class Walker:
    # What neighbours read comes first, to share a cache line.
    x: float
    y: float
    z: float
    radius: float
    height: float
    velocity_x: float  # m/s that it really moved at
    velocity_y: float
    squeeze: float  # how much of their radii it and its neighbours may overlap by, in a jam
    slot: int
    solid: bool
    immovable: bool  # others may not shoulder it aside
    may_overlap: bool  # it has moved since it was last parted from others
    present: bool  # False in an empty slot

    target: int  # slots: whom it chases, whom it turns to, and whom it fights
    faced: int
    opponent: int
    mode: int
    locked: bool  # it can neither walk nor turn
    at_rest: bool
    max_speed: float  # m/s, with `Bodies.speed_factor`
    heading: float
    ahead_x: float  # the heading as a unit direction
    ahead_y: float
    turned: float  # in this tick
    from_x: float  # where this tick began
    from_y: float
    from_z: float

    intent: Intent
    wanted: Wanted
    nearby: Nearby
    post: Post
    order: Order
    plan: Plan
    progress: Progress
    route: Route
    lane: Lane
    pursuit: Pursuit
    traits: Traits
    footing: Footing
    gait: Gait
    flight: Flight
    tracking: Tracking


Walkers: TypeAlias = list[Walker]  # by slot; for a compiled kernel, a pointer to the first

ROW_SIZE = ctypes.sizeof(cast(Any, Walker))  # bytes


def walkers_in(rows: Bytes2) -> Walkers:
    """Views of the rows of an array that is (slots, ROW_SIZE)."""
    return list((cast(Any, Walker) * len(rows)).from_buffer(rows))


def walker_at(walkers: Walkers, slot: int) -> Walker:
    return walkers[slot]


def prefetch_walker(walkers: Walkers, slot: int) -> None:
    """A compiled kernel starts loading the part of a row that every tick uses."""


def prefetch_target(walkers: Walkers, waypoints: Doubles2, slot: int) -> None:
    """The same for what a chaser reads of its target, and for its route."""


def walker_from(row: bytes) -> Walker:
    return cast(Walker, cast(Any, Walker).from_buffer_copy(row))
