"""What happens when an attack reaches a body: a block (AI-15, 16), or damage (ATK-42)."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

from swordplay.combat.events import Block, Hit
from swordplay.combat.settings import between
from swordplay.core import checks, names
from swordplay.core.checks import Point
from swordplay.core.errors import SwordplayError

if TYPE_CHECKING:
    from swordplay.combat.attacks import Attack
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


def land(attack: Attack, victim: Combatant, point: Point, bearing: Callable[[], float]) -> bool:
    """Resolve `attack` on `victim`; false if it is blocked. `bearing` gives the side that it comes from."""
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
    if victim.can_block and _blocks(victim, attack, strength, bearing()):
        combat.emit(Block(*facts))
        victim.performer.request("block-hit")
        return False
    hit = Hit(*facts, between(weapon.damage(attack_type), strength))
    reaction = None
    if combat.resolver is not None:
        outcome = combat.resolver(hit)
        damage, reaction = (
            (outcome.damage, outcome.reaction) if isinstance(outcome, Outcome) else (outcome, None)
        )
        hit.damage = checks.number(damage, "the damage that the resolver returns", 0)
    combat.emit(hit)
    victim.suffer(hit.damage, attacker, reaction)
    return True


def _blocks(defender: Combatant, attack: Attack, strength: float, bearing: float) -> bool:
    combat, settings = defender.combat, defender.combat.settings
    if not -settings.block_right <= bearing <= settings.block_left:
        return False
    is_advancing = combat.bodies.move_input.item(defender.slot, 1) > 0
    stance = 1.0 if is_advancing else settings.block_stance
    percent = defender.weapon.block_rating * (1 + strength) * stance - attack.weapon.attack_rating
    lowest, highest = settings.block_chance
    return combat.rng.random() * 100 < min(max(percent, lowest), highest)
