"""Following a list of waypoints.

A waypoint is dropped early, but steered for until the one after it is in view. Otherwise a walker
would make for the next one through the wall that the corner goes round.

Corners are rounded a little, which looks better but can lead into a wall where there is little room.
A walker that snags so searches again, and follows that route exactly.
"""

import cython

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.core.arrays import Doubles2
    from swordplay.motion.collider_kernel import Collider
    from swordplay.motion.walker import WATER, Walker
    from swordplay.nav.mesh.surface_kernel import AreaMask

    X, Y, Z = range(3)

CORNER_ROOM = cython.declare(cython.double, 0.12)  # metres by which corners are moved out from their walls
OFF_LINE = cython.declare(cython.double, 0.15)  # metres off its line at which a walker checks the way
LOOKAHEAD = cython.declare(cython.double, 4.0)  # metres


def on_last_leg(walker: Walker) -> cython.bint:
    return walker.route.aim == walker.route.count - 1


def drop_distance(walker: Walker, dt: cython.double) -> cython.double:
    """How near a waypoint must be to be dropped (NAV-09)."""
    return max(0.014, 2 * walker.max_speed * dt + 1.2 * walker.radius)


def clear_route(walker: Walker) -> None:
    walker.route.count = walker.route.next = walker.route.aim = 0


class Routes:
    def __init__(self, waypoints: Doubles2) -> None:
        self.waypoints = waypoints  # (rows, X Y Z) metres; the first of each route is its start

    def at(self, walker: Walker, index: cython.int, axis: cython.int) -> cython.double:
        coordinate: cython.double = self.waypoints[walker.route.first + index, axis]
        return coordinate

    def put(
        self, walker: Walker, index: cython.int, x: cython.double, y: cython.double, z: cython.double
    ) -> None:
        row: cython.int = walker.route.first + index
        self.waypoints[row, X], self.waypoints[row, Y], self.waypoints[row, Z] = x, y, z

    def take(self, walker: Walker, collider: Collider, points: Doubles2, detour: cython.int) -> None:
        """Follow points from the walker's place. Its route must have room for them."""
        index: cython.int
        if points.shape[0] < 2:
            clear_route(walker)
            return
        walker.route.count = points.shape[0]
        for index in range(walker.route.count):
            self.put(walker, index, points[index, X], points[index, Y], points[index, Z])
        if not walker.plan.snagged:
            for index in range(max(detour, 1), walker.route.count - 1):
                self.widen_corner(walker, collider, index)
        self.begin(walker)
        walker.route.detour, walker.route.exact, walker.plan.snagged = detour, walker.plan.snagged, False

    def straight_to(self, walker: Walker, x: cython.double, y: cython.double, z: cython.double) -> None:
        self.put(walker, 0, walker.x, walker.y, walker.z)
        self.put(walker, 1, x, y, z)
        walker.route.count = 2
        self.begin(walker)

    def begin(self, walker: Walker) -> None:
        walker.route.next, walker.route.detour, walker.route.exact = 1, 0, False
        self.aim_at(walker, 1)
        walker.route.end_x = self.at(walker, walker.route.count - 1, X)
        walker.route.end_y = self.at(walker, walker.route.count - 1, Y)

    def length(self, walker: Walker) -> cython.double:
        """Metres that are left."""
        total = self.distance_to(walker, walker.route.aim)
        index: cython.int
        for index in range(walker.route.aim + 1, walker.route.count):
            east = self.at(walker, index, X) - self.at(walker, index - 1, X)
            north = self.at(walker, index, Y) - self.at(walker, index - 1, Y)
            total += sqrt(east * east + north * north)
        return total

    def widen_corner(self, walker: Walker, collider: Collider, index: cython.int) -> None:
        """Move a corner a little way out from its wall, so that walkers do not scrape along it."""
        x, y, z = self.at(walker, index, X), self.at(walker, index, Y), self.at(walker, index, Z)
        in_x, in_y = x - self.at(walker, index - 1, X), y - self.at(walker, index - 1, Y)
        out_x, out_y = self.at(walker, index + 1, X) - x, self.at(walker, index + 1, Y) - y
        before, after = sqrt(in_x**2 + in_y**2) + 1e-9, sqrt(out_x**2 + out_y**2) + 1e-9
        east, north = in_x / before - out_x / after, in_y / before - out_y / after
        bend = sqrt(east**2 + north**2)
        if collider.surface is None or bend < 0.01:
            return
        east, north = east * CORNER_ROOM / bend, north * CORNER_ROOM / bend
        if collider.surface.locate(x + 2 * east, y + 2 * north, z, 0.0, 0.5, collider.barred) >= 0:
            self.put(walker, index, x + east, y + north, z)

    def aim_at(self, walker: Walker, index: cython.int) -> None:
        walker.route.aim, walker.route.next = index, max(walker.route.next, index)
        walker.route.aim_x, walker.route.aim_y = self.at(walker, index, X), self.at(walker, index, Y)
        walker.route.aim_z = self.at(walker, index, Z)

    def rise_to(self, walker: Walker, index: cython.int) -> cython.double:
        """How far up a waypoint is. Walkers ignore height, and swimmers dive only for the last one."""
        if walker.traits.flies:
            return max(self.at(walker, index, Z), walker.footing.ground) - walker.z
        if walker.mode != WATER:
            return 0.0
        level = self.at(walker, index, Z) if index == walker.route.count - 1 else walker.footing.float_level
        return min(max(level, walker.footing.ground), walker.footing.float_level) - walker.z

    def distance_to(self, walker: Walker, index: cython.int) -> cython.double:
        east, north = self.at(walker, index, X) - walker.x, self.at(walker, index, Y) - walker.y
        return sqrt(east * east + north * north + self.rise_to(walker, index) ** 2)

    def sees(self, walker: Walker, collider: Collider, index: cython.int, barred: AreaMask) -> cython.bint:
        x, y, z = self.at(walker, index, X), self.at(walker, index, Y), self.at(walker, index, Z)
        return collider.sees(walker, x, y, z, barred)

    def follow(self, walker: Walker, collider: Collider, dt: cython.double) -> None:
        last: cython.int = walker.route.count - 1
        while walker.route.next < last and self.distance_to(walker, walker.route.next) < drop_distance(
            walker, dt
        ):
            walker.route.next += 1
        while walker.route.aim < walker.route.next and self.may_turn(walker, collider, dt):
            self.aim_at(walker, walker.route.aim + 1)

    def may_turn(self, walker: Walker, collider: Collider, dt: cython.double) -> cython.bint:
        stride = min(walker.max_speed * dt, CORNER_ROOM)  # any sooner, and it would turn into the wall
        distance = self.distance_to(walker, walker.route.aim)
        if walker.route.aim < walker.route.detour:
            return distance <= stride + 0.5 * walker.radius
        near = 1e-4 if walker.route.exact else max(stride, 0.03)
        return distance <= near or self.sees(walker, collider, walker.route.aim + 1, collider.barred)

    def set_course(self, walker: Walker) -> None:
        """Point the walker's course at the place a few metres along the route, which smooths its corners."""
        x, y, left = walker.x, walker.y, LOOKAHEAD
        index: cython.int
        for index in range(walker.route.aim, walker.route.count):
            east, north = self.at(walker, index, X) - x, self.at(walker, index, Y) - y
            length = sqrt(east * east + north * north)
            share = left / length if length > left else 1.0
            x, y, left = x + share * east, y + share * north, left - length
            if left <= 0:
                break
        length = sqrt((x - walker.x) ** 2 + (y - walker.y) ** 2) + 1e-9
        walker.lane.course_x, walker.lane.course_y = (x - walker.x) / length, (y - walker.y) / length

    def repair(self, walker: Walker, collider: Collider) -> cython.bint:
        """For a walker that was pushed off its line: cut a corner if it can. False if it has lost the way."""
        aim: cython.int = walker.route.aim
        along_x = walker.route.aim_x - self.at(walker, aim - 1, X)
        along_y = walker.route.aim_y - self.at(walker, aim - 1, Y)
        aside = along_x * (walker.y - walker.route.aim_y) - along_y * (walker.x - walker.route.aim_x)
        if fabs(aside) < OFF_LINE * sqrt(along_x**2 + along_y**2) and not walker.route.exact:
            return True
        if walker.route.detour < aim + 1 < walker.route.count and self.sees(
            walker, collider, aim + 1, collider.slow
        ):
            self.aim_at(walker, aim + 1)
            return True
        return self.sees(walker, collider, aim, collider.barred)
