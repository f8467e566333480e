"""A* from polygon to polygon, with a node on each portal and on each off-mesh link.

A portal is crossed where the straight line to the goal would cross it, not at its middle. That
prices a route close to its pulled-tight length, which finds shorter paths for less work. Distances
are taken from above: on hills, the heights of a long portal's ends say nothing of its middle.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.core.arrays import Doubles2, Ints, Ints2
    from swordplay.nav.mesh.stitch_kernel import END_X, END_Y, NEIGHBOUR, TWIN, X, Y
    from swordplay.nav.mesh.surface_kernel import Surface
    from swordplay.nav.query.dead_end_kernel import COUNT_BEYOND, FIRST_BEYOND, WRAP, DeadEnds

    ALONG_X, ALONG_Y, AT_X, AT_Y, SPENT, NODE_COLUMNS = range(2, 8)  # of `nodes`, after X Y
    VISIT, PLACE, PARENT, EXIT = range(4)  # of `marks`
    NODE, ENTERS, AREA, CROSSING, FIRST_GOAL, GOAL_COUNT, EXIT_COLUMNS = range(7)  # of `exits`
    LINK_COST = 6  # of `links`, after X Y Z END_X END_Y END_Z
    FROM_POLYGON, TO_POLYGON = range(2)  # of `link_ends`
    CLOSED = -1  # in PLACE


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def length(x: cython.double, y: cython.double) -> cython.double:
    return sqrt(x * x + y * y)


class Search:
    def __init__(self, surface: Surface, links: Doubles2, link_ends: Ints2) -> None:
        # `links` holds one row for each direction of each link, sorted by the polygon that it leaves.
        portals = int(np.count_nonzero(np.asarray(surface.joins)[:, NEIGHBOUR] >= 0)) // 2
        count = portals + links.shape[0] + 2
        self.surface = surface
        self.links = links
        self.start, self.goal = count - 2, count - 1  # the nodes of a query's two ends
        self.first_exit = np.zeros(surface.count + 1, np.int32)  # (polygons + 1,)
        # The ways out of each polygon. CROSSING is an edge, or -1 - link; AREA is that of ENTERS.
        self.exits = np.zeros((2 * portals + links.shape[0], EXIT_COLUMNS), np.int32)
        # A portal's start and extent, then where the best route so far stands after it, and at what cost.
        self.nodes = np.zeros((count, NODE_COLUMNS))
        # The last search to come by, the node's place in `heap`, and the way here.
        self.marks = np.zeros((count, 4), np.int32)
        self.heap = np.zeros(count, np.int32)  # open nodes, as a binary heap
        self.estimates = np.zeros(count + 1)  # beside `heap`: the cost of a whole path through each
        self.costs = np.ones(64)  # (areas,) per metre, or 0 where barred
        self.route = np.zeros(count, np.int32)  # the CROSSINGs of the path found
        self.heap_size = self.visit = self.work = 0
        self._list_exits(link_ends, portals)
        self._signpost_exits(DeadEnds(surface, link_ends))

    def _list_exits(self, link_ends: Ints2, portals: cython.int) -> None:
        surface: Surface = self.surface
        node_of: Ints = np.zeros(surface.edges.shape[0], np.int32)
        polygon: cython.int
        edge: cython.int
        axis: cython.int
        nodes: cython.int = 0
        count: cython.int = 0
        link: cython.int = 0
        for polygon in range(surface.count):
            for edge in range(surface.first_edge[polygon], surface.first_edge[polygon + 1]):
                if surface.joins[edge, TWIN] > edge:
                    node_of[edge] = node_of[surface.joins[edge, TWIN]] = nodes
                    for axis in range(2):
                        self.nodes[nodes, X + axis] = surface.edges[edge, X + axis]
                        self.nodes[nodes, ALONG_X + axis] = (
                            surface.edges[edge, END_X + axis] - self.nodes[nodes, axis]
                        )
                    nodes += 1
                if surface.joins[edge, TWIN] >= 0:
                    self.exits[count, NODE], self.exits[count, CROSSING] = node_of[edge], edge
                    self.exits[count, ENTERS] = surface.joins[edge, NEIGHBOUR]
                    count += 1
            while link < link_ends.shape[0] and link_ends[link, FROM_POLYGON] == polygon:
                for axis in range(2):
                    self.nodes[portals + link, X + axis] = self.links[link, X + axis]
                self.exits[count, NODE], self.exits[count, CROSSING] = portals + link, -1 - link
                self.exits[count, ENTERS] = link_ends[link, TO_POLYGON]
                count, link = count + 1, link + 1
            self.first_exit[polygon + 1] = count

    def _signpost_exits(self, dead_ends: DeadEnds) -> None:
        """Note beside each exit the area that it enters, and the goals that it can lead to."""
        way: cython.int
        self.numbers = dead_ends.numbers
        for way in range(self.exits.shape[0]):
            edge: cython.int = self.exits[way, CROSSING]
            self.exits[way, AREA] = self.surface.areas[self.exits[way, ENTERS]]
            self.exits[way, FIRST_GOAL] = dead_ends.beyond[edge, FIRST_BEYOND] if edge >= 0 else 0
            self.exits[way, GOAL_COUNT] = dead_ends.beyond[edge, COUNT_BEYOND] if edge >= 0 else WRAP + 1

    def aim(self, x: cython.double, y: cython.double, z: cython.double) -> None:
        self.goal_x, self.goal_y, self.goal_z = x, y, z

    def run(
        self, polygon: cython.int, x: cython.double, y: cython.double, goal_polygon: cython.int
    ) -> cython.int:
        """Search from a point to the one aimed at, and return how much of `route` it takes, or -1."""
        node: cython.int
        if self.visit == 0x7FFFFFFF:
            self.visit = 0
            for node in range(self.marks.shape[0]):
                self.marks[node, VISIT] = 0
        self.visit += 1
        self.heap_size = self.work = 0
        self.goal_number = self.numbers[goal_polygon]
        node = self.start
        self.nodes[node, AT_X], self.nodes[node, AT_Y] = x, y
        cost: cython.double = self.costs[self.surface.areas[polygon]]
        while True:
            self.work += 1
            if polygon == goal_polygon:
                rest: cython.double = length(
                    self.goal_x - self.nodes[node, AT_X], self.goal_y - self.nodes[node, AT_Y]
                )
                self.offer(self.goal, self.nodes[node, SPENT] + cost * rest, node, -1)
                if cost == 1.0:  # no other way on from here can beat the straight one
                    return self.trace()
            self.expand(node, polygon, cost)
            if self.heap_size == 0:
                return -1
            node = self.pop()
            if node == self.goal:
                return self.trace()
            polygon = self.exits[self.marks[node, EXIT], ENTERS]
            cost = self.costs[self.exits[self.marks[node, EXIT], AREA]]

    def expand(self, node: cython.int, polygon: cython.int, cost: cython.double) -> None:
        """Offer a route across `polygon` from `node` to each way out."""
        x: cython.double = self.nodes[node, AT_X]
        y: cython.double = self.nodes[node, AT_Y]
        way: cython.int
        for way in range(self.first_exit[polygon], self.first_exit[polygon + 1]):
            other: cython.int = self.exits[way, NODE]
            closed: cython.bint = (self.marks[other, VISIT] == self.visit) & (
                self.marks[other, PLACE] == CLOSED
            )
            goals_before: cython.int = (self.goal_number - self.exits[way, FIRST_GOAL]) & WRAP
            barred: cython.bint = self.costs[self.exits[way, AREA]] == 0
            if closed | barred | (goals_before >= self.exits[way, GOAL_COUNT]):  # one branch to mispredict
                continue
            at_x: cython.double = self.nodes[other, X]
            at_y: cython.double = self.nodes[other, Y]
            along_x: cython.double = self.nodes[other, ALONG_X]
            along_y: cython.double = self.nodes[other, ALONG_Y]
            # Unsigned distances from the portal's line mirror a goal that lies on the near side.
            near: cython.double = fabs(along_x * (y - at_y) - along_y * (x - at_x))
            far: cython.double = fabs(along_x * (self.goal_y - at_y) - along_y * (self.goal_x - at_x)) + 1e-9
            share: cython.double = far * (along_x * (x - at_x) + along_y * (y - at_y))
            share += near * (along_x * (self.goal_x - at_x) + along_y * (self.goal_y - at_y))
            share /= (near + far) * (along_x * along_x + along_y * along_y) + 1e-30
            share = (fabs(share) - fabs(share - 1) + 1) / 2  # from 0 to 1; min and max would branch
            at_x += share * along_x
            at_y += share * along_y
            spent: cython.double = self.nodes[node, SPENT] + cost * length(at_x - x, at_y - y)
            link: cython.int = -1 - self.exits[way, CROSSING]
            if link >= 0:
                at_x, at_y = self.links[link, END_X], self.links[link, END_Y]
                spent += self.links[link, LINK_COST]
            rest: cython.double = 0.999 * length(self.goal_x - at_x, self.goal_y - at_y)
            if self.offer(other, spent + rest, node, way):
                self.nodes[other, AT_X], self.nodes[other, AT_Y] = at_x, at_y
                self.nodes[other, SPENT] = spent

    def offer(
        self, node: cython.int, estimate: cython.double, parent: cython.int, way: cython.int
    ) -> cython.bint:
        """Open a node, or lower its estimate. Returns whether this route to it is the best so far."""
        place: cython.int = self.marks[node, PLACE]
        if self.marks[node, VISIT] != self.visit:
            self.marks[node, VISIT] = self.visit
            place = self.heap_size
            self.heap_size += 1
        elif estimate >= self.estimates[place]:
            return False
        while place > 0 and self.estimates[(place - 1) >> 1] > estimate:
            above: cython.int = (place - 1) >> 1
            self.heap[place], self.estimates[place] = self.heap[above], self.estimates[above]
            self.marks[self.heap[place], PLACE] = place
            place = above
        self.heap[place], self.estimates[place] = node, estimate
        self.marks[node, PLACE], self.marks[node, PARENT], self.marks[node, EXIT] = place, parent, way
        return True

    def pop(self) -> cython.int:
        best: cython.int = self.heap[0]
        size: cython.int = self.heap_size - 1
        last: cython.int = self.heap[size]
        estimate: cython.double = self.estimates[size]  # it stays there, so a lone child needs no test
        place: cython.int = 0
        below: cython.int = 1
        while below < size:
            below += self.estimates[below + 1] < self.estimates[below]
            if self.estimates[below] >= estimate:
                break
            self.heap[place], self.estimates[place] = self.heap[below], self.estimates[below]
            self.marks[self.heap[place], PLACE] = place
            place, below = below, 2 * below + 1
        self.heap[place], self.estimates[place] = last, estimate
        self.marks[last, PLACE] = place
        self.marks[best, PLACE] = CLOSED
        self.heap_size = size
        return best

    def trace(self) -> cython.int:
        """Fill `route` from the goal backwards."""
        count: cython.int = 0
        node: cython.int = self.marks[self.goal, PARENT]
        while node != self.start:
            self.route[count] = self.exits[self.marks[node, EXIT], CROSSING]
            node = self.marks[node, PARENT]
            count += 1
        return count
