"""The weights of the clips in a blend space, and the pace and the drift that follow from them."""

from __future__ import annotations

from typing import Any

import cython

if not cython.compiled:
    from math import atan2, fabs, inf, pi, sqrt

    from swordplay.anim.compile.tables import (
        BANDS,
        CADENCE,
        DIRECTIONS,
        NEAREST_DIRECTION,
        PACE,
        SCALE_WEIGHTS,
        BlendPoint,
        Calculation,
        Direction,
        Pair,
    )
    from swordplay.core.arrays import Doubles2, Ints

LIGHTEST = cython.declare(cython.double, 1e-12)  # the least total of weights that is scaled up to 1
HYSTERESIS = cython.declare(cython.double, 0.15)  # of a cosine
STILL = cython.declare(cython.double, 1e-4)  # m/s


class BlendSpaces:
    def __init__(self, compiled: Any) -> None:
        self.points = compiled.points
        self.directions = compiled.directions

    def attach(self, values: Doubles2) -> None:
        self.values = values

    def calculate(self, each: Calculation, rows: Ints, count: cython.int) -> None:
        index: cython.int
        for index in range(count):
            self.calculate_row(each, rows[index])

    def calculate_row(self, each: Calculation, row: cython.int) -> None:
        left: cython.double = self.values[each.left, row]
        right: cython.double = self.values[each.right, row]
        if each.code == BANDS:
            self.weigh_bands(row, each.first, each.end, left, right)
        elif each.code in (DIRECTIONS, NEAREST_DIRECTION):
            self.weigh_directions(row, each.first, each.end, left, right, each.code == DIRECTIONS)
        elif each.code == SCALE_WEIGHTS:
            self.scale_weights(row, each.first, each.end)
        elif each.code == CADENCE:
            self.values[each.out, row] = self.cadence(row, each.first, each.end)
        elif each.code == PACE:
            self.values[each.out, row] = self.pace(row, each.first, each.end, left)
        else:
            self.values[each.out, row] = self.drift(row, each.first, each.end, left, right)

    def weigh_bands(
        self, row: cython.int, first: cython.int, end: cython.int, x: cython.double, y: cython.double
    ) -> None:
        """Johansen's gradient bands: a point's weight falls to 0 on the way to each other point."""
        index: cython.int
        other: cython.int
        for index in range(first, end):
            point: BlendPoint = self.points[index]
            weight: cython.double = 1
            for other in range(first, end):
                across: cython.double = self.points[other].x - point.x
                along: cython.double = self.points[other].y - point.y
                gap: cython.double = across * across + along * along
                if gap > 0:
                    weight = min(weight, 1 - ((x - point.x) * across + (y - point.y) * along) / gap)
            self.values[point.weight, row] = max(weight, 0)

    def weigh_directions(
        self,
        row: cython.int,
        first: cython.int,
        end: cython.int,
        x: cython.double,
        y: cython.double,
        mixes: cython.bint,
    ) -> None:
        """Mix the directions beside a velocity so that the feet move against it, or take the nearest.

        At a standstill the weights stay as they were, unless there is a point for standing.
        """
        index: cython.int
        speed: cython.double = sqrt(x * x + y * y)
        if speed < STILL and self.points[self.directions[first].first].x > 0:
            return
        nearest: cython.int = self.nearest_direction(
            row, first, end, x / max(speed, STILL), y / max(speed, STILL)
        )
        for index in range(self.directions[first].first, self.directions[end - 1].end):
            self.values[self.points[index].weight, row] = 0
        for index in range(first, end if mixes and speed >= STILL else first):
            following: cython.int = index + 1 if index + 1 < end else first
            one: Direction = self.directions[index]
            two: Direction = self.directions[following]
            of_one: cython.double = x * two.y - y * two.x
            of_two: cython.double = one.x * y - one.y * x
            if of_one >= 0 and of_two >= 0 and one.x * two.y - one.y * two.x > 1e-3:
                self.weigh_along(row, index, speed, of_one / speed)
                self.weigh_along(row, following, speed, of_two / speed)
                return
        self.weigh_along(row, nearest, speed, 1)

    def nearest_direction(
        self, row: cython.int, first: cython.int, end: cython.int, x: cython.double, y: cython.double
    ) -> cython.int:
        """The one in use is favoured, so that a course between two does not flicker."""
        index: cython.int
        at: cython.int
        nearest: cython.int = first
        best: cython.double = -inf
        for index in range(first, end):
            score: cython.double = x * self.directions[index].x + y * self.directions[index].y
            for at in range(self.directions[index].first, self.directions[index].end):
                if self.points[at].x > 0:
                    score += HYSTERESIS * self.values[self.points[at].weight, row]
            if score > best:
                nearest, best = index, score
        return nearest

    def weigh_along(
        self, row: cython.int, index: cython.int, speed: cython.double, amount: cython.double
    ) -> None:
        """Weigh the two points of a direction that are nearest to `speed`, to cover `amount` in a pass."""
        at: cython.int = self.directions[index].first
        last: cython.int = self.directions[index].end - 1
        while at < last and self.points[at + 1].x <= speed:
            at += 1
        slow: BlendPoint = self.points[at]
        fast: BlendPoint = self.points[min(at + 1, last)]
        share: cython.double = max(speed - slow.x, 0) / (fast.x - slow.x) if at < last else 0
        metres: cython.double = (1 - share) * slow.x * slow.seconds + share * fast.x * fast.seconds
        self.values[slow.weight, row] += (1 - share) * amount / max(metres, STILL)
        self.values[fast.weight, row] += share * amount / max(metres, STILL)

    def scale_weights(self, row: cython.int, first: cython.int, end: cython.int) -> None:
        index: cython.int
        total: cython.double = 0
        for index in range(first, end):
            total += self.values[self.points[index].weight, row]
        for index in range(first, end):
            self.values[self.points[index].weight, row] /= max(total, LIGHTEST)

    def cadence(self, row: cython.int, first: cython.int, end: cython.int) -> cython.double:
        """Passes a second, where a pass takes the mean of the clips' lengths."""
        index: cython.int
        total: cython.double = 0
        seconds: cython.double = 0
        for index in range(first, end):
            total += self.values[self.points[index].weight, row]
            seconds += self.values[self.points[index].weight, row] * self.points[index].seconds
        return total / seconds if seconds > 0 else 0

    def pace(
        self, row: cython.int, first: cython.int, end: cython.int, speed: cython.double
    ) -> cython.double:
        """Passes a second that cover the ground at `speed`."""
        index: cython.int
        total: cython.double = 0
        apart: cython.double = 0
        for index in range(first, end):
            point: BlendPoint = self.points[index]
            weight: cython.double = self.values[point.weight, row]
            total += weight
            apart += weight * point.seconds * point.speed
        if apart <= 0:
            return self.cadence(row, first, end)
        x, y = self.stride(row, first, end)
        # Opposite gaits cancel while one eases into the other, which must not make the legs race.
        return speed * total / max(sqrt(x * x + y * y), 0.6 * apart)

    def drift(
        self, row: cython.int, first: cython.int, end: cython.int, x: cython.double, y: cython.double
    ) -> cython.double:
        """Degrees counter-clockwise from the way that the clips walk to the way that the body goes."""
        right, forward = self.stride(row, first, end)
        across: cython.double = right * y - forward * x
        return atan2(across, right * x + forward * y) * 180 / pi if fabs(across) > STILL * STILL else 0

    def stride(self, row: cython.int, first: cython.int, end: cython.int) -> Pair:
        """Metres right and forward in one pass of the mix."""
        index: cython.int
        x: cython.double = 0
        y: cython.double = 0
        for index in range(first, end):
            seconds: cython.double = self.values[self.points[index].weight, row] * self.points[index].seconds
            x += seconds * self.points[index].x
            y += seconds * self.points[index].y
        return x, y
