"""Shooting from a distance, and keeping that distance (AI-05, AI-06, AI-08, AI-09)."""

from swordplay.ai.agent_kernel import Agent, Fight
from swordplay.ai.behaviour import Activity
from swordplay.ai.behaviours.built_in import BuiltIn, Controlled
from swordplay.ai.behaviours.fight import (
    ATTACKING,
    CHASING,
    HOLDING,
    SEEKING,
    STEP_SECONDS,
    WATCHING,
    attack,
    back_away,
    holds_position,
    stand_still,
    wants_to_attack,
)
from swordplay.ai.behaviours.flee import give_up
from swordplay.ai.context import NOBODY
from swordplay.core.units import GRAVITY

FACING = 0.5  # degrees within which it shoots
SAFE_DISTANCE = 1.5  # times a melee opponent's reach
USEFUL_RANGE = 0.6  # of a shot's longest flight; beyond it the arc is too high and slow to hit

BACKING = Activity("backing away", "a melee opponent is too close")
SHIFTING = Activity("sidestepping", "a friend is in the line of fire")
LINE_BLOCKED = Activity("holding its position", "a friend is in the line of fire")


class Ranged(BuiltIn):
    def wants(self, fighter: Controlled, /) -> bool:
        fight = fighter.components.agent.fight
        return fight is not None and fight.ranged

    def react(self, fighter: Controlled, /) -> None:
        agent = fighter.components.agent
        fight, context, mover = agent.fight, agent.context, agent.mover
        assert fight is not None
        now, target, holds = context.clock.now, fight.target, holds_position(agent)
        gap = context.senses.gap(agent.slot, target.slot)
        in_range = gap < min(agent.combatant.reach, _range(agent, 1.0))
        in_position = in_range and agent.has_line_in(fight, now)
        agent.cool_down(fight, now, in_position)
        if in_position:
            _hold_fire_or_shoot(agent, fight, gap, holds)
        elif holds:
            _lower_aim(agent)
            agent.activity = HOLDING
            mover.stop()
            mover.face(target.slot)
        else:
            _lower_aim(agent)
            agent.activity = SEEKING if in_range else CHASING
            mover.face(None)
            mover.chase(target.slot, 0.0)
            if mover.fell_short:
                give_up(agent, target, now)
        if agent.fight is fight and not agent.combatant.attacking:
            _arm(agent)

    def stop(self, fighter: Controlled, /) -> None:
        _lower_aim(fighter.components.agent)
        stand_still(fighter.components.agent)


def _arm(agent: Agent) -> None:
    if agent.combatant.ranged and agent.combatant.ammunition == 0:
        agent.combatant.equip("fists")
        agent.next_review = 0.0
    elif agent.combatant.sheathed:
        agent.combatant.draw()


def _range(agent: Agent, strength: float) -> float:
    return USEFUL_RANGE * agent.combatant.projectile_speed(strength) ** 2 / GRAVITY


def _hold_fire_or_shoot(agent: Agent, fight: Fight, gap: float, holds: bool) -> None:
    context, mover, target = agent.context, agent.mover, fight.target
    if context.aim_target[agent.slot] == NOBODY:
        mover.stop()
        mover.face_heading(context.senses.direction(agent.slot, target.slot))
    if context.senses.friend_in_line(context.bodies.grid, agent.slot, target.slot):
        agent.activity = LINE_BLOCKED if holds else SHIFTING
        agent.combatant.cancel_attack()
        if not holds:
            mover.step(fight.side, 0.0, STEP_SECONDS)
        _take_aim(agent, fight, gap)
    elif agent.combatant.attacking:
        agent.activity = ATTACKING
    else:
        agent.activity = WATCHING
        heading = _take_aim(agent, fight, gap)
        if context.senses.off_heading(agent.slot, heading) <= FACING and wants_to_attack(agent):
            attack(agent, fight.strength)
            fight.strength = context.rng.random()
    too_close = not target.combatant.ranged and gap < SAFE_DISTANCE * target.combatant.reach
    if too_close and agent.fight is fight and not holds and back_away(agent):
        agent.activity = BACKING


def _take_aim(agent: Agent, fight: Fight, gap: float) -> float:
    context = agent.context
    while fight.strength < 1 and _range(agent, fight.strength) < gap:
        fight.strength = min(1.0, fight.strength + 0.05)  # too weak a shot would fall short
    context.aim_target[agent.slot] = fight.target.slot
    context.aim_speed[agent.slot] = agent.combatant.projectile_speed(fight.strength)
    context.aim_leads[agent.slot] = agent.temperament.lead_shots
    return context.aim.heading_for(agent.slot)


def _lower_aim(agent: Agent) -> None:
    context = agent.context
    if context.aim_target[agent.slot] != NOBODY:
        context.aim_target[agent.slot] = NOBODY
        context.bodies.pitch[agent.slot] = 0
        agent.combatant.cancel_attack()
