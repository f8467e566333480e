"""Closing in, taking turns, striking and sidestepping (AI-05 to AI-07)."""

from swordplay.ai.agent import Agent, Fight
from swordplay.ai.behaviour import Activity
from swordplay.ai.behaviours import defence, surround
from swordplay.ai.behaviours.built_in import BuiltIn, Controlled
from swordplay.ai.behaviours.fight import (
    ATTACKING,
    CHASING,
    HOLDING,
    SEEKING,
    WATCHING,
    attack,
    back_away,
    cool_down,
    holds_position,
    line_is_clear,
    stand_still,
    wants_to_attack,
)
from swordplay.ai.behaviours.flee import give_up
from swordplay.combat.actions.moveset import Moveset

FACING = 3.0  # degrees within which it attacks
SIDESTEP_ANGLE, SIDESTEP_CHANCE = 45.0, 0.25
JOIN_MARGIN, LEAVE_MARGIN = 3.0, 5.0  # metres beyond its reach at which it joins and leaves the ring
WAITING_MARGIN = 0.9  # metres beyond its reach at which it waits
SPACING = 0.12  # metres farther out for each attacker in the ring, so that a big one fits
TURN_SECONDS = 3.0  # that it keeps a turn without using it
RESERVE = 2.5  # attacks that a winded fighter must be able to pay for before it comes back
COMBO_CHANCE, COMBO_STRENGTH = 0.7, 0.5

CIRCLING = Activity("circling", "it is another attacker's turn")
RECOVERING = Activity("recovering", "it cannot pay for an attack")
KEEPING_BACK = Activity("keeping its distance", "it prefers not to close in")


class Melee(BuiltIn):
    def wants(self, fighter: Controlled, /) -> bool:
        fight = fighter.components.agent.fight
        return fight is not None and not fight.ranged

    def start(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        assert agent.fight is not None
        agent.mover.opponent = agent.fight.target.slot
        if holds_position(agent):
            agent.mover.stop()

    def react(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        fight, context, combatant = agent.fight, agent.context, agent.combatant
        assert fight is not None
        now, target, temperament = context.clock.now, fight.target, agent.temperament
        moveset, attacking = combatant.equipment.moveset, combatant.attacking
        gap, reach = context.senses.gap(agent.slot, target.slot), moveset.reach
        near = gap < reach + (LEAVE_MARGIN if fight.in_ring else JOIN_MARGIN) and line_is_clear(
            agent, fight, now
        )
        in_position = may_strike = near and gap < reach
        cool_down(agent, fight, now, in_position)
        holds = temperament.hold_position and holds_position(agent)
        if holds:
            agent.activity = HOLDING
            agent.mover.face(target.slot)
        elif moveset.weapon.cost and combatant.resources and _is_winded(agent, fight):
            _keep_back(agent, fight, RECOVERING, gap, reach + WAITING_MARGIN)
            may_strike = False
        elif temperament.keep_distance and not in_position and line_is_clear(agent, fight, now):
            _keep_back(agent, fight, KEEPING_BACK, gap, temperament.keep_distance)
        else:
            if not attacking:
                _queue(agent, fight, near, now)
            may_strike &= _take_place(agent, fight, moveset, gap, now)
        threatened = near and target.combatant.attacking and gap < _threat_range(target)
        if threatened:
            defence.plan_answer(agent, fight, now)
        if may_strike and not fight.answer:
            agent.activity = ATTACKING if attacking else WATCHING
            _strike(agent, fight, moveset, gap, steps=not holds)
            if agent.fight is not fight:
                return
        if fight.blocking or (threatened and not attacking):
            defence.guard(agent, fight, threatened)
        if not (holds or in_position) and agent.mover.fell_short:
            give_up(agent, target, now)
        elif not attacking and combatant.sheathed:
            combatant.draw()

    def stop(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        assert agent.fight is not None
        surround.leave(agent, agent.fight)
        defence.stand_down(agent, agent.fight)
        agent.mover.opponent = None
        agent.context.bodies.pitch[agent.slot] = 0
        stand_still(agent)


def _queue(agent: Agent, fight: Fight, near: bool, now: float) -> None:
    """Join or leave the ring, and pass on a turn that is used or stale."""
    if near != fight.in_ring:
        (surround.join if near else surround.leave)(agent, fight)
    elif fight.turn_ends is not None and now >= fight.turn_ends:
        surround.pass_turn(agent, fight)


def _take_place(agent: Agent, fight: Fight, moveset: Moveset, gap: float, now: float) -> bool:
    """Chase the target, or stand in the ring around it. Returns whether it is its turn to strike."""
    target, ring = fight.target, fight.target.ring
    stand_off = moveset.stand_off_from(target.combatant.equipment.moveset)
    if ring is None or not fight.in_ring:
        agent.activity = SEEKING if gap < moveset.reach else CHASING
        agent.mover.chase(target.slot, stand_off, None)
        agent.mover.face(None)
        return False
    queue = ring.queue
    if has_turn := queue.index(agent.slot) < agent.context.strikers:
        agent.activity, distance = ATTACKING if agent.combatant.attacking else CHASING, stand_off
        if fight.turn_ends is None:
            fight.turn_ends = now + TURN_SECONDS
    else:
        agent.activity, distance = CIRCLING, moveset.reach + (WAITING_MARGIN + SPACING * len(queue))
    place = surround.place(agent, target, ring, now) if len(queue) >= surround.FEWEST else None
    agent.mover.chase(target.slot, distance, place)
    agent.mover.face(target.slot)
    return has_turn


def _keep_back(agent: Agent, fight: Fight, activity: Activity, gap: float, wanted: float) -> None:
    surround.leave(agent, fight)
    agent.activity = activity
    agent.mover.chase(fight.target.slot, wanted, None)
    agent.mover.face(fight.target.slot if gap < wanted + JOIN_MARGIN else None)
    if gap < wanted / 2:
        back_away(agent)


def _threat_range(target: Agent) -> float:
    ability = target.combatant.casting
    return ability.reach if ability else target.combatant.reach


def _strike(agent: Agent, fight: Fight, moveset: Moveset, gap: float, *, steps: bool) -> None:
    context, slot, target = agent.context, agent.slot, fight.target
    off_heading, random = context.senses.off_target(slot, target.slot), context.rng.random
    if moveset.weapon.combo and context.uses_combos:
        _follow_up(agent, fight)
    if moveset.weapon.parry_window and target.combatant.staggered:
        agent.cooldown = 0.0  # a riposte
    if off_heading <= FACING and agent.cooldown <= 0 and wants_to_attack(agent):
        context.bodies.pitch[slot] = context.senses.elevation(slot, target.slot)
        fight.turn_ends = context.clock.now
        attack(agent, random())
    if not (steps and agent.fight is fight and agent.combatant.character.biped):
        return
    if off_heading > SIDESTEP_ANGLE:
        seconds = 0.2
    elif gap < target.combatant.reach and random() < SIDESTEP_CHANCE:
        seconds = 0.1 + 0.1 * random()
    else:
        return
    agent.mover.step(1.0 if random() < 0.5 else -1.0, 0.0, seconds)


def _is_winded(agent: Agent, fight: Fight) -> bool:
    """Once it cannot pay for an attack, it keeps away until it can pay for a few."""
    combatant = agent.combatant
    cost = combatant.weapon.cost
    if fight.winded:
        most = {name: resource.maximum for name, resource in combatant.resources.items()}
        cost = {name: min(RESERVE * amount, most.get(name, 0.0)) for name, amount in cost.items()}
    fight.winded = not (combatant.attacking or combatant.can_pay(cost))
    return fight.winded


def _follow_up(agent: Agent, fight: Fight) -> None:
    """Once for each attack of a combo, it decides whether to go on to the next."""
    combatant, random = agent.combatant, agent.context.rng.random
    if not combatant.can_chain:
        fight.chained = False
    elif not fight.chained:
        fight.chained = True
        if (
            combatant.can_pay(combatant.weapon.cost)
            and random() < COMBO_CHANCE * agent.temperament.aggression
        ):
            combatant.chain(random() * COMBO_STRENGTH)
