"""A* from polygon to polygon, with a node on each portal and on each off-mesh link.

A portal is crossed where the straight line to the goal would cross it, not at its middle. That
prices a route close to its pulled-tight length, which finds shorter paths for less work. Distances
are taken from above: on hills, the heights of a long portal's ends say nothing of its middle.

The route is usually the shortest, but not always. `polyanya_kernel` checks it.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.core.arrays import Doubles2, Ints, Ints2
    from swordplay.nav.mesh.stitch_kernel import END_X, END_Y, NEIGHBOUR, TWIN, X, Y
    from swordplay.nav.mesh.surface_kernel import Surface
    from swordplay.nav.search.dead_end_kernel import COUNT_BEYOND, FIRST_BEYOND, WRAP, DeadEnds
    from swordplay.nav.search.heap_kernel import Heap
    from swordplay.nav.search.landmark_kernel import Landmarks

    ALONG_X, ALONG_Y, WIDTH, AT_X, AT_Y, SPENT, ESTIMATE, NODE_COLUMNS = range(2, 10)  # of `nodes`, after X Y
    VISIT, PARENT, EXIT = range(3)  # of `marks`
    NODE, ENTERS, AREA, CROSSING, FIRST_GOAL, GOAL_COUNT = range(6)  # of `exits`
    START_VERTEX, END_VERTEX, EXIT_COLUMNS = range(6, 9)
    LINK_COST = 6  # of `links`, after X Y Z END_X END_Y END_Z
    FROM_POLYGON, TO_POLYGON = range(2)  # of `link_ends`
    MOST_SORTED = 64


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def length(x: cython.double, y: cython.double) -> cython.double:
    return sqrt(x * x + y * y)


class AStar:
    def __init__(
        self,
        surface: Surface,
        links: Doubles2,
        link_ends: Ints2,
        dead_ends: DeadEnds,
        landmarks: Landmarks,
        version_1: cython.bint,
    ) -> None:
        # `links` holds one row for each direction of each link, sorted by the polygon that it leaves.
        portals = int(np.count_nonzero(np.asarray(surface.joins)[:, NEIGHBOUR] >= 0)) // 2
        count = portals + links.shape[0] + 2
        self.surface = surface
        self.links = links
        self.landmarks = landmarks
        self.start, self.goal = count - 2, count - 1  # the nodes of a query's two ends
        self.first_exit = np.zeros(surface.count + 1, np.int32)  # (polygons + 1,)
        # The ways out of each polygon. CROSSING is an edge, or -1 - link; AREA is that of ENTERS.
        self.exits = np.zeros((2 * portals + links.shape[0], EXIT_COLUMNS), np.int32)
        # A portal's start and extent, then where the best route so far stands after it, and at what cost.
        self.nodes = np.zeros((count, NODE_COLUMNS))
        # `visit` while the node is open and one more once it is closed, then the way here.
        self.marks = np.zeros((count, 3), np.int32)
        # The first open nodes are kept sorted, best last, which mispredicts fewer branches than a heap.
        # Version 1 kept them all in the heap, and its replays depend on how that breaks ties.
        self.sorted_room = 0 if version_1 else MOST_SORTED
        self.sorted_nodes = np.zeros(MOST_SORTED + 1, np.int32)
        self.sorted_estimates = np.full(MOST_SORTED + 1, np.inf)  # the first is a sentinel
        self.heap = Heap(count)
        self.weight = 0.999  # of the distance that remains
        self.guided = False  # whether `landmarks` is aimed at this goal
        self.costs = np.ones(64)  # (areas,) per metre, or 0 where barred
        self.route = np.zeros(count, np.int32)  # the CROSSINGs of the path found
        self.sorted_count = self.visit = self.work = 0
        self._list_exits(link_ends, portals)
        self._mark_dead_ends(dead_ends)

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
                    self.nodes[nodes, WIDTH] = length(self.nodes[nodes, ALONG_X], self.nodes[nodes, ALONG_Y])
                    nodes += 1
                if surface.joins[edge, TWIN] >= 0:
                    self.exits[count, NODE], self.exits[count, CROSSING] = node_of[edge], edge
                    self.exits[count, ENTERS] = surface.joins[edge, NEIGHBOUR]
                    twin: cython.int = surface.joins[edge, TWIN]
                    self.exits[count, START_VERTEX] = self.landmarks.vertices[min(edge, twin)]
                    self.exits[count, END_VERTEX] = self.landmarks.vertices[max(edge, twin)]
                    count += 1
            while link < link_ends.shape[0] and link_ends[link, FROM_POLYGON] == polygon:
                for axis in range(2):
                    self.nodes[portals + link, X + axis] = self.links[link, X + axis]
                self.exits[count, NODE], self.exits[count, CROSSING] = portals + link, -1 - link
                self.exits[count, ENTERS] = link_ends[link, TO_POLYGON]
                count, link = count + 1, link + 1
            self.first_exit[polygon + 1] = count

    def _mark_dead_ends(self, dead_ends: DeadEnds) -> None:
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
        if self.visit >= 0x7FFFFFF0:
            self.visit = 0
            for node in range(self.marks.shape[0]):
                self.marks[node, VISIT] = 0
        self.visit += 2
        self.sorted_count = self.work = 0
        self.heap.clear()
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
            node = self.pop()
            if node < 0:
                return -1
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
            closed: cython.bint = self.marks[other, VISIT] > self.visit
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
            rest: cython.double = (
                self.by_landmark(way, share, self.nodes[other, WIDTH]) if self.guided else 0.0
            )
            link: cython.int = -1 - self.exits[way, CROSSING]
            if link >= 0:
                rest = 0.0
                at_x, at_y = self.links[link, END_X], self.links[link, END_Y]
                spent += self.links[link, LINK_COST]
            rest = max(rest, length(self.goal_x - at_x, self.goal_y - at_y))
            if self.offer(other, spent + self.weight * rest, node, way):
                self.nodes[other, AT_X], self.nodes[other, AT_Y] = at_x, at_y
                self.nodes[other, SPENT] = spent

    def by_landmark(self, way: cython.int, share: cython.double, width: cython.double) -> cython.double:
        """Metres at least to the goal from `share` of the way along a portal, by the best landmark."""
        best: cython.int = self.landmarks.best
        one: cython.double = self.landmarks.distances[self.exits[way, START_VERTEX], best]
        two: cython.double = self.landmarks.distances[self.exits[way, END_VERTEX], best]
        one = fabs(one * self.landmarks.unit - self.landmarks.goal_distance) - share * width
        two = fabs(two * self.landmarks.unit - self.landmarks.goal_distance) - (1 - share) * width
        return max(one, two) - self.landmarks.goal_error

    def offer(
        self, node: cython.int, estimate: cython.double, parent: cython.int, way: cython.int
    ) -> cython.bint:
        """Open a node, or lower its estimate. Returns whether this route to it is the best so far."""
        if (self.marks[node, VISIT] == self.visit) & (estimate >= self.nodes[node, ESTIMATE]):
            return False
        self.marks[node, VISIT], self.marks[node, PARENT], self.marks[node, EXIT] = self.visit, parent, way
        self.nodes[node, ESTIMATE] = estimate
        place: cython.int = self.sorted_count
        if place == self.sorted_room:
            self.heap.push(node, estimate)
            return True
        self.sorted_count += 1
        while self.sorted_estimates[place] < estimate:
            self.sorted_estimates[place + 1] = self.sorted_estimates[place]
            self.sorted_nodes[place + 1] = self.sorted_nodes[place]
            place -= 1
        self.sorted_estimates[place + 1], self.sorted_nodes[place + 1] = estimate, node
        return True

    def pop(self) -> cython.int:
        """Close the best open node and return it, or -1. A node's older, higher estimates are passed over."""
        node: cython.int
        while self.sorted_count + self.heap.size > 0:
            if self.heap.size > 0 and self.heap.keys[0] < self.sorted_estimates[self.sorted_count]:
                node = self.heap.pop()
            else:
                node = self.sorted_nodes[self.sorted_count]
                self.sorted_count -= 1
            if self.marks[node, VISIT] == self.visit:
                self.marks[node, VISIT] += 1
                return node
        return -1

    def route_cost(self) -> cython.double:
        return cython.cast(cython.double, self.nodes[self.goal, ESTIMATE])

    def trace(self) -> cython.int:
        """Fill `route` from the goal backwards."""
        count: cython.int = 0
        node: cython.int = self.marks[self.goal, PARENT]
        while node != self.start:
            self.route[count] = self.exits[self.marks[node, EXIT], CROSSING]
            node = self.marks[node, PARENT]
            count += 1
        return count
