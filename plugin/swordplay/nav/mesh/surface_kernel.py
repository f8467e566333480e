"""The stitched polygons of a navmesh, and the local questions about them: where, how high, how far.

A surface never changes: a changed mesh gets a new one, whose polygons are numbered afresh.
`barred` is a mask with one bit for each area that may not be entered. Methods return one value
and leave the rest of their answer in `x`, `y`, `z`, `polygon` and `wall`.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import fabs, sqrt
    from math import inf as INFINITY  # noqa: N812

    from swordplay.core.arrays import Bytes, Doubles2, Ints, Ints2
    from swordplay.nav.mesh.stitch_kernel import (
        EAST,
        END_X,
        END_Y,
        HIGH,
        LOW,
        NEIGHBOUR,
        NORTH,
        OWNER,
        SOUTH,
        TWIN,
        WEST,
        Ground,
        X,
        Y,
    )

    AreaMask = int

SLACK = cython.declare(cython.double, 1e-7)  # rounding that still counts as on an edge or a corner


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def beyond(value: cython.double, low: cython.double, high: cython.double) -> cython.double:
    return max(low - value, value - high, 0.0)


class Surface:
    def __init__(
        self,
        ground: Ground,
        first_edge: Ints,
        edges: Doubles2,
        joins: Ints2,
        areas: Bytes,
        boxes: Doubles2,
        climb: cython.double,
    ) -> None:
        self.ground = ground
        self.first_edge = first_edge  # (polygons + 1,) each polygon's edges run counter-clockwise
        self.edges = edges  # (edges, X Y Z END_X END_Y END_Z) metres
        self.joins = joins  # (edges, NEIGHBOUR TWIN OWNER); a wall has -1 for the first two
        self.areas = areas  # (polygons,)
        self.water = np.full(areas.shape[0], -1e9)  # (polygons,) metres: the water's surface, far down if dry
        self.boxes = boxes  # (polygons, WEST SOUTH LOW EAST NORTH HIGH) metres
        self.count = areas.shape[0]
        self.climb = climb
        self.clear_answers()
        self._lay_grid()
        self._fill_grid()

    def copy(self) -> "Surface":
        """A surface over the same tables with answers of its own, so that two threads may use one each."""
        twin: Surface = Surface.__new__(Surface)
        twin.ground, twin.first_edge, twin.edges = self.ground, self.first_edge, self.edges
        twin.joins, twin.areas, twin.water, twin.boxes = self.joins, self.areas, self.water, self.boxes
        twin.count, twin.climb, twin.spacing = self.count, self.climb, self.spacing
        twin.west, twin.south, twin.columns, twin.rows = self.west, self.south, self.columns, self.rows
        twin.first_entry, twin.entries = self.first_entry, self.entries
        twin.clear_answers()
        return twin

    def clear_answers(self) -> None:
        self.window = np.zeros(6)  # the box that `scan` looks in
        self.seen = np.zeros(self.count, np.int64)  # (polygons,) the last `visit` that came by
        self.visit = 0
        self.best = self.near_x = self.near_y = self.x = self.y = self.z = 0.0
        self.polygon = self.wall = -1

    def _lay_grid(self) -> None:
        """Choose a uniform grid with a few cells for each polygon, and a few polygons in each cell."""
        boxes = np.asarray(self.boxes) if self.count else np.zeros((1, 6))
        low, high = boxes[:, WEST : SOUTH + 1], boxes[:, EAST : NORTH + 1]
        self.west, self.south = low.min(axis=0).tolist()
        width, depth = (high.max(axis=0) - low.min(axis=0)).tolist()
        cells = 2 * len(boxes)
        self.spacing = max(sqrt(width * depth / cells), (width + depth) / cells, 0.01)
        while ((high - low) / self.spacing + 1).prod(axis=1).mean() > 24:
            self.spacing *= 2
        self.columns = int(width / self.spacing) + 1
        self.rows = int(depth / self.spacing) + 1

    def _fill_grid(self) -> None:
        """List the polygons whose boxes touch each cell, by counting sort."""
        polygon: cython.int
        row: cython.int
        column: cython.int
        boxes: Doubles2 = self.boxes
        first: Ints = np.zeros(self.columns * self.rows + 1, np.int32)
        for polygon in range(self.count):
            for row in range(self.row(boxes[polygon, SOUTH]), self.row(boxes[polygon, NORTH]) + 1):
                for column in range(self.column(boxes[polygon, WEST]), self.column(boxes[polygon, EAST]) + 1):
                    first[row * self.columns + column] += 1
        first = np.cumsum(first, dtype=np.int32)
        self.entries = np.zeros(first[self.columns * self.rows], np.int32)  # polygons, sorted by cell
        for polygon in range(self.count):
            for row in range(self.row(boxes[polygon, SOUTH]), self.row(boxes[polygon, NORTH]) + 1):
                for column in range(self.column(boxes[polygon, WEST]), self.column(boxes[polygon, EAST]) + 1):
                    first[row * self.columns + column] -= 1
                    self.entries[first[row * self.columns + column]] = polygon
        self.first_entry = first  # (cells + 1,)

    def locate(
        self,
        x: cython.double,
        y: cython.double,
        z: cython.double,
        reach: cython.double,
        rise: cython.double,
        barred: AreaMask,
    ) -> cython.int:
        """The polygon nearest a point, at most `reach` aside and `rise` up or down, or -1. Sets x, y, z."""
        if self.stand(x, y, z, min(rise, self.climb), barred):
            return self.polygon
        self.window[WEST], self.window[EAST] = x - reach, x + reach
        self.window[SOUTH], self.window[NORTH] = y - reach, y + reach
        self.window[LOW], self.window[HIGH] = z - rise, z + rise
        self.best = INFINITY
        self.scan(x, y, z, barred, self.first_edge, -1)
        return self.polygon

    def height(self, polygon: cython.int, x: cython.double, y: cython.double) -> cython.double:
        return self.ground.height(polygon, x, y)

    def raycast(
        self,
        polygon: cython.int,
        x: cython.double,
        y: cython.double,
        to_x: cython.double,
        to_y: cython.double,
        barred: AreaMask,
    ) -> cython.double:
        """How much of the straight walk from (x, y) in `polygon` is free. Grazing a wall is free.

        Sets x, y and `polygon` to where the walk ends, and `wall` to the edge that ends it, or -1.
        """
        fraction: cython.double = 1.0
        _step: cython.int
        self.wall = -1
        for _step in range(2 * self.count + 2):
            edge: cython.int = self.way_out(polygon, x, y, to_x, to_y)
            if edge < 0:
                self.polygon, self.x, self.y = polygon, to_x, to_y
                return 1.0
            ahead: cython.int = self.joins[edge, NEIGHBOUR]
            if not self.allows(ahead, barred):
                depth: cython.double = max(self.inside(edge, x, y), 0.0)
                fraction = depth / (depth - self.inside(edge, to_x, to_y))
                self.gap(edge, x + fraction * (to_x - x), y + fraction * (to_y - y))
                ahead = self.round_corner(edge, to_x, to_y, barred)
                if ahead < 0:
                    ahead = self.round_corner(self.after(edge), to_x, to_y, barred)
                if ahead < 0:
                    self.polygon, self.x, self.y, self.wall = polygon, self.near_x, self.near_y, edge
                    return fraction
            polygon = ahead
        self.wall = self.first_edge[polygon]  # only polygons that overlap can lead round in circles
        self.polygon, self.x, self.y = polygon, self.edges[self.wall, X], self.edges[self.wall, Y]
        return 0.0

    def slide(
        self,
        polygon: cython.int,
        x: cython.double,
        y: cython.double,
        to_x: cython.double,
        to_y: cython.double,
        barred: AreaMask,
    ) -> cython.int:
        """Walk from (x, y) in `polygon` towards a point, sliding along walls, and return the last polygon.

        Sets x, y, z, and `wall` to the first edge in the way, or -1. Every slide ends nearer the
        point than it began, so pressing into a corner comes to rest.
        """
        _bounce: cython.int
        self.raycast(polygon, x, y, to_x, to_y, barred)
        first_wall: cython.int = self.wall
        for _bounce in range(6):
            if self.wall < 0:
                break
            along_x: cython.double = self.edges[self.wall, END_X] - self.edges[self.wall, X]
            along_y: cython.double = self.edges[self.wall, END_Y] - self.edges[self.wall, Y]
            x, y = self.x, self.y
            share: cython.double = (to_x - x) * along_x + (to_y - y) * along_y
            share /= along_x * along_x + along_y * along_y
            if self.raycast(self.polygon, x, y, x + share * along_x, y + share * along_y, barred) < SLACK:
                break
        self.wall = first_wall
        self.z = self.ground.height(self.polygon, self.x, self.y)
        return self.polygon

    def allows(self, polygon: cython.int, barred: AreaMask) -> cython.bint:
        return polygon >= 0 and not (barred >> cython.cast(cython.int, self.areas[polygon])) & 1

    def contains(self, polygon: cython.int, x: cython.double, y: cython.double) -> cython.bint:
        edge: cython.int
        for edge in range(self.first_edge[polygon], self.first_edge[polygon + 1]):
            if self.inside(edge, x, y) < -SLACK:
                return False
        return True

    def after(self, edge: cython.int) -> cython.int:
        polygon: cython.int = self.joins[edge, OWNER]
        return edge + 1 if edge + 1 < self.first_edge[polygon + 1] else self.first_edge[polygon]

    def before(self, edge: cython.int) -> cython.int:
        polygon: cython.int = self.joins[edge, OWNER]
        return edge - 1 if edge > self.first_edge[polygon] else self.first_edge[polygon + 1] - 1

    def inside(self, edge: cython.int, x: cython.double, y: cython.double) -> cython.double:
        """How far a point lies on the polygon's side of an edge, times the edge's length."""
        along_x: cython.double = self.edges[edge, END_X] - self.edges[edge, X]
        along_y: cython.double = self.edges[edge, END_Y] - self.edges[edge, Y]
        to_x: cython.double = x - self.edges[edge, X]
        to_y: cython.double = y - self.edges[edge, Y]
        return along_x * to_y - along_y * to_x

    def gap(self, edge: cython.int, x: cython.double, y: cython.double) -> cython.double:
        """The squared distance in plan to an edge, whose nearest point is left in near_x and near_y."""
        from_x: cython.double = self.edges[edge, X]
        from_y: cython.double = self.edges[edge, Y]
        along_x: cython.double = self.edges[edge, END_X] - from_x
        along_y: cython.double = self.edges[edge, END_Y] - from_y
        share: cython.double = (x - from_x) * along_x + (y - from_y) * along_y
        share = min(max(share / (along_x * along_x + along_y * along_y), 0.0), 1.0)
        self.near_x, self.near_y = from_x + share * along_x, from_y + share * along_y
        return (self.near_x - x) ** 2 + (self.near_y - y) ** 2

    def column(self, x: cython.double) -> cython.int:
        return cython.cast(cython.int, min(max((x - self.west) / self.spacing, 0.0), self.columns - 1.0))

    def row(self, y: cython.double) -> cython.int:
        return cython.cast(cython.int, min(max((y - self.south) / self.spacing, 0.0), self.rows - 1.0))

    def stand(
        self, x: cython.double, y: cython.double, z: cython.double, rise: cython.double, barred: AreaMask
    ) -> cython.bint:
        """Whether there is ground straight above or below, within `rise`. Sets x, y, z and `polygon`."""
        entry: cython.int
        cell: cython.int = self.row(y) * self.columns + self.column(x)
        self.polygon = -1
        for entry in range(self.first_entry[cell], self.first_entry[cell + 1]):
            polygon: cython.int = self.entries[entry]
            if (
                (self.boxes[polygon, WEST] <= x + SLACK)
                & (self.boxes[polygon, EAST] >= x - SLACK)
                & (self.boxes[polygon, SOUTH] <= y + SLACK)
                & (self.boxes[polygon, NORTH] >= y - SLACK)
                & (self.boxes[polygon, LOW] <= z + rise)
                & (self.boxes[polygon, HIGH] >= z - rise)
            ) and self.contains(polygon, x, y):
                level: cython.double = self.ground.height(polygon, x, y)
                if fabs(level - z) <= rise and self.allows(polygon, barred):
                    self.polygon, self.x, self.y, self.z = polygon, x, y, level
                    rise = fabs(level - z)
        return self.polygon >= 0

    def scan(
        self,
        x: cython.double,
        y: cython.double,
        z: cython.double,
        barred: AreaMask,
        islands: Ints,
        island: cython.int,
    ) -> None:
        """Look for ground in `window` that beats `best`, in widening rings of cells.

        Unless `island` is -1, only the polygons with that label in `islands` count.
        """
        west: cython.int = self.column(self.window[WEST])
        east: cython.int = self.column(self.window[EAST])
        south: cython.int = self.row(self.window[SOUTH])
        north: cython.int = self.row(self.window[NORTH])
        middle_column: cython.int = min(max(self.column(x), west), east)
        middle_row: cython.int = min(max(self.row(y), south), north)
        least: cython.double = (
            beyond(x, self.window[WEST], self.window[EAST]) ** 2
            + beyond(y, self.window[SOUTH], self.window[NORTH]) ** 2
            + beyond(z, self.window[LOW], self.window[HIGH]) ** 2
        )
        ring: cython.int
        row: cython.int
        entry: cython.int
        self.visit += 1
        for ring in range(max(east - west, north - south) + 1):
            if least + (max(ring - 1, 0) * self.spacing) ** 2 >= self.best:
                return
            for row in range(max(middle_row - ring, south), min(middle_row + ring, north) + 1):
                whole: cython.bint = row == middle_row - ring or row == middle_row + ring
                column: cython.int = max(middle_column - ring, west) if whole else middle_column - ring
                while column <= min(middle_column + ring, east):
                    if column >= west:
                        cell: cython.int = row * self.columns + column
                        for entry in range(self.first_entry[cell], self.first_entry[cell + 1]):
                            polygon: cython.int = self.entries[entry]
                            if (island < 0 or islands[polygon] == island) and self.allows(polygon, barred):
                                self.consider(polygon, x, y, z)
                    column += 1 if whole else 2 * ring

    def consider(self, polygon: cython.int, x: cython.double, y: cython.double, z: cython.double) -> None:
        """Keep a polygon's point nearest (x, y, z) if it lies in `window` and beats `best`."""
        if self.seen[polygon] == self.visit:
            return
        self.seen[polygon] = self.visit
        least: cython.double = (
            beyond(x, self.boxes[polygon, WEST], self.boxes[polygon, EAST]) ** 2
            + beyond(y, self.boxes[polygon, SOUTH], self.boxes[polygon, NORTH]) ** 2
            + beyond(z, self.boxes[polygon, LOW], self.boxes[polygon, HIGH]) ** 2
        )
        if least >= self.best:
            return
        found_x: cython.double = x
        found_y: cython.double = y
        aside: cython.double = INFINITY
        edge: cython.int
        for edge in range(self.first_edge[polygon], self.first_edge[polygon + 1]):
            if self.inside(edge, x, y) < 0 and self.gap(edge, x, y) < aside:
                found_x, found_y = self.near_x, self.near_y
                aside = (found_x - x) ** 2 + (found_y - y) ** 2
        if self.best <= aside < INFINITY:
            return
        found_z: cython.double = self.ground.height(polygon, found_x, found_y)
        distance: cython.double = (found_x - x) ** 2 + (found_y - y) ** 2 + (found_z - z) ** 2
        outside: cython.double = (
            beyond(found_x, self.window[WEST], self.window[EAST])
            + beyond(found_y, self.window[SOUTH], self.window[NORTH])
            + beyond(found_z, self.window[LOW], self.window[HIGH])
        )
        if distance < self.best and outside <= SLACK:
            self.best, self.polygon, self.x, self.y, self.z = distance, polygon, found_x, found_y, found_z

    def way_out(
        self,
        polygon: cython.int,
        x: cython.double,
        y: cython.double,
        to_x: cython.double,
        to_y: cython.double,
    ) -> cython.int:
        """The edge by which a line leaves a polygon, or -1 if it ends there.

        Taking the edge that the line misses by least gives an answer whatever the rounding.
        """
        found: cython.int = -1
        least: cython.double = INFINITY
        edge: cython.int
        for edge in range(self.first_edge[polygon], self.first_edge[polygon + 1]):
            if self.inside(edge, to_x, to_y) >= -SLACK:
                continue
            start: cython.double = (to_x - x) * (self.edges[edge, Y] - y)
            start -= (to_y - y) * (self.edges[edge, X] - x)
            end: cython.double = (to_x - x) * (self.edges[edge, END_Y] - y)
            end -= (to_y - y) * (self.edges[edge, END_X] - x)
            if end > start and max(start, -end) < least:
                found, least = edge, max(start, -end)
        return found

    def round_corner(
        self, edge: cython.int, to_x: cython.double, to_y: cython.double, barred: AreaMask
    ) -> cython.int:
        """If near_x, near_y is the start of `edge`: the polygon there that opens towards a point, or -1."""
        if fabs(self.near_x - self.edges[edge, X]) + fabs(self.near_y - self.edges[edge, Y]) > SLACK:
            return -1
        clockwise: cython.int
        for clockwise in range(2):
            spoke: cython.int = edge
            while True:
                crossed: cython.int = spoke if clockwise else self.before(spoke)
                if not self.allows(self.joins[crossed, NEIGHBOUR], barred):
                    break
                spoke = self.after(self.joins[crossed, TWIN]) if clockwise else self.joins[crossed, TWIN]
                if spoke == edge:
                    return -1
                if min(self.inside(spoke, to_x, to_y), self.inside(self.before(spoke), to_x, to_y)) >= -SLACK:
                    return cython.cast(cython.int, self.joins[spoke, OWNER])
        return -1
