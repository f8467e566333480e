"""Simulated time, with alarms that ring at their exact moment whatever the step size."""

import heapq
from collections.abc import Callable
from typing import Any

from swordplay.core.state import State

# Sums of step sizes fall short of the moment that they add up to by rounding.
_ROUNDING = 1e-9


class Alarm(State):
    def __init__(self, action: Callable[..., object], arguments: tuple[Any, ...]) -> None:
        self.action: Callable[..., object] | None = action
        self.arguments = arguments

    def cancel(self) -> None:
        self.action, self.arguments = None, ()


class Clock(State):
    """While an alarm rings, `now` is the moment that it was set for."""

    def __init__(self) -> None:
        self.now = 0.0
        self._alarms: list[tuple[float, int, Alarm]] = []  # a heap
        self._alarms_set = 0  # breaks ties, in favour of the earlier

    def at(self, time: float, action: Callable[..., object], *arguments: Any) -> Alarm:
        """Call `action`, a method of a `State`, at `time` or as soon as possible if that has passed."""
        alarm = Alarm(action, arguments)
        self._alarms_set += 1
        heapq.heappush(self._alarms, (max(time, self.now), self._alarms_set, alarm))
        return alarm

    def advance_to(self, time: float) -> None:
        """Ring every alarm due by `time`, those set on the way included, in order."""
        alarms = self._alarms
        while alarms and alarms[0][0] <= time + _ROUNDING:
            due, _, alarm = heapq.heappop(alarms)
            if alarm.action is not None:
                self.now = min(due, time)
                alarm.action(*alarm.arguments)
        self.now = time
