"""Running from a threat (AI-10, AI-11)."""

import math

from swordplay.ai.agent_kernel import Agent, Retreat
from swordplay.ai.behaviour import Activity
from swordplay.ai.behaviours.built_in import BuiltIn, Controlled
from swordplay.ai.behaviours.fight import stand_still
from swordplay.core.checks import Point

RECONSIDER_AFTER = 3.0  # seconds
SHUN_SECONDS = 10.0  # that it prefers anyone else to a target which it could not reach
SAFE_DISTANCE = 42.9  # metres
BURST = 1.0  # seconds of running straight away
REFUGES_TRIED = 6
REFUGE_RANGE = 30.0  # metres


class Flee(BuiltIn):
    def wants(self, fighter: Controlled, /) -> bool:
        agent = fighter.components.agent
        fight = agent.fight
        if fight is not None and _loses_nerve(agent, fight.target) and agent.fight is fight:
            _retreat(agent, fight.target, "its morale broke")
        return agent.retreat is not None

    def react(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        retreat, now = agent.retreat, agent.context.clock.now
        assert retreat is not None
        seen = agent.has_line_to(retreat.threat)
        if retreat.to_refuge and agent.mover.travelling:
            if not seen and agent.context.senses.gap(agent.slot, retreat.threat.slot) > SAFE_DISTANCE:
                _rest(agent, retreat)
        elif now >= retreat.burst_ends:
            _rest(agent, retreat)
            if seen and _can_reach(retreat.threat, agent):
                _run(agent, retreat, now)

    def stop(self, fighter: Controlled, /) -> None:
        fighter.components.agent.retreat = None
        stand_still(fighter.components.agent)


FLEE = Flee()


def give_up(agent: Agent, target: Agent, now: float) -> None:
    """Leave a target that has proved to be beyond reach."""
    agent.shunned = (
        *(each for each in agent.shunned if each[0] != target.slot),
        (target.slot, now + SHUN_SECONDS),
    )
    if FLEE in agent.behaviours and not agent.own_behaviour:
        _retreat(agent, target, "it cannot reach the target")
        agent.switch_to(FLEE)
        FLEE.react(agent.fighter)
    else:
        agent.disengage()


def reconsider(agent: Agent, retreat: Retreat, now: float) -> None:
    """End a retreat whose time is up, unless its morale is still broken."""
    if now >= retreat.reconsider_at:
        retreat.reconsider_at = now + RECONSIDER_AFTER
        if not _loses_nerve(agent, retreat.threat) and agent.retreat is retreat:
            agent.disengage()


def _loses_nerve(agent: Agent, threat: Agent) -> bool:
    if morale_test := agent.context.morale_test:
        return morale_test(agent.fighter, threat.fighter)
    share, combatant = agent.temperament.flee_below, agent.combatant
    return share > 0 and combatant.health < share * combatant.max_health


def _retreat(agent: Agent, threat: Agent, why: str) -> None:
    agent.disengage()
    agent.combatant.cancel_attack()
    agent.retreat = Retreat(threat, why, agent.context.clock.now + RECONSIDER_AFTER)


def _rest(agent: Agent, retreat: Retreat) -> None:
    retreat.to_refuge = False
    agent.activity = Activity("keeping away", retreat.why)
    stand_still(agent)


def _can_reach(threat: Agent, agent: Agent) -> bool:
    context, mesh = agent.context, threat.mesh
    if mesh is None or context.senses.gap(threat.slot, agent.slot) < threat.combatant.reach:
        return True
    return mesh.reachable(context.bodies.point(threat.slot), context.bodies.point(agent.slot))


def _run(agent: Agent, retreat: Retreat, now: float) -> None:
    agent.activity = Activity("fleeing", retreat.why)
    if refuge := _find_refuge(agent, retreat.threat):
        retreat.to_refuge = True
        agent.mover.go_to(refuge, quiet=True)
    else:
        retreat.burst_ends = now + BURST
        agent.mover.face_heading(agent.context.senses.direction(retreat.threat.slot, agent.slot))
        agent.mover.step(0.0, 1.0, BURST)


def _find_refuge(agent: Agent, threat: Agent) -> Point | None:
    """A random reachable point that does not lie past the threat."""
    context, mesh = agent.context, agent.mesh
    if mesh is None:
        return None
    here, danger = context.bodies.point(agent.slot), context.bodies.point(threat.slot)
    for _ in range(REFUGES_TRIED):
        point = mesh.random_point(context.rng, near=here, within=REFUGE_RANGE)
        if math.dist(point, danger) > math.hypot(math.dist(point, here), math.dist(here, danger)):
            return point
    return None
