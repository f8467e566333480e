"""The clock of a fighter's attack, draw or sheathe.

It does no work from tick to tick. Clip time is a formula of world time, an alarm is set for the
next cue, and the performer is given the same formula. So every cue has its exact time at any step
size, whatever weight the animation graph gives the clip (ATK-39).
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from typing import TYPE_CHECKING

from swordplay.anim.events import MarkerEvent
from swordplay.combat.actions.timeline import Act, Cue, Section
from swordplay.core.clock import Alarm

if TYPE_CHECKING:
    from swordplay.combat.combatant import Combatant

_ACTION = "action"  # the outside clock that the built-in graphs show


class Playhead:
    """Reports the markers that it passes, calls `on_act` at each other cue, and `on_stop` where it stops."""

    def __init__(
        self, fighter: Combatant, on_act: Callable[[Act], None], on_stop: Callable[[], None]
    ) -> None:
        self.section: Section | None = None
        self._fighter = fighter
        self._clock = fighter.combat.clock
        self._on_act = on_act
        self._on_stop = on_stop
        self._alarm: Alarm | None = None
        self._clip: str | None = None  # that the performer shows
        self._next_cue = 0
        self._rate = 1.0
        self._reached = 0.0  # clip time, at the world time `_since`
        self._since = 0.0
        self._heading_for = 0.0  # clip time of the alarm
        self._until = 0.0  # clip time at which to stop

    @property
    def time(self) -> float:
        """Seconds on the clip's clock."""
        return min(self._heading_for, self._reached + (self._clock.now - self._since) * self._rate)

    def play(self, section: Section, start: float, until: float, rate: float) -> None:
        """Play from `start` and hold at `until`. If they are equal, that is at once (ATK-16)."""
        self._next_cue = self._first_cue(section, start)
        if self._clip is None and section.clip is not None:
            self._fighter.performer.request("act")
        self.section, self._clip, self._rate = section, section.clip, rate
        self._run(start, until)

    def play_until(self, until: float) -> None:
        """Change where the running section stops. If that is behind, it stops here."""
        self._run(self.time, until)

    def stop(self) -> None:
        """Drop every cue still to come. The pose holds while the graph fades it out (ATK-40)."""
        self._cancel_alarm()
        if self._clip is not None:
            if (time := self.time) < self._until:
                self._show(time, time)
            self._fighter.performer.request("relax")
        self.section = self._clip = None

    def forget_clip(self) -> None:
        """The fighter has a new performer, which shows nothing yet."""
        self._clip = None

    def _first_cue(self, section: Section, start: float) -> int:
        cues = section.cues
        index = bisect_left(cues, (start,))
        if start == self._reached and section.clip == self._clip:
            # The last section ended here, and has reported the markers on the border.
            while index < len(cues) and cues[index].time == start and isinstance(cues[index].what, str):
                index += 1
        return index

    def _run(self, start: float, until: float) -> None:
        self._cancel_alarm()
        self._heading_for, self._until = start, max(start, until)
        self._show(start, self._until)
        self._arrive()

    def _arrive(self) -> None:
        """Deal with the cues that are due, as far as the first act, and wait for the rest or stop."""
        assert self.section is not None
        cues, now = self.section.cues, self._clock.now
        time = self._reached = self._heading_for
        self._since = now
        act = self._pass(cues, time)
        if act is None and time >= self._until:
            self._on_stop()
            return
        upcoming = cues[self._next_cue].time if self._next_cue < len(cues) else self._until
        self._heading_for = max(time, min(upcoming, self._until))
        self._alarm = self._clock.at(now + (self._heading_for - time) / self._rate, self._arrive)
        if act is not None:  # last, since it may stop this playhead, or raise in a game's resolver
            self._on_act(act)

    def _pass(self, cues: tuple[Cue, ...], time: float) -> Act | None:
        while self._next_cue < len(cues) and cues[self._next_cue].time <= time:
            what = cues[self._next_cue].what
            self._next_cue += 1
            if not isinstance(what, str):
                return what
            self._fighter.combat.emit(MarkerEvent(self._since, self._fighter.owner, what, self._clip or ""))
        return None

    def _show(self, time: float, until: float) -> None:
        if self._clip is not None:
            now = self._clock.now
            self._fighter.performer.show(_ACTION, self._clip, time, at=now, rate=self._rate, until=until)

    def _cancel_alarm(self) -> None:
        if self._alarm is not None:
            self._alarm.cancel()
            self._alarm = None
