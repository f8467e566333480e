"""What a fighter holds: the weapon, whether it shows, and its ammunition."""

from collections.abc import Callable
from typing import NamedTuple

from swordplay.combat.actions.moveset import Moveset
from swordplay.combat.tuning.weapons import Weapon


class Held(NamedTuple):
    """What to draw."""

    weapon: Weapon | None
    shield: bool
    projectile: str | None  # the name of a model


class Hands:
    def __init__(
        self, weapon: Weapon, moveset_for: Callable[[str | Weapon], Moveset], changed: Callable[[], None]
    ) -> None:
        self.next_weapon: Weapon | None = None  # to take up at the next draw
        self._moveset_for = moveset_for
        self._changed = changed
        self._rounds: dict[str, int | None] = {}  # by kind of ammunition
        self._run_dry: Weapon | None = None  # what it gave up for want of ammunition
        self.visible = True
        self._adopt(weapon)
        self._loaded = self._stays_loaded and self.rounds != 0

    @property
    def held(self) -> Held:
        weapon = self.weapon
        shows = self.visible and (self._loaded or not self._is_thrown)
        in_hand = weapon.projectile if self.visible and self._loaded and not self._is_thrown else None
        return Held(weapon if shows else None, self.has_shield, in_hand)

    @property
    def rounds(self) -> int | None:
        """None is an endless supply, or a weapon that needs none."""
        return self._rounds.get(_ammunition_of(self.weapon)) if self.moveset.ranged else None

    @rounds.setter
    def rounds(self, rounds: int | None) -> None:
        if self.moveset.ranged:
            self._rounds[_ammunition_of(self.weapon)] = rounds
            self.load(self._loaded)

    def take(self, weapon: str | Weapon) -> None:
        old, was_dry = self.weapon, self.rounds == 0
        self._adopt(weapon)
        self._run_dry = old if was_dry and self.weapon.type == "fists" else None
        self._loaded = self._stays_loaded and self.rounds != 0 and (self.visible or self._is_thrown)
        self._changed()

    def refresh(self, weapon: Weapon) -> None:
        """Take new numbers or new clips for the weapon in hand, and keep it loaded if it is."""
        self._adopt(weapon)
        self._loaded = self._loaded and self.moveset.ranged
        self._changed()

    def take_next(self) -> None:
        weapon, self.next_weapon = self.next_weapon, None
        if weapon is not None:
            self.take(weapon)

    def restock(self) -> None:
        self._rounds.clear()
        self.take(self._run_dry or self.weapon)

    def show(self, visible: bool) -> None:
        if visible != self.visible:
            self.visible = visible
            self._changed()

    def load(self, loaded: bool) -> None:
        loaded = loaded and self.rounds != 0
        if loaded != self._loaded:
            self._loaded = loaded
            self._changed()

    def put_round_away(self) -> None:
        """A thrown weapon is its own round, and goes when it is hidden."""
        self.load(self._loaded and self._is_thrown)

    def spend_round(self) -> bool:
        """Whether there was one to spend."""
        rounds = self.rounds
        if rounds:
            self._rounds[_ammunition_of(self.weapon)] = rounds - 1
        self.load(False)
        return rounds != 0

    def come_to_rest(self) -> None:
        """After an action: a crossbow loads (ATK-26), and the last knife leaves fists (ATK-29)."""
        if self._is_thrown and self.rounds == 0:
            self.take("fists")
        elif self._stays_loaded:
            self.load(True)

    def _adopt(self, weapon: str | Weapon) -> None:
        self.moveset = self._moveset_for(weapon)
        self.weapon = self.moveset.weapon
        self.has_shield = self.weapon.has_shield and not self.moveset.is_creature
        if self.moveset.ranged:
            self._rounds.setdefault(_ammunition_of(self.weapon), self.weapon.ammunition)
        self._is_thrown = self.weapon.type == "thrown"
        self._stays_loaded = self.weapon.type in ("crossbow", "thrown")


def _ammunition_of(weapon: Weapon) -> str:
    return weapon.projectile or weapon.name
