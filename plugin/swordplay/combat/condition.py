"""What keeps a fighter from acting: recoil, a dodge, knockdown, knockout, paralysis and death."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import TYPE_CHECKING

from swordplay.combat.actions.clip_lookup import clip_of
from swordplay.core.clock import Alarm

if TYPE_CHECKING:
    from swordplay.combat.combatant import Combatant


class Posture(Enum):
    STANDING = auto()
    RECOILING = auto()
    DODGING = auto()
    DOWN = auto()
    OUT = auto()
    RISING = auto()
    DEAD = auto()


STANDING, RECOILING, DODGING, DOWN, OUT, RISING, DEAD = Posture


class Condition:
    """Each posture lasts as long as its clip, so one without a clip ends in the next update (ATK-32)."""

    def __init__(self, fighter: Combatant, on_recovery: Callable[[], None]) -> None:
        self.posture = STANDING
        self.paralysed = False
        self.hindered = False
        self.free_since = 0.0
        self._fighter = fighter
        self._clock = fighter.combat.clock
        self._on_recovery = on_recovery
        self._alarm: Alarm | None = None
        self._evading_until = 0.0

    @property
    def down(self) -> bool:
        return self.hindered and self.posture in (DOWN, OUT, RISING)

    @property
    def evading(self) -> bool:
        return self.posture is DODGING and self._clock.now < self._evading_until

    def recoil(self) -> None:
        """Further blows do not lengthen a recoil, or two attackers could keep a third from ever striking."""
        if self.posture is STANDING:
            self._enter(RECOILING, self._duration("hit"), self._recover)
        if not self.down:
            self._fighter.performer.request("flinch")

    def end_recoil(self) -> None:
        if self.posture is RECOILING:
            self._enter(STANDING)
            self._fighter.performer.request("unflinch")

    def dodge(self, role: str) -> None:
        seconds = self._duration(role)
        self._evading_until = self._clock.now + seconds * self._fighter.combat.settings.dodge_cover
        self._enter(DODGING, seconds, self._recover)
        self._fighter.performer.request(role)

    def knock_down(self) -> None:
        if seconds := self._duration("knockdown"):
            self._enter(DOWN, seconds, self._rise)
            self._fighter.performer.request("knockdown")
        else:
            self._enter(DOWN, 0.0, self._recover)
            self._fighter.performer.request("flinch")

    def knock_out(self) -> bool:
        """Whether it was still conscious."""
        if self.posture is OUT:
            return False
        self._enter(OUT)
        self._fighter.performer.request("knockout")
        return True

    def wake(self) -> None:
        if self.posture is OUT:
            self._rise()

    def die(self) -> None:
        self._enter(DEAD)
        self._fighter.performer.request("die")

    def revive(self) -> None:
        self.paralysed = False
        self._enter(STANDING)
        self._fighter.performer.request("revive")

    def paralyse(self, paralysed: bool) -> None:
        if paralysed != self.paralysed:
            self.paralysed = paralysed
            self._update()

    def show_again(self) -> None:
        """Lay a new performer on the ground, if that is where the fighter is."""
        if request := {DOWN: "knockdown", OUT: "knockout", DEAD: "die"}.get(self.posture):
            self._fighter.performer.request(request)

    def stop(self) -> None:
        self._enter(DEAD)

    def _rise(self) -> None:
        self._enter(RISING, self._duration("get-up"), self._recover)
        self._fighter.performer.request("get-up", persistent=True)

    def _recover(self) -> None:
        self._enter(STANDING)
        self._on_recovery()

    def _enter(self, posture: Posture, seconds: float = 0.0, then: Callable[[], None] | None = None) -> None:
        if self._alarm is not None:
            self._alarm.cancel()
        self._alarm = None if then is None else self._clock.at(self._clock.now + seconds, then)
        self.posture = posture
        self._update()

    def _update(self) -> None:
        on_its_feet = self.posture is STANDING or self.posture is RECOILING
        self._fighter.combat.bodies.move_locked[self._fighter.slot] = self.paralysed or not on_its_feet
        self.hindered = self.paralysed or self.posture is not STANDING
        self.free_since = self._clock.now
        self._fighter.guard.update()

    def _duration(self, role: str) -> float:
        clip = clip_of(self._fighter.character.rig, role)
        return clip.duration if clip else 0.0
