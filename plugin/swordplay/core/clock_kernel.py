"""Simulated time, with alarms that ring at their exact moment whatever the step size."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import cython
import numpy as np

from swordplay.core.arrays import grown

if not cython.compiled:
    from swordplay.core.arrays import Doubles, Ints, Longs
    from swordplay.core.state_kernel import KernelState

# Sums of step sizes fall short of the moment that they add up to by rounding.
ROUNDING = cython.declare(cython.double, 1e-9)


class Alarm(KernelState):
    """Something that a clock rings. It can be set again, and only its latest setting counts."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.index = -1  # in the clock's alarms, or -1 while it is not set

    def set(self, time: cython.double) -> None:
        """Ring at `time`, or as soon as possible if that has passed."""
        self.cancel()
        self.index = self.clock.add(self, time)

    def cancel(self) -> None:
        if self.index >= 0:
            self.clock.alarms[self.index] = None
            self.index = -1

    def ring(self) -> None:
        raise NotImplementedError


class DelayedCall(Alarm):
    def __init__(self, clock: Clock, action: Callable[..., object], arguments: tuple[Any, ...]) -> None:
        self.clock, self.index = clock, -1
        self.action = action
        self.arguments = arguments

    def ring(self) -> None:
        self.action(*self.arguments)


class Clock(KernelState):
    """While an alarm rings, `now` is the moment that it was set for."""

    TRANSIENT = frozenset({"heap"})

    def __init__(self) -> None:
        self.now = 0.0
        self.alarms_set = 0
        self.count = 0  # of the settings that wait, cancelled ones included
        self.alarms: list[Alarm | None] = []  # None where one was cancelled
        self.columns = np.zeros(0), np.zeros(0, np.int64), np.zeros(0, np.int32)  # those of the heap
        self.grow(16)

    def restored(self) -> None:
        self.heap = AlarmHeap(*self.columns)

    def at(self, time: cython.double, action: Callable[..., object], *arguments: Any) -> Alarm:
        """Call `action`, a method of a `State`, at `time` or as soon as possible if that has passed."""
        alarm: Alarm = DelayedCall(self, action, arguments)
        alarm.set(time)
        return alarm

    def add(self, alarm: Alarm, time: cython.double) -> cython.int:
        """Returns its index in `alarms`."""
        if self.count == len(self.alarms):
            self.grow(2 * self.count)
        self.alarms_set += 1
        index: cython.int = self.heap.push(self.count, max(time, self.now), self.alarms_set)
        self.alarms[index] = alarm
        self.count += 1
        return index

    def advance_to(self, time: cython.double) -> None:
        """Ring every alarm due by `time`, those set on the way included, in order."""
        while self.count > 0 and self.heap.times[0] <= time + ROUNDING:
            due: cython.double = self.heap.times[0]
            alarm: Alarm | None = self.alarms[self.heap.pop(self.count)]
            self.count -= 1
            if alarm is not None:
                self.now = float(min(due, time))
                alarm.cancel()
                alarm.ring()
        self.now = time

    def grow(self, capacity: cython.int) -> None:
        times, numbers, indices = self.columns
        unused = np.arange(len(indices), capacity, dtype=np.int32)
        self.columns = grown(times, capacity), grown(numbers, capacity), np.concatenate([indices, unused])
        self.alarms += [None] * len(unused)
        self.restored()


class AlarmHeap:
    """A binary heap of settings, ordered by time and then by number. Its owner keeps the count.

    `heapq` spends most of its time fetching tuples and floats from all over memory. This keeps arrays.
    """

    def __init__(self, times: Doubles, numbers: Longs, indices: Ints) -> None:
        self.times = times  # (capacity,) seconds
        self.numbers = numbers  # (capacity,)
        self.indices = indices  # (capacity,) into the clock's alarms; those past the count are unused

    def push(self, count: cython.int, time: cython.double, number: cython.longlong) -> cython.int:
        """Returns an unused index. `number` is the largest yet, so it never goes before an equal time."""
        index: cython.int = self.indices[count]
        place: cython.int = count
        while place > 0 and time < self.times[(place - 1) >> 1]:
            self.move((place - 1) >> 1, place)
            place = (place - 1) >> 1
        self.times[place], self.numbers[place], self.indices[place] = time, number, index
        return index

    def pop(self, count: cython.int) -> cython.int:
        """Take out the earliest, and return its index."""
        index: cython.int = self.indices[0]
        last: cython.int = count - 1
        place: cython.int = 0
        while 2 * place + 1 < last:
            child: cython.int = 2 * place + 1
            if child + 1 < last and self.is_before(child + 1, child):
                child += 1
            if self.is_before(last, child):
                break
            self.move(child, place)
            place = child
        self.move(last, place)
        self.indices[last] = index
        return index

    def is_before(self, one: cython.int, other: cython.int) -> cython.bint:
        if self.times[one] == self.times[other]:
            return bool(self.numbers[one] < self.numbers[other])
        return bool(self.times[one] < self.times[other])

    def move(self, source: cython.int, place: cython.int) -> None:
        self.times[place], self.numbers[place] = self.times[source], self.numbers[source]
        self.indices[place] = self.indices[source]
