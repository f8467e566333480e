"""Every number that follows from a character's parameters: conditions, weights and rates.

A graph's expressions are one straight-line program. Only the calculations that depend on a changed
parameter run again. Eased values move at fixed times, `EASE_RATE` times a second, so the size of a step
changes nothing.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

from swordplay.anim.compile import tables

if not cython.compiled:
    from math import atan2, fabs, floor, inf, pi, sqrt

    from swordplay.anim.compile.tables import (
        AND,
        AT_MOST,
        BANDS,
        CADENCE,
        DIRECTIONS,
        EASE,
        EQUAL,
        HYPOT,
        LESS,
        MAX,
        MIN,
        MINUS,
        NEAREST_DIRECTION,
        OR,
        OVER,
        PACE,
        PLUS,
        SCALE_WEIGHTS,
        TIMES,
        UNEQUAL,
        BlendPoint,
        Calculation,
        Direction,
        Pair,
    )
    from swordplay.core.arrays import Doubles

EASE_RATE = cython.declare(cython.double, 60)  # a second
SAME_TIME = cython.declare(cython.double, 1e-6)  # seconds
LARGEST = cython.declare(cython.double, 1e12)
HYSTERESIS = cython.declare(cython.double, 0.15)  # of a cosine
STILL = cython.declare(cython.double, 1e-4)  # m/s


def clamp(value: cython.double, low: cython.double, high: cython.double) -> cython.double:
    return min(max(value, low), high)


def bit_of(parameter: cython.int) -> cython.int:
    return 1 << (parameter % 31)


def arithmetic(code: cython.int, left: cython.double, right: cython.double) -> cython.double:
    if code == PLUS:
        return left + right
    if code == MINUS:
        return left - right
    if code == TIMES:
        return left * right
    if code == OVER:
        return left / right if right != 0 else 0
    if code == LESS:
        return left < right
    if code == AT_MOST:
        return left <= right
    if code == EQUAL:
        return left == right
    if code == UNEQUAL:
        return left != right
    if code == AND:
        return left != 0 and right != 0
    if code == OR:
        return left != 0 or right != 0
    if code == MIN:
        return min(left, right)
    if code == MAX:
        return max(left, right)
    return sqrt(left * left + right * right)


class Calculator:
    def __init__(self, compiled: Any) -> None:
        self.calculations = compiled.calculations
        self.points = compiled.points
        self.directions = compiled.directions
        self.initial = np.array(compiled.values.initial, np.float64)  # (values,) parameters and constants
        self.values = np.zeros(
            (1, len(self.initial))
        )  # (rows, values); one row to work in, until it is attached

    def attach(self, arrays: Any) -> None:
        self.values = arrays.values
        self.statuses = tables.records(arrays.statuses)
        self.slots = arrays.slots

    def reset(self, row: cython.int) -> None:
        value_id: cython.int
        for value_id in range(self.initial.shape[0]):
            self.values[row, value_id] = self.initial[value_id]
        self.settle(row)

    def settle(self, row: cython.int) -> None:
        """Calculate everything, with each ease at its target."""
        self.calculate(row, -1, LARGEST)
        self.statuses[row].ease_time = -inf
        self.statuses[row].changed = self.statuses[row].easing = 0

    def value(self, row: cython.int, value_id: cython.int) -> cython.double:
        value: cython.double = self.values[row, value_id]
        return value

    def set(self, row: cython.int, parameter: cython.int, value: cython.double) -> None:
        if self.values[row, parameter] != value:
            self.values[row, parameter] = value
            self.statuses[row].changed |= bit_of(parameter)

    def feed(self, parameter: cython.int, by_slot: Doubles) -> None:
        row: cython.int
        for row in range(self.slots.shape[0]):
            if 0 <= self.slots[row] < by_slot.shape[0]:
                value: cython.double = by_slot[self.slots[row]]
                self.set(row, parameter, clamp(value, -LARGEST, LARGEST) if value == value else 0)

    def refresh(self, row: cython.int) -> cython.bint:
        """Catch up with the parameters. False if none had changed."""
        if not self.statuses[row].changed:
            return False
        self.statuses[row].easing |= self.calculate(row, self.statuses[row].changed, 0)
        self.statuses[row].changed = 0
        return True

    def update(self, row: cython.int, now: cython.double, until: cython.double) -> cython.bint:
        """Refresh, and move the eases if it is one of their times."""
        changed: cython.int = self.statuses[row].changed | self.statuses[row].easing
        if not changed or now + SAME_TIME >= until:
            return self.refresh(row)
        ease_time: cython.double = floor((now + SAME_TIME) * EASE_RATE) / EASE_RATE
        if now - ease_time > SAME_TIME or ease_time == self.statuses[row].ease_time:
            return self.refresh(row)
        self.statuses[row].easing = self.calculate(row, changed, 1 / EASE_RATE)
        self.statuses[row].ease_time = ease_time
        self.statuses[row].changed = 0
        return True

    def next_ease_time(self, row: cython.int, now: cython.double, until: cython.double) -> cython.double:
        if not self.statuses[row].easing:
            return inf
        ease_time: cython.double = (floor((now + SAME_TIME) * EASE_RATE) + 1) / EASE_RATE
        return ease_time if now < ease_time < until - SAME_TIME else inf

    def as_of(self, row: cython.int, time: cython.double, copy: Calculator) -> cython.bint:
        """Fill row 0 of `copy` with the eases only as far as `time`. False if the row itself will do."""
        index: cython.int
        to_come: cython.double = min(1 - (time - self.statuses[row].ease_time) * EASE_RATE, 1)
        if to_come < SAME_TIME * EASE_RATE or not self.statuses[row].easing:
            return False
        for index in range(self.values.shape[1]):
            copy.values[0, index] = self.values[row, index]
        for index in range(self.calculations.shape[0]):
            if self.calculations[index].code == EASE:
                out: cython.int = self.calculations[index].out
                copy.values[0, out] += to_come * (self.values[row, out + 1] - self.values[row, out])
        copy.calculate(0, self.statuses[row].easing, 0)
        return True

    def calculate(self, row: cython.int, changed: cython.int, seconds: cython.double) -> cython.int:
        """Returns the bits of the parameters whose eases are still moving."""
        index: cython.int
        easing: cython.int = 0
        for index in range(self.calculations.shape[0]):
            if not self.calculations[index].reads & changed:
                continue
            each: Calculation = self.calculations[index]
            left: cython.double = self.values[row, each.left]
            right: cython.double = self.values[row, each.right]
            if each.code <= HYPOT:
                self.values[row, each.out] = clamp(arithmetic(each.code, left, right), -LARGEST, LARGEST)
            elif each.code == EASE:
                easing |= each.reads if self.ease(row, each.out, left, right, seconds) else 0
            elif each.code == BANDS:
                self.weigh_bands(row, each.first, each.end, left, right)
            elif each.code in (DIRECTIONS, NEAREST_DIRECTION):
                self.weigh_directions(row, each.first, each.end, left, right, each.code == DIRECTIONS)
            elif each.code == SCALE_WEIGHTS:
                self.scale_weights(row, each.first, each.end)
            elif each.code == CADENCE:
                self.values[row, each.out] = self.cadence(row, each.first, each.end)
            elif each.code == PACE:
                self.values[row, each.out] = self.pace(row, each.first, each.end, left)
            else:
                self.values[row, each.out] = self.drift(row, each.first, each.end, left, right)
        return easing

    def ease(
        self,
        row: cython.int,
        out: cython.int,
        target: cython.double,
        rate: cython.double,
        seconds: cython.double,
    ) -> cython.bint:
        value: cython.double = self.values[row, out]
        if seconds > 0:
            most: cython.double = fabs(rate) * seconds
            self.values[row, out] = clamp(target, value - most, value + most)
            self.values[row, out + 1] = target if seconds == LARGEST else value
        moving: cython.bint = self.values[row, out] != target or self.values[row, out + 1] != target
        return moving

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
            self.values[row, point.weight] = max(weight, 0)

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
            self.values[row, self.points[index].weight] = 0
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
                    score += HYSTERESIS * self.values[row, self.points[at].weight]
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
        self.values[row, slow.weight] += (1 - share) * amount / max(metres, STILL)
        self.values[row, fast.weight] += share * amount / max(metres, STILL)

    def scale_weights(self, row: cython.int, first: cython.int, end: cython.int) -> None:
        index: cython.int
        total: cython.double = 0
        for index in range(first, end):
            total += self.values[row, self.points[index].weight]
        for index in range(first, end):
            self.values[row, self.points[index].weight] /= max(total, 1 / LARGEST)

    def cadence(self, row: cython.int, first: cython.int, end: cython.int) -> cython.double:
        """Passes a second, where a pass takes the mean of the clips' lengths."""
        index: cython.int
        total: cython.double = 0
        seconds: cython.double = 0
        for index in range(first, end):
            total += self.values[row, self.points[index].weight]
            seconds += self.values[row, self.points[index].weight] * self.points[index].seconds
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
            weight: cython.double = self.values[row, point.weight]
            if weight > 0:
                total += weight
                apart += weight * point.seconds * sqrt(point.x * point.x + point.y * point.y)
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
            seconds: cython.double = self.values[row, self.points[index].weight] * self.points[index].seconds
            x += seconds * self.points[index].x
            y += seconds * self.points[index].y
        return x, y
