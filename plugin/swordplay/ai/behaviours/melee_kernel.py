"""A melee fighter's reaction: closing in, taking turns, striking and sidestepping (AI-05 to AI-07).

Most reactions change nothing but a timer, and those call no Python.
"""

from typing import Any

import cython

from swordplay.ai.behaviour import Activity
from swordplay.ai.behaviours import surround
from swordplay.ai.behaviours.fight import (
    ATTACKING,
    CHASING,
    HOLDING,
    SEEKING,
    WATCHING,
    attack,
    back_away,
    holds_position,
    wants_to_attack,
)
from swordplay.ai.behaviours.flee import give_up

if not cython.compiled:
    from math import inf as INFINITY  # noqa: N812

    from swordplay.ai.agent_kernel import Agent, Fight, Ring
    from swordplay.ai.behaviours.defence_kernel import guard, plan_answer
    from swordplay.ai.senses_kernel import Senses
    from swordplay.motion.crowd_kernel import CrowdKernel

FACING = cython.declare(cython.double, 3.0)  # degrees within which it attacks
SIDESTEP_ANGLE = cython.declare(cython.double, 45.0)
SIDESTEP_CHANCE = cython.declare(cython.double, 0.25)
JOIN_MARGIN = cython.declare(cython.double, 3.0)  # metres beyond its reach at which it joins the ring,
LEAVE_MARGIN = cython.declare(cython.double, 5.0)  # leaves it,
WAITING_MARGIN = cython.declare(cython.double, 0.9)  # and waits
SPACING = cython.declare(cython.double, 0.12)  # metres farther out for each attacker, so that a big ring fits
TURN_SECONDS = cython.declare(cython.double, 3.0)  # that it keeps a turn without using it
FEWEST = cython.declare(
    cython.int, 3
)  # that need places; two keep out of each other's way without being told
RESERVE = 2.5  # attacks that a winded fighter must be able to pay for before it comes back
COMBO_CHANCE, COMBO_STRENGTH = 0.7, 0.5

CIRCLING = Activity("circling", "it is another attacker's turn")
RECOVERING = Activity("recovering", "it cannot pay for an attack")
KEEPING_BACK = Activity("keeping its distance", "it prefers not to close in")


def react_in_melee(agent: Agent, now: cython.double) -> None:
    context, temperament = agent.context, agent.temperament
    assert agent.fight is not None
    fight: Fight = agent.fight
    senses: Senses = context.senses
    crowd: CrowdKernel = context.crowd.kernel
    attacking: cython.bint = agent.summary.attacking
    gap: cython.double = senses.gap(agent.slot, fight.target.slot)
    reach: cython.double = agent.summary.reach
    margin: cython.double = LEAVE_MARGIN if fight.in_ring else JOIN_MARGIN
    near: cython.bint = gap < reach + margin and agent.has_line_in(fight, now)
    in_position: cython.bint = near and gap < reach
    may_strike: cython.bint = in_position
    agent.cool_down(fight, now, in_position)
    holds: cython.bint = temperament.hold_position and holds_position(agent)
    if holds:
        agent.activity = HOLDING
        crowd.face_slot(agent.slot, fight.target.slot)
    elif agent.summary.has_cost and agent.combatant.resources and is_winded(agent, fight):
        keep_back(agent, fight, RECOVERING, gap, reach + WAITING_MARGIN)
        may_strike = False
    elif not in_position and temperament.keep_distance and agent.has_line_in(fight, now):
        keep_back(agent, fight, KEEPING_BACK, gap, temperament.keep_distance)
    else:
        if not attacking:
            queue_up(agent, fight, near, now)
        may_strike &= take_place(agent, fight, crowd, gap, now)
    threatened: cython.bint = near and fight.target.summary.attacking and gap < threat_range(fight.target)
    if threatened:
        plan_answer(agent, fight, now)
    if may_strike and fight.answer is None:
        agent.activity = ATTACKING if attacking else WATCHING
        off_heading: cython.double = senses.off_target(agent.slot, fight.target.slot)
        strike(agent, fight, off_heading)
        if agent.fight is not fight:
            return
        if not holds and agent.summary.is_biped:
            sidestep(agent, fight, gap, off_heading)
    if fight.blocking or (threatened and not attacking):
        guard(agent, fight, threatened)
    if not (holds or in_position) and crowd.orders.fell_short(agent.slot):
        give_up(agent, fight.target, now)
    elif not attacking and agent.summary.sheathed:
        agent.combatant.draw()


def threat_range(target: Agent) -> cython.double:
    """The reach of its running attack."""
    return target.summary.reach if target.summary.ability is None else float(target.summary.ability.reach)


def queue_up(agent: Agent, fight: Fight, near: cython.bint, now: cython.double) -> None:
    """Join or leave the ring, and pass on a turn that is used or stale."""
    if near != fight.in_ring:
        (surround.join if near else surround.leave)(agent, fight)
    elif now >= fight.turn_ends:
        surround.pass_turn(agent, fight)


def take_place(
    agent: Agent, fight: Fight, crowd: CrowdKernel, gap: cython.double, now: cython.double
) -> cython.bint:
    """Chase the target, or stand in the ring around it. Returns whether it is its turn to strike."""
    target: Agent = fight.target
    distance: cython.double = agent.summary.stand_off
    if target.summary.overhang:
        distance = agent.summary.moveset.stand_off_from(target.summary.moveset)
    if target.ring is None or not fight.in_ring:
        agent.activity = SEEKING if gap < agent.summary.reach else CHASING
        chase(agent, crowd, target.slot, distance, None)
        crowd.face_slot(agent.slot, -1)
        return False
    ring: Ring = target.ring
    waiting: cython.int = len(ring.queue)
    strikers: cython.longlong = agent.context.strikers
    has_turn: cython.bint = waiting <= strikers or ring.queue.index(agent.slot) < strikers
    if has_turn:
        agent.activity = ATTACKING if agent.summary.attacking else CHASING
        if fight.turn_ends == INFINITY:
            fight.turn_ends = now + TURN_SECONDS
    else:
        agent.activity, distance = CIRCLING, agent.summary.reach + (WAITING_MARGIN + SPACING * waiting)
    place = surround.place(agent, target, ring, now) if waiting >= FEWEST else None
    chase(agent, crowd, target.slot, distance, place)
    crowd.face_slot(agent.slot, target.slot)
    return has_turn


def chase(agent: Agent, crowd: CrowdKernel, target: cython.int, gap: cython.double, place: Any) -> None:
    """Only a new chase concerns the mover, which starts a trip."""
    if crowd.orders.chase(agent.slot, target, gap, place is not None, place or 0.0):
        agent.mover.begin_trip()


def keep_back(agent: Agent, fight: Fight, activity: Activity, gap: float, wanted: float) -> None:
    surround.leave(agent, fight)
    agent.activity = activity
    agent.mover.chase(fight.target.slot, wanted, None)
    agent.mover.face(fight.target.slot if gap < wanted + JOIN_MARGIN else None)
    if gap < wanted / 2:
        back_away(agent)


def strike(agent: Agent, fight: Fight, off_heading: cython.double) -> None:
    context = agent.context
    if agent.summary.has_combo and context.uses_combos:
        follow_up(agent, fight)
    if agent.summary.parry_window and fight.target.combatant.staggered:
        agent.cooldown = 0.0  # a riposte
    if off_heading <= FACING and agent.cooldown <= 0 and agent.summary.at_rest and wants_to_attack(agent):
        context.bodies.pitch[agent.slot] = context.senses.elevation(agent.slot, fight.target.slot)
        fight.turn_ends = context.clock.now
        attack(agent, context.rng.random())


def sidestep(agent: Agent, fight: Fight, gap: cython.double, off_heading: cython.double) -> None:
    random = agent.context.rng.random
    seconds: cython.double = 0.2
    if off_heading <= SIDESTEP_ANGLE:
        if not (gap < fight.target.summary.reach and random() < SIDESTEP_CHANCE):
            return
        seconds = 0.1 + 0.1 * random()
    crowd: CrowdKernel = agent.context.crowd.kernel  # afresh, since a hook that spawns may have replaced it
    crowd.orders.step(agent.slot, 1.0 if random() < 0.5 else -1.0, 0.0, seconds)


def is_winded(agent: Agent, fight: Fight) -> bool:
    """Once it cannot pay for an attack, it keeps away until it can pay for a few."""
    combatant = agent.combatant
    cost = combatant.weapon.cost
    if fight.winded:
        most = {name: resource.maximum for name, resource in combatant.resources.items()}
        cost = {name: min(RESERVE * amount, most.get(name, 0.0)) for name, amount in cost.items()}
    fight.winded = not (combatant.attacking or combatant.can_pay(cost))
    return fight.winded


def follow_up(agent: Agent, fight: Fight) -> None:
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
