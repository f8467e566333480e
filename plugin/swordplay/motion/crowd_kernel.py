"""One tick of movement for everybody: decide, move, part, then report.

All decide before any moves, so the order of slots favours nobody.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.core.grid_kernel import Grid
    from swordplay.motion.steering.avoidance_kernel import Avoidance
    from swordplay.motion.steering.orders_kernel import (
        AT_END,
        IDLE,
        JOINED,
        LANDED,
        MANUAL,
        NO_NEWS,
        OCCUPIED,
        TRAVEL,
        Pilot,
    )
    from swordplay.motion.walker_kernel import Walker

    X, Y, Z = range(3)
    RIGHT, FORWARD = range(2)

PASSES = cython.declare(cython.int, 4)  # of pushing apart, at most
PACKING = cython.declare(cython.double, 0.6)  # of the ground that a gathered group covers
LONGEST_PUSH = cython.declare(cython.double, 1.2)  # seconds spent pushing into a group that has no room
STEADYING = cython.declare(cython.double, 0.05)  # seconds over which the feet follow the velocity


class Crowd:
    def __init__(self, margin: cython.double) -> None:
        self.nobody = Pilot(Walker(-1, 0.0, 0.0, 0.0))  # fills the empty slots
        self.pilots: list[Any] = []  # by slot
        self.walkers: list[Any] = []
        self.count = 0  # one past the highest slot ever used
        self.avoidance = Avoidance(self.walkers, margin)

    def bind(self, bodies: Any, motion: Any) -> None:
        """Take up the arrays, all by slot, whenever they have grown."""
        self.position, self.velocity, self.heading = bodies.position, bodies.velocity, bodies.heading
        self.radius, self.height, self.move_input = bodies.radius, bodies.height, bodies.move_input
        self.alive, self.pinned = bodies.alive, bodies.move_locked
        self.medium, self.submerged = bodies.medium, bodies.submerged
        self.local_velocity, self.turn_rate = motion.local_velocity, motion.turn_rate
        self.shove, self.held_heading = motion.shove, motion.held_heading
        self.moving = np.zeros(bodies.capacity, np.int32)  # the slots that move this tick
        more = bodies.capacity - len(self.pilots)
        self.pilots += [self.nobody] * more
        self.walkers += [self.nobody.walker] * more
        self.avoidance = Avoidance(self.walkers, self.avoidance.margin)
        for slot in range(self.count):
            walker: Walker = self.walkers[slot]
            walker.neighbours = walker.close = 0
            walker.look_at = 0.0

    def add(self, pilot: Pilot) -> None:
        slot: cython.int = pilot.walker.slot
        self.pilots[slot], self.walkers[slot] = pilot, pilot.walker
        self.count = max(self.count, slot + 1)

    def remove(self, gone: cython.int) -> None:
        """Empty a slot, and let nobody go on chasing or facing whoever takes it next."""
        slot: cython.int
        self.pilots[gone], self.walkers[gone] = self.nobody, self.nobody.walker
        for slot in range(self.count):
            pilot = cython.cast(Pilot, self.pilots[slot])
            if pilot.target == gone:
                pilot.begin(IDLE)
            if pilot.faced == gone:
                pilot.faced = -1
            if pilot.walker.opponent == gone:
                pilot.walker.opponent = -1

    def advance(
        self, grid: Grid, largest_radius: cython.double, now: cython.double, dt: cython.double
    ) -> list[int]:
        """Move everybody, and return the slots whose pilots have news."""
        slot: cython.int
        index: cython.int
        moving: cython.int = 0
        self.avoidance.largest_radius = largest_radius
        for slot in range(self.count):
            pilot = cython.cast(Pilot, self.pilots[slot])
            if pilot is not self.nobody:
                walker: Walker = pilot.walker
                self.read(pilot, walker)
                self.decide(pilot, walker, grid, now, dt)
                self.moving[moving] = slot
                moving += walker.go_x != 0 or walker.go_y != 0 or pilot.crossing > 0
        for index in range(moving):
            pilot = cython.cast(Pilot, self.pilots[self.moving[index]])
            if pilot.crossing > 0:
                pilot.cross(dt)
            else:
                pilot.walker.shift(pilot.walker.go_x * dt, pilot.walker.go_y * dt)
        self.separate(grid, now, dt)
        reporting = []
        for slot in range(self.count):
            pilot = cython.cast(Pilot, self.pilots[slot])
            if pilot is not self.nobody:
                self.conclude(pilot, pilot.walker, now, dt)
                if pilot.news != NO_NEWS:
                    reporting.append(slot)
        return reporting

    def read(self, pilot: Pilot, walker: Walker) -> None:
        """Take in what other systems may have changed."""
        slot: cython.int = walker.slot
        solid: cython.bint = self.alive[slot] and pilot.crossing == 0
        if solid != walker.solid or self.radius[slot] != walker.radius:
            walker.restless, walker.look_at = True, 0.0
        walker.solid, walker.pinned = solid, self.pinned[slot] or not solid
        walker.radius, walker.height = self.radius[slot], self.height[slot]
        walker.firm = walker.pinned or walker.max_speed == 0 or walker.opponent >= 0
        walker.lined_up = walker.lined_up and walker.arrived and walker.wary > 0
        if self.heading[slot] != walker.heading:
            walker.set_heading(self.heading[slot])
        walker.from_x, walker.from_y, walker.from_z = walker.x, walker.y, walker.z
        walker.turned, walker.blocker = 0.0, -1
        pilot.news, pilot.steering = NO_NEWS, False

    def decide(self, pilot: Pilot, walker: Walker, grid: Grid, now: cython.double, dt: cython.double) -> None:
        slot: cython.int = walker.slot
        walker.rest()
        if walker.pinned:
            pilot.step_left = pilot.watch.stalled = 0.0
            if pilot.order == TRAVEL and not self.alive[slot]:
                pilot.begin(IDLE)
        else:
            pilot.steer(cython.cast(Walker, self.walkers[pilot.target]) if pilot.target >= 0 else walker, dt)
            self.choose_facing(pilot, walker)
        right, forward = self.shove[slot, RIGHT] / dt, self.shove[slot, FORWARD] / dt
        self.shove[slot, RIGHT] = self.shove[slot, FORWARD] = 0.0
        shoved: cython.bint = 0 < fabs(right) + fabs(forward) < 1e4
        if walker.commutes and now >= walker.look_at:
            pilot.route.set_course()
        if walker.solid and (walker.pace > 0 or shoved):
            self.avoidance.look(walker, grid, now)
        walker.drive(dt)
        walker.held = False
        if shoved:
            walker.arrived = False
            walker.go_x += forward * walker.ahead_x + right * walker.ahead_y
            walker.go_y += forward * walker.ahead_y - right * walker.ahead_x
        if walker.solid and (walker.go_x != 0 or walker.go_y != 0):
            self.avoidance.give_way(walker)

    def choose_facing(self, pilot: Pilot, walker: Walker) -> None:
        if fabs(self.held_heading[walker.slot]) < 1e9:  # NaN while none is held
            walker.faces, walker.facing = True, self.held_heading[walker.slot]
        elif pilot.faced >= 0:
            other = cython.cast(Walker, self.walkers[pilot.faced])
            east, north = other.x - walker.x, other.y - walker.y
            along, aside = (
                east * walker.way_x + north * walker.way_y,
                east * walker.way_y - north * walker.way_x,
            )
            crabwise: cython.bint = walker.avoids and fabs(aside) > fabs(along)
            if pilot.watch.sidesteps or not crabwise:  # a beast turns to go sideways
                walker.face(other.x, other.y)

    def separate(self, grid: Grid, now: cython.double, dt: cython.double) -> None:
        """Only bodies that have moved can have come to overlap, so a standing crowd costs nothing."""
        _sweep: cython.int
        slot: cython.int
        for _sweep in range(PASSES):
            pushed: cython.bint = False
            for slot in range(self.count):
                walker = cython.cast(Walker, self.walkers[slot])
                if walker.restless and walker.solid:
                    if now >= walker.look_at:
                        self.avoidance.look(walker, grid, now)
                    pushed |= self.avoidance.push_apart(walker, dt)
            if not pushed:
                return

    def conclude(self, pilot: Pilot, walker: Walker, now: cython.double, dt: cython.double) -> None:
        """Publish the move and judge it. A body that is at rest, and is known to be, costs little."""
        moved = fabs(walker.x - walker.from_x) + fabs(walker.y - walker.from_y) + fabs(walker.go_z)
        still: cython.bint = moved + fabs(walker.turned) + walker.pace == 0 and pilot.order != MANUAL
        if not (still and walker.at_rest) or pilot.crossing > 0 or pilot.news == LANDED:
            if pilot.crossing == 0:
                walker.settle(dt)
            self.write(walker, dt)
            self.write_input(pilot, walker)
            walker.at_rest = not self.write_gait(walker, dt) and still and walker.z == walker.from_z
        if pilot.news == NO_NEWS and not walker.pinned:
            pilot.judge(now, dt)
            if pilot.news == NO_NEWS and walker.blocker >= 0:
                self.meet(pilot, cython.cast(Walker, self.walkers[walker.blocker]))

    def meet(self, pilot: Pilot, other: Walker) -> None:
        """`other` stands in the way. End a trip whose destination it already holds."""
        walker: Walker = pilot.walker
        if other.firm and pilot.watch.stalled > 0 and (pilot.order == TRAVEL or other.max_speed == 0):
            pilot.obstructed = other.slot != pilot.target
        if pilot.order != TRAVEL:
            return
        if other.arrived and self.has_joined(pilot, other):
            pilot.news = JOINED if pilot.ends_at_goal else AT_END
        elif other.firm and not walker.shares_destination(other) and pilot.is_shut_out_by(other):
            pilot.news = OCCUPIED

    def has_joined(self, pilot: Pilot, other: Walker) -> cython.bint:
        """Whether a walker that meets one whose trip is over has come as near as it will get."""
        no_room: cython.bint = pilot.watch.stalled >= LONGEST_PUSH
        same_place: cython.bint = pilot.walker.shares_destination(other)
        if same_place and pilot.route.on_last_leg():
            return no_room or pilot.distance < self.group_radius(pilot.walker)
        if not no_room or pilot.watch.futile == 0:
            return False
        # In a passage a group reaches back round corners, and a dead end fills with those who fell short.
        if cython.cast(Pilot, self.pilots[other.slot]).fell_short:
            return pilot.ends_short
        return same_place and pilot.ends_at_goal

    def group_radius(self, walker: Walker) -> cython.double:
        """The room needed by all who have reached a walker's destination, and by one more row of them."""
        area = 0.0
        slot: cython.int
        for slot in range(self.count):
            other = cython.cast(Walker, self.walkers[slot])
            if walker.shares_destination(other):
                area += other.radius**2
        return sqrt(area / PACKING) + walker.radius

    def write(self, walker: Walker, dt: cython.double) -> None:
        slot: cython.int = walker.slot
        east, north = (walker.x - walker.from_x) / dt, (walker.y - walker.from_y) / dt
        walker.velocity_x, walker.velocity_y = east, north
        walker.plan_x, walker.plan_y = walker.last_x, walker.last_y
        self.velocity[slot, X], self.velocity[slot, Y] = east, north
        self.velocity[slot, Z] = (walker.z - walker.from_z) / dt
        self.heading[slot] = walker.heading
        self.write_place(walker)

    def write_gait(self, walker: Walker, dt: cython.double) -> cython.bint:
        """What the feet should show: the motion in the body's own frame, steadied. False if there is none."""
        right = walker.velocity_x * walker.ahead_y - walker.velocity_y * walker.ahead_x
        forward = walker.velocity_x * walker.ahead_x + walker.velocity_y * walker.ahead_y
        if walker.pinned:
            right = forward = 0.0
        share = dt / (STEADYING + dt)
        walker.shown_right += share * (right - walker.shown_right)
        walker.shown_forward += share * (forward - walker.shown_forward)
        walker.shown_turn += share * (walker.turned / dt - walker.shown_turn)
        if fabs(walker.shown_right) + fabs(walker.shown_forward) < 1e-3:
            walker.shown_right = walker.shown_forward = 0.0
        if fabs(walker.shown_turn) < 0.1:
            walker.shown_turn = 0.0
        self.local_velocity[walker.slot, RIGHT] = walker.shown_right
        self.local_velocity[walker.slot, FORWARD] = walker.shown_forward
        self.turn_rate[walker.slot] = walker.shown_turn
        return walker.shown_right != 0 or walker.shown_forward != 0 or walker.shown_turn != 0

    def write_input(self, pilot: Pilot, walker: Walker) -> None:
        """The game's own input as it was given, or else the input that would have made this move."""
        right, forward = pilot.input_right, pilot.input_forward
        if pilot.order != MANUAL:
            effort = walker.pace / walker.max_speed if walker.max_speed > 0 else 0.0
            right = effort * (walker.way_x * walker.ahead_y - walker.way_y * walker.ahead_x)
            forward = effort * (walker.way_x * walker.ahead_x + walker.way_y * walker.ahead_y)
        self.move_input[walker.slot, RIGHT], self.move_input[walker.slot, FORWARD] = right, forward

    def write_place(self, walker: Walker) -> None:
        slot: cython.int = walker.slot
        self.position[slot, X], self.position[slot, Y], self.position[slot, Z] = walker.x, walker.y, walker.z
        self.medium[slot], self.submerged[slot] = walker.medium, walker.submerged
