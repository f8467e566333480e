# cython: infer_types=True
# ruff: noqa: F403, F405
"""Stage 1: triangles become solid spans in the columns of one tile and its margin.

Scanline conversion, conservative: a triangle fills every cell that it touches, over the heights
that it has there. Spans too close for a body to stand between them merge at once, so every span's
top has headroom. All arithmetic is in the level's own cells, so neighbouring tiles agree exactly.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import sqrt

    from swordplay.core.arrays import Bytes, Doubles, Doubles2, Ints, Ints2
    from swordplay.nav.baking.layout import *

GRAZE = cython.declare(cython.double, 0.001)  # cells: touching a cell by less does not count
MOST_STOREYS = cython.declare(cython.int, 1000)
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


class Voxels:
    def __init__(self, size: int, capacity: int, cell: float, headroom: int, steepest: float) -> None:
        self.size = size  # cells along each side, margins included
        self.cell = cell  # metres
        self.headroom = headroom  # steps
        self.steepest = steepest  # the cosine of the steepest walkable slope
        self.lowest_span = np.zeros(size * size, np.int32)  # (columns,) row by row
        self.spans = np.empty((capacity, SPAN_COLUMNS), np.int32)
        self.latest_mark = np.zeros(size * size, np.int32)  # (columns,)
        self.marks = np.empty((capacity, MARK_COLUMNS), np.int32)
        self.row_low = np.zeros(size)  # (size,) metres: the triangle's heights in the row being filled
        self.row_high = np.zeros(size)
        self.span_count = self.mark_count = 1

    def clear(self, west: cython.int, south: cython.int) -> None:
        """Start again, with the first column at cell (west, south)."""
        self.west, self.south = west, south
        self.lowest_span[:] = 0
        self.latest_mark[:] = 0
        self.spans[0, LOW] = SKY  # so that the ceiling of any span is the LOW of the one above
        self.spans[0, AREA] = NO_GROUND
        self.span_count = self.mark_count = 1
        self.overflowed = False

    def add(
        self, vertices: Doubles2, triangles: Ints2, areas: Bytes, roles: Bytes, bottoms: Doubles, chosen: Ints
    ) -> None:
        """Add the `chosen` triangles. `bottoms` are the heights at which their solids or doors end."""
        with cython.nogil:
            for index in range(chosen.shape[0]):
                triangle = chosen[index]
                self.load(vertices, triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2])
                self.area = areas[triangle]
                self.add_triangle(roles[triangle], height_of(bottoms[triangle]))
                if self.overflowed:
                    break

    def load(self, vertices: Doubles2, first: cython.int, second: cython.int, third: cython.int) -> None:
        """Take the triangle's corners: x and y in cells, z in metres."""
        scale = 1 / self.cell
        self.x0, self.y0 = vertices[first, 0] * scale, vertices[first, 1] * scale
        self.x1, self.y1 = vertices[second, 0] * scale, vertices[second, 1] * scale
        self.x2, self.y2 = vertices[third, 0] * scale, vertices[third, 1] * scale
        self.z0, self.z1, self.z2 = vertices[first, 2], vertices[second, 2], vertices[third, 2]

    def add_triangle(self, role: cython.int, bottom: cython.int) -> None:
        ax, ay, az = self.x1 - self.x0, self.y1 - self.y0, (self.z1 - self.z0) / self.cell
        bx, by, bz = self.x2 - self.x0, self.y2 - self.y0, (self.z2 - self.z0) / self.cell
        east, north, up = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
        length = sqrt(east * east + north * north + up * up)
        if length < 1e-12:
            return
        if role == INSIDE_OUT_SHELL or (role in (TWO_SIDED, WATER_FACE) and up < 0):
            length = -length
        self.walkable = up / length >= self.steepest
        self.sort_corners()
        if role >= WATER_FACE:
            self.mark(IN_WATER if role == WATER_FACE else IN_DOOR, bottom)
            return
        # Floors are tested at waist height, so the lowest part of a solid can hold none.
        if role >= SHELL and height_of(max(self.z0, self.z1, self.z2)) - bottom > self.headroom // 2:
            self.mark(IN_SOLID if up / length > 0 else IN_HOLLOW, bottom)
        if not self.walkable:  # a wall on the line between two cells belongs to the one behind it
            self.shift(-3 * GRAZE * east / length, -3 * GRAZE * north / length)
        self.fill()

    def sort_corners(self) -> None:
        """From south to north, so that the long side runs from corner 0 to corner 2."""
        if self.y0 > self.y1:
            self.x0, self.y0, self.z0, self.x1, self.y1, self.z1 = (
                self.x1, self.y1, self.z1, self.x0, self.y0, self.z0
            )  # fmt: skip
        if self.y1 > self.y2:
            self.x1, self.y1, self.z1, self.x2, self.y2, self.z2 = (
                self.x2, self.y2, self.z2, self.x1, self.y1, self.z1
            )  # fmt: skip
            self.sort_corners()

    def shift(self, east: cython.double, north: cython.double) -> None:
        self.x0, self.x1, self.x2 = self.x0 + east, self.x1 + east, self.x2 + east
        self.y0, self.y1, self.y2 = self.y0 + north, self.y1 + north, self.y2 + north

    def cut(self, y: cython.double) -> None:
        """Find where the line at `y`, kept within the triangle, meets its long side and a short one."""
        if y <= self.y0:
            y, self.long_x, self.long_z = self.y0, self.x0, self.z0
        elif y >= self.y2:
            y, self.long_x, self.long_z = self.y2, self.x2, self.z2
        else:
            along = (y - self.y0) / (self.y2 - self.y0)
            self.long_x = self.x0 + along * (self.x2 - self.x0)
            self.long_z = self.z0 + along * (self.z2 - self.z0)
        if y < self.y1:
            along = (y - self.y0) / (self.y1 - self.y0)
            self.short_x = self.x0 + along * (self.x1 - self.x0)
            self.short_z = self.z0 + along * (self.z1 - self.z0)
        else:
            along = (y - self.y1) / (self.y2 - self.y1) if y > self.y1 else 0.0
            self.short_x = self.x1 + along * (self.x2 - self.x1)
            self.short_z = self.z1 + along * (self.z2 - self.z1)

    def cut_middle(self, row: cython.int) -> None:
        """Find the cells of `row` whose centres the triangle covers, and its heights there.

        South and west sides count and north and east ones do not, so of two triangles that share a
        side exactly one covers a centre on it.
        """
        self.middle_first, self.middle_last = 0, -1
        if not self.y0 <= row + 0.5 < self.y2:
            return
        self.cut(row + 0.5)
        first = -cell_of(0.5 - min(self.long_x, self.short_x))
        last = -cell_of(0.5 - max(self.long_x, self.short_x)) - 1
        if first <= last:
            self.middle_first, self.middle_last = first, last
            self.middle_x, self.middle_z = self.long_x - 0.5, self.long_z
            self.middle_rise = (self.short_z - self.long_z) / (self.short_x - self.long_x)

    def fill(self) -> None:
        first = cell_of(self.y0 + GRAZE)
        last = min(max(first, cell_of(self.y2 - GRAZE)), self.south + self.size - 1)
        first = max(first, self.south)
        self.cut(min(first, self.y0) if first <= self.y0 + GRAZE else first)
        for row in range(first, last + 1):
            long_x, long_z, short_x, short_z = self.long_x, self.long_z, self.short_x, self.short_z
            self.cut_middle(row)
            self.cut(row + 1 if row + 1 < self.y2 - GRAZE else self.y2 + 1)
            self.fill_row(row, long_x, long_z, short_x, short_z)

    def fill_row(
        self, row: cython.int, ax: cython.double, az: cython.double, bx: cython.double, bz: cython.double
    ) -> None:
        """Fill the slice between the cut from a to b and the latest cut, from d to c.

        The slice is convex, so its lowest and highest points in any cell lie on its sides.
        """
        cx, cz, dx, dz = self.short_x, self.short_z, self.long_x, self.long_z
        elbow_x, elbow_z = (self.x1, self.z1) if row < self.y1 < row + 1 else (bx, bz)
        low, high = min(az, bz, cz, dz, elbow_z), max(az, bz, cz, dz, elbow_z)
        first = cell_of(min(ax, bx, cx, dx, elbow_x) + GRAZE)
        last = max(first, cell_of(max(ax, bx, cx, dx, elbow_x) - GRAZE))
        uniform: cython.bint = first == last or low == high
        first, last = max(first, self.west), min(last, self.west + self.size - 1)
        if uniform:
            for x in range(first, last + 1):
                self.fill_cell(x, row, low, high)
            return
        for x in range(first - self.west, last - self.west + 1):
            self.row_low[x], self.row_high[x] = high, low
        self.trace(ax, az, bx, bz, first, last)
        self.trace(bx, bz, elbow_x, elbow_z, first, last)
        self.trace(elbow_x, elbow_z, cx, cz, first, last)
        self.trace(cx, cz, dx, dz, first, last)
        self.trace(dx, dz, ax, az, first, last)
        for x in range(first, last + 1):
            one, other = self.row_low[x - self.west], self.row_high[x - self.west]
            self.fill_cell(x, row, min(one, other), max(one, other))  # swapped if no side was long enough

    def trace(
        self,
        ax: cython.double,
        az: cython.double,
        bx: cython.double,
        bz: cython.double,
        first: cython.int,
        last: cython.int,
    ) -> None:
        """Widen the row's heights to take in one side of the slice."""
        if ax == bx:  # the sides before and after have both its ends
            return
        if ax > bx:
            ax, az, bx, bz = bx, bz, ax, az
        rise = (bz - az) / (bx - ax)
        for x in range(max(first, cell_of(ax + GRAZE)), min(last, cell_of(bx - GRAZE)) + 1):
            left, right = az + rise * (max(ax, x) - ax), az + rise * (min(bx, x + 1) - ax)
            self.row_low[x - self.west] = min(self.row_low[x - self.west], left, right)
            self.row_high[x - self.west] = max(self.row_high[x - self.west], left, right)

    def fill_cell(self, x: cython.int, row: cython.int, low: cython.double, high: cython.double) -> None:
        centre: cython.int = 0
        if self.middle_first <= x <= self.middle_last:
            centre = height_of(min(high, self.middle_z + self.middle_rise * (x - self.middle_x)))
        column = (row - self.south) * self.size + x - self.west
        self.add_span(column, height_of(low), height_of(high), centre)

    def add_span(self, column: cython.int, low: cython.int, high: cython.int, centre: cython.int) -> None:
        tread: cython.int = high if self.walkable else 0
        below: cython.int = 0
        span: cython.int = self.lowest_span[column]
        storey: cython.int = 0
        while span and low - self.spans[span, HIGH] >= self.headroom:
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
        if below:
            self.spans[below, ABOVE] = new
        else:
            self.lowest_span[column] = new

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
        if rise > SAME_HEIGHT or (rise >= -SAME_HEIGHT and area > self.spans[span, AREA]):
            self.spans[span, AREA] = area
        self.spans[span, LOW] = min(self.spans[span, LOW], low)
        self.spans[span, HIGH] = max(self.spans[span, HIGH], high)
        self.spans[span, TREAD] = max(self.spans[span, TREAD], tread)
        self.spans[span, CENTRE] = max(self.spans[span, CENTRE], centre)

    def mark(self, meaning: cython.int, bottom: cython.int) -> None:
        """Leave a mark in each column whose centre the triangle covers."""
        last_row = min(cell_of(self.y2), self.south + self.size - 1)
        for row in range(max(cell_of(self.y0), self.south), last_row + 1):
            self.cut_middle(row)
            last = min(self.middle_last, self.west + self.size - 1)
            for x in range(max(self.middle_first, self.west), last + 1):
                z = self.middle_z + self.middle_rise * (x - self.middle_x)
                z = min(max(z, min(self.long_z, self.short_z)), max(self.long_z, self.short_z))
                self.add_mark((row - self.south) * self.size + x - self.west, meaning, bottom, height_of(z))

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
