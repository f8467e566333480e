"""The A* that replays of format 1 were recorded with. They depend on its rounding and how it breaks ties."""

import cython
import numpy as np

from swordplay.nav.mesh.links import first_links

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.core.arrays import Doubles, Doubles2, Ints, Ints2
    from swordplay.nav.mesh.stitch_kernel import END_X, END_Y, NEIGHBOUR, TWIN, X, Y
    from swordplay.nav.mesh.surface_kernel import Surface
    from swordplay.nav.search.dead_end_kernel import DeadEnds
    from swordplay.nav.search.exits_kernel import LINK_COST, TO_POLYGON
    from swordplay.nav.search.heap_kernel import Heap

    AT_X, AT_Y, SPENT, ESTIMATE = range(4)  # of `nodes`
    VISIT, PARENT, CROSSING, ENTERS = range(4)  # of `marks`


class Version1Search:
    def __init__(
        self,
        surface: Surface,
        links: Doubles2,
        link_ends: Ints2,
        dead_ends: DeadEnds,
        costs: Doubles,
        route: Ints,
    ) -> None:
        self.surface, self.links, self.link_ends, self.dead_ends = surface, links, link_ends, dead_ends
        self.costs, self.route = costs, route  # as in `AStar`
        self.first_link = first_links(link_ends, surface.count)
        self.start = surface.edges.shape[0] + links.shape[0]  # after a node for each edge and link
        self.goal = self.start + 1
        self.nodes = np.zeros((self.goal + 1, 4))
        # VISIT is `visit` while the node is open, and one more once it is closed.
        self.marks = np.zeros((self.goal + 1, 4), np.int32)
        self.heap = Heap(self.goal + 1)
        self.visit = self.work = 0

    def run(
        self,
        polygon: cython.int,
        x: cython.double,
        y: cython.double,
        goal_polygon: cython.int,
        goal_x: cython.double,
        goal_y: cython.double,
    ) -> cython.int:
        """Like `AStar.run`."""
        self.visit, self.work, self.goal_x, self.goal_y = self.visit + 2, 0, goal_x, goal_y
        self.heap.clear()
        node: cython.int = self.start
        index: cython.int
        self.nodes[node, AT_X], self.nodes[node, AT_Y] = x, y
        while node != self.goal:
            self.work += 1
            cost: cython.double = self.costs[self.surface.areas[polygon]]
            if polygon == goal_polygon:
                x, y = goal_x - self.nodes[node, AT_X], goal_y - self.nodes[node, AT_Y]
                spent: cython.double = self.nodes[node, SPENT] + cost * sqrt(x * x + y * y)
                self.offer(self.goal, node, 0, polygon, goal_x, goal_y, spent)
                if cost == 1.0:
                    break
            for index in range(self.surface.first_edge[polygon], self.surface.first_edge[polygon + 1]):
                if self.surface.joins[index, TWIN] >= 0 and self.dead_ends.leads_to(index, goal_polygon):
                    self.offer_portal(node, index, cost)
            for index in range(self.first_link[polygon], self.first_link[polygon + 1]):
                self.offer_link(node, index, cost)
            if self.heap.size == 0:
                return -1
            node = self.heap.pop()
            self.marks[node, VISIT] += 1
            polygon = self.marks[node, ENTERS]
        return self.trace()

    def offer_portal(self, node: cython.int, edge: cython.int, cost: cython.double) -> None:
        portal: cython.int = min(edge, self.surface.joins[edge, TWIN])
        x, y = self.nodes[node, AT_X], self.nodes[node, AT_Y]
        at_x, at_y = self.surface.edges[portal, X], self.surface.edges[portal, Y]
        along_x, along_y = self.surface.edges[portal, END_X] - at_x, self.surface.edges[portal, END_Y] - at_y
        near: cython.double = fabs(along_x * (y - at_y) - along_y * (x - at_x))
        far: cython.double = fabs(along_x * (self.goal_y - at_y) - along_y * (self.goal_x - at_x)) + 1e-9
        share: cython.double = far * (along_x * (x - at_x) + along_y * (y - at_y))
        share += near * (along_x * (self.goal_x - at_x) + along_y * (self.goal_y - at_y))
        share /= (near + far) * (along_x * along_x + along_y * along_y) + 1e-30
        share = (fabs(share) - fabs(share - 1) + 1) / 2
        at_x += share * along_x
        at_y += share * along_y
        spent: cython.double = self.nodes[node, SPENT] + cost * sqrt((at_x - x) ** 2 + (at_y - y) ** 2)
        self.offer(portal, node, edge, self.surface.joins[edge, NEIGHBOUR], at_x, at_y, spent)

    def offer_link(self, node: cython.int, link: cython.int, cost: cython.double) -> None:
        x, y = self.links[link, X] - self.nodes[node, AT_X], self.links[link, Y] - self.nodes[node, AT_Y]
        spent: cython.double = self.nodes[node, SPENT] + cost * sqrt(x * x + y * y)
        x, y, spent = self.links[link, END_X], self.links[link, END_Y], spent + self.links[link, LINK_COST]
        self.offer(
            self.surface.edges.shape[0] + link, node, -1 - link, self.link_ends[link, TO_POLYGON], x, y, spent
        )

    def offer(
        self,
        node: cython.int,
        parent: cython.int,
        crossing: cython.int,
        enters: cython.int,
        x: cython.double,
        y: cython.double,
        spent: cython.double,
    ) -> None:
        """Open a node, or lower its estimate."""
        estimate: cython.double = spent + 0.999 * sqrt((self.goal_x - x) ** 2 + (self.goal_y - y) ** 2)
        if self.marks[node, VISIT] > self.visit or self.costs[self.surface.areas[enters]] == 0:
            return
        if self.marks[node, VISIT] == self.visit and estimate >= self.nodes[node, ESTIMATE]:
            return
        self.marks[node, VISIT], self.marks[node, PARENT] = self.visit, parent
        self.marks[node, CROSSING], self.marks[node, ENTERS] = crossing, enters
        self.nodes[node, AT_X], self.nodes[node, AT_Y] = x, y
        self.nodes[node, SPENT], self.nodes[node, ESTIMATE] = spent, estimate
        self.heap.push(node, estimate)

    def trace(self) -> cython.int:
        count: cython.int = 0
        node: cython.int = self.marks[self.goal, PARENT]
        while node != self.start:
            self.route[count] = self.marks[node, CROSSING]
            node, count = self.marks[node, PARENT], count + 1
        return count
