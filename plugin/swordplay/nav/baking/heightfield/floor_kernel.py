# cython: infer_types=True
# mypy: warn-return-any=False
# ruff: noqa: F403, F405
"""Stage 2: the tops of spans become floors, joined to their neighbours and kept clear of obstacles.

Each obstacle erodes an exact disc, walked through the floors' own links, so a wall never narrows
the storey above it and the result depends only on what lies within the body's radius.
"""

import cython
import numpy as np

from swordplay.nav.baking.workspace import Workspace

if not cython.compiled:
    from swordplay.core.arrays import Bytes, Ints, Ints2
    from swordplay.nav.baking.columns import *
    from swordplay.nav.baking.heightfield.mark_kernel import Marks
    from swordplay.nav.baking.heightfield.voxel_kernel import Voxels
    from swordplay.nav.sources.areas import BLOCKED, NO_GROUND

LEVEL = cython.declare(cython.int, 2)  # steps by which level ground may vary


class Floors:
    def __init__(
        self, marks: Marks, margin: int, climb: int, steepest: int, dip: int, clear: int, memory: Workspace
    ) -> None:
        voxels: Voxels = marks.voxels
        self.voxels, self.marks = voxels, marks
        self.size, self.headroom = voxels.size, voxels.headroom
        self.margin = margin  # cells between the tile and the edge of the grid
        self.climb = climb  # steps, from a cell to the next
        self.steepest = steepest  # steps, between the neighbours of one cell
        self.dip = dip  # steps: a narrow hollow that is deeper is bridged
        # A floor's GAP is the squared distance in half cells from its centre to the nearest obstacle's
        # side, up to `clear`, which a body needs. Only floors that have it are meshed.
        self.clear = clear
        lowest_span: Ints = voxels.lowest_span
        spans: Ints2 = voxels.spans
        self.lowest_span, self.spans = lowest_span, spans
        self.floors = memory.empty((spans.shape[0], FLOOR_COLUMNS))  # (spans, FLOOR_COLUMNS)
        self.boundary = np.empty(3 * spans.shape[0], np.int32)  # the floors beside a wall, a drop or a dip
        self.columns: Ints = np.empty(self.size * self.size, np.int32)  # those that have a span, in order
        inner = np.zeros((self.size, self.size), np.uint8)
        inner[1:-1, 1:-1] = True
        self.is_inner: Bytes = inner.ravel()  # (columns,)
        self.is_uneven: Bytes = np.empty(self.size * self.size, np.uint8)  # (columns,) beside another height
        self.changed: Bytes = np.empty(self.size * self.size, np.uint8)  # (columns,) since they were linked
        self.eroded = np.empty(spans.shape[0], np.int32)  # the floors that are too near an obstacle

    def forget_columns(self) -> None:
        changed: Bytes = self.changed  # through `self`, each byte stored would make the compiler look again
        is_uneven: Bytes = self.is_uneven
        for column in range(changed.shape[0]):
            changed[column] = is_uneven[column] = False

    def list_columns(self) -> None:
        count: cython.Py_ssize_t = 0
        for column in range(self.lowest_span.shape[0]):
            self.columns[count] = column
            count += self.lowest_span[column] != 0
        self.column_count = count

    def classify(self, column: cython.int) -> None:
        """Find which spans of a column are floors."""
        span: cython.int = self.lowest_span[column]
        while span:
            self.find_area(span)
            self.find_ceiling(span)
            if self.spans[span, HIGH] - self.spans[span, CENTRE] > self.steepest:
                self.spans[span, CENTRE] = self.spans[span, HIGH]
            span = self.spans[span, ABOVE]

    def add_floor(self, column: cython.int, high: cython.int, area: cython.int) -> None:
        """Make ground where no triangle has. It joins the boundary until `reconnect`."""
        span = self.voxels.add_ground(column, high, area)
        self.changed[column] = True
        for direction in range(4):
            self.changed[column + self.stride(direction)] = True
        if span:
            self.find_area(span)
            self.unlink(span)
        each: cython.int = self.lowest_span[column]
        while each:
            self.find_ceiling(each)
            each = self.spans[each, ABOVE]
        if span and self.spans[span, AREA] < NO_GROUND and self.boundary_count < self.boundary.shape[0]:
            self.boundary[self.boundary_count] = span
            self.boundary_count += 1

    def find_area(self, span: cython.int) -> None:
        if self.spans[span, AREA] == BLOCKED:
            return
        if self.spans[span, HIGH] - self.spans[span, TREAD] > self.climb:
            self.spans[span, AREA] = NO_GROUND
        elif self.marks.latest[self.spans[span, COLUMN]]:
            self.spans[span, AREA] = self.marks.area_of(span)

    def find_ceiling(self, span: cython.int) -> None:
        is_ground: cython.int = self.spans[span, AREA] < NO_GROUND
        self.spans[span, CEILING] = is_ground * self.spans[self.spans[span, ABOVE], LOW]

    def connect(self) -> None:
        self.forget_columns()
        with cython.nogil:
            self.boundary_count = 0
            self.unlink(0)
            self.list_columns()
            classified: cython.Py_ssize_t = (
                0  # it keeps one row ahead, so that the spans are still in the cache
            )
            for index in range(self.column_count):
                column = self.columns[index]
                while classified < self.column_count and self.columns[classified] <= column + self.size:
                    self.classify(self.columns[classified])
                    classified += 1
                self.connect_column(column)

    def reconnect(self) -> None:
        """Link the floors again round those that were added."""
        with cython.nogil:
            kept: cython.int = 0
            for index in range(self.boundary_count):
                self.boundary[kept] = self.boundary[index]
                kept += not self.changed[self.spans[self.boundary[index], COLUMN]]
            self.boundary_count = kept
            self.list_columns()
            for index in range(self.column_count):
                if self.changed[self.columns[index]]:
                    self.connect_column(self.columns[index])

    def connect_column(self, column: cython.Py_ssize_t) -> None:
        """The grid's outermost cells are only looked at."""
        span: cython.Py_ssize_t = self.lowest_span[column]
        layered = self.layers_all_round(column) * self.lowest_span.shape[0] if self.is_inner[column] else 0
        while span:
            if self.spans[span, CEILING]:  # nothing links to any other, so its row is never read
                if not self.is_inner[column]:
                    self.unlink(span)
                elif not (span <= layered and self.connect_in_the_open(span, column)):
                    self.connect_floor(span, column)
            span = self.spans[span, ABOVE]

    def unlink(self, span: cython.int) -> None:
        for column in range(FLOOR_COLUMNS):
            self.floors[span, column] = 0
        self.floors[span, GAP] = -1

    def layers_all_round(self, column: cython.Py_ssize_t) -> cython.int:
        east, west = self.voxels.layers_used[column + 1], self.voxels.layers_used[column - 1]
        return min(
            east,
            west,
            self.voxels.layers_used[column + self.size],
            self.voxels.layers_used[column - self.size],
        )

    def connect_in_the_open(self, span: cython.Py_ssize_t, column: cython.Py_ssize_t) -> cython.bint:
        """A short cut for the commonest floor: the spans beside it in its layer are all gentle ground."""
        east, north, west, south = span + 1, span + self.size, span - 1, span - self.size
        high, a, b = self.spans[span, HIGH], self.spans[east, HIGH], self.spans[north, HIGH]
        c, d = self.spans[west, HIGH], self.spans[south, HIGH]
        lowest, highest = min(high, a, b, c, d), max(high, a, b, c, d)
        a, b = self.spans[east, CEILING], self.spans[north, CEILING]
        ceiling = min(self.spans[span, CEILING], a, b, self.spans[west, CEILING], self.spans[south, CEILING])
        if ceiling - highest < self.headroom or max(highest - high, high - lowest) > self.dip:
            return False
        self.floors[span, EAST], self.floors[span, NORTH] = east, north
        self.floors[span, WEST], self.floors[span, SOUTH] = west, south
        self.begin_floor(span, column, self.clear, lowest, highest)
        return True

    def connect_floor(self, span: cython.Py_ssize_t, column: cython.Py_ssize_t) -> None:
        high, ceiling = self.spans[span, HIGH], self.spans[span, CEILING]
        lowest: cython.int = high
        highest: cython.int = high
        ledge: cython.bint = False
        wall: cython.bint = False
        for direction in range(4):
            other = self.step_to(high, ceiling, column + self.stride(direction))
            if other > 0:
                lowest, highest = min(lowest, self.spans[other, HIGH]), max(highest, self.spans[other, HIGH])
            elif other == DROP:
                ledge, other = True, 0
            if not self.spans[other, CEILING]:
                wall, other = True, 0
            self.floors[span, direction] = other
        # The ground may end anywhere in the cell at a ledge, so that cell is the obstacle itself.
        ledge |= highest - lowest > self.steepest
        self.begin_floor(span, column, 0 if ledge else self.clear, lowest, highest)
        if ledge or wall or high - lowest > self.dip:
            self.boundary[self.boundary_count] = span
            self.boundary_count += 1

    def begin_floor(
        self,
        span: cython.Py_ssize_t,
        column: cython.Py_ssize_t,
        gap: cython.int,
        lowest: cython.int,
        highest: cython.int,
    ) -> None:
        """`lowest` and `highest` are among it and its neighbours."""
        self.floors[span, GAP] = gap
        self.floors[span, OBSTACLE_X] = self.floors[span, OBSTACLE_Y] = 0
        if self.spans[span, HIGH] - lowest <= LEVEL:  # so a lower centre is in a crack
            self.spans[span, CENTRE] = self.spans[span, HIGH]
        if lowest != highest:
            self.is_uneven[column] = True

    def stride(self, direction: cython.int) -> cython.int:
        columns = self.size if direction & 1 else 1
        return columns if direction < WEST else -columns

    def neighbour(self, span: cython.int, direction: cython.int) -> cython.int:
        """As `step_to`, which unlike the floor's links tells a drop from a wall."""
        ceiling = self.spans[self.spans[span, ABOVE], LOW]
        return self.step_to(
            self.spans[span, HIGH], ceiling, self.spans[span, COLUMN] + self.stride(direction)
        )

    def step_to(self, high: cython.int, ceiling: cython.int, column: cython.int) -> cython.int:
        """The span in `column` onto which a body can step, DROP if it would fall, or 0 at a wall."""
        below: cython.int = 0
        span: cython.int = self.lowest_span[column]
        while self.spans[span, HIGH] - high <= self.climb:
            below, span = span, self.spans[span, ABOVE]
        ground = self.spans[below, HIGH] if below else 0
        if min(ceiling, self.spans[span, LOW]) - max(high, ground) < self.headroom:
            return 0
        return below if high - ground <= self.climb else DROP

    def erode(self) -> None:
        with cython.nogil:
            self.eroded_count = 0
            for index in range(self.boundary_count):
                self.erode_round(self.boundary[index])

    def erode_round(self, span: cython.int) -> None:
        """Where the same wall or ledge goes on in the next cell, that cell erodes what lies its way."""
        self.source = span
        north, south = self.floors[span, NORTH], self.floors[span, SOUTH]
        if self.floors[span, GAP] == 0:
            northward: cython.bint = self.floors[north, GAP] != 0
            southward: cython.bint = self.floors[south, GAP] != 0
            self.erode_across(span, 0, northward, southward)
            for direction in range(EAST, WEST + 1, 2):
                if self.floors[self.floors[span, direction], GAP] != 0:
                    self.erode_row(self.floors[span, direction], direction, northward, southward)
            return
        for direction in range(EAST, WEST + 1, 2):
            if not self.floors[span, direction ^ 2]:
                northward = not north or self.floors[north, direction ^ 2] != 0
                southward = not south or self.floors[south, direction ^ 2] != 0
                self.erode_row(span, direction, northward, southward)
        if not south:
            self.erode_column(span, NORTH, 0, 1)
        if not north:
            self.erode_column(span, SOUTH, 0, -1)

    def erode_row(
        self, span: cython.int, direction: cython.int, northward: cython.bint, southward: cython.bint
    ) -> None:
        """Walk away from the obstacle beside `span`, eroding each column."""
        across: cython.int = 1
        while span and (2 * across - 1) * (2 * across - 1) < self.clear:
            self.erode_across(span, across if direction == EAST else -across, northward, southward)
            span, across = self.floors[span, direction], across + 1

    def erode_across(
        self, span: cython.int, across: cython.int, northward: cython.bint, southward: cython.bint
    ) -> None:
        """Erode a floor that lies `across` cells east of the obstacle, and the column through it."""
        self.erode_floor(span, across, 0)
        if northward:
            self.erode_column(self.floors[span, NORTH], NORTH, across, 1)
        if southward:
            self.erode_column(self.floors[span, SOUTH], SOUTH, across, -1)

    def erode_column(
        self, span: cython.int, direction: cython.int, across: cython.int, along: cython.int
    ) -> None:
        while span and self.erode_floor(span, across, along):
            span = self.floors[span, direction]
            along += 1 if direction == NORTH else -1

    def erode_floor(self, span: cython.int, across: cython.int, along: cython.int) -> cython.bint:
        """Returns whether it is within the body's radius of the obstacle."""
        east, north = max(2 * abs(across) - 1, 0), max(2 * abs(along) - 1, 0)
        gap = east * east + north * north
        if gap < self.floors[span, GAP]:
            self.eroded[self.eroded_count] = span
            self.eroded_count += self.floors[span, GAP] == self.clear
            self.floors[span, GAP] = gap
            self.floors[span, OBSTACLE_X], self.floors[span, OBSTACLE_Y] = -across, -along
            self.floors[span, SOURCE] = self.source
        return gap < self.clear
