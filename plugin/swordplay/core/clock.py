"""Simulated time, with alarms that ring at their exact moment whatever the step size."""

from collections.abc import Callable
from typing import Any

import numpy as np

from swordplay.core.alarm_heap_kernel import AlarmHeap
from swordplay.core.arrays import grown
from swordplay.core.state import State

# Sums of step sizes fall short of the moment that they add up to by rounding.
_ROUNDING = 1e-9


class Alarm(State):
    __slots__ = ("action", "arguments")

    def __init__(self, action: Callable[..., object], arguments: tuple[Any, ...]) -> None:
        self.action: Callable[..., object] | None = action
        self.arguments = arguments

    def cancel(self) -> None:
        self.action, self.arguments = None, ()


class Clock(State):
    """While an alarm rings, `now` is the moment that it was set for."""

    TRANSIENT = frozenset({"_heap"})

    def __init__(self) -> None:
        self.now = 0.0
        self._alarms: dict[int, Alarm] = {}  # by number, which breaks ties in favour of the earlier
        self._alarms_set = 0
        self._times, self._numbers = np.zeros(16), np.zeros(16, np.int64)
        self.restored()

    def restored(self) -> None:
        self._heap = AlarmHeap(self._times, self._numbers)

    def at(self, time: float, action: Callable[..., object], *arguments: Any) -> Alarm:
        """Call `action`, a method of a `State`, at `time` or as soon as possible if that has passed."""
        alarms = self._alarms
        if (count := len(alarms)) == len(self._times):
            self._times, self._numbers = grown(self._times, 2 * count), grown(self._numbers, 2 * count)
            self.restored()
        number = self._alarms_set = self._alarms_set + 1
        self._heap.push(count, time if time > self.now else self.now, number)
        alarm = alarms[number] = Alarm(action, arguments)
        return alarm

    def advance_to(self, time: float) -> None:
        """Ring every alarm due by `time`, those set on the way included, in order."""
        alarms, by = self._alarms, time + _ROUNDING
        while earliest := self._heap.pop(len(alarms), by):
            due, number = earliest
            alarm = alarms.pop(number)
            if alarm.action is not None:
                self.now = due if due < time else time
                alarm.action(*alarm.arguments)
        self.now = time
