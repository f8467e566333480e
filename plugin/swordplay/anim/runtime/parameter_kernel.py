"""Every number that follows from a character's parameters: conditions, weights and rates.

A graph's expressions are one straight-line program. Only the calculations that depend on a changed
parameter run again. Eased values move on beats, at fixed times, so the size of a step changes nothing.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import atan2, fabs, floor, inf, pi, sqrt

    from swordplay.anim.compile.tables import (
        AND,
        APPORTION,
        AT_MOST,
        BANDS,
        CADENCE,
        EASE,
        EQUAL,
        HYPOT,
        LESS,
        MAX,
        MIN,
        MINUS,
        NEAREST_SPOKE,
        OR,
        OVER,
        PACE,
        PLUS,
        SPOKES,
        TIMES,
        UNEQUAL,
        Calculation,
        Pair,
        Site,
        Spoke,
    )
    from swordplay.core.arrays import Doubles

BEATS = cython.declare(cython.double, 60)  # a second
ON_THE_BEAT = cython.declare(cython.double, 1e-6)  # seconds
LARGEST = cython.declare(cython.double, 1e12)
LOYALTY = cython.declare(cython.double, 0.15)  # of a cosine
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


class Dials:
    def __init__(self, program: Any) -> None:
        self.calculations = program.calculations
        self.sites = program.sites
        self.spokes = program.spokes
        self.initial = np.array(program.panel.values, np.float64)  # (dials,) parameters and constants

    def attach(self, memory: Any) -> None:
        self.values = memory.dials
        self.panels = memory.panels
        self.slots = memory.slots

    def reset(self, row: cython.int) -> None:
        dial: cython.int
        for dial in range(self.initial.shape[0]):
            self.values[row, dial] = self.initial[dial]
        self.calculate(row, -1, LARGEST)
        self.panels[row].beat = -inf
        self.panels[row].changed = self.panels[row].stirred = 0

    def set(self, row: cython.int, parameter: cython.int, value: cython.double) -> None:
        if self.values[row, parameter] != value:
            self.values[row, parameter] = value
            self.panels[row].changed |= bit_of(parameter)

    def feed(self, parameter: cython.int, by_slot: Doubles) -> None:
        row: cython.int
        for row in range(self.slots.shape[0]):
            if 0 <= self.slots[row] < by_slot.shape[0]:
                value: cython.double = by_slot[self.slots[row]]
                self.set(row, parameter, clamp(value, -LARGEST, LARGEST) if value == value else 0)

    def refresh(self, row: cython.int) -> cython.bint:
        """Catch up with the parameters. False if none had changed."""
        if not self.panels[row].changed:
            return False
        self.panels[row].stirred |= self.calculate(row, self.panels[row].changed, 0)
        self.panels[row].changed = 0
        return True

    def turn(self, row: cython.int, now: cython.double, until: cython.double) -> cython.bint:
        """Refresh, and move the eases if a beat begins now."""
        changed: cython.int = self.panels[row].changed | self.panels[row].stirred
        if not changed or now + ON_THE_BEAT >= until:
            return self.refresh(row)
        beat: cython.double = floor((now + ON_THE_BEAT) * BEATS) / BEATS
        if now - beat > ON_THE_BEAT or beat == self.panels[row].beat:
            return self.refresh(row)
        self.panels[row].stirred = self.calculate(row, changed, 1 / BEATS)
        self.panels[row].beat = beat
        self.panels[row].changed = 0
        return True

    def next_beat(self, row: cython.int, now: cython.double, until: cython.double) -> cython.double:
        if not self.panels[row].stirred:
            return inf
        beat: cython.double = (floor((now + ON_THE_BEAT) * BEATS) + 1) / BEATS
        return beat if now < beat < until - ON_THE_BEAT else inf

    def as_of(self, row: cython.int, time: cython.double) -> cython.int:
        """A row of `values` in which the eases are only as far through their beat as `time` is."""
        index: cython.int
        to_come: cython.double = min(1 - (time - self.panels[row].beat) * BEATS, 1)
        if to_come < ON_THE_BEAT * BEATS or not self.panels[row].stirred:
            return row
        spare: cython.int = self.values.shape[0] - 1
        for index in range(self.values.shape[1]):
            self.values[spare, index] = self.values[row, index]
        for index in range(self.calculations.shape[0]):
            if self.calculations[index].code == EASE:
                out: cython.int = self.calculations[index].out
                self.values[spare, out] += to_come * (self.values[row, out + 1] - self.values[row, out])
        self.calculate(spare, self.panels[row].stirred, 0)
        return spare

    def calculate(self, row: cython.int, changed: cython.int, seconds: cython.double) -> cython.int:
        """Returns the bits of the parameters whose eases are still moving."""
        index: cython.int
        stirred: cython.int = 0
        for index in range(self.calculations.shape[0]):
            if not self.calculations[index].reads & changed:
                continue
            each: Calculation = self.calculations[index]
            left: cython.double = self.values[row, each.left]
            right: cython.double = self.values[row, each.right]
            if each.code <= HYPOT:
                self.values[row, each.out] = clamp(arithmetic(each.code, left, right), -LARGEST, LARGEST)
            elif each.code == EASE:
                stirred |= each.reads if self.ease(row, each.out, left, right, seconds) else 0
            elif each.code == BANDS:
                self.weigh_bands(row, each.first, each.end, left, right)
            elif each.code in (SPOKES, NEAREST_SPOKE):
                self.weigh_spokes(row, each.first, each.end, left, right, each.code == SPOKES)
            elif each.code == APPORTION:
                self.scale_weights(row, each.first, each.end)
            elif each.code == CADENCE:
                self.values[row, each.out] = self.cadence(row, each.first, each.end)
            elif each.code == PACE:
                self.values[row, each.out] = self.pace(row, each.first, each.end, left)
            else:
                self.values[row, each.out] = self.drift(row, each.first, each.end, left, right)
        return stirred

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
        """Johansen's gradient bands: a site's weight falls to 0 on the way to each other site."""
        index: cython.int
        other: cython.int
        for index in range(first, end):
            site: Site = self.sites[index]
            weight: cython.double = 1
            for other in range(first, end):
                across: cython.double = self.sites[other].x - site.x
                along: cython.double = self.sites[other].y - site.y
                gap: cython.double = across * across + along * along
                if gap > 0:
                    weight = min(weight, 1 - ((x - site.x) * across + (y - site.y) * along) / gap)
            self.values[row, site.weight] = max(weight, 0)

    def weigh_spokes(
        self,
        row: cython.int,
        first: cython.int,
        end: cython.int,
        x: cython.double,
        y: cython.double,
        mixes: cython.bint,
    ) -> None:
        """Mix the spokes on either side of a velocity so that the feet move against it, or take the nearest.

        At a standstill the weights stay as they were, unless there is a site for standing.
        """
        index: cython.int
        speed: cython.double = sqrt(x * x + y * y)
        if speed < STILL and self.sites[self.spokes[first].first].x > 0:
            return
        nearest: cython.int = self.nearest_spoke(
            row, first, end, x / max(speed, STILL), y / max(speed, STILL)
        )
        for index in range(self.spokes[first].first, self.spokes[end - 1].end):
            self.values[row, self.sites[index].weight] = 0
        for index in range(first, end if mixes and speed >= STILL else first):
            following: cython.int = index + 1 if index + 1 < end else first
            one: Spoke = self.spokes[index]
            two: Spoke = self.spokes[following]
            of_one: cython.double = x * two.y - y * two.x
            of_two: cython.double = one.x * y - one.y * x
            if of_one >= 0 and of_two >= 0 and one.x * two.y - one.y * two.x > 1e-3:
                self.weigh_along(row, index, speed, of_one / speed)
                self.weigh_along(row, following, speed, of_two / speed)
                return
        self.weigh_along(row, nearest, speed, 1)

    def nearest_spoke(
        self, row: cython.int, first: cython.int, end: cython.int, x: cython.double, y: cython.double
    ) -> cython.int:
        """The one in use is favoured, so that a course between two does not flicker."""
        index: cython.int
        at: cython.int
        nearest: cython.int = first
        best: cython.double = -inf
        for index in range(first, end):
            score: cython.double = x * self.spokes[index].x + y * self.spokes[index].y
            for at in range(self.spokes[index].first, self.spokes[index].end):
                if self.sites[at].x > 0:
                    score += LOYALTY * self.values[row, self.sites[at].weight]
            if score > best:
                nearest, best = index, score
        return nearest

    def weigh_along(
        self, row: cython.int, index: cython.int, speed: cython.double, amount: cython.double
    ) -> None:
        """Weigh the two sites of a spoke that are nearest to `speed`, to cover `amount` in a pass."""
        at: cython.int = self.spokes[index].first
        last: cython.int = self.spokes[index].end - 1
        while at < last and self.sites[at + 1].x <= speed:
            at += 1
        slow: Site = self.sites[at]
        fast: Site = self.sites[min(at + 1, last)]
        share: cython.double = max(speed - slow.x, 0) / (fast.x - slow.x) if at < last else 0
        metres: cython.double = (1 - share) * slow.x * slow.seconds + share * fast.x * fast.seconds
        self.values[row, slow.weight] += (1 - share) * amount / max(metres, STILL)
        self.values[row, fast.weight] += share * amount / max(metres, STILL)

    def scale_weights(self, row: cython.int, first: cython.int, end: cython.int) -> None:
        index: cython.int
        total: cython.double = 0
        for index in range(first, end):
            total += self.values[row, self.sites[index].weight]
        for index in range(first, end):
            self.values[row, self.sites[index].weight] /= max(total, 1 / LARGEST)

    def cadence(self, row: cython.int, first: cython.int, end: cython.int) -> cython.double:
        """Passes a second, where a pass takes the mean of the clips' lengths."""
        index: cython.int
        total: cython.double = 0
        seconds: cython.double = 0
        for index in range(first, end):
            total += self.values[row, self.sites[index].weight]
            seconds += self.values[row, self.sites[index].weight] * self.sites[index].seconds
        return total / seconds if seconds > 0 else 0

    def pace(
        self, row: cython.int, first: cython.int, end: cython.int, speed: cython.double
    ) -> cython.double:
        """Passes a second that cover the ground at `speed`."""
        index: cython.int
        total: cython.double = 0
        apart: cython.double = 0
        for index in range(first, end):
            site: Site = self.sites[index]
            weight: cython.double = self.values[row, site.weight]
            if weight > 0:
                total += weight
                apart += weight * site.seconds * sqrt(site.x * site.x + site.y * site.y)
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
            seconds: cython.double = self.values[row, self.sites[index].weight] * self.sites[index].seconds
            x += seconds * self.sites[index].x
            y += seconds * self.sites[index].y
        return x, y
