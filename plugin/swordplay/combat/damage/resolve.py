"""The stages that all damage passes, whether from a weapon, an ability, an effect or the game (FX-01).

    evade -> parry or block -> multipliers and resistance -> hooks -> resolver -> health -> reaction

A hook or the resolver may kill or remove anybody, so each later stage looks again at who is alive.
"""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

from swordplay.combat.damage.record import ChosenReaction, Damage, Outcome
from swordplay.combat.events import Block, Damaged, Hit, Parry
from swordplay.combat.participant import Participant
from swordplay.combat.tuning.settings import between
from swordplay.combat.tuning.weapons import AttackEntry, Weapon
from swordplay.core import checks, names
from swordplay.core.checks import Point

_ROUNDING = 1e-8  # health by which the pulses of an effect may fall short of their total


class Impact(NamedTuple):
    """How damage arrives from an attacker. Damage without one cannot be dodged or blocked."""

    attacker: Participant
    entry: AttackEntry  # the weapon or the ability
    name: str
    type: str
    strength: float
    charge: float
    point: Point
    bearing: float  # that it comes from, in degrees to the victim's left
    defences: Literal["parry", "block", "dodge"]  # the best that works; those after it work too
    share: float = 1.0  # of the knockback


def deal(
    victim: Participant,
    amount: float,
    kind: str,
    source: Participant | None,
    reaction: ChosenReaction = "auto",
    impact: Impact | None = None,
) -> bool:
    """Returns whether it landed, and was not evaded, parried or blocked."""
    if not victim.alive or (impact and victim.status.evading):
        return False
    defence = impact and _defence(victim, impact)
    damage = Damage(
        _scaled(amount, kind, source, victim),
        kind,
        source and source.owner,
        victim.owner,
        reaction,
        victim.knockdown_threshold,
    )
    if defence:
        damage.blocked = True
    hooks = victim.combat.hooks
    for hook in hooks.damage:
        if victim.alive and (changes := hooks.call(hook, damage)):
            damage.set_state(changes)
    landed = not damage.blocked
    if impact and not landed:
        _report_defence(victim, impact, defence or Block)
    elif impact and isinstance(impact.entry, Weapon):
        _resolve_hit(victim, impact, damage, was_harmless=amount == 0)
    if victim.alive and _survives(victim, damage, source):
        _react(victim, damage, impact if landed else None)
    return landed


def _defence(victim: Participant, impact: Impact) -> type[Parry | Block] | None:
    guard = victim.guard
    if impact.defences == "parry" and guard.parries(impact.bearing):
        return Parry
    can_block = guard.is_up and impact.defences != "dodge"
    return (
        Block
        if can_block and guard.stops(impact.strength, impact.entry.attack_rating, impact.bearing)
        else None
    )


def _scaled(amount: float, kind: str, source: Participant | None, victim: Participant) -> float:
    factor = victim.status.modifiers.total.damage_taken
    if source:
        factor *= source.status.modifiers.total.damage_dealt
    if victim.resistances and (resisted := names.find(kind, victim.resistances)):
        factor *= 1 - victim.resistances[resisted]
    return amount * factor


def _report_defence(victim: Participant, impact: Impact, defence: type[Parry | Block]) -> None:
    victim.combat.emit(defence(victim.combat.clock.now, impact.attacker.owner, victim.owner, *impact[2:7]))
    if victim.alive:
        victim.animation.request("parry" if defence is Parry else "block-hit")
    if defence is Parry:
        impact.attacker.stagger()


def _resolve_hit(victim: Participant, impact: Impact, damage: Damage, was_harmless: bool) -> None:
    """Report a weapon's hit, after the game's resolver has had its say (ATK-42)."""
    combat = victim.combat
    hit = Hit(combat.clock.now, impact.attacker.owner, victim.owner, *impact[2:7], damage.amount)
    # A blow that a resistance or a hook has cancelled is shrugged off, but any other is felt.
    is_felt = was_harmless or damage.reaction is not None
    if combat.hooks.resolver and victim.alive:
        outcome = combat.hooks.call(combat.hooks.resolver, hit)
        if isinstance(outcome, Outcome):
            damage.reaction, is_felt = outcome.reaction, False
            outcome = outcome.damage
        hit.damage = damage.amount = checks.number(outcome, "the damage that the resolver returns", 0)
    if is_felt and damage.reaction is None:
        damage.reaction = "recoil"
    combat.emit(hit)


def _survives(victim: Participant, damage: Damage, source: Participant | None) -> bool:
    """Take the damage off its health."""
    if damage.amount:
        loss = victim.health if damage.amount > victim.health - _ROUNDING else damage.amount
        victim.health -= loss
        owner = victim.owner
        victim.combat.emit(Damaged(victim.combat.clock.now, owner, owner, loss, damage.kind, damage.source))
        if victim.health == 0:
            victim.die(source)
    return victim.health > 0


def _react(victim: Participant, damage: Damage, impact: Impact | None) -> None:
    match damage.reaction:
        case "recoil":
            victim.recoil()
        case "stagger":
            victim.stagger()
        case "knockdown":
            victim.knock_down()
    if impact is None:
        return
    if impact.entry.knockback[1]:
        _knock_back(victim, impact)
    if impact.entry.effects:
        for effect in victim.combat.weapons.effects_named(impact.entry.effects):
            victim.add_effect(effect, impact.attacker)


def _knock_back(victim: Participant, impact: Impact) -> None:
    combat, speed = victim.combat, impact.share * between(impact.entry.knockback, impact.strength)
    comes_from = math.radians(combat.bodies.heading.item(victim.slot) + impact.bearing)
    if combat.on_push and speed:
        victim.last_push = impact.attacker, combat.clock.now
        combat.on_push(victim.slot, (speed * math.sin(comes_from), -speed * math.cos(comes_from), 0.0))
