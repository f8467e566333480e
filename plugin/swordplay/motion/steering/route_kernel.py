"""Following a list of waypoints, and noticing when that gets nowhere."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.core.arrays import Doubles2
    from swordplay.motion.walker_kernel import WATER, Walker

    X, Y, Z = range(3)

BERTH = cython.declare(cython.double, 0.12)  # metres by which corners are given room
ASTRAY = cython.declare(cython.double, 0.15)  # metres off the line at which the way is checked
LOOKAHEAD = cython.declare(cython.double, 4.0)  # metres
STUCK_AFTER = cython.declare(cython.double, 1.5)  # seconds
EVASION = cython.declare(cython.double, 1.0)  # seconds
WORTHWHILE = cython.declare(cython.double, 0.5)  # metres that an evasion must win


class Route:
    """A waypoint is dropped early, but steered for until the one after it is in view.

    Otherwise a walker would make for the next one through the wall that the corner goes round.
    """

    def __init__(self, walker: Walker) -> None:
        self.walker = walker
        self.points = np.zeros((2, 3))  # (at least `count`, X Y Z) metres; the first is the start
        self.count = 0
        self.next = 0  # the first waypoint not yet dropped
        self.detour = 0  # waypoints before this one lead round bodies, so their corners are not cut
        self.aim = 0  # the waypoint steered for
        self.aim_x = self.aim_y = self.aim_z = 0.0

    def take(self, points: Doubles2, detour: cython.int) -> None:
        """Follow points from the walker's place. The array becomes the route's own."""
        index: cython.int
        if points.shape[0] < 2:
            self.clear()
            return
        self.points, self.count = points, points.shape[0]
        for index in range(max(detour, 1), self.count - 1):
            self.widen_corner(index)
        self.begin()
        self.detour = detour

    def remaining(self) -> Any:
        return np.array(self.points[self.next : self.count])

    def crosses(
        self, west: cython.double, south: cython.double, east: cython.double, north: cython.double
    ) -> bool:
        """Whether the bounds of any stretch still ahead touch a rectangle."""
        index: cython.int
        x, y = self.walker.x, self.walker.y
        for index in range(self.aim, self.count):
            to_x, to_y = self.points[index, X], self.points[index, Y]
            if (
                min(x, to_x) <= east
                and max(x, to_x) >= west
                and min(y, to_y) <= north
                and max(y, to_y) >= south
            ):
                return True
            x, y = to_x, to_y
        return False

    def clear(self) -> None:
        self.count = self.next = self.aim = 0

    def straight_to(self, x: cython.double, y: cython.double, z: cython.double) -> None:
        self.points[0, X], self.points[0, Y], self.points[0, Z] = self.walker.x, self.walker.y, self.walker.z
        self.points[1, X], self.points[1, Y], self.points[1, Z] = x, y, z
        self.count = 2
        self.begin()

    def begin(self) -> None:
        self.next, self.detour = 1, 0
        self.aim_at(1)
        self.walker.bound_x = self.points[self.count - 1, X]
        self.walker.bound_y = self.points[self.count - 1, Y]

    def length(self) -> cython.double:
        """Metres that are left."""
        total = self.distance_to(self.aim)
        index: cython.int
        for index in range(self.aim + 1, self.count):
            east = self.points[index, X] - self.points[index - 1, X]
            north = self.points[index, Y] - self.points[index - 1, Y]
            total += sqrt(east * east + north * north)
        return total

    def widen_corner(self, index: cython.int) -> None:
        """Move a corner a little way out from its wall, so that walkers do not scrape along it."""
        x, y = self.points[index, X], self.points[index, Y]
        in_x, in_y = x - self.points[index - 1, X], y - self.points[index - 1, Y]
        out_x, out_y = self.points[index + 1, X] - x, self.points[index + 1, Y] - y
        before, after = sqrt(in_x**2 + in_y**2) + 1e-9, sqrt(out_x**2 + out_y**2) + 1e-9
        east, north = in_x / before - out_x / after, in_y / before - out_y / after
        bend = sqrt(east**2 + north**2)
        if self.walker.surface is None or bend < 0.01:
            return
        east, north = east * BERTH / bend, north * BERTH / bend
        polygon: cython.int = self.walker.surface.locate(
            x + 2 * east, y + 2 * north, self.points[index, Z], 0.0, 0.5, self.walker.barred
        )
        if polygon >= 0:
            self.points[index, X], self.points[index, Y] = x + east, y + north

    def aim_at(self, index: cython.int) -> None:
        self.aim, self.next = index, max(self.next, index)
        self.aim_x, self.aim_y, self.aim_z = (
            self.points[index, X],
            self.points[index, Y],
            self.points[index, Z],
        )

    def rise_to(self, index: cython.int) -> cython.double:
        """How far up a waypoint is. Walkers ignore height, and swimmers dive only for the last one."""
        if self.walker.flies:
            return max(self.points[index, Z], self.walker.ground) - self.walker.z
        if self.walker.medium != WATER:
            return 0.0
        level = self.points[index, Z] if index == self.count - 1 else self.walker.ceiling
        return min(max(level, self.walker.ground), self.walker.ceiling) - self.walker.z

    def along_to(self, index: cython.int) -> cython.double:
        return sqrt(
            (self.points[index, X] - self.walker.x) ** 2 + (self.points[index, Y] - self.walker.y) ** 2
        )

    def distance_to(self, index: cython.int) -> cython.double:
        east, north = self.points[index, X] - self.walker.x, self.points[index, Y] - self.walker.y
        return sqrt(east * east + north * north + self.rise_to(index) ** 2)

    def sees(self, index: cython.int) -> cython.bint:
        return self.walker.sees(
            self.points[index, X], self.points[index, Y], self.points[index, Z], self.walker.barred
        )

    def on_last_leg(self) -> cython.bint:
        return self.aim == self.count - 1

    def tolerance(self, dt: cython.double) -> cython.double:
        return max(0.014, 2 * self.walker.max_speed * dt + 1.2 * self.walker.radius)

    def follow(self, dt: cython.double) -> None:
        while self.next < self.count - 1 and self.distance_to(self.next) < self.tolerance(dt):
            self.next += 1
        while self.aim < self.next and self.may_turn(dt):
            self.aim_at(self.aim + 1)

    def may_turn(self, dt: cython.double) -> cython.bint:
        stride = min(self.walker.max_speed * dt, BERTH)  # any sooner, and it would turn into the wall
        if self.aim < self.detour:
            return self.distance_to(self.aim) <= stride + 0.5 * self.walker.radius
        return self.distance_to(self.aim) <= max(stride, 0.03) or self.sees(self.aim + 1)

    def set_course(self) -> None:
        """Point the walker's course at the place a few metres along the route, which smooths its corners."""
        x, y, left = self.walker.x, self.walker.y, LOOKAHEAD
        index: cython.int
        for index in range(self.aim, self.count):
            east, north = self.points[index, X] - x, self.points[index, Y] - y
            length = sqrt(east * east + north * north)
            share = left / length if length > left else 1.0
            x, y, left = x + share * east, y + share * north, left - length
            if left <= 0:
                break
        length = sqrt((x - self.walker.x) ** 2 + (y - self.walker.y) ** 2) + 1e-9
        self.walker.course_x, self.walker.course_y = (
            (x - self.walker.x) / length,
            (y - self.walker.y) / length,
        )

    def repair(self) -> cython.bint:
        """For a walker that was pushed off its line: cut a corner if it can. False if it has lost the way."""
        along_x = self.aim_x - self.points[self.aim - 1, X]
        along_y = self.aim_y - self.points[self.aim - 1, Y]
        aside = along_x * (self.walker.y - self.aim_y) - along_y * (self.walker.x - self.aim_x)
        if fabs(aside) < ASTRAY * sqrt(along_x**2 + along_y**2):
            return True
        after: cython.int = self.aim + 1
        if self.detour < after < self.count and self.walker.sees(
            self.points[after, X], self.points[after, Y], self.points[after, Z], self.walker.slow
        ):
            self.aim_at(after)
            return True
        return self.sees(self.aim)


class Watch:
    """Stuck detection. Progress is metres won towards the next waypoint."""

    def __init__(self) -> None:
        self.sidesteps = self.backs = True  # which evasions the body can animate
        self.stalled = 0.0  # seconds
        self.net = 0.0  # progress since the stall began
        self.shortest = 1e9  # the fewest metres that were left at any evasion
        self.futile = 0.0  # evasions that the ground won has not paid for
        self.attempt = 0  # eighths of a turn clockwise from forward, of the latest evasion
        self.evading = 0.0  # seconds left
        self.right = self.forward = 0.0  # the evasion's direction

    def reset(self) -> None:
        self.stalled = self.net = self.evading = 0.0
        self.shortest = 1e9
        self.futile, self.attempt = 0.0, 0

    def is_stuck(
        self, progress: cython.double, threshold: cython.double, queueing: cython.bint, dt: cython.double
    ) -> cython.bint:
        self.net = self.net + progress if self.stalled > 0 else progress
        if self.evading > 0 or queueing or (progress >= threshold and self.net >= threshold):
            self.stalled = 0.0
        else:
            self.stalled += dt
        stuck: cython.bint = self.stalled >= STUCK_AFTER - 1e-9
        return stuck

    def evade(self, left: cython.double, in_traffic: cython.bint) -> None:
        """Start the next evasion in the cycle that the body can animate."""
        if left < self.shortest:  # in proportion, or creeping through a packed crowd could last for minutes
            self.shortest, self.futile = left, max(self.futile - (self.shortest - left) / WORTHWHILE, 0.0)
        self.futile += 0.5 if in_traffic else 1.0  # a jam deserves more patience than an obstacle
        self.stalled, self.evading = 0.0, EVASION
        while True:
            self.attempt = self.attempt % 7 + 1
            self.right = 0.0 if self.attempt == 4 else 1.0 if self.attempt < 4 else -1.0
            self.forward = -1.0 if 3 <= self.attempt <= 5 else 0.0 if self.attempt % 2 == 0 else 1.0
            if self.forward > 0 or (self.backs if self.forward < 0 else self.sidesteps):
                break
        length = sqrt(self.right**2 + self.forward**2)
        self.right, self.forward = self.right / length, self.forward / length
