"""From a body's intent to a turn and a wanted velocity.

Each tick its order sets `intent`, avoidance bends that by `nearby.swerve`, and `choose_velocity`
leaves the result in `wanted`. Nothing here moves the body: that is up to its mode.
"""

import cython

if not cython.compiled:
    from math import atan2, copysign, cos, fabs, floor, sin, sqrt

    from swordplay.motion.walker import DRIVEN, Walker

RADIANS = cython.declare(cython.double, 0.017453292519943295)  # in a degree
STRAFING = cython.declare(cython.double, 0.75)  # of the speed
TURN_SCALING_SPEED = cython.declare(cython.double, 2.86)  # m/s; faster bodies turn faster
TURNED_ENOUGH = cython.declare(cython.double, 0.5)  # degrees
PIVOT_ERROR = cython.declare(cython.double, 96.0)  # degrees; past this, smooth movers turn on the spot
DIAGONAL_DISTANCE = cython.declare(cython.double, 2.14)  # metres from a waypoint
SWERVE_TIME = cython.declare(cython.double, 0.08)  # seconds to take up a new swerve
LONGEST_HORIZON = cython.declare(cython.double, 2.0)  # seconds
LEAN_TIME = cython.declare(cython.double, 0.1)  # seconds, for each of two filters in a row
MOST_LEAN = cython.declare(cython.double, 70.0)  # degrees


def wrapped(degrees: cython.double) -> cython.double:
    """The same angle, from -180 to 180."""
    if -180.0 <= degrees <= 180.0:
        return degrees
    turns: cython.double = floor(degrees / 360.0 + 0.5)
    return degrees - 360.0 * turns


def heading_of(east: cython.double, north: cython.double) -> cython.double:
    return atan2(-east, north) / RADIANS


def set_heading(walker: Walker, heading: cython.double) -> None:
    walker.heading = heading
    walker.ahead_x, walker.ahead_y = -sin(heading * RADIANS), cos(heading * RADIANS)


def sidestep(walker: Walker, east: cython.double, north: cython.double, speed: cython.double) -> None:
    """Intend to move in a unit direction without turning."""
    walker.intent.x, walker.intent.y, walker.intent.speed = east, north, speed
    walker.intent.faces, walker.intent.facing = True, walker.heading


def avoid(walker: Walker, corner_distance: cython.double, seconds: cython.double) -> None:
    """Intend to swerve round whomever it would meet within `seconds`."""
    walker.intent.avoids, walker.intent.corner_distance = True, corner_distance
    walker.intent.horizon = min(seconds, LONGEST_HORIZON)


def face(walker: Walker, x: cython.double, y: cython.double) -> None:
    """Intend to look at a point. One that it looks at already costs no trigonometry."""
    east, north = x - walker.x, y - walker.y
    ahead = east * walker.ahead_x + north * walker.ahead_y
    aside = east * walker.ahead_y - north * walker.ahead_x
    facing_it: cython.bint = fabs(aside) <= TURNED_ENOUGH * RADIANS * ahead
    walker.intent.faces = True
    walker.intent.facing = walker.heading if facing_it else heading_of(east, north)


def turn(walker: Walker, heading: cython.double, dt: cython.double) -> None:
    """Turn towards a heading as fast as the body may. A driven body only says where it would."""
    walker.wanted.heading = heading
    error = wrapped(heading - walker.heading)
    if fabs(error) <= TURNED_ENOUGH or walker.mode == DRIVEN:
        return
    limit = walker.traits.turn_speed * max(1.0, walker.max_speed / TURN_SCALING_SPEED) * dt
    if walker.traits.smooth:
        limit *= min(0.5, 0.1 + fabs(error) / 180.0)
    walker.turned = copysign(min(fabs(error), limit), error)
    set_heading(walker, wrapped(walker.heading + walker.turned))


def choose_velocity(walker: Walker, dt: cython.double) -> None:
    east, north, speed = walker.intent.x, walker.intent.y, walker.intent.speed
    if not walker.intent.avoids:
        walker.nearby.swerve = walker.nearby.swerve_goal = walker.wanted.lean = walker.wanted.lean_goal = 0.0
    elif walker.nearby.swerve != 0 or walker.nearby.swerve_goal != 0:
        walker.nearby.swerve += (walker.nearby.swerve_goal - walker.nearby.swerve) * dt / (SWERVE_TIME + dt)
        if fabs(walker.nearby.swerve) < 1e-3 and walker.nearby.swerve_goal == 0:
            walker.nearby.swerve = 0.0
        sine = 2 * walker.nearby.swerve / (1 + walker.nearby.swerve**2)
        cosine = 1 - walker.nearby.swerve * sine
        east, north = east * cosine - north * sine, east * sine + north * cosine
    walker.wanted.heading, walker.wanted.pivoting = walker.heading, False
    if walker.intent.faces:
        turn(walker, walker.intent.facing, dt)
        ahead = east * walker.ahead_x + north * walker.ahead_y
        if fabs(east * walker.ahead_y - north * walker.ahead_x) > fabs(ahead) + 1e-6:
            speed *= STRAFING
    elif speed > 0 and walker.traits.smooth and walker.mode != DRIVEN:
        turn(walker, heading_of(east, north), dt)
        if fabs(wrapped(walker.wanted.heading - walker.heading)) > PIVOT_ERROR:
            walker.wanted.pivoting, speed = True, 0.0
        elif walker.intent.corner_distance > DIAGONAL_DISTANCE:
            east, north = walker.ahead_x, walker.ahead_y
    elif speed > 0:
        turn(walker, steady_heading(walker, dt), dt)
    walker.wanted.x, walker.wanted.y, walker.wanted.z = east * speed, north * speed, walker.intent.rise
    if walker.traits.smooth and not walker.locked:
        limit_acceleration(walker, dt)
    walker.wanted.last_x, walker.wanted.last_y = walker.wanted.x, walker.wanted.y


def steady_heading(walker: Walker, dt: cython.double) -> cython.double:
    """Along its intent, leaning slowly towards where it really goes, so that jostling does not shake it."""
    leftward = (
        walker.velocity_y * walker.intent.x - walker.velocity_x * walker.intent.y
    ) / walker.intent.speed
    lean = min(max(leftward, -1.0), 1.0) if walker.nearby.swerve != 0 or walker.nearby.held else 0.0
    walker.wanted.lean_goal += (lean - walker.wanted.lean_goal) * dt / (LEAN_TIME + dt)
    walker.wanted.lean += (walker.wanted.lean_goal - walker.wanted.lean) * dt / (LEAN_TIME + dt)
    return heading_of(walker.intent.x, walker.intent.y) + MOST_LEAN * walker.wanted.lean


def limit_acceleration(walker: Walker, dt: cython.double) -> None:
    """The limit is less strict when the change is mostly one of direction (NAV-17)."""
    last_x, last_y = walker.wanted.last_x, walker.wanted.last_y
    east, north = walker.wanted.x - last_x, walker.wanted.y - last_y
    change = sqrt(east * east + north * north)
    speeding = sqrt(walker.wanted.x**2 + walker.wanted.y**2) - sqrt(last_x**2 + last_y**2)
    limit = (6.0 if fabs(speeding) < 0.5 * change else 3.0) * walker.max_speed * dt
    if change > limit > 0:
        walker.wanted.x, walker.wanted.y = last_x + east * limit / change, last_y + north * limit / change
