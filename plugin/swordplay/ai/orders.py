"""What a game can tell a fighter to keep doing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from swordplay.ai.context import Activity, Agent
from swordplay.core.checks import Point

GOING = Activity("travelling", "it was ordered to go there")
FOLLOWING = Activity("following", "it was ordered to follow")
PATROLLING = Activity("patrolling", "it was ordered to patrol")


class Go:
    """A trip that the mover is already on. The fighter picks no fight until it is over."""

    def carry_on(self, agent: Agent) -> bool:
        agent.activity = GOING
        return agent.mover.travelling


@dataclass
class Follow:
    leader: Agent
    gap: float

    def carry_on(self, agent: Agent) -> bool:
        agent.activity = FOLLOWING
        agent.mover.chase(self.leader.slot, self.gap)
        return True


@dataclass
class Patrol:
    """Walks round its points, and returns to the one that it was making for after a fight."""

    points: Sequence[Point]
    pace: float
    next_point: int = 0
    under_way: bool = False

    def carry_on(self, agent: Agent) -> bool:
        agent.activity = PATROLLING
        if not agent.mover.travelling:
            self.next_point = (self.next_point + self.under_way) % len(self.points)
            self.under_way = True
            agent.mover.go_to(self.points[self.next_point], pace=self.pace)
        return True


@dataclass
class Attack:
    target: Agent


Order: TypeAlias = Go | Follow | Patrol | Attack
