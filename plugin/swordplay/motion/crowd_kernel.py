"""One tick of movement for everybody: decide, move, part, then report.

All decide before any moves, so the order of slots favours nobody.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import fabs
    from math import nan as NAN  # noqa: N812

    from swordplay.core.grid_kernel import Grid
    from swordplay.motion.collider_kernel import Collider
    from swordplay.motion.modes.driven_kernel import drive, measure
    from swordplay.motion.modes.move_kernel import add_forces, is_pushed, jump, move, push
    from swordplay.motion.modes.navmesh_kernel import place, settle
    from swordplay.motion.modes.off_mesh_kernel import head_back
    from swordplay.motion.steering.avoidance_kernel import Avoidance
    from swordplay.motion.steering.gathering_kernel import Gathering
    from swordplay.motion.steering.orders_kernel import Orders, begin_order, walk
    from swordplay.motion.steering.scatter_kernel import scatter
    from swordplay.motion.steering.velocity_kernel import choose_velocity, face, set_heading, wrapped
    from swordplay.motion.walker import (
        AIR,
        BALLISTIC,
        CHASE,
        DRIVEN,
        FELL_OUT,
        IDLE,
        LINK,
        MANUAL,
        NAVMESH,
        NO_CHANGE,
        NO_REPORT,
        OFF_MESH,
        SURVIVED,
        TRAVEL,
        Walker,
        prefetch_target,
        prefetch_walker,
        walker_at,
        walkers_in,
    )

    X, Y, Z = range(3)
    RIGHT, FORWARD, TURN = range(3)
    AHEAD = 3  # rows; a large crowd has left the cache since the last pass over it

PASSES = cython.declare(cython.int, 4)  # of pushing apart, at most
STEADYING = cython.declare(cython.double, 0.05)  # seconds over which the feet follow the velocity


class CrowdKernel:
    """It holds no state of its own, so it is made again whenever the arrays are replaced."""

    def __init__(self, crowd: Any, colliders: list) -> None:  # type: ignore[type-arg]
        bodies, settings = crowd.bodies, crowd.settings
        self.rows = crowd.rows
        self.walkers, self.colliders = walkers_in(self.rows), colliders  # by slot, as all below
        self.position, self.velocity, self.heading = bodies.position, bodies.velocity, bodies.heading
        self.radius, self.height, self.move_input = bodies.radius, bodies.height, bodies.move_input
        self.alive, self.move_locked, self.speed_factor = (
            bodies.alive,
            bodies.move_locked,
            bodies.speed_factor,
        )
        self.medium, self.submerged, self.airborne = bodies.medium, bodies.submerged, bodies.airborne
        self.local_velocity, self.turn_rate = crowd.local_velocity, crowd.turn_rate
        self.root_motion, self.held_heading = crowd.root_motion, crowd.held_heading
        self.friction, self.air_control, self.jump_grace = (
            settings.friction,
            settings.air_control,
            settings.jump_grace,
        )
        self.orders = Orders(crowd.rows, crowd.waypoints)
        self.avoidance = Avoidance(crowd.rows, colliders, settings.passing_margin)
        self.gathering = Gathering(crowd.rows)
        self.moving = np.zeros(bodies.capacity, np.int32)  # the slots that move in this tick
        self.count = bodies.capacity  # one past the highest slot in use

    def refresh(self, slot: cython.int) -> None:
        """Take in a body that is new, or whose size has changed."""
        self.count = max(self.count, slot + 1)
        self.read(walker_at(self.walkers, slot))

    def forget_removed(self) -> None:
        """Let nobody go on chasing, facing or fighting whoever takes an empty slot next."""
        slot: cython.int
        for slot in range(self.count):
            walker = walker_at(self.walkers, slot)
            if walker.target >= 0 and not walker_at(self.walkers, walker.target).present:
                begin_order(walker, IDLE)
            if walker.faced >= 0 and not walker_at(self.walkers, walker.faced).present:
                walker.faced = -1
            if walker.opponent >= 0 and not walker_at(self.walkers, walker.opponent).present:
                walker.opponent = -1

    def place_slot(
        self, slot: cython.int, x: cython.double, y: cython.double, z: cython.double, reach: cython.double
    ) -> None:
        """Stand on the nearest ground within `reach`, or wait there if there is none."""
        collider: Collider = self.colliders[slot]
        place(walker_at(self.walkers, slot), collider, x, y, z, reach)
        self.write_place(walker_at(self.walkers, slot))

    def drive_slot(
        self, slot: cython.int, x: cython.double, y: cython.double, z: cython.double, heading: cython.double
    ) -> None:
        collider: Collider = self.colliders[slot]
        drive(walker_at(self.walkers, slot), collider, x, y, z, heading)
        self.heading[slot] = heading
        self.write_place(walker_at(self.walkers, slot))

    def jump_slot(self, slot: cython.int, height: cython.double) -> bool:
        collider: Collider = self.colliders[slot]
        jumped: cython.bint = jump(walker_at(self.walkers, slot), collider, height)
        self.write_place(walker_at(self.walkers, slot))
        return jumped

    def push_slot(
        self, slot: cython.int, east: cython.double, north: cython.double, up: cython.double
    ) -> None:
        collider: Collider = self.colliders[slot]
        push(walker_at(self.walkers, slot), collider, east, north, up)
        self.write_place(walker_at(self.walkers, slot))

    def face_slot(self, slot: cython.int, other: cython.int) -> cython.bint:
        """Turn to a body from now on, or with -1 to nobody. False if `other` is no other body."""
        if other != -1 and not self.orders.is_other(slot, other):
            return False
        walker_at(self.walkers, slot).faced, self.held_heading[slot] = other, NAN
        return True

    def move_slot(self, slot: cython.int, right: cython.double, forward: cython.double) -> None:
        walker = walker_at(self.walkers, slot)
        begin_order(walker, MANUAL if right != 0 or forward != 0 else IDLE)
        walker.order.right, walker.order.forward = right, forward
        self.move_input[slot, RIGHT], self.move_input[slot, FORWARD] = right, forward

    def stop_slot(self, slot: cython.int) -> None:
        walker_at(self.walkers, slot).order.step_left = 0.0
        self.move_slot(slot, 0.0, 0.0)

    def publish(self, slot: cython.int) -> None:
        """Show a place or a mode that Python has changed."""
        self.write_place(walker_at(self.walkers, slot))

    def advance(
        self, grid: Grid, largest_radius: cython.double, now: cython.double, dt: cython.double
    ) -> list[int]:
        """Move everybody, and return the slots that have something to report."""
        slot: cython.int
        index: cython.int
        moving: cython.int = 0
        while self.count > 0 and not walker_at(self.walkers, self.count - 1).present:
            self.count -= 1
        self.avoidance.largest_radius = largest_radius
        for slot in range(self.count):
            prefetch_walker(self.walkers, min(slot + 2 * AHEAD, self.count - 1))
            prefetch_target(self.walkers, self.orders.routes.waypoints, min(slot + AHEAD, self.count - 1))
            walker = walker_at(self.walkers, slot)
            if walker.present:
                self.read(walker)
                collider: Collider = self.colliders[slot]
                self.decide(walker, collider, grid, now, dt)
                self.moving[moving] = slot
                moving += walker.wanted.x != 0 or walker.wanted.y != 0 or walker.mode > AIR
        for index in range(moving):
            prefetch_walker(self.walkers, self.moving[min(index + AHEAD, moving - 1)])
            slot = self.moving[index]
            collider = self.colliders[slot]
            move(walker_at(self.walkers, slot), collider, self.jump_grace, dt)
        self.separate(grid, now, dt)
        self.gathering.begin_tick(self.count)
        reporting = []
        for slot in range(self.count):
            prefetch_walker(self.walkers, min(slot + AHEAD, self.count - 1))
            walker = walker_at(self.walkers, slot)
            if walker.present:
                collider = self.colliders[slot]
                self.conclude(walker, collider, now, dt)
                if walker.order.report != NO_REPORT or walker.flight.change != NO_CHANGE:
                    reporting.append(slot)
        return reporting

    def read(self, walker: Walker) -> None:
        """Take in what other systems may have changed."""
        slot: cython.int = walker.slot
        solid: cython.bint = self.alive[slot] != 0 and walker.mode not in (LINK, FELL_OUT)
        if solid != walker.solid or self.radius[slot] != walker.radius:
            walker.may_overlap, walker.nearby.look_at = True, 0.0
        walker.solid, walker.locked = solid, self.move_locked[slot] != 0 or not solid
        walker.radius, walker.height = self.radius[slot], self.height[slot]
        walker.max_speed = walker.traits.speed * self.speed_factor[slot]
        walker.immovable = (
            walker.locked or walker.max_speed == 0 or walker.opponent >= 0 or walker.mode == DRIVEN
        )
        walker.post.lined_up = walker.post.lined_up and walker.post.arrived and walker.post.waiting > 0
        if self.heading[slot] != walker.heading:
            set_heading(walker, self.heading[slot])
        walker.from_x, walker.from_y, walker.from_z, walker.turned = walker.x, walker.y, walker.z, 0.0
        walker.order.report, walker.flight.change = NO_REPORT, NO_CHANGE
        walker.nearby.blocker, walker.progress.steering = -1, False

    def decide(
        self, walker: Walker, collider: Collider, grid: Grid, now: cython.double, dt: cython.double
    ) -> None:
        """Leave in `wanted` the velocity that its order, its neighbours, its clip and any push come to."""
        slot: cython.int = walker.slot
        self.choose_intent(walker, collider, dt)
        right, forward = self.root_motion[slot, RIGHT] / dt, self.root_motion[slot, FORWARD] / dt
        self.root_motion[slot, RIGHT] = self.root_motion[slot, FORWARD] = 0.0
        animated: cython.bint = 0 < fabs(right) + fabs(forward) < 1e4 and walker.mode != BALLISTIC
        forced: cython.bint = walker.mode >= AIR or is_pushed(walker)
        if walker.intent.uses_lanes and now >= walker.nearby.look_at:
            self.orders.routes.set_course(walker)
        if walker.solid and (walker.intent.speed > 0 or animated or (forced and walker.mode != AIR)):
            self.avoidance.look(walker, grid, now)
        last_rise = walker.wanted.z
        choose_velocity(walker, dt)
        walker.nearby.held = False
        if animated:
            walker.post.arrived = False
            walker.wanted.x += forward * walker.ahead_x + right * walker.ahead_y
            walker.wanted.y += forward * walker.ahead_y - right * walker.ahead_x
        if self.root_motion[slot, TURN] != 0:
            turn, self.root_motion[slot, TURN] = self.root_motion[slot, TURN], 0.0
            if fabs(turn) < 1e4:
                walker.wanted.heading = wrapped(walker.wanted.heading + turn)
                if walker.mode != DRIVEN:
                    set_heading(walker, wrapped(walker.heading + turn))
                    walker.at_rest = False
        if forced:
            add_forces(walker, last_rise, self.friction, self.air_control, dt)
        if walker.solid and (walker.wanted.x != 0 or walker.wanted.y != 0):
            self.avoidance.give_way(walker)

    def choose_intent(self, walker: Walker, collider: Collider, dt: cython.double) -> None:
        walker.intent.x = walker.intent.y = walker.intent.speed = walker.intent.rise = 0.0
        walker.intent.avoids = walker.intent.uses_lanes = walker.intent.faces = False
        if walker.locked:
            walker.order.step_left = walker.progress.stalled = 0.0
            if walker.order.kind == TRAVEL and not self.alive[walker.slot]:
                begin_order(walker, IDLE)
            if walker.mode == FELL_OUT and self.alive[walker.slot]:
                walker.flight.change = SURVIVED
            return
        if walker.mode <= AIR or walker.mode == DRIVEN:
            self.orders.steer(walker, collider, dt)
        else:  # a route waits until it is back on the navmesh
            walker.order.step_left = 0.0
            if walker.order.kind == MANUAL:
                walk(walker, collider, walker.order.right, walker.order.forward)
            elif walker.order.kind == CHASE:
                face(
                    walker, walker_at(self.walkers, walker.target).x, walker_at(self.walkers, walker.target).y
                )
            if walker.mode == OFF_MESH:
                head_back(walker, dt)
        self.choose_facing(walker)

    def choose_facing(self, walker: Walker) -> None:
        if fabs(self.held_heading[walker.slot]) < 1e9:  # NaN while none is held
            walker.intent.faces, walker.intent.facing = True, self.held_heading[walker.slot]
        elif walker.faced >= 0:
            other = walker_at(self.walkers, walker.faced)
            east, north = other.x - walker.x, other.y - walker.y
            along = east * walker.intent.x + north * walker.intent.y
            aside = east * walker.intent.y - north * walker.intent.x
            sideways: cython.bint = walker.intent.avoids and fabs(aside) > fabs(along)
            if walker.traits.sidesteps or not sideways:  # a beast turns to go sideways
                face(walker, other.x, other.y)

    def separate(self, grid: Grid, now: cython.double, dt: cython.double) -> None:
        """Only bodies that have moved can have come to overlap, so a standing crowd costs nothing."""
        sweep: cython.int
        slot: cython.int
        for sweep in range(PASSES):
            pushed: cython.bint = False
            for slot in range(self.count):
                walker = walker_at(self.walkers, slot)
                if walker.may_overlap and walker.solid:
                    if now >= walker.nearby.look_at:
                        self.avoidance.look(walker, grid, now)
                    if not walker.nearby.scattering:
                        pushed |= self.avoidance.push_apart(walker, dt)
                    elif sweep == 0:
                        scatter(walker, cython.cast(Collider, self.colliders[slot]), dt)
            if not pushed:
                return

    def conclude(self, walker: Walker, collider: Collider, now: cython.double, dt: cython.double) -> None:
        """Publish the move and check its progress. A body that is known to be at rest costs little."""
        moved = fabs(walker.x - walker.from_x) + fabs(walker.y - walker.from_y) + fabs(walker.wanted.z)
        still: cython.bint = (
            moved + fabs(walker.turned) + walker.intent.speed == 0 and walker.order.kind != MANUAL
        )
        if not (still and walker.at_rest) or walker.mode > AIR or walker.flight.change != NO_CHANGE:
            if walker.mode <= AIR:
                settle(walker, collider, dt)
            elif walker.mode == DRIVEN:
                measure(walker, collider, dt)
            self.write_motion(walker, dt)
            self.write_input(walker)
            walker.at_rest = not self.write_gait(walker, dt) and still and walker.z == walker.from_z
        if (
            walker.flight.change == NO_CHANGE
            and not walker.locked
            and (walker.mode <= AIR or walker.mode == DRIVEN)
        ):
            self.orders.check_progress(walker, collider, now, dt)
            if walker.order.report == NO_REPORT and walker.nearby.blocker >= 0:
                self.gathering.meet(walker, walker_at(self.walkers, walker.nearby.blocker))

    def write_motion(self, walker: Walker, dt: cython.double) -> None:
        slot: cython.int = walker.slot
        rise = walker.tracking.velocity_z
        if walker.mode != DRIVEN:
            walker.velocity_x, walker.velocity_y = (
                (walker.x - walker.from_x) / dt,
                (walker.y - walker.from_y) / dt,
            )
            rise = (walker.z - walker.from_z) / dt
        walker.wanted.shared_x, walker.wanted.shared_y = walker.wanted.last_x, walker.wanted.last_y
        self.velocity[slot, X], self.velocity[slot, Y] = walker.velocity_x, walker.velocity_y
        self.velocity[slot, Z], self.heading[slot] = rise, walker.heading
        self.write_place(walker)

    def write_gait(self, walker: Walker, dt: cython.double) -> cython.bint:
        """What the feet should show: the motion in the body's own frame, steadied. False if there is none."""
        right = walker.velocity_x * walker.ahead_y - walker.velocity_y * walker.ahead_x
        forward = walker.velocity_x * walker.ahead_x + walker.velocity_y * walker.ahead_y
        if walker.locked or walker.nearby.scattering:  # it is carried along, and takes no steps
            right = forward = 0.0
        share = dt / (STEADYING + dt)
        walker.gait.right += share * (right - walker.gait.right)
        walker.gait.forward += share * (forward - walker.gait.forward)
        walker.gait.turn += share * (walker.turned / dt - walker.gait.turn)
        if fabs(walker.gait.right) + fabs(walker.gait.forward) < 1e-3:
            walker.gait.right = walker.gait.forward = 0.0
        if fabs(walker.gait.turn) < 0.1:
            walker.gait.turn = 0.0
        self.local_velocity[walker.slot, RIGHT] = walker.gait.right
        self.local_velocity[walker.slot, FORWARD] = walker.gait.forward
        self.turn_rate[walker.slot] = walker.gait.turn
        return walker.gait.right != 0 or walker.gait.forward != 0 or walker.gait.turn != 0

    def write_input(self, walker: Walker) -> None:
        """The game's own input as it was given, or else the input that would have made this move."""
        right, forward = walker.order.right, walker.order.forward
        if walker.order.kind != MANUAL:
            pace = walker.intent.speed / walker.max_speed if walker.max_speed > 0 else 0.0
            right = pace * (walker.intent.x * walker.ahead_y - walker.intent.y * walker.ahead_x)
            forward = pace * (walker.intent.x * walker.ahead_x + walker.intent.y * walker.ahead_y)
        self.move_input[walker.slot, RIGHT], self.move_input[walker.slot, FORWARD] = right, forward

    def write_place(self, walker: Walker) -> None:
        slot: cython.int = walker.slot
        self.position[slot, X], self.position[slot, Y], self.position[slot, Z] = walker.x, walker.y, walker.z
        self.submerged[slot] = walker.footing.submerged
        if walker.mode <= AIR:
            self.medium[slot], self.airborne[slot] = walker.mode, False
        elif walker.mode == LINK:
            self.airborne[slot] = walker.flight.arc > 0  # a ladder has no arc
        else:
            self.medium[slot] = AIR if walker.traits.flies else NAVMESH
            self.airborne[slot] = (
                walker.flight.descending if walker.mode == DRIVEN else walker.mode == BALLISTIC
            )
