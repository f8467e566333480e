"""Joining tiles into one table of half-edges.

Where a tile's border edge meets several of the next tile's, it is cut to match. Every edge then
has one twin or none, and nothing that walks the mesh needs to know about tiles.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import fabs
    from math import inf as INFINITY  # noqa: N812

    from swordplay.core.arrays import Doubles2, Floats, Ints, Ints2, Shorts
    from swordplay.nav.mesh.tile import DEPTH, FIRST_X, FIRST_Y, OFFSET, TILE_BORDER, WIDTH

    X, Y, Z, END_X, END_Y, END_Z = range(6)  # columns of `edges`
    NEIGHBOUR, TWIN, OWNER = range(3)  # of `joins`
    WEST, SOUTH, LOW, EAST, NORTH, HIGH = range(6)  # of `boxes`
    BASE, STEP = range(2)  # of `scales`
    FIRST_POLYGON, FIRST_VERTEX, FIRST_HEIGHT = range(3)  # of `starts`
    LINE, FROM, TO, POLYGON, CORNER, COVERED, LAST_SPAN = range(7)  # of `borders`
    SPAN_FROM, SPAN_TO, ACROSS, EARLIER = range(4)  # of `spans`


class Ground:
    """The height of each polygon, from its patch of cells."""

    def __init__(self, cell: cython.double, patches: Ints2, scales: Doubles2, heights: Shorts) -> None:
        self.cell = cell
        self.patches = patches  # (polygons, OFFSET FIRST_X FIRST_Y WIDTH DEPTH)
        self.scales = scales  # (polygons, BASE STEP) metres; without a patch, BASE is the height
        self.heights = heights

    def height(self, polygon: cython.int, x: cython.double, y: cython.double) -> cython.double:
        """Bilinear between cell centres, so that a walk up a slope is smooth."""
        width: cython.int = self.patches[polygon, WIDTH]
        base: cython.double = self.scales[polygon, BASE]
        if width == 0:
            return base
        depth: cython.int = self.patches[polygon, DEPTH]
        x = min(max(x / self.cell - 0.5 - self.patches[polygon, FIRST_X], 0.0), width - 1.0)
        y = min(max(y / self.cell - 0.5 - self.patches[polygon, FIRST_Y], 0.0), depth - 1.0)
        column: cython.int = cython.cast(cython.int, x)
        row: cython.int = cython.cast(cython.int, y)
        x -= column
        y -= row
        near: cython.int = self.patches[polygon, OFFSET] + row * width + column
        far: cython.int = near + width if row + 1 < depth else near
        right: cython.int = 1 if column + 1 < width else 0
        steps: cython.double = (1 - y) * ((1 - x) * self.heights[near] + x * self.heights[near + right])
        steps += y * ((1 - x) * self.heights[far] + x * self.heights[far + right])
        return base + cython.cast(cython.double, self.scales[polygon, STEP] * steps)


class Stitcher:
    """Takes the tiles' arrays laid end to end, and renumbers them in place."""

    def __init__(self, ground: Ground, vertices: Ints2, polygons: Ints2, neighbours: Ints2) -> None:
        self.ground = ground
        self.vertices = vertices  # (vertices, 2) cells
        self.polygons = polygons  # (polygons, corners)
        self.neighbours = neighbours
        self.sizes = np.zeros(polygons.shape[0], np.int32)  # (polygons,) corners in use
        self.edge_count = self.span_count = 0

    def renumber(self, starts: Ints2, elevations: Floats) -> None:
        """Turn each tile's own indices into the mesh's. `starts` has a row for each tile, and one more."""
        tile: cython.int
        polygon: cython.int
        for tile in range(starts.shape[0] - 1):
            for polygon in range(starts[tile, FIRST_POLYGON], starts[tile + 1, FIRST_POLYGON]):
                size: cython.int = 0
                total: cython.double = 0.0
                while size < self.polygons.shape[1] and self.polygons[polygon, size] >= 0:
                    self.polygons[polygon, size] += starts[tile, FIRST_VERTEX]
                    if self.neighbours[polygon, size] >= 0:
                        self.neighbours[polygon, size] += starts[tile, FIRST_POLYGON]
                    total += cython.cast(cython.double, elevations[self.polygons[polygon, size]])
                    size += 1
                self.sizes[polygon] = size
                self.ground.patches[polygon, OFFSET] += starts[tile, FIRST_HEIGHT]
                if self.ground.patches[polygon, WIDTH] == 0:
                    self.ground.scales[polygon, BASE] = total / size

    def list_borders(self) -> None:
        """List the edges on tile borders. An even LINE runs along X and an odd one along Y."""
        polygon: cython.int
        corner: cython.int
        count: cython.int = 0
        borders: Ints2 = np.zeros((np.count_nonzero(np.equal(self.neighbours, TILE_BORDER)), 7), np.int32)
        for polygon in range(self.polygons.shape[0]):
            for corner in range(self.sizes[polygon]):
                if self.neighbours[polygon, corner] == TILE_BORDER:
                    start: cython.int = self.vertex(polygon, corner)
                    end: cython.int = self.vertex(polygon, corner + 1)
                    axis: cython.int = 1 if self.vertices[start, X] == self.vertices[end, X] else 0
                    borders[count, LINE] = 2 * self.vertices[start, 1 - axis] + axis
                    borders[count, FROM], borders[count, TO] = (
                        self.vertices[start, axis],
                        self.vertices[end, axis],
                    )
                    borders[count, POLYGON], borders[count, CORNER] = polygon, corner
                    borders[count, COVERED] = min(borders[count, FROM], borders[count, TO])
                    borders[count, LAST_SPAN] = -1
                    count += 1
        self.borders = np.asarray(borders)[:count]

    def match_borders(self, climb: cython.double) -> None:
        """Sweep along each line, joining opposed edges where they overlap at much the same height."""
        one: cython.int
        other: cython.int
        borders: Ints2 = self.borders
        table = np.asarray(borders)
        order: Ints = np.lexsort((table[:, COVERED], table[:, LINE])).astype(np.int32)
        # Each join uses up the rest of one of its two edges.
        self.spans = np.zeros((2 * borders.shape[0], 4), np.int32)
        for one in range(order.shape[0]):
            this: cython.int = order[one]
            this_end: cython.int = max(borders[this, FROM], borders[this, TO])
            for other in range(one + 1, order.shape[0]):
                that: cython.int = order[other]
                if borders[that, LINE] != borders[this, LINE]:
                    break
                if min(borders[that, FROM], borders[that, TO]) >= this_end:
                    break
                start: cython.int = max(borders[this, COVERED], borders[that, COVERED])
                end: cython.int = min(this_end, max(borders[that, FROM], borders[that, TO]))
                if start >= end or (borders[this, TO] == this_end) == (
                    borders[that, TO] > borders[that, FROM]
                ):
                    continue
                middle: cython.double = (start + end) / 2.0
                if fabs(self.height_beside(this, middle) - self.height_beside(that, middle)) <= climb:
                    self.add_span(this, start, end, borders[that, POLYGON])
                    self.add_span(that, start, end, borders[this, POLYGON])

    def cut_edges(self) -> None:
        """Write out every polygon's edges, and pair each with its twin."""
        polygon: cython.int
        corner: cython.int
        edge: cython.int
        border: cython.int = 0
        count: cython.int = self.polygons.shape[0]
        room = int(np.sum(self.sizes)) + 2 * self.span_count
        self.first_edge = np.zeros(count + 1, np.int32)
        self.edges, self.joins = np.empty((room, 6)), np.empty((room, 3), np.int32)
        self.boxes = np.empty((count, 6))
        for polygon in range(count):
            for corner in range(self.sizes[polygon]):
                if self.neighbours[polygon, corner] == TILE_BORDER:
                    self.add_border(border)
                    border += 1
                else:
                    start: cython.int = self.vertex(polygon, corner)
                    neighbour: cython.int = self.neighbours[polygon, corner]
                    self.add_edge(polygon, self.vertices[start, X], self.vertices[start, Y], neighbour)
            self.first_edge[polygon + 1] = self.edge_count
            self.close(polygon)
            self.measure(polygon)
        for edge in range(self.edge_count):
            self.find_twin(edge)
        self.edges = np.asarray(self.edges)[: self.edge_count]
        self.joins = np.asarray(self.joins)[: self.edge_count]

    def vertex(self, polygon: cython.int, corner: cython.int) -> cython.int:
        return cython.cast(cython.int, self.polygons[polygon, corner if corner < self.sizes[polygon] else 0])

    def height_beside(self, border: cython.int, along: cython.double) -> cython.double:
        polygon: cython.int = self.borders[border, POLYGON]
        across: cython.double = (self.borders[border, LINE] >> 1) * self.ground.cell
        if self.borders[border, LINE] & 1:
            return self.ground.height(polygon, across, along * self.ground.cell)
        return self.ground.height(polygon, along * self.ground.cell, across)

    def add_span(self, border: cython.int, start: cython.int, end: cython.int, across: cython.int) -> None:
        span: cython.int = self.span_count
        self.spans[span, SPAN_FROM], self.spans[span, SPAN_TO] = start, end
        self.spans[span, ACROSS], self.spans[span, EARLIER] = across, self.borders[border, LAST_SPAN]
        self.borders[border, LAST_SPAN], self.borders[border, COVERED] = span, end
        self.span_count += 1

    def add_edge(self, polygon: cython.int, x: cython.int, y: cython.int, neighbour: cython.int) -> None:
        edge: cython.int = self.edge_count
        self.edges[edge, X], self.edges[edge, Y] = x * self.ground.cell, y * self.ground.cell
        self.joins[edge, NEIGHBOUR], self.joins[edge, TWIN], self.joins[edge, OWNER] = neighbour, -1, polygon
        self.edge_count += 1

    def add_border(self, border: cython.int) -> None:
        """Add a border edge's spans and the walls between them, which are listed from its high end down."""
        first: cython.int = self.edge_count
        reached: cython.int = max(self.borders[border, FROM], self.borders[border, TO])
        lowest: cython.int = min(self.borders[border, FROM], self.borders[border, TO])
        span: cython.int = self.borders[border, LAST_SPAN]
        while span >= 0:
            self.add_piece(border, self.spans[span, SPAN_TO], reached, -1)
            reached = self.spans[span, SPAN_FROM]
            self.add_piece(border, reached, self.spans[span, SPAN_TO], self.spans[span, ACROSS])
            span = self.spans[span, EARLIER]
        self.add_piece(border, lowest, reached, -1)
        last: cython.int = self.edge_count - 1
        while self.borders[border, FROM] == lowest and first < last:
            self.edges[first, X], self.edges[last, X] = self.edges[last, X], self.edges[first, X]
            self.edges[first, Y], self.edges[last, Y] = self.edges[last, Y], self.edges[first, Y]
            neighbour: cython.int = self.joins[first, NEIGHBOUR]
            self.joins[first, NEIGHBOUR], self.joins[last, NEIGHBOUR] = self.joins[last, NEIGHBOUR], neighbour
            first, last = first + 1, last - 1

    def add_piece(
        self, border: cython.int, start: cython.int, end: cython.int, neighbour: cython.int
    ) -> None:
        if start == end:
            return
        along: cython.int = start if self.borders[border, FROM] < self.borders[border, TO] else end
        across: cython.int = self.borders[border, LINE] >> 1
        if self.borders[border, LINE] & 1:
            self.add_edge(self.borders[border, POLYGON], across, along, neighbour)
        else:
            self.add_edge(self.borders[border, POLYGON], along, across, neighbour)

    def close(self, polygon: cython.int) -> None:
        """Give each edge its height, and the next one's start as its end."""
        edge: cython.int
        previous: cython.int = self.first_edge[polygon + 1] - 1
        for edge in range(self.first_edge[polygon], self.first_edge[polygon + 1]):
            self.edges[edge, Z] = self.ground.height(polygon, self.edges[edge, X], self.edges[edge, Y])
            self.edges[previous, END_X] = self.edges[edge, X]
            self.edges[previous, END_Y] = self.edges[edge, Y]
            self.edges[previous, END_Z] = self.edges[edge, Z]
            previous = edge

    def measure(self, polygon: cython.int) -> None:
        axis: cython.int
        index: cython.int
        for axis in range(3):
            low: cython.double = INFINITY
            high: cython.double = -INFINITY
            for index in range(self.first_edge[polygon], self.first_edge[polygon + 1]):
                low, high = min(low, self.edges[index, axis]), max(high, self.edges[index, axis])
            self.boxes[polygon, WEST + axis], self.boxes[polygon, EAST + axis] = low, high
        first: cython.int = self.ground.patches[polygon, OFFSET]
        cells: cython.int = self.ground.patches[polygon, WIDTH] * self.ground.patches[polygon, DEPTH]
        if cells:
            heights: Shorts = self.ground.heights
            lowest: cython.short = heights[first]
            highest: cython.short = lowest
            for index in range(first, first + cells):
                lowest, highest = min(lowest, heights[index]), max(highest, heights[index])
            base: cython.double = self.ground.scales[polygon, BASE]
            self.boxes[polygon, LOW] = base + self.ground.scales[polygon, STEP] * lowest
            self.boxes[polygon, HIGH] = base + self.ground.scales[polygon, STEP] * highest

    def find_twin(self, edge: cython.int) -> None:
        """Pair an edge with the neighbour's that runs the other way; without one it is a wall."""
        neighbour: cython.int = self.joins[edge, NEIGHBOUR]
        other: cython.int
        if neighbour < 0 or self.joins[edge, TWIN] >= 0:
            return
        for other in range(self.first_edge[neighbour], self.first_edge[neighbour + 1]):
            if (
                self.joins[other, NEIGHBOUR] == self.joins[edge, OWNER]
                and self.joins[other, TWIN] < 0
                and self.edges[other, X] == self.edges[edge, END_X]
                and self.edges[other, Y] == self.edges[edge, END_Y]
                and self.edges[other, END_X] == self.edges[edge, X]
                and self.edges[other, END_Y] == self.edges[edge, Y]
            ):
                self.joins[edge, TWIN], self.joins[other, TWIN] = other, edge
                return
        self.joins[edge, NEIGHBOUR] = -1
