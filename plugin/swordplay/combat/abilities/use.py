"""One use of an ability. It runs on the attack controller, and takes effect at its clip's marker (FX-02)."""

from __future__ import annotations

import math

from swordplay.combat import projectiles
from swordplay.combat.abilities import aiming
from swordplay.combat.abilities.aiming import Target
from swordplay.combat.actions.moveset import Moveset
from swordplay.combat.actions.timeline import NO_CHARGE, Section
from swordplay.combat.actions.weapon_attacks import OwnedAttack
from swordplay.combat.damage import areas, resolve, targeting
from swordplay.combat.damage.areas import Area
from swordplay.combat.damage.targeting import MissCause
from swordplay.combat.events import AbilityUsed, Blast
from swordplay.combat.participant import Participant
from swordplay.combat.tuning.abilities import Ability
from swordplay.combat.tuning.settings import between
from swordplay.core.bodies import NO_TEAM
from swordplay.core.checks import Point
from swordplay.core.modifiers import NEUTRAL, Modifier

_ROOTED = Modifier(locks_move=True)


class AbilityUse(OwnedAttack):
    __slots__ = ("_air_burst", "_fixed_area", "_team", "ability", "target")

    def __init__(self, caster: Participant, ability: Ability, target: Target, hold: bool) -> None:
        moveset = caster.equipment.moveset
        super().__init__(caster, moveset, moveset.cache.ability(ability.clip), ability.clip_speed)
        self.ability: Ability = ability  # as it was at the start, whatever is reloaded meanwhile
        self.target = target
        self.whole_body = ability.whole_body
        self.wanted_charge = None if hold else 1.0
        self._team = caster.team  # kept, since a projectile may outlast its caster
        self._fixed_area: Area | None = None
        self._air_burst: tuple[Point, Point] | None = None  # its projectile's last position and velocity

    @property
    def labels(self) -> tuple[str, str]:
        return self.ability.name, self.ability.delivery

    def area(self) -> Area | None:
        """Where an area or a cone will fall. An aimed one is fixed on release, leaving time to escape."""
        if self.ability.delivery not in ("area", "cone"):
            return None
        fixed = self._fixed_area
        if fixed and self.ability.delivery == "area":
            return fixed
        area = aiming.area_of(self.attacker, self.ability, self.present_target())
        return area._replace(heading=fixed.heading) if fixed else area  # a cone goes with its caster

    def would_reach(self) -> list[Participant]:
        """Whom it would touch if it took effect now, friends included."""
        caster, ability = self.attacker, self.ability
        if area := self.area():
            return [other for other, _ in areas.reached(area, caster)]
        victim = caster if ability.delivery == "self" else aiming.chosen(caster, ability, self.target)
        if isinstance(victim, MissCause):
            return []
        area = Area(aiming.point_of(victim, aiming.MIDDLE), ability.radius)
        return [other for other, _ in areas.reached(area, caster)] if ability.radius else [victim]

    # What the controller calls

    def wind_up_stop(self) -> float:
        return self.timeline.wind_up.stop if self.wanted_charge == 1 else super().wind_up_stop()

    def let_go(self, charge: float) -> None:
        if self.wanted_charge is None:  # the attack input does not cut short one that was never held
            self.wanted_charge = charge

    def change_clips(self, moveset: Moveset) -> None:
        self.moveset, self.move = moveset, moveset.cache.ability(self.ability.clip)

    def enter(self, section: Section, time: float, rate: float) -> None:
        if self.whole_body:
            self.attacker.status.modify("ability", _ROOTED)

    def release(self, charge: float) -> None:
        self.fix_strength(charge, 1.0 if charge == NO_CHARGE else charge)
        if self.target and (self.ability.range or self.ability.delivery == "cone"):
            self._fixed_area = self.area()

    def strike(self) -> None:
        caster, combat, ability = self.attacker, self.attacker.combat, self.ability
        target, hand = self.present_target(), self.move.hand
        heading = aiming.heading_to(caster, target)
        pitch = aiming.pitch_to(caster, ability, target, max(hand[1], 0.0))
        launch = projectiles.aimed(combat.bodies, caster.slot, hand, heading, pitch, ability.speed)
        named = self.target.owner if isinstance(self.target, Participant) else None
        used = AbilityUsed(
            combat.clock.now, caster.owner, ability.name, self.strength or 0.0, named, launch.hand
        )
        combat.emit(used)
        if ability.delivery == "projectile":
            self._launch(launch)
        elif area := self.area():
            self._fill(area)
        else:
            self._touch(caster if ability.delivery == "self" else aiming.chosen(caster, ability, self.target))

    def end(self) -> None:
        if self.whole_body:
            self.attacker.status.modify("ability", NEUTRAL)

    # What its projectile calls

    def passes(self, slot: int) -> bool:
        other = self.attacker.others[slot]
        return super().passes(slot) or not (self._harms(other) or self._helps(other))

    def hit_body(self, slot: int, point: Point, velocity: Point) -> None:
        victim = self.attacker.others[slot]
        self._burst(point, velocity, victim)

    def hit_level(self, point: Point, velocity: Point) -> None:
        if not self._burst(point, velocity, None):
            self.miss(self.miss_cause or MissCause("hit-level"))

    def expire(self) -> None:
        if not (self._air_burst and self._burst(*self._air_burst, None)):
            super().expire()

    # How each delivery finds those whom it affects

    def _launch(self, launch: projectiles.Launch) -> None:
        """A blast that is aimed at a point in range goes off there, if nothing stops it sooner."""
        ability, combat = self.ability, self.attacker.combat
        axes = 2 if ability.gravity else 3  # an arc is measured along the ground
        distance = (
            math.dist(launch.eye[:axes], self.target[:axes]) if isinstance(self.target, tuple) else math.inf
        )
        bursts = ability.radius and distance <= ability.range
        flight = (distance if bursts else ability.range) - math.dist(launch.eye, launch.origin)
        lifetime = max(flight, aiming.CLEARANCE) / max(math.hypot(*launch.velocity[:axes]), 1e-9)
        lifetime = min(lifetime, projectiles.LONGEST_FLIGHT) if ability.gravity else lifetime
        if bursts:
            self._air_burst = launch.after(lifetime, ability.gravity)
        combat.projectiles.launch(
            self, ability.projectile or ability, launch, ability.gravity, NO_TEAM, lifetime
        )

    def _burst(self, point: Point, velocity: Point, struck: Participant | None) -> bool:
        behind = point[0] - velocity[0], point[1] - velocity[1], point[2] - velocity[2]
        heading = math.degrees(math.atan2(-velocity[0], velocity[1]))
        area = Area(aiming.along(point, behind, aiming.CLEARANCE), self.ability.radius, heading)
        return self._fill(area, struck)

    def _touch(self, victim: Participant | MissCause) -> None:
        if isinstance(victim, MissCause):
            self.miss(victim)
        elif victim is not self.attacker and victim.status.evading and self._harms(victim):
            self.miss(MissCause("dodged", victim))
        elif self.ability.radius:
            self._fill(Area(aiming.point_of(victim, aiming.MIDDLE), self.ability.radius))
        else:
            self._affect(victim, aiming.point_of(self.attacker, aiming.MIDDLE), 1.0, is_chosen=True)

    def _fill(self, area: Area, struck: Participant | None = None) -> bool:
        """Affect whoever was `struck`, and all in the area. Returns whether there were any."""
        caster, ability = self.attacker, self.ability
        caster.combat.emit(Blast(caster.combat.clock.now, caster.owner, ability.name, *area))
        distances = {struck: 0.0} if struck else {}
        for other, distance in areas.reached(area, caster) if area.radius else ():
            if other is not struck and (self._harms(other) or self._helps(other)):
                distances[other] = distance
        for other, distance in distances.items():
            self._affect(other, area.point, 1 - ability.falloff * distance)
        return bool(distances)

    # What it does to each

    def _affect(self, other: Participant, origin: Point, share: float, is_chosen: bool = False) -> None:
        """One who `is_chosen` by name gets the effects of a helpful ability, whatever its side."""
        caster, ability, strength = self.attacker, self.ability, self.strength or 0.0
        if not other.alive:
            return
        if self._is_friend(other):
            other.heal(share * between(ability.heal, strength), caster)
        table = caster.combat.weapons
        if table.helps(ability):
            for effect in table.effects_named(ability.effects) if is_chosen or self._is_friend(other) else ():
                other.add_effect(effect, caster)
        elif is_chosen and other is caster:
            self._harm_caster()
        elif self._harms(other):
            x, y, z = aiming.point_of(other, targeting.CHEST)
            bearing = targeting.bearing_of(other, x - origin[0], y - origin[1])
            point = aiming.along((x, y, z), origin, other.combat.bodies.radius.item(other.slot))
            impact = resolve.Impact(
                caster, ability, *self.labels, strength, self.charge, point, bearing,
                "block" if ability.blockable else "dodge", share,
            )  # fmt: skip
            amount = share * between(ability.damage, strength)
            resolve.deal(other, amount, ability.kind, caster, ability.reaction or "auto", impact)

    def _harm_caster(self) -> None:
        """It cannot dodge or block what it does to itself."""
        caster, ability = self.attacker, self.ability
        if amount := between(ability.damage, self.strength or 0.0):
            resolve.deal(caster, amount, ability.kind, caster, ability.reaction or "none")
        for effect in caster.combat.weapons.effects_named(ability.effects):
            caster.add_effect(effect, caster)

    def _is_friend(self, other: Participant) -> bool:
        return other is self.attacker or other.combat.is_one_side(self._team, other.team)

    def _harms(self, other: Participant) -> bool:
        table = other.combat.weapons
        is_spared = other is self.attacker or (self._is_friend(other) and not table.settings.friendly_fire)
        return not is_spared and not table.helps(self.ability)

    def _helps(self, other: Participant) -> bool:
        return self._is_friend(other) and (
            self.ability.heal[1] > 0 or other.combat.weapons.helps(self.ability)
        )

    def present_target(self) -> Target:
        """A fighter who has been removed has no place, so the ability goes straight ahead."""
        return None if isinstance(self.target, Participant) and self.target.removed else self.target
