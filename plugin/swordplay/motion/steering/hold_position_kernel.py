"""Finding and keeping a place to stand: beside a target, or where a trip ended.

A chaser closes to its gap, then stands until the target has clearly left it, which stops any
shuffling. One who has arrived steps aside for passers-by, and back when they have gone.
"""

import cython

if not cython.compiled:
    from math import acos, copysign, cos, fabs, sin, sqrt

    from swordplay.motion.collider_kernel import Collider
    from swordplay.motion.steering.route_kernel import Routes
    from swordplay.motion.steering.velocity_kernel import avoid, heading_of, sidestep, wrapped
    from swordplay.motion.walker import WATER, Walker

RADIANS = cython.declare(cython.double, 0.017453292519943295)  # in a degree
ROUNDING = cython.declare(cython.double, 3.0)  # metres beyond its gap at which it starts round to its place
CLOSING = cython.declare(cython.double, 0.12)  # seconds in which a chaser would close what is left
OVERSHOOT = cython.declare(cython.double, 0.08)  # metres inside its gap that it makes for, so as to get there
CREEP = cython.declare(cython.double, 0.3)  # m/s; a target that is slower counts as standing
CIRCLING = cython.declare(cython.double, 0.45)  # of its speed, for a short shift within its gap
POST_SLACK = cython.declare(cython.double, 0.15)  # metres that one who has arrived lets itself be moved
POST_PATIENCE = cython.declare(cython.double, 0.5)  # seconds of failing to get back


def beyond_gap(walker: Walker, target: Walker) -> cython.double:
    """Metres by which the bodies are farther apart than the chaser's gap."""
    distance = sqrt((target.x - walker.x) ** 2 + (target.y - walker.y) ** 2)
    return distance - walker.radius - target.radius - walker.pursuit.gap


def approach(walker: Walker, target: Walker, routes: Routes, collider: Collider) -> cython.double:
    """Aim the route at a target in plain view, and return the speed: 0 once the chaser has settled."""
    standing: cython.bint = walker.at_rest and target.velocity_x == target.velocity_y == 0
    if walker.pursuit.settled and walker.pursuit.checked and standing:
        return 0.0
    walker.pursuit.checked = True
    excess = error = beyond_gap(walker, target)
    distance = excess + walker.radius + target.radius + walker.pursuit.gap + 1e-9
    routes.straight_to(walker, target.x, target.y, target.z)
    if walker.traits.flies or walker.mode == WATER:
        excess = error = max(excess, fabs(routes.rise_to(walker, 1)) - 0.25 * walker.height)
    # One whom the target comes for holds its ground, or the whole fight would run off after it.
    may_circle: cython.bint = walker.pursuit.bearing_rest <= 0 and target.target != walker.slot
    if walker.pursuit.has_bearing and may_circle and excess < ROUNDING:
        error = take_place(walker, target, routes, distance)
        if walker.pursuit.settled:
            error = max(excess, error - walker.pursuit.slack)
    walker.pursuit.error = error
    east, north = (target.x - walker.x) / distance, (target.y - walker.y) / distance
    receding = max(target.velocity_x * east + target.velocity_y * north, 0.0)
    if walker.pursuit.settled:
        walker.pursuit.settled = error < min(0.1 + 0.2 * walker.pursuit.gap, 0.5)
    else:
        walker.pursuit.settled = error < 0.1 and excess <= 0 and receding < CREEP
    if walker.pursuit.settled:
        return 0.0
    pace = 1.0 if error + receding > 2.0 or excess > 0 else CIRCLING
    return min(max((error + OVERSHOOT) / CLOSING + receding, CREEP), pace * collider.top_speed(walker))


def take_place(walker: Walker, target: Walker, routes: Routes, distance: cython.double) -> cython.double:
    """Aim for the place at its bearing, round the target if need be, and return how far off that is."""
    bodies = walker.radius + target.radius
    ring = bodies + min(max(distance - bodies, 0.7 * walker.pursuit.gap), 0.9 * walker.pursuit.gap)
    here = heading_of(walker.x - target.x, walker.y - target.y)
    round_by = wrapped(walker.pursuit.bearing - here) * RADIANS
    orbit = max(ring, bodies + 0.3)
    tangent = max(acos(min(orbit / distance, 1.0)), 0.6)
    beyond = max(fabs(round_by) - tangent, 0.0) * orbit
    if beyond > 0:
        round_by, ring = copysign(tangent, round_by), orbit
    angle = here * RADIANS + round_by
    routes.straight_to(walker, target.x - ring * sin(angle), target.y + ring * cos(angle), target.z)
    return routes.distance_to(walker, 1) + beyond


def take_post(walker: Walker, returns: cython.bint) -> None:
    walker.post.arrived, walker.post.waiting, walker.post.returning = True, 0.0, False
    walker.post.rest_distance = from_post(walker) if returns else 1e9


def from_post(walker: Walker) -> cython.double:
    return sqrt((walker.route.end_x - walker.x) ** 2 + (walker.route.end_y - walker.y) ** 2)


def keep_post(walker: Walker, collider: Collider, dt: cython.double) -> None:
    if walker.post.waiting > 0:
        walker.post.waiting -= dt
        walker.progress.delay, walker.post.returning = 0.0, True
        if walker.post.stepping > 0:
            walker.post.stepping -= dt
            sidestep(walker, walker.lane.course_x, walker.lane.course_y, 0.5 * collider.top_speed(walker))
    elif from_post(walker) <= walker.post.rest_distance + (1e-3 if walker.post.returning else POST_SLACK):
        walker.post.returning, walker.progress.delay = False, 0.0
    elif walker.progress.delay < POST_PATIENCE and walker.max_speed > 0:
        step_back(walker, collider, dt)


def step_back(walker: Walker, collider: Collider, dt: cython.double) -> None:
    away = from_post(walker)
    east, north = (walker.route.end_x - walker.x) / away, (walker.route.end_y - walker.y) / away
    speed = min(0.5 * collider.top_speed(walker), (away - walker.post.rest_distance) / dt)
    if walker.velocity_x * east + walker.velocity_y * north < 0.2 * speed:
        walker.progress.delay += dt
    sidestep(walker, east, north, speed)
    avoid(walker, away, (away - walker.post.rest_distance) / speed)
    walker.post.returning = True
