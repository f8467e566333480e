"""Simulated time, with alarms that ring at their exact moment whatever the step size."""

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

    def __init__(self) -> None:
        self.number = 0  # of that setting, or 0 while it is not set

    def cancel(self) -> None:
        self.number = 0

    def ring(self) -> None:
        raise NotImplementedError


class DelayedCall(Alarm):
    def __init__(self, action: Callable[..., object], arguments: tuple[Any, ...]) -> None:
        self.number = 0
        self.action: Any = action
        self.arguments = arguments

    def cancel(self) -> None:
        self.number, self.action, self.arguments = 0, None, ()  # so that it keeps no removed fighter alive

    def ring(self) -> None:
        self.action(*self.arguments)


class Clock(KernelState):
    """While an alarm rings, `now` is the moment that it was set for."""

    TRANSIENT = frozenset({"heap"})

    def __init__(self) -> None:
        self.now = 0.0
        self.alarms_set = 0
        self.count = 0  # of the settings that wait, cancelled ones included
        self.alarms: list[Alarm | None] = []
        self.columns = np.zeros(0), np.zeros(0, np.int64), np.zeros(0, np.int32)  # those of the heap
        self.grow(16)

    def restored(self) -> None:
        self.heap = AlarmHeap(*self.columns)

    def at(self, time: cython.double, action: Callable[..., object], *arguments: Any) -> Alarm:
        """Call `action`, a method of a `State`, at `time` or as soon as possible if that has passed."""
        alarm = DelayedCall(action, arguments)
        self.set(alarm, time)
        return alarm

    def set(self, alarm: Alarm, time: cython.double) -> None:
        if self.count == len(self.alarms):
            self.grow(2 * self.count)
        self.alarms_set += 1
        alarm.number = self.alarms_set
        self.alarms[self.heap.push(self.count, max(time, self.now), alarm.number)] = alarm
        self.count += 1

    def advance_to(self, time: cython.double) -> None:
        """Ring every alarm due by `time`, those set on the way included, in order."""
        while self.count > 0 and self.heap.times[0] <= time + ROUNDING:
            due: cython.double = self.heap.times[0]
            number: cython.longlong = self.heap.numbers[0]
            index: cython.int = self.heap.pop(self.count)
            self.count -= 1
            alarm: Alarm | None = self.alarms[index]
            self.alarms[index] = None
            if alarm is not None and alarm.number == number:
                self.now, alarm.number = float(min(due, time)), 0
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
