"""The attack controller: when a fighter draws, winds up, strikes and recovers.

    SHEATHED -> DRAWING -> READY -> WIND_UP -> RELEASE -> FOLLOW_THROUGH -> READY
        ^                    |
        +---- SHEATHING <----+

It only keeps time. `timeline` says where the sections lie and `attacks` what a strike does.
Every action starts in `move_on` and, however it ends, leaves through `_end`.
"""

from __future__ import annotations

import math
from enum import StrEnum
from typing import TYPE_CHECKING

from swordplay.combat.playhead import Playhead
from swordplay.combat.timeline import Act, Section, Window

if TYPE_CHECKING:
    from swordplay.combat.attacks import Attack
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

_SHORTEST_REPEAT = 1 / 60  # seconds: held input must not repeat an attack that takes no time


class Controller:
    def __init__(self, fighter: Combatant) -> None:
        self.state = READY
        self.attack: Attack | None = None
        self.ready_since = fighter.combat.clock.now
        self.playhead = Playhead(
            fighter.combat.clock, fighter.combat.emit, fighter.owner, fighter.performer, self._act
        )
        self._fighter = fighter
        self._hands = fighter.hands
        self._condition = fighter.condition
        self._clock = fighter.combat.clock
        self._wants_drawn = True
        self._input_held = False
        self._input_type: str | None = None
        self._buffered_until = -math.inf

    @property
    def ready(self) -> bool:
        """ATK-03."""
        return self.state is READY and not self._condition.hindered

    @property
    def charge(self) -> float | None:
        """ATK-05, 06."""
        if self.attack is None:
            return None
        if self.state is WIND_UP:
            return self.attack.move.timeline.charge_at(self.playhead.time)
        return self.attack.charge

    @property
    def can_cancel(self) -> bool:
        """Whether a dodge may cut in: always, unless the attack's clip marks when."""
        windows = self.attack.move.timeline.cancel_windows if self.attack else ()
        return not windows or self._is_within(windows)

    # Orders

    def press(self, attack_type: str | None) -> None:
        self._input_type = attack_type
        if not self._input_held:
            self._input_held = True
            if buffer := self._hands.weapon.buffer:
                self._buffered_until = self._clock.now + buffer
            self.move_on()

    def let_go(self) -> None:
        self._input_held = False
        if self.state is WIND_UP and self.attack is not None and self.attack.wanted_charge != 0:
            self.attack.wanted_charge = 0.0
            self.playhead.play_on(self.attack.move.timeline.time_of(0.0), self._release)

    def perform(self, attack: Attack, charge: float) -> None:
        """Wind up, and let go at `charge` (AI-03). The fighter must be ready."""
        attack.wanted_charge = charge
        self._wind_up(attack)

    def want_drawn(self, drawn: bool) -> None:
        """Draw or sheathe, as soon as nothing prevents it (ATK-34, 36)."""
        self._wants_drawn = drawn
        if self._should_sheathe():
            self.abandon_wind_up()
        self.move_on()

    def abandon_wind_up(self) -> None:
        if self.state is WIND_UP:
            self.drop_input()
            self._hands.load(False)
            self._end(READY)

    def drop_input(self) -> None:
        self._input_held = False
        self._buffered_until = -math.inf

    def interrupt(self) -> None:
        """Cancel any action, and leave a weapon that was in use visible and usable (ATK-31)."""
        if self.state is DRAWING or self.state is SHEATHING:
            self.force_ready()
        elif self.attack is not None:
            self._end(READY)

    def force_ready(self) -> None:
        """ATK-35."""
        self._wants_drawn, self._hands.next_weapon = True, None
        self._hands.show(True)
        self._end(READY)

    def resume_in_new_clips(self) -> None:
        """Go on from the same fraction of the same section, by the keys of other clips (ATK-17)."""
        if (old := self.playhead.section) is not None:
            progress = old.progress(self.playhead.time)
            self.playhead.stop()
            self._play(self._section().time_at(progress))

    def move_on(self) -> None:
        """Start whatever is waiting, if it can start now."""
        if self._condition.hindered and self.attack is None:
            return
        if self.state is SHEATHED and self._wants_drawn:
            self._hands.take_next()
            self._enter(DRAWING)
        elif self.state is READY and self._should_sheathe():
            self._hands.load(False)
            self._enter(SHEATHING)
        elif self.state is READY and self._is_asked_to_attack():
            self._answer_input(self._input_type, link=0)
        elif self.state is FOLLOW_THROUGH and self._is_asked_to_attack():
            self._chain()

    # The way through an attack

    def _answer_input(self, attack_type: str | None, link: int) -> None:
        attack = self._fighter.plan_attack(attack_type)
        attack.link = link
        attack.wanted_charge = None if self._input_held else 0.0
        self._buffered_until = -math.inf
        timeline = attack.move.timeline
        if timeline.automatic:
            whole = timeline.follow_throughs[0]
            if attack.move.delivery == "use" or whole.stop - whole.start < _SHORTEST_REPEAT:
                self._input_held = False
        self._wind_up(attack)

    def _wind_up(self, attack: Attack) -> None:
        self.attack = attack
        if attack.move.timeline.automatic:
            attack.wanted_charge = 0.0  # ATK-23
        self._enter(WIND_UP)

    def _release(self) -> None:
        assert self.attack is not None
        timeline = self.attack.move.timeline
        charge = timeline.charge_at(self.playhead.time)
        self.attack.release(charge)
        self.state = RELEASE
        self._play(timeline.release_start(charge))

    def _follow_through(self) -> None:
        self._enter(FOLLOW_THROUGH)

    def _chain(self) -> None:
        """Cut the follow-through short for the combo's next attack, if its window is open."""
        assert self.attack is not None
        combo, link = self.attack.weapon.combo, self.attack.link
        is_open = self._is_within(self.attack.move.timeline.combo_windows)
        if is_open and link < len(combo) and not self._should_sheathe():
            self._end(READY)
            self._answer_input(self._input_type or combo[link], link + 1)

    def _finish(self) -> None:
        self._end(SHEATHED if self.state is SHEATHING else READY)
        self.move_on()

    def _end(self, state: State) -> None:
        """The one way out of every action. Nothing of an attack outlives it (ATK-13, 38)."""
        attack, self.attack = self.attack, None
        self.state, self.ready_since = state, self._clock.now
        self.playhead.stop()
        if attack is not None:
            attack.end()
            self._condition.end_recoil()  # ATK-33
        if state is READY:
            self._hands.come_to_rest()

    # Playing a state's section

    def _enter(self, state: State) -> None:
        self.state = state
        self._play(self._section().start)

    def _section(self) -> Section:
        """ATK-02, 09."""
        if self.attack is None:
            return self._hands.moveset.draw if self.state is DRAWING else self._hands.moveset.sheathe
        timeline = self.attack.move.timeline
        if self.state is WIND_UP:
            return timeline.wind_up
        return timeline.release if self.state is RELEASE else timeline.follow_throughs[self.attack.size]

    def _play(self, start: float) -> None:
        section, attack = self._section(), self.attack
        if attack is None:
            self.playhead.play(section, start, section.stop, 1.0, self._finish)
            return
        attack.lean(self.state, section, start)
        if self.state is not WIND_UP:
            until, then = section.stop, self._follow_through if self.state is RELEASE else self._finish
        elif attack.wanted_charge is None:
            until, then = section.stop, None  # ATK-04
        else:
            until, then = attack.move.timeline.time_of(attack.wanted_charge), self._release
        self.playhead.play(section, start, until, attack.weapon.speed, then)

    def _act(self, act: Act) -> None:
        if self.attack is None:
            self._hands.show(act is Act.SHOW_WEAPON)
        elif act is Act.STRIKE:
            self.attack.strike_once()
        elif act is Act.SWEEP:
            self.attack.sweep(self.playhead.time)
        elif act is Act.LOAD:
            self._hands.load(True)
        elif act is Act.OPEN_COMBO:
            self.move_on()

    def _is_within(self, windows: tuple[Window, ...]) -> bool:
        time = self.playhead.time
        return any(opens <= time <= closes for opens, closes in windows)

    def _should_sheathe(self) -> bool:
        return not self._wants_drawn or self._hands.next_weapon is not None

    def _is_asked_to_attack(self) -> bool:
        """Without ammunition, input goes unanswered (ATK-28)."""
        return (self._input_held or self._clock.now <= self._buffered_until) and self._hands.rounds != 0
