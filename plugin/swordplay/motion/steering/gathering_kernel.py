"""Ending the trip of a walker whose destination is held by others."""

import cython

if not cython.compiled:
    from math import sqrt

    from swordplay.core.arrays import Bytes2
    from swordplay.motion.steering.lanes_kernel import shares_destination
    from swordplay.motion.steering.orders_kernel import covers_goal
    from swordplay.motion.steering.route_kernel import on_last_leg
    from swordplay.motion.walker import AT_END, JOINED, OCCUPIED, TRAVEL, Walker, walker_at, walkers_in

PACKING = cython.declare(cython.double, 0.6)  # of the ground that a gathered group covers
LONGEST_PUSH = cython.declare(cython.double, 1.2)  # seconds spent pushing into a group that has no room


class Gathering:
    def __init__(self, rows: Bytes2) -> None:
        self.rows, self.walkers = rows, walkers_in(rows)
        self.count = 0  # one past the highest slot in use
        self.known_x = self.known_y = self.known_radius = self.known_area = 0.0  # the last group measured

    def begin_tick(self, count: cython.int) -> None:
        self.count, self.known_radius = count, 0.0

    def meet(self, walker: Walker, other: Walker) -> None:
        """`other` stands in the walker's way."""
        travels: cython.bint = walker.order.kind == TRAVEL
        if other.immovable and walker.progress.stalled > 0 and (travels or other.max_speed == 0):
            walker.plan.obstructed = other.slot != walker.target
        if not travels:
            return
        if other.post.arrived and self.has_joined(walker, other):
            walker.order.report = JOINED if walker.plan.ends_at_goal else AT_END
        elif other.immovable and not shares_destination(walker, other) and covers_goal(walker, other):
            walker.order.report = OCCUPIED

    def has_joined(self, walker: Walker, other: Walker) -> cython.bint:
        """Whether a walker that meets one whose trip is over has come as near as it will get."""
        no_room: cython.bint = walker.progress.stalled >= LONGEST_PUSH
        same_place: cython.bint = shares_destination(walker, other)
        if same_place and on_last_leg(walker):
            return no_room or walker.progress.distance < self.group_radius(walker)
        if not no_room or walker.progress.futile == 0:
            return False
        # In a passage a group reaches back round corners, and a dead end fills with those who fell short.
        if other.plan.fell_short:
            return walker.plan.ends_short
        return same_place and walker.plan.ends_at_goal

    def group_radius(self, walker: Walker) -> cython.double:
        """The room needed by all who have reached a walker's destination, and by one more row of them."""
        x, y = walker.route.end_x, walker.route.end_y
        if x != self.known_x or y != self.known_y or walker.radius != self.known_radius:
            self.known_x, self.known_y, self.known_radius, self.known_area = x, y, walker.radius, 0.0
            slot: cython.int
            for slot in range(self.count):
                if shares_destination(walker, walker_at(self.walkers, slot)):
                    self.known_area += walker_at(self.walkers, slot).radius ** 2
        return sqrt(self.known_area / PACKING) + walker.radius
