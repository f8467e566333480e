"""Carrying out each walker's order from tick to tick. Whatever needs Python is left in `order.report`."""

from typing import Any

import cython

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.core.arrays import Bytes2, Doubles2
    from swordplay.motion.collider_kernel import Collider
    from swordplay.motion.steering.hold_position_kernel import approach, beyond_gap, keep_post, take_post
    from swordplay.motion.steering.progress_kernel import (
        evade,
        is_stuck,
        reset_progress,
        squeeze_harder,
        start_evasion,
    )
    from swordplay.motion.steering.route_kernel import Routes, clear_route, drop_distance, on_last_leg
    from swordplay.motion.steering.velocity_kernel import avoid, face, sidestep
    from swordplay.motion.walker import (
        AT_END,
        BALLISTIC,
        BLOCKED,
        CHASE,
        IDLE,
        JOINED,
        MANUAL,
        STUCK,
        TRAVEL,
        WANTS_PATH,
        WATER,
        Walker,
        walker_at,
        walkers_in,
    )

ARRIVAL = cython.declare(cython.double, 0.46)  # metres from the last waypoint
REPLAN = cython.declare(cython.double, 0.14)  # metres that a destination may move
NEW_TRIP = cython.declare(cython.double, 3.0)  # metres; a destination this far from the last is a new order
REVIEW = cython.declare(cython.double, 0.25)  # seconds between the reaction ticks of a walker with no AI
PARKING = cython.declare(cython.double, 1.5)  # metres from the end at which it leaves its lane
BEARING_REST = cython.declare(cython.double, 3.0)  # seconds
SNAGGED_AFTER = cython.declare(cython.double, 0.04)  # seconds of a stall, at which it looks for a wall
MOST_EVASIONS = cython.declare(cython.int, 7)  # futile ones, before a trip is given up


def begin_order(walker: Walker, kind: cython.int) -> None:
    walker.order.kind, walker.target = kind, -1
    walker.plan.made = walker.plan.in_view = walker.plan.wants_path = False
    walker.plan.fell_short = walker.plan.obstructed = walker.pursuit.settled = walker.post.arrived = False
    walker.plan.snagged = False
    walker.pursuit.bearing_rest = walker.order.review_in = walker.nearby.look_at = 0.0
    clear_route(walker)
    reset_progress(walker)


def goal_has_moved(walker: Walker) -> cython.bint:
    """Whether the destination is too far from the one that the route was made for (NAV-07, NAV-08)."""
    squared = (walker.order.goal_x - walker.plan.goal_x) ** 2 + (
        walker.order.goal_y - walker.plan.goal_y
    ) ** 2
    up = fabs(walker.order.goal_z - walker.plan.goal_z)
    if walker.traits.flies or walker.mode == WATER:
        squared += up * up
    return squared > REPLAN**2 or up > walker.height


def mark_planned(walker: Walker) -> None:
    walker.plan.goal_x, walker.plan.goal_y = walker.order.goal_x, walker.order.goal_y
    walker.plan.goal_z, walker.plan.made = walker.order.goal_z, True
    walker.plan.doubted = walker.plan.wants_path = False


def walk(walker: Walker, collider: Collider, right: cython.double, forward: cython.double) -> None:
    """Intend to move in the body's own frame, without turning."""
    length = sqrt(right * right + forward * forward)
    if length > 0:
        east = (forward * walker.ahead_x + right * walker.ahead_y) / length
        north = (forward * walker.ahead_y - right * walker.ahead_x) / length
        sidestep(walker, east, north, collider.top_speed(walker) * min(length, 1.0))


def covers_goal(walker: Walker, other: Walker) -> cython.bint:
    """Whether `other` covers every place from which a walker's trip would count as ended."""
    off_goal = sqrt((other.x - walker.order.goal_x) ** 2 + (other.y - walker.order.goal_y) ** 2)
    return off_goal + max(ARRIVAL, walker.order.tolerance) < walker.radius + other.radius and on_last_leg(
        walker
    )


class Orders:
    """Methods that take a slot are for Python, and those that take a walker are for other kernels."""

    def __init__(self, rows: Bytes2, waypoints: Doubles2) -> None:
        self.rows, self.walkers = rows, walkers_in(rows)
        self.routes = Routes(waypoints)

    def is_other(self, slot: cython.int, other: cython.int) -> cython.bint:
        return other != slot and 0 <= other < self.rows.shape[0] and walker_at(self.walkers, other).present

    def step(
        self, slot: cython.int, right: cython.double, forward: cython.double, seconds: cython.double
    ) -> None:
        walker = walker_at(self.walkers, slot)
        walker.order.step_right, walker.order.step_forward, walker.order.step_left = right, forward, seconds

    def oppose(self, slot: cython.int, other: Any) -> bool:
        """Set or clear a walker's combat target. False if `other` is no other body."""
        if other is not None and not self.is_other(slot, other):
            return False
        walker_at(self.walkers, slot).opponent = -1 if other is None else other
        return True

    def go_to(
        self,
        slot: cython.int,
        x: cython.double,
        y: cython.double,
        z: cython.double,
        tolerance: cython.double,
        pace: cython.double,
    ) -> bool:
        """True for a new trip. A destination that only drifts waits for the next reaction tick."""
        walker = walker_at(self.walkers, slot)
        drift = (x - walker.order.goal_x) ** 2 + (y - walker.order.goal_y) ** 2
        new: cython.bint = walker.order.kind != TRAVEL or drift > NEW_TRIP**2
        walker.order.goal_x, walker.order.goal_y, walker.order.goal_z = x, y, z
        walker.order.tolerance, walker.order.pace = tolerance, pace
        if new:
            begin_order(walker, TRAVEL)
        return new

    def chase(
        self,
        slot: cython.int,
        target: cython.int,
        gap: cython.double,
        has_bearing: cython.bint,
        bearing: cython.double,
    ) -> cython.bint:
        """False if it was chasing that target already."""
        walker = walker_at(self.walkers, slot)
        new: cython.bint = target != walker.target
        if new:
            begin_order(walker, CHASE)
        walker.target, walker.order.tolerance, walker.order.pace = target, 0.0, 1.0
        walker.pursuit.gap, walker.pursuit.has_bearing, walker.pursuit.bearing = gap, has_bearing, bearing
        walker.pursuit.slack = 0.4 if walker.traits.sidesteps else 1.0  # turning to go is a bigger move
        walker.pursuit.checked = False
        return new

    def fell_short(self, slot: cython.int) -> cython.bint:
        return walker_at(self.walkers, slot).plan.fell_short

    def reconsider(self, slot: cython.int) -> None:
        """Review the way at the next tick. The walker's own timer stays out of step with the AI's."""
        walker_at(self.walkers, slot).order.review_in = -1.0

    def take_route(
        self,
        slot: cython.int,
        collider: Collider,
        points: Doubles2,
        detour: cython.int,
        ends_at_goal: cython.bint,
        ends_short: cython.bint,
    ) -> None:
        walker = walker_at(self.walkers, slot)
        self.routes.take(walker, collider, points, detour)
        mark_planned(walker)
        walker.plan.obstructed = walker.plan.in_view = False
        walker.plan.ends_at_goal, walker.plan.ends_short = ends_at_goal, ends_short
        walker.plan.fell_short = walker.plan.fell_short and not ends_at_goal

    def finish(self, slot: cython.int, reached: cython.bint) -> None:
        """End a trip. A chase waits where it is, until its target moves."""
        walker = walker_at(self.walkers, slot)
        if walker.order.kind == TRAVEL:
            begin_order(walker, IDLE)
            take_post(walker, reached and walker.order.report != JOINED and walker.order.tolerance <= ARRIVAL)
        clear_route(walker)
        walker.plan.fell_short = not reached

    def forget_route(self, slot: cython.int, wait: cython.bint = False) -> None:
        """Stand, and plan again: at once, or with `wait` at the next reaction tick."""
        walker = walker_at(self.walkers, slot)
        clear_route(walker)
        walker.plan.made = walker.plan.in_view = walker.post.arrived = False
        walker.progress.shortest, walker.order.review_in = 1e9, REVIEW if wait else 0.0

    def displace(
        self, slot: cython.int, collider: Collider, from_x: cython.double, from_y: cython.double
    ) -> None:
        """The game has moved the walker a little. The route stands, and lost ground counts against it."""
        walker = walker_at(self.walkers, slot)
        walker.post.arrived = False
        if walker.route.count > 0:
            x, y = walker.route.aim_x, walker.route.aim_y
            before = sqrt((x - from_x) ** 2 + (y - from_y) ** 2)
            walker.progress.setback += sqrt((x - walker.x) ** 2 + (y - walker.y) ** 2) - before
            walker.plan.doubted |= not self.routes.sees(walker, collider, walker.route.aim, collider.barred)

    def goal_moved(self, slot: cython.int) -> bool:
        return goal_has_moved(walker_at(self.walkers, slot))

    def time_to_arrival(self, slot: cython.int, dt: cython.double) -> cython.double:
        walker = walker_at(self.walkers, slot)
        if walker.order.kind < TRAVEL or walker.max_speed == 0:
            return 0.0
        tolerance = max(ARRIVAL, walker.order.tolerance)
        if walker.route.count == 0:
            distance = sqrt((walker.order.goal_x - walker.x) ** 2 + (walker.order.goal_y - walker.y) ** 2)
        else:
            distance = self.routes.distance_to(walker, walker.route.next)
            if walker.route.next < walker.route.count - 1:
                tolerance = drop_distance(walker, dt)
        return max(distance - tolerance, 0.0) / walker.max_speed

    def review(self, walker: Walker, collider: Collider) -> None:
        """A reaction tick: go straight if that is possible, and otherwise see whether to search."""
        walker.order.review_in = 1.6 * REVIEW if walker.order.review_in <= -1.0 else REVIEW
        walker.pursuit.checked = False
        stale: cython.bint = not walker.plan.made or walker.plan.doubted or goal_has_moved(walker)
        if not stale and walker.route.count > 0:
            stale = not self.routes.repair(walker, collider)
        if not stale:
            return
        x, y, z = walker.order.goal_x, walker.order.goal_y, walker.order.goal_z
        walker.plan.in_view = collider.sees(walker, x, y, z, collider.slow)
        if walker.plan.in_view:
            self.routes.straight_to(walker, x, y, z)
            mark_planned(walker)
            walker.plan.ends_at_goal, walker.plan.ends_short, walker.plan.fell_short = True, False, False
        else:
            walker.plan.wants_path = True

    def steer(self, walker: Walker, collider: Collider, dt: cython.double) -> None:
        """Set the walker's intent for this tick."""
        if walker.order.kind == CHASE:
            target = walker_at(self.walkers, walker.target)
            walker.order.goal_x, walker.order.goal_y = target.x, target.y
            walker.order.goal_z = target.footing.ground if target.mode == BALLISTIC else target.z
        if walker.order.kind >= TRAVEL:
            if walker.order.review_in <= 0:
                self.review(walker, collider)
            walker.order.review_in = max(walker.order.review_in - dt, 0.0)
        if walker.order.step_left > 1e-9:
            share = min(walker.order.step_left / dt, 1.0)
            walker.order.step_left, walker.post.arrived = walker.order.step_left - dt, False
            walk(walker, collider, walker.order.step_right * share, walker.order.step_forward * share)
        elif walker.order.kind == MANUAL:
            walk(walker, collider, walker.order.right, walker.order.forward)
        elif walker.order.kind == CHASE:
            self.pursue(walker, collider, dt)
        elif walker.order.kind == TRAVEL and walker.route.count > 0:
            self.follow(walker, collider, dt)
        elif walker.post.arrived:
            keep_post(walker, collider, dt)
        if walker.progress.evading > 0:
            evade(walker, walker.order.pace * collider.top_speed(walker), dt)

    def head_for_aim(self, walker: Walker, speed: cython.double, dt: cython.double) -> None:
        """A swimmer or a flier shares its speed between along and up."""
        east, north = walker.route.aim_x - walker.x, walker.route.aim_y - walker.y
        along, up = sqrt(east * east + north * north), self.routes.rise_to(walker, walker.route.aim)
        distance = walker.progress.distance = sqrt(along * along + up * up)
        if distance < 1e-9 or speed <= 0:
            return
        rate = min(speed / distance, 1.0 / dt)
        walker.intent.rise, walker.progress.steering = rate * up, True
        if along > 1e-6:
            walker.intent.x, walker.intent.y, walker.intent.speed = east / along, north / along, rate * along
            avoid(walker, along, self.time_to_arrival(walker.slot, dt))
            walker.intent.uses_lanes = walker.opponent < 0 and (along > PARKING or not on_last_leg(walker))

    def follow(self, walker: Walker, collider: Collider, dt: cython.double) -> None:
        self.routes.follow(walker, collider, dt)
        if self.left_to_go(walker) > 0:
            self.head_for_aim(walker, walker.order.pace * collider.top_speed(walker), dt)

    def pursue(self, walker: Walker, collider: Collider, dt: cython.double) -> None:
        target = walker_at(self.walkers, walker.target)
        walker.pursuit.bearing_rest -= dt
        if not walker.plan.in_view:
            walker.pursuit.settled = False
            near: cython.bint = on_last_leg(walker) and beyond_gap(walker, target) <= 0
            if walker.route.count > 0 and not (near and walker.plan.ends_at_goal):
                self.follow(walker, collider, dt)
            return
        speed = approach(walker, target, self.routes, collider)
        if speed > 0:
            self.head_for_aim(walker, speed, dt)
        if walker.faced >= 0 and walker.traits.sidesteps:
            return  # that decides its facing
        if speed == 0 or (walker.pursuit.error < 1.0 and walker.traits.sidesteps):
            face(walker, target.x, target.y)

    def check_progress(
        self, walker: Walker, collider: Collider, now: cython.double, dt: cython.double
    ) -> None:
        """After the move: has it arrived, and is it getting anywhere?"""
        setback, walker.progress.setback = walker.progress.setback, 0.0
        has_end: cython.bint = walker.route.count > 0 and not (
            walker.order.kind == CHASE and walker.plan.in_view
        )
        if walker.plan.wants_path and not walker.plan.queued:
            walker.order.report = WANTS_PATH
        elif has_end and self.left_to_go(walker) <= 0:
            walker.order.report, walker.order.early = AT_END, 0.0
            if walker.progress.steering and walker.intent.speed > 0:
                walker.order.early = min(-self.left_to_go(walker) / walker.intent.speed, dt)
        elif not walker.progress.steering:
            walker.progress.stalled = 0.0
        elif not walker.wanted.pivoting:
            progress = walker.progress.distance - self.routes.distance_to(walker, walker.route.aim) - setback
            if is_stuck(walker, progress, now, dt):
                start_evasion(walker, self.routes.length(walker))
                if not collider.version_1:
                    squeeze_harder(walker)
                gives_up: cython.bint = walker.progress.futile > MOST_EVASIONS and walker.order.kind == TRAVEL
                walker.order.report = BLOCKED if gives_up else STUCK
                walker.plan.doubted = not self.routes.sees(
                    walker, collider, walker.route.aim, collider.barred
                )
            elif walker.progress.stalled > 0.5 and walker.pursuit.bearing_rest <= 0:
                walker.pursuit.bearing_rest = BEARING_REST
            if SNAGGED_AFTER <= walker.progress.stalled < SNAGGED_AFTER + dt and not walker.nearby.held:
                self.check_for_snag(walker, collider)

    def check_for_snag(self, walker: Walker, collider: Collider) -> None:
        if not (collider.version_1 or self.routes.sees(walker, collider, walker.route.aim, collider.barred)):
            walker.plan.snagged = walker.plan.doubted = True
            walker.order.review_in = 0.0

    def left_to_go(self, walker: Walker) -> cython.double:
        """Metres until the route counts as ended (NAV-10)."""
        left = 1e9
        if on_last_leg(walker):
            left = self.routes.distance_to(walker, walker.route.aim) - ARRIVAL
        if walker.order.tolerance > 0:
            east, north = walker.order.goal_x - walker.x, walker.order.goal_y - walker.y
            up = walker.order.goal_z - walker.z
            left = min(left, sqrt(east * east + north * north + up * up) - walker.order.tolerance)
        return left
