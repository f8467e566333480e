"""What an attack does when it is released and when it strikes. Each is a new object (ATK-38)."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from typing import TYPE_CHECKING

from swordplay.combat.actions.moveset import Delivery, Move, Moveset
from swordplay.combat.actions.timeline import NO_CHARGE, Section
from swordplay.combat.damage import resolve, targeting
from swordplay.combat.damage.targeting import NOBODY, Escape
from swordplay.combat.events import Miss, Reveal, Swish, Use
from swordplay.combat.tuning.settings import between
from swordplay.core.checks import Point

if TYPE_CHECKING:
    from swordplay.combat.combatant import Combatant

_CHEST = 0.7  # of the height


class Attack:
    """What every kind shares. The controller calls `release`, then `strike_once`, and always `end`."""

    def __init__(self, attacker: Combatant, moveset: Moveset, move: Move) -> None:
        self.attacker = attacker
        self.weapon = moveset.weapon  # as it was at the start, whatever is reloaded meanwhile
        self.reach = moveset.reach
        self.move = move
        self.timeline = move.timeline
        self.wanted_charge: float | None = None  # at which to let go; None while input is held
        self.link = 0  # how many attacks of a combo came before
        self.charge = NO_CHARGE
        self.strength: float | None = None
        self.size = 0  # of the follow-through
        self.has_struck = False

    @property
    def wind_up_stop(self) -> float:
        """The clip time at which the wind-up holds, or lets go."""
        if self.wanted_charge is None:
            return self.timeline.wind_up.stop
        return self.timeline.time_of(self.wanted_charge)

    def can_chain_at(self, time: float) -> bool:
        return self.link < len(self.weapon.combo) and self.timeline.can_chain_at(time)

    def recast(self, moveset: Moveset, moves: dict[str, Move]) -> None:
        """Carry on in another character's clips (ATK-17)."""
        self.move = moves.get(self.move.type) or next(iter(moves.values()))
        self.timeline, self.reach = self.move.timeline, moveset.reach

    def release(self, charge: float) -> None:
        """Fix the strength (ATK-05, 06), break invisibility (ATK-10) and swish (ATK-11)."""
        attacker, combat = self.attacker, self.attacker.combat
        settings, now = combat.settings, combat.clock.now
        strength = min(1.0, settings.least_luck + combat.rng.random()) if charge == NO_CHARGE else charge
        self.charge, self.strength = charge, strength
        self.size = bisect_right(settings.follow_sizes, strength)
        if attacker.invisible:
            attacker.invisible = False
            combat.emit(Reveal(now, attacker.owner))
        if self.swishes():
            volume, pitch = between(settings.swish_volume, strength), between(settings.swish_pitch, strength)
            combat.emit(Swish(now, attacker.owner, self.move.type, strength, volume, pitch))
        self.commit()

    def strike_once(self) -> None:
        if not self.has_struck:
            self.has_struck = True
            self.strike()

    def miss(self, escape: Escape) -> None:
        combat, target = self.attacker.combat, escape.target.owner if escape.target else None
        facts = (self.weapon.name, self.move.type, self.strength or 0.0, self.charge)
        combat.emit(Miss(combat.clock.now, self.attacker.owner, *facts, escape.reason, target, escape.by))

    # What each kind adds

    def swishes(self) -> bool:
        return False

    def commit(self) -> None:
        """The attack is released."""

    def sweep(self, time: float) -> None:
        """The blade passes a sample of its path."""

    def strike(self) -> None:
        """Playback reaches the strike key."""

    def lean(self, section: Section, time: float) -> None:
        """`section` starts to play from `time`."""

    def end(self) -> None:
        """The attack is over, finished or not."""


class Blow(Attack):
    """Melee that picks its victim on release and hits it at the strike key (ATK-12)."""

    _chosen: Combatant | Escape = NOBODY

    def swishes(self) -> bool:
        return self.weapon.swish or self.weapon.ranged  # a creature bites, whatever it is given

    def commit(self) -> None:
        self._chosen = targeting.choose_victim(self.attacker, self.reach)

    def strike(self) -> None:
        victim = self._chosen
        if isinstance(victim, Escape):
            self.miss(victim)
        elif not victim.alive:
            self.miss(Escape("dead", victim))
        elif victim.condition.evading:
            self.miss(Escape("dodged", victim))
        elif escape := targeting.out_of_reach(self.attacker, victim, self.reach):
            self.miss(escape)
        else:
            self._land(victim, self._point_on(victim))

    def _land(self, victim: Combatant, point: Point) -> bool:
        bodies = victim.combat.bodies
        return resolve.land(self, victim, point, bodies.bearing(victim.slot, self.attacker.slot))

    def _point_on(self, victim: Combatant) -> Point:
        """On the side that faces the attacker, as near to the height of its chest as the victim's own."""
        bodies = victim.combat.bodies
        from_x, from_y, chest = bodies.point(self.attacker.slot, _CHEST)
        x, y, feet = bodies.point(victim.slot)
        share = bodies.radius.item(victim.slot) / (math.hypot(from_x - x, from_y - y) or math.inf)
        top = feet + _CHEST * bodies.height.item(victim.slot)
        return x + (from_x - x) * share, y + (from_y - y) * share, min(max(chest, feet), top)


class Sweep(Blow):
    """Melee that hits what its blade touches between `min hit` and `hit`, each body once."""

    def commit(self) -> None:
        self._touched: list[Combatant] = []
        self._escape: Escape | None = None
        self._is_live = True

    def sweep(self, time: float) -> None:
        if not self._is_live or self.has_struck:
            return
        attacker, combat, move = self.attacker, self.attacker.combat, self.move
        sample = min(bisect_left(move.sweep_times, time), len(move.sweep_times) - 1)
        surroundings = combat.bodies.grid, combat.bodies.largest_radius, combat.rays
        touched, is_in_wall = combat.contacts.cut(
            *surroundings, attacker.slot, move.blade_path, sample, self.weapon.thickness
        )
        for _, slot, point in touched:
            other = combat.combatants.get(slot)
            if other and other not in self._touched and targeting.may_cleave(attacker, other):
                self._touch(other, point)
        if is_in_wall:
            self._is_live, self._escape = False, self._escape or Escape("hit-level")

    def strike(self) -> None:
        if self._touched:
            return
        expected = targeting.choose_victim(self.attacker, self.reach)
        if not isinstance(expected, Escape):
            expected = Escape("blade-passed", expected)
        self.miss(expected if expected.reason == "behind-wall" else self._escape or expected)

    def end(self) -> None:
        self._is_live = False

    def _touch(self, victim: Combatant, point: Point) -> None:
        if victim.condition.evading:
            self._escape = Escape("dodged", victim)
        elif self._is_live and victim.alive and not targeting.is_behind_wall(self.attacker, victim):
            self._touched.append(victim)
            if not self._land(victim, point) or len(self._touched) >= self.weapon.cleave:
                self._is_live = False


class Shooting(Attack):
    """A bow, a crossbow or a throw (ATK-27, 30)."""

    def swishes(self) -> bool:
        return self.weapon.swish and self.weapon.type == "thrown"

    def strike(self) -> None:
        if self.attacker.hands.spend_round():
            self.attacker.combat.projectiles.launch(self)

    def lean(self, section: Section, time: float) -> None:
        share, slope = section.lean
        share += slope * (time - section.start)
        self.attacker.combat.lean(self.attacker.slot, share, slope * self.weapon.speed)

    def end(self) -> None:
        self.attacker.combat.lean(self.attacker.slot, 0.0, 0.0)


class ToolUse(Attack):
    """ATK-25."""

    def commit(self) -> None:
        attacker, combat = self.attacker, self.attacker.combat
        chosen = targeting.choose_victim(attacker, self.reach)
        target = None if isinstance(chosen, Escape) else chosen.owner
        combat.emit(Use(combat.clock.now, attacker.owner, self.weapon.name, target))


BY_DELIVERY: dict[Delivery, type[Attack]] = {"blow": Blow, "sweep": Sweep, "shot": Shooting, "use": ToolUse}
