"""Answering the target's attack with a shield, a parry or a dodge (FX-08)."""

import cython

from swordplay.ai.behaviour import Activity

if not cython.compiled:
    from swordplay.ai.agent_kernel import Agent, Fight

USUAL_EVASION = 0.3  # for a fighter that has resources, abilities or a `dodge_distance`
DODGE_LEAD = 0.15  # seconds before the blow

BLOCKING = Activity("blocking", "the target is winding up")
READING = Activity("defending", "the target is about to strike")


def plan_answer(agent: Agent, fight: Fight, now: cython.double) -> None:
    """Decide, once for each attack, whether to parry or dodge it. An alarm does so at the right moment."""
    combatant, context = agent.combatant, agent.context
    window, evasion = agent.summary.parry_window, agent.temperament.evasion
    if evasion is None:
        equipped = combatant.resources or combatant.abilities or combatant.dodge_distance
        evasion = USUAL_EVASION if equipped else 0.0
    if not (window or evasion) or fight.answer is not None:
        return
    strike = fight.target.combatant.strike_time
    if strike is None or now < fight.answered_until:
        return
    fight.answered_until = strike
    can_parry = combatant.can_parry and not (combatant.attacking or fight.target.combatant.casting)
    if can_parry and context.rng.random() < agent.temperament.caution:
        fight.answer = context.clock.at(strike - window / 2, agent.parry, fight)
    elif evasion and context.rng.random() < evasion:
        fight.answer = context.clock.at(strike - DODGE_LEAD, agent.dodge, fight)


def guard(agent: Agent, fight: Fight, threatened: cython.bint) -> None:
    """Raise the shield against an attack, by chance, and lower it afterwards."""
    blocking: cython.bint = (
        threatened
        and (fight.blocking or agent.summary.has_shield)
        and not agent.summary.attacking
        and fight.answer is None
        and (fight.blocking or agent.context.rng.random() < agent.temperament.caution)
    )
    if blocking != fight.blocking:
        fight.blocking = blocking
        agent.combatant.block(blocking)
    if blocking or fight.answer is not None:
        agent.activity = BLOCKING if blocking else READING


def stand_down(agent: Agent, fight: Fight) -> None:
    if fight.answer is not None:
        fight.answer.cancel()
        fight.answer = None
    guard(agent, fight, False)
