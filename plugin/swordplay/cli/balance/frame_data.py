"""Frame data, measured by running the real controller against a target that stands still."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from swordplay.character.character import Character
from swordplay.combat.actions.timeline import NO_CHARGE
from swordplay.combat.damage.record import Outcome
from swordplay.combat.tuning.table import WeaponTable
from swordplay.core.units import GRAVITY
from swordplay.world.world import World

_STEP = 0.1  # seconds; events have exact times at any step size
_LUCKY_SWINGS = 24  # to average, where strength is drawn at random
_ENDLESS_HEALTH = 1e15
_FARTHEST_SWEEP, _HALVINGS = 8.0, 9  # metres, and how often to halve them in search of a blade's reach


class Swing(NamedTuple):
    """Seconds from the press, and the damage done."""

    wind_up: float
    hit: float | None  # when the blow lands or the shot leaves; None if the clip has no strike
    ready: float
    damage: float

    @property
    def damage_rate(self) -> float:
        return self.damage / max(self.ready, 1 / 60)  # nobody presses faster

    def time_to_kill(self, health: float) -> float:
        if self.hit is None or self.damage < health * 1e-9:
            return math.inf
        return (math.ceil(health / self.damage - 1e-9) - 1) * self.ready + self.hit


@dataclass(frozen=True)
class FrameData:
    """One attack of one weapon. The rates are for whichever of `tap` and `full` does better."""

    weapon: str
    type: str
    reach: float
    tap: Swing
    full: Swing
    damage_rate: float
    time_to_kill: float  # of the same character, at full health

    @property
    def recovery(self) -> float:
        return self.full.ready - (self.full.hit or self.full.wind_up)


def measure(character: Character, table: WeaponTable, weapons: Iterable[str]) -> Iterator[FrameData]:
    yard = _Yard(character, table)
    for weapon in weapons:
        for attack_type in yard.take_up(weapon):
            tap, full = yard.tap_and_full(attack_type)
            damage_rate = max(tap.damage_rate, full.damage_rate)
            time_to_kill = min(tap.time_to_kill(character.health), full.time_to_kill(character.health))
            yield FrameData(
                weapon, attack_type, yard.reach(attack_type), tap, full, damage_rate, time_to_kill
            )


class _Yard:
    def __init__(self, character: Character, table: WeaponTable) -> None:
        self._world = World(weapons=table)
        self._world.set_resolver(lambda hit: Outcome(hit.damage, "none"))
        self._hero = self._world.spawn(character, (0, 0, 0), weapon="fists")
        self._target = self._world.spawn(character, (0, 0, 0), weapon="fists", heading=180)
        self._target.health = _ENDLESS_HEALTH

    def take_up(self, weapon: str) -> list[str]:
        """Returns its types of attack."""
        self._hero.equip(weapon)
        self._hero.ammunition = None
        return list(self._hero.components.combatant.equipment.moveset.moves)

    def tap_and_full(self, attack_type: str) -> tuple[Swing, Swing]:
        gap = min(self._hero.reach / 2, 0.5)
        tap, charge = self._swing(attack_type, gap, held=False)
        if charge != NO_CHARGE:
            return tap, self._swing(attack_type, gap, held=True)[0]
        swings = [self._swing(attack_type, gap, held=False)[0] for _ in range(_LUCKY_SWINGS)]
        usual = Swing(tap.wind_up, tap.hit, fmean(s.ready for s in swings), fmean(s.damage for s in swings))
        return usual, usual

    def reach(self, attack_type: str) -> float:
        """The widest gap that it crosses. A shot may fall short of `reach`; a swept blade ignores it."""
        if (combatant := self._hero.components.combatant).ranged:
            return min(combatant.reach, combatant.projectile_speed(1.0) ** 2 / GRAVITY)  # loosed at 45°
        if not self._hero.weapon.swept:
            return self._hero.reach
        crossed, missed = 0.0, _FARTHEST_SWEEP
        for _ in range(_HALVINGS):
            gap = (crossed + missed) / 2
            lands = self._swing(attack_type, gap, held=False)[0].damage > 0
            crossed, missed = (gap, missed) if lands else (crossed, gap)
        return crossed

    def _swing(self, attack_type: str, gap: float, *, held: bool) -> tuple[Swing, float]:
        """One attack, and its charge."""
        world, hero = self._world, self._hero
        hero.pos, self._target.pos = (0, 0, 0), (0, 2 * hero.radius + gap, 0)
        start = world.time
        hero.invisible = True  # so that every kind of attack reports the moment of its release (ATK-10)
        hero.begin_attack(attack_type)
        charge = (
            hero.charge if hero.components.combatant.attacking else NO_CHARGE
        )  # with no clip, it may be over
        hero.components.combatant.controller.let_go(float(held))
        events = world.step(_STEP)
        while not hero.ready or world.simulation.combat.projectiles.in_flight:
            events += world.step(_STEP)
        wind_up = next(event.time - start for event in events if event.kind == "reveal")
        strikes = (event.time - start for event in events if event.kind in ("shot", "hit", "miss", "use"))
        damage = sum(event.damage for event in events if event.kind == "hit")
        ready = max(0.0, hero.components.combatant.ready_since - start)
        return Swing(wind_up, next(strikes, None), ready, damage), charge
