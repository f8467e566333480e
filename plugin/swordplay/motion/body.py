"""Where a body is and what holds it there: the navmesh, nothing at all, or the game."""

import math

from swordplay.core.checks import MAX_COORDINATE, Point, number, point
from swordplay.core.errors import SwordplayError
from swordplay.motion import walker as row
from swordplay.motion.collider_kernel import Collider
from swordplay.motion.events import FellOut, Landed
from swordplay.motion.recovery import is_covered, nearest_walkable, walks_straight, way_back
from swordplay.motion.trip import Trip
from swordplay.nav.navmesh import Region

MAX_SPEED = 1000.0  # m/s
MAX_JUMP = 1000.0  # metres
ANYWHERE = 4 * MAX_COORDINATE  # metres within which to look for ground
EVERYWHERE = (-math.inf, -math.inf, math.inf, math.inf)
NUDGE = 2.0  # metres by which a game may move a fighter without its path being dropped
RETRY = 2.0  # seconds between searches for a way back to the navmesh
STRANDED = "there is no way back to the navmesh from where it landed"


class Body(Trip):
    """The part of `Mover` that puts it somewhere, throws it, or hands it to the game."""

    __slots__ = ()

    @property
    def can_fall(self) -> bool:
        return self.walker.traits.can_fall

    @can_fall.setter
    def can_fall(self, can_fall: bool) -> None:
        self.walker.traits.can_fall = can_fall
        if can_fall:
            self.terrain.load_triangles()

    @property
    def driven(self) -> bool:
        """Whether the game moves it."""
        return self.walker.mode == row.DRIVEN

    @property
    def wanted_velocity(self) -> Point:
        wanted = self.walker.wanted
        return wanted.x, wanted.y, wanted.z

    @property
    def wanted_heading(self) -> float:
        return math.remainder(self.walker.wanted.heading, 360.0)

    def start_driving(self, position: Point, heading: float) -> None:
        """Hand it to the game, which has it there. From now on only `drive` moves it."""
        walker = self.walker
        self.terrain.load_triangles()
        self._end_flight()
        walker.mode, walker.flight.top, walker.flight.start_z = row.DRIVEN, position[2], position[2]
        self._crowd.orders.forget_route(self.slot)
        self.drive(position, heading)
        walker.tracking = row.Tracking()

    def stop_driving(self) -> None:
        """It stands on the navmesh if that is right under it, and otherwise falls from where it is."""
        if not self.driven:
            return
        position, velocity = self.position, self._crowd.bodies.velocity[self.slot].tolist()
        self._end_flight()
        self._place(position)
        x, y, z = self.position
        if math.dist(position[:2], (x, y)) > 0.01 or abs(position[2] - z) > self.terrain.collider.step_height(
            0
        ):
            self.throw_from(position, velocity)
        self.walker.tracking = row.Tracking()
        self._crowd.orders.forget_route(self.slot)

    def drive(self, position: Point, heading: float) -> None:
        """Put a driven body exactly there."""
        x, y, _ = self.position
        self._crowd.kernel.drive_slot(self.slot, *position, heading)
        self._crowd.orders.displace(self.slot, self.terrain.collider, x, y)
        self._crowd.bodies.moved()

    def throw_from(self, position: Point, velocity: Point) -> None:
        """Start a flight at a point that need not be over the navmesh. A flier is only put there."""
        walker = self.walker
        self.terrain.load_triangles()
        self._place(position)
        if walker.traits.flies:
            return
        flight = walker.flight
        (flight.start_x, flight.start_y, flight.start_z), flight.top = self.position, position[2]
        flight.run_x, flight.run_y, flight.rise = velocity
        flight.taking_off = flight.descending = flight.returning = False
        walker.mode, flight.grace = row.BALLISTIC, 0.0
        if self.terrain.collider.rays is None:  # it has only the navmesh to come down on
            walker.z = max(position[2], walker.z)
        else:
            (walker.x, walker.y, walker.z), walker.footing.polygon = position, -1
        self._crowd.kernel.publish(self.slot)

    def stand_off_mesh(self, position: Point) -> None:
        """Stand on the level's own triangles, or fall if none are there."""
        self.throw_from(position, (0.0, 0.0, 0.0))
        if self.walker.mode == row.BALLISTIC and self.terrain.collider.rays is not None:
            self.walker.mode = row.OFF_MESH
            self._crowd.kernel.publish(self.slot)

    def teleport(self, pos: Point) -> None:
        """Stand on the ground nearest `pos`. A trip goes on from there."""
        if self._last_row is not None:
            return
        before, position, mode = self.position, point(pos, "pos"), self.walker.mode
        if mode == row.DRIVEN:
            self.drive(position, self._crowd.bodies.heading.item(self.slot))
            return
        self.terrain.require_ground(position)
        if mode > row.AIR or math.dist(before, position) >= NUDGE:
            self._end_flight()
        self._place(position)
        if mode <= row.AIR and math.dist(before, self.position) < NUDGE:
            self._crowd.orders.displace(self.slot, self.terrain.collider, *before[:2])
        else:
            self._crowd.orders.forget_route(self.slot)
            self.begin_trip()

    def jump(self, height: float) -> bool:
        """Whether it took off. One that is about to land takes off as soon as it has."""
        height, bodies = number(height, "height", 1e-3, MAX_JUMP), self._crowd.bodies
        if self._last_row is not None or bodies.move_locked[self.slot] or not bodies.alive[self.slot]:
            return False
        self.terrain.load_triangles()
        if self._crowd.kernel.jump_slot(self.slot, height):
            self._crowd.bodies.moved()
            self._request("jump")
            return True
        if self.walker.mode == row.BALLISTIC:
            self.walker.flight.jump_height, self.walker.flight.jump_asked_at = height, self._crowd.clock.now
        return False

    def push(self, velocity: Point) -> None:
        """Add a velocity in m/s. One that points upwards throws the body into the air."""
        if not math.hypot(*velocity) <= MAX_SPEED:
            raise SwordplayError(f"a push must be at most {MAX_SPEED:g} m/s, not {velocity}")
        if self._last_row is None:
            self.terrain.load_triangles()
            self._crowd.kernel.push_slot(self.slot, *velocity)
            self._crowd.bodies.moved()

    def handle_flight(self, end: float) -> None:
        """Act on what the kernel reports of a body that is, or was, off the navmesh."""
        flight = self.walker.flight
        match flight.change:
            case row.FALLING:
                self._request("fall")
            case row.LANDED:
                self._land(end)
            case row.CLIMBED:
                self._request("land")
                self._replan()
            case row.LOST:
                self._seek_way_back(end)
            case row.REJOINED:
                self._replan()
            case row.LEFT_LEVEL:
                self._end_flight()
                self._crowd.emit(FellOut(end, self._owner()))
            case row.SURVIVED:
                self.teleport((flight.start_x, flight.start_y, flight.start_z))

    def adapt(self, changes: list[Region], before: Collider | None = None) -> None:
        """Find footing on a changed mesh, and replan if the change might matter. It was on `before`."""
        walker = self.walker
        self._crowd.colliders[self.slot] = collider = self.terrain.collider
        if walker.traits.can_fall or walker.mode > row.LINK:
            self.terrain.load_triangles()
        if walker.mode == row.DRIVEN:
            self.drive(self.position, self._crowd.bodies.heading.item(self.slot))
        elif walker.traits.flies and walker.mode in (row.BALLISTIC, row.OFF_MESH):  # it has become a flier
            self.teleport(self.position)
        elif walker.mode <= row.AIR or (walker.mode == row.BALLISTIC and collider.rays is None):
            self._keep_footing(before)
        else:
            walker.footing.polygon = -1
            return
        self._doubt_route(changes)

    def _keep_footing(self, before: Collider | None) -> None:
        walker, start, collider = self.walker, self.position, self.terrain.collider
        if not self.terrain.covers(*start[:2]):
            self._place(start, walker.radius)
            return
        foot = (*start[:2], walker.footing.ground)
        self._place(start)
        nearest = walker.x, walker.y, walker.footing.ground
        if before is None or collider.surface is None or math.dist(foot, nearest) < walker.radius:
            return
        if walks_straight(foot, nearest, before):
            return
        if (ground := nearest_walkable(foot, before, collider)) is not None:
            self._place(ground)
        elif self.terrain.is_blocked(start, self.position, walker.height):
            self._place(start, 0.0)  # it is shut in, and waits for the next change

    def _land(self, end: float) -> None:
        flight, crowd = self.walker.flight, self._crowd
        time = end - flight.early
        crowd.emit(Landed(time, self._owner(), max(flight.top - self.walker.z, 0.0)))
        self._request("land")
        self._replan()
        if flight.jump_height and time - flight.jump_asked_at <= crowd.settings.jump_grace:
            crowd.clock.at(end + crowd.tick, self.jump, flight.jump_height)
        flight.jump_height = 0.0

    def _seek_way_back(self, end: float) -> None:
        flight = self.walker.flight
        flight.duration, flight.climbing = RETRY, False
        found = way_back(self.walker, self.terrain.collider)
        if found and is_covered(self.walker, self.terrain.collider.rays):  # it cannot walk out (BODY-06)
            self.teleport(found[0])
        elif found:
            (flight.end_x, flight.end_y, flight.end_z), flight.arc = found
            flight.returning, flight.duration = True, RETRY + math.dist(self.position, found[0])
        elif self.walker.order.kind >= row.TRAVEL:
            self._fall_short(end, STRANDED)

    def _end_flight(self) -> None:
        """Drop whatever motion it had of its own, without landing."""
        walker = self.walker
        if walker.mode in (row.LINK, row.BALLISTIC, row.FELL_OUT) or self._crowd.bodies.airborne[self.slot]:
            self._request("land")
        flight = walker.flight
        flight.push_x = flight.push_y = flight.run_x = flight.run_y = flight.rise = 0.0
        flight.descending = False

    def _place(self, position: Point, reach: float = ANYWHERE) -> None:
        self._crowd.kernel.place_slot(self.slot, *position, reach)
        self._crowd.bodies.moved()
