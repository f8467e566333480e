# cython: infer_types=True
# mypy: warn-return-any=False
# ruff: noqa: F403, F405
"""Stage 3: the floors become triangles, whose jagged outline is then simplified.

The floors are covered exactly with rectangles, each cut into a strip of triangles. Corners are then
removed from the outline one at a time, the least needed first. As this works on a mesh, not on
contours, holes and stacked floors need no special care, and a narrow passage can never close.
"""

import cython
import numpy as np

from swordplay.nav.baking.workspace import Workspace

if not cython.compiled:
    from math import inf, sqrt

    from swordplay.core.arrays import Bytes, Doubles, Ints, Ints2
    from swordplay.nav.baking.columns import *
    from swordplay.nav.baking.heightfield.floor_kernel import Floors
    from swordplay.nav.baking.polygons.edge_kernel import Edges

MOST_ERROR = cython.declare(cython.double, 1.45)  # cells: just over the zigzag of a diagonal wall
ROUNDS = cython.declare(cython.int, 6)
UNKNOWN = cython.declare(cython.double, -1.0)


class Outline:
    def __init__(self, ground: Floors, mesh: Edges, clearance: float, memory: Workspace) -> None:
        self.ground, self.mesh = ground, mesh
        self.spans: Ints2 = ground.spans
        self.floors: Ints2 = ground.floors
        self.edges: Ints2 = mesh.edges
        self.first, self.last = ground.margin, ground.size - ground.margin - 1  # the tile's own cells
        self.clearance = clearance  # cells that a simplified wall must leave to any obstacle
        floors, edges = self.floors.shape[0], self.edges.shape[0]
        self.covered: Bytes = memory.empty((floors,), np.uint8)  # (floors,)
        self.north_edge: Ints = memory.empty((floors,))  # (floors,) the side whose west end is here
        self.east_edge: Ints = memory.empty((floors,))  # (floors,)
        self.partner: Ints = np.empty(edges, np.int32)  # (edges,) the same side, seen from the other area
        self.next_corner: Ints = np.empty(edges, np.int32)  # (corners,) along the jagged outline
        self.obstacle_x: Ints = np.empty(edges, np.int32)  # (corners,) the cell that the wall here avoids
        self.obstacle_y: Ints = np.empty(edges, np.int32)
        self.error: Doubles = np.empty(edges)  # (edges,) cells, if the corner at its start were removed
        self.sides: Ints = np.empty(edges, np.int32)  # the edges of the outline

    def trace(self) -> None:
        """Leave the tile's convex polygons in the mesh."""
        covered: Bytes = self.covered
        with cython.nogil:
            for floor in range(self.ground.voxels.span_count):
                covered[floor] = False
            self.cover()
            if not self.overflowed:
                self.simplify()
                self.mesh.make_delaunay()
                self.mesh.merge_faces()

    def cover(self) -> None:
        self.mesh.count = self.side_count = 0
        self.overflowed = False
        size = self.ground.size
        y: cython.int = self.first
        for index in range(self.ground.column_count):
            column = self.ground.columns[index]
            while column >= (y + 1) * size:
                y += 1
            x = column - y * size
            floor: cython.int = (
                self.ground.lowest_span[column] if self.first <= x and max(x, y) <= self.last else 0
            )
            while floor:
                if not self.covered[floor] and self.spans[floor, CEILING] and self.is_clear(floor):
                    self.add_rectangle(floor, x, y)
                    if self.overflowed:
                        return
                floor = self.spans[floor, ABOVE]

    def is_clear(self, floor: cython.int) -> cython.bint:
        return self.floors[floor, GAP] == self.ground.clear

    def beyond(self, floor: cython.int, direction: cython.int, position: cython.int) -> cython.int:
        """The next floor of the same area, or what ends it. `position` is along `direction`'s axis."""
        other = self.floors[floor, direction]
        if not self.is_clear(other):
            return TO_WALL
        if position == (self.last if direction < WEST else self.first):
            return TO_TILE - self.spans[other, AREA]
        return other if self.spans[other, AREA] == self.spans[floor, AREA] else TO_AREA

    def add_rectangle(self, floor: cython.int, x: cython.int, y: cython.int) -> None:
        """Take the whole run of floors that starts here, and each identical run north of it."""
        width: cython.int = 1
        other = self.beyond(floor, EAST, x)
        while other > 0:
            other, width = self.beyond(other, EAST, x + width), width + 1
        if self.mesh.count + 6 * width > self.edges.shape[0]:
            self.overflowed = True
            return
        top: cython.int
        top, north = floor, y
        self.claim(top, width)
        while self.continues(top, x, north, width):
            top, north = self.floors[top, NORTH], north + 1
            self.claim(top, width)
        self.triangulate(floor, top, x, y, north, width)

    def continues(self, floor: cython.int, x: cython.int, y: cython.int, width: cython.int) -> cython.bint:
        """Whether the run north of this one has the same ends. Ends at other areas stay one cell long."""
        above: cython.int = self.beyond(floor, NORTH, y)
        west = self.beyond(floor, WEST, x)
        if above < 0 or west == TO_AREA or self.beyond(above, WEST, x) != west:
            return False
        for _ in range(width - 1):
            floor, above = self.floors[floor, EAST], self.floors[above, EAST]
            if self.beyond(floor, NORTH, y) != above:
                return False
        east = self.beyond(floor, EAST, x + width - 1)
        return east != TO_AREA and self.beyond(above, EAST, x + width - 1) == east

    def claim(self, floor: cython.int, width: cython.int) -> None:
        for _ in range(width):
            self.covered[floor] = True
            floor = self.floors[floor, EAST]

    def triangulate(
        self,
        bottom: cython.int,
        top: cython.int,
        x: cython.int,
        south: cython.int,
        north: cython.int,
        width: cython.int,
    ) -> None:
        """Zip the rectangle's bottom and top rows together, with a corner wherever a neighbour has one."""
        bottom_x, top_x, east = x, x, x + width
        last_bottom = self.walk(bottom, width - 1)
        down = self.add_side(top, WEST, x, north)
        while True:
            up: cython.int
            if bottom_x <= top_x and bottom_x < east:
                cells = self.stretch(bottom, SOUTH, south, east - bottom_x)
                side = self.add_side(bottom, SOUTH, bottom_x, south)
                bottom, bottom_x = self.walk(bottom, cells), bottom_x + cells
            else:
                cells = self.stretch(top, NORTH, north, east - top_x)
                side = self.add_side(self.walk(top, cells - 1), NORTH, top_x + cells - 1, north)
                self.north_edge[top] = side
                top, top_x = self.walk(top, cells), top_x + cells
            finished: cython.bint = bottom_x == east and top_x == east
            up = self.add_side(last_bottom, EAST, east - 1, south) if finished else self.mesh.add()
            if self.edges[side, Y] == south:
                self.mesh.close(down, side, up)
            else:
                self.mesh.close(down, up, side)
            if finished:
                return
            down = self.mesh.add()
            self.mesh.pair(up, down)

    def stretch(
        self, floor: cython.int, direction: cython.int, y: cython.int, room: cython.int
    ) -> cython.int:
        """For how many cells eastwards the same thing lies beyond the row."""
        other = self.beyond(floor, direction, y)
        for cells in range(1, room):
            following = self.floors[floor, EAST]
            next_other = self.beyond(following, direction, y)
            if min(other, 0) != min(next_other, 0):
                return cells
            if other != TO_WALL:
                left, right = self.floors[floor, direction], self.floors[following, direction]
                if self.floors[left, EAST] != right or self.spans[left, AREA] != self.spans[right, AREA]:
                    return cells
            floor = following
        return room

    def walk(self, floor: cython.int, cells: cython.int) -> cython.int:
        for _ in range(cells):
            floor = self.floors[floor, EAST]
        return floor

    def add_side(self, floor: cython.int, direction: cython.int, x: cython.int, y: cython.int) -> cython.int:
        """Add the half-edge that starts on that side of cell (x, y), running counter-clockwise."""
        edge = self.mesh.add()
        self.edges[edge, X], self.edges[edge, Y] = x + (direction < WEST), y + (NORTH <= direction <= WEST)
        self.edges[edge, FLOOR] = floor
        other = self.floors[floor, direction]
        self.edges[edge, TWIN] = kind = self.beyond(floor, direction, y if direction & 1 else x)
        if kind < 0:
            self.sides[self.side_count] = edge
            self.side_count += 1
        if kind == TO_WALL:
            x += (direction == EAST) - (direction == WEST)
            y += (direction == NORTH) - (direction == SOUTH)
            self.obstacle_x[edge] = x + self.floors[other, OBSTACLE_X] if other else x
            self.obstacle_y[edge] = y + self.floors[other, OBSTACLE_Y] if other else y
        elif direction == EAST:
            self.east_edge[floor] = edge
        elif kind > TO_TILE and direction != NORTH:
            self.join(edge, self.east_edge[other] if direction == WEST else self.north_edge[other])
        return edge

    def join(self, edge: cython.int, other: cython.int) -> None:
        if self.edges[edge, TWIN] == TO_AREA:
            self.partner[edge], self.partner[other] = other, edge
        else:
            self.mesh.pair(edge, other)

    def simplify(self) -> None:
        for index in range(self.side_count):
            edge = self.sides[index]
            self.mesh.rename(edge, edge)
            self.next_corner[edge] = self.mesh.following(edge)
            self.error[edge] = UNKNOWN
        for round in range(ROUNDS + 1):
            while self.sweep(MOST_ERROR * round / ROUNDS):
                pass

    def sweep(self, tolerance: cython.double) -> cython.bint:
        """Remove the corners that stray no more than `tolerance`. Returns whether there were any."""
        removed = False
        kept: cython.int = 0
        for index in range(self.side_count):
            edge = self.sides[index]
            if self.edges[edge, TWIN] == REMOVED:
                continue
            self.sides[kept] = edge
            kept += 1
            if self.error[edge] == UNKNOWN:
                self.error[edge] = self.removal_error(edge)
            if self.error[edge] <= tolerance and self.remove_corner(edge):
                removed = True
        self.side_count = kept
        return removed

    def removal_error(self, edge: cython.int) -> cython.double:
        """How far the jagged outline would lie from the edge that skips the start of `edge`."""
        before, kind = self.mesh.preceding(edge), self.edges[edge, TWIN]
        start, end = self.edges[before, CORNER], self.edges[self.edges[edge, NEXT], CORNER]
        x, y = self.edges[start, X], self.edges[start, Y]
        east, north = self.edges[end, X] - x, self.edges[end, Y] - y
        squared_length = east * east + north * north
        if self.edges[before, TWIN] != kind or squared_length == 0:
            return inf
        if kind == TO_AREA and self.mesh.following(self.partner[edge]) != self.partner[before]:
            return inf
        worst: cython.int = 0
        corner: cython.int = self.next_corner[start]
        while corner != end:
            to_x, to_y = self.edges[corner, X] - x, self.edges[corner, Y] - y
            along = to_x * east + to_y * north
            worst = max(worst, abs(to_x * north - to_y * east), -along, along - squared_length)
            corner = self.next_corner[corner]
        if worst and (kind <= TO_TILE or (kind == TO_WALL and not self.keeps_clear(start, end))):
            return inf
        return worst / sqrt(squared_length)

    def keeps_clear(self, start: cython.int, end: cython.int) -> cython.bint:
        """Whether a straight wall between two corners leaves room to the obstacles along the way."""
        x, y = self.edges[start, X], self.edges[start, Y]
        east, north = self.edges[end, X] - x, self.edges[end, Y] - y
        squared_length = east * east + north * north
        needed = self.clearance * sqrt(squared_length)
        corner = self.next_corner[start]
        while corner != end:
            # Of the obstacle's four corners, the one that reaches furthest towards the ground.
            to_x: cython.int = self.obstacle_x[corner] + (north < 0) - x
            to_y: cython.int = self.obstacle_y[corner] + (east > 0) - y
            if 0 <= to_x * east + to_y * north <= squared_length and to_x * north - to_y * east < needed:
                return False
            corner = self.next_corner[corner]
        return True

    def remove_corner(self, edge: cython.int) -> cython.bint:
        """Between two areas, the corner goes from both sides or from neither."""
        collapsed = self.mesh.free_corner(edge)
        if collapsed < 0:
            return False
        if self.edges[edge, TWIN] != TO_AREA:
            self.contract(edge, collapsed)
            return True
        opposite = self.mesh.following(self.partner[edge])
        opposite_collapsed = self.mesh.free_corner(opposite)
        if opposite_collapsed < 0:
            return False
        self.join(self.contract(edge, collapsed), self.contract(opposite, opposite_collapsed))
        return True

    def contract(self, edge: cython.int, collapsed: cython.int) -> cython.int:
        joined = self.mesh.contract(edge, collapsed)
        self.error[joined] = self.error[self.mesh.following(joined)] = UNKNOWN
        return joined
