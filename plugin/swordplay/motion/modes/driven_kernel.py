"""A body that the game moves. Its velocity, and whether it is in the air, are measured from its places."""

import cython

from swordplay.core import units

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.motion.collider_kernel import Collider
    from swordplay.motion.modes.flight_kernel import floor_beneath
    from swordplay.motion.steering.velocity_kernel import set_heading, wrapped
    from swordplay.motion.walker import FALLING, LANDED, Walker

GRAVITY = cython.declare(cython.double, units.GRAVITY)
LONGEST_FRAME = cython.declare(cython.double, 0.11)  # seconds between two moves that belong to one motion
TELEPORT = cython.declare(cython.double, 25.0)  # m/s; a sudden change of more than this is no run
FREE_FALL = cython.declare(cython.double, 0.04)  # seconds of falling before it counts as in the air
BUMP = cython.declare(cython.double, 0.2)  # metres up or down that are no flight, as in rolling over an edge


def drive(
    walker: Walker,
    collider: Collider,
    x: cython.double,
    y: cython.double,
    z: cython.double,
    heading: cython.double,
) -> None:
    walker.tracking.moved_x += x - walker.x
    walker.tracking.moved_y += y - walker.y
    walker.tracking.moved_z += z - walker.z
    walker.tracking.turned += wrapped(heading - walker.heading)
    walker.nearby.drift += fabs(x - walker.x) + fabs(y - walker.y)
    walker.x, walker.y, walker.z, walker.may_overlap = x, y, z, True
    set_heading(walker, heading)
    find_footing(walker, collider)


def find_footing(walker: Walker, collider: Collider) -> None:
    """The polygon that its paths start from: the one beneath it, or else the nearest."""
    walker.footing.polygon, walker.footing.submerged = -1, 0.0
    if collider.surface is None:
        walker.footing.ground = collider.bottom
        return
    x, y = walker.x, walker.y
    walker.footing.ground = walker.z
    if not collider.surface.stand(x, y, walker.z, collider.step_height(walker.radius), collider.barred):
        collider.surface.locate(x, y, floor_beneath(walker, collider), 1e7, 1e7, collider.barred)
    if collider.surface.polygon >= 0:
        walker.footing.polygon, walker.footing.ground = collider.surface.polygon, collider.surface.z
        water = collider.surface.water[walker.footing.polygon]
        walker.footing.submerged = min(max((water - walker.z) / walker.height, 0.0), 1.0)


def measure(walker: Walker, collider: Collider, dt: cython.double) -> None:
    """A game may move its node less often than the world ticks, so a velocity lasts until the next is due."""
    east, north, up = walker.tracking.moved_x, walker.tracking.moved_y, walker.tracking.moved_z
    walker.turned = walker.tracking.turned
    walker.tracking.moved_x = walker.tracking.moved_y = walker.tracking.moved_z = walker.tracking.turned = 0.0
    walker.tracking.still_for += dt
    seconds = walker.tracking.still_for if walker.tracking.still_for < LONGEST_FRAME else dt
    if east == north == up == 0:
        if walker.tracking.still_for >= walker.tracking.interval - 1e-9:
            walker.velocity_x = walker.velocity_y = 0.0
            notice_flight(walker, collider, 0.0, dt)
        return
    walker.tracking.still_for, walker.tracking.interval = 0.0, seconds
    east, north, up = east / seconds, north / seconds, up / seconds
    change = (
        (east - walker.velocity_x) ** 2
        + (north - walker.velocity_y) ** 2
        + (up - walker.tracking.velocity_z) ** 2
    )
    limit = max(TELEPORT, 3 * walker.max_speed)
    if sqrt(change) > limit and sqrt(east**2 + north**2 + up**2) > limit:
        walker.flight.top, walker.turned, walker.progress.setback = walker.z, 0.0, 0.0
        walker.plan.doubted = True
        return
    walker.velocity_x, walker.velocity_y = east, north
    notice_flight(walker, collider, up, seconds)


def notice_flight(walker: Walker, collider: Collider, rise: cython.double, seconds: cython.double) -> None:
    """Only what falls freely is in the air. A body that is held up may be on a platform of the game's."""
    before, walker.tracking.velocity_z = walker.tracking.velocity_z, rise
    gaining: cython.bint = rise - before < -0.4 * GRAVITY * seconds
    falls: cython.bint = gaining or (walker.flight.descending and rise < 0 and rise - before < 1.0)
    if not falls or walker.traits.flies:
        if walker.flight.descending and (rise == before or before < 0):
            walker.flight.change, walker.flight.early, walker.flight.descending = LANDED, 0.0, False
        elif not walker.flight.descending:
            walker.flight.top = walker.flight.start_z = walker.z
            walker.tracking.falling_for = 0.0
        return
    walker.flight.top = max(walker.flight.top, walker.z)
    walker.tracking.falling_for += seconds
    clear: cython.bint = walker.z - floor_beneath(walker, collider) > collider.step_height(walker.radius)
    below: cython.bint = walker.z < walker.footing.ground - collider.step_height(walker.radius)
    lasted: cython.bint = (
        walker.tracking.falling_for >= FREE_FALL and fabs(walker.z - walker.flight.start_z) > BUMP
    )
    if not walker.flight.descending and lasted and (clear or below):
        walker.flight.change, walker.flight.descending = FALLING, True
