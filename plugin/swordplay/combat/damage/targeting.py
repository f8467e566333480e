"""Whom a blow can reach (AI-13, 14), and why it cannot reach the others."""

from __future__ import annotations

import math
from typing import NamedTuple

from swordplay.combat.events import MissReason
from swordplay.combat.participant import Participant
from swordplay.core.bodies import NO_TEAM

CHEST = 0.7  # of the height
NEAR_MISS = 3.0  # metres beyond reach in which a miss still names whom it missed


class MissCause(NamedTuple):
    """Why `target` was not hit, and by how many metres or degrees."""

    reason: MissReason
    target: Participant | None = None
    by: float = 0.0


NOBODY = MissCause("no-target")


def choose_victim(attacker: Participant, reach: float) -> Participant | MissCause:
    """The nearest candidate that can be hit, or else why the one most likely meant cannot."""
    combat, slot = attacker.combat, attacker.slot
    others = _candidates(attacker, reach + NEAR_MISS)
    if len(others) > 1:
        others.sort(key=lambda other: combat.bodies.gap(slot, other.slot))
    causes = []
    for other in others:
        fault = combat.collisions.reach.fault(slot, other.slot, reach, combat.weapons.settings)
        cause = MissCause(fault[0], other, fault[1]) if fault else hidden(attacker, other)
        if cause is None:
            return other
        causes.append(cause)
    return min(causes, key=lambda cause: cause.reason == "outside-cone", default=NOBODY)


def may_cleave(attacker: Participant, other: Participant) -> bool:
    """A swept blade in the hands of AI spares all but its combat targets and their teams."""
    if attacker.targets is None:
        return is_fair_game(attacker, other)
    for target in attacker.targets:
        if not target.removed and (target is other or _is_on_team_of(other, target.slot)):
            return other is not attacker
    return False


def is_fair_game(attacker: Participant, other: Participant) -> bool:
    is_spared = not attacker.combat.weapons.settings.friendly_fire and _is_on_team_of(other, attacker.slot)
    return other is not attacker and not is_spared


def out_of_reach(attacker: Participant, other: Participant, reach: float) -> MissCause | None:
    excess = attacker.combat.collisions.reach.needed(attacker.slot, other.slot) - reach
    return None if excess < 0 else MissCause("out-of-reach", other, excess)


def hidden(attacker: Participant, other: Participant) -> MissCause | None:
    if attacker.combat.bodies.invisible.item(other.slot):
        return MissCause("invisible", other)
    return MissCause("behind-wall", other) if is_behind_wall(attacker, other) else None


def is_behind_wall(attacker: Participant, other: Participant) -> bool:
    combat = attacker.combat
    return combat.collisions.hides(attacker.slot, other.slot, combat.weapons.settings.eye_height)


def bearing_of(victim: Participant, east: float, north: float) -> float:
    """From how many degrees to the victim's left something comes that travels that way."""
    comes_from = math.degrees(math.atan2(east, -north))
    return math.remainder(comes_from - victim.combat.bodies.heading.item(victim.slot), 360.0)


def _is_on_team_of(fighter: Participant, slot: int) -> bool:
    team_of = fighter.combat.bodies.team.item
    return bool(NO_TEAM != team_of(slot) == team_of(fighter.slot))


def _candidates(attacker: Participant, gap: float) -> list[Participant]:
    bodies, others = attacker.combat.bodies, attacker.others
    if attacker.targets is not None:
        return [other for other in attacker.targets if other.alive]
    x, y, _ = bodies.point(attacker.slot)
    nearby = bodies.grid.near(x, y, gap + bodies.radius.item(attacker.slot) + bodies.largest_radius)
    return [other for slot in nearby if (other := others.get(slot)) and is_fair_game(attacker, other)]
