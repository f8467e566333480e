"""Keeps the feet of a walking body from sliding: a foot moves over the ground only while it is clear of it.

A foot near the ground is held where it came down. One that has to move is first lifted, even if its clip
drags it, and then catches up with the clip. Speeds in the constants are shares of the body's, and
distances are shares of the leg's length. The ground counts as flat here; `feet_kernel` adds its shape.
"""

from __future__ import annotations

import cython

if not cython.compiled:
    from math import copysign, fabs, sqrt

    from swordplay.anim.ik.block import (
        END,
        TOP,
        BodyRef,
        ChainRef,
        FootRef,
        Leg,
        Pair,
        Vector,
        Z,
        clamp,
        pair_at,
        set_pair,
        set_vector,
        turned,
        turned_back,
        vector_at,
    )
    from swordplay.anim.pose.soa_layout import Vectorised

TINY = cython.declare(cython.double, 1e-12)
STILL = cython.declare(cython.double, 0.05)  # m/s; the feet of a slower body settle into its stance
GLIDING = cython.declare(cython.double, 0.1)  # a body whose clip moves no foot this fast is being pushed
TAKE_HOLD = cython.declare(cython.double, 0.03)  # seconds
LET_GO = cython.declare(cython.double, 0.2)  # seconds
SWINGING = cython.declare(cython.double, 1.05)  # a foot that its clip moves this fast takes a step
LANDING = cython.declare(cython.double, 0.25)  # it may land before its clip does, once that is this slow
STRAYED = cython.declare(cython.double, 0.6)  # a foot that is held this far from its clip takes a step too
REJOINED = cython.declare(cython.double, 0.15)  # and does not land until it is this near
RUNNING = cython.declare(cython.double, 4.9)  # m/s^2; speed squared over leg length where a run begins
BRISK = cython.declare(cython.double, 0.4)  # how fast a foot is lifted, lowered or brought back to its clip
SLOWEST = cython.declare(cython.double, 1)  # m/s that are added to the body's speed for that
SETTLING = cython.declare(cython.double, 0.1)  # how fast a planted foot that its clip floats is lowered
ROLLING = cython.declare(cython.double, 0.04)  # how fast a planted foot's toes may move against its ankle
UNROLLING = cython.declare(cython.double, 0.2)  # and how fast a free one's return to its clip
FLAT = cython.declare(cython.double, 0.25)  # of the height of a planted foot; one that tips less is flat
DEEPEST_CROUCH = cython.declare(cython.double, 0.12)
CROUCHING = cython.declare(cython.double, 0.2)  # how fast the hips sink
RISING = cython.declare(cython.double, 0.015)  # and rise, which is slow so that they do not bob
MEMORY = cython.declare(cython.double, 2)  # of planted travel, over which a stride's direction is judged
TOLERANCE = cython.declare(cython.double, 0.2)  # the tangent of the error in it that is left uncorrected
DOUBT = cython.declare(cython.double, 0.1)  # the weight of the guess that there is no error


def length(x: cython.double, y: cython.double) -> cython.double:
    return sqrt(x * x + y * y)


def contact(leg: Leg, lift: cython.double) -> cython.double:
    return clamp((leg.clear - lift) * (1 / (leg.clear - leg.planted)), 0, 1)


def tip(leg: Leg, toes_z: cython.double) -> cython.double:
    """How much further the toes are lifted than the heel."""
    return toes_z + leg.ankle_height - leg.toes_height


def warp_shift(body: BodyRef, leg: Leg, ankle: Pair, lane: cython.Py_ssize_t) -> Pair:
    """How an ankle moves when its stride is turned about its centre."""
    x, y = ankle[0] - leg.centre_x, ankle[1] - leg.centre_y
    warped: Pair = turned((x, y), pair_at(body.warp, lane))
    return body.walking[lane] * (warped[0] - x), body.walking[lane] * (warped[1] - y)


def begin_planting(body: BodyRef, count: cython.Py_ssize_t) -> Vectorised:
    """Turn the strides of a clip that walks another way than the body goes, as when a wolf sidesteps."""
    lane: cython.Py_ssize_t
    for lane in range(count):
        along, across = pair_at(body.mismatch, lane)
        along, across = along + DOUBT, copysign(max(fabs(across) - TOLERANCE * along, 0), across)
        scale: cython.double = 1 / length(along, across)
        set_pair(body.warp, lane, (scale * along, scale * across))
        body.support[lane] = body.busiest[lane] = body.shortfall[lane] = 0
    return 0


def note_support(foot: FootRef, body: BodyRef, leg: Leg, count: cython.Py_ssize_t) -> Vectorised:
    lane: cython.Py_ssize_t
    for lane in range(count):
        body.support[lane] += bearing(foot, leg, lane)
    return 0


def bearing(foot: FootRef, leg: Leg, lane: cython.Py_ssize_t) -> cython.double:
    """1 for a foot that is firmly down, and 0 for one that can carry no weight."""
    stepping: cython.double = foot.stepping[lane]
    return (1 - stepping) * contact(leg, 2 * foot.lift[lane])


def plant(foot: FootRef, limb: ChainRef, body: BodyRef, leg: Leg, count: cython.Py_ssize_t) -> Vectorised:
    """Move one foot of each character on. Short loops let the processor overlap their lanes."""
    lane: cython.Py_ssize_t
    for lane in range(count):
        follow_clip(foot, limb, body, leg, lane)
    for lane in range(count):
        roll(foot, body, leg, lane)
    for lane in range(count):
        hold(foot, limb, body, leg, lane)
    for lane in range(count):
        keep_in_reach(foot, limb, body, leg, lane)
    return 0


def follow_clip(foot: FootRef, limb: ChainRef, body: BodyRef, leg: Leg, lane: cython.Py_ssize_t) -> None:
    x, y, z = vector_at(limb.joints[END], lane)
    last: Pair = pair_at(foot.clip_ankle, lane)
    clip_lift: cython.double = max(z - leg.ankle_height + min(tip(leg, foot.new_toes[Z][lane]), 0), 0)
    note_stride(body, leg, (x - last[0], y - last[1]), clip_lift, lane)
    step: Pair = pair_at(body.step, lane)
    x, y = turned((x - last[0], y - last[1]), pair_at(body.warp, lane))
    x, y = x + step[0], y + step[1]
    foot.pace[lane] = length(x, y)
    advance: cython.double = (x * step[0] + y * step[1]) / (body.moved[lane] * body.moved[lane] + TINY)
    foot.stepping[lane] = 1.0 if must_step(foot, body, leg, advance, lane) else 0.0
    set_lift(foot, body, leg, clip_lift, lane)


def note_stride(body: BodyRef, leg: Leg, stride: Pair, lift: cython.double, lane: cython.Py_ssize_t) -> None:
    """A foot that is on the ground should move straight against the body's step."""
    moved: cython.double = body.moved[lane]
    along, across = turned_back(pair_at(body.step, lane), (-stride[0], -stride[1]))
    scale: cython.double = 1 / (moved * moved + TINY)
    share: cython.double = contact(leg, 2 * lift) * min(moved * (1 / (MEMORY * leg.length)), 1)
    share *= body.walking[lane]
    x, y = pair_at(body.mismatch, lane)
    set_pair(body.mismatch, lane, (x + share * (scale * fabs(along) - x), y + share * (scale * across - y)))
    body.busiest[lane] = max(body.busiest[lane], length(stride[0], stride[1]))


def must_step(
    foot: FootRef, body: BodyRef, leg: Leg, advance: cython.double, lane: cython.Py_ssize_t
) -> cython.bint:
    """`advance` is how fast the clip takes it along the body's way. Two thresholds keep it from dithering."""
    home: Pair = warp_shift(body, leg, pair_at(foot.clip_ankle, lane), lane)
    x, y = pair_at(foot.shift, lane)
    away: cython.double = length(x - home[0], y - home[1]) * (1 / leg.length)
    airborne: cython.double = min(foot.clip_lift[lane] * (2 / (leg.planted + leg.clear)), 1)
    slow_enough: cython.double = 1 - (1 - LANDING) * airborne
    stepping: cython.bint = foot.stepping[lane] > 0
    fastest: cython.double = slow_enough if stepping else SWINGING
    furthest: cython.double = REJOINED if stepping else STRAYED
    walking: cython.double = body.walking[lane]
    swings: cython.bint = (advance > fastest) & (not must_wait(foot, body, leg, lane))
    return (swings | (away > furthest)) & (walking > 0.5)


def must_wait(foot: FootRef, body: BodyRef, leg: Leg, lane: cython.Py_ssize_t) -> cython.bint:
    """So that a walk does not hop, its last foot down stays until another lands or its clip lifts it."""
    others: cython.double = body.support[lane] - bearing(foot, leg, lane)
    down: cython.bint = (foot.stepping[lane] == 0) & (foot.clip_lift[lane] < leg.planted)
    moved, seconds = body.moved[lane], body.seconds[lane]
    slow: cython.bint = moved * moved < RUNNING * leg.length * seconds * seconds
    return down & slow & (others < 0.5)


def set_lift(
    foot: FootRef, body: BodyRef, leg: Leg, clip_lift: cython.double, lane: cython.Py_ssize_t
) -> None:
    """A stepping foot goes clear of the ground. Any other goes down to it, and rises when its clip does."""
    before: cython.double = foot.lift[lane]
    rise: cython.double = clip_lift - foot.clip_lift[lane]
    travel: cython.double = body.moved[lane] + SLOWEST * body.seconds[lane]
    lowest: cython.double = before + min(rise, 0) - BRISK * travel
    in_step: cython.double = clamp(max(clip_lift, leg.clear), lowest, before + max(rise, 0) + BRISK * travel)
    settled: cython.double = min(before + rise - (0 if rise > 0 else SETTLING * travel), clip_lift)
    planted: cython.double = max(lowest, settled, clamp(2 * (clip_lift - leg.planted), 0, clip_lift))
    lift: cython.double = in_step if foot.stepping[lane] > 0 else planted
    foot.held[lane] = body.walking[lane] * contact(leg, min(lift, before))
    foot.lift[lane], foot.clip_lift[lane] = lift, clip_lift


def roll(foot: FootRef, body: BodyRef, leg: Leg, lane: cython.Py_ssize_t) -> None:
    """Turn the foot towards its clip's angle, about whichever of its ends are down.

    While both are, any turn slides one of them, so it turns slowly unless that lays it flat.
    """
    x, y, z = vector_at(foot.new_toes, lane)
    size: cython.double = x * x + y * y + z * z
    last_x, last_y, last_z = vector_at(foot.toes, lane)
    held: cython.double = foot.held[lane]
    kept: Pair = turned((last_x, last_y), pair_at(body.turn, lane))
    last_x, last_y = last_x + held * (kept[0] - last_x), last_y + held * (kept[1] - last_y)
    last_x, last_y, last_z = flattened(leg, (last_x, last_y, last_z), fabs(tip(leg, z)), held)
    clip: Pair = pair_at(foot.clip_toes, lane)
    set_pair(foot.clip_toes, lane, (x, y))
    travel: cython.double = body.moved[lane] + SLOWEST * body.seconds[lane]
    freely: cython.double = UNROLLING * travel + length(x - clip[0], y - clip[1])
    both_down: cython.double = held * contact(leg, fabs(tip(leg, last_z)))
    allowed: cython.double = ROLLING * body.moved[lane] + (1 - both_down) * freely
    share: cython.double = min(allowed / (length(x - last_x, y - last_y) + TINY), 1)
    x, y, z = last_x + share * (x - last_x), last_y + share * (y - last_y), last_z + share * (z - last_z)
    size = sqrt(size / (x * x + y * y + z * z + TINY))
    x, y, z = size * x, size * y, size * z
    set_vector(foot.toes, lane, (x, y, z))
    on_toes: cython.double = contact(leg, tip(leg, z))
    on_toes /= on_toes + contact(leg, -tip(leg, z))
    set_pair(foot.roll, lane, (on_toes * (kept[0] - x), on_toes * (kept[1] - y)))


def flattened(leg: Leg, toes: Vector, most: cython.double, share: cython.double) -> Vector:
    """A foot that is tipped by no more than `most`, and points the same way."""
    x, y, z = toes
    most = max(most, FLAT * leg.planted)
    new_z: cython.double = z + share * (clamp(tip(leg, z), -most, most) - tip(leg, z))
    scale: cython.double = sqrt(clamp(1 + (z * z - new_z * new_z) / (x * x + y * y + TINY), 0, 4))
    return scale * x, scale * y, new_z


def hold(foot: FootRef, limb: ChainRef, body: BodyRef, leg: Leg, lane: cython.Py_ssize_t) -> None:
    """A planted foot stays where it was in the world. A free one closes on its clip."""
    last: Pair = pair_at(foot.clip_ankle, lane)
    ankle: Pair = pair_at(limb.joints[END], lane)
    step: Pair = pair_at(body.step, lane)
    rolled: Pair = pair_at(foot.roll, lane)
    x, y = pair_at(foot.shift, lane)
    held_x, held_y = turned((last[0] + x, last[1] + y), pair_at(body.turn, lane))
    held_x, held_y = held_x - step[0] + rolled[0] - ankle[0], held_y - step[1] + rolled[1] - ankle[1]
    home: Pair = warp_shift(body, leg, last, lane)
    x, y = x - home[0], y - home[1]
    pace: cython.double = max(body.walking[lane] * foot.pace[lane], foot.stepping[lane] * body.moved[lane])
    left: cython.double = max(1 - BRISK * (pace + leg.length * body.seconds[lane]) / (length(x, y) + TINY), 0)
    home = warp_shift(body, leg, ankle, lane)
    x, y = home[0] + left * x, home[1] + left * y
    set_pair(foot.shift, lane, (x + foot.held[lane] * (held_x - x), y + foot.held[lane] * (held_y - y)))
    set_pair(foot.clip_ankle, lane, ankle)


def keep_in_reach(foot: FootRef, limb: ChainRef, body: BodyRef, leg: Leg, lane: cython.Py_ssize_t) -> None:
    """The hips sink a little for a foot that is out of reach. Past that it rises, which sets it free."""
    hip_x, hip_y, hip_z = vector_at(limb.joints[TOP], lane)
    x, y, z = vector_at(limb.joints[END], lane)
    shift: Pair = pair_at(foot.shift, lane)
    x, y = x + shift[0] - hip_x, y + shift[1] - hip_y
    hip_z += body.hips[lane] + body.place[Z][lane] - foot.ground[lane]
    on_ground: cython.double = leg.ankle_height + max(-tip(leg, foot.toes[Z][lane]), 0)
    least: cython.double = (
        hip_z - sqrt(max(limb.reach[lane] * limb.reach[lane] - x * x - y * y, 0)) - on_ground
    )
    lift: cython.double = foot.lift[lane]
    shortfall: cython.double = min(least - lift, DEEPEST_CROUCH * leg.length)
    body.shortfall[lane] = max(body.shortfall[lane], foot.held[lane] * (1 - foot.stepping[lane]) * shortfall)
    foot.lift[lane] = max(lift, min(least - body.crouch[lane], leg.clear))
    foot.shift[Z][lane] = body.walking[lane] * (on_ground + foot.lift[lane] - z)


def end_planting(body: BodyRef, count: cython.Py_ssize_t) -> Vectorised:
    lane: cython.Py_ssize_t
    for lane in range(count):
        moved, seconds, walking = body.moved[lane], body.seconds[lane], body.walking[lane]
        walks: cython.bint = (moved > STILL * seconds) & (body.busiest[lane] > GLIDING * moved)
        walking += seconds * (1 / TAKE_HOLD if walks else -1 / LET_GO)
        body.walking[lane] = walking = clamp(walking, 0, body.feet[lane])
        rise: cython.double = RISING * moved + (1 - walking) * CROUCHING * SLOWEST * seconds
        crouch: cython.double = body.crouch[lane]
        body.crouch[lane] = clamp(body.shortfall[lane], crouch - rise, crouch + CROUCHING * moved)
    return 0
