"""What keeps a fighter from acting: its posture, such as recoil or knockdown, and the locks on it."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum

from swordplay.combat.context import Host
from swordplay.core.clock_kernel import Alarm
from swordplay.core.modifiers import NO_MODIFIERS, Modifier
from swordplay.core.state import State


class Posture(StrEnum):
    STANDING = "standing"
    RECOILING = "recoiling"
    STAGGERING = "staggering"
    DODGING = "dodging"
    DOWN = "down"
    OUT = "out"
    RISING = "rising"
    DEAD = "dead"


STANDING, RECOILING, STAGGERING, DODGING, DOWN, OUT, RISING, DEAD = Posture
_ON_THE_FLOOR = frozenset({DOWN, OUT, RISING})


class Status(State):
    """Each posture lasts as long as its clip, so one without a clip ends in the next update (ATK-32)."""

    __slots__ = (
        "_alarm", "_evading_until", "_host", "ends_at", "hindered", "modifiers", "posture",
    )  # fmt: skip

    def __init__(self, host: Host) -> None:
        self.posture = STANDING
        self.modifiers = NO_MODIFIERS
        self.hindered = False  # whether its posture or a lock keeps it from starting anything
        self.ends_at = 0.0  # of a posture that ends by itself
        self._host = host
        self._alarm: Alarm | None = None
        self._evading_until = 0.0

    @property
    def down(self) -> bool:
        return self.posture in _ON_THE_FLOOR

    @property
    def evading(self) -> bool:
        return self.posture is DODGING and self._host.combat.clock.now < self._evading_until

    def modify(self, source: str, modifier: Modifier) -> None:
        """Set what one source, such as an effect, locks and multiplies."""
        before = self.modifiers.total
        self.modifiers = self.modifiers.replacing(source, modifier)
        after = self.modifiers.total
        self._host.combat.bodies.speed_factor[self._host.slot] = after.speed
        if (before.locks_move, before.locks_act) != (after.locks_move, after.locks_act):
            self._update()

    def recoil(self) -> None:
        """Further blows do not lengthen a recoil, or two attackers could keep a third from ever striking."""
        if self.posture is STANDING:
            self._enter(RECOILING, self._duration("hit"), self._recover)
        if not self.down:
            self._host.animation.request("flinch")

    def end_recoil(self) -> None:
        if self.posture is RECOILING:
            self._enter(STANDING)
            self._host.animation.request("unflinch")

    def stagger(self, seconds: float) -> None:
        self._enter(STAGGERING, seconds, self._recover)
        if not self._host.animation.request("stagger"):
            self._host.animation.request("flinch")

    def dodge(self, role: str) -> float:
        """Returns the seconds that it takes."""
        seconds, combat = self._duration(role), self._host.combat
        self._evading_until = combat.clock.now + seconds * combat.weapons.settings.dodge_cover
        self._enter(DODGING, seconds, self._recover)
        self._host.animation.request(role)
        return seconds

    def knock_down(self, seconds: float | None = None) -> None:
        """It lies there for `seconds`, by default as long as its clip."""
        if duration := self._duration("knockdown"):
            self._enter(DOWN, duration if seconds is None else seconds, self._rise)
            self._host.animation.request("knockdown")
        else:
            self._enter(DOWN, 0.0, self._recover)
            self._host.animation.request("flinch")

    def knock_out(self) -> bool:
        """Whether it was still conscious."""
        if self.posture is OUT:
            return False
        self._enter(OUT)
        self._host.animation.request("knockout")
        return True

    def wake(self) -> None:
        if self.posture is OUT:
            self._rise()

    def die(self) -> None:
        self._enter(DEAD)
        self._host.animation.request("die")

    def revive(self) -> None:
        self._enter(STANDING)
        self._host.animation.request("revive")

    def show_again(self) -> None:
        """Lay a new graph instance on the ground, if that is where the fighter is."""
        if request := {DOWN: "knockdown", OUT: "knockout", DEAD: "die"}.get(self.posture):
            self._host.animation.request(request)

    def stop(self) -> None:
        self._enter(DEAD)

    def _rise(self) -> None:
        self._enter(RISING, self._duration("get-up"), self._recover)
        self._host.animation.request("get-up", persistent=True)

    def _recover(self) -> None:
        self._enter(STANDING)
        self._host.recovered()

    def _enter(self, posture: Posture, seconds: float = 0.0, then: Callable[[], None] | None = None) -> None:
        clock = self._host.combat.clock
        if self._alarm is not None:
            self._alarm.cancel()
        self.posture, self.ends_at = posture, clock.now + seconds
        self._alarm = None if then is None else clock.at(self.ends_at, then)
        self._update()

    def _update(self) -> None:
        host, posture, total = self._host, self.posture, self.modifiers.total
        can_walk = posture is STANDING or posture is RECOILING
        host.combat.bodies.move_locked[host.slot] = total.locks_move or not can_walk
        self.hindered = host.summary.hindered = total.locks_act or posture is not STANDING
        host.summary.ready_since = host.combat.clock.now
        host.status_changed()

    def _duration(self, role: str) -> float:
        seconds: float = self._host.summary.moveset.cache.duration(role)
        return seconds
