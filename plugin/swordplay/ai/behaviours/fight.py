"""What melee and ranged fights share: starting an attack, and stepping back (AI-04, AI-08)."""

import math

from swordplay.ai.agent_kernel import Agent
from swordplay.ai.behaviour import Activity
from swordplay.ai.orders import Attack

OBSTACLE_BEHIND, DROP_BEHIND, DROP = 0.23, 1.37, 1.37  # metres
STEP_SECONDS = 0.35  # the longest wait for the next reaction
BACK_PEDAL = 0.45  # of its speed; at a full run no swordsman would ever catch it

CHASING = Activity("chasing", "the target is out of range")
SEEKING = Activity("chasing", "the target is out of sight")
HOLDING = Activity("holding its position", "the target is out of reach")
ATTACKING = Activity("attacking", "the target is in range")
WATCHING = Activity("waiting", "it is between attacks")


def holds_position(agent: Agent) -> bool:
    """An order to attack sends even a sentry after its target (SENSE-04)."""
    return agent.temperament.hold_position and not isinstance(agent.order, Attack)


def wants_to_attack(agent: Agent) -> bool:
    combatant = agent.combatant
    if agent.cooldown > 0 or not combatant.ready or not combatant.can_pay(combatant.weapon.cost):
        return False
    return agent.context.rng.random() < agent.temperament.aggression


def attack(agent: Agent, strength: float) -> None:
    """One of the game's hooks may run in this, and end the fight."""
    agent.activity = ATTACKING
    agent.combatant.attack(strength)
    agent.cooldown = min(1.0, 0.1 + agent.context.rng.random())


def stand_still(agent: Agent) -> None:
    agent.mover.stop()
    agent.mover.face(None)


def back_away(agent: Agent) -> bool:
    """Step back until the next reaction, unless water, a wall or a drop is in the way (AI-08)."""
    if has_room := _can_back_away(agent):
        agent.mover.step(0.0, -BACK_PEDAL, STEP_SECONDS)
    return has_room


def _can_back_away(agent: Agent) -> bool:
    bodies, slot, is_clear = agent.context.bodies, agent.slot, agent.is_clear
    if bodies.submerged[slot] >= 0.5:
        return False
    x, y, waist = centre = bodies.point(slot, 0.5)
    feet, angle = bodies.position.item(slot, 2), math.radians(bodies.heading.item(slot))

    def behind(distance: float, z: float) -> tuple[float, float, float]:
        distance += bodies.radius.item(slot)
        return x + distance * math.sin(angle), y - distance * math.cos(angle), z

    if not is_clear(centre, behind(OBSTACLE_BEHIND, waist)):
        return False
    over_the_edge = behind(DROP_BEHIND, waist)
    return not (is_clear(centre, over_the_edge) and is_clear(over_the_edge, behind(DROP_BEHIND, feet - DROP)))
