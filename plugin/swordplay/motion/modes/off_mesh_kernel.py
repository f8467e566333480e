"""Standing on the level where there is no navmesh: at the brink of a ledge, against a wall, on a crate.

Such a body walks as a capsule among the triangles, until it is over the navmesh again or falls.
"""

import cython

if not cython.compiled:
    from math import sqrt

    from swordplay.motion.collider_kernel import Collider
    from swordplay.motion.modes.flight_kernel import launch
    from swordplay.motion.modes.navmesh_kernel import place
    from swordplay.motion.steering.velocity_kernel import sidestep
    from swordplay.motion.walker import LOST, MANUAL, REJOINED, Walker
    from swordplay.nav.mesh.stitch_kernel import END_X, END_Y, X, Y

CLIMBING = cython.declare(cython.double, 3.0)  # m/s, up or down, on the way back
LONGEST_CLIMB = cython.declare(cython.double, 1.25)  # of its height; a longer way down is a new flight
SLOWEST_RETURN = cython.declare(cython.double, 1.0)  # m/s
NEAR_ENOUGH = cython.declare(cython.double, 0.05)  # metres from the navmesh at which the way back ends
PROBES = cython.declare(cython.int, 6)  # for a floor beyond the navmesh's edge


def meets_ledge(walker: Walker, collider: Collider, east: cython.double, north: cython.double) -> cython.bint:
    """Whether a step on the navmesh would cross an edge with a drop beyond. A wall takes up a push."""
    polygon: cython.int = walker.footing.polygon
    if collider.surface is None or polygon < 0:
        return False
    collider.surface.raycast(polygon, walker.x, walker.y, walker.x + east, walker.y + north, collider.barred)
    wall: cython.int = collider.surface.wall
    if wall < 0:
        return False
    out_x = collider.surface.edges[wall, END_Y] - collider.surface.edges[wall, Y]
    out_y = collider.surface.edges[wall, X] - collider.surface.edges[wall, END_X]
    length = sqrt(out_x * out_x + out_y * out_y)
    out_x, out_y = out_x / length, out_y / length
    if drops_away(walker, collider, out_x, out_y):
        return True
    into = max(walker.flight.push_x * out_x + walker.flight.push_y * out_y, 0.0)
    walker.flight.push_x -= into * out_x
    walker.flight.push_y -= into * out_y
    return False


def drops_away(walker: Walker, collider: Collider, east: cython.double, north: cython.double) -> cython.bint:
    """Whether the floor ends before any wall, in a unit direction from where the last raycast stopped."""
    if collider.surface is None or collider.rays is None:
        return False
    x, y, step = collider.surface.x, collider.surface.y, collider.step_height(walker.radius)
    floor = collider.surface.height(collider.surface.polygon, x, y)
    stride = (collider.margin + walker.radius) / PROBES
    _probe: cython.int
    for _probe in range(PROBES):
        if collider.rays.cast(x, y, floor + step, x + east * stride, y + north * stride, floor + step) <= 1:
            return False
        x, y = x + east * stride, y + north * stride
        if collider.rays.cast(x, y, floor + step, x, y, floor - step) > 1:
            return True
    return False


def head_back(walker: Walker, dt: cython.double) -> None:
    """Intend to go back to the navmesh, or ask for a way there. One that may fall is left to its input."""
    pushed: cython.bint = walker.flight.push_x != 0 or walker.flight.push_y != 0
    if pushed or (walker.traits.can_fall and walker.order.kind == MANUAL):
        walker.flight.returning, walker.flight.duration = False, 0.0
        return
    walker.flight.duration -= dt
    if walker.flight.duration <= 0:
        walker.flight.change, walker.flight.returning = LOST, False
        walker.intent.speed = 0.0
    elif walker.flight.returning:
        east, north = walker.flight.end_x - walker.x, walker.flight.end_y - walker.y
        distance = sqrt(east * east + north * north) + 1e-12
        speed = min(max(walker.max_speed, SLOWEST_RETURN), distance / dt)
        sidestep(walker, east / distance, north / distance, speed)
        walker.intent.faces = distance < 2 * walker.radius


def advance_off_mesh(walker: Walker, collider: Collider, grace: cython.double, dt: cython.double) -> None:
    if collider.surface is None or collider.capsule is None:
        return
    east, north = walker.wanted.x * dt, walker.wanted.y * dt
    asked, step = sqrt(east * east + north * north), collider.step_height(walker.radius)
    returning: cython.bint = walker.flight.returning and not walker.locked
    collider.capsule.move(walker, east, north, 0.0)
    supported: cython.bint = climb(walker, collider, asked, dt) if returning else False
    supported = supported or find_floor(walker, collider, min(0.05 + 1.5 * asked, step))
    walker.footing.ground = walker.z
    reach = NEAR_ENOUGH if returning else 0.0
    if collider.surface.locate(walker.x, walker.y, walker.z, reach, step, collider.barred) >= 0:
        place(walker, collider, collider.surface.x, collider.surface.y, collider.surface.z, step)
        walker.flight.change = REJOINED
    elif not supported:
        walked: cython.bint = not returning and walker.flight.push_x == walker.flight.push_y == 0
        walker.flight.run_x, walker.flight.run_y = walker.wanted.last_x, walker.wanted.last_y
        launch(walker, collider, 0.0)
        walker.flight.grace = grace if walked else 0.0


def climb(walker: Walker, collider: Collider, asked: cython.double, dt: cython.double) -> cython.bint:
    """On the way back, go over what blocks a step of `asked` metres, or down. False if it may fall."""
    if collider.capsule is None:
        return False
    moved = sqrt((walker.x - walker.from_x) ** 2 + (walker.y - walker.from_y) ** 2)
    above = walker.z - walker.flight.end_z
    if moved < 0.5 * asked and above < walker.flight.arc:
        walker.flight.climbing = True
        collider.capsule.move(walker, 0.0, 0.0, CLIMBING * dt)
    elif above > LONGEST_CLIMB * walker.height:
        return False
    elif above > 0 and not (walker.flight.climbing and asked > 1e-6):
        collider.capsule.move(walker, 0.0, 0.0, -min(CLIMBING * dt, above))
    return True


def find_floor(walker: Walker, collider: Collider, depth: cython.double) -> cython.bint:
    """Lower a body onto whatever holds it within `depth`. With nothing there, it stays where it is."""
    if collider.capsule is None:
        return False
    x, y, z = walker.x, walker.y, walker.z
    collider.capsule.move(walker, 0.0, 0.0, -depth)
    if collider.capsule.stands or z - walker.z < 0.1 * depth:
        return True
    walker.x, walker.y, walker.z = x, y, z
    return False
