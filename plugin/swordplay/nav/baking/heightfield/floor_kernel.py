# cython: infer_types=True
# ruff: noqa: F403, F405
"""Stage 2: the tops of spans become floors, joined to their neighbours and kept clear of obstacles.

Each obstacle erodes an exact disc, walked through the floors' own links, so a wall never narrows
the storey above it and the result depends only on what lies within the body's radius.
"""

import cython
import numpy as np

if not cython.compiled:
    from swordplay.core.arrays import Bytes, Ints, Ints2
    from swordplay.nav.baking.columns import *
    from swordplay.nav.baking.heightfield.voxel_kernel import Voxels
    from swordplay.nav.sources.areas import BLOCKED, DOOR, NO_GROUND, WATER

LEVEL = cython.declare(cython.int, 2)  # steps by which level ground may vary
WET_MARGIN = cython.declare(cython.int, 10)  # steps: ground this little above the surface is still water


class Floors:
    def __init__(self, voxels: Voxels, margin: int, climb: int, steepest: int, dip: int, clear: int) -> None:
        self.voxels = voxels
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
        self.floors = np.empty((spans.shape[0], FLOOR_COLUMNS), np.int32)  # (spans, FLOOR_COLUMNS)
        self.boundary = np.empty(3 * spans.shape[0], np.int32)  # the floors beside a wall, a drop or a dip
        self.is_inner: Bytes = np.pad(
            np.ones((self.size - 2, self.size - 2), np.uint8), 1
        ).ravel()  # (columns,)
        self.changed: Bytes = np.empty(self.size * self.size, np.uint8)  # (columns,) since they were linked
        self.eroded = np.empty(spans.shape[0], np.int32)  # the floors that are too near an obstacle

    def classify(self) -> None:
        with cython.nogil:
            self.unlink(0)
            for span in range(1, self.voxels.span_count):
                self.spans[span, AREA] = self.area_of(span, self.spans[span, COLUMN])
                if self.spans[span, HIGH] - self.spans[span, CENTRE] > self.steepest:
                    self.spans[span, CENTRE] = self.spans[span, HIGH]

    def add_floor(self, column: cython.int, high: cython.int, area: cython.int) -> None:
        """Make ground where no triangle has. It joins the boundary until `reconnect`."""
        span = self.voxels.add_ground(column, high, area)
        self.changed[column] = True
        for direction in range(4):
            self.changed[column + self.stride(direction)] = True
        if span:
            self.spans[span, AREA] = self.area_of(span, column)
        if span and self.spans[span, AREA] < NO_GROUND and self.boundary_count < self.boundary.shape[0]:
            self.boundary[self.boundary_count] = span
            self.boundary_count += 1

    def area_of(self, span: cython.int, column: cython.int) -> cython.int:
        """A floor is inside a solid if the solid's faces wind round a body that stands on it."""
        high, area = self.spans[span, HIGH], self.spans[span, AREA]
        if area == BLOCKED:
            return BLOCKED
        if high - self.spans[span, TREAD] > self.climb:
            return NO_GROUND
        waist = high + self.headroom // 2
        winding: cython.int = 0
        mark: cython.int = self.voxels.latest_mark[column]
        while mark:
            top, meaning = self.voxels.marks[mark, TOP], self.voxels.marks[mark, MEANING]
            if meaning == IN_WATER:
                if area != DOOR and high - WET_MARGIN <= top < self.spans[self.spans[span, ABOVE], LOW]:
                    area = WATER
            elif meaning == IN_DOOR:
                if self.voxels.marks[mark, BOTTOM] <= waist and high < top:
                    area = DOOR
            elif self.voxels.marks[mark, BOTTOM] <= waist < top:
                winding += meaning
            mark = self.voxels.marks[mark, EARLIER]
        return NO_GROUND if winding > 0 else area

    def connect(self) -> None:
        """Link the floors. The grid's outermost cells are only looked at."""
        with cython.nogil:
            self.boundary_count = 0
            self.changed[:] = False
            for column in range(self.size * self.size):
                if self.lowest_span[column]:
                    self.connect_column(column)

    def reconnect(self) -> None:
        """Link the floors again round those that were added."""
        with cython.nogil:
            kept: cython.int = 0
            for index in range(self.boundary_count):
                self.boundary[kept] = self.boundary[index]
                kept += not self.changed[self.spans[self.boundary[index], COLUMN]]
            self.boundary_count = kept
            for column in range(self.size * self.size):
                if self.changed[column]:
                    self.connect_column(column)

    def connect_column(self, column: cython.int) -> None:
        span: cython.int = self.lowest_span[column]
        while span:
            if self.is_inner[column] and self.spans[span, AREA] < NO_GROUND:
                if not self.connect_in_the_open(span, column):
                    self.connect_floor(span, column)
            else:
                self.unlink(span)
            span = self.spans[span, ABOVE]

    def unlink(self, span: cython.int) -> None:
        for column in range(FLOOR_COLUMNS):
            self.floors[span, column] = 0
        self.floors[span, GAP] = -1

    def connect_in_the_open(self, span: cython.int, column: cython.int) -> cython.bint:
        """A short cut for the commonest floor: gentle ground all round, with nothing above or below."""
        east, west = self.lowest_span[column + 1], self.lowest_span[column - 1]
        north, south = self.lowest_span[column + self.size], self.lowest_span[column - self.size]
        above: cython.int = self.spans[span, ABOVE] | self.spans[east, ABOVE] | self.spans[west, ABOVE]
        if above | self.spans[north, ABOVE] | self.spans[south, ABOVE]:
            return False
        a, b, c, d = (
            self.spans[east, HIGH],
            self.spans[north, HIGH],
            self.spans[west, HIGH],
            self.spans[south, HIGH],
        )
        high, lowest = self.spans[span, HIGH], min(a, b, c, d)
        area = max(
            self.spans[east, AREA], self.spans[north, AREA], self.spans[west, AREA], self.spans[south, AREA]
        )
        if area >= NO_GROUND or max(a, b, c, d) - high > self.dip or high - lowest > self.dip:
            return False
        self.floors[span, EAST], self.floors[span, NORTH] = east, north
        self.floors[span, WEST], self.floors[span, SOUTH] = west, south
        self.begin_floor(span, self.clear, lowest)
        return True

    def connect_floor(self, span: cython.int, column: cython.int) -> None:
        high, ceiling = self.spans[span, HIGH], self.spans[self.spans[span, ABOVE], LOW]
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
            if self.spans[other, AREA] >= NO_GROUND:
                wall, other = True, 0
            self.floors[span, direction] = other
        # The ground may end anywhere in the cell at a ledge, so that cell is the obstacle itself.
        ledge |= highest - lowest > self.steepest
        self.begin_floor(span, 0 if ledge else self.clear, lowest)
        if ledge or wall or high - lowest > self.dip:
            self.boundary[self.boundary_count] = span
            self.boundary_count += 1

    def begin_floor(self, span: cython.int, gap: cython.int, lowest_neighbour: cython.int) -> None:
        self.floors[span, GAP] = gap
        self.floors[span, OBSTACLE_X] = self.floors[span, OBSTACLE_Y] = 0
        if self.spans[span, HIGH] - lowest_neighbour <= LEVEL:  # so a lower centre is in a crack
            self.spans[span, CENTRE] = self.spans[span, HIGH]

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
        self.source = span
        if self.floors[span, GAP] == 0:
            self.erode_row(span, EAST, 0)
            self.erode_row(self.floors[span, WEST], WEST, -1)
            return
        if not self.floors[span, WEST]:
            self.erode_row(span, EAST, 1)
        if not self.floors[span, EAST]:
            self.erode_row(span, WEST, -1)
        if not self.floors[span, SOUTH]:
            self.erode_column(span, NORTH, 0, 1)
        if not self.floors[span, NORTH]:
            self.erode_column(span, SOUTH, 0, -1)

    def erode_row(self, span: cython.int, direction: cython.int, across: cython.int) -> None:
        """Walk away from an obstacle that lies `across` cells west of `span`, eroding each column."""
        while span and (across == 0 or (2 * abs(across) - 1) ** 2 < self.clear):
            self.erode_column(span, NORTH, across, 0)
            self.erode_column(self.floors[span, SOUTH], SOUTH, across, -1)
            span = self.floors[span, direction]
            across += 1 if direction == EAST else -1

    def erode_column(
        self, span: cython.int, direction: cython.int, across: cython.int, along: cython.int
    ) -> None:
        east = max(2 * abs(across) - 1, 0)
        while span:
            north = max(2 * abs(along) - 1, 0)
            gap = east * east + north * north
            if gap >= self.clear:
                return
            if gap < self.floors[span, GAP]:
                self.eroded[self.eroded_count] = span
                self.eroded_count += self.floors[span, GAP] == self.clear
                self.floors[span, GAP] = gap
                self.floors[span, OBSTACLE_X], self.floors[span, OBSTACLE_Y] = -across, -along
                self.floors[span, SOURCE] = self.source
            span = self.floors[span, direction]
            along += 1 if direction == NORTH else -1
