"""Frame data, measured by running the real controller against a target that stands still."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import NamedTuple

from swordplay.character.character import Character
from swordplay.combat.actions.timeline import NO_CHARGE
from swordplay.combat.tuning.abilities import Ability, Effect
from swordplay.combat.tuning.table import WeaponTable
from swordplay.core.units import GRAVITY
from swordplay.world.world import World

_STEP = 0.1  # seconds; events have exact times at any step size
_LUCKY_SWINGS = 24  # to average, where strength is drawn at random
_ENDLESS_HEALTH = 1e15
_STRIKES = ("shot", "hit", "miss", "use", "ability")
_FARTHEST_SWEEP, _HALVINGS = 8.0, 9  # metres, and how often to halve them in search of a blade's reach


class Swing(NamedTuple):
    """Seconds from the press, and the damage done."""

    wind_up: float
    hit: float | None  # when the blow lands or the shot leaves; None if the clip has no strike
    ready: float
    damage: float

    def repeated(self, effects: list[Effect], cooldown: float, health: float) -> tuple[float, float]:
        """The damage a second, and the seconds to kill, when it is made as often as it can be."""
        period = max(self.ready, cooldown, 1 / 60)  # nobody presses faster
        lasting = sum(each.damage_per_second * min(each.duration, period * each.stacks) for each in effects)
        damage = self.damage + lasting
        if self.hit is None or damage < health * 1e-9:
            return 0.0, math.inf
        whole_periods = math.ceil(health / damage - 1e-9) - 1
        left = health - whole_periods * damage - self.damage
        burning = left / lasting * period if lasting and left > 0 else 0.0
        return damage / period, whole_periods * period + self.hit + burning


@dataclass(frozen=True)
class FrameData:
    """One attack of one weapon, or an ability with its delivery as the `type`.

    The rates are for whichever of `tap` and `full` does better.
    """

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
    measurer = _Measurer(character, table)
    for weapon in weapons:
        for attack_type in measurer.take_up(weapon):
            swings = measurer.tap_and_full(attack_type)
            rates = _best_rates(swings, table.effects_named(table[weapon].effects), 0.0, character.health)
            yield FrameData(weapon, attack_type, measurer.reach(attack_type), *swings, *rates)


def measure_abilities(character: Character, table: WeaponTable, names: Iterable[str]) -> Iterator[FrameData]:
    measurer = _Measurer(character, table)
    for ability in map(table.ability, names):
        swings = measurer.cast(ability, held=False), measurer.cast(ability, held=True)
        is_for_others = ability.delivery != "self" or ability.radius > 0
        effects = table.effects_named(ability.effects) if is_for_others else []
        rates = _best_rates(swings, effects, ability.cooldown, character.health)
        yield FrameData(ability.name, ability.delivery, ability.reach, *swings, *rates)


def _best_rates(
    swings: Iterable[Swing], effects: list[Effect], cooldown: float, health: float
) -> tuple[float, float]:
    rates, times = zip(*(swing.repeated(effects, cooldown, health) for swing in swings), strict=True)
    return max(rates), min(times)


class _Measurer:
    def __init__(self, character: Character, table: WeaponTable) -> None:
        self._world = World(weapons=_plain(table))
        self._world.add_hook("damage", lambda damage: setattr(damage, "reaction", None))
        self._hero = self._world.spawn(character, (0, 0, 0), weapon="fists")
        self._target = self._world.spawn(character, (0, 0, 0), weapon="fists", heading=180)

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

    def cast(self, ability: Ability, *, held: bool) -> Swing:
        self._hero.components.combatant.cooldowns.clear()
        use = partial(
            self._hero.use, ability, None if ability.delivery == "self" else self._target, hold=True
        )
        return self._play(use, min(ability.reach / 4, 0.5), held)[0]

    def _swing(self, attack_type: str, gap: float, *, held: bool) -> tuple[Swing, float]:
        return self._play(partial(self._hero.begin_attack, attack_type), gap, held)

    def _play(self, begin: Callable[[], object], gap: float, held: bool) -> tuple[Swing, float]:
        """One attack, and its charge."""
        world, hero, combatant = self._world, self._hero, self._hero.components.combatant
        hero.pos, self._target.pos = (0, 0, 0), (0, 2 * hero.radius + gap, 0)
        hero.health = self._target.health = _ENDLESS_HEALTH
        start = world.time
        hero.invisible = True  # so that every kind of attack reports the moment of its release (ATK-10)
        begin()
        charge = hero.charge if combatant.attacking else NO_CHARGE  # with no clip, it may be over
        combatant.controller.let_go(float(held))
        events = world.step(_STEP)
        while not hero.ready or world.simulation.combat.projectiles.in_flight:
            events += world.step(_STEP)
        wind_up = next((event.time - start for event in events if event.kind == "reveal"), 0.0)
        strikes = (event.time - start for event in events if event.kind in _STRIKES)
        damage = sum(event.amount for event in events if event.kind == "damage" and event.victim is not hero)
        ready = max(0.0, combatant.ready_since - start)
        return Swing(wind_up, next(strikes, None), ready, damage), charge


def _plain(table: WeaponTable) -> WeaponTable:
    """Without effects and knockback, which would carry over from one measurement to the next."""
    plain = {"effects": (), "knockback": (0.0, 0.0)}
    weapons = {name: each.model_copy(update=plain) for name, each in table.items()}
    abilities = {name: each.model_copy(update=plain) for name, each in table.abilities.items()}
    return WeaponTable(weapons, abilities, {}, table.settings)
