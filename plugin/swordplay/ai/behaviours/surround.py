"""How several attackers share one target: places around it, and turns to strike."""

import cmath
import math

from swordplay.ai.context import Agent

FEWEST_TO_SURROUND = 3  # two keep out of each other's way without being told
REARRANGE_INTERVAL = 1.5  # seconds
DRIFT = 15.0  # degrees that the ring turns each time, so that those who wait circle
ROOM = 1.2  # metres of ground that a place needs beyond the target's side
DIRECTIONS = 24  # tried where some of the ground is not open


class Ring:
    """The melee attackers close to one target, in a queue whose first few may strike."""

    def __init__(self, target: Agent) -> None:
        self.queue: list[Agent] = []
        self._target = target
        self._places: dict[Agent, float] = {}
        self._next_arrangement = 0.0

    def join(self, agent: Agent) -> None:
        self.queue.append(agent)
        self._next_arrangement = 0.0

    def leave(self, agent: Agent) -> None:
        self.queue.remove(agent)
        self._places.pop(agent, None)

    def has_turn(self, agent: Agent) -> bool:
        return agent in self.queue[: self._target.battlefield.strikers]

    def pass_turn(self, agent: Agent) -> None:
        self.queue.remove(agent)
        self.queue.append(agent)

    def place(self, agent: Agent, now: float) -> float | None:
        """The heading from the target to where `agent` should stand. None is anywhere."""
        if len(self.queue) < FEWEST_TO_SURROUND:
            return None
        if now >= self._next_arrangement:
            self._next_arrangement = now + REARRANGE_INTERVAL
            self._arrange()
        return self._places.get(agent)

    def _arrange(self) -> None:
        """Space the attackers evenly over open ground, in the order that they stand, so that none cross."""
        direction, centre = self._target.battlefield.senses.direction, self._target.slot
        standing = {agent: direction(centre, agent.slot) for agent in self.queue}
        order = sorted(standing, key=standing.__getitem__)
        step = 360 / len(order)
        offsets = (math.radians(standing[agent] - index * step) for index, agent in enumerate(order))
        first = math.degrees(cmath.phase(sum(cmath.rect(1, offset) for offset in offsets))) + DRIFT
        places = [first + index * step for index in range(len(order))]
        if not all(map(self._is_open, places)):
            order, places = self._spread_over_open_ground(standing)
        self._places = dict(zip(order, places, strict=False))

    def _spread_over_open_ground(self, standing: dict[Agent, float]) -> tuple[list[Agent], list[float]]:
        headings = [index * 360 / DIRECTIONS for index in range(DIRECTIONS)]
        blocked = [heading for heading in headings if not self._is_open(heading)]
        cut = blocked[len(blocked) // 2] if blocked else 0.0  # count round from inside the obstacle
        free = sorted(set(headings) - set(blocked), key=lambda heading: (heading - cut) % 360)
        order = sorted(standing, key=lambda agent: (standing[agent] - cut) % 360)
        if not free:
            return order, []
        return order, [free[int((index + 0.5) * len(free) / len(order))] for index in range(len(order))]

    def _is_open(self, heading: float) -> bool:
        mesh, bodies = self.queue[0].mesh, self._target.battlefield.bodies
        if mesh is None:
            return True
        x, y, z = centre = bodies.point(self._target.slot)
        distance, angle = bodies.radius.item(self._target.slot) + ROOM, math.radians(heading)
        ground = mesh.nearest_point(centre) or centre  # a smaller target may stand off this mesh
        return (
            mesh.raycast(ground, (x - distance * math.sin(angle), y + distance * math.cos(angle), z)) is None
        )
