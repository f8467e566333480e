"""One reaction: the fighter takes in its surroundings, and a behaviour acts."""

import cython

from swordplay.ai import decide
from swordplay.ai.behaviours import flee

if not cython.compiled:
    from swordplay.ai.agent_kernel import Agent
    from swordplay.ai.behaviours.melee_kernel import react_in_melee
    from swordplay.ai.perception_kernel import review, sense
    from swordplay.motion.steering.orders_kernel import Orders

MELEE, RANGED = decide.BY_NAME["melee"], decide.BY_NAME["ranged"]


def react(agent: Agent, now: cython.double) -> None:
    """The game's code may run at several points here, and kill or remove the fighter, which ends its task."""
    if agent.brain is not None:
        decide.run_brain(agent)
        if agent.task is None:
            return
    if agent.summary.hindered and (agent.combatant.down or agent.combatant.action_locked):
        decide.wait_while_helpless(agent)
        return
    orders: Orders = agent.context.crowd.orders
    orders.reconsider(agent.slot)
    if agent.retreat is not None:
        flee.reconsider(agent, agent.retreat, now)
        if agent.task is None:
            return
    if agent.retreat is None:
        if agent.limited:
            sense(agent, now)
        if now >= agent.next_review and not agent.summary.attacking:
            review(agent, now)
    if not fights_on(agent):
        decide.pick_and_act(agent)
    elif agent.behaviour is MELEE:
        react_in_melee(agent, now)
    else:
        RANGED.react(agent.fighter)


def fights_on(agent: Agent) -> cython.bint:
    """Whether it is in a fight, with no behaviour that could take over. That is the commonest case."""
    if agent.fight is None or agent.behaviour is not (RANGED if agent.fight.ranged else MELEE):
        return False
    may_flee = agent.context.morale_test or agent.temperament.flee_below
    return not (agent.control or agent.combatant.abilities or may_flee)
