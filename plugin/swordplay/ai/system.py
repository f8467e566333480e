"""All the minds of one world, and their tasks."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from random import Random
from typing import Any

from swordplay.ai.agent import Mind
from swordplay.ai.context import Activity, Agent, Battlefield
from swordplay.ai.orders import Attack
from swordplay.ai.scheduler import Reactions
from swordplay.combat.combatant import Combatant
from swordplay.core.arrays import Doubles
from swordplay.core.bodies import Bodies
from swordplay.core.clock import Clock
from swordplay.motion.mover import Mover
from swordplay.nav.mesh.navmesh import NavMesh

DEAD = Activity("dead", "its health ran out")
REMOVED = Activity("gone", "it was removed from its world")


class AiSystem:
    def __init__(
        self, bodies: Bodies, clock: Clock, rng: Random, strikers: int, allies: Iterable[Sequence[str]]
    ) -> None:
        self.battlefield = Battlefield(bodies, clock, rng, strikers)
        self.reactions = Reactions(rng)
        self.morale_test: Callable[[Any, Any], bool] | None = None
        self._minds: dict[int, Mind] = {}
        for teams in allies:
            for team, other in combinations(teams, 2):
                self.set_hostile(team, other, False)

    def __getitem__(self, slot: int) -> Mind:
        return self._minds[slot]

    def add(self, slot: int, mover: Mover, combatant: Combatant, mesh: NavMesh | None) -> Mind:
        self.battlefield.make_room()
        mind = self._minds[slot] = Mind(self, Agent(self.battlefield, slot, mover, combatant, mesh))
        return mind

    def remove(self, mind: Mind) -> None:
        self.retire(mind)
        mind.agent.activity = REMOVED
        del self._minds[mind.agent.slot]

    def enlist(self, mind: Mind, team: str | None) -> None:
        number = self.battlefield.teams.number(team)
        self.battlefield.make_room()
        self.battlefield.bodies.team[mind.agent.slot] = number
        for affected in [mind, *mind.concerned]:
            affected.think_again()

    def set_hostile(self, team: str, other: str, hostile: bool) -> None:
        self.battlefield.teams.set_hostile(team, other, hostile)
        self.battlefield.make_room()
        for mind in self._minds.values():
            mind.think_again()

    def retire(self, mind: Mind) -> None:
        """End the task of a fighter who is dead or gone, and every fight with it."""
        mind.agent.alive = False
        mind.obey(None)
        mind.agent.activity = DEAD
        for other in list(mind.concerned):
            other.forget(mind.agent)

    def revive(self, mind: Mind) -> None:
        mind.agent.alive = True
        mind.agent.cooldown = 0.0
        mind.obey(None)

    def schedule(self, mind: Mind) -> None:
        """Start or stop its task, so that it has one exactly while it has something to decide."""
        busy = mind.agent.alive and bool(mind.initiative or mind.brain or mind.order)
        if busy and mind.task is None:
            mind.task = self.reactions.start(mind.react, self.battlefield.clock.now)
        elif not busy and mind.task is not None:
            self.reactions.stop(mind.task)
            mind.task = None
        if not (busy and (mind.initiative or isinstance(mind.order, Attack))):
            mind.agent.combatant.targets = None

    def loses_nerve(self, agent: Agent, threat: Agent) -> bool:
        if self.morale_test:
            owners = self.battlefield.bodies.owners
            return self.morale_test(owners[agent.slot], owners[threat.slot])
        combatant = agent.combatant
        return combatant.health < agent.temperament.flee_below * combatant.max_health

    def run(self, held_heading: Doubles) -> None:
        """Run the reactions that are due, and turn every archer towards its mark."""
        self.reactions.run(self.battlefield.clock.now)
        self.battlefield.aim.update(held_heading)
