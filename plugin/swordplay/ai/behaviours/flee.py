"""Running from a threat (AI-10, AI-11)."""

import math

from swordplay.ai.context import Activity, Agent
from swordplay.core.checks import Point

RECONSIDER_AFTER = 3.0  # seconds
SAFE_DISTANCE = 42.9  # metres
BURST = 1.0  # seconds of running straight away
REFUGES_TRIED = 6
REFUGE_RANGE = 30.0  # metres


class Flight:
    def __init__(self, agent: Agent, threat: Agent, why: str, now: float) -> None:
        self.threat = threat
        self.reconsider_at = now + RECONSIDER_AFTER
        self._agent = agent
        self._running = Activity("fleeing", why)
        self._resting = Activity("keeping away", why)
        self._to_refuge = False
        self._burst_ends = 0.0

    def react(self, now: float) -> None:
        agent = self._agent
        seen = agent.sees(self.threat)
        if self._to_refuge and agent.mover.travelling:
            if not seen and agent.battlefield.senses.gap(agent.slot, self.threat.slot) > SAFE_DISTANCE:
                self.end()
        elif now >= self._burst_ends:
            self.end()
            if seen and self._threat_can_reach():
                self._run(now)

    def end(self) -> None:
        self._to_refuge = False
        self._agent.activity = self._resting
        self._agent.mover.stop()
        self._agent.mover.face(None)

    def _threat_can_reach(self) -> bool:
        threat, slot, field = self.threat, self._agent.slot, self._agent.battlefield
        if threat.mesh is None or field.senses.gap(threat.slot, slot) < threat.combatant.reach:
            return True
        return threat.mesh.reachable(field.bodies.point(threat.slot), field.bodies.point(slot))

    def _run(self, now: float) -> None:
        agent = self._agent
        agent.activity = self._running
        if refuge := self._find_refuge():
            self._to_refuge = True
            agent.mover.go_to(refuge)
        else:
            self._burst_ends = now + BURST
            agent.mover.face_heading(agent.battlefield.senses.direction(self.threat.slot, agent.slot))
            agent.mover.step(0.0, 1.0, BURST)

    def _find_refuge(self) -> Point | None:
        """A random reachable point that does not lie past the threat."""
        agent, field = self._agent, self._agent.battlefield
        if agent.mesh is None:
            return None
        here, danger = field.bodies.point(agent.slot), field.bodies.point(self.threat.slot)
        for _ in range(REFUGES_TRIED):
            point = agent.mesh.random_point(field.rng, near=here, within=REFUGE_RANGE)
            if math.dist(point, danger) > math.hypot(math.dist(point, here), math.dist(here, danger)):
                return point
        return None
