"""From a corridor of portals to the tight string through it: the funnel algorithm, then re-routing.

A funnel bends wherever its corridor does, even at a vertex in open ground, such as a tile's corner.
So the corridor is moved to the far side of each such vertex, and pulled again, until walls and
dearer ground are all that the path bends round.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.core.arrays import Doubles, Doubles2
    from swordplay.nav.mesh.stitch_kernel import END_X, END_Y, NEIGHBOUR, OWNER, TWIN, X, Y, Z
    from swordplay.nav.mesh.surface_kernel import Surface

    PORTAL, SIDE, FOUND_AT = range(3)  # of `corners`
    RIGHT, LEFT = 0, 3  # where each end of a portal begins in its row of `edges`

SLACK = cython.declare(cython.double, 2e-7)  # m²: rounding in a cross product that still counts as in line
TOUCH = cython.declare(cython.double, 1e-9)  # m²: the squared distance at which a point is on a portal


class Funnel:
    def __init__(self, surface: Surface, costs: Doubles, points: Doubles2) -> None:
        room = points.shape[0] // 3
        self.surface = surface
        self.costs = costs  # (areas,) per metre, or 0 where barred
        self.corridor = np.zeros(room, np.int32)  # the edges that a leg leaves its polygons by
        self.draft = np.zeros(room, np.int32)  # the next corridor
        self.detour = np.zeros(room, np.int32)
        # Ends of the corridor's portals. FOUND_AT is the later portal that showed each to be a corner.
        self.corners = np.zeros((room, 3), np.int32)
        self.points = points  # (points, 3) the whole path so far
        self.size = self.draft_size = self.corner_count = self.point_count = 0
        self.at_wall = np.zeros(surface.edges.shape[0], np.uint8)  # (edges,) whether it starts on a wall
        self.mark_walls()

    def mark_walls(self) -> None:
        edge: cython.int
        for edge in range(self.at_wall.shape[0]):
            spoke: cython.int = edge if self.surface.joins[edge, TWIN] < 0 else -1
            while spoke >= 0 and not self.at_wall[spoke]:
                self.at_wall[spoke] = True
                spoke = self.surface.joins[self.surface.before(spoke), TWIN]

    def add_point(self, x: cython.double, y: cython.double, z: cython.double) -> None:
        row: cython.int = min(self.point_count, self.points.shape[0] - 1)
        self.points[row, X], self.points[row, Y], self.points[row, Z] = x, y, z
        self.point_count = row + 1

    def add_corner(self, edge: cython.int) -> None:
        """Add the start of an edge, unless the path is already there."""
        x: cython.double = self.surface.edges[edge, X]
        y: cython.double = self.surface.edges[edge, Y]
        row: cython.int = self.point_count - 1
        if (self.points[row, X] - x) ** 2 + (self.points[row, Y] - y) ** 2 > TOUCH:
            self.add_point(x, y, self.surface.edges[edge, Z])

    def length(self, height_share: cython.double) -> cython.double:
        """Of `points`: from above if `height_share` is 0, and in full if it is 1."""
        total: cython.double = 0.0
        row: cython.int
        for row in range(1, self.point_count):
            x: cython.double = self.points[row, X] - self.points[row - 1, X]
            y: cython.double = self.points[row, Y] - self.points[row - 1, Y]
            z: cython.double = (self.points[row, Z] - self.points[row - 1, Z]) * height_share
            total += sqrt(x * x + y * y + z * z)
        return total

    def add_portal(self, edge: cython.int) -> None:
        self.corridor[self.size] = edge
        self.size += 1

    def finish_leg(self, x: cython.double, y: cython.double, z: cython.double) -> None:
        """Extend `points` through the corridor to (x, y, z), and empty the corridor."""
        index: cython.int
        self.corner_count = 0
        for index in range(256):  # each round shortens the path; the limit is against rounding
            self.pull(x, y)
            if index == 255 or not self.reroute():
                break
        for index in range(self.corner_count):
            edge: cython.int = self.corridor[self.corners[index, PORTAL]]
            side: cython.int = self.corners[index, SIDE]
            self.add_point(
                self.surface.edges[edge, side + X],
                self.surface.edges[edge, side + Y],
                self.surface.edges[edge, side + Z],
            )
        self.add_point(x, y, z)
        self.size = 0

    def pull(self, goal_x: cython.double, goal_y: cython.double) -> None:
        """Find the rest of `corners`. The funnel's two sides are kept as vectors from its apex."""
        apex_x: cython.double = self.points[self.point_count - 1, X]
        apex_y: cython.double = self.points[self.point_count - 1, Y]
        left_x: cython.double = 0.0
        left_y: cython.double = 0.0
        right_x: cython.double = 0.0
        right_y: cython.double = 0.0
        left: cython.int = 0
        right: cython.int = 0
        side: cython.int
        portal: cython.int = 0
        # A portal that an end of the leg stands on has no width seen from there, and holds nothing back.
        while self.size > 0 and self.touches(self.size - 1, goal_x, goal_y):
            self.size -= 1
        self.keep_corners_before(self.size)
        if self.corner_count > 0:
            portal, side = (
                self.corners[self.corner_count - 1, PORTAL],
                self.corners[self.corner_count - 1, SIDE],
            )
            apex_x = self.surface.edges[self.corridor[portal], side + X]
            apex_y = self.surface.edges[self.corridor[portal], side + Y]
            portal += 1
        else:
            while portal < self.size and self.touches(portal, apex_x, apex_y):
                portal += 1
        while portal <= self.size:
            new_left_x: cython.double = goal_x - apex_x
            new_left_y: cython.double = goal_y - apex_y
            new_right_x: cython.double = new_left_x
            new_right_y: cython.double = new_left_y
            if portal < self.size:
                edge: cython.int = self.corridor[portal]
                new_right_x, new_right_y = (
                    self.surface.edges[edge, X] - apex_x,
                    self.surface.edges[edge, Y] - apex_y,
                )
                new_left_x = self.surface.edges[edge, END_X] - apex_x
                new_left_y = self.surface.edges[edge, END_Y] - apex_y
            side = -1
            if right_x * new_right_y - right_y * new_right_x >= -SLACK:
                if left_x * new_right_y - left_y * new_right_x > SLACK:
                    side = LEFT
                else:
                    right_x, right_y, right = new_right_x, new_right_y, portal
            if side < 0 and left_x * new_left_y - left_y * new_left_x <= SLACK:
                if right_x * new_left_y - right_y * new_left_x < -SLACK:
                    side = RIGHT
                else:
                    left_x, left_y, left = new_left_x, new_left_y, portal
            if side >= 0:  # one side has crossed the other, whose tip is a corner and the next apex
                self.corners[self.corner_count, FOUND_AT] = portal
                portal = left if side == LEFT else right
                self.corners[self.corner_count, PORTAL], self.corners[self.corner_count, SIDE] = portal, side
                self.corner_count += 1
                apex_x = self.surface.edges[self.corridor[portal], side + X]
                apex_y = self.surface.edges[self.corridor[portal], side + Y]
                left_x = left_y = right_x = right_y = 0.0
            portal += 1

    def touches(self, portal: cython.int, x: cython.double, y: cython.double) -> cython.bint:
        edge: cython.int = self.corridor[portal]
        near_line: cython.bint = fabs(self.surface.inside(edge, x, y)) < 0.1  # far quicker, and seldom true
        return near_line and self.surface.gap(edge, x, y) < TOUCH

    def reroute(self) -> cython.bint:
        """Move the corridor across each corner that nothing holds in place. Returns whether any was."""
        copied: cython.int = 0
        corner: cython.int
        index: cython.int
        self.draft_size = 0
        for corner in range(self.corner_count):
            side: cython.int = self.corners[corner, SIDE]
            first: cython.int = self.corners[corner, PORTAL]
            last: cython.int = first
            edge: cython.int = self.corridor[first]
            if self.at_wall[self.surface.joins[edge, TWIN] if side == LEFT else edge]:
                continue
            while first > 0 and self.shares_corner(first, first - 1, side):
                first -= 1
            while last + 1 < self.size and self.shares_corner(last, last + 1, side):
                last += 1
            count: cython.int = self.other_way_round(first, last, side) if first >= copied else -1
            if count >= 0 and self.draft_size + count + self.size - copied <= self.draft.shape[0]:
                for index in range(copied, first):
                    self.add_to_draft(self.corridor[index])
                for index in range(count):
                    self.add_to_draft(self.detour[index])
                copied = last + 1
        if copied == 0:
            return False
        for index in range(copied, self.size):
            self.add_to_draft(self.corridor[index])
        same: cython.int = 0
        while same < min(self.size, self.draft_size) and self.corridor[same] == self.draft[same]:
            same += 1
        self.keep_corners_before(same)
        for index in range(same, self.draft_size):
            self.corridor[index] = self.draft[index]
        self.size = self.draft_size
        return True

    def keep_corners_before(self, portal: cython.int) -> None:
        """Drop the corners that may not hold if the corridor changes from a portal on."""
        kept: cython.int = 0
        while kept < self.corner_count and self.corners[kept, FOUND_AT] < portal:
            kept += 1
        self.corner_count = kept

    def shares_corner(self, portal: cython.int, other: cython.int, side: cython.int) -> cython.bint:
        one: cython.int = self.corridor[portal]
        two: cython.int = self.corridor[other]
        x: cython.double = self.surface.edges[one, side + X] - self.surface.edges[two, side + X]
        y: cython.double = self.surface.edges[one, side + Y] - self.surface.edges[two, side + Y]
        return x == 0 and y == 0

    def other_way_round(self, first: cython.int, last: cython.int, side: cython.int) -> cython.int:
        """Fill `detour` with the portals round the far side of the vertex that `first` to `last` share.

        Returns their number, or -1 if that side has a wall, or ground dearer than some on this side.
        """
        edge: cython.int = self.corridor[first]
        polygon: cython.int = self.surface.joins[edge, OWNER]
        target: cython.int = self.surface.joins[self.corridor[last], NEIGHBOUR]
        cheapest: cython.double = self.costs[self.surface.areas[polygon]]
        dearest: cython.double = cheapest
        count: cython.int = 0
        index: cython.int
        while polygon != target:
            edge = self.surface.after(edge) if side == LEFT else self.surface.before(edge)
            polygon = self.surface.joins[edge, NEIGHBOUR]
            if polygon < 0 or self.costs[self.surface.areas[polygon]] == 0 or count == self.detour.shape[0]:
                return -1
            dearest = max(dearest, self.costs[self.surface.areas[polygon]])
            self.detour[count] = edge
            edge = self.surface.joins[edge, TWIN]
            count += 1
        for index in range(first, last + 1):
            polygon = self.surface.joins[self.corridor[index], NEIGHBOUR]
            cheapest = min(cheapest, self.costs[self.surface.areas[polygon]])
        return count if dearest <= cheapest else -1

    def add_to_draft(self, edge: cython.int) -> None:
        if self.draft_size > 0 and self.draft[self.draft_size - 1] == self.surface.joins[edge, TWIN]:
            self.draft_size -= 1  # in and straight out again
        else:
            self.draft[self.draft_size] = edge
            self.draft_size += 1
