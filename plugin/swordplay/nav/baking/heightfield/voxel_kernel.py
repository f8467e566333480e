# cython: infer_types=True
# mypy: warn-return-any=False
# ruff: noqa: F403, F405
"""Stage 1: triangles become solid spans in the columns of one tile and its margin.

Scanline conversion, conservative: a triangle fills every cell that it touches, over the heights
that it has there. Spans too close for a body to stand between them merge at once, so every span's
top has headroom. All arithmetic is in the level's own cells, so neighbouring tiles agree exactly.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import fabs, inf, sqrt

    from swordplay.core.arrays import Doubles2
    from swordplay.nav.baking.columns import *
    from swordplay.nav.baking.heightfield.faces_kernel import BOX_HIGH, BOX_LOW, Faces
    from swordplay.nav.sources.areas import GROUND, NO_GROUND

    SLOPE, UNDER, OVER = range(3)  # rows of `Triangle.bounds`
    PLANE = 3  # its last column, after the three sides

GRAZE = cython.declare(cython.double, 0.001)  # cells: touching a cell by less does not count
MOST_STOREYS = cython.declare(cython.int, 1000)
FEW_CELLS = cython.declare(cython.int, 24)  # under a triangle that is worth testing for being hidden
TINY = cython.declare(cython.double, 1e-9)
SHEER = cython.declare(cython.double, 1e-6)  # the cosine of a slope that counts as vertical
GENTLE = cython.declare(cython.double, 0.7)  # the cosine of a slope whose plane alone bounds it well enough
SAME_HEIGHT = cython.declare(cython.int, 10)  # steps: of faces this close, the higher area number wins


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def cell_of(coordinate: cython.double) -> cython.int:
    """Rounds down. The bias makes truncation do it, which is faster than `floor`."""
    return cython.cast(cython.int, coordinate + 0x20000000) - 0x20000000


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def height_of(z: cython.double) -> cython.int:
    return cython.cast(cython.int, z * STEPS_A_METRE + (DATUM + 0.5))


class Triangle:
    """One triangle at a time, with x and y in cells and z in metres, and its corners from south to north."""

    def __init__(self, cell: float) -> None:
        self.cell, self.per_cell = cell, 1 / cell
        # Its heights in the cell that starts at x lie from UNDER + SLOPE × (x − x0) to the same with
        # OVER, for each of four lines: its sides as seen from the south, and its plane in this row.
        self.bounds: Doubles2 = np.zeros((3, 4))

    def load(self, faces: Faces, a: cython.int, b: cython.int, c: cython.int) -> None:
        """Find only its box in cells and steps, and `up`, which is positive if it faces up."""
        scale = self.per_cell
        x0, x1, x2 = faces.vertices[a, 0] * scale, faces.vertices[b, 0] * scale, faces.vertices[c, 0] * scale
        y0, y1, y2 = faces.vertices[a, 1] * scale, faces.vertices[b, 1] * scale, faces.vertices[c, 1] * scale
        z0, z1, z2 = faces.vertices[a, 2], faces.vertices[b, 2], faces.vertices[c, 2]
        self.min_x, self.max_x = min(x0, x1, x2), max(x0, x1, x2)
        self.min_y, self.max_y = min(y0, y1, y2), max(y0, y1, y2)
        self.bottom, self.top = height_of(min(z0, z1, z2)), height_of(max(z0, z1, z2))
        self.up = (x1 - x0) * (y2 - y0) - (y1 - y0) * (x2 - x0)

    def prepare(self, faces: Faces, a: cython.int, b: cython.int, c: cython.int) -> cython.bint:
        """False if it has no area. Otherwise `east`, `north` and `up` are its unit normal."""
        ax, ay, az = faces.vertices[a, 0], faces.vertices[a, 1], faces.vertices[a, 2]
        bx, by, bz = faces.vertices[b, 0] - ax, faces.vertices[b, 1] - ay, faces.vertices[b, 2] - az
        cx, cy, cz = faces.vertices[c, 0] - ax, faces.vertices[c, 1] - ay, faces.vertices[c, 2] - az
        east, north, up = by * cz - bz * cy, bz * cx - bx * cz, bx * cy - by * cx
        length = sqrt(east * east + north * north + up * up)
        if length < 1e-14:
            return False
        scale = 1 / length
        self.east, self.north, self.up = east * scale, north * scale, up * scale
        # Sorted by arithmetic, because branches here could not be predicted.
        b_first: cython.int = by < 0
        c_first: cython.int = cy < 0
        c_before_b: cython.int = faces.vertices[c, 1] < faces.vertices[b, 1]
        southern = a + (b - a) * (b_first & (1 - c_before_b)) + (c - a) * (c_first & c_before_b)
        northern = a + (b - a) * ((1 - b_first) & c_before_b) + (c - a) * ((1 - c_first) & (1 - c_before_b))
        a, b, c = southern, a + b + c - southern - northern, northern
        scale = self.per_cell
        self.x0, self.y0, self.z0 = (
            faces.vertices[a, 0] * scale,
            faces.vertices[a, 1] * scale,
            faces.vertices[a, 2],
        )
        self.x1, self.y1, self.z1 = (
            faces.vertices[b, 0] * scale,
            faces.vertices[b, 1] * scale,
            faces.vertices[b, 2],
        )
        self.x2, self.y2, self.z2 = (
            faces.vertices[c, 0] * scale,
            faces.vertices[c, 1] * scale,
            faces.vertices[c, 2],
        )
        self.bounded = False
        self.measure()
        return True

    def measure(self) -> None:
        """How x and z change for each cell northwards along each side, and z across the plane."""
        scale = 1 / max(self.y2 - self.y0, TINY)
        self.long_run, self.long_rise = (self.x2 - self.x0) * scale, (self.z2 - self.z0) * scale
        scale = 1 / max(self.y1 - self.y0, TINY)
        self.south_run, self.south_rise = (self.x1 - self.x0) * scale, (self.z1 - self.z0) * scale
        scale = 1 / max(self.y2 - self.y1, TINY)
        self.north_run, self.north_rise = (self.x2 - self.x1) * scale, (self.z2 - self.z1) * scale
        scale = -self.cell / self.up if fabs(self.up) > SHEER else 0.0
        self.eastward, self.northward = self.east * scale, self.north * scale

    def step_back(self) -> None:
        """So that a wall on the line between two cells belongs to the one behind it."""
        east, north = -3 * GRAZE * self.east, -3 * GRAZE * self.north
        self.x0, self.x1, self.x2 = self.x0 + east, self.x1 + east, self.x2 + east
        self.y0, self.y1, self.y2 = self.y0 + north, self.y1 + north, self.y2 + north

    def z_at(self, x: cython.double, y: cython.double) -> cython.double:
        return self.z0 + self.eastward * (x - self.x0) + self.northward * (y - self.y0)

    def cut(self, y: cython.double) -> None:
        """Find where the line at `y`, which is within the triangle, meets its long side and a short one."""
        self.long_x = self.x0 + (y - self.y0) * self.long_run
        self.long_z = self.z0 + (y - self.y0) * self.long_rise
        if y < self.y1:
            self.short_x = self.x0 + (y - self.y0) * self.south_run
            self.short_z = self.z0 + (y - self.y0) * self.south_rise
        else:
            self.short_x = self.x1 + (y - self.y1) * self.north_run
            self.short_z = self.z1 + (y - self.y1) * self.north_rise

    def find_centres(self, row: cython.int) -> None:
        """Find the cells of `row` whose centres the triangle covers.

        South and west sides count and north and east ones do not, so of two triangles that share a
        side exactly one covers a centre on it.
        """
        self.first_centre, self.last_centre = 0, -1
        if self.y0 <= row + 0.5 < self.y2:
            self.cut(row + 0.5)
            self.first_centre = -cell_of(0.5 - min(self.long_x, self.short_x))
            self.last_centre = -cell_of(0.5 - max(self.long_x, self.short_x)) - 1

    def slice(self, south: cython.double, north: cython.double) -> None:
        """Find the cells and the heights that the triangle spans between two lines."""
        self.cut(south)
        left, right = min(self.long_x, self.short_x), max(self.long_x, self.short_x)
        low, high = min(self.long_z, self.short_z), max(self.long_z, self.short_z)
        self.cut(north)
        x, z = (self.x1, self.z1) if south <= self.y1 <= north else (self.long_x, self.long_z)
        if north == self.y2:  # a side along the row has no slope to reach its far corner by
            self.long_x, self.long_z = self.x2, self.z2
        self.low, self.high = min(low, self.long_z, self.short_z, z), max(high, self.long_z, self.short_z, z)
        self.first = cell_of(min(left, self.long_x, self.short_x, x) + GRAZE)
        self.last = max(self.first, cell_of(max(right, self.long_x, self.short_x, x) - GRAZE))

    def bound_by_sides(self) -> None:
        self.bound_by_side(0, self.x0, self.z0, self.x1, self.z1, self.x2, self.z2)
        self.bound_by_side(1, self.x1, self.z1, self.x2, self.z2, self.x0, self.z0)
        self.bound_by_side(2, self.x2, self.z2, self.x0, self.z0, self.x1, self.z1)
        self.bounds[SLOPE, PLANE] = self.eastward
        self.bounds[UNDER, PLANE], self.bounds[OVER, PLANE] = -inf, inf

    def bound_by_side(
        self,
        side: cython.int,
        ax: cython.double,
        az: cython.double,
        bx: cython.double,
        bz: cython.double,
        cx: cython.double,
        cz: cython.double,
    ) -> None:
        """The triangle lies on the same side of the line from a to b as its third corner, c."""
        upright: cython.bint = fabs(bx - ax) < GRAZE
        slope: cython.double = 0.0 if upright else (bz - az) / (bx - ax)
        z, above = az + slope * (self.x0 - ax), cz - az - slope * (cx - ax)
        self.bounds[SLOPE, side] = slope
        self.bounds[UNDER, side] = -inf if upright or above < -TINY else z + min(slope, 0.0)
        self.bounds[OVER, side] = inf if upright or above > TINY else z + max(slope, 0.0)

    def bound_by_plane(self, south: cython.double, north: cython.double) -> None:
        """Set its heights in the cell of a slice that starts at x0."""
        one, other = self.z_at(self.x0, south), self.z_at(self.x0, north)
        self.bounds[UNDER, PLANE] = min(one, other) + min(self.eastward, 0.0)
        self.bounds[OVER, PLANE] = max(one, other) + max(self.eastward, 0.0)

    def bound(self, south: cython.double, north: cython.double) -> None:
        """Fill `bounds` for a slice. Many triangles are too small or too level ever to need them."""
        if not self.bounded:
            self.bounded = True
            self.bound_by_sides()
        if fabs(self.up) > SHEER:
            self.bound_by_plane(south, north)


class Voxels:
    def __init__(
        self, size: int, capacity: int, cell: float, headroom: int, steepest: float, climb: int
    ) -> None:
        self.size = size  # cells along each side, margins included
        self.headroom = headroom  # steps
        self.steepest = steepest  # the cosine of the steepest walkable slope
        self.climb = climb  # steps: a face further beneath the top of a span says nothing of its floor
        self.lowest_span = np.zeros(size * size, np.int32)  # (columns,) row by row
        self.spans = np.empty((capacity, SPAN_COLUMNS), np.int32)
        self.latest_mark = np.zeros(size * size, np.int32)  # (columns,)
        self.marks = np.empty((capacity, MARK_COLUMNS), np.int32)
        self.face = Triangle(cell)  # the one being added
        self.span_count = self.mark_count = 1

    def clear(self, west: cython.int, south: cython.int) -> None:
        """Start again, with the first column at cell (west, south)."""
        self.west, self.south = west, south
        self.lowest_span[:] = 0
        self.latest_mark[:] = 0
        self.spans[0, LOW] = SKY  # so that the ceiling of any span is the LOW of the one above
        self.spans[0, HIGH] = SKY  # so that every search up a column ends
        self.spans[0, AREA], self.spans[0, ABOVE] = NO_GROUND, 0
        self.span_count = self.mark_count = 1
        self.overflowed = False

    def add(self, faces: Faces) -> None:
        with cython.nogil:
            for index in range(faces.chosen.shape[0]):
                self.add_triangle(faces, faces.chosen[index])
                faces.boxes[index, WEST], faces.boxes[index, EAST] = self.box_west, self.box_east
                faces.boxes[index, SOUTH], faces.boxes[index, NORTH] = self.box_south, self.box_north
                faces.boxes[index, BOX_LOW], faces.boxes[index, BOX_HIGH] = self.face.bottom, self.face.top
                if self.overflowed:
                    break

    def add_triangle(self, faces: Faces, triangle: cython.int) -> None:
        role = faces.roles[triangle]
        first: cython.int = 1 if role == INSIDE_OUT_SHELL else 0
        a, b, c = (
            faces.triangles[triangle, first],
            faces.triangles[triangle, 1 - first],
            faces.triangles[triangle, 2],
        )
        self.face.load(faces, a, b, c)
        self.find_box()
        self.area = faces.areas[triangle]
        bottom = height_of(faces.bottoms[triangle])
        # Floors are tested at waist height, so the lowest part of a solid can hold none.
        encloses: cython.bint = (
            role >= SHELL and self.face.top - bottom > self.headroom // 2 and self.face.up != 0
        )
        hidden: cython.bint = role < WATER_FACE and self.is_hidden(self.face.up > 0 or role == TWO_SIDED)
        if (hidden and not encloses) or not self.face.prepare(faces, a, b, c):
            return
        up = fabs(self.face.up) if role in (TWO_SIDED, WATER_FACE) else self.face.up
        self.walkable = up >= self.steepest
        if role >= WATER_FACE:
            self.mark(IN_WATER if role == WATER_FACE else IN_DOOR, bottom)
            return
        if encloses:
            self.mark(IN_SOLID if up > 0 else IN_HOLLOW, bottom)
        if not hidden:
            if not self.walkable:
                self.face.step_back()
            self.fill(up > SHEER)

    def find_box(self) -> None:
        """The columns and rows that the triangle may touch, even after `step_back`."""
        self.box_west = max(cell_of(self.face.min_x - 2 * GRAZE) - self.west, 0)
        self.box_south = max(cell_of(self.face.min_y - 2 * GRAZE) - self.south, 0)
        self.box_east = min(cell_of(self.face.max_x + 2 * GRAZE) - self.west, self.size - 1)
        self.box_north = min(cell_of(self.face.max_y + 2 * GRAZE) - self.south, self.size - 1)

    def is_hidden(self, faces_up: cython.bint) -> cython.bint:
        """Whether the triangle's box lies within spans already, as most of the detail on a wall does."""
        west, south, east, north = self.box_west, self.box_south, self.box_east, self.box_north
        if self.area != GROUND or (east - west + 1) * (north - south + 1) > FEW_CELLS:
            return False
        top = self.face.top + (self.climb + 1 if faces_up else 0)
        for y in range(south, north + 1):
            for column in range(y * self.size + west, y * self.size + east + 1):
                span: cython.int = self.lowest_span[column]
                while self.spans[span, HIGH] < top:
                    span = self.spans[span, ABOVE]
                if self.spans[span, LOW] > self.face.bottom:
                    return False
        return True

    def fill(self, faces_up: cython.bint) -> None:
        first, last = cell_of(self.face.y0 + GRAZE), cell_of(self.face.y2 - GRAZE)
        last = max(first, last)
        self.face.first_centre, self.face.last_centre = 0, -1
        for row in range(max(first, self.south), min(last, self.south + self.size - 1) + 1):
            south: cython.double = self.face.y0 if row == first else row
            north: cython.double = self.face.y2 if row == last else row + 1
            if faces_up:
                self.face.find_centres(row)
            self.face.slice(south, north)
            self.fill_row(row, south, north)

    def fill_row(self, row: cython.int, south: cython.double, north: cython.double) -> None:
        first, last = max(self.face.first, self.west), min(self.face.last, self.west + self.size - 1)
        low, high = height_of(self.face.low), height_of(self.face.high)
        before = (row - self.south) * self.size - self.west  # the column of x = 0
        under: cython.double
        over: cython.double
        if low == high:
            first_centre, last_centre = self.face.first_centre, self.face.last_centre
            for x in range(first, last + 1):
                self.add_span(before + x, low, high, high * ((first_centre <= x) & (x <= last_centre)))
        elif self.face.first == self.face.last:
            if first == last:
                self.add_span(before + first, low, high, self.centre(first, row, high))
        elif fabs(self.face.up) >= GENTLE:
            self.face.bound_by_plane(south, north)
            for x in range(first, last + 1):
                rise = self.face.eastward * (x - self.face.x0)
                under, over = self.face.bounds[UNDER, PLANE] + rise, self.face.bounds[OVER, PLANE] + rise
                self.fill_cell(before + x, x, row, max(under, self.face.low), min(over, self.face.high))
        else:
            self.face.bound(south, north)
            for x in range(first, last + 1):
                under, over = self.face.low, self.face.high
                for line in range(4):
                    rise = self.face.bounds[SLOPE, line] * (x - self.face.x0)
                    under = max(under, self.face.bounds[UNDER, line] + rise)
                    over = min(over, self.face.bounds[OVER, line] + rise)
                self.fill_cell(before + x, x, row, under, over)

    def fill_cell(
        self, column: cython.int, x: cython.int, row: cython.int, under: cython.double, over: cython.double
    ) -> None:
        low = height_of(min(under, self.face.high))
        high = max(low, height_of(max(over, self.face.low)))
        self.add_span(column, low, high, self.centre(x, row, high))

    def centre(self, x: cython.int, row: cython.int, high: cython.int) -> cython.int:
        """The triangle's height at the middle of a cell, or 0 if it does not face up there."""
        if (self.face.first_centre <= x) & (x <= self.face.last_centre):
            return min(high, height_of(self.face.z_at(x + 0.5, row + 0.5)))
        return 0

    def add_span(self, column: cython.int, low: cython.int, high: cython.int, centre: cython.int) -> None:
        tread: cython.int = high if self.walkable else 0
        below: cython.int = 0
        span: cython.int = self.lowest_span[column]
        storey: cython.int = 0
        while low - self.spans[span, HIGH] >= self.headroom:
            below, span, storey = span, self.spans[span, ABOVE], storey + 1
        if self.spans[span, LOW] - high < self.headroom:
            self.merge(span, low, high, tread, centre, self.area)
            above: cython.int = self.spans[span, ABOVE]
            while self.spans[above, LOW] - self.spans[span, HIGH] < self.headroom:
                high, tread = self.spans[above, HIGH], self.spans[above, TREAD]
                self.merge(span, low, high, tread, self.spans[above, CENTRE], self.spans[above, AREA])
                above = self.spans[span, ABOVE] = self.spans[above, ABOVE]
            return
        new = self.span_count
        if new == self.spans.shape[0] or storey >= MOST_STOREYS:
            self.overflowed = True
            return
        self.span_count += 1
        self.spans[new, LOW], self.spans[new, HIGH], self.spans[new, TREAD] = low, high, tread
        self.spans[new, CENTRE], self.spans[new, AREA], self.spans[new, ABOVE] = centre, self.area, span
        self.spans[new, COLUMN] = column
        if below:
            self.spans[below, ABOVE] = new
        else:
            self.lowest_span[column] = new

    def add_ground(self, column: cython.int, high: cython.int, area: cython.int) -> cython.int:
        """Add a walkable face with no thickness. Returns the span that it tops, or 0 if it tops none."""
        self.walkable, self.area = True, area
        self.add_span(column, high, high, high)
        span: cython.int = self.lowest_span[column]
        while self.spans[span, HIGH] < high:
            span = self.spans[span, ABOVE]
        if self.spans[span, HIGH] != high:
            return 0
        self.spans[span, AREA] = area
        return span

    def merge(
        self,
        span: cython.int,
        low: cython.int,
        high: cython.int,
        tread: cython.int,
        centre: cython.int,
        area: cython.int,
    ) -> None:
        rise = high - self.spans[span, HIGH]
        if area != self.spans[span, AREA] and rise >= (
            -SAME_HEIGHT if area > self.spans[span, AREA] else SAME_HEIGHT + 1
        ):
            self.spans[span, AREA] = area
        self.spans[span, LOW] = min(self.spans[span, LOW], low)
        self.spans[span, HIGH] = max(self.spans[span, HIGH], high)
        self.spans[span, TREAD] = max(self.spans[span, TREAD], tread)
        self.spans[span, CENTRE] = max(self.spans[span, CENTRE], centre)

    def mark(self, meaning: cython.int, bottom: cython.int) -> None:
        """Leave a mark in each column whose centre the triangle covers."""
        low, high = (
            min(self.face.z0, self.face.z1, self.face.z2),
            max(self.face.z0, self.face.z1, self.face.z2),
        )
        last_row = min(cell_of(self.face.y2), self.south + self.size - 1)
        for row in range(max(cell_of(self.face.y0), self.south), last_row + 1):
            self.face.find_centres(row)
            last = min(self.face.last_centre, self.west + self.size - 1)
            for x in range(max(self.face.first_centre, self.west), last + 1):
                top = height_of(min(max(self.face.z_at(x + 0.5, row + 0.5), low), high))
                self.add_mark((row - self.south) * self.size + x - self.west, meaning, bottom, top)

    def add_mark(self, column: cython.int, meaning: cython.int, bottom: cython.int, top: cython.int) -> None:
        if meaning == IN_WATER and self.spans[self.lowest_span[column], LOW] > top:
            self.add_span(column, top, top, top)  # water with no bed is swum on at its surface
        new = self.mark_count
        if new == self.marks.shape[0]:
            self.overflowed = True
            return
        self.mark_count += 1
        self.marks[new, BOTTOM], self.marks[new, TOP], self.marks[new, MEANING] = bottom, top, meaning
        self.marks[new, EARLIER] = self.latest_mark[column]
        self.latest_mark[column] = new
