"""Every number that follows from a character's parameters: conditions, weights and rates.

A graph's expressions are one straight-line program. Only the calculations that depend on a changed
parameter run again, and each runs for all the characters that need it before the next one starts. Eased
values move at fixed times, `EASE_RATE` times a second, so the size of a step changes nothing.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

from swordplay.anim.compile import tables
from swordplay.anim.runtime import blend_space_kernel

if not cython.compiled:
    from math import fabs, floor, inf, sqrt

    from swordplay.anim.compile.tables import (
        AND,
        AT_MOST,
        EASE,
        EQUAL,
        HYPOT,
        LESS,
        MAX,
        MIN,
        MINUS,
        OR,
        OVER,
        PLUS,
        TIMES,
        UNEQUAL,
        Calculation,
        value_at,
    )
    from swordplay.core.arrays import Doubles as Column
    from swordplay.core.arrays import Doubles2, Ints

EASE_RATE = cython.declare(cython.double, 60)  # a second
SAME_TIME = cython.declare(cython.double, 1e-6)  # seconds
LARGEST = cython.declare(cython.double, 1e12)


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
    def __init__(self, compiled: Any, calculations: Any) -> None:
        self.calculations = calculations
        self.spaces = blend_space_kernel.BlendSpaces(compiled)
        self.initial = np.array(compiled.values.initial, np.float64)  # (values,) parameters and constants
        self.count = 0  # of the rows that are listed
        self.changed = 0  # a bit for each parameter that has changed in any of them

    def attach(self, values: Doubles2, statuses: Any, slots: Ints) -> None:
        self.values = values  # (values, rows)
        self.statuses = tables.records(statuses)
        self.slots = slots
        self.spaces.attach(values)
        self.listed = np.zeros(len(slots), np.int32)  # the rows for the next `calculate`
        self.affected = np.zeros(len(slots), np.int32)  # those of them that one calculation is for

    def reset(self, row: cython.int) -> None:
        value_id: cython.int
        for value_id in range(self.initial.shape[0]):
            self.values[value_id, row] = self.initial[value_id]
        self.settle(row)

    def settle(self, row: cython.int) -> None:
        """Calculate everything, with each ease at its target."""
        self.enlist(row, -1)
        self.calculate(LARGEST)
        self.statuses[row].ease_time = -inf
        self.statuses[row].easing = self.statuses[row].recalculated = 0

    def value(self, row: cython.int, value_id: cython.int) -> cython.double:
        return value_at(self.values, row, value_id)

    def set(self, row: cython.int, parameter: cython.int, value: cython.double) -> None:
        differs: cython.int = value != self.values[parameter, row]
        self.statuses[row].changed |= bit_of(parameter) * differs
        self.values[parameter, row] = value

    def feed(self, parameter: cython.int, by_slot: Column) -> None:
        row: cython.int
        for row in range(self.slots.shape[0]):
            if 0 <= self.slots[row] < by_slot.shape[0]:
                value: cython.double = by_slot[self.slots[row]]
                self.set(row, parameter, clamp(value, -LARGEST, LARGEST) if value == value else 0)

    def refresh(self, row: cython.int) -> None:
        """Catch up with the parameters."""
        self.enlist(row, self.statuses[row].changed)
        self.calculate(0)

    def update(self, first: cython.int, end: cython.int, now: cython.double, until: cython.double) -> None:
        """Refresh a range of rows, and move their eases if it is one of the times for that."""
        row: cython.int
        ease_time: cython.double = floor((now + SAME_TIME) * EASE_RATE) / EASE_RATE
        if now + SAME_TIME < until and now - ease_time <= SAME_TIME:
            for row in range(first, end):
                if self.slots[row] >= 0 and self.statuses[row].ease_time != ease_time:
                    changed: cython.int = self.statuses[row].changed | self.statuses[row].easing
                    self.enlist(row, changed)
                    self.statuses[row].easing = 0
                    self.statuses[row].ease_time = ease_time if changed else self.statuses[row].ease_time
            self.calculate(1 / EASE_RATE)
        for row in range(first, end):
            if self.slots[row] >= 0:
                self.enlist(row, self.statuses[row].changed)
        self.calculate(0)

    def was_recalculated(self, row: cython.int) -> cython.bint:
        """Since this was last asked."""
        recalculated: cython.bint = self.statuses[row].recalculated
        self.statuses[row].recalculated = False
        return recalculated

    def next_ease_time(self, row: cython.int, now: cython.double, until: cython.double) -> cython.double:
        ease_time: cython.double = (floor((now + SAME_TIME) * EASE_RATE) + 1) / EASE_RATE
        return ease_time if now < ease_time < until - SAME_TIME and self.statuses[row].easing else inf

    def ease_to_come(self, row: cython.int, time: cython.double) -> cython.double:
        """The share of the eases' last move that had not happened by `time`."""
        share: cython.double = min(1 - (time - self.statuses[row].ease_time) * EASE_RATE, 1)
        return share if share >= SAME_TIME * EASE_RATE and self.statuses[row].easing else 0

    def enlist(self, row: cython.int, changed: cython.int) -> None:
        """List a row for the next `calculate`, if `changed` has the bit of any parameter."""
        self.statuses[row].changed = changed
        self.listed[self.count] = row
        self.count += changed != 0  # with no branch, since the processor could not predict it
        self.changed |= changed

    def calculate(self, seconds: cython.double) -> None:
        """Bring the listed rows up to date, and move their eases on by `seconds`."""
        index: cython.int
        at: cython.int
        reads: cython.int = 0
        count: cython.int = 0
        for index in range(self.calculations.shape[0] if self.count else 0):
            if not self.calculations[index].reads & self.changed:
                continue
            each: Calculation = self.calculations[index]
            if each.reads != reads:
                reads, count = each.reads, self.choose(each.reads)
            if each.code <= HYPOT:
                self.combine(each, count)
            elif each.code == EASE:
                self.ease(each, count, seconds)
            else:
                self.spaces.calculate(each, self.affected, count)
        for at in range(self.count):
            self.statuses[self.listed[at]].changed = 0
            self.statuses[self.listed[at]].recalculated = True
        self.count = self.changed = 0

    def choose(self, reads: cython.int) -> cython.int:
        """Put in `affected` the listed rows in which one of these parameters changed. Returns how many."""
        at: cython.int
        count: cython.int = 0
        for at in range(self.count):
            row: cython.int = self.listed[at]
            self.affected[count] = row
            count += (self.statuses[row].changed & reads) != 0
        return count

    def combine(self, each: Calculation, count: cython.int) -> None:
        at: cython.int
        for at in range(count):
            row: cython.int = self.affected[at]
            result = arithmetic(each.code, self.values[each.left, row], self.values[each.right, row])
            self.values[each.out, row] = clamp(result, -LARGEST, LARGEST)

    def ease(self, each: Calculation, count: cython.int, seconds: cython.double) -> None:
        """Move towards the left value, at the rate of the right one."""
        at: cython.int
        for at in range(count):
            row: cython.int = self.affected[at]
            target: cython.double = self.values[each.left, row]
            value: cython.double = self.values[each.out, row]
            if seconds > 0:
                most: cython.double = fabs(self.values[each.right, row]) * seconds
                self.values[each.out, row] = clamp(target, value - most, value + most)
                self.values[each.out + 1, row] = target if seconds == LARGEST else value
            moving: cython.int = (self.values[each.out, row] != target) | (
                self.values[each.out + 1, row] != target
            )
            self.statuses[row].easing |= each.reads * moving
