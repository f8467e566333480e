"""Whom a blow can reach (AI-13, 14), and why it cannot reach the others."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from swordplay.combat.events import MissReason
from swordplay.core.bodies import NO_TEAM, Medium

if TYPE_CHECKING:
    from swordplay.combat.combatant import Combatant

NEAR_MISS = 3.0  # metres beyond reach in which a miss still names whom it missed


class Escape(NamedTuple):
    """Why `target` was not hit, and by how many metres or degrees."""

    reason: MissReason
    target: Combatant | None = None
    by: float = 0.0


NOBODY = Escape("no-target")


def choose_victim(attacker: Combatant, reach: float) -> Combatant | Escape:
    """The nearest candidate that can be hit, or else the escape of the one most likely meant."""
    bodies, slot = attacker.combat.bodies, attacker.slot
    others = _candidates(attacker, reach + NEAR_MISS)
    if len(others) > 1:
        others.sort(key=lambda other: bodies.gap(slot, other.slot))
    escapes = []
    for other in others:
        escape = (
            _outside_cone(attacker, other)
            or out_of_reach(attacker, other, reach)
            or _off_aim(attacker, other)
            or hidden(attacker, other)
        )
        if escape is None:
            return other
        escapes.append(escape)
    return min(escapes, key=lambda escape: escape.reason == "outside-cone", default=NOBODY)


def may_cleave(attacker: Combatant, other: Combatant) -> bool:
    """A swept blade in the hands of AI spares all but its combat targets and their teams."""
    if attacker.targets is None:
        return is_fair_game(attacker, other)
    present = (each for each in attacker.targets if each.combat.combatants.get(each.slot) is each)
    is_meant = any(target is other or _is_on_team_of(other, target.slot) for target in present)
    return is_meant and other is not attacker


def is_fair_game(attacker: Combatant, other: Combatant) -> bool:
    is_spared = not attacker.combat.settings.friendly_fire and _is_on_team_of(other, attacker.slot)
    return other is not attacker and not is_spared


def out_of_reach(attacker: Combatant, other: Combatant, reach: float) -> Escape | None:
    bodies = attacker.combat.bodies
    rise = bodies.position.item(other.slot, 2) - bodies.position.item(attacker.slot, 2)
    excess = max(bodies.gap(attacker.slot, other.slot), abs(rise)) - reach
    return None if excess < 0 else Escape("out-of-reach", other, excess)


def hidden(attacker: Combatant, other: Combatant) -> Escape | None:
    if attacker.combat.bodies.invisible.item(other.slot):
        return Escape("invisible", other)
    return Escape("behind-wall", other) if is_behind_wall(attacker, other) else None


def is_behind_wall(attacker: Combatant, other: Combatant) -> bool:
    combat = attacker.combat
    if combat.sight is None:
        return False
    eyes = combat.settings.eye_height
    return not combat.sight.clear(
        combat.bodies.point(attacker.slot, eyes), combat.bodies.point(other.slot, eyes)
    )


def _is_on_team_of(fighter: Combatant, slot: int) -> bool:
    team_of = fighter.combat.bodies.team.item
    return bool(NO_TEAM != team_of(slot) == team_of(fighter.slot))


def _candidates(attacker: Combatant, gap: float) -> list[Combatant]:
    bodies, combatants = attacker.combat.bodies, attacker.combat.combatants
    if attacker.targets is not None:
        return [other for other in attacker.targets if other.alive]
    x, y, _ = bodies.point(attacker.slot)
    nearby = bodies.grid.near(x, y, gap + bodies.radius.item(attacker.slot) + bodies.largest_radius)
    return [other for slot in nearby if (other := combatants.get(slot)) and is_fair_game(attacker, other)]


def _outside_cone(attacker: Combatant, other: Combatant) -> Escape | None:
    combat = attacker.combat
    excess = abs(combat.bodies.bearing(attacker.slot, other.slot)) - combat.settings.cone
    return None if excess <= 0 else Escape("outside-cone", other, excess)


def _off_aim(attacker: Combatant, other: Combatant) -> Escape | None:
    """AI-14."""
    bodies, settings = attacker.combat.bodies, attacker.combat.settings
    if bodies.medium.item(attacker.slot) != Medium.GROUND:
        return None
    eye_x, eye_y, eye_z = bodies.point(attacker.slot, settings.eye_height)
    x, y, feet = bodies.point(other.slot)
    across = math.hypot(x - eye_x, y - eye_y)
    lowest = math.sin(math.atan2(feet - eye_z, across)) - settings.pitch_tolerance
    highest = (
        math.sin(math.atan2(feet + bodies.height.item(other.slot) - eye_z, across)) + settings.pitch_tolerance
    )
    pitch = bodies.pitch.item(attacker.slot)
    aim = math.sin(math.radians(pitch))
    if aim > highest:
        return Escape("aimed-high", other, pitch - math.degrees(math.asin(highest)))
    if aim < lowest:
        return Escape("aimed-low", other, math.degrees(math.asin(lowest)) - pitch)
    return None
