"""The position in the clip of a fighter's attack, draw or sheathe.

It does no work from tick to tick. Clip time is a formula of world time, an alarm is set for the
next key, and the animation graph is given the same formula. So every key has its exact time at any
step size, whatever weight the graph gives the clip (ATK-39).
"""

from bisect import bisect_left
from typing import Protocol

import cython

from swordplay.anim.events import MarkerEvent
from swordplay.combat.actions.timeline import KeyType, Section
from swordplay.combat.context import Host

if not cython.compiled:
    from swordplay.core.clock_kernel import Alarm

ACTION = "action"  # the external clock that the built-in graphs show


class Listener(Protocol):
    def key_reached(self, key: KeyType, time: float) -> None: ...
    def section_ended(self) -> None: ...


class Playhead(Alarm):
    """Sends an event for each marker that it passes, and tells its listener of other keys and of its stop.

    It is its own alarm, which is set for the next key.
    """

    TRANSIENT = frozenset({"time"})

    def __init__(self, host: Host, listener: Listener) -> None:
        super().__init__(host.combat.clock)
        self.section: Section | None = None
        self.rate = 1.0
        self.host, self.owner, self.combat = host, host.owner, host.combat
        self.listener = listener
        self.clip: str | None = None  # that the graph shows
        self.next_key = 0
        self.reached = 0.0  # clip time, at the world time `since`
        self.since = 0.0
        self.heading_for = 0.0  # clip time of the alarm
        self.until = 0.0  # clip time at which to stop

    @property
    def time(self) -> float:
        """Seconds on the clip's clock."""
        return self.present_time()

    def play(
        self,
        section: Section,
        start: cython.double,
        until: cython.double,
        rate: cython.double,
        whole_body: bool,
    ) -> None:
        """Play from `start` and hold at `until`. If they are equal, that is at once (ATK-16)."""
        self.next_key = self.first_key(section, start)
        if self.clip is None and section.clip is not None:
            animation = self.host.animation
            if not (whole_body and animation.request("act-whole")):
                animation.request("act")
        self.section, self.clip, self.rate = section, section.clip, rate
        self.run(start, until)

    def play_until(self, until: cython.double) -> None:
        """Change where the running section stops. If that is behind, it stops here."""
        self.run(self.present_time(), until)

    def set_rate(self, rate: cython.double) -> None:
        """Go on at another rate. Keys that are due wait for their alarm, so this starts nothing."""
        self.reached = self.present_time()
        self.since, self.rate = self.clock.now, rate
        self.show(self.reached, self.until)
        if self.index >= 0:
            self.wait()

    def stop(self) -> None:
        """Drop every key still to come. The pose holds while the graph fades it out (ATK-40)."""
        self.cancel()
        if self.clip is not None:
            time: cython.double = self.present_time()
            if time < self.until:
                self.show(time, time)
            self.host.animation.request("relax")
        self.section = self.clip = None

    def forget_clip(self) -> None:
        """The fighter has a new graph instance, which shows nothing yet."""
        self.clip = None

    def present_time(self) -> cython.double:
        played: cython.double = (self.clock.now - self.since) * self.rate
        return min(self.reached + played, self.heading_for)

    def first_key(self, section: Section, start: cython.double) -> cython.int:
        keys = section.keys
        index: cython.int = 0 if start == section.start else bisect_left(keys, (start,))
        if start == self.reached and section.clip == self.clip:
            # The last section ended here, and has reported the markers on the border.
            while index < len(keys) and keys[index].time == start and isinstance(keys[index].what, str):
                index += 1
        return index

    def run(self, start: cython.double, until: cython.double) -> None:
        self.cancel()
        self.heading_for, self.until = start, max(until, start)
        self.show(start, self.until)
        self.ring()

    def ring(self) -> None:
        """Report the markers that are due, as far as the first other key, and wait for the rest or stop."""
        assert self.section is not None
        keys, other_key = self.section.keys, None
        self.reached, self.since = self.heading_for, self.clock.now
        upcoming: cython.double = self.until
        while self.next_key < len(keys):
            key = keys[self.next_key]
            time: cython.double = key.time
            if time > self.reached or other_key is not None:
                upcoming = min(time, upcoming)
                break
            self.next_key += 1
            what = key.what
            if isinstance(what, str):
                self.combat.emit_marker(MarkerEvent(self.since, self.owner, what, self.clip or ""))
            else:
                other_key = what
        if other_key is None and self.reached >= self.until:
            self.listener.section_ended()
            return
        self.heading_for = max(upcoming, self.reached)
        self.wait()
        if other_key is not None:  # last, since it may stop this playhead, or raise in a game's hook
            self.listener.key_reached(other_key, self.reached)

    def wait(self) -> None:
        self.set(self.since + (self.heading_for - self.reached) / self.rate)

    def show(self, time: cython.double, until: cython.double) -> None:
        if self.clip is not None:
            self.host.animation.show(ACTION, self.clip, time, self.clock.now, self.rate, until)
