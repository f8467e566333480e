"""Which attack a fighter makes, and how far it winds up (ATK-19 to 22)."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

from swordplay.combat.actions.attacks import BY_DELIVERY, Attack
from swordplay.core.bodies import Medium

if TYPE_CHECKING:
    from swordplay.combat.actions.input import Trigger
    from swordplay.combat.actions.moveset import Move, Moveset
    from swordplay.combat.combatant import Combatant

_TIE_ORDER = ("thrust", "slash", "chop")


def answer_input(fighter: Combatant, trigger: Trigger, after: Attack | None = None) -> Attack:
    """The attack that a press asks for, or the next of a combo. A type that the weapon lacks is none."""
    moveset = fighter.hands.moveset
    moves = moves_of(fighter, moveset)
    named = trigger.type or (after.weapon.combo[after.link] if after else None)
    move = moves[named if named in moves else _unnamed_type(fighter, moves)]
    attack = BY_DELIVERY[move.delivery](fighter, moveset, move)
    attack.link = after.link + 1 if after else 0
    if move.timeline.automatic or not trigger.held:  # ATK-23
        attack.wanted_charge = 0.0
    trigger.forget()
    if not move.repeats:
        trigger.let_go()
    return attack


def draw_attack(fighter: Combatant, charge: float) -> Attack:
    """An attack for AI, which lets go at `charge`, or at once where there is none (AI-03)."""
    moveset, rng = fighter.hands.moveset, fighter.combat.rng
    moves = moves_of(fighter, moveset)
    move = moves[rng.choice(list(moves)) if moveset.is_creature else _by_damage(moveset, rng)]
    attack = BY_DELIVERY[move.delivery](fighter, moveset, move)
    attack.wanted_charge = charge
    return attack


def moves_of(fighter: Combatant, moveset: Moveset) -> dict[str, Move]:
    """ATK-22."""
    swims = moveset.is_creature and fighter.combat.bodies.medium.item(fighter.slot) == Medium.WATER
    return moveset.swimming_moves if swims else moveset.moves


def _unnamed_type(fighter: Combatant, moves: dict[str, Move]) -> str:
    moveset, rng = fighter.hands.moveset, fighter.combat.rng
    is_scripted = fighter.targets is not None
    if moveset.is_creature or is_scripted or len(moves) == 1:
        return rng.choice(list(moves))
    return _best(moveset, rng) if fighter.best_attack else _by_movement(fighter)


def _by_movement(fighter: Combatant) -> str:
    """ATK-19."""
    sideways, forward = map(abs, fighter.combat.bodies.move_input[fighter.slot].tolist())
    margin = fighter.combat.settings.type_margin
    if forward > sideways + margin:
        return "thrust"
    return "slash" if sideways > forward + margin else "chop"


def _best(moveset: Moveset, rng: Random) -> str:
    """ATK-20."""
    damage = moveset.average_damage
    if moveset.weapon.type == "fists":
        return rng.choice(list(damage))
    return "slash" if len(set(damage.values())) == 1 else max(_TIE_ORDER, key=damage.__getitem__)


def _by_damage(moveset: Moveset, rng: Random) -> str:
    """ATK-21."""
    types, weights = list(moveset.average_damage), list(moveset.average_damage.values())
    return rng.choices(types, weights if any(weights) else None)[0]
