"""Which behaviour has control of a fighter: the first that wants it."""

import math
from functools import partial
from typing import Any

from swordplay.ai.agent_kernel import Agent
from swordplay.ai.behaviour import Activity, Behaviour, Brain
from swordplay.ai.behaviours import flee, surround
from swordplay.ai.behaviours.cast import Cast
from swordplay.ai.behaviours.fight import CHASING
from swordplay.ai.behaviours.game import GameBehaviour
from swordplay.ai.behaviours.melee import Melee
from swordplay.ai.behaviours.ranged import Ranged
from swordplay.ai.behaviours.routine import Following, Idle, Patrolling, Travelling
from swordplay.ai.behaviours.search import Searching
from swordplay.ai.orders import Attack, Follow, GoTo, Patrol

BY_NAME: dict[str, Behaviour] = {
    "flee": flee.FLEE,
    "cast": Cast(),
    "melee": Melee(),
    "ranged": Ranged(),
    "search": Searching(),
    "follow": Following(),
    "patrol": Patrolling(),
    "travel": Travelling(),
    "idle": Idle(),
}
DEFAULT = tuple(BY_NAME.values())

_FOR_FIGHT = {False: BY_NAME["melee"], True: BY_NAME["ranged"]}  # by whether it is ranged
_FOR_ORDER = {Follow: "follow", Patrol: "patrol", GoTo: "travel"}
_ORDERED = {
    Follow: Activity("following", "it was ordered to follow"),
    Patrol: Activity("patrolling", "it was ordered to patrol"),
    GoTo: Activity("travelling", "it was ordered to go there"),
    Attack: Activity("chasing", "it was ordered to attack"),
}


def pick_and_act(agent: Agent) -> None:
    """The game's code may run at several points here, and do anything. `changes` shows when it has."""
    _act(agent, _choose(agent, agent.behaviours))


def run_brain(agent: Agent) -> None:
    """Run the game's brain, if it has been set since the load."""
    if agent.brain and agent.brain.instance is not None:
        agent.context.consult(partial(_call_brain, agent.brain.instance), agent.fighter)


def wait_while_helpless(agent: Agent) -> None:
    """The game's behaviours run under a lock too, since one of them may be what has to lift it (AI-12)."""
    if fight := agent.fight:
        fight.in_position_since = math.inf
        surround.leave(agent, fight)
    if agent.own_behaviour is not None and not agent.combatant.down:
        own = tuple(behaviour for behaviour in agent.behaviours if type(behaviour) is GameBehaviour)
        _act(agent, _choose(agent, own))


def _choose(agent: Agent, behaviours: tuple[Behaviour, ...]) -> Behaviour | None:
    fighter, changes, listed = agent.fighter, agent.changes, agent.behaviours
    for behaviour in behaviours:
        if behaviour.wants(fighter):
            return behaviour if agent.task is not None and agent.behaviours is listed else None
        if agent.changes != changes:
            return None
    return None


def _act(agent: Agent, behaviour: Behaviour | None) -> None:
    fighter = agent.fighter
    if agent.own_behaviour is not None and agent.own_behaviour is not behaviour:
        changes = agent.changes
        agent.own_behaviour.stop(fighter)
        if agent.changes != changes:
            return
    if type(behaviour) is GameBehaviour:
        if agent.own_behaviour is None:
            behaviour.start(fighter)
        if agent.own_behaviour is behaviour:
            behaviour.react(fighter)
        if agent.own_behaviour is not behaviour:
            return
        behaviour = _behaviour_for_order(agent)
    if behaviour is None and agent.own_behaviour is None:
        return
    if behaviour is not agent.behaviour and behaviour != agent.behaviour:
        agent.switch_to(behaviour)
    if behaviour is not None:
        behaviour.react(fighter)


def _behaviour_for_order(agent: Agent) -> Behaviour | None:
    order, fight = agent.order, agent.fight
    if isinstance(order, Attack):
        return _FOR_FIGHT[fight.ranged] if fight and fight.target.slot == order.subject else None
    return None if order is None else BY_NAME[_FOR_ORDER[type(order)]]


def _call_brain(brain: Brain, fighter: Any) -> None:
    """Drops what `react` returns, which a replay would otherwise have to hold."""
    brain.react(fighter)


def activity_of(agent: Agent) -> Activity:
    """Worked out when it is asked for, so that it is true between reactions too."""
    combatant = agent.combatant
    if not agent.alive:
        return (
            Activity("gone", "it was removed from its world")
            if agent.removed
            else Activity("dead", "its health ran out")
        )
    if isinstance(agent.own_behaviour, GameBehaviour) and not combatant.down:
        return agent.own_behaviour.describe()
    if combatant.down or combatant.action_locked:
        return Activity("helpless", "it is down, or cannot act")
    if agent.activity is not None:
        return agent.activity
    if agent.search:
        return Activity("searching", agent.search.why)
    if agent.fight:
        return CHASING
    if agent.order is not None and (agent.mover.travelling or not isinstance(agent.order, GoTo)):
        return _ORDERED[type(agent.order)]
    return _activity_without_order(agent)


def _activity_without_order(agent: Agent) -> Activity:
    who = "its brain" if agent.brain else "the game"
    if agent.combatant.attacking and agent.combatant.strength is None:
        return Activity("attacking", "it is winding up")
    if agent.mover.status == "moving":
        return Activity("moving", f"{who} is steering it")
    if agent.brain:
        waits = agent.brain.instance is None
        return Activity(
            "idle", "its brain has not been set since the load" if waits else "its brain has given no order"
        )
    return Activity("idle", "no enemy is in range" if agent.initiative else "it has no AI and no order")
