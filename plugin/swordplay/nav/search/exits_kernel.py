"""The ways out of each region, laid out so that a search can price four of them at once.

They are in packs of four lanes: a pack's row has four of one column, then four of the next. A region's
first pack has the region's own number, and leads on to any others. A spare lane leads to no goal.
"""

import cython
import numpy as np

from swordplay.nav.mesh.links import first_links

if not cython.compiled:
    from math import sqrt

    from swordplay.core.arrays import Doubles2, Floats, Floats2, Ints, Ints2
    from swordplay.nav.mesh.stitch_kernel import END_X, END_Y, NEIGHBOUR, TWIN, X, Y
    from swordplay.nav.mesh.surface_kernel import Surface
    from swordplay.nav.search.dead_end_kernel import COUNT_BEYOND, FIRST_BEYOND, WRAP, DeadEnds
    from swordplay.nav.search.region_kernel import REGION, SIZE, Regions

    LANES = 4
    START_X, START_Y, ALONG_X, ALONG_Y, WIDTH, SHAPE_COLUMNS = range(0, 24, LANES)  # of `shapes`
    NODE, ENTERS, CROSSING, FIRST_GOAL, GOAL_COUNT = range(0, 20, LANES)  # of `ways`
    START_VERTEX, END_VERTEX, NEXT_PACK, WAY_COLUMNS = 20, 24, 28, 29
    LINK_COST = 6  # of `links`, after X Y Z END_X END_Y END_Z
    FROM_POLYGON, TO_POLYGON = range(2)  # of `link_ends`

    FloatRow = Floats
    IntRow = Ints

    def float_row(rows: Floats2, row: int) -> FloatRow:
        """A view here, and a pointer in a compiled kernel."""
        view: FloatRow = rows[row]
        return view

    def int_row(rows: Ints2, row: int) -> IntRow:
        view: IntRow = rows[row]
        return view


class Exits:
    def __init__(
        self, regions: Regions, links: Doubles2, link_ends: Ints2, dead_ends: DeadEnds, vertices: Ints
    ) -> None:
        """`links` are sorted by the polygon that they leave, and `vertices` are the landmarks'."""
        surface: Surface = regions.surface
        self.surface, self.regions, self.pack_count = surface, regions, surface.count
        room = surface.count + (surface.edges.shape[0] + links.shape[0]) // LANES
        # Metres from the surface's south-west corner. ALONG is of length 1, and a link has no WIDTH.
        self.shapes = np.zeros((room, SHAPE_COLUMNS), np.float32)
        # A portal is one NODE from both sides. CROSSING is an edge, or -1 - link. NEXT_PACK is 0 if none.
        self.ways = np.zeros((room, WAY_COLUMNS), np.int32)
        first_link: Ints = first_links(link_ends, surface.count)
        region: cython.int
        place: cython.int
        link: cython.int
        for region in range(surface.count):
            self.pack, self.lane = region, -1  # the last lane that was filled
            for place in range(regions.polygons[region, SIZE]):
                polygon: cython.int = regions.members[region, place]
                self.add_portals(polygon, dead_ends, vertices)
                for link in range(first_link[polygon], first_link[polygon + 1]):
                    node: cython.int = surface.edges.shape[0] + link
                    self.open_lane(
                        node, link_ends[link, TO_POLYGON], -1 - link, links[link, X], links[link, Y]
                    )

    def add_portals(self, polygon: cython.int, dead_ends: DeadEnds, vertices: Ints) -> None:
        edge: cython.int
        for edge in range(self.surface.first_edge[polygon], self.surface.first_edge[polygon + 1]):
            neighbour: cython.int = self.surface.joins[edge, NEIGHBOUR]
            if (
                neighbour >= 0
                and self.regions.polygons[neighbour, REGION] != self.regions.polygons[polygon, REGION]
            ):
                self.add_portal(edge, dead_ends, vertices)

    def open_lane(
        self, node: cython.int, enters: cython.int, crossing: cython.int, x: cython.double, y: cython.double
    ) -> None:
        """Fill the next lane with an exit that is a single point, and may lead to any goal."""
        self.lane += 1
        if self.lane == LANES:
            self.ways[self.pack, NEXT_PACK] = self.pack_count
            self.pack, self.lane, self.pack_count = self.pack_count, 0, self.pack_count + 1
        pack, lane = self.pack, self.lane
        self.ways[pack, NODE + lane], self.ways[pack, ENTERS + lane] = (
            node,
            self.regions.polygons[enters, REGION],
        )
        self.ways[pack, CROSSING + lane], self.ways[pack, GOAL_COUNT + lane] = crossing, WRAP + 1
        self.shapes[pack, START_X + lane] = x - self.surface.west
        self.shapes[pack, START_Y + lane] = y - self.surface.south
        self.shapes[pack, ALONG_X + lane] = 1

    def add_portal(self, edge: cython.int, dead_ends: DeadEnds, vertices: Ints) -> None:
        surface: Surface = self.surface
        twin: cython.int = surface.joins[edge, TWIN]
        x, y = surface.edges[edge, X], surface.edges[edge, Y]
        self.open_lane(min(edge, twin), surface.joins[edge, NEIGHBOUR], edge, x, y)
        pack, lane = self.pack, self.lane
        east, north = surface.edges[edge, END_X] - x, surface.edges[edge, END_Y] - y
        width: cython.double = sqrt(east * east + north * north) + 1e-30
        self.shapes[pack, ALONG_X + lane], self.shapes[pack, ALONG_Y + lane] = east / width, north / width
        self.shapes[pack, WIDTH + lane] = width
        self.ways[pack, FIRST_GOAL + lane] = dead_ends.beyond[edge, FIRST_BEYOND]
        self.ways[pack, GOAL_COUNT + lane] = dead_ends.beyond[edge, COUNT_BEYOND]
        self.ways[pack, START_VERTEX + lane] = vertices[edge]
        self.ways[pack, END_VERTEX + lane] = vertices[twin]
