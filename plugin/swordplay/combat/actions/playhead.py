"""The position in the clip of a fighter's attack, draw or sheathe.

It does no work from tick to tick. Clip time is a formula of world time, an alarm is set for the
next key, and the animation graph is given the same formula. So every key has its exact time at any
step size, whatever weight the graph gives the clip (ATK-39).
"""

from __future__ import annotations

from bisect import bisect_left
from typing import Protocol

from swordplay.anim.events import MarkerEvent
from swordplay.combat.actions.timeline import KeyType, Section
from swordplay.combat.context import Host
from swordplay.core.clock import Alarm
from swordplay.core.state import State

_ACTION = "action"  # the external clock that the built-in graphs show


class Listener(Protocol):
    def key_reached(self, key: KeyType, time: float) -> None: ...
    def section_ended(self) -> None: ...


class Playhead(State):
    """Sends an event for each marker that it passes, and tells its listener of other keys and of its stop."""

    def __init__(self, host: Host, listener: Listener) -> None:
        self.section: Section | None = None
        self.rate = 1.0
        self._host = host
        self._listener = listener
        self._clock = host.combat.clock
        self._alarm: Alarm | None = None
        self._clip: str | None = None  # that the graph shows
        self._next_key = 0
        self._reached = 0.0  # clip time, at the world time `_since`
        self._since = 0.0
        self._heading_for = 0.0  # clip time of the alarm
        self._until = 0.0  # clip time at which to stop

    @property
    def time(self) -> float:
        """Seconds on the clip's clock."""
        time = self._reached + (self._clock.now - self._since) * self.rate
        return time if time < self._heading_for else self._heading_for

    def play(self, section: Section, start: float, until: float, rate: float, whole_body: bool) -> None:
        """Play from `start` and hold at `until`. If they are equal, that is at once (ATK-16)."""
        self._next_key = self._first_key(section, start)
        if self._clip is None and section.clip is not None:
            animation = self._host.animation
            if not (whole_body and animation.request("act-whole")):
                animation.request("act")
        self.section, self._clip, self.rate = section, section.clip, rate
        self._run(start, until)

    def play_until(self, until: float) -> None:
        """Change where the running section stops. If that is behind, it stops here."""
        self._run(self.time, until)

    def set_rate(self, rate: float) -> None:
        """Go on at another rate. Keys that are due wait for their alarm, so this starts nothing."""
        self._reached, self._since, self.rate = self.time, self._clock.now, rate
        self._show(self._reached, self._until)
        if self._alarm is not None:
            self._alarm.cancel()
            due = self._since + (self._heading_for - self._reached) / rate
            self._alarm = self._clock.at(due, self._arrive)

    def stop(self) -> None:
        """Drop every key still to come. The pose holds while the graph fades it out (ATK-40)."""
        if self._alarm is not None:
            self._alarm.cancel()
            self._alarm = None
        if self._clip is not None:
            if (time := self.time) < self._until:
                self._show(time, time)
            self._host.animation.request("relax")
        self.section = self._clip = None

    def forget_clip(self) -> None:
        """The fighter has a new graph instance, which shows nothing yet."""
        self._clip = None

    def _first_key(self, section: Section, start: float) -> int:
        keys = section.keys
        index = 0 if start == section.start else bisect_left(keys, (start,))
        if start == self._reached and section.clip == self._clip:
            # The last section ended here, and has reported the markers on the border.
            while index < len(keys) and keys[index].time == start and isinstance(keys[index].what, str):
                index += 1
        return index

    def _run(self, start: float, until: float) -> None:
        if self._alarm is not None:
            self._alarm.cancel()
        self._heading_for, self._until = start, until if until > start else start
        self._show(start, self._until)
        self._arrive()

    def _arrive(self) -> None:
        """Report the markers that are due, as far as the first other key, and wait for the rest or stop.

        It runs ten times for each attack, so it compares where `min` and `max` would cost a call.
        """
        assert self.section is not None
        time = self._reached = self._heading_for
        now = self._since = self._clock.now
        reached, upcoming, self._alarm = None, self._until, None
        for key_time, what in self.section.keys[self._next_key :]:
            if key_time > time or reached is not None:
                upcoming = key_time if key_time < upcoming else upcoming
                break
            self._next_key += 1
            if isinstance(what, str):
                self._host.combat.emit_marker(MarkerEvent(now, self._host.owner, what, self._clip or ""))
            else:
                reached = what
        if reached is None and time >= self._until:
            self._listener.section_ended()
            return
        self._heading_for = upcoming if upcoming > time else time
        self._alarm = self._clock.at(now + (self._heading_for - time) / self.rate, self._arrive)
        if reached is not None:  # last, since it may stop this playhead, or raise in a game's hook
            self._listener.key_reached(reached, time)

    def _show(self, time: float, until: float) -> None:
        if self._clip is not None:
            now = self._clock.now
            self._host.animation.show(_ACTION, self._clip, time, at=now, rate=self.rate, until=until)
