"""A* from region to region, with a node on each portal and on each off-mesh link.

A portal is crossed where the straight line to the goal would cross it, not at its middle. That
prices a route close to its pulled-tight length, which finds shorter paths for less work. Distances
are taken from above: on hills, the heights of a long portal's ends say nothing of its middle.

A whole pack of exits is priced at once, in a loop that compilers turn into vector instructions. That
makes an offer, which waits in the open list under the estimate of its best lane.

The route is usually the shortest, but not always. `polyanya_kernel` checks it.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import fabs, sqrt
    from math import inf as INFINITY  # noqa: N812

    from swordplay.core.arrays import Doubles, Doubles2, Ints, Ints2
    from swordplay.nav.mesh.stitch_kernel import END_X, END_Y, NEIGHBOUR, OWNER, TWIN
    from swordplay.nav.mesh.surface_kernel import Surface
    from swordplay.nav.search.dead_end_kernel import WRAP, DeadEnds
    from swordplay.nav.search.exits_kernel import (
        ALONG_X,
        ALONG_Y,
        CROSSING,
        END_VERTEX,
        ENTERS,
        FIRST_GOAL,
        FROM_POLYGON,
        GOAL_COUNT,
        LANES,
        LINK_COST,
        NEXT_PACK,
        NODE,
        START_VERTEX,
        START_X,
        START_Y,
        TO_POLYGON,
        WIDTH,
        Exits,
        FloatRow,
        IntRow,
        float_row,
        int_row,
    )
    from swordplay.nav.search.heap_kernel import Heap
    from swordplay.nav.search.landmark_kernel import Landmarks
    from swordplay.nav.search.region_kernel import PLACE, REGION, Regions

    OFFSET, STEP, ESTIMATE, PRICE_COLUMNS = range(0, 16, LANES)  # of `prices`
    PACK, PARENT, WAY_IN, OFFER_COLUMNS = range(4)  # of `offers`
    START = -1  # in place of an offer
    MOST_ENTRIES = 4  # times that a search goes on from one region, which limits the number of offers
    MOST_SORTED = 32

NO_WAY = cython.declare(cython.float, 2.0**80)  # the estimate of a lane that is of no use, or is used up


def least_of(prices: FloatRow) -> cython.float:
    low: cython.float = min(prices[ESTIMATE + 1], prices[ESTIMATE])
    high: cython.float = min(prices[ESTIMATE + 3], prices[ESTIMATE + 2])
    return min(high, low)


def best_lane(prices: FloatRow) -> cython.Py_ssize_t:
    """By counting the worse lanes before it, since a branch would be mispredicted."""
    least: cython.float = least_of(prices)
    past_one: cython.int = 1 & (prices[ESTIMATE] > least)
    past_two: cython.int = past_one & (prices[ESTIMATE + 1] > least)
    past_three: cython.int = past_two & (prices[ESTIMATE + 2] > least)
    return past_one + past_two + past_three


class AStar:
    def __init__(
        self,
        regions: Regions,
        links: Doubles2,
        link_ends: Ints2,
        dead_ends: DeadEnds,
        landmarks: Landmarks,
        costs: Doubles,
        route: Ints,
        weight: cython.double,
    ) -> None:
        surface: Surface = regions.surface
        self.surface, self.regions, self.links, self.link_ends = surface, regions, links, link_ends
        self.landmarks, self.numbers = landmarks, dead_ends.numbers
        self.exits = Exits(regions, links, link_ends, dead_ends, landmarks.vertices)
        self.costs = costs  # (areas,) per metre, or 0 where barred
        self.route = route  # the CROSSINGs of the path found, from the goal back
        self.weight = weight  # of the distance that remains
        room = MOST_ENTRIES * self.exits.pack_count + 1
        # Metres along each exit to the crossing, the cost of getting there, and that plus what remains.
        self.prices = np.zeros((room, PRICE_COLUMNS), np.float32)
        self.offers = np.zeros((room, OFFER_COLUMNS), np.int32)  # WAY_IN is a CROSSING of the PARENT offer
        self.spent_before = np.zeros(room)  # (offers,) the cost as far as WAY_IN
        # The first open offers are kept sorted, best last, which mispredicts fewer branches than a heap.
        self.open_offers = np.zeros(MOST_SORTED + 1, np.int32)
        self.open_estimates = np.full(MOST_SORTED + 1, np.inf)  # the first is a sentinel
        self.overflow = Heap(room)
        self.closed = np.zeros(surface.edges.shape[0] + links.shape[0], np.int64)  # (nodes,) `visit` if so
        self.entries = np.zeros(surface.count, np.int64)  # (regions,) counted up from `visit`
        self.visit = 0

    def run(
        self,
        polygon: cython.int,
        x: cython.double,
        y: cython.double,
        goal_polygon: cython.int,
        goal_x: cython.double,
        goal_y: cython.double,
    ) -> cython.int:
        """Search between points in two polygons, and return how much of `route` it takes, or -1.

        The landmarks must be aimed at the same goal.
        """
        self.visit += MOST_ENTRIES
        self.offer_count = self.open_count = self.work = 0
        self.overflow.clear()
        self.goal_x, self.goal_y = goal_x - self.surface.west, goal_y - self.surface.south
        self.goal_number, self.route_cost = self.numbers[goal_polygon], INFINITY
        # Where the search stands, and how it came there.
        self.x, self.y, self.spent = x - self.surface.west, y - self.surface.south, 0.0
        self.region, self.node, self.parent, self.way_in = (
            self.regions.polygons[polygon, REGION],
            -1,
            START,
            0,
        )
        goal_region: cython.int = self.regions.polygons[goal_polygon, REGION]
        last_offer: cython.int = START
        last_way: cython.int = 0
        while True:
            self.work += 1
            cost: cython.float = self.costs[self.surface.areas[self.region]]
            if self.region == goal_region:
                rest: cython.double = cost * sqrt((self.goal_x - self.x) ** 2 + (self.goal_y - self.y) ** 2)
                if self.spent + rest < self.route_cost:
                    self.route_cost, last_offer, last_way = self.spent + rest, self.parent, self.way_in
                if cost == 1 and self.way_in >= 0:  # the estimate was the whole cost, so nothing can beat it
                    break
            self.expand(cost)
            if not self.advance():
                break
        return self.trace(polygon, last_offer, last_way, goal_polygon) if self.route_cost < INFINITY else -1

    def expand(self, cost: cython.float) -> None:
        """Offer the exits of the region that the search stands in."""
        pack: cython.Py_ssize_t = self.region
        entries: cython.longlong = max(self.entries[pack], self.visit)
        if entries == self.visit + MOST_ENTRIES:
            return
        self.entries[pack] = entries + 1
        while True:
            offer: cython.Py_ssize_t = self.offer_count
            self.offer_count += 1
            self.offers[offer, PACK], self.offers[offer, PARENT] = pack, self.parent
            self.offers[offer, WAY_IN], self.spent_before[offer] = self.way_in, self.spent
            ways: IntRow = int_row(self.exits.ways, pack)
            self.price(float_row(self.prices, offer), float_row(self.exits.shapes, pack), ways, cost)
            self.queue(offer)
            pack = ways[NEXT_PACK]
            if pack == 0:
                return

    def price(self, prices: FloatRow, shapes: FloatRow, ways: IntRow, cost: cython.float) -> None:
        lane: cython.Py_ssize_t
        zero: cython.float = 0
        tiny: cython.float = 1e-9
        no_way: cython.float = NO_WAY
        unit: cython.float = self.landmarks.unit
        goal_distance: cython.float = self.landmarks.goal_distance
        goal_error: cython.float = self.landmarks.goal_error
        # From the best landmark to each exit's start, then to each end.
        distances = cython.declare(cython.int[8])  # type: ignore
        for lane in range(LANES):
            distances[lane] = self.landmarks.distances[ways[START_VERTEX + lane], self.landmarks.best]
            distances[LANES + lane] = self.landmarks.distances[ways[END_VERTEX + lane], self.landmarks.best]
        for lane in range(LANES):
            along_x, along_y, width = shapes[ALONG_X + lane], shapes[ALONG_Y + lane], shapes[WIDTH + lane]
            # Each end of the walk in the exit's frame. Unsigned distances mirror a goal on the near side.
            x, y = self.x - shapes[START_X + lane], self.y - shapes[START_Y + lane]
            here: cython.float = along_x * x + along_y * y
            near: cython.float = fabs(along_x * y - along_y * x)
            x, y = self.goal_x - shapes[START_X + lane], self.goal_y - shapes[START_Y + lane]
            there: cython.float = along_x * x + along_y * y
            far: cython.float = fabs(along_x * y - along_y * x) + tiny
            offset: cython.float = min(max((far * here + near * there) / (near + far), zero), width)
            step: cython.float = cost * sqrt((offset - here) ** 2 + near**2)
            rest: cython.float = sqrt((offset - there) ** 2 + far**2)

            via_start: cython.float = fabs(distances[lane] * unit - goal_distance) - goal_error - offset
            via_end: cython.float = fabs(distances[LANES + lane] * unit - goal_distance) - goal_error - width
            rest = max(rest, min(max(via_start, via_end + offset), width * no_way))  # a link has no vertex

            goals_before: cython.int = (self.goal_number - ways[FIRST_GOAL + lane]) & WRAP
            useless: cython.bint = (goals_before >= ways[GOAL_COUNT + lane]) | (
                ways[NODE + lane] == self.node
            )
            prices[OFFSET + lane], prices[STEP + lane] = offset, step
            prices[ESTIMATE + lane] = step + (no_way if useless else zero) + self.weight * rest

    def queue(self, offer: cython.Py_ssize_t) -> None:
        """Put an offer in the open list, if it has a lane left."""
        least: cython.float = least_of(float_row(self.prices, offer))
        if not least < NO_WAY:
            return
        estimate: cython.double = self.spent_before[offer] + least
        place: cython.Py_ssize_t = self.open_count
        if place == MOST_SORTED:
            self.overflow.push(offer, estimate)
            return
        self.open_count += 1
        while self.open_estimates[place] < estimate:
            self.open_estimates[place + 1] = self.open_estimates[place]
            self.open_offers[place + 1] = self.open_offers[place]
            place -= 1
        self.open_estimates[place + 1], self.open_offers[place + 1] = estimate, offer

    def pop(self) -> cython.Py_ssize_t:
        """Take the best offer off the open list, or return -1 if none can beat the route found."""
        estimate: cython.double = self.open_estimates[self.open_count]
        if self.overflow.size > 0 and self.overflow.keys[0] < min(estimate, self.route_cost):
            return self.overflow.pop()
        if estimate >= self.route_cost:
            return -1
        offer: cython.Py_ssize_t = self.open_offers[self.open_count]
        self.open_count -= 1
        return offer

    def advance(self) -> cython.bint:
        """Cross the best exit on offer that is still open. False if the search is over."""
        while True:
            offer: cython.Py_ssize_t = self.pop()
            if offer < 0:
                return False
            pack: cython.Py_ssize_t = self.offers[offer, PACK]
            lane: cython.Py_ssize_t = best_lane(float_row(self.prices, offer))
            self.prices[offer, ESTIMATE + lane] = NO_WAY
            self.queue(offer)
            self.node, self.region = self.exits.ways[pack, NODE + lane], self.exits.ways[pack, ENTERS + lane]
            if self.closed[self.node] != self.visit and self.costs[self.surface.areas[self.region]] > 0:
                self.closed[self.node] = self.visit
                self.cross(offer, pack, lane)
                return True

    def cross(self, offer: cython.Py_ssize_t, pack: cython.Py_ssize_t, lane: cython.Py_ssize_t) -> None:
        offset = self.prices[offer, OFFSET + lane]
        self.x = self.exits.shapes[pack, START_X + lane] + offset * self.exits.shapes[pack, ALONG_X + lane]
        self.y = self.exits.shapes[pack, START_Y + lane] + offset * self.exits.shapes[pack, ALONG_Y + lane]
        self.spent = self.spent_before[offer] + self.prices[offer, STEP + lane]
        self.parent, self.way_in = offer, self.exits.ways[pack, CROSSING + lane]
        if self.way_in < 0:
            link: cython.int = -1 - self.way_in
            self.x = self.links[link, END_X] - self.surface.west
            self.y = self.links[link, END_Y] - self.surface.south
            self.spent += self.links[link, LINK_COST]

    def trace(self, first: cython.int, offer: cython.int, way_in: cython.int, last: cython.int) -> cython.int:
        """Fill `route` from the `last` polygon back to the `first`."""
        count: cython.int = 0
        while offer != START:
            if way_in >= 0:
                before, after = self.surface.joins[way_in, OWNER], self.surface.joins[way_in, NEIGHBOUR]
            else:
                before, after = (
                    self.link_ends[-1 - way_in, FROM_POLYGON],
                    self.link_ends[-1 - way_in, TO_POLYGON],
                )
            count = self.trace_within(after, last, count)
            self.route[count], last = way_in, before
            offer, way_in, count = self.offers[offer, PARENT], self.offers[offer, WAY_IN], count + 1
        return self.trace_within(first, last, count)

    def trace_within(self, first: cython.int, last: cython.int, count: cython.int) -> cython.int:
        """Add the portals between two polygons of a region to `route`, and return its new `count`."""
        place: cython.int = self.regions.polygons[first, PLACE]
        while last != first:
            back: cython.int = self.regions.towards[last, place]
            self.route[count], last = self.surface.joins[back, TWIN], self.surface.joins[back, NEIGHBOUR]
            count += 1
        return count
