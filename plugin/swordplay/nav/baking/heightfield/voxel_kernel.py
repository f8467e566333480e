# cython: infer_types=True
# mypy: warn-return-any=False
# ruff: noqa: F403, F405
"""Stage 1: triangles become solid spans in the columns of one tile and its margin.

Scanline conversion, conservative: a triangle fills every cell that it touches, over the heights
that it has there. Spans too close for a body to stand between them merge at once, so every span's
top has headroom. No arithmetic depends on the tile, so neighbouring tiles agree exactly.
"""

import cython

from swordplay.nav.baking.workspace import Workspace

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.core.arrays import Ints
    from swordplay.nav.baking.columns import *
    from swordplay.nav.baking.heightfield.faces_kernel import FEW_CELLS, Faces
    from swordplay.nav.sources.areas import GROUND, NO_GROUND

    UNDER, OVER = 0, 3  # where each kind of bound begins in `Shadow.bounds`
    BATCH = 256  # triangles, few enough to stay in the cache
    LAYERS = 4
    MOST_STOREYS = 1000
    SAME_HEIGHT = 10  # steps: of faces this close, the higher area number wins

GRAZE = cython.declare(cython.double, 0.001)  # cells: touching a cell by less does not count
SHEER = cython.declare(cython.double, 1e-6)  # the cosine of a slope that counts as vertical
GENTLE = cython.declare(cython.double, 0.7)  # the cosine of a slope whose plane alone bounds it well enough
FAR = cython.declare(cython.double, 1e30)


class Shadow:
    """A triangle as seen along one axis. It gives the range of v in each cell along u."""

    def __init__(self) -> None:
        self.slopes, self.spreads = [0.0] * 3, [0.0] * 3  # of each side: v for each cell, and half its size
        self.bounds = [0.0] * 6  # each side's furthest v in cell 0, as the bound that it is

    def cast(
        self,
        u0: cython.double,
        v0: cython.double,
        u1: cython.double,
        v1: cython.double,
        u2: cython.double,
        v2: cython.double,
    ) -> None:
        self.least, self.most = min(v0, v1, v2), max(v0, v1, v2)
        self.clockwise = (u1 - u0) * (v2 - v0) < (v1 - v0) * (u2 - u0)
        self.add_side(0, u0, v0, u1 - u0, v1 - v0)
        self.add_side(1, u1, v1, u2 - u1, v2 - v1)
        self.add_side(2, u2, v2, u0 - u2, v0 - v2)

    def add_side(
        self, side: cython.int, u: cython.double, v: cython.double, run: cython.double, rise: cython.double
    ) -> None:
        self.bounds[UNDER + side], self.bounds[OVER + side] = -FAR, FAR
        self.slopes[side] = self.spreads[side] = 0.0
        if fabs(run) >= GRAZE:
            slope = rise / run
            spread = self.spreads[side] = fabs(slope) * 0.5
            self.slopes[side] = slope
            is_over: cython.int = (run > 0) == self.clockwise
            self.bounds[OVER * is_over + side] = v + slope * (0.5 - u) + spread * (2 * is_over - 1)

    def fill_box(self) -> None:
        for side in range(3):
            self.bounds[UNDER + side], self.bounds[OVER + side] = -FAR, FAR

    def low(self, cell: cython.double, inset: cython.bint) -> cython.double:
        """The least v in a cell, or with `inset` at its middle."""
        low: cython.double = self.least
        for side in range(3):
            bound: cython.double = self.bounds[UNDER + side] + self.slopes[side] * cell
            low = max(bound + self.spreads[side] if inset else bound, low)
        return low

    def high(self, cell: cython.double, inset: cython.bint) -> cython.double:
        high: cython.double = self.most
        for side in range(3):
            bound: cython.double = self.bounds[OVER + side] + self.slopes[side] * cell
            high = min(bound - self.spreads[side] if inset else bound, high)
        return high


class Triangle:
    """One triangle at a time. Its x and y are in cells from (`west`, `south`), and its z in steps."""

    def __init__(self, cell: float, steepest: float) -> None:
        self.cell, self.per_cell = cell, 1 / cell
        self.steepest = steepest  # the cosine of the steepest walkable slope
        self.x, self.y, self.z = [0.0] * 3, [0.0] * 3, [0.0] * 3
        self.plan, self.from_east, self.from_south = Shadow(), Shadow(), Shadow()  # x by y, z by y, z by x

    def load(self, faces: Faces, triangle: cython.int, facing: cython.int) -> cython.bint:
        """False if it has no area."""
        for corner in range(3):
            vertex = faces.triangles[triangle, corner]
            self.x[corner], self.y[corner] = faces.vertices[vertex, 0], faces.vertices[vertex, 1]
            self.z[corner] = faces.vertices[vertex, 2]
        bx, by, bz = self.x[1] - self.x[0], self.y[1] - self.y[0], self.z[1] - self.z[0]
        cx, cy, cz = self.x[2] - self.x[0], self.y[2] - self.y[0], self.z[2] - self.z[0]
        east, north, up = by * cz - bz * cy, bz * cx - bx * cz, bx * cy - by * cx
        length = sqrt(east * east + north * north + up * up)
        if length < 1e-14:
            return False
        self.has_plane, self.is_gentle = fabs(up) > SHEER * length, fabs(up) >= GENTLE * length
        self.faces_up = self.has_plane & (facing > 0)
        self.walkable = (fabs(up) >= self.steepest * length) & (facing > 0)
        # A wall on the line between two cells is moved into the one behind it.
        back: cython.double = 0.0 if self.walkable else 3 * GRAZE / length
        if faces.roles[triangle] == INSIDE_OUT_SHELL:
            back = -back
        self.place(back * east, back * north)
        scale: cython.double = -self.cell * STEPS_A_METRE / up if self.has_plane else 0.0
        self.eastward, self.northward = east * scale, north * scale
        self.spread = 0.5 * (fabs(self.eastward) + fabs(self.northward)) if self.has_plane else FAR
        self.first_centre = self.z[0] + self.eastward * (0.5 - self.x[0]) + self.northward * (0.5 - self.y[0])
        self.plan.cast(self.y[0], self.x[0], self.y[1], self.x[1], self.y[2], self.x[2])
        return True

    def place(self, to_west: cython.double, to_south: cython.double) -> None:
        """Change from metres. It is counted from a cell to its south-west, so that truncating rounds down."""
        self.west = cython.cast(cython.int, min(self.x[0], self.x[1], self.x[2]) * self.per_cell) - 2
        self.south = cython.cast(cython.int, min(self.y[0], self.y[1], self.y[2]) * self.per_cell) - 2
        for corner in range(3):
            self.x[corner] = self.x[corner] * self.per_cell - (self.west + to_west)
            self.y[corner] = self.y[corner] * self.per_cell - (self.south + to_south)
            self.z[corner] = self.z[corner] * STEPS_A_METRE + (DATUM + 0.5)
        self.least_y, self.most_y = min(self.y[0], self.y[1], self.y[2]), max(self.y[0], self.y[1], self.y[2])
        self.lowest, self.highest = min(self.z[0], self.z[1], self.z[2]), max(self.z[0], self.z[1], self.z[2])
        self.is_level = cython.cast(cython.int, self.lowest) == cython.cast(cython.int, self.highest)

    def cast_side_shadows(self) -> None:
        self.from_east.cast(self.y[0], self.z[0], self.y[1], self.z[1], self.y[2], self.z[2])
        if not self.is_gentle:
            self.from_south.cast(self.x[0], self.z[0], self.x[1], self.z[1], self.x[2], self.z[2])

    def find_centres(self, row: cython.double) -> None:
        """Find the cells of a row whose centres it covers. There may be none."""
        self.covered_from, self.covered_to = (
            self.plan.low(row, True) - 0.500001,
            self.plan.high(row, True) - 0.5,
        )
        if not self.least_y <= row + 0.5 <= self.most_y:
            self.covered_to = -FAR

    def covers(self, x: cython.double) -> cython.int:
        return (self.covered_from <= x) & (x <= self.covered_to)


class Voxels:
    def __init__(
        self,
        size: int,
        capacity: int,
        cell: float,
        headroom: int,
        steepest: float,
        climb: int,
        memory: Workspace,
    ) -> None:
        self.size = size  # cells along each side, margins included
        self.headroom = headroom  # steps
        self.climb = climb  # steps: a face further beneath the top of a span says nothing of its floor
        self.lowest_span = memory.empty((size * size,))  # (columns,) row by row
        # A column's first spans have fixed rows, a layer of the grid apart, so that neighbours in the
        # level are neighbours in memory. Those of the few columns with more than LAYERS come after.
        self.spans = memory.empty((capacity, SPAN_COLUMNS))
        self.layers_used: Ints = memory.empty((size * size,))  # (columns,)
        self.face = Triangle(cell, steepest)  # the one being added

    def clear(self, west: cython.int, south: cython.int) -> None:
        """Start again, with the first column at cell (west, south)."""
        self.west, self.south = west, south
        for column in range(self.lowest_span.shape[0]):
            self.lowest_span[column] = self.layers_used[column] = 0
        self.spans[0, LOW] = SKY  # so that the ceiling of any span is the LOW of the one above
        self.spans[0, HIGH] = self.spans[0, TREAD] = SKY  # so that every search up a column ends
        self.spans[0, AREA], self.spans[0, ABOVE] = NO_GROUND, 0
        self.spans[0, CEILING] = 0
        self.span_count = 1 + LAYERS * self.size * self.size  # rows, though not all are used
        self.overflowed = False

    def add(self, faces: Faces) -> None:
        with cython.nogil:
            first: cython.Py_ssize_t = 0
            while first < faces.chosen.shape[0] and not self.overflowed:
                end = min(first + BATCH, faces.chosen.shape[0])
                faces.measure(first, end, self.west, self.south)
                while first < end:
                    first += self.add_face(faces, first, end)

    def add_face(self, faces: Faces, index: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.int:
        """Add a triangle, or the rectangle that it makes with the next. Returns how many it took."""
        triangle = faces.chosen[index]
        area = faces.areas[triangle]
        if faces.roles[triangle] >= WATER_FACE or (area == GROUND and self.is_hidden(faces, index)):
            return 1
        if not self.face.load(faces, triangle, faces.facing[index]):
            return 1
        is_pair: cython.bint = (
            (self.face.is_level or not self.face.has_plane)
            and index + 1 < end
            and faces.pairs_with_next(index)
        )
        self.fill(area, is_pair)
        return 1 + is_pair

    def is_hidden(self, faces: Faces, index: cython.Py_ssize_t) -> cython.bint:
        """Whether a triangle's box lies within spans already, as most of the detail on a wall does."""
        west, south = faces.boxes[index, WEST], faces.boxes[index, SOUTH]
        east, north = faces.boxes[index, EAST], faces.boxes[index, NORTH]
        if (east - west + 1) * (north - south + 1) > FEW_CELLS:
            return False
        bottom = faces.heights[index, LOW]
        top = faces.heights[index, HIGH] + (self.climb + 1 if faces.facing[index] > 0 else 0)
        for row in range(south, north + 1):
            for column in range(row * self.size + west, row * self.size + east + 1):
                span: cython.int = self.lowest_span[column]
                while self.spans[span, HIGH] < top:
                    span = self.spans[span, ABOVE]
                if self.spans[span, LOW] > bottom:
                    return False
        return True

    def fill(self, area: cython.int, is_pair: cython.bint) -> None:
        """Rows and cells are counted as the triangle counts them."""
        west, south = self.west - self.face.west, self.south - self.face.south  # the grid's first cell
        first_row: cython.int = cython.cast(cython.int, self.face.least_y + GRAZE)
        last_row: cython.int = max(first_row, cython.cast(cython.int, self.face.most_y - GRAZE))
        is_even: cython.bint = is_pair or self.face.is_level
        if not is_even:
            self.face.cast_side_shadows()
        elif is_pair and self.face.has_plane:
            self.face.plan.fill_box()
        for row in range(max(first_row, south), min(last_row + 1, south + self.size)):
            first: cython.int = cython.cast(cython.int, self.face.plan.low(row, False) + GRAZE)
            last: cython.int = max(first, cython.cast(cython.int, self.face.plan.high(row, False) - GRAZE))
            end: cython.int = min(last + 1, west + self.size)
            before: cython.Py_ssize_t = (row - south) * self.size - west  # the column of cell 0
            if self.face.faces_up:
                self.face.find_centres(row)
            if is_even:
                self.fill_evenly(before, max(first, west), end, area)
            else:
                self.fill_slope(row, before, max(first, west), end, area, first == last)

    def fill_evenly(
        self, before: cython.Py_ssize_t, first: cython.int, end: cython.int, area: cython.int
    ) -> None:
        """Every cell has all the face's heights."""
        low, high = cython.cast(cython.int, self.face.lowest), cython.cast(cython.int, self.face.highest)
        if self.face.faces_up:
            tread: cython.int = high * self.face.walkable
            for x in range(first, end):
                self.add_span(before + x, low, high, tread, high * self.face.covers(x), area)
        else:
            for column in range(before + first, before + end):
                self.add_span(column, low, high, 0, 0, area)

    def fill_slope(
        self,
        row: cython.double,
        before: cython.Py_ssize_t,
        first: cython.int,
        end: cython.int,
        area: cython.int,
        is_one_cell: cython.bint,
    ) -> None:
        start = self.face.first_centre + self.face.northward * row
        lowest, highest = self.face.from_east.low(row, False), self.face.from_east.high(row, False)
        for x in range(first, end):
            centre = start + self.face.eastward * x
            low: cython.double = lowest
            high: cython.double = highest
            if not is_one_cell:
                low, high = max(centre - self.face.spread, low), min(centre + self.face.spread, high)
                if not self.face.is_gentle:
                    low = max(self.face.from_south.low(x, False), low)
                    high = min(self.face.from_south.high(x, False), high)
                high = max(high, lowest)
                low = min(low, high)
            self.fill_cell(before, x, low, high, centre, area)

    def fill_cell(
        self,
        before: cython.Py_ssize_t,
        x: cython.Py_ssize_t,
        low: cython.double,
        high: cython.double,
        centre: cython.double,
        area: cython.int,
    ) -> None:
        bottom, top = cython.cast(cython.int, low), cython.cast(cython.int, high)
        if self.face.faces_up:
            middle = self.face.covers(x) * cython.cast(cython.int, min(max(centre, low), high))
            self.add_span(before + x, bottom, top, top * self.face.walkable, middle, area)
        else:
            self.add_span(before + x, bottom, top, 0, 0, area)

    def add_span(
        self,
        column: cython.Py_ssize_t,
        low: cython.int,
        high: cython.int,
        tread: cython.int,
        centre: cython.int,
        area: cython.int,
    ) -> None:
        beneath, over = low - self.headroom, high + self.headroom  # spans between these merge with it
        below: cython.int = 0
        span: cython.int = self.lowest_span[column]
        storey: cython.int = 0
        while self.spans[span, HIGH] <= beneath:
            below, span, storey = span, self.spans[span, ABOVE], storey + 1
        if self.spans[span, LOW] < over:
            self.merge(span, low, high, tread, centre, area)
            if self.spans[self.spans[span, ABOVE], LOW] < over:
                self.absorb_above(span)
            return
        layer = self.layers_used[column]
        new: cython.Py_ssize_t = 1 + layer * self.lowest_span.shape[0] + column
        if layer < LAYERS:
            self.layers_used[column] = layer + 1
        elif self.span_count < self.spans.shape[0] and storey < MOST_STOREYS:
            new, self.span_count = self.span_count, self.span_count + 1
        else:
            self.overflowed = True
            return
        self.spans[new, LOW], self.spans[new, HIGH], self.spans[new, TREAD] = low, high, tread
        self.spans[new, CENTRE], self.spans[new, AREA], self.spans[new, ABOVE] = centre, area, span
        self.spans[new, COLUMN] = column
        if below:
            self.spans[below, ABOVE] = new
        else:
            self.lowest_span[column] = new

    def absorb_above(self, span: cython.int) -> None:
        above: cython.int = self.spans[span, ABOVE]
        while self.spans[above, LOW] - self.spans[span, HIGH] < self.headroom:
            low, high, tread = self.spans[above, LOW], self.spans[above, HIGH], self.spans[above, TREAD]
            self.merge(span, low, high, tread, self.spans[above, CENTRE], self.spans[above, AREA])
            self.spans[above, CEILING] = 0  # its row stays in its layer
            above = self.spans[span, ABOVE] = self.spans[above, ABOVE]

    def add_ground(self, column: cython.int, high: cython.int, area: cython.int) -> cython.int:
        """Add a walkable face with no thickness. Returns the span that it tops, or 0 if it tops none."""
        self.add_span(column, high, high, high, high, area)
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
        if tread | centre:
            self.spans[span, TREAD] = max(self.spans[span, TREAD], tread)
            self.spans[span, CENTRE] = max(self.spans[span, CENTRE], centre)
