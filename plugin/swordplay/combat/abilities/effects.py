"""An effect on one fighter (FX-05, 06). It does no work between its alarms."""

from __future__ import annotations

from swordplay.combat.damage import resolve
from swordplay.combat.events import EffectEnd, EffectStart
from swordplay.combat.participant import Participant
from swordplay.combat.tuning.abilities import Effect
from swordplay.core.clock_kernel import Alarm
from swordplay.core.modifiers import NEUTRAL
from swordplay.core.state import State

_ROUNDING = 1e-9  # seconds


class ActiveEffect(State):
    """Damage and healing build up with time and are dealt at intervals, so steps do not change the total."""

    def __init__(self, victim: Participant, peers: dict[str, ActiveEffect], effect: Effect) -> None:
        """`peers` is all the victim's effects, which this one joins."""
        now = victim.combat.clock.now
        self.effect = effect
        self.source: Participant | None = None
        self.stacks = 0
        self.ends_at = now
        self._victim = victim
        self._peers = peers
        self._alarm: Alarm | None = None
        self._next_pulse = now + effect.interval
        self._owed, self._owed_at = 0.0, now  # seconds times stacks not yet dealt, as of that time
        peers[effect.name] = self
        victim.combat.emit(EffectStart(now, victim.owner, effect.name))

    def renew(self, effect: Effect, source: Participant | None, stacks: int, seconds: float) -> None:
        """Restart its time. Its pulses keep their beat, so one that is renewed often still hurts."""
        now = self._victim.combat.clock.now
        self._accrue(now)
        self.effect, self.source, self.stacks = effect, source, min(stacks, effect.stacks)
        self.ends_at = now + seconds
        self._set_alarm()
        self._victim.modify(f"effect {effect.name}", effect.modifier.stacked(self.stacks))

    def end(self) -> None:
        victim, name = self._victim, self.effect.name
        if self._peers.get(name) is self:
            self.drop()
            victim.combat.emit(EffectEnd(victim.combat.clock.now, victim.owner, name))
            victim.modify(f"effect {name}", NEUTRAL)

    def drop(self) -> None:
        """End with no event, as its fighter leaves the world."""
        del self._peers[self.effect.name]
        if self._alarm:
            self._alarm.cancel()

    def _accrue(self, now: float) -> None:
        if self.effect.pulses:
            self._owed += max(0.0, min(now, self.ends_at) - self._owed_at) * self.stacks
        self._owed_at = now

    def _set_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        clock = self._victim.combat.clock
        if self.effect.pulses and self._next_pulse < self.ends_at - _ROUNDING:
            self._alarm = clock.at(self._next_pulse, self._pulse)
        else:
            self._alarm = clock.at(self.ends_at, self._run_out)

    def _pulse(self) -> None:
        now = self._victim.combat.clock.now
        self._next_pulse = max(self._next_pulse, now - _ROUNDING) + self.effect.interval
        self._set_alarm()  # first, since a hook may raise, or end this effect
        self._deal(now)

    def _run_out(self) -> None:
        """Its last damage comes while its multipliers still hold, and it ends even if a hook raises."""
        victim, alarm = self._victim, self._alarm
        try:
            self._deal(self.ends_at)
        finally:
            is_over = self._alarm is alarm and self._peers.get(self.effect.name) is self
            if is_over:
                self.end()
        for effect in victim.combat.weapons.effects_named(self.effect.effects) if is_over else ():
            victim.add_effect(effect, self.source)

    def _deal(self, now: float) -> None:
        self._accrue(now)
        effect, seconds, self._owed = self.effect, self._owed, 0.0
        if effect.heal_per_second:
            self._victim.heal(effect.heal_per_second * seconds, self.source)
        if effect.damage_per_second and seconds:
            resolve.deal(self._victim, effect.damage_per_second * seconds, effect.kind, self.source, "none")
