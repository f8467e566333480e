"""Carrying out one walker's order from tick to tick. Whatever needs Python is left in `news`."""

from __future__ import annotations

import cython

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.core.arrays import Doubles2
    from swordplay.motion.steering.hold_position_kernel import Post, Pursuit
    from swordplay.motion.steering.route_kernel import Route, Watch
    from swordplay.motion.walker_kernel import WATER, Walker, heading_of

    IDLE, MANUAL, TRAVEL, CHASE = range(4)  # as mover.Order
    NO_NEWS, WANTS_PATH, AT_END, JOINED, OCCUPIED, BLOCKED, STUCK, LANDED = range(8)  # as mover.News

ARRIVAL = cython.declare(cython.double, 0.46)  # metres from the last waypoint
REPLAN = cython.declare(cython.double, 0.14)  # metres that a destination may move
NEW_TRIP = cython.declare(cython.double, 3.0)  # metres; a destination this far from the last is a new order
REVIEW = cython.declare(cython.double, 0.25)  # seconds between the reaction ticks of a walker with no AI
QUEUE_PATIENCE = cython.declare(cython.double, 1.0)  # seconds that a queue counts as advancing after it moved
PARKING = cython.declare(cython.double, 1.5)  # metres from the end at which it leaves its lane
BEARING_REST = cython.declare(cython.double, 3.0)  # seconds
MOST_LOST = cython.declare(cython.double, 10.0)  # metres
MOST_EVASIONS = cython.declare(cython.int, 7)  # futile ones, before a trip is given up


class Pilot:
    def __init__(self, walker: Walker) -> None:
        self.walker = walker
        self.route = Route(walker)
        self.watch = Watch()
        self.pursuit, self.post = Pursuit(walker, self.route), Post(walker)
        self.order, self.news = IDLE, NO_NEWS
        self.target = self.faced = -1  # slots: whom it chases, and whom it turns to
        self.input_right = self.input_forward = 0.0
        self.step_right = self.step_forward = self.step_left = 0.0  # a timed step, and its seconds

        self.goal_x = self.goal_y = self.goal_z = 0.0  # the destination
        self.planned_x = self.planned_y = self.planned_z = 0.0  # what it was when the route was made
        self.planned = self.doubted = False  # doubted: the mesh or its place on it has changed since
        self.wants_path = self.searching = self.fell_short = False  # searching: in the queue
        self.obstructed = False  # whether a body that stands firm has held it up since the last search
        self.ends_at_goal, self.ends_short = True, False  # neither: at a link, or at the end of a leg
        self.tolerance = 0.0  # metres
        self.effort = 1.0  # of the top speed
        self.review_in = 0.0  # seconds
        self.steering = False  # whether it made for the route's aim this tick
        self.distance = 0.0  # metres to it before the move
        self.setback = 0.0  # metres farther from it that the game has put the walker since the last tick
        self.lost = 0.0  # metres that it has gone backwards and not yet won back
        self.early = 0.0  # seconds before the tick's end at which it arrived

        self.crossing = self.crossed = 0.0  # seconds that a link takes, and the fraction done
        self.takeoff_x = self.takeoff_y = self.takeoff_z = 0.0
        self.landing_x = self.landing_y = self.landing_z = self.arc = 0.0

    def begin(self, order: cython.int) -> None:
        self.order, self.target, self.walker.quarry = order, -1, -1
        self.planned = self.in_view = self.wants_path = self.fell_short = self.obstructed = False
        self.pursuit.settled = self.walker.arrived = False
        self.lost = 0.0
        self.pursuit.bearing_rest = self.review_in = self.walker.impatience = self.walker.look_at = 0.0
        self.route.clear()
        self.watch.reset()

    def move(self, right: cython.double, forward: cython.double) -> None:
        self.begin(MANUAL if right != 0 or forward != 0 else IDLE)
        self.input_right, self.input_forward = right, forward

    def step(self, right: cython.double, forward: cython.double, seconds: cython.double) -> None:
        self.step_right, self.step_forward, self.step_left = right, forward, seconds

    def go_to(
        self,
        x: cython.double,
        y: cython.double,
        z: cython.double,
        tolerance: cython.double,
        effort: cython.double,
    ) -> bool:
        """True for a new trip. A destination that only drifts waits for the next reaction tick."""
        fresh: cython.bint = (
            self.order != TRAVEL or (x - self.goal_x) ** 2 + (y - self.goal_y) ** 2 > NEW_TRIP**2
        )
        self.goal_x, self.goal_y, self.goal_z, self.tolerance, self.effort = x, y, z, tolerance, effort
        if fresh:
            self.begin(TRAVEL)
        return fresh

    def chase(
        self, target: cython.int, gap: cython.double, has_bearing: cython.bint, bearing: cython.double
    ) -> None:
        if target != self.target:
            self.begin(CHASE)
        self.target = self.walker.quarry = target
        self.pursuit.gap, self.pursuit.has_bearing, self.pursuit.bearing = gap, has_bearing, bearing
        self.pursuit.slack = 0.4 if self.watch.sidesteps else 1.0  # turning to go is a bigger move
        self.tolerance, self.effort, self.pursuit.checked = 0.0, 1.0, False

    def take_route(
        self, points: Doubles2, detour: cython.int, ends_at_goal: cython.bint, ends_short: cython.bint
    ) -> None:
        self.route.take(points, detour)
        self.obstructed = False
        self.mark_planned()
        self.in_view, self.ends_at_goal, self.ends_short = False, ends_at_goal, ends_short
        self.fell_short = self.fell_short and not ends_at_goal

    def finish(self, reached: cython.bint) -> None:
        """End a trip. A chase waits where it is, until its target moves."""
        if self.order == TRAVEL:
            self.begin(IDLE)
            self.post.take(reached and self.news != JOINED and self.tolerance <= ARRIVAL)
        self.route.clear()
        self.fell_short = not reached

    def forget_route(self) -> None:
        self.route.clear()
        self.planned = self.in_view = self.walker.arrived = False
        self.watch.shortest = 1e9
        self.review_in = 0.0

    def wait(self) -> None:
        """Stand until the next reaction tick, and plan again then."""
        self.forget_route()
        self.review_in = REVIEW

    def doubt_route(self) -> None:
        """Keep walking, but plan again as soon as possible."""
        self.doubted, self.review_in = True, 0.0

    def nudge(self, from_x: cython.double, from_y: cython.double) -> None:
        """The game has moved the walker a little. The route stands, and lost ground counts against it."""
        self.walker.arrived = False
        if self.route.count > 0:
            self.setback += self.route.along_to(self.route.aim) - sqrt(
                (self.route.aim_x - from_x) ** 2 + (self.route.aim_y - from_y) ** 2
            )
            self.doubted = self.doubted or not self.route.sees(self.route.aim)

    def take_link(
        self, x: cython.double, y: cython.double, z: cython.double, seconds: cython.double, arc: cython.double
    ) -> None:
        """Leave the mesh for a point, rising `arc` metres above the straight line half-way."""
        self.takeoff_x, self.takeoff_y, self.takeoff_z = self.walker.x, self.walker.y, self.walker.z
        self.landing_x, self.landing_y, self.landing_z = x, y, z
        self.crossing, self.crossed, self.arc = seconds, 0.0, arc
        self.route.clear()

    def reconsider(self) -> None:
        """Review the way at the next tick. The pilot's own timer stays out of step with the AI's."""
        self.review_in = -1.0

    def review(self) -> None:
        """A reaction tick: go straight if that is possible, and otherwise see whether to search."""
        self.review_in = 1.6 * REVIEW if self.review_in <= -1.0 else REVIEW
        self.pursuit.checked = False
        stale: cython.bint = not self.planned or self.doubted or self.goal_moved()
        if not stale and self.route.count > 0:
            stale = not self.route.repair()
        if not stale:
            return
        self.in_view = self.walker.sees(self.goal_x, self.goal_y, self.goal_z, self.walker.slow)
        if self.in_view:
            self.route.straight_to(self.goal_x, self.goal_y, self.goal_z)
            self.mark_planned()
            self.ends_at_goal, self.ends_short, self.fell_short = True, False, False
        else:
            self.wants_path = True

    def goal_moved(self) -> cython.bint:
        squared = (self.goal_x - self.planned_x) ** 2 + (self.goal_y - self.planned_y) ** 2
        up = fabs(self.goal_z - self.planned_z)
        if self.walker.flies or self.walker.medium == WATER:
            squared += up * up
        return squared > REPLAN**2 or up > self.walker.height

    def mark_planned(self) -> None:
        self.planned_x, self.planned_y, self.planned_z = self.goal_x, self.goal_y, self.goal_z
        self.planned = True
        self.doubted = self.wants_path = False

    def steer(self, target: Walker, dt: cython.double) -> None:
        """Say what the walker wants this tick. `target` matters only to a chase."""
        if self.order == CHASE:
            self.goal_x, self.goal_y, self.goal_z = target.x, target.y, target.z
        if self.order >= TRAVEL:
            if self.review_in <= 0:
                self.review()
            self.review_in = max(self.review_in - dt, 0.0)
        if self.step_left > 1e-9:
            share = min(self.step_left / dt, 1.0)
            self.step_left, self.walker.arrived = self.step_left - dt, False
            self.push(self.step_right * share, self.step_forward * share)
        elif self.order == MANUAL:
            self.push(self.input_right, self.input_forward)
        elif self.order == CHASE:
            self.pursue(target, dt)
        elif self.order == TRAVEL and self.route.count > 0:
            self.follow(dt)
        elif self.walker.arrived:
            self.post.keep(dt)
        if self.watch.evading > 0:
            self.sidle(dt)

    def push(self, right: cython.double, forward: cython.double) -> None:
        """Move in the body's own frame, without turning."""
        length = sqrt(right * right + forward * forward)
        if length > 0:
            east = (forward * self.walker.ahead_x + right * self.walker.ahead_y) / length
            north = (forward * self.walker.ahead_y - right * self.walker.ahead_x) / length
            self.walker.sidestep(east, north, self.walker.top_speed() * min(length, 1.0))

    def head_for(self, pace: cython.double, dt: cython.double) -> None:
        """Make for the route's aim, sharing a swimmer's or flier's speed between along and up."""
        east, north = self.route.aim_x - self.walker.x, self.route.aim_y - self.walker.y
        along, up = sqrt(east * east + north * north), self.route.rise_to(self.route.aim)
        self.distance = sqrt(along * along + up * up)
        if self.distance < 1e-9 or pace <= 0:
            return
        rate = min(pace / self.distance, 1.0 / dt)
        self.walker.rise, self.steering = rate * up, True
        if along > 1e-6:
            self.walker.way_x, self.walker.way_y = east / along, north / along
            self.walker.pace = rate * along
            self.walker.avoid(along, self.time_to_arrival(dt))
            self.walker.commutes = self.walker.opponent < 0 and (
                along > PARKING or not self.route.on_last_leg()
            )

    def time_to_arrival(self, dt: cython.double) -> cython.double:
        if self.order < TRAVEL or self.walker.max_speed == 0:
            return 0.0
        distance, tolerance = self.distance_to_goal(), max(ARRIVAL, self.tolerance)
        if self.route.count > 0:
            distance = self.route.distance_to(self.route.next)
            if self.route.next < self.route.count - 1:
                tolerance = self.route.tolerance(dt)
        return max(distance - tolerance, 0.0) / self.walker.max_speed

    def follow(self, dt: cython.double) -> None:
        self.route.follow(dt)
        if self.left_to_go() > 0:
            self.head_for(self.effort * self.walker.top_speed(), dt)

    def distance_to_goal(self) -> cython.double:
        return sqrt((self.goal_x - self.walker.x) ** 2 + (self.goal_y - self.walker.y) ** 2)

    def pursue(self, target: Walker, dt: cython.double) -> None:
        self.pursuit.bearing_rest -= dt
        if not self.in_view:
            self.pursuit.settled = False
            near: cython.bint = self.route.on_last_leg() and self.pursuit.excess(target) <= 0
            if self.route.count > 0 and not (near and self.ends_at_goal):
                self.follow(dt)
            return
        pace = self.pursuit.approach(target)
        if pace > 0:
            self.head_for(pace, dt)
        if pace == 0 or (self.pursuit.error < 1.0 and self.watch.sidesteps):
            self.walker.face(target.x, target.y)

    def sidle(self, dt: cython.double) -> None:
        """Swap the wanted direction for the evasion's."""
        self.watch.evading = self.watch.evading - dt if self.watch.evading > dt + 1e-9 else 0.0
        if self.watch.evading == 0 and self.obstructed:
            self.wants_path = True
        if not self.steering or self.walker.pressure > 0:
            return
        east, north = self.walker.way_x, self.walker.way_y
        self.walker.way_x = self.watch.forward * east + self.watch.right * north
        self.walker.way_y = self.watch.forward * north - self.watch.right * east
        self.walker.pace = self.effort * self.walker.top_speed()
        self.walker.avoids = False
        if self.watch.sidesteps or self.watch.forward < 0:
            self.walker.faces, self.walker.facing = True, heading_of(east, north)

    def cross(self, dt: cython.double) -> None:
        """Move along a link, which nothing interrupts."""
        self.crossed = min(self.crossed + dt / self.crossing, 1.0)
        done = self.crossed
        east, north = self.landing_x - self.takeoff_x, self.landing_y - self.takeoff_y
        self.walker.x, self.walker.y = self.takeoff_x + done * east, self.takeoff_y + done * north
        self.walker.z = (
            self.takeoff_z + done * (self.landing_z - self.takeoff_z) + 4 * self.arc * done * (1 - done)
        )
        if east * east + north * north > 0.01:
            self.walker.turn(heading_of(east, north), dt)
        if done == 1.0:
            self.crossing = 0.0
            self.walker.place(self.landing_x, self.landing_y, self.landing_z, 1e7)
            self.news = LANDED

    def judge(self, now: cython.double, dt: cython.double) -> None:
        """After the move: has it arrived, and is it getting anywhere?"""
        setback, self.setback = self.setback, 0.0
        if self.wants_path and not self.searching:
            self.news = WANTS_PATH
        elif self.route.count > 0 and not (self.order == CHASE and self.in_view) and self.left_to_go() <= 0:
            self.news, self.early = AT_END, 0.0
            if self.steering and self.walker.pace > 0:
                self.early = min(-self.left_to_go() / self.walker.pace, dt)
        elif not self.steering:
            self.watch.stalled = 0.0
        elif not self.walker.pivoting:
            self.weigh(self.distance - self.route.distance_to(self.route.aim) - setback, now, dt)

    def weigh(self, progress: cython.double, now: cython.double, dt: cython.double) -> None:
        threshold = 0.5 * sqrt(self.walker.pace**2 + self.walker.rise**2) * dt
        good: cython.bint = progress >= threshold
        self.walker.impatience = min(max(self.walker.impatience + (-0.5 * dt if good else dt), 0.0), 2.0)
        # Only new ground tells those behind that the queue moves. Milling about would excuse them for ever.
        self.lost = min(max(self.lost - progress, 0.0), MOST_LOST)
        self.walker.advanced_at = max(self.walker.advanced_at, self.walker.queued_at)
        if good and self.lost == 0:
            self.walker.advanced_at = now
        if self.watch.is_stuck(progress, threshold, now - self.walker.queued_at < QUEUE_PATIENCE, dt):
            self.watch.evade(self.route.length(), self.walker.right_of_way + self.walker.pressure > 0)
            self.news = BLOCKED if self.watch.futile > MOST_EVASIONS and self.order == TRAVEL else STUCK
            self.doubted = not self.route.sees(self.route.aim)
        elif self.watch.stalled > 0.5 and self.pursuit.bearing_rest <= 0:
            self.pursuit.bearing_rest = BEARING_REST

    def left_to_go(self) -> cython.double:
        """Metres until the route counts as ended."""
        left = 1e9
        up = self.goal_z - self.walker.z
        if self.route.on_last_leg():
            left = self.route.distance_to(self.route.aim) - ARRIVAL
        if self.tolerance > 0:
            away = sqrt((self.goal_x - self.walker.x) ** 2 + (self.goal_y - self.walker.y) ** 2 + up * up)
            left = min(left, away - self.tolerance)
        return left

    def is_shut_out_by(self, other: Walker) -> cython.bint:
        """Whether a body covers every place from which the trip would count as ended."""
        off_goal = sqrt((other.x - self.goal_x) ** 2 + (other.y - self.goal_y) ** 2)
        covered: cython.bint = off_goal + max(ARRIVAL, self.tolerance) < self.walker.radius + other.radius
        return covered and self.route.on_last_leg()
