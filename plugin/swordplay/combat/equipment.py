"""What a fighter holds: the weapon, whether it shows, and its ammunition."""

from typing import NamedTuple

from swordplay.combat.actions.moveset import MoveCache, Moveset
from swordplay.combat.context import Host
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core.state import State


class Held(NamedTuple):
    """What to draw."""

    weapon: Weapon | None
    shield: bool
    projectile: str | None  # the name of a model


class Equipment(State):
    __slots__ = ("_host", "_loaded", "_run_dry", "moveset", "next_weapon", "quivers", "visible")

    def __init__(self, host: Host, weapon: Weapon) -> None:
        self.next_weapon: Weapon | None = None  # to take up at the next draw
        self.quivers: dict[str, int | None] = {}  # rounds, by kind of ammunition
        self._host = host
        self._run_dry: Weapon | None = None  # what it gave up for want of ammunition
        self.visible = True
        self._adopt(weapon)
        self._loaded = self._stays_loaded and self.rounds != 0

    @property
    def weapon(self) -> Weapon:
        return self.moveset.weapon

    @property
    def held(self) -> Held:
        weapon = self.weapon
        shows = self.visible and (self._loaded or not self._is_thrown)
        in_hand = weapon.projectile if self.visible and self._loaded and not self._is_thrown else None
        return Held(weapon if shows else None, self.moveset.has_shield, in_hand)

    @property
    def rounds(self) -> int | None:
        """None is an endless supply, or a weapon that needs none."""
        return self.quivers.get(_ammunition_of(self.weapon)) if self.moveset.ranged else None

    @rounds.setter
    def rounds(self, rounds: int | None) -> None:
        if self.moveset.ranged:
            self.quivers[_ammunition_of(self.weapon)] = rounds
            self.load(self._loaded)

    def take(self, weapon: str | Weapon) -> None:
        old, was_dry = self.weapon, self.rounds == 0
        self._adopt(weapon)
        self._run_dry = old if was_dry and self.weapon.type == "fists" else None
        self._loaded = self._stays_loaded and self.rounds != 0 and (self.visible or self._is_thrown)
        self._host.look_changed()

    def refresh(self, weapon: Weapon) -> None:
        """Take new numbers or new clips for the weapon in hand, and keep it loaded if it is."""
        self._adopt(weapon)
        self._loaded = self._loaded and self.moveset.ranged
        self._host.look_changed()

    def take_next(self) -> None:
        weapon, self.next_weapon = self.next_weapon, None
        if weapon is not None:
            self.take(weapon)

    def restock(self) -> None:
        self.quivers.clear()
        self.take(self._run_dry or self.weapon)

    def show(self, visible: bool) -> None:
        if visible != self.visible:
            self.visible = visible
            self._host.look_changed()

    def load(self, loaded: bool) -> None:
        loaded = loaded and self.rounds != 0
        if loaded != self._loaded:
            self._loaded = loaded
            self._host.look_changed()

    def put_round_away(self) -> None:
        """A thrown weapon is its own round, and goes when it is hidden."""
        self.load(self._loaded and self._is_thrown)

    def spend_round(self) -> bool:
        """Whether there was one to spend."""
        rounds = self.rounds
        if rounds:
            self.quivers[_ammunition_of(self.weapon)] = rounds - 1
        self.load(False)
        return rounds != 0

    def come_to_rest(self) -> None:
        """After an action: a crossbow loads (ATK-26), and the last knife leaves fists (ATK-29)."""
        if not self._stays_loaded:
            return
        if self._is_thrown and self.rounds == 0:
            self.take("fists")
        else:
            self.load(True)

    def moveset_for(self, weapon: str | Weapon) -> Moveset:
        table = self._host.combat.weapons
        found = table.find(weapon) if isinstance(weapon, str) else weapon
        return MoveCache.of(self._host.character).moveset(found, table.settings.least_reach)

    def _adopt(self, weapon: str | Weapon) -> None:
        self.moveset = self.moveset_for(weapon)
        self._host.summary.show_moveset(self.moveset)
        if self.moveset.ranged:
            self.quivers.setdefault(_ammunition_of(self.weapon), self.weapon.ammunition)

    @property
    def _is_thrown(self) -> bool:
        return self.moveset.weapon.type == "thrown"

    @property
    def _stays_loaded(self) -> bool:
        return self.moveset.weapon.type in ("crossbow", "thrown")


def _ammunition_of(weapon: Weapon) -> str:
    return weapon.projectile or weapon.name
