"""The attack controller: when a fighter draws, winds up, strikes and recovers.

    SHEATHED -> DRAWING -> READY -> WIND_UP -> RELEASE -> FOLLOW_THROUGH -> READY
        ^                    |
        +---- SHEATHING <----+

SHEATHED and READY wait, and `move_on` leaves them. Every other state plays one section of a clip,
and `section_ended` leaves it. However an action ends, it goes through `_end`.

The controller only keeps time: `timeline` says where the sections lie, and an `Attack` what a strike
does. An ability is one more kind of attack.
"""

from __future__ import annotations

from enum import StrEnum
from typing import Protocol

from swordplay.combat.actions.attack import Attack
from swordplay.combat.actions.input import NO_INPUT, AttackInput
from swordplay.combat.actions.playhead_kernel import Playhead
from swordplay.combat.actions.timeline import KeyType, Section
from swordplay.combat.context import Host
from swordplay.combat.equipment import Equipment
from swordplay.combat.status import Status
from swordplay.core.clock_kernel import Alarm
from swordplay.core.state import State

RETRY_INTERVAL = 0.1  # seconds between tries, while held input is refused for its cost or by a hook
_SLOWEST, _FASTEST = 1e-3, 1e3  # what multipliers can do to the rate of an attack


class AttackState(StrEnum):
    SHEATHED = "sheathed"
    DRAWING = "drawing"
    READY = "ready"
    WIND_UP = "wind-up"
    RELEASE = "release"
    FOLLOW_THROUGH = "follow-through"
    SHEATHING = "sheathing"


SHEATHED, DRAWING, READY, WIND_UP, RELEASE, FOLLOW_THROUGH, SHEATHING = AttackState
SHOW_WEAPON, HIDE_WEAPON, LOAD, SWEEP, STRIKE, OPEN_COMBO = KeyType


class Attacker(Host, Protocol):
    def answer(self, wanted: AttackInput, after: Attack | None) -> Attack | None:
        """The attack that the input asks for, paid for, or None if it may not start."""


class Controller(State):
    __slots__ = (
        "_clock", "_equipment", "_host", "_retry", "_status", "attack", "input", "playhead",
        "state", "wants_drawn",
    )  # fmt: skip

    def __init__(self, host: Attacker, status: Status, equipment: Equipment) -> None:
        self.state = READY
        self.attack: Attack | None = None  # from wind-up to follow-through
        self.input = NO_INPUT
        self.wants_drawn = True
        self.playhead = Playhead(host, self)
        self._host = host
        self._status = status
        self._equipment = equipment
        self._clock = host.combat.clock
        self._retry: Alarm | None = None

    @property
    def charge(self) -> float:
        """How far the wind-up has come (ATK-05, 06). It is 0 between attacks."""
        if self.attack is None:
            return 0.0
        if self.state is WIND_UP:
            return self.attack.move.timeline.charge_at(self.playhead.time)
        return self.attack.charge

    @property
    def can_cancel(self) -> bool:
        return self.attack is None or self.attack.timeline.can_cancel_at(self.playhead.time)

    @property
    def strike_time(self) -> float | None:
        """The world time at which the running attack will strike, unless it is held or has struck."""
        attack, time = self.attack, self.playhead.time
        if attack is None or attack.has_struck or (strike := attack.timeline.strike) is None:
            return None
        left = strike - time
        if self.state is WIND_UP:
            if attack.wanted_charge is None:
                return None
            stop = max(time, attack.wind_up_stop())
            left = stop - time + strike - attack.timeline.release_start(attack.timeline.charge_at(stop))
        return self._clock.now + left / self.playhead.rate

    # Orders

    def press(self, attack_type: str | None) -> None:
        self.input = self.input.pressed(attack_type, self._clock.now + self._equipment.weapon.buffer)
        self.move_on()

    def let_go(self, charge: float = 0.0) -> None:
        """Release the wind-up, as soon as it has passed `min attack` and has that charge (ATK-04, 07)."""
        self.input = self.input.released()
        if self.attack and self.state is WIND_UP:
            self.attack.let_go(charge)
            self.playhead.play_until(self.attack.wind_up_stop())

    def queue_combo(self, charge: float) -> None:
        """Ask for the combo's next attack, until the running one ends."""
        self.input = AttackInput(combo_charge=charge)
        self.move_on()

    def start(self, attack: Attack) -> None:
        """The fighter must be ready."""
        self.attack = attack
        self._enter(WIND_UP)

    def want_drawn(self, drawn: bool) -> None:
        """Draw or sheathe, as soon as nothing prevents it (ATK-34, 36)."""
        self.wants_drawn = drawn
        if self._should_sheathe():
            self.abandon_wind_up()
        self.move_on()

    # Interruptions

    def abandon_wind_up(self) -> None:
        """Later states finish normally (ATK-28, 36)."""
        if self.state is WIND_UP:
            self.input = NO_INPUT
            self.interrupt()

    def interrupt(self) -> None:
        """Cancel any action, and leave a weapon that was in use visible and usable (ATK-31)."""
        if self.state is DRAWING or self.state is SHEATHING:
            self._ready_at_once()
        elif self.attack:
            self._equipment.put_round_away()
            self._end(READY)

    def reset(self) -> None:
        """Be ready with no draw and no input, whatever was going on (ATK-35)."""
        self.input = NO_INPUT
        self._ready_at_once()

    def resume(self, state: AttackState, attack: Attack | None, progress: float) -> None:
        """Go on from that fraction of the state's section, by the keys of the present clips (ATK-17)."""
        self.attack = attack
        self._set_state(state)
        if state is not READY and state is not SHEATHED:
            self.playhead.forget_clip()
            self._enter(state, self._section().time_at(progress))

    def update_rate(self) -> None:
        """The multiplier on its attack speed has changed."""
        if self.attack and self.playhead.section:
            self.playhead.set_rate(self._rate(self.attack))
            self.attack.enter(self.playhead.section, self.playhead.time, self.playhead.rate)

    # Transitions

    def move_on(self) -> None:
        """Start whatever is waiting, if it can start now."""
        if self.attack:
            if self.state is FOLLOW_THROUGH and self._may_continue_combo(self.attack):
                self._answer_input()
        elif self._status.hindered:
            return
        elif self.state is SHEATHED and self.wants_drawn:
            self._equipment.take_next()
            self._enter(DRAWING)
        elif self.state is READY and self._should_sheathe():
            self._equipment.put_round_away()
            self._enter(SHEATHING)
        elif self.state is READY and self._should_attack():
            self._answer_input()

    def section_ended(self) -> None:
        attack = self.attack
        if attack and self.state is WIND_UP:
            if attack.wanted_charge is not None:  # otherwise it holds (ATK-04)
                attack.release(self.charge)
                self._enter(RELEASE, attack.move.timeline.release_start(attack.charge))
        elif self.state is RELEASE:
            self._enter(FOLLOW_THROUGH)
        else:
            self._end(SHEATHED if self.state is SHEATHING else READY)
            self.move_on()

    def key_reached(self, key: KeyType, time: float) -> None:
        if key is SWEEP and self.attack:
            self.attack.sweep(time)
        elif key is STRIKE and self.attack:
            self.attack.strike_once()
        elif key is OPEN_COMBO:
            self.move_on()
        elif key is LOAD:
            self._equipment.load(True)
        elif key is SHOW_WEAPON or key is HIDE_WEAPON:
            self._equipment.show(key is SHOW_WEAPON)

    def _answer_input(self) -> None:
        attack = self._host.answer(self.input, self.attack)
        if attack is None:
            self._retry = self._retry or self._clock.at(self._clock.now + RETRY_INTERVAL, self._try_again)
            return
        self.input = self.input.answered(attack.move.repeats)
        if self.attack:
            self._end(READY)
        self.start(attack)

    def _try_again(self) -> None:
        self._retry = None
        self.move_on()

    def _ready_at_once(self) -> None:
        self.wants_drawn, self._equipment.next_weapon = True, None
        self._equipment.show(True)
        self._end(READY)

    def _end(self, state: AttackState) -> None:
        """The one way out of every action. Nothing of an attack outlives it (ATK-13, 38)."""
        attack, self.attack = self.attack, None
        self._set_state(state)
        self._host.summary.ready_since = self._clock.now
        self.playhead.stop()
        if attack:
            attack.end()
            self._status.end_recoil()  # ATK-33
            if self.input.combo_charge is not None:
                self.input = NO_INPUT
        if state is READY:
            self._equipment.come_to_rest()

    def _set_state(self, state: AttackState) -> None:
        self.state = state
        self._host.summary.show_action(state is READY, state is SHEATHED, self.attack)

    def _should_sheathe(self) -> bool:
        return not self.wants_drawn or self._equipment.next_weapon is not None

    def _should_attack(self) -> bool:
        """Without ammunition, input goes unanswered (ATK-28)."""
        return self.input.is_asking(self._clock.now) and self._equipment.rounds != 0

    def _may_continue_combo(self, attack: Attack) -> bool:
        is_wanted = self._should_attack() and not self._should_sheathe()
        return is_wanted and attack.has_combo_left and attack.timeline.can_chain_at(self.playhead.time)

    # What each state plays

    def _enter(self, state: AttackState, start: float | None = None) -> None:
        """Play the state's section, from its beginning or from the clip time `start`."""
        self._set_state(state)
        section = self._section()
        start = section.start if start is None else start
        if attack := self.attack:
            stop, rate = attack.wind_up_stop() if state is WIND_UP else section.stop, self._rate(attack)
            attack.enter(section, start, rate)
            self.playhead.play(section, start, stop, rate, attack.whole_body)
        else:
            self.playhead.play(section, start, section.stop, 1.0, whole_body=False)

    def _section(self) -> Section:
        """The span of the clip that the present state plays (ATK-02, 09)."""
        if self.attack is None:
            moveset = self._equipment.moveset
            return moveset.draw if self.state is DRAWING else moveset.sheathe
        timeline = self.attack.move.timeline
        if self.state is WIND_UP:
            return timeline.wind_up
        return timeline.release if self.state is RELEASE else timeline.follow_throughs[self.attack.size]

    def _rate(self, attack: Attack) -> float:
        factor = self._status.modifiers.total.attack_speed
        return attack.speed if factor == 1 else attack.speed * min(max(factor, _SLOWEST), _FASTEST)
