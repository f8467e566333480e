"""Using an ability when it would help (FX-08)."""

from swordplay.ai.agent_kernel import Agent
from swordplay.ai.behaviour import Activity
from swordplay.ai.behaviours.built_in import BuiltIn, Controlled
from swordplay.ai.behaviours.fight import stand_still
from swordplay.ai.perception_kernel import agent_at
from swordplay.combat.tuning.abilities import Ability

HURT = 0.7  # the share of its health below which a fighter is worth any healing
BLAST_MARGIN = 1.0  # metres that friends must be clear of a blast, since they move while it is cast
CAST_SECONDS, FASTEST_CLOSING = 1.0, 12.0  # about how long a cast takes, and m/s at which two fighters meet


class Cast(BuiltIn):
    """`wants` starts the ability, since only trying tells whether a hook vetoes it."""

    def wants(self, fighter: Controlled, /) -> bool:
        agent = fighter.components.agent
        combatant = agent.combatant
        if not combatant.abilities or not (agent.initiative or agent.fight):
            return False
        if combatant.ready:
            for ability in combatant.usable_abilities():
                helps = combatant.combat.weapons.helps(ability)
                subject = _whom_to_help(agent, ability) if helps else _whom_to_harm(agent, ability)
                if subject is not None and combatant.use(ability, subject.combatant):
                    break
        return combatant.casting is not None and agent.task is not None

    def start(self, fighter: Controlled, /) -> None:
        if fighter.components.agent.fight:
            stand_still(fighter.components.agent)

    def react(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        if ability := agent.combatant.casting:
            agent.activity = Activity("casting", f"it is using {ability.name}")


def _whom_to_harm(agent: Agent, ability: Ability) -> Agent | None:
    target, context = agent.target, agent.context
    if target is None or context.senses.gap(agent.slot, target.slot) > ability.reach:
        return None
    if not (max(ability.damage) or max(ability.knockback) or _lacks_an_effect(target, ability)):
        return None
    touched = {each.slot for each in agent.combatant.would_reach(ability, target.combatant)}
    if target.slot not in touched or not agent.has_line_to(target):
        return None
    if ability.delivery == "projectile" and context.senses.friend_in_line(
        context.bodies.grid, agent.slot, target.slot
    ):
        return None
    if ability.radius and ability.range and ability.delivery not in ("self", "cone"):
        touched |= {each.slot for each in _near(target, ability.radius + BLAST_MARGIN)}
        if agent.combatant.combat.weapons.settings.friendly_fire and _friend_may_arrive(
            agent, target, ability
        ):
            return None
    if any(
        slot not in (agent.slot, target.slot) and not context.senses.is_enemy(agent.slot, slot)
        for slot in touched
    ):
        return None
    return target if context.rng.random() < agent.temperament.aggression else None


def _friend_may_arrive(agent: Agent, target: Agent, ability: Ability) -> bool:
    """Whether a friend could run into the blast, or the target to a friend, before it lands."""
    gap = agent.context.senses.gap
    flight = gap(agent.slot, target.slot) / ability.speed if ability.delivery == "projectile" else 0.0
    seconds = CAST_SECONDS + flight
    for other in _near(target, ability.radius + FASTEST_CLOSING * seconds):
        if other is not agent and agent.combatant.is_ally(other.combatant):
            charges = (other.initiative or other.fight) and not (other.combatant.ranged or _stays_back(other))
            speed = (other.mover.max_speed if charges else 0.0) + (
                target.target is other
            ) * target.mover.max_speed
            if gap(other.slot, target.slot) < ability.radius + speed * seconds:
                return True
    return False


def _stays_back(agent: Agent) -> bool:
    return agent.temperament.hold_position or agent.temperament.keep_distance > 0


def _whom_to_help(agent: Agent, ability: Ability) -> Agent | None:
    """The worst hurt friend that it can reach or, for a boost, itself once it is in a fight."""
    combatant = agent.combatant
    heals = max(ability.heal) or any(
        combatant.combat.weapons.effects[name].heal_per_second for name in ability.effects
    )
    if not heals:
        return agent if agent.fight and _lacks_an_effect(agent, ability) else None
    friends = [
        each for each in _near(agent, ability.reach) if each is agent or combatant.is_ally(each.combatant)
    ]
    for friend in sorted(friends, key=lambda each: each.combatant.health / each.combatant.max_health):
        health, most = friend.combatant.health, friend.combatant.max_health
        if max(ability.heal):
            is_worth_it = health < HURT * most or health + max(ability.heal) <= most
        else:
            is_worth_it = health < HURT * most and _lacks_an_effect(friend, ability)
        if is_worth_it and friend.combatant in combatant.would_reach(ability, friend.combatant):
            return friend
    return None


def _lacks_an_effect(agent: Agent, ability: Ability) -> bool:
    return any(name not in agent.combatant.effects for name in ability.effects)


def _near(agent: Agent, distance: float) -> list[Agent]:
    """Those whose bodies may be within `distance` of its centre, itself included."""
    bodies = agent.context.bodies
    x, y, _ = bodies.point(agent.slot)
    return [
        agent_at(agent.context, slot) for slot in bodies.grid.near(x, y, distance + bodies.largest_radius)
    ]
