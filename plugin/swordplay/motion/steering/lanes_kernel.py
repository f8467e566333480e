"""Lanes for streams that meet between walls, where dodging alone ends in a jam.

Walkers keep to their right half of a passage. Of two that block each other, the one with less right
of way backs off, and so does whoever stands behind it, which is priority inheritance.
Right of way comes from where a walker stands, so all agree on it. Where wide bodies leave no room for
that, they squeeze past each other a little, as people do by turning their shoulders.
"""

import cython

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.motion.collider_kernel import Collider
    from swordplay.motion.walker import Walker, Walkers, walker_at

MEMORY = cython.declare(cython.double, 1.5)  # seconds for which a stream is remembered
WIDEST = cython.declare(cython.double, 6.0)  # metres to the farther wall of a passage
IN_A_PASSAGE = cython.declare(cython.double, 10.0)  # right of way over those in the open, who have 0
IN_SINGLE_FILE = cython.declare(cython.double, 20.0)
STEP = cython.declare(cython.double, 0.12)  # seconds of stepping aside for each request
WAIT = cython.declare(cython.double, 0.25)  # seconds before stepping back
JAMMED = cython.declare(cython.double, 1.0)  # seconds of delay in a passage
SIDEWAYS = cython.declare(cython.double, 0.2)  # of the radii by which bodies then overlap to pass
BACK_RIGHT = cython.declare(cython.double, -2.4)  # the swerve of 135°


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def wall_beside(walker: Walker, collider: Collider, guide: Walker, side: cython.double) -> cython.double:
    """Metres from a walker to the wall on the right (1) or left (-1) of the course of `guide`."""
    east, north = side * WIDEST * guide.lane.course_y, -side * WIDEST * guide.lane.course_x
    return WIDEST * collider.clearance(walker, walker.x + east, walker.y + north, collider.barred)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def ahead_of(walker: Walker, other: Walker) -> cython.double:
    """Metres along a walker's course to `other`."""
    return (other.x - walker.x) * walker.lane.course_x + (other.y - walker.y) * walker.lane.course_y


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def right_of(walker: Walker, other: Walker) -> cython.double:
    return (other.x - walker.x) * walker.lane.course_y - (other.y - walker.y) * walker.lane.course_x


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def agreement(walker: Walker, other: Walker) -> cython.double:
    """1 if their courses are the same, and -1 if they are opposite."""
    return walker.lane.course_x * other.lane.course_x + walker.lane.course_y * other.lane.course_y


def shares_destination(walker: Walker, other: Walker) -> cython.bint:
    """Whether `other` has ended a trip to the very place that this walker is bound for."""
    if not other.post.arrived:
        return False
    apart = (other.route.end_x - walker.route.end_x) ** 2 + (other.route.end_y - walker.route.end_y) ** 2
    return apart < 0.25 * walker.radius**2


def choose_lane(walker: Walker, walkers: Walkers, colliders: list, now: cython.double) -> cython.bint:  # type: ignore[type-arg]
    """Choose the swerve of a walker that meets a stream. False if it is free to choose its own."""
    notice_streams(walker, walkers, now)
    if walker.progress.delay > 0:
        ask_for_room(walker, walkers, colliders)
    walker.lane.right_of_way = walker.lane.pressure = 0.0
    if now - walker.lane.stream_at > MEMORY:
        return False
    collider: Collider = colliders[walker.slot]
    off_lane = find_lane(walker, collider)
    jammed: cython.bint = walker.progress.delay > JAMMED and walker.nearby.close > 1
    if jammed and walker.lane.right_of_way > 0 and not collider.version_1:
        walker.squeeze = max(walker.squeeze, SIDEWAYS)
    side = take_pressure(walker, walkers)
    if walker.lane.pressure > 0:
        walker.nearby.swerve_goal = BACK_RIGHT * side
    elif walker.lane.right_of_way > 0:
        walker.nearby.swerve_goal = -min(max(off_lane, 0.0), 0.6)
    return walker.lane.pressure > 0 or walker.lane.right_of_way > 0


def ask_for_room(walker: Walker, walkers: Walkers, colliders: list) -> None:  # type: ignore[type-arg]
    """Have those who have arrived in a walker's way step aside, and keep aside while it is near."""
    index: cython.int
    for index in range(walker.nearby.close):
        other = walker_at(walkers, walker.nearby.slots[index])
        if not other.post.arrived or shares_destination(walker, other):
            continue
        ahead, aside, touching = (
            ahead_of(walker, other),
            right_of(walker, other),
            walker.radius + other.radius,
        )
        if -touching < ahead and fabs(aside) < touching + 0.3:
            other.post.waiting = WAIT
        if 0 < ahead < touching + 0.6 and fabs(aside) < touching and other.post.stepping < STEP - 0.09:
            side = roomier_side(other, cython.cast(Collider, colliders[other.slot]), walker, aside)
            other.lane.course_x, other.lane.course_y = (
                side * walker.lane.course_y,
                -side * walker.lane.course_x,
            )
            other.post.stepping = STEP


def roomier_side(stander: Walker, collider: Collider, passer: Walker, aside: cython.double) -> cython.double:
    """1 for the passer's right, -1 for its left. In a passage, standers line the nearer wall."""
    right, left = wall_beside(stander, collider, passer, 1.0), wall_beside(stander, collider, passer, -1.0)
    stander.post.lined_up = min(left, right) < 0.15 and left + right > 4 * passer.radius
    if max(left, right) < WIDEST:
        return 1.0 if right < left else -1.0
    return 1.0 if aside > 0 else -1.0


def notice_streams(walker: Walker, walkers: Walkers, now: cython.double) -> None:
    """Notice a stream that comes the other way, or learn of one from those ahead."""
    oncoming: cython.int = 0
    index: cython.int
    for index in range(walker.nearby.count):
        other = walker_at(walkers, walker.nearby.slots[index])
        if not other.intent.uses_lanes or ahead_of(walker, other) <= 0:
            continue
        if agreement(walker, other) < -0.5:
            oncoming += 1
            if walker.lane.pressure == 0 and walker.progress.delay > 0:  # it waits for them as in a queue
                walker.progress.queued_at = max(walker.progress.queued_at, other.progress.advanced_at)
        elif agreement(walker, other) > 0.5:
            walker.lane.stream_at = max(walker.lane.stream_at, other.lane.stream_at)
    held_up: cython.bint = walker.progress.delay > 0.2 or now - walker.lane.stream_at < MEMORY
    if oncoming >= 3 or (oncoming > 0 and held_up):
        walker.lane.stream_at = now


def find_lane(walker: Walker, collider: Collider) -> cython.double:
    """Set its right of way from the walls beside it. Returns the metres to its lane on the right."""
    right, left = wall_beside(walker, collider, walker, 1.0), wall_beside(walker, collider, walker, -1.0)
    if max(left, right) >= WIDEST:
        return 0.0
    if left + right < 2 * walker.radius:  # any rule will do that opposite directions agree on
        walker.lane.right_of_way = IN_SINGLE_FILE + 0.9 * walker.lane.course_x + 0.4 * walker.lane.course_y
        return 0.0
    off_middle = 0.5 * (left - right)
    walker.lane.right_of_way = IN_A_PASSAGE + min(max(off_middle / walker.radius, -9.0), 1.0)
    return min(walker.radius + 0.3 - off_middle, right + 0.1)


def take_pressure(walker: Walker, walkers: Walkers) -> cython.double:
    """Take on the strongest claim to its place that beats its own. Returns the side to leave by."""
    side = 1.0  # right
    index: cython.int
    for index in range(walker.nearby.close):
        other = walker_at(walkers, walker.nearby.slots[index])
        aside, touching = right_of(walker, other), walker.radius + other.radius
        if not other.intent.uses_lanes or ahead_of(walker, other) <= 0 or fabs(aside) >= touching:
            continue
        if sqrt((other.x - walker.x) ** 2 + (other.y - walker.y) ** 2) > touching + 0.4:
            continue
        if agreement(walker, other) > 0:
            claim = other.lane.pressure
        else:
            claim = 0.0 if other.lane.pressure > 0 else other.lane.right_of_way
        if claim > max(walker.lane.right_of_way, walker.lane.pressure):
            walker.lane.pressure = claim
            side = -1.0 if walker.lane.right_of_way == 0 and aside > 0.5 * touching else 1.0
    return side
