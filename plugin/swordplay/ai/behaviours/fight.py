"""What melee and ranged fights share: being in position, and pacing attacks (AI-04, AI-05)."""

from swordplay.ai.agent import Agent, Fight
from swordplay.ai.behaviour import Activity
from swordplay.ai.orders import Attack

LINE_CHECK_INTERVAL = 0.5  # seconds

CHASING = Activity("chasing", "the target is out of range")
SEEKING = Activity("chasing", "the target is out of sight")
HOLDING = Activity("holding its position", "the target is out of reach")
ATTACKING = Activity("attacking", "the target is in range")
WATCHING = Activity("waiting", "it is between attacks")


def holds_position(agent: Agent) -> bool:
    """An order to attack sends even a sentry after its target (SENSE-04)."""
    return agent.temperament.hold_position and not isinstance(agent.order, Attack)


def line_is_clear(agent: Agent, fight: Fight, now: float) -> bool:
    if now >= fight.next_line_check:
        fight.next_line_check = now + LINE_CHECK_INTERVAL
        fight.line_is_clear = agent.has_line_to(fight.target)
    return fight.line_is_clear


def cool_down(agent: Agent, fight: Fight, now: float, in_position: bool) -> None:
    """Run the cooldown for the time since the last reaction that was spent ready and in position."""
    combatant, since = agent.combatant, fight.in_position_since
    if in_position and since is not None and combatant.ready:
        agent.cooldown -= now - max(since, combatant.ready_since)
    fight.in_position_since = now if in_position else None


def wants_to_attack(agent: Agent) -> bool:
    if agent.cooldown > 0 or not agent.combatant.ready:
        return False
    return agent.context.rng.random() < agent.temperament.aggression


def attack(agent: Agent, strength: float) -> None:
    """One of the game's hooks may run in this, and end the fight."""
    agent.activity = ATTACKING
    agent.combatant.attack(strength)
    agent.cooldown = min(1.0, 0.1 + agent.context.rng.random())


def arm(agent: Agent) -> None:
    """Have a weapon in hand that it can use."""
    combatant = agent.combatant
    if combatant.ranged and combatant.ammunition == 0:
        combatant.equip("fists")
        agent.next_review = 0.0
    elif combatant.sheathed:
        combatant.draw()


def stand_still(agent: Agent) -> None:
    agent.mover.stop()
    agent.mover.face(None)
