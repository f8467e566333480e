# cython: infer_types=True
# mypy: warn-return-any=False
# ruff: noqa: F403, F405
"""Ground is made across what a foot spans: grooves, bevels, seams, and the gaps in planks and grates.

Rows are bridged first and columns after them, which also closes the places where two grooves cross.
"""

import cython

if not cython.compiled:
    from swordplay.core.arrays import Ints2
    from swordplay.nav.baking.columns import *
    from swordplay.nav.baking.heightfield.floor_kernel import Floors
    from swordplay.nav.baking.heightfield.silhouette_kernel import Silhouette
    from swordplay.nav.sources.areas import BLOCKED, NO_GROUND


class Bridges:
    def __init__(self, ground: Floors, silhouette: Silhouette, foot: float, longest: int) -> None:
        self.ground, self.silhouette = ground, silhouette
        self.spans: Ints2 = ground.spans
        self.foot = foot  # cells across the widest gap that has no bottom
        self.longest = longest  # cells across the widest groove, whose bottom is within a step

    def build(self) -> bool:
        """Returns whether any ground was made, so that the floors must be connected again."""
        with cython.nogil:
            self.count = 0
            for direction in range(2):
                for index in range(self.ground.boundary_count):
                    floor = self.ground.boundary[index]
                    beside = self.ground.floors[floor, direction]
                    if not beside or self.spans[beside, HIGH] < self.spans[floor, HIGH] - self.ground.dip:
                        self.bridge(floor, direction)
        return self.count > 0

    def bridge(self, floor: cython.int, direction: cython.int) -> None:
        high, first = self.spans[floor, HIGH], self.spans[floor, COLUMN]
        stride = self.ground.size if direction == NORTH else 1
        deepest: cython.int = high
        for cells in range(self.longest + 1):
            if not self.ground.is_inner[first + (cells + 1) * stride]:
                return
            span = self.beneath(first + (cells + 1) * stride, high)
            if span < 0:
                return
            top = self.spans[span, HIGH] if span else 0
            if self.spans[span, AREA] < NO_GROUND and (
                top >= high - self.ground.dip
                or (high - top <= self.ground.climb and top - deepest > self.ground.dip)
            ):
                if cells and (
                    high - deepest <= self.ground.climb or self.foot_spans(floor, span, direction, cells)
                ):
                    self.fill(floor, span, stride, cells)
                return
            deepest = min(deepest, top)

    def beneath(self, column: cython.int, high: cython.int) -> cython.int:
        """The highest span within a step up from `high`, 0 if there is none, or -1 if a body cannot pass."""
        below: cython.int = 0
        span: cython.int = self.ground.lowest_span[column]
        while self.spans[span, HIGH] - high <= self.ground.climb:
            below, span = span, self.spans[span, ABOVE]
        if self.spans[span, LOW] - high < self.ground.headroom:
            return -1
        if self.spans[below, AREA] == BLOCKED and high - self.spans[below, HIGH] <= self.ground.climb:
            return -1
        return below

    def foot_spans(
        self, near: cython.int, far: cython.int, direction: cython.int, cells: cython.int
    ) -> cython.bint:
        """The gap is `cells` empty cells, and the empty part of the cell on each side."""
        if cells <= 1.42 * self.foot and self.is_hole(near, direction, cells):  # where two gaps cross
            return True
        if cells > self.foot:
            return False
        return cells + self.shortfall(near, direction) + self.shortfall(far, direction + 2) <= self.foot

    def is_hole(self, near: cython.int, direction: cython.int, cells: cython.int) -> cython.bint:
        """Whether there is ground all along both sides of the bridge."""
        along, aside = self.ground.stride(direction), self.ground.stride(1 - direction)
        high, first = self.spans[near, HIGH], self.spans[near, COLUMN]
        for step in range(cells + 2):
            for side in range(-1, 2, 2):
                span = self.beneath(first + step * along + side * aside, high)
                if span <= 0 or high - self.spans[span, HIGH] > self.ground.climb:
                    return False
        return True

    def shortfall(self, floor: cython.int, direction: cython.int) -> cython.double:
        high, column = self.spans[floor, HIGH], self.spans[floor, COLUMN]
        if self.silhouette.trace(column, high - self.ground.climb, high + 1, direction):
            return 0.5 - self.silhouette.reach()
        return 0.0

    def fill(self, near: cython.int, far: cython.int, stride: cython.int, cells: cython.int) -> None:
        top = min(self.spans[near, HIGH], self.spans[far, HIGH])
        for step in range(1, cells + 1):
            column = self.spans[near, COLUMN] + step * stride
            span = self.beneath(column, self.spans[near, HIGH])
            high = max(top, self.spans[span, HIGH]) if span > 0 else top
            self.ground.add_floor(column, high, self.spans[near, AREA])
        self.count += cells
