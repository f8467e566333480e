"""One moving body: its footing on the mesh, and how a wish to move becomes a turn and a velocity.

Each tick its pilot sets `way` and `pace`, avoidance bends them by `swerve`, and `drive` turns the
body and leaves the velocity that the legs would give in `go`.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import atan2, copysign, cos, fabs, floor, sin, sqrt

    from swordplay.core.arrays import Doubles
    from swordplay.nav.mesh.surface_kernel import AreaMask, Surface
    from swordplay.nav.query.sight_kernel import Rays

    GROUND, WATER, AIR = range(3)  # as core.bodies.Medium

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
AFLOAT = cython.declare(cython.double, 0.7)  # of a swimmer's height that is under water at the surface
GRAVITY = cython.declare(cython.double, 9.81)  # m/s², for fliers that are struck down


def wrapped(degrees: cython.double) -> cython.double:
    """The same angle, from -180 to 180."""
    if -180.0 <= degrees <= 180.0:
        return degrees
    turns: cython.double = floor(degrees / 360.0 + 0.5)
    return degrees - 360.0 * turns


def heading_of(east: cython.double, north: cython.double) -> cython.double:
    return atan2(-east, north) / RADIANS


class Walker:
    def __init__(self, slot: cython.int, x: cython.double, y: cython.double, z: cython.double) -> None:
        self.slot = slot
        self.swims = self.flies = False
        self.max_speed = 0.0  # m/s
        self.turn_speed = 0.0  # degrees a second
        self.smooth = False
        self.radius = self.height = 1.0  # metres; read from the bodies each tick

        self.surface: Surface | None = None  # None is endless flat ground
        self.rays: Rays | None = None  # what a flier has instead: the triangles of the level
        self.bottom = self.ceiling = 0.0  # metres: of the level, and the highest that a swimmer floats here
        self.polygon = self.seen_polygon = -1  # underfoot, and where the last ray ended
        self.barred = self.slow = 0  # areas that it cannot enter, and those that it would rather not
        self.area_paces = np.ones(1)  # (areas,) fractions of `max_speed`
        self.x, self.y, self.z, self.ground = x, y, z, z  # metres
        self.from_x = self.from_y = self.from_z = 0.0  # where this tick began
        self.medium = GROUND
        self.submerged = 0.0  # of its height
        self.heading = self.ahead_x = 0.0
        self.ahead_y = 1.0
        self.turned = 0.0  # degrees this tick
        self.solid = self.pinned = self.pivoting = self.at_rest = False

        self.way_x = self.way_y = 0.0  # the unit direction in which it wants to go
        self.pace = self.rise = 0.0  # m/s that it wants along `way`, and upwards
        self.faces = False  # whether it looks along `facing` instead of where it goes
        self.facing = 0.0
        self.corner_distance = 0.0  # metres to the point that `way` leads to
        self.go_x = self.go_y = self.go_z = 0.0  # m/s
        self.last_x = self.last_y = 0.0  # `go` of the tick before
        self.velocity_x = self.velocity_y = 0.0  # what came of it
        self.shown_right = self.shown_forward = self.shown_turn = 0.0  # the same, steadied, for the feet

        self.avoids = self.firm = self.restless = False  # see avoidance_kernel
        self.opponent = self.quarry = self.blocker = -1  # slots: whom it fights, chases and is held up by
        self.arrived = False  # whether it stands where a trip ended
        self.bound_x = self.bound_y = 0.0  # the end of its latest route
        self.held = False  # whether it gave way this tick
        self.impatience = 0.0  # seconds of poor progress, which good progress wears off
        self.lean = self.lean_goal = 0.0  # see `steady_heading`
        self.neighbours = self.close = 0
        self.plan_x = self.plan_y = 0.0  # m/s: `way` and `pace` after swerving
        self.swerve = self.swerve_goal = (
            0.0  # the tangent of half the angle to the left, which saves trigonometry
        )
        self.horizon = 0.0  # seconds
        self.look_at = self.look_reach = self.drift = 0.0
        self.advanced_at = self.queued_at = -1e9

        self.commutes = False  # whether it follows a route, and so the rules of traffic_kernel
        self.course_x = self.course_y = 0.0  # the unit direction of the next few metres of that route
        self.stream_at = -1e9  # when somebody last met a stream coming the other way
        self.right_of_way = self.pressure = 0.0  # its own, and that of whomever it backs away from
        self.lined_up = False  # whether it has stepped all the way to a wall, and should be let be
        self.stepping = self.wary = 0.0  # seconds left of stepping aside along `course`, and of staying there

    def set_ground(self, surface: Surface, area_paces: Doubles, barred: AreaMask, slow: AreaMask) -> None:
        """Take a new surface. The walker has no footing until it is placed again."""
        self.surface, self.area_paces, self.barred, self.slow = surface, area_paces, barred, slow
        self.rays, self.polygon = None, -1

    def set_sky(self, rays: Rays, bottom: cython.double) -> None:
        self.rays, self.bottom = rays, bottom
        self.surface, self.polygon = None, -1

    def water_over(self, x: cython.double, y: cython.double, z: cython.double) -> float:
        """The level of the water over a point of ground. It is far down where that is dry."""
        if self.surface is None:
            return -1e9
        polygon: cython.int = self.surface.locate(x, y, z, 0.1, 0.5, 0)
        return float(self.surface.water[polygon]) if polygon >= 0 else -1e9

    def place(
        self, x: cython.double, y: cython.double, z: cython.double, reach: cython.double
    ) -> cython.bint:
        """Stand on the ground nearest a point. With none in reach it waits there, unable to walk."""
        self.x, self.y, self.z, self.ground = x, y, z, 0.0
        self.restless, self.look_at = True, 0.0
        if self.surface is not None:
            self.polygon = self.surface.locate(x, y, z, reach, reach, self.barred)
            self.ground = z if self.polygon < 0 else self.surface.z
            if self.polygon >= 0:
                self.x, self.y = self.surface.x, self.surface.y
        self.settle(0.0)
        return self.surface is None or self.polygon >= 0

    def set_heading(self, heading: cython.double) -> None:
        self.heading = heading
        self.ahead_x, self.ahead_y = -sin(heading * RADIANS), cos(heading * RADIANS)

    def top_speed(self) -> cython.double:
        """The most that the ground underfoot allows."""
        if self.surface is None or self.polygon < 0 or self.flies:
            return self.max_speed
        pace: cython.double = self.area_paces[self.surface.areas[self.polygon]]
        return self.max_speed * pace

    def clearance(self, x: cython.double, y: cython.double, barred: AreaMask) -> cython.double:
        """The fraction of the straight way to a point that is free of walls."""
        if self.rays is not None:
            middle = self.z + 0.5 * self.height
            return min(self.rays.cast(self.x, self.y, middle, x, y, middle), 1.0)
        if self.surface is None:
            return 1.0
        if self.polygon < 0:
            return 0.0
        fraction = self.surface.raycast(self.polygon, self.x, self.y, x, y, barred)
        self.seen_polygon = self.surface.polygon
        return fraction

    def sees(self, x: cython.double, y: cython.double, z: cython.double, barred: AreaMask) -> cython.bint:
        """Whether going straight leads to a point, and not to the floor above or below it."""
        if self.rays is not None:
            return self.can_fly(self.x, self.y, self.z, x, y, z)
        if self.clearance(x, y, barred) < 0.9999:
            return False
        if self.surface is None:
            return self.flies or fabs(z) < 2 * self.height
        above = z - self.surface.height(self.seen_polygon, x, y)
        afloat: cython.bint = self.swims and above > 0 and z < self.surface.water[self.seen_polygon]
        return afloat or fabs(above) < 0.5 * self.height + 0.25

    def shift(self, east: cython.double, north: cython.double) -> None:
        """Move as far as walls allow, sliding along them."""
        self.restless = True
        self.drift += fabs(east) + fabs(north)
        if self.rays is not None:
            if not self.glide(east, north):
                self.glide(east, 0.0)
                self.glide(0.0, north)
        elif self.surface is None:
            self.x += east
            self.y += north
        elif self.polygon >= 0:
            self.polygon = self.surface.slide(
                self.polygon, self.x, self.y, self.x + east, self.y + north, self.barred
            )
            self.x, self.y, self.ground = self.surface.x, self.surface.y, self.surface.z

    def can_fly(
        self,
        x: cython.double,
        y: cython.double,
        z: cython.double,
        to_x: cython.double,
        to_y: cython.double,
        to_z: cython.double,
    ) -> cython.bint:
        """Whether nothing lies between two places, for the body's middle or for either side."""
        if self.rays is None:
            return False
        scale = self.radius / (sqrt((to_x - x) ** 2 + (to_y - y) ** 2) + 1e-9)
        up = 0.5 * self.height
        side: cython.int
        for side in range(-1, 2):
            east, north = side * (to_y - y) * scale, side * (x - to_x) * scale
            if self.rays.cast(x + east, y + north, z + up, to_x + east, to_y + north, to_z + up) <= 1:
                return False
        return True

    def glide(self, east: cython.double, north: cython.double) -> cython.bint:
        """Move a flier, unless that would bring its side against the level."""
        scale = 1.0 + 0.9 * self.radius / (sqrt(east * east + north * north) + 1e-12)
        if self.clearance(self.x + east * scale, self.y + north * scale, 0) < 1:
            return False
        self.x += east
        self.y += north
        return True

    def fly(self, dt: cython.double) -> None:
        """Rise or sink between the floor and the roof."""
        climb = self.go_z * dt
        if self.rays is not None:
            middle, reach = self.z + 0.5 * self.height, 0.5 * self.height + fabs(climb)
            below = self.rays.cast(self.x, self.y, middle, self.x, self.y, middle - reach)
            self.ground = middle - below * reach if below <= 1 else self.bottom
            if climb > 0 and self.rays.cast(self.x, self.y, middle, self.x, self.y, middle + reach) <= 1:
                climb = 0.0
        self.z = max(self.z + climb, self.ground)

    def shares_destination(self, other: "Walker") -> cython.bint:
        """Whether `other` has ended a trip to the very place that this one is bound for."""
        apart = (other.bound_x - self.bound_x) ** 2 + (other.bound_y - self.bound_y) ** 2
        return other.arrived and apart < 0.25 * self.radius**2

    def rest(self) -> None:
        """Want nothing, until the pilot says otherwise."""
        self.way_x = self.way_y = self.pace = self.rise = 0.0
        self.avoids = self.commutes = self.faces = self.pivoting = False

    def sidestep(self, east: cython.double, north: cython.double, pace: cython.double) -> None:
        """Want to move in a unit direction without turning."""
        self.way_x, self.way_y, self.pace = east, north, pace
        self.faces, self.facing = True, self.heading

    def avoid(self, corner_distance: cython.double, seconds: cython.double) -> None:
        """Want to swerve round whomever it would meet within `seconds`."""
        self.avoids, self.corner_distance, self.horizon = True, corner_distance, min(seconds, LONGEST_HORIZON)

    def face(self, x: cython.double, y: cython.double) -> None:
        """Want to look at a point. One that it looks at already costs no trigonometry."""
        east, north = x - self.x, y - self.y
        ahead, aside = east * self.ahead_x + north * self.ahead_y, east * self.ahead_y - north * self.ahead_x
        self.faces = True
        self.facing = (
            self.heading if fabs(aside) <= TURNED_ENOUGH * RADIANS * ahead else heading_of(east, north)
        )

    def turn(self, heading: cython.double, dt: cython.double) -> None:
        error = wrapped(heading - self.heading)
        if fabs(error) <= TURNED_ENOUGH:
            return
        limit = self.turn_speed * max(1.0, self.max_speed / TURN_SCALING_SPEED) * dt
        if self.smooth:
            limit *= min(0.5, 0.1 + fabs(error) / 180.0)
        self.turned = copysign(min(fabs(error), limit), error)
        self.set_heading(wrapped(self.heading + self.turned))

    def drive(self, dt: cython.double) -> None:
        east, north, pace = self.way_x, self.way_y, self.pace
        if not self.avoids:
            self.swerve = self.swerve_goal = self.lean = self.lean_goal = 0.0
        elif self.swerve != 0 or self.swerve_goal != 0:
            self.swerve += (self.swerve_goal - self.swerve) * dt / (SWERVE_TIME + dt)
            if fabs(self.swerve) < 1e-3 and self.swerve_goal == 0:
                self.swerve = 0.0
            sine = 2 * self.swerve / (1 + self.swerve**2)
            cosine = 1 - self.swerve * sine
            east, north = east * cosine - north * sine, east * sine + north * cosine
        if self.faces:
            self.turn(self.facing, dt)
            if (
                fabs(east * self.ahead_y - north * self.ahead_x)
                > fabs(east * self.ahead_x + north * self.ahead_y) + 1e-6
            ):
                pace *= STRAFING
        elif pace > 0:
            wanted = heading_of(east, north) if self.smooth else self.steady_heading(dt)
            self.turn(wanted, dt)
            if self.smooth and fabs(wrapped(wanted - self.heading)) > PIVOT_ERROR:
                self.pivoting, pace = True, 0.0
            elif self.smooth and self.corner_distance > DIAGONAL_DISTANCE:
                east, north = self.ahead_x, self.ahead_y
        self.go_x, self.go_y = east * pace, north * pace
        falling: cython.bint = self.flies and self.pinned and self.z > self.ground
        self.go_z = self.go_z - GRAVITY * dt if falling else self.rise
        if self.smooth and not self.pinned:
            self.ease(dt)
        self.last_x, self.last_y = self.go_x, self.go_y

    def steady_heading(self, dt: cython.double) -> cython.double:
        """Along its way, leaning slowly towards where it really goes, so that jostling does not shake it."""
        leftward = (self.velocity_y * self.way_x - self.velocity_x * self.way_y) / self.pace
        wanted = min(max(leftward, -1.0), 1.0) if self.swerve != 0 or self.held else 0.0
        self.lean_goal += (wanted - self.lean_goal) * dt / (LEAN_TIME + dt)
        self.lean += (self.lean_goal - self.lean) * dt / (LEAN_TIME + dt)
        return heading_of(self.way_x, self.way_y) + MOST_LEAN * self.lean

    def ease(self, dt: cython.double) -> None:
        """Limit the change of velocity, less strictly when it is mostly one of direction."""
        east, north = self.go_x - self.last_x, self.go_y - self.last_y
        change = sqrt(east * east + north * north)
        speeding = sqrt(self.go_x**2 + self.go_y**2) - sqrt(self.last_x**2 + self.last_y**2)
        limit = (6.0 if fabs(speeding) < 0.5 * change else 3.0) * self.max_speed * dt
        if change > limit > 0:
            self.go_x, self.go_y = self.last_x + east * limit / change, self.last_y + north * limit / change

    def settle(self, dt: cython.double) -> None:
        """Find its height: on the ground, in the water or in the air."""
        level = -1e9
        if self.surface is not None and self.polygon >= 0:
            level = self.surface.water[self.polygon]
        self.ceiling = level - AFLOAT * self.height
        self.medium = GROUND
        if self.flies:
            self.fly(dt)
            self.medium = AIR
        elif self.swims and self.ceiling > self.ground:
            self.z = min(max(self.z + self.go_z * dt, self.ground), self.ceiling)
            self.medium = WATER
        else:
            self.z = self.ground
        self.submerged = min(max((level - self.z) / self.height, 0.0), 1.0)
