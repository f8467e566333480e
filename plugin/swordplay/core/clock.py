"""Simulated time, with alarms that ring at their exact moment whatever the step size."""

import heapq
from collections.abc import Callable
from itertools import count

# Sums of step sizes fall short of the moment that they add up to by rounding.
_ROUNDING = 1e-9


class Alarm:
    __slots__ = ("action",)

    def __init__(self, action: Callable[[], object]) -> None:
        self.action: Callable[[], object] | None = action

    def cancel(self) -> None:
        self.action = None


class Clock:
    """While an alarm rings, `now` is the moment that it was set for."""

    def __init__(self) -> None:
        self.now = 0.0
        self._alarms: list[tuple[float, int, Alarm]] = []
        self._order = count()

    def at(self, time: float, action: Callable[[], object]) -> Alarm:
        """Call `action` at `time`, or as soon as possible if that has passed."""
        alarm = Alarm(action)
        heapq.heappush(self._alarms, (max(time, self.now), next(self._order), alarm))
        return alarm

    def advance_to(self, time: float) -> None:
        """Ring every alarm due by `time`, those set on the way included, in order."""
        alarms = self._alarms
        while alarms and alarms[0][0] <= time + _ROUNDING:
            due, _, alarm = heapq.heappop(alarms)
            if alarm.action is not None:
                self.now = min(due, time)
                alarm.action()
        self.now = time
