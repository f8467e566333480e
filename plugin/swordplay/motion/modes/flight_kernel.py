"""Ballistic flight: free after a jump, a push or a fall, and guided to its end on an off-mesh link.

Height is integrated exactly, so a jump is the same at any step size.
"""

import cython

from swordplay.core import units

if not cython.compiled:
    from math import sqrt

    from swordplay.motion.collider_kernel import Collider
    from swordplay.motion.modes.navmesh_kernel import float_level, place, slide
    from swordplay.motion.steering.velocity_kernel import heading_of, turn
    from swordplay.motion.walker import (
        BALLISTIC,
        CLIMBED,
        FALLING,
        FELL_OUT,
        LANDED,
        LEFT_LEVEL,
        OFF_MESH,
        WATER,
        Walker,
    )

GRAVITY = cython.declare(cython.double, units.GRAVITY)
FALL_OUT = cython.declare(cython.double, 10.0)  # metres below the level's lowest point
TOUCHES_GROUND = cython.declare(cython.double, 0.2)  # the least upward part of a normal, over the navmesh


def launch(walker: Walker, collider: Collider, rise: cython.double) -> None:
    """Start a flight at `rise` m/s upwards, and at the speed that its legs have in the next tick."""
    if walker.mode <= WATER:
        leave_navmesh(walker)
    walker.mode, walker.flight.rise, walker.flight.top = BALLISTIC, rise, walker.z
    walker.flight.taking_off = True
    walker.flight.descending = walker.flight.sliding = walker.flight.returning = walker.post.arrived = False
    walker.flight.grace = walker.footing.submerged = 0.0
    if collider.rays is None or collider.capsule is None:
        return
    walker.footing.polygon = -1
    # On a stair the navmesh may run so far under a tread that a small body's axis starts beneath it.
    above = walker.z + min(collider.climb, walker.height)
    share = collider.rays.cast(walker.x, walker.y, above, walker.x, walker.y, walker.z)
    if share <= 1:
        walker.z = max(
            walker.z, above - share * (above - walker.z) - 0.5 * collider.capsule.full_radius(walker)
        )


def leave_navmesh(walker: Walker) -> None:
    walker.flight.start_x, walker.flight.start_y, walker.flight.start_z = walker.x, walker.y, walker.z
    walker.flight.returning = walker.post.arrived = False
    walker.flight.duration = 0.0


def control_flight(walker: Walker, acceleration: cython.double, dt: cython.double) -> None:
    """Let the velocity that its legs want bend a flight, and make `wanted` the flight's own."""
    east, north = walker.wanted.x, walker.wanted.y
    steers: cython.bint = walker.intent.speed > 0
    if walker.flight.taking_off:
        walker.flight.taking_off = False
        if steers:
            walker.flight.run_x, walker.flight.run_y = east, north
    elif steers and not walker.flight.sliding:
        east, north = east - walker.flight.run_x, north - walker.flight.run_y
        share = min(acceleration * dt / (sqrt(east * east + north * north) + 1e-12), 1.0)
        walker.flight.run_x += share * east
        walker.flight.run_y += share * north
    walker.wanted.x = walker.flight.run_x + walker.flight.push_x
    walker.wanted.y = walker.flight.run_y + walker.flight.push_y


def advance_flight(walker: Walker, collider: Collider, dt: cython.double) -> None:
    rise, from_z = walker.flight.rise, walker.z
    east, north, up = walker.wanted.x * dt, walker.wanted.y * dt, (rise - 0.5 * GRAVITY * dt) * dt
    walker.flight.rise -= GRAVITY * dt
    walker.flight.grace -= dt
    landed: cython.bint
    if collider.capsule is None:  # the navmesh's edges are the only walls
        slide(walker, collider, east, north)
        walker.z = max(walker.z + up, walker.footing.ground)
        landed = up < 0 and walker.z == walker.footing.ground
        if landed:
            place(walker, collider, walker.x, walker.y, walker.z, walker.radius)
    else:
        collider.capsule.move(walker, east, north, up)
        walker.flight.sliding = collider.capsule.support > 0.1
        walker.footing.ground = floor_beneath(walker, collider)
        landed = up < 0 and touch_down(walker, collider)
    walker.flight.top = max(walker.flight.top, walker.z)
    if landed:
        taken = (rise + sqrt(max(rise * rise + 2 * GRAVITY * (from_z - walker.z), 0.0))) / GRAVITY
        walker.flight.change, walker.flight.early = LANDED, min(max(dt - taken, 0.0), dt)
        walker.flight.rise = walker.flight.duration = 0.0
    elif collider.capsule is not None and walker.z < collider.bottom - FALL_OUT:
        walker.mode, walker.flight.change = FELL_OUT, LEFT_LEVEL
    elif walker.flight.rise <= 0 and not walker.flight.descending:
        walker.flight.change, walker.flight.descending = FALLING, True


def touch_down(walker: Walker, collider: Collider) -> cython.bint:
    """End a descent if the body has reached the navmesh, deep water or anything else that holds it."""
    if collider.surface is None or collider.capsule is None:
        return False
    x, y, step = walker.x, walker.y, collider.step_height(walker.radius)
    if walker.traits.swims and collider.surface.stand(x, y, walker.footing.ground, step, collider.barred):
        level = float_level(walker, collider.surface.water[collider.surface.polygon])
        if walker.z <= level:
            z = walker.z
            place(walker, collider, x, y, collider.surface.z, step)
            walker.z = max(z, walker.z)
            return True
    touches: cython.bint = collider.capsule.stands or collider.capsule.support > TOUCHES_GROUND
    if collider.surface.stand(x, y, walker.z, step, collider.barred) and (
        touches or walker.z <= collider.surface.z
    ):
        return place(walker, collider, x, y, collider.surface.z, step)
    moved = sqrt((x - walker.from_x) ** 2 + (y - walker.from_y) ** 2 + (walker.z - walker.from_z) ** 2)
    wedged: cython.bint = (
        collider.capsule.support > 0 and walker.flight.descending and moved < 1e-4 * walker.radius
    )
    if collider.capsule.stands or wedged:
        walker.mode = OFF_MESH
    return walker.mode == OFF_MESH


def floor_beneath(walker: Walker, collider: Collider) -> cython.double:
    """The height of the level under a body's middle. Over nothing, it is the last that was found."""
    if collider.rays is None:
        return walker.footing.ground
    top, bottom = walker.z + 0.5 * walker.height, collider.bottom - 1.0
    share = collider.rays.cast(walker.x, walker.y, top, walker.x, walker.y, bottom)
    return top + share * (bottom - top) if share <= 1 and bottom < top else walker.footing.ground


def advance_link(walker: Walker, collider: Collider, dt: cython.double) -> None:
    """Move along a link's parabola. The link says that the way is clear, so nothing interrupts it."""
    beyond = walker.flight.done + dt / walker.flight.duration
    done = walker.flight.done = min(beyond, 1.0)
    east, north = walker.flight.end_x - walker.flight.start_x, walker.flight.end_y - walker.flight.start_y
    up = walker.flight.end_z - walker.flight.start_z
    walker.x, walker.y = walker.flight.start_x + done * east, walker.flight.start_y + done * north
    walker.z = walker.flight.start_z + done * up + 4 * walker.flight.arc * done * (1 - done)
    walker.flight.top = max(walker.flight.top, walker.z)
    if east * east + north * north > 0.01:
        turn(walker, heading_of(east, north), dt)
    if done == 1.0:
        place(walker, collider, walker.flight.end_x, walker.flight.end_y, walker.flight.end_z, 1e7)
        walker.flight.change = LANDED if walker.flight.arc > 0 else CLIMBED
        walker.flight.early = (beyond - 1.0) * walker.flight.duration
