"""Handing a body's wanted velocity to its mode, with the jumps, pushes and gravity that act on it."""

import cython

from swordplay.core import units

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.motion.collider_kernel import Collider
    from swordplay.motion.modes.flight_kernel import (
        advance_flight,
        advance_link,
        control_flight,
        launch,
        leave_navmesh,
    )
    from swordplay.motion.modes.navmesh_kernel import slide
    from swordplay.motion.modes.off_mesh_kernel import advance_off_mesh, meets_ledge
    from swordplay.motion.walker import AIR, BALLISTIC, FELL_OUT, LINK, MANUAL, NAVMESH, OFF_MESH, Walker

GRAVITY = cython.declare(cython.double, units.GRAVITY)
FASTEST = cython.declare(cython.double, 1000.0)  # m/s along each axis that pushes may add up to


def is_pushed(walker: Walker) -> cython.bint:
    return walker.flight.push_x != 0 or walker.flight.push_y != 0 or walker.flight.rise != 0


def jump(walker: Walker, collider: Collider, height: cython.double) -> cython.bint:
    """Take off, if it stands on something or has only just walked off it."""
    on_ground: cython.bint = walker.mode == NAVMESH and (
        collider.surface is None or walker.footing.polygon >= 0
    )
    if on_ground or walker.mode == OFF_MESH:
        walker.flight.run_x, walker.flight.run_y = walker.wanted.last_x, walker.wanted.last_y
    elif not (walker.mode == BALLISTIC and walker.flight.grace > 0):
        return False
    launch(walker, collider, sqrt(2 * GRAVITY * height))
    return True


def push(
    walker: Walker, collider: Collider, east: cython.double, north: cython.double, up: cython.double
) -> None:
    if walker.mode == FELL_OUT:
        return
    walker.flight.push_x = min(max(walker.flight.push_x + east, -FASTEST), FASTEST)
    walker.flight.push_y = min(max(walker.flight.push_y + north, -FASTEST), FASTEST)
    walker.post.arrived, walker.flight.grace = False, 0.0
    if walker.mode not in (NAVMESH, OFF_MESH, LINK):
        walker.flight.rise = min(max(walker.flight.rise + up, -FASTEST), FASTEST)
    elif up > 0 and jump(walker, collider, up * up / (2 * GRAVITY)):
        walker.flight.taking_off = False


def add_forces(
    walker: Walker,
    last_rise: cython.double,
    friction: cython.double,
    air_control: cython.double,
    dt: cython.double,
) -> None:
    """Add to `wanted` what the body does not choose. `last_rise` is its `wanted.z` of the tick before."""
    if walker.mode == BALLISTIC:
        control_flight(walker, air_control, dt)
        return
    if walker.mode != LINK and is_pushed(walker):
        speed = sqrt(walker.flight.push_x**2 + walker.flight.push_y**2 + walker.flight.rise**2) + 1e-12
        left = max(speed - friction * dt, 0.0)
        mean = (speed + left) / 2 * min(speed / (friction * dt), 1.0) / speed  # exact, wherever it stops
        walker.wanted.x += mean * walker.flight.push_x
        walker.wanted.y += mean * walker.flight.push_y
        walker.wanted.z += mean * walker.flight.rise
        walker.flight.push_x *= left / speed
        walker.flight.push_y *= left / speed
        walker.flight.rise *= left / speed
    if walker.mode == AIR and walker.locked and walker.z > walker.footing.ground:
        walker.wanted.z = last_rise - GRAVITY * dt


def move(walker: Walker, collider: Collider, grace: cython.double, dt: cython.double) -> None:
    east, north = walker.wanted.x * dt, walker.wanted.y * dt
    if walker.mode == LINK:
        advance_link(walker, collider, dt)
        return
    may_fall: cython.bint = walker.traits.can_fall and walker.order.kind == MANUAL and not walker.locked
    if (
        walker.mode == NAVMESH
        and (may_fall or is_pushed(walker))
        and meets_ledge(walker, collider, east, north)
    ):
        leave_navmesh(walker)
        walker.mode, walker.footing.polygon = OFF_MESH, -1
    if walker.mode <= AIR:
        slide(walker, collider, east, north)
    elif walker.mode == BALLISTIC:
        advance_flight(walker, collider, dt)
    elif walker.mode == OFF_MESH:
        advance_off_mesh(walker, collider, grace, dt)
    else:
        return
    walker.may_overlap = True
    walker.nearby.drift += fabs(east) + fabs(north)


def shift(walker: Walker, collider: Collider, east: cython.double, north: cython.double) -> None:
    """Move a body aside to make room for another. That never takes it off the navmesh."""
    if walker.mode <= AIR or (walker.mode == BALLISTIC and collider.capsule is None):
        slide(walker, collider, east, north)
    elif walker.mode in (BALLISTIC, OFF_MESH) and collider.capsule is not None:
        collider.capsule.move(walker, east, north, 0.0)
    else:
        return
    walker.may_overlap = True
    walker.nearby.drift += fabs(east) + fabs(north)
