"""How several attackers share one target: places around it, and turns to strike."""

import cmath
import math
from collections.abc import Callable
from functools import partial

from swordplay.ai.agent_kernel import Agent, Fight, Ring
from swordplay.nav.navmesh import NavMesh

REARRANGE_INTERVAL = 1.5  # seconds
DRIFT = 15.0  # degrees that the ring turns each time, so that those who wait circle
ROOM = 1.2  # metres of ground that a place needs beyond the target's side
DIRECTIONS = 24  # tried where some of the ground is not open


def join(agent: Agent, fight: Fight) -> None:
    ring = fight.target.ring = fight.target.ring or Ring()
    ring.queue.append(agent.slot)
    ring.next_arrangement = 0.0
    fight.in_ring, fight.turn_ends = True, math.inf


def leave(agent: Agent, fight: Fight) -> None:
    ring = fight.target.ring
    if ring and fight.in_ring:
        ring.queue.remove(agent.slot)
        ring.places.pop(agent.slot, None)
        if not ring.queue:
            fight.target.ring = None
    fight.in_ring, fight.turn_ends = False, math.inf


def pass_turn(agent: Agent, fight: Fight) -> None:
    fight.turn_ends = math.inf
    if (ring := fight.target.ring) and fight.in_ring:
        ring.queue.remove(agent.slot)
        ring.queue.append(agent.slot)


def place(agent: Agent, target: Agent, ring: Ring, now: float) -> float | None:
    """The heading from the target to where `agent` should stand. None is anywhere."""
    if now >= ring.next_arrangement:
        ring.next_arrangement = now + REARRANGE_INTERVAL
        ring.places = _arrange(target, ring.queue)
    return ring.places.get(agent.slot)


def _arrange(target: Agent, queue: list[int]) -> dict[int, float]:
    """Space the attackers evenly over open ground, in the order that they stand, so that none cross."""
    context = target.context
    standing = {slot: context.senses.direction(target.slot, slot) for slot in queue}
    order = sorted(standing, key=standing.__getitem__)
    step = 360 / len(order)
    offsets = (math.radians(standing[slot] - index * step) for index, slot in enumerate(order))
    first = math.degrees(cmath.phase(sum(cmath.rect(1, offset) for offset in offsets))) + DRIFT
    places = [first + index * step for index in range(len(order))]
    if (mesh := context.bodies.owners[queue[0]].components.agent.mesh) is not None:
        is_open = partial(_is_open, mesh, target)
        if not all(map(is_open, places)):
            order, places = _spread_over_open_ground(standing, is_open)
    return dict(zip(order, places, strict=False))


def _spread_over_open_ground(
    standing: dict[int, float], is_open: Callable[[float], bool]
) -> tuple[list[int], list[float]]:
    headings = [index * 360 / DIRECTIONS for index in range(DIRECTIONS)]
    blocked = [heading for heading in headings if not is_open(heading)]
    cut = blocked[len(blocked) // 2] if blocked else 0.0  # count round from inside the obstacle
    free = sorted(set(headings) - set(blocked), key=lambda heading: (heading - cut) % 360)
    order = sorted(standing, key=lambda slot: (standing[slot] - cut) % 360)
    if not free:
        return order, []
    return order, [free[int((index + 0.5) * len(free) / len(order))] for index in range(len(order))]


def _is_open(mesh: NavMesh, target: Agent, heading: float) -> bool:
    bodies = target.context.bodies
    x, y, z = centre = bodies.point(target.slot)
    distance, angle = bodies.radius.item(target.slot) + ROOM, math.radians(heading)
    ground = mesh.nearest_point(centre) or centre  # a smaller target may stand off this mesh
    return mesh.raycast(ground, (x - distance * math.sin(angle), y + distance * math.cos(angle), z)) is None
