"""Exactly shortest paths, seen from above, after Polyanya (Cui, Harabor and Grastien, 2017).

A shortest path bends only round corners, so this is A* over corners and the ends of links. To expand
one, the root, it follows cones of sight from polygon to polygon. Unlike Polyanya it follows them depth
first, which needs no heap: it starts from a path that is already known, and drops each cone that
cannot beat it. Lengths are in cells, and directions are from the root.
"""

from typing import Any

import cython
import numpy as np

from swordplay.nav.mesh.links import first_links

if not cython.compiled:
    from builtins import round as rint
    from math import fabs, sqrt
    from math import inf as INFINITY  # noqa: N812

    from swordplay.core.arrays import Doubles2, Ints, Ints2
    from swordplay.nav.mesh.stitch_kernel import END_X, END_Y, X, Y
    from swordplay.nav.search.corner_kernel import (
        ACROSS,
        FIRST_SPOKE,
        IS_CORNER,
        LAST_SPOKE,
        LENGTH,
        NEXT,
        POLYGON,
        PREVIOUS,
        VERTEX,
        Corners,
    )
    from swordplay.nav.search.dead_end_kernel import COUNT_BEYOND, FIRST_BEYOND, WRAP, DeadEnds
    from swordplay.nav.search.exits_kernel import FROM_POLYGON, LINK_COST, TO_POLYGON
    from swordplay.nav.search.heap_kernel import Heap
    from swordplay.nav.search.landmark_kernel import Landmarks

    SPENT, ARRIVAL_X, ARRIVAL_Y = range(3)  # of `nodes`
    VISIT, PARENT, TURN = range(3)  # of `marks`
    RIGHT_X, RIGHT_Y, LEFT_X, LEFT_Y = range(4)  # of `cones`
    FIRST_EDGE, STOP_EDGE = range(2)  # of `cone_edges`
    START, NO_PATH = -1, -2  # in place of a node

SLACK = cython.declare(cython.double, 1e-3)  # cells: a path must be this much shorter to count
ROUNDING = cython.declare(cython.double, 1e-7)  # cells
GRAIN = cython.declare(cython.double, 2.0**24)  # points lie on this lattice, so that differences are exact


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def length(x: cython.double, y: cython.double) -> cython.double:
    return sqrt(x * x + y * y)


class Polyanya:
    def __init__(
        self,
        mesh: Corners,
        links: Doubles2,
        link_ends: Ints2,
        dead_ends: DeadEnds,
        landmarks: Landmarks,
    ) -> None:
        """`links` are as `AStar` takes them. `flood` reads neither dead ends nor landmarks."""
        self.mesh, self.link_ends, self.dead_ends, self.landmarks = mesh, link_ends, dead_ends, landmarks
        self.links = np.asarray(links) / mesh.cell
        self.first_link = first_links(link_ends, mesh.surface.count)
        count = mesh.count + links.shape[0]  # a node for each vertex, then for each link
        self.nodes = np.zeros((count, 3))
        self.marks = np.zeros((count, 3), np.int32)  # TURN is 1 for left, -1 for right and 0 for neither
        self.heap = Heap(count)
        # A stack. Each cone leaves its polygon by the edges from FIRST_EDGE round to just before STOP_EDGE.
        self.cones = np.zeros((mesh.edges.shape[0], 4))
        self.cone_edges = np.zeros((mesh.edges.shape[0], 2), np.int32)
        self.cells_a_metre = 1 / mesh.cell
        self.visit, self.goal_x, self.goal_y = 0, 0.0, 0.0
        link: cython.int
        for link in range(links.shape[0]):
            self.move_inside(link_ends[link, FROM_POLYGON], links[link, X], links[link, Y])
            self.links[link, X], self.links[link, Y] = self.x, self.y
            self.move_inside(link_ends[link, TO_POLYGON], links[link, END_X], links[link, END_Y])
            self.links[link, END_X], self.links[link, END_Y] = self.x, self.y
            if not mesh.surface.allows(link_ends[link, TO_POLYGON], mesh.barred):
                self.links[link, LINK_COST] = INFINITY

    def shorter(
        self,
        polygon: cython.int,
        x: cython.double,
        y: cython.double,
        goal_polygon: cython.int,
        goal_x: cython.double,
        goal_y: cython.double,
        metres: cython.double,
    ) -> cython.int:
        """The last node of the shortest path if that is under `metres`, or else NO_PATH."""
        self.begin(10_000 * cython.cast(cython.longlong, self.cones.shape[0]))  # against a damaged mesh
        self.move_inside(goal_polygon, goal_x, goal_y)
        self.goal_x, self.goal_y, self.goal_polygon = self.x, self.y, goal_polygon
        self.goal_number = self.dead_ends.numbers[goal_polygon]
        self.bound = metres / self.mesh.cell - SLACK
        self.search(polygon, x, y)
        return self.last

    def flood(self, polygons: Ints, points: Doubles2, most_work: cython.longlong) -> Any:
        """Metres to each vertex from the point that it is connected to, or None if that takes too long."""
        source: cython.int
        with cython.nogil:
            self.begin(most_work)
            self.goal_polygon, self.bound = -1, INFINITY
            for source in range(polygons.shape[0]):
                self.search(polygons[source], points[source, X], points[source, Y])
        reached = np.asarray(self.marks)[: self.mesh.count, VISIT] == self.visit
        metres = np.asarray(self.nodes)[: self.mesh.count, SPENT] * reached * self.mesh.cell
        return metres if self.work < most_work else None

    def begin(self, most_work: cython.longlong) -> None:
        node: cython.int
        if self.visit == 0x7FFFFFFF:
            self.visit = 0
            for node in range(self.marks.shape[0]):
                self.marks[node, VISIT] = 0
        self.visit += 1
        self.work, self.most_work, self.cone_count, self.last = 0, most_work, 0, NO_PATH
        self.heap.clear()

    def move_inside(self, polygon: cython.int, x: cython.double, y: cython.double) -> None:
        """Set x and y to a point moved a hair into its polygon, so that it is on no edge or vertex."""
        edge: cython.int
        x, y = x / self.mesh.cell, y / self.mesh.cell
        self.x, self.y = x, y
        for edge in range(self.mesh.first_edge[polygon], self.mesh.first_edge[polygon + 1]):
            self.x += 3e-7 * (self.mesh.edges[edge, X] - x)
            self.y += 3e-7 * (self.mesh.edges[edge, Y] - y)
        self.x, self.y = rint(self.x * GRAIN) / GRAIN, rint(self.y * GRAIN) / GRAIN

    def search(self, polygon: cython.int, x: cython.double, y: cython.double) -> None:
        self.move_inside(polygon, x, y)
        self.root, self.spent = START, 0.0
        self.look_around(polygon)
        self.follow_cones()
        while self.heap.size > 0 and self.heap.keys[0] < self.bound and self.work < self.most_work:
            self.root = self.heap.pop()
            self.spent = self.nodes[self.root, SPENT]
            link: cython.int = self.root - self.mesh.count
            if link >= 0:
                self.x, self.y = self.links[link, END_X], self.links[link, END_Y]
                self.look_around(self.link_ends[link, TO_POLYGON])
            elif self.marks[self.root, TURN]:
                self.look_past(self.root)
            self.follow_cones()

    def look_around(self, polygon: cython.int) -> None:
        """Add a cone towards each edge of the polygon that the root is in."""
        edge: cython.int
        for edge in range(self.mesh.first_edge[polygon], self.mesh.first_edge[polygon + 1]):
            after: cython.int = self.mesh.joins[edge, NEXT]
            right_x: cython.double = self.mesh.edges[edge, X] - self.x
            right_y: cython.double = self.mesh.edges[edge, Y] - self.y
            left_x: cython.double = self.mesh.edges[after, X] - self.x
            self.add_cone(edge, after, right_x, right_y, left_x, self.mesh.edges[after, Y] - self.y)

    def look_past(self, vertex: cython.int) -> None:
        """Add cones over what a corner hid from its parent: from its wall round to the line of arrival."""
        turn: cython.int = self.marks[vertex, TURN]
        ahead_x: cython.double = self.nodes[vertex, ARRIVAL_X]
        ahead_y: cython.double = self.nodes[vertex, ARRIVAL_Y]
        spoke: cython.int = self.mesh.fans[vertex, LAST_SPOKE if turn > 0 else FIRST_SPOKE]
        self.x, self.y = self.mesh.edges[spoke, X], self.mesh.edges[spoke, Y]
        while spoke >= 0:
            back: cython.int = self.mesh.joins[spoke, PREVIOUS]
            right_x: cython.double = self.mesh.edges[self.mesh.joins[spoke, NEXT], X] - self.x
            right_y: cython.double = self.mesh.edges[self.mesh.joins[spoke, NEXT], Y] - self.y
            left_x: cython.double = self.mesh.edges[back, X] - self.x
            left_y: cython.double = self.mesh.edges[back, Y] - self.y
            if turn > 0 and ahead_x * right_y <= ahead_y * right_x:
                self.add_cone(spoke, back, ahead_x, ahead_y, left_x, left_y)
                return
            if turn < 0 and ahead_x * left_y >= ahead_y * left_x:
                self.add_cone(spoke, back, right_x, right_y, ahead_x, ahead_y)
                return
            self.add_cone(spoke, back, right_x, right_y, left_x, left_y)
            spoke = self.mesh.joins[spoke if turn > 0 else back, ACROSS]
            if turn > 0 and spoke >= 0:
                spoke = self.mesh.joins[spoke, NEXT]

    def add_cone(
        self,
        first: cython.int,
        stop: cython.int,
        right_x: cython.double,
        right_y: cython.double,
        left_x: cython.double,
        left_y: cython.double,
    ) -> None:
        cone: cython.int = min(self.cone_count, self.cones.shape[0] - 1)  # only a damaged mesh fills it
        self.cone_edges[cone, FIRST_EDGE], self.cone_edges[cone, STOP_EDGE] = first, stop
        self.cones[cone, RIGHT_X], self.cones[cone, RIGHT_Y] = right_x, right_y
        self.cones[cone, LEFT_X], self.cones[cone, LEFT_Y] = left_x, left_y
        self.cone_count = cone + 1

    def follow_cones(self) -> None:
        """Take each cone across its polygon, where every vertex within it splits it in two."""
        while self.cone_count > 0 and self.work < self.most_work:
            self.work += 1
            self.cone_count -= 1
            edge: cython.int = self.cone_edges[self.cone_count, FIRST_EDGE]
            stop: cython.int = self.cone_edges[self.cone_count, STOP_EDGE]
            right_x: cython.double = self.cones[self.cone_count, RIGHT_X]
            right_y: cython.double = self.cones[self.cone_count, RIGHT_Y]
            left_x: cython.double = self.cones[self.cone_count, LEFT_X]
            left_y: cython.double = self.cones[self.cone_count, LEFT_Y]
            self.find_ends(self.mesh.joins[edge, POLYGON], right_x, right_y, left_x, left_y)
            while edge != stop:
                after: cython.int = self.mesh.joins[edge, NEXT]
                x: cython.double = self.mesh.edges[after, X] - self.x
                y: cython.double = self.mesh.edges[after, Y] - self.y
                if right_x * y >= right_y * x:
                    if left_x * y > left_y * x:
                        self.cross(edge, right_x, right_y, left_x, left_y)
                        break
                    self.see(after, x, y)
                    self.cross(edge, right_x, right_y, x, y)
                    right_x, right_y = x, y
                edge = after

    def find_ends(
        self,
        polygon: cython.int,
        right_x: cython.double,
        right_y: cython.double,
        left_x: cython.double,
        left_y: cython.double,
    ) -> None:
        """Note the goal, and the start of each link, if they are in this polygon and within a cone."""
        x: cython.double = self.goal_x - self.x
        y: cython.double = self.goal_y - self.y
        if (
            polygon == self.goal_polygon
            and right_x * y >= right_y * x
            and left_x * y <= left_y * x
            and self.spent + length(x, y) < self.bound
        ):
            self.bound, self.last = self.spent + length(x, y) - ROUNDING, self.root
        link: cython.int
        for link in range(self.first_link[polygon], self.first_link[polygon + 1]):
            self.work += 1
            x, y = self.links[link, X] - self.x, self.links[link, Y] - self.y
            spent: cython.double = self.spent + length(x, y) + self.links[link, LINK_COST]
            if (
                right_x * y >= right_y * x
                and left_x * y <= left_y * x
                and self.improve(self.mesh.count + link, spent)
            ):
                if self.goal_polygon >= 0:
                    spent += length(
                        self.goal_x - self.links[link, END_X], self.goal_y - self.links[link, END_Y]
                    )
                self.heap.push(self.mesh.count + link, spent)

    def cross(
        self,
        edge: cython.int,
        right_x: cython.double,
        right_y: cython.double,
        left_x: cython.double,
        left_y: cython.double,
    ) -> None:
        """Carry a cone into the polygon beyond an edge, unless no shorter path can pass that way."""
        twin: cython.int = self.mesh.joins[edge, ACROSS]
        if (twin < 0) | (right_x * left_y <= right_y * left_x):
            return
        if self.goal_polygon >= 0:
            goals_before: cython.int = (self.goal_number - self.dead_ends.beyond[edge, FIRST_BEYOND]) & WRAP
            if goals_before >= self.dead_ends.beyond[edge, COUNT_BEYOND]:
                return
        x: cython.double = self.mesh.edges[edge, X] - self.x
        y: cython.double = self.mesh.edges[edge, Y] - self.y
        along_x: cython.double = self.mesh.edges[twin, X] - self.mesh.edges[edge, X]
        along_y: cython.double = self.mesh.edges[twin, Y] - self.mesh.edges[edge, Y]
        width: cython.double = self.mesh.edges[edge, LENGTH]
        # Where the cone's sides meet the edge, as shares of it, and the length of the path to each.
        low: cython.double = (x * right_y - y * right_x) / (right_x * along_y - right_y * along_x)
        high: cython.double = (x * left_y - y * left_x) / (left_x * along_y - left_y * along_x)
        to_low: cython.double = self.spent + length(x + low * along_x, y + low * along_y)
        to_high: cython.double = self.spent + length(x + high * along_x, y + high * along_y)
        # A path through the cone, less the way from there to an end of the edge, is at least this long.
        via_start: cython.double = to_high - high * width
        via_end: cython.double = to_low - (1 - low) * width
        if max(via_start - self.best_spent(edge), via_end - self.best_spent(twin)) > ROUNDING:
            return  # a known path to that end is better all the way along (Xin and Wang's filter)
        if self.goal_polygon < 0 or (
            via_start + self.remaining(edge) < self.bound
            and via_end + self.remaining(twin) < self.bound
            and self.spent + self.straight_through(edge, along_x, along_y, low, high) < self.bound
        ):
            self.add_cone(self.mesh.joins[twin, NEXT], twin, right_x, right_y, left_x, left_y)

    def straight_through(
        self,
        edge: cython.int,
        along_x: cython.double,
        along_y: cython.double,
        low: cython.double,
        high: cython.double,
    ) -> cython.double:
        """The shortest way from the root to the goal that touches part of an edge, if there were no walls."""
        x: cython.double = self.x - self.mesh.edges[edge, X]
        y: cython.double = self.y - self.mesh.edges[edge, Y]
        goal_x: cython.double = self.goal_x - self.mesh.edges[edge, X]
        goal_y: cython.double = self.goal_y - self.mesh.edges[edge, Y]
        # Unsigned distances from the edge's line mirror a goal that lies on the near side.
        near: cython.double = fabs(along_x * y - along_y * x)
        far: cython.double = fabs(along_x * goal_y - along_y * goal_x)
        share: cython.double = far * (along_x * x + along_y * y) + near * (
            along_x * goal_x + along_y * goal_y
        )
        share = min(max(share / ((near + far) * (along_x * along_x + along_y * along_y) + 1e-30), low), high)
        along_x, along_y = share * along_x, share * along_y
        return length(x - along_x, y - along_y) + length(goal_x - along_x, goal_y - along_y)

    def see(self, edge: cython.int, x: cython.double, y: cython.double) -> None:
        """Offer the start of an edge as a node, if a path can bend round it on this line."""
        vertex: cython.int = self.mesh.joins[edge, VERTEX]
        first: cython.double = x * self.mesh.walls[vertex, Y] - y * self.mesh.walls[vertex, X]
        last: cython.double = x * self.mesh.walls[vertex, 2 + Y] - y * self.mesh.walls[vertex, 2 + X]
        to_left: cython.int = cython.cast(cython.int, (last > 0) & (first >= 0))
        turn: cython.int = (to_left - ((first < 0) & (last <= 0))) * self.mesh.joins[edge, IS_CORNER]
        if turn == 0 and self.goal_polygon >= 0:
            return
        estimate: cython.double = self.spent + length(x, y)
        if not self.improve(vertex, estimate):
            return
        self.marks[vertex, TURN], self.nodes[vertex, ARRIVAL_X], self.nodes[vertex, ARRIVAL_Y] = turn, x, y
        if self.goal_polygon >= 0:
            estimate += max(length(self.goal_x - self.x - x, self.goal_y - self.y - y), self.remaining(edge))
        if turn != 0 and estimate < self.bound:
            self.heap.push(vertex, estimate)

    def improve(self, node: cython.int, spent: cython.double) -> cython.bint:
        """Make the root a node's parent, if that is its best path so far."""
        if self.marks[node, VISIT] == self.visit and spent >= self.nodes[node, SPENT] - ROUNDING:
            return False
        self.marks[node, VISIT], self.marks[node, PARENT], self.nodes[node, SPENT] = (
            self.visit,
            self.root,
            spent,
        )
        return True

    def best_spent(self, edge: cython.int) -> cython.double:
        vertex: cython.int = self.mesh.joins[edge, VERTEX]
        return self.nodes[vertex, SPENT] if self.marks[vertex, VISIT] == self.visit else INFINITY

    def remaining(self, edge: cython.int) -> cython.double:
        return self.landmarks.remaining(edge) * self.cells_a_metre
