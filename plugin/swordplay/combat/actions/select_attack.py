"""Which attack a fighter makes, and how far it winds up (ATK-19 to 22)."""

from __future__ import annotations

from bisect import bisect
from random import Random

from swordplay.combat.actions.attack import Attack
from swordplay.combat.actions.input import AttackInput
from swordplay.combat.actions.moveset import Move, Moveset
from swordplay.combat.actions.weapon_attacks import BY_DELIVERY, WeaponAttack, moves_of
from swordplay.combat.participant import Participant

_TIE_ORDER = ("thrust", "slash", "chop")


def for_input(fighter: Participant, wanted: AttackInput, after: Attack | None) -> WeaponAttack:
    """The attack that a press asks for, or the next of a combo. A type that the weapon lacks is none."""
    moveset = fighter.equipment.moveset
    moves = moves_of(fighter, moveset)
    named = wanted.type or (after.weapon.combo[after.combo_index] if after else None)
    move = moves[named if named in moves else _unnamed_type(fighter, moves)]
    attack = BY_DELIVERY[move.delivery](fighter, moveset, move)
    attack.combo_index = after.combo_index + 1 if after else 0
    if move.timeline.automatic or not wanted.held:  # ATK-23
        attack.wanted_charge = wanted.combo_charge or 0.0
    return attack


def for_ai(fighter: Participant, charge: float) -> WeaponAttack:
    """An attack that lets go at `charge`, or at once where there is none (AI-03)."""
    moveset, rng = fighter.equipment.moveset, fighter.combat.rng
    moves = moves_of(fighter, moveset)
    move = moves[rng.choice(list(moves)) if moveset.is_creature else _by_damage(moveset, rng)]
    attack = BY_DELIVERY[move.delivery](fighter, moveset, move)
    attack.wanted_charge = charge
    return attack


def _unnamed_type(fighter: Participant, moves: dict[str, Move]) -> str:
    moveset, rng = fighter.equipment.moveset, fighter.combat.rng
    is_scripted = fighter.targets is not None
    if moveset.is_creature or is_scripted or len(moves) == 1:
        return rng.choice(list(moves))
    return _best(moveset, rng) if fighter.best_attack else _by_movement(fighter)


def _by_movement(fighter: Participant) -> str:
    """A thrust when it moves ahead or back, a slash sideways, and otherwise a chop (ATK-19)."""
    sideways, forward = map(abs, fighter.combat.bodies.move_input[fighter.slot].tolist())
    margin = fighter.combat.weapons.settings.type_margin
    if forward > sideways + margin:
        return "thrust"
    return "slash" if sideways > forward + margin else "chop"


def _best(moveset: Moveset, rng: Random) -> str:
    """The type with the highest average damage (ATK-20)."""
    damage = moveset.average_damage
    if moveset.weapon.type == "fists":
        return rng.choice(list(damage))
    return "slash" if len(set(damage.values())) == 1 else max(_TIE_ORDER, key=damage.__getitem__)


def _by_damage(moveset: Moveset, rng: Random) -> str:
    """A type drawn with a chance in proportion to its average damage (ATK-21)."""
    types, summed = list(moveset.moves), moveset.summed_damage
    if not summed[-1]:
        return rng.choices(types)[0]
    return types[bisect(summed, rng.random() * summed[-1], 0, len(types) - 1)]  # `choices` is slow to start
