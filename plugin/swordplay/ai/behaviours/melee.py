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
    arm,
    attack,
    back_away,
    cool_down,
    holds_position,
    line_is_clear,
    stand_still,
    wants_to_attack,
)
from swordplay.ai.behaviours.flee import give_up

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
        now, reach, target = context.clock.now, combatant.reach, fight.target
        gap = context.senses.gap(agent.slot, target.slot)
        margin = LEAVE_MARGIN if fight.in_ring else JOIN_MARGIN
        near = gap < reach + margin and line_is_clear(agent, fight, now)
        in_position = near and gap < reach
        cool_down(agent, fight, now, in_position)
        holds = holds_position(agent)
        if holds:
            agent.activity = HOLDING
            agent.mover.face(target.slot)
        elif combatant.resources and _is_winded(agent, fight):
            _keep_back(agent, fight, RECOVERING, gap, reach + WAITING_MARGIN)
            in_position = False
        elif agent.temperament.keep_distance and not in_position and line_is_clear(agent, fight, now):
            _keep_back(agent, fight, KEEPING_BACK, gap, agent.temperament.keep_distance)
        elif not _take_place(agent, fight, near, gap, now):
            in_position = False
        threatened = near and target.combatant.attacking and gap < _threat_range(target)
        if threatened:
            defence.plan_answer(agent, fight, now)
        if in_position and not fight.answer:
            agent.activity = ATTACKING if combatant.attacking else WATCHING
            _strike(agent, fight, gap, now, steps=not holds)
            if agent.fight is not fight:
                return
        if threatened or fight.blocking:
            defence.guard(agent, fight, threatened)
        if not (holds or (near and gap < reach)) and agent.mover.fell_short:
            give_up(agent, target, now)
        elif not combatant.attacking:
            arm(agent)

    def stop(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        assert agent.fight is not None
        surround.leave(agent, agent.fight)
        defence.stand_down(agent, agent.fight)
        agent.mover.opponent = None
        agent.context.bodies.pitch[agent.slot] = 0
        stand_still(agent)


def _take_place(agent: Agent, fight: Fight, near: bool, gap: float, now: float) -> bool:
    """Chase the target, or stand in the ring around it. Returns whether it may strike."""
    mover, target, reach = agent.mover, fight.target, agent.combatant.reach
    if not agent.combatant.attacking:
        if near != fight.in_ring:
            (surround.join if near else surround.leave)(agent, fight)
        elif fight.turn_ends is not None and now >= fight.turn_ends:
            surround.pass_turn(agent, fight)
    ring = target.ring
    if ring is None or not fight.in_ring:
        agent.activity = SEEKING if gap < reach else CHASING
        mover.chase(target.slot, agent.combatant.stand_off, None)
        mover.face(None)
        return False
    has_turn = agent.slot in ring.queue[: agent.context.strikers]
    if has_turn:
        agent.activity = ATTACKING if agent.combatant.attacking else CHASING
        if fight.turn_ends is None:
            fight.turn_ends = now + TURN_SECONDS
    else:
        agent.activity = CIRCLING
    distance = agent.combatant.stand_off if has_turn else reach + (WAITING_MARGIN + SPACING * len(ring.queue))
    mover.chase(target.slot, distance, surround.place(agent, target, ring, now))
    mover.face(target.slot)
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


def _strike(agent: Agent, fight: Fight, gap: float, now: float, *, steps: bool) -> None:
    context, slot, target = agent.context, agent.slot, fight.target
    senses, random = context.senses, context.rng.random
    off_heading = senses.off_heading(slot, senses.direction(slot, target.slot))
    if agent.combatant.weapon.combo and context.uses_combos:
        _follow_up(agent, fight)
    if agent.combatant.weapon.parry_window and target.combatant.staggered:
        agent.cooldown = 0.0  # a riposte
    if off_heading <= FACING and wants_to_attack(agent):
        context.bodies.pitch[slot] = senses.elevation(slot, target.slot)
        fight.turn_ends = now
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
