# cython: infer_types=True
# mypy: warn-return-any=False
# ruff: noqa: F403, F405
"""Stage 4: the mesh's faces are written out as a tile's arrays, each with the heights beneath it."""

from typing import Any

import cython
import numpy as np

from swordplay.nav.mesh import tile

if not cython.compiled:
    from swordplay.core.arrays import Floats, Ints, Ints2, Shorts
    from swordplay.nav.baking.columns import *
    from swordplay.nav.baking.heightfield.floor_kernel import Floors
    from swordplay.nav.baking.polygons.edge_kernel import Edges
    from swordplay.nav.baking.polygons.outline_kernel import Outline

NO_CORNER = cython.declare(cython.int, tile.NO_CORNER)
WALL = cython.declare(cython.int, tile.WALL)
TILE_BORDER = cython.declare(cython.int, tile.TILE_BORDER)
OFFSET = cython.declare(cython.int, tile.OFFSET)
FIRST_X = cython.declare(cython.int, tile.FIRST_X)
FIRST_Y = cython.declare(cython.int, tile.FIRST_Y)
WIDTH = cython.declare(cython.int, tile.WIDTH)
DEPTH = cython.declare(cython.int, tile.DEPTH)
MOST_STEPS = cython.declare(cython.int, 32_000)  # in a tile's `heights`
UNSEEN = cython.declare(cython.int, -1)


class Polygons:
    def __init__(self, outline: Outline, smallest: int, flatness: int) -> None:
        self.outline = outline
        self.mesh: Edges = outline.mesh
        self.ground: Floors = outline.ground
        self.edges, self.spans, self.floors = outline.edges, outline.spans, outline.floors
        self.smallest = smallest  # cells: a lone polygon with fewer is dropped
        self.flatness = flatness  # steps: ground that varies less needs no patch
        edges, size = self.edges.shape[0], outline.ground.size
        self.polygon_of: Ints = np.empty(edges, np.int32)  # (edges,)
        self.vertex_of: Ints = np.empty(edges, np.int32)  # (corners,)
        self.first_edge: Ints = np.empty(edges // 3, np.int32)  # (polygons,)
        self.queue: Ints2 = np.empty((size * size, 2), np.int32)  # a floor and its column
        self.found: Ints = np.full(size * size, UNSEEN, np.int32)  # (columns,) heights, or 0 while sought
        self.row_first: Ints = np.empty(size, np.int32)  # (rows of a patch,) the cells near its polygon
        self.row_last: Ints = np.empty(size, np.int32)
        # As in a Tile, but counted from the grid's first cell, and with heights in steps.
        self.vertices: Ints2 = np.empty((edges, 2), np.int32)
        self.elevations: Ints = np.empty(edges, np.int32)
        corners, neighbours = [np.empty((edges // 3, tile.MAX_CORNERS), np.int32) for _ in range(2)]
        self.tables: tuple[Any, ...] = (
            corners,
            neighbours,
            np.empty(edges // 3, np.uint8),
            np.empty((edges // 3, 5), np.int32),
        )
        self.corners, self.neighbours, self.areas, self.patches = self.tables
        self.heights: Ints = np.empty(4 * self.floors.shape[0], np.int32)

    def write(self) -> None:
        with cython.nogil:
            self.overflowed = False
            self.vertex_count = self.height_count = 0
            self.number_polygons()
            for polygon in range(self.polygon_count):
                self.write_polygon(polygon)
                self.write_patch(polygon)

    def as_tile(self, key: tile.TileKey) -> tile.Tile:
        """A copy of what was written, placed in the level, with its heights packed."""
        west, south, count = self.ground.voxels.west, self.ground.voxels.south, self.polygon_count
        vertices, elevations = (
            np.empty((self.vertex_count, 2), np.int32),
            np.empty(self.vertex_count, np.float32),
        )
        placed: Ints2 = vertices
        metres: Floats = elevations
        for vertex in range(self.vertex_count):
            placed[vertex, 0], placed[vertex, 1] = (
                self.vertices[vertex, 0] + west,
                self.vertices[vertex, 1] + south,
            )
            metres[vertex] = (self.elevations[vertex] - DATUM) / cython.cast(cython.double, STEPS_A_METRE)
        for polygon in range(count):
            self.patches[polygon, FIRST_X] += west
            self.patches[polygon, FIRST_Y] += south
        corners, neighbours, areas, patches = [table[:count].copy() for table in self.tables]
        heights, base, step = self.packed_heights()
        return tile.Tile(*key, vertices, elevations, corners, neighbours, areas, patches, heights, base, step)

    def packed_heights(self) -> tuple[Any, float, float]:
        """A tile's `heights`, `base` and `height_step`."""
        lowest: cython.int = self.heights[0] if self.height_count else DATUM
        highest: cython.int = lowest
        for index in range(self.height_count):
            lowest, highest = min(lowest, self.heights[index]), max(highest, self.heights[index])
        step: cython.int = (highest - lowest) // MOST_STEPS + 1
        heights = np.empty(self.height_count, np.int16)
        packed: Shorts = heights
        for index in range(self.height_count):
            above = self.heights[index] - lowest
            packed[index] = above if step == 1 else (above + step // 2) // step
        steps_a_metre: cython.double = STEPS_A_METRE
        return heights, (lowest - DATUM) / steps_a_metre, step / steps_a_metre

    def number_polygons(self) -> None:
        self.polygon_count = 0
        for first in range(self.mesh.count):
            self.polygon_of[first] = self.vertex_of[first] = UNSEEN
        for first in range(self.mesh.count):
            if (
                self.edges[first, TWIN] == REMOVED
                or self.polygon_of[first] != UNSEEN
                or self.is_tiny_island(first)
            ):
                continue
            edge: cython.int = first
            while self.polygon_of[edge] == UNSEEN:
                self.polygon_of[edge] = self.polygon_count
                edge = self.edges[edge, NEXT]
            self.first_edge[self.polygon_count] = first
            self.polygon_count += 1

    def is_tiny_island(self, first: cython.int) -> cython.bint:
        doubled_area: cython.int = 0
        edge: cython.int = first
        for _ in range(self.mesh.sides(first)):
            if self.edges[edge, TWIN] != TO_WALL:
                return False
            start, edge = self.edges[edge, CORNER], self.edges[edge, NEXT]
            doubled_area += self.mesh.turn(self.edges[first, CORNER], start, self.edges[edge, CORNER])
        return doubled_area < 2 * self.smallest

    def write_polygon(self, polygon: cython.int) -> None:
        edge: cython.int = self.first_edge[polygon]
        self.areas[polygon] = self.spans[self.edges[self.edges[edge, CORNER], FLOOR], AREA]
        sides = self.mesh.sides(edge)
        for side in range(sides):
            twin: cython.int = self.edges[edge, TWIN]
            if twin == TO_AREA:
                twin = self.outline.partner[edge]
            self.corners[polygon, side] = self.vertex_at(edge)
            if twin >= 0:
                self.neighbours[polygon, side] = self.polygon_of[twin]
            else:
                self.neighbours[polygon, side] = WALL if twin == TO_WALL else TILE_BORDER
            edge = self.edges[edge, NEXT]
        for side in range(sides, self.corners.shape[1]):
            self.corners[polygon, side], self.neighbours[polygon, side] = NO_CORNER, WALL

    def vertex_at(self, edge: cython.int) -> cython.int:
        """The vertex at the start of `edge`. The corners of areas that meet there share it."""
        corner = self.edges[edge, CORNER]
        if self.vertex_of[corner] != UNSEEN:
            return self.vertex_of[corner]
        vertex = self.vertex_count
        self.vertex_count += 1
        self.vertices[vertex, 0], self.vertices[vertex, 1] = self.edges[corner, X], self.edges[corner, Y]
        self.vertex_of[corner] = vertex
        arriving = self.mesh.preceding(edge)
        leaving = self.mesh.following(arriving)
        while self.edges[arriving, TWIN] == TO_AREA and self.outline.partner[arriving] != leaving:
            self.vertex_of[self.edges[self.outline.partner[arriving], CORNER]] = vertex
            arriving = self.mesh.preceding(self.outline.partner[arriving])
        while self.edges[leaving, TWIN] == TO_AREA and self.outline.partner[leaving] != arriving:
            leaving = self.mesh.following(self.outline.partner[leaving])
            self.vertex_of[self.edges[leaving, CORNER]] = vertex
        return vertex

    def write_patch(self, polygon: cython.int) -> None:
        """Gather the heights under the polygon and a cell round it, and keep them unless they are level."""
        self.measure(polygon)
        offset, cells = self.height_count, self.width * self.depth
        corner = self.edges[self.first_edge[polygon], CORNER]
        even: cython.bint = self.is_even()
        if not even and offset + cells > self.heights.shape[0]:
            self.overflowed = True
            return
        level: cython.bint = even or self.flood(corner) <= self.flatness
        for side in range(self.corners.shape[1]):
            vertex = self.corners[polygon, side]
            if vertex != NO_CORNER:
                height = 0 if even else self.height_at(self.vertices[vertex, 0], self.vertices[vertex, 1])
                self.elevations[vertex] = height or self.spans[self.edges[corner, FLOOR], CENTRE]
        self.patches[polygon, OFFSET] = offset
        self.patches[polygon, FIRST_X], self.patches[polygon, FIRST_Y] = self.west, self.south
        self.patches[polygon, WIDTH] = 0 if level else self.width
        self.patches[polygon, DEPTH] = 0 if level else self.depth
        if not level:
            for y in range(self.depth):
                self.spread(offset + y * self.width, 1, self.width)
            for x in range(self.width):
                self.spread(offset + x, self.width, self.depth)
            self.height_count += cells

    def measure(self, polygon: cython.int) -> None:
        """Find the patch's rectangle, and in each of its rows the cells near the polygon."""
        first = self.corners[polygon, 0]
        west: cython.int = self.vertices[first, 0]
        south: cython.int = self.vertices[first, 1]
        east: cython.int = west
        north: cython.int = south
        sides = self.mesh.sides(self.first_edge[polygon])
        for side in range(1, sides):
            x, y = (
                self.vertices[self.corners[polygon, side], 0],
                self.vertices[self.corners[polygon, side], 1],
            )
            west, south, east, north = min(west, x), min(south, y), max(east, x), max(north, y)
        self.west, self.south, self.width, self.depth = (
            west - 1,
            south - 1,
            east - west + 2,
            north - south + 2,
        )
        for row in range(self.depth):
            self.row_first[row], self.row_last[row] = self.width, -1
        for side in range(sides):
            self.widen_rows(self.corners[polygon, side], self.corners[polygon, (side + 1) % sides])

    def widen_rows(self, start: cython.int, end: cython.int) -> None:
        """Take in the cells whose centres lie within a cell of the side between two vertices."""
        if self.vertices[start, 1] > self.vertices[end, 1]:
            start, end = end, start
        x, y = self.vertices[start, 0] - self.west, self.vertices[start, 1] - self.south
        east, north = self.vertices[end, 0] - self.west - x, self.vertices[end, 1] - self.south - y
        for row in range(y - 1, y + north + 1):
            lower = max(row - 0.5 - y, 0.0) / north if north else 0.0
            upper = min(row + 1.5 - y, north) / north if north else 1.0
            left = cython.cast(cython.int, x + min(lower * east, upper * east) - 0.5)
            right = cython.cast(cython.int, x + max(lower * east, upper * east) + 0.5)
            self.row_first[row] = min(self.row_first[row], left)
            self.row_last[row] = max(self.row_last[row], right)

    def is_even(self) -> cython.bint:
        """Whether no floor near the polygon, on any storey, lies beside one of another height."""
        for row in range(self.depth):
            before = (self.south + row) * self.ground.size + self.west
            uneven: cython.uchar = 0
            for column in range(before + self.row_first[row], before + self.row_last[row] + 1):
                uneven |= self.ground.is_uneven[column]
            if uneven:
                return False
        return True

    def flood(self, corner: cython.int) -> cython.int:
        """Fill in the heights, breadth first from a corner's floor. Returns how far they vary."""
        size: cython.Py_ssize_t = self.ground.size
        column: cython.Py_ssize_t
        for row in range(self.depth):
            before = (self.south + row) * size + self.west
            for column in range(before + self.row_first[row], before + self.row_last[row] + 1):
                self.found[column] = 0
        floor: cython.int = self.edges[corner, FLOOR]
        count: cython.Py_ssize_t = self.visit(floor, self.spans[floor, COLUMN], 0)
        lowest: cython.int = SKY
        highest: cython.int = 0
        done: cython.Py_ssize_t = 0
        while done < count:
            floor, column = self.queue[done, 0], self.queue[done, 1]
            done += 1
            lowest, highest = min(lowest, self.found[column]), max(highest, self.found[column])
            count = self.visit(self.floors[floor, EAST], column + 1, count)
            count = self.visit(self.floors[floor, WEST], column - 1, count)
            count = self.visit(self.floors[floor, NORTH], column + size, count)
            count = self.visit(self.floors[floor, SOUTH], column - size, count)
        self.take_found()
        return highest - lowest

    def visit(
        self, floor: cython.int, column: cython.Py_ssize_t, count: cython.Py_ssize_t
    ) -> cython.Py_ssize_t:
        if self.found[column] or not floor:
            return count
        self.found[column] = self.spans[floor, CENTRE]
        self.queue[count, 0], self.queue[count, 1] = floor, column
        return count + 1

    def take_found(self) -> None:
        """Move the heights into the patch, with 0 where there are none."""
        width: cython.Py_ssize_t = self.width
        for row in range(self.depth):
            first: cython.Py_ssize_t = self.height_count + row * width
            column: cython.Py_ssize_t = (self.south + row) * self.ground.size + self.west
            for x in range(width):
                self.heights[first + x] = max(self.found[column + x], 0)
                self.found[column + x] = UNSEEN

    def spread(self, first: cython.int, stride: cython.int, count: cython.int) -> None:
        """Fill the holes in a line of the patch from the heights beside them."""
        for step in range(1, count):
            if not self.heights[first + step * stride]:
                self.heights[first + step * stride] = self.heights[first + (step - 1) * stride]
        for step in range(count - 2, -1, -1):
            if not self.heights[first + step * stride]:
                self.heights[first + step * stride] = self.heights[first + (step + 1) * stride]

    def height_at(self, x: cython.int, y: cython.int) -> cython.int:
        """The mean of the cells round a vertex, or 0 if none has a floor."""
        total = 0.0
        count: cython.int = 0
        for row in range(y - self.south - 1, y - self.south + 1):
            for column in range(x - self.west - 1, x - self.west + 1):
                height = self.heights[self.height_count + row * self.width + column]
                total, count = total + height, count + (height > 0)
        return cython.cast(cython.int, total / count + 0.5) if count else 0
