"""The clock of a fighter's attack, draw or sheathe.

It does no work from tick to tick. Clip time is a formula of world time, an alarm is set for the
next cue, and the performer is given the same formula. So every cue has its exact time at any step
size, whatever weight the animation graph gives the clip (ATK-39).
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from swordplay.anim.events import MarkerEvent
from swordplay.combat.timeline import Act, Section
from swordplay.core.clock import Alarm, Clock

if TYPE_CHECKING:
    from swordplay.anim.performer import Performer
    from swordplay.core.events import Emit, Owner

Then: TypeAlias = Callable[[], None] | None

_ACTION = "action"  # the outside clock that the built-in graphs show


class Playhead:
    def __init__(
        self, clock: Clock, emit: Emit, owner: Owner, performer: Performer, on_act: Callable[[Act], None]
    ) -> None:
        self.performer = performer
        self.section: Section | None = None
        self.rate = 1.0
        self._clock = clock
        self._emit = emit
        self._owner = owner
        self._on_act = on_act
        self._then: Then = None
        self._alarm: Alarm | None = None
        self._next_cue = 0
        self._reached = 0.0  # clip time, at world time `_since`
        self._since = 0.0
        self._heading_for = 0.0  # clip time of the alarm
        self._until = 0.0  # clip time at which to stop

    @property
    def time(self) -> float:
        """Seconds on the clip's clock."""
        return min(self._heading_for, self._reached + (self._clock.now - self._since) * self.rate)

    def play(self, section: Section, start: float, until: float, rate: float, then: Then) -> None:
        """Play from `start` and hold at `until`, calling `then` there: at once if they are equal."""
        cues, last = section.cues, self.section
        index = bisect_left(cues, (start,))
        if last is None or last.clip is None:
            if section.clip is not None:
                self.performer.request("act")
        elif start == self._reached and last.clip == section.clip:
            # The last section ended here, and has reported the markers on the border.
            while index < len(cues) and cues[index].time == start and isinstance(cues[index].what, str):
                index += 1
        self.section, self.rate, self._next_cue = section, rate, index
        self._run(start, until, then)

    def play_on(self, until: float, then: Then) -> None:
        """Change where the running section ends."""
        self._run(self.time, until, then)

    def stop(self) -> None:
        """Drop every cue still to come. The pose holds while the graph fades it out (ATK-40)."""
        section, self.section = self.section, None
        if self._alarm is not None:
            self._alarm.cancel()
            self._alarm = None
        if section is not None and section.clip is not None:
            if (time := self.time) < self._until:
                self.performer.show(_ACTION, section.clip, time, at=self._clock.now, rate=0.0, until=time)
            self.performer.request("relax")

    def _run(self, start: float, until: float, then: Then) -> None:
        assert self.section is not None
        if self._alarm is not None:
            self._alarm.cancel()
        self._heading_for, self._until, self._then = start, max(start, until), then
        if (clip := self.section.clip) is not None:
            self.performer.show(_ACTION, clip, start, at=self._clock.now, rate=self.rate, until=self._until)
        self._arrive()

    def _arrive(self) -> None:
        """Deal with the cues that are due, then wait for the next one or end the section."""
        assert self.section is not None
        cues, now = self.section.cues, self._clock.now
        time = self._reached = self._heading_for
        self._since, self._alarm = now, None
        upcoming = self._until
        while self._next_cue < len(cues):
            due, what = cues[self._next_cue]
            if due > time:
                upcoming = min(due, upcoming)
                break
            self._next_cue += 1
            if isinstance(what, str):
                self._emit(MarkerEvent(now, self._owner, what, self.section.clip or ""))
            else:
                # An act may stop this playhead, or raise in a game's resolver: the alarm suits both.
                self._alarm = self._clock.at(now, self._arrive)
                self._on_act(what)
                return
        if time < self._until:
            self._heading_for = upcoming
            self._alarm = self._clock.at(now + (upcoming - time) / self.rate, self._arrive)
        elif self._then is not None:
            self._then()
