"""Finding and keeping a place to stand: beside a target, or where a trip ended."""

import cython

if not cython.compiled:
    from math import acos, copysign, cos, fabs, sin, sqrt

    from swordplay.motion.steering.route_kernel import Route
    from swordplay.motion.walker_kernel import WATER, Walker, heading_of, wrapped

RADIANS = cython.declare(cython.double, 0.017453292519943295)  # in a degree
ROUNDING = cython.declare(cython.double, 3.0)  # metres beyond its gap at which it starts round to its place
CLOSING = cython.declare(cython.double, 0.12)  # seconds in which a chaser would close what is left
OVERSHOOT = cython.declare(cython.double, 0.08)  # metres inside its gap that it makes for, so as to get there
CREEP = cython.declare(cython.double, 0.3)  # m/s; a target that is slower counts as standing
CIRCLING = cython.declare(cython.double, 0.45)  # of its speed, for a short shift within its gap
POST_SLACK = cython.declare(cython.double, 0.15)  # metres that one who has arrived lets itself be moved
POST_PATIENCE = cython.declare(cython.double, 0.5)  # seconds of failing to get back


class Pursuit:
    """Closes to a gap, then stands until the target has clearly left it, which stops any shuffling."""

    def __init__(self, walker: Walker, route: Route) -> None:
        self.walker, self.route = walker, route
        self.gap = 0.0  # metres between the bodies
        self.has_bearing = self.settled = False
        self.bearing = 0.0  # the heading from the target to the place beside it
        self.bearing_rest = 0.0  # seconds for which a place that proved blocked is not tried
        self.checked = False  # whether `settled` has been worked out since the last reaction
        self.slack = 0.0  # metres that its place may drift before it follows
        self.error = 0.0  # metres from where it wants to stand

    def excess(self, target: Walker) -> cython.double:
        """Metres by which the bodies are farther apart than the gap."""
        distance = sqrt((target.x - self.walker.x) ** 2 + (target.y - self.walker.y) ** 2)
        return distance - self.walker.radius - target.radius - self.gap

    def approach(self, target: Walker) -> cython.double:
        """Aim the route at a target in plain view, and return the pace: 0 once it has settled."""
        if (
            self.settled
            and self.checked
            and self.walker.at_rest
            and target.velocity_x == target.velocity_y == 0
        ):
            return 0.0
        excess, self.checked = self.excess(target), True
        distance = excess + self.walker.radius + target.radius + self.gap + 1e-9
        self.route.straight_to(target.x, target.y, target.z)
        if self.walker.flies or self.walker.medium == WATER:
            excess = max(excess, fabs(self.route.rise_to(1)) - 0.25 * self.walker.height)
        self.error = excess
        # One whom the target comes for holds its ground, or the whole fight would run off after it.
        if (
            self.has_bearing
            and self.bearing_rest <= 0
            and excess < ROUNDING
            and target.quarry != self.walker.slot
        ):
            self.error = self.take_place(target, distance)
            if self.settled:
                self.error = max(excess, self.error - self.slack)
        east, north = (target.x - self.walker.x) / distance, (target.y - self.walker.y) / distance
        receding = max(target.velocity_x * east + target.velocity_y * north, 0.0)
        if self.settled:
            self.settled = self.error < min(0.1 + 0.2 * self.gap, 0.5)
        else:
            self.settled = self.error < 0.1 and excess <= 0 and receding < CREEP
        if self.settled:
            return 0.0
        effort = 1.0 if self.error + receding > 2.0 or excess > 0 else CIRCLING
        return min(
            max((self.error + OVERSHOOT) / CLOSING + receding, CREEP), effort * self.walker.top_speed()
        )

    def take_place(self, target: Walker, distance: cython.double) -> cython.double:
        """Aim for the place at `bearing`, round the target if need be, and return how far off it is."""
        bodies = self.walker.radius + target.radius
        ring = bodies + min(max(distance - bodies, 0.7 * self.gap), 0.9 * self.gap)
        here = heading_of(self.walker.x - target.x, self.walker.y - target.y)
        round_by = wrapped(self.bearing - here) * RADIANS
        orbit = max(ring, bodies + 0.3)
        tangent = max(acos(min(orbit / distance, 1.0)), 0.6)
        beyond = max(fabs(round_by) - tangent, 0.0) * orbit
        if beyond > 0:
            round_by, ring = copysign(tangent, round_by), orbit
        angle = here * RADIANS + round_by
        self.route.straight_to(target.x - ring * sin(angle), target.y + ring * cos(angle), target.z)
        return self.route.distance_to(1) + beyond


class Post:
    """One who has arrived steps aside for passers-by, and back when they have gone."""

    def __init__(self, walker: Walker) -> None:
        self.walker = walker
        self.leash = 0.0  # metres from the end of its route at which it came to rest
        self.returning = False

    def take(self, returns: cython.bint) -> None:
        self.walker.arrived, self.walker.wary, self.returning = True, 0.0, False
        self.leash = self.away() if returns else 1e9

    def away(self) -> cython.double:
        return sqrt((self.walker.bound_x - self.walker.x) ** 2 + (self.walker.bound_y - self.walker.y) ** 2)

    def keep(self, dt: cython.double) -> None:
        if self.walker.wary > 0:
            self.walker.wary, self.walker.impatience, self.returning = self.walker.wary - dt, 0.0, True
            if self.walker.stepping > 0:
                self.walker.stepping -= dt
                self.walker.sidestep(
                    self.walker.course_x, self.walker.course_y, 0.5 * self.walker.top_speed()
                )
        elif self.away() <= self.leash + (1e-3 if self.returning else POST_SLACK):
            self.returning, self.walker.impatience = False, 0.0
        elif self.walker.impatience < POST_PATIENCE and self.walker.max_speed > 0:
            self.step_back(dt)

    def step_back(self, dt: cython.double) -> None:
        away = self.away()
        east, north = (
            (self.walker.bound_x - self.walker.x) / away,
            (self.walker.bound_y - self.walker.y) / away,
        )
        pace = min(0.5 * self.walker.top_speed(), (away - self.leash) / dt)
        if self.walker.velocity_x * east + self.walker.velocity_y * north < 0.2 * pace:
            self.walker.impatience += dt
        self.walker.sidestep(east, north, pace)
        self.walker.avoid(away, (away - self.leash) / pace)
        self.returning = True
