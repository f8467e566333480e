"""Going to look where an enemy was last seen, or where a noise was (SENSE-02, SENSE-03)."""

import math

from swordplay.ai.agent_kernel import Agent, Search
from swordplay.ai.behaviour import Activity
from swordplay.ai.behaviours.built_in import BuiltIn, Controlled
from swordplay.ai.behaviours.fight import holds_position, stand_still

NEAR_ENOUGH = 0.75  # metres
NOISE_PACE = 0.6  # of its speed; after an enemy it runs
LOOK_ROUND = 35.0  # degrees that it turns at each reaction, once there


class Searching(BuiltIn):
    def wants(self, fighter: Controlled, /) -> bool:
        return fighter.components.agent.search is not None

    def react(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        search = agent.search
        assert search is not None
        if holds_position(agent):
            agent.activity = Activity("watching", search.why)
            agent.mover.stop()
            _face_place(agent, search)
        elif not search.under_way:
            agent.activity, search.under_way = Activity("searching", search.why), True
            agent.mover.face(None)
            agent.mover.go_to(
                search.place, tolerance=NEAR_ENOUGH, pace=1.0 if search.enemy else NOISE_PACE, quiet=True
            )
        elif not agent.mover.travelling:
            agent.activity = Activity("looking round", search.why)
            agent.mover.face_heading(agent.context.bodies.heading.item(agent.slot) + LOOK_ROUND)
        if search.ends is None and not agent.mover.travelling:
            search.ends = agent.context.clock.now + agent.temperament.memory

    def stop(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        if agent.search:
            agent.search.under_way = False
        stand_still(agent)


def _face_place(agent: Agent, search: Search) -> None:
    x, y, _ = agent.context.bodies.point(agent.slot)
    agent.mover.face_heading(math.degrees(math.atan2(x - search.place[0], search.place[1] - y)))
