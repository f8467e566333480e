"""What happens when an attack reaches a body: a block (AI-15, 16), or damage (ATK-42)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

from swordplay.combat.events import Block, Hit
from swordplay.combat.tuning.settings import between
from swordplay.core import checks, names
from swordplay.core.checks import Point
from swordplay.core.errors import SwordplayError

if TYPE_CHECKING:
    from swordplay.combat.actions.attacks import Attack
    from swordplay.combat.combatant import Combatant

Reaction: TypeAlias = Literal["none", "recoil", "knockdown"]


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a resolver returns to choose the victim's reaction as well as the damage."""

    damage: float
    reaction: Reaction

    def __post_init__(self) -> None:
        if self.reaction not in get_args(Reaction):
            raise SwordplayError(names.unknown("reaction", str(self.reaction), get_args(Reaction)))


Resolver: TypeAlias = Callable[[Hit], float | Outcome]


def land(attack: Attack, victim: Combatant, point: Point, bearing: float) -> bool:
    """Resolve `attack` on `victim`; false if it is blocked. It comes from `bearing` degrees to the left."""
    attacker, weapon, strength = attack.attacker, attack.weapon, attack.strength
    assert strength is not None
    combat, attack_type = attacker.combat, attack.move.type
    facts = (
        combat.clock.now,
        attacker.owner,
        victim.owner,
        weapon.name,
        attack_type,
        strength,
        attack.charge,
        point,
    )
    if victim.guard.is_up and victim.guard.stops(strength, weapon.attack_rating, bearing):
        combat.emit(Block(*facts))
        victim.performer.request("block-hit")
        return False
    hit = Hit(*facts, between(weapon.damage(attack_type), strength))
    reaction = _consult(combat.resolver, hit) if combat.resolver else None
    combat.emit(hit)
    victim.suffer(hit.damage, attacker, reaction)
    return True


def _consult(resolver: Resolver, hit: Hit) -> Reaction | None:
    """Let a game change the damage of `hit`, and perhaps choose the reaction."""
    outcome = resolver(hit)
    damage, reaction = (outcome.damage, outcome.reaction) if isinstance(outcome, Outcome) else (outcome, None)
    hit.damage = checks.number(damage, "the damage that the resolver returns", 0)
    return reaction
