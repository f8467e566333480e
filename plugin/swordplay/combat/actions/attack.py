"""One use of a weapon or an ability, as the controller sees it. Each is a new object (ATK-38)."""

from swordplay.combat.actions.moveset import Move, Moveset
from swordplay.combat.actions.timeline import NO_CHARGE, Section, Timeline
from swordplay.combat.tuning.abilities import Ability
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core.state import State


class Attack(State):
    """The controller calls `release`, then `strike_once`, and always `end`. Each kind fills in the rest."""

    __slots__ = (
        "charge", "combo_index", "has_struck", "move", "moveset", "size", "speed", "strength",
        "wanted_charge", "whole_body",
    )  # fmt: skip

    ability: Ability | None = None  # that it is a use of

    def __init__(self, moveset: Moveset, move: Move, speed: float) -> None:
        self.moveset = moveset  # as it was at the start, whatever is reloaded meanwhile
        self.move = move
        self.speed = speed  # of playback, before the fighter's multipliers
        self.wanted_charge: float | None = None  # at which to let go; None while input is held
        self.combo_index = 0  # how many attacks of a combo came before
        self.charge = NO_CHARGE
        self.strength: float | None = None
        self.whole_body = False  # whether its clip takes the legs too
        self.size = 0  # of the follow-through
        self.has_struck = False

    @property
    def weapon(self) -> Weapon:
        return self.moveset.weapon

    @property
    def timeline(self) -> Timeline:
        return self.move.timeline

    @property
    def has_combo_left(self) -> bool:
        return self.combo_index < len(self.moveset.weapon.combo) and bool(self.move.timeline.combo_windows)

    def wind_up_stop(self) -> float:
        """The clip time at which the wind-up holds, or lets go."""
        if self.wanted_charge is None:
            return self.move.timeline.wind_up.stop
        return self.move.timeline.time_of(self.wanted_charge)

    def let_go(self, charge: float) -> None:
        self.wanted_charge = charge

    def strike_once(self) -> None:
        if not self.has_struck:
            self.has_struck = True
            self.strike()

    def change_clips(self, moveset: Moveset) -> None:
        """Carry on in another character's clips (ATK-17)."""
        raise NotImplementedError

    def release(self, charge: float) -> None:
        """The wind-up is over."""
        raise NotImplementedError

    def enter(self, section: Section, time: float, rate: float) -> None:
        """`section` plays on from the clip time `time`."""

    def sweep(self, time: float) -> None:
        """The blade passes a sample of its path."""

    def strike(self) -> None:
        """Playback reaches the strike key."""

    def end(self) -> None:
        """The attack is over, finished or not."""
