"""The attack controller: when a fighter draws, winds up, strikes and recovers.

    SHEATHED -> DRAWING -> READY -> WIND_UP -> RELEASE -> FOLLOW_THROUGH -> READY
        ^                    |
        +---- SHEATHING <----+

SHEATHED and READY wait, and `move_on` leaves them. Every other state plays one section of a clip,
and `_section_ended` leaves it. However an action ends, it goes through `_end`.

The controller only keeps time: `timeline` says where the sections lie, and `attacks` what a strike does.
"""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING

from swordplay.combat.actions.input import Trigger
from swordplay.combat.actions.playhead import Playhead
from swordplay.combat.actions.select_attack import answer_input
from swordplay.combat.actions.timeline import Act, Section

if TYPE_CHECKING:
    from swordplay.combat.actions.attacks import Attack
    from swordplay.combat.combatant import Combatant


class State(StrEnum):
    SHEATHED = "sheathed"
    DRAWING = "drawing"
    READY = "ready"
    WIND_UP = "wind-up"
    RELEASE = "release"
    FOLLOW_THROUGH = "follow-through"
    SHEATHING = "sheathing"


SHEATHED, DRAWING, READY, WIND_UP, RELEASE, FOLLOW_THROUGH, SHEATHING = State


class Controller:
    def __init__(self, fighter: Combatant) -> None:
        self._fighter = fighter
        self._hands = fighter.hands
        self._condition = fighter.condition
        self._clock = fighter.combat.clock
        self._trigger = Trigger(self._clock)
        self._wants_drawn = True
        self.playhead = Playhead(fighter, self._act, self._section_ended)
        self.state = READY
        self.attack: Attack | None = None  # from wind-up to follow-through
        self.ready_since = self._clock.now

    @property
    def ready(self) -> bool:
        """ATK-03."""
        return self.state is READY and not self._condition.hindered

    @property
    def charge(self) -> float:
        """ATK-05, 06. It is 0 between attacks."""
        if self.attack is None:
            return 0.0
        if self.state is WIND_UP:
            return self.attack.timeline.charge_at(self.playhead.time)
        return self.attack.charge

    @property
    def can_cancel(self) -> bool:
        return self.attack is None or self.attack.timeline.can_cancel_at(self.playhead.time)

    # Orders

    def press(self, attack_type: str | None) -> None:
        self._trigger.press(attack_type, remember_for=self._hands.weapon.buffer)
        self.move_on()

    def let_go(self, charge: float = 0.0) -> None:
        """Release the wind-up, as soon as it has passed `min attack` and has that charge (ATK-04, 07)."""
        self._trigger.let_go()
        if self.attack and self.state is WIND_UP:
            self.attack.wanted_charge = charge
            self.playhead.play_until(self.attack.wind_up_stop)

    def start(self, attack: Attack) -> None:
        """The fighter must be ready."""
        self.attack = attack
        self._enter(WIND_UP)

    def want_drawn(self, drawn: bool) -> None:
        """Draw or sheathe, as soon as nothing prevents it (ATK-34, 36)."""
        self._wants_drawn = drawn
        if self._should_sheathe():
            self.abandon_wind_up()
        self.move_on()

    # Interruptions

    def abandon_wind_up(self) -> None:
        """Later states finish normally (ATK-28, 36)."""
        if self.state is WIND_UP:
            self._trigger.clear()
            self.interrupt()

    def interrupt(self) -> None:
        """Cancel any action, and leave a weapon that was in use visible and usable (ATK-31)."""
        if self.state is DRAWING or self.state is SHEATHING:
            self._ready_at_once()
        elif self.attack:
            self._hands.put_round_away()
            self._end(READY)

    def reset(self) -> None:
        """Be ready with no draw and no input, whatever was going on (ATK-35)."""
        self._trigger.clear()
        self._ready_at_once()

    def resume_in_new_clips(self) -> None:
        """Go on from the same fraction of the same section, by the keys of other clips (ATK-17)."""
        if old := self.playhead.section:
            progress = old.progress(self.playhead.time)
            self.playhead.forget_clip()
            self._enter(self.state, self._section().time_at(progress))

    # Transitions

    def move_on(self) -> None:
        """Start whatever is waiting, if it can start now."""
        if self.attack:
            if self.state is FOLLOW_THROUGH:
                self._continue_combo(self.attack)
        elif self._condition.hindered:
            return
        elif self.state is SHEATHED and self._wants_drawn:
            self._hands.take_next()
            self._enter(DRAWING)
        elif self.state is READY and self._should_sheathe():
            self._hands.put_round_away()
            self._enter(SHEATHING)
        elif self.state is READY and self._should_attack():
            self.start(answer_input(self._fighter, self._trigger))

    def _section_ended(self) -> None:
        if self.attack and self.state is WIND_UP:
            if self.attack.wanted_charge is not None:  # otherwise it holds (ATK-04)
                self._release(self.attack)
        elif self.state is RELEASE:
            self._enter(FOLLOW_THROUGH)
        else:
            self._end(SHEATHED if self.state is SHEATHING else READY)
            self.move_on()

    def _release(self, attack: Attack) -> None:
        attack.release(self.charge)
        self._enter(RELEASE, attack.timeline.release_start(attack.charge))

    def _continue_combo(self, attack: Attack) -> None:
        if self._should_attack() and not self._should_sheathe() and attack.can_chain_at(self.playhead.time):
            self._end(READY)
            self.start(answer_input(self._fighter, self._trigger, after=attack))

    def _ready_at_once(self) -> None:
        self._wants_drawn, self._hands.next_weapon = True, None
        self._hands.show(True)
        self._end(READY)

    def _end(self, state: State) -> None:
        """The one way out of every action. Nothing of an attack outlives it (ATK-13, 38)."""
        attack, self.attack = self.attack, None
        self.state, self.ready_since = state, self._clock.now
        self.playhead.stop()
        if attack:
            attack.end()
            self._condition.end_recoil()  # ATK-33
        if state is READY:
            self._hands.come_to_rest()

    def _should_sheathe(self) -> bool:
        return not self._wants_drawn or self._hands.next_weapon is not None

    def _should_attack(self) -> bool:
        """Without ammunition, input goes unanswered (ATK-28)."""
        return self._trigger.is_pulled and self._hands.rounds != 0

    # What each state plays

    def _enter(self, state: State, start: float | None = None) -> None:
        """Play the state's section, from its beginning or from the clip time `start`."""
        self.state = state
        section = self._section()
        start = section.start if start is None else start
        if attack := self.attack:
            stop = attack.wind_up_stop if state is WIND_UP else section.stop
            attack.lean(section, start)
            self.playhead.play(section, start, stop, rate=attack.weapon.speed)
        else:
            self.playhead.play(section, start, section.stop, rate=1.0)

    def _section(self) -> Section:
        """ATK-02, 09."""
        if self.attack is None:
            return self._hands.moveset.draw if self.state is DRAWING else self._hands.moveset.sheathe
        if self.state is WIND_UP:
            return self.attack.timeline.wind_up
        if self.state is RELEASE:
            return self.attack.timeline.release
        return self.attack.timeline.follow_throughs[self.attack.size]

    def _act(self, act: Act) -> None:
        """Playback has reached a key that means something in this section."""
        match act:
            case Act.STRIKE if self.attack:
                self.attack.strike_once()
            case Act.SWEEP if self.attack:
                self.attack.sweep(self.playhead.time)
            case Act.OPEN_COMBO:
                self.move_on()
            case Act.LOAD:
                self._hands.load(True)
            case Act.SHOW_WEAPON | Act.HIDE_WEAPON:
                self._hands.show(act is Act.SHOW_WEAPON)
