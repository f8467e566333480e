"""What a weapon's attack does when it is released and when it strikes."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from typing import Literal

from swordplay.combat import projectiles
from swordplay.combat.actions.attack import Attack
from swordplay.combat.actions.moveset import Delivery, Move, Moveset
from swordplay.combat.actions.timeline import NO_CHARGE, Section
from swordplay.combat.damage import resolve, targeting
from swordplay.combat.damage.targeting import NOBODY, MissCause
from swordplay.combat.events import Miss, Reveal, Shot, Swish, Use
from swordplay.combat.participant import Participant
from swordplay.combat.status import STAGGERING
from swordplay.combat.tuning.settings import between
from swordplay.core.bodies import NO_TEAM, Medium
from swordplay.core.checks import Point
from swordplay.core.units import GRAVITY

_LEVEL_GROUND = 0.15  # metres of rise to its target under which AI swings level


def moves_of(attacker: Participant, moveset: Moveset) -> dict[str, Move]:
    """A creature in water prefers its swimming attacks (ATK-22)."""
    swims = moveset.is_creature and attacker.combat.bodies.medium.item(attacker.slot) == Medium.WATER
    return moveset.swimming_moves if swims else moveset.moves


class OwnedAttack(Attack):
    """What weapons and abilities share: an attacker, a strength, and the report of a miss."""

    __slots__ = ("attacker", "miss_cause")

    def __init__(self, attacker: Participant, moveset: Moveset, move: Move, speed: float) -> None:
        super().__init__(moveset, move, speed)
        self.attacker = attacker
        self.miss_cause: MissCause | None = None  # the best known so far

    @property
    def labels(self) -> tuple[str, str]:
        """What events give as its `weapon` and its `type`."""
        return self.moveset.weapon.name, self.move.type

    def fix_strength(self, charge: float, strength: float) -> None:
        """This also breaks invisibility (ATK-05, 10)."""
        attacker, combat = self.attacker, self.attacker.combat
        self.charge, self.strength = charge, strength
        self.size = bisect_right(combat.weapons.settings.follow_sizes, strength)
        if attacker.invisible:
            attacker.invisible = False
            combat.emit(Reveal(combat.clock.now, attacker.owner))

    def miss(self, cause: MissCause) -> None:
        combat, target = self.attacker.combat, cause.target and cause.target.owner
        facts = (*self.labels, self.strength or 0.0, self.charge)
        combat.emit(Miss(combat.clock.now, self.attacker.owner, *facts, cause.reason, target, cause.by))

    def passes(self, slot: int) -> bool:
        """Its projectile flies through the dead, and through those who dodge."""
        victim = self.attacker.others[slot]
        if not victim.alive:
            return True
        if victim.status.evading:
            self.miss_cause = MissCause("dodged", victim)
        return victim.status.evading

    def expire(self) -> None:
        self.miss(self.miss_cause or NOBODY)


class WeaponAttack(OwnedAttack):
    __slots__ = ()

    def __init__(self, attacker: Participant, moveset: Moveset, move: Move) -> None:
        super().__init__(attacker, moveset, move, moveset.weapon.speed)

    def change_clips(self, moveset: Moveset) -> None:
        moves = moves_of(self.attacker, moveset)
        self.moveset, self.move = moveset, moves.get(self.move.type) or next(iter(moves.values()))

    def release(self, charge: float) -> None:
        """Without a charge, the strength is drawn at random (ATK-06). Then it swishes (ATK-11)."""
        combat = self.attacker.combat
        settings = combat.weapons.settings
        strength = min(1.0, settings.least_luck + combat.rng.random()) if charge == NO_CHARGE else charge
        self.fix_strength(charge, strength)
        if self.swishes():
            volume, pitch = between(settings.swish_volume, strength), between(settings.swish_pitch, strength)
            combat.emit(Swish(combat.clock.now, self.attacker.owner, self.move.type, strength, volume, pitch))
        self.commit()

    def swishes(self) -> bool:
        return False

    def commit(self) -> None:
        """The strength is fixed, and the attack can no longer be held back."""

    def land(
        self, victim: Participant, point: Point, bearing: float, defences: Literal["parry", "block"]
    ) -> bool:
        """Whether it got past the victim's guard."""
        attacker, weapon, attack_type = self.attacker, self.moveset.weapon, self.move.type
        strength = self.strength or 0.0
        amount = between(weapon.damage(attack_type), strength)
        if victim.status.posture is STAGGERING:
            amount *= weapon.riposte
        impact = resolve.Impact(
            attacker, weapon, weapon.name, attack_type, strength, self.charge, point, bearing, defences
        )
        return resolve.deal(victim, amount, weapon.kind, attacker, "auto", impact)


class MeleeAttack(WeaponAttack):
    """It picks its victim on release and hits it at the strike key (ATK-12)."""

    __slots__ = ("_chosen",)

    def __init__(self, attacker: Participant, moveset: Moveset, move: Move) -> None:
        super().__init__(attacker, moveset, move)
        self._chosen: Participant | MissCause = NOBODY

    def swishes(self) -> bool:
        weapon = self.moveset.weapon
        return weapon.swish or weapon.ranged  # a creature bites, whatever it is given

    def commit(self) -> None:
        self._chosen = targeting.choose_victim(self.attacker, self.moveset.reach)

    def strike(self) -> None:
        victim = self._chosen
        if isinstance(victim, MissCause):
            self.miss(victim)
        elif not victim.alive:
            self.miss(MissCause("dead", victim))
        elif victim.status.evading:
            self.miss(MissCause("dodged", victim))
        elif cause := targeting.out_of_reach(self.attacker, victim, self.moveset.reach):
            self.miss(cause)
        else:
            self._land_on(victim, victim.combat.collisions.reach.point_on(victim.slot, self.attacker.slot))

    def _land_on(self, victim: Participant, point: Point) -> bool:
        bearing = victim.combat.collisions.reach.bearing(victim.slot, self.attacker.slot)
        return self.land(victim, point, bearing, "parry")


class SweptAttack(MeleeAttack):
    """It hits what its blade touches between `min hit` and `hit`, each body once."""

    __slots__ = ("_is_live", "_slope", "_touched")

    def __init__(self, attacker: Participant, moveset: Moveset, move: Move) -> None:
        super().__init__(attacker, moveset, move)
        self._touched: tuple[Participant, ...] = ()
        self._is_live = False
        self._slope: float | None = None  # degrees up that the blade takes in place of the aim

    def commit(self) -> None:
        """A player's blade follows the aim. AI aims at the chest, so its blade follows the ground."""
        self._is_live, attacker = True, self.attacker
        if attacker.character.source.first_release:  # its replays were recorded with level blades
            self._slope = 0.0
        elif attacker.targets:
            target, bodies = attacker.targets[0], attacker.combat.bodies
            (x, y, z), (to_x, to_y, to_z) = bodies.point(attacker.slot), bodies.point(target.slot)
            is_level = abs(to_z - z) < _LEVEL_GROUND or not target.alive
            self._slope = (
                0.0 if is_level else math.degrees(math.atan2(to_z - z, math.hypot(to_x - x, to_y - y)))
            )

    def sweep(self, time: float) -> None:
        if not self._is_live or self.has_struck:
            return
        attacker, move = self.attacker, self.move
        pitch = attacker.combat.bodies.pitch.item(attacker.slot) if self._slope is None else self._slope
        sample = bisect_left(move.sweep_times, time, 0, len(move.sweep_times) - 1)
        touched, is_in_wall = attacker.combat.collisions.cut(
            attacker.slot, move.blade_samples[sample], self.moveset.weapon.thickness, pitch
        )
        # All are looked up first, since a hook may give the slot of one to somebody else.
        for other, point in [(attacker.others[slot], point) for _, slot, point in touched] if touched else ():
            if self._is_live and other not in self._touched and targeting.may_cleave(attacker, other):
                self._touch(other, point)
        if is_in_wall:
            self._is_live, self.miss_cause = False, self.miss_cause or MissCause("hit-level")

    def strike(self) -> None:
        if self._touched:
            return
        expected = targeting.choose_victim(self.attacker, self.moveset.reach)
        if not isinstance(expected, MissCause):
            expected = MissCause("blade-passed", expected)
        self.miss(expected if expected.reason == "behind-wall" else self.miss_cause or expected)

    def end(self) -> None:
        self._is_live = False

    def _touch(self, victim: Participant, point: Point) -> None:
        if victim.status.evading:
            self.miss_cause = MissCause("dodged", victim)
        elif victim.alive and not targeting.is_behind_wall(self.attacker, victim):
            self._touched += (victim,)
            if not self._land_on(victim, point) or len(self._touched) >= self.moveset.weapon.cleave:
                self._is_live = False


class RangedAttack(WeaponAttack):
    """A bow, a crossbow or a throw (ATK-27, 30)."""

    __slots__ = ()

    @property
    def _model(self) -> str:
        return self.weapon.projectile or self.weapon.model or "arrow"

    def swishes(self) -> bool:
        return self.weapon.swish and self.weapon.type == "thrown"

    def enter(self, section: Section, time: float, rate: float) -> None:
        share, slope = section.aim_share
        share += slope * (time - section.start)
        self.attacker.combat.set_aim_share(self.attacker.slot, share, slope * rate)

    def strike(self) -> None:
        attacker, combat, weapon = self.attacker, self.attacker.combat, self.moveset.weapon
        if not attacker.equipment.spend_round():
            return
        bodies, slot, strength = combat.bodies, attacker.slot, self.strength or 0.0
        aim = bodies.heading.item(slot), bodies.pitch.item(slot), between(weapon.projectile_speed, strength)
        launch = projectiles.aimed(bodies, slot, self.move.hand, *aim)
        spared = NO_TEAM if combat.weapons.settings.friendly_fire else attacker.team
        combat.emit(
            Shot(combat.clock.now, attacker.owner, weapon.name, strength, launch.hand, launch.velocity)
        )
        combat.projectiles.launch(self, self._model, launch, GRAVITY, spared)

    def end(self) -> None:
        self.attacker.combat.set_aim_share(self.attacker.slot, 0.0, 0.0)

    def hit_body(self, slot: int, point: Point, velocity: Point) -> None:
        victim = self.attacker.others[slot]
        self.land(victim, point, targeting.bearing_of(victim, velocity[0], velocity[1]), "block")

    def hit_level(self, point: Point, velocity: Point) -> None:
        combat = self.attacker.combat
        combat.projectiles.stick(self._model, point, velocity, combat.weapons.settings.stuck_time)
        self.miss(self.miss_cause or MissCause("hit-level"))


class ToolUse(WeaponAttack):
    """It takes effect once, on release, and never strikes (ATK-25)."""

    __slots__ = ()

    def commit(self) -> None:
        attacker, combat = self.attacker, self.attacker.combat
        chosen = targeting.choose_victim(attacker, self.moveset.reach)
        target = None if isinstance(chosen, MissCause) else chosen.owner
        combat.emit(Use(combat.clock.now, attacker.owner, self.weapon.name, target))


BY_DELIVERY: dict[Delivery, type[WeaponAttack]] = {
    "blow": MeleeAttack,
    "sweep": SweptAttack,
    "shot": RangedAttack,
    "use": ToolUse,
}
