"""Shooting from a distance, and keeping that distance (AI-05, AI-06, AI-08, AI-09)."""

import math

from swordplay.ai.behaviours.fight import ATTACKING, CHASING, SEEKING, WATCHING, Fight
from swordplay.ai.context import NOBODY, Activity, Agent
from swordplay.core.units import GRAVITY

FACING = 0.5  # degrees within which it shoots
SAFE_DISTANCE = 1.5  # times a melee opponent's reach
OBSTACLE_BEHIND, DROP_BEHIND, DROP = 0.23, 1.37, 1.37  # metres
STEP_SECONDS = 0.35  # the longest wait for the next reaction
BACK_PEDAL = 0.45  # of its speed; at a full run no swordsman would ever catch it
CARRY = 0.6  # of a shot's longest flight; beyond it the arc is too high and slow to hit

BACKING = Activity("backing away", "a melee opponent is too close")
SHIFTING = Activity("sidestepping", "a friend is in the line of fire")


class Ranged(Fight):
    ranged = True

    def __init__(self, agent: Agent, target: Agent) -> None:
        super().__init__(agent, target)
        self._strength = self._field.rng.random()  # of the next shot, which the aim allows for
        self._side = self._field.rng.choice((-1.0, 1.0))

    def react(self, now: float) -> bool:
        agent, combatant = self.agent, self.agent.combatant
        gap = self._field.senses.gap(agent.slot, self.target.slot)
        in_range = gap < min(combatant.reach, self._range(1.0))
        in_position = in_range and self._sees_target(now)
        self._cool_down(now, in_position)
        if not in_position:
            self._lower_aim()
            agent.activity = SEEKING if in_range else CHASING
            agent.mover.face(None)
            agent.mover.chase(self.target.slot, 0.0)
            return not agent.mover.fell_short
        if self._field.aim_target[agent.slot] == NOBODY:
            agent.mover.stop()
            agent.mover.face_heading(self._field.senses.direction(agent.slot, self.target.slot))
        self._shoot(gap)
        opponent = self.target.combatant
        if not opponent.ranged and gap < SAFE_DISTANCE * opponent.reach and self._can_back_away():
            agent.activity = BACKING
            agent.mover.step(0.0, -BACK_PEDAL, STEP_SECONDS)
        return True

    def end(self) -> None:
        self._lower_aim()
        super().end()

    def _range(self, strength: float) -> float:
        return CARRY * self.agent.combatant.projectile_speed(strength) ** 2 / GRAVITY

    def _shoot(self, gap: float) -> None:
        agent, field = self.agent, self._field
        if field.senses.friend_in_line(field.bodies.grid, agent.slot, self.target.slot):
            agent.activity = SHIFTING
            agent.combatant.cancel_attack()
            agent.mover.step(self._side, 0.0, STEP_SECONDS)
        elif agent.combatant.attacking:
            agent.activity = ATTACKING
            return
        else:
            agent.activity = WATCHING
        while self._strength < 1 and self._range(self._strength) < gap:
            self._strength = min(1.0, self._strength + 0.05)  # too weak a shot would fall short
        heading = self._take_aim()
        on_target = agent.activity is WATCHING and field.senses.off_heading(agent.slot, heading) <= FACING
        if on_target and self._wants_to_attack():
            self._attack(self._strength)
            self._strength = field.rng.random()

    def _take_aim(self) -> float:
        agent, field = self.agent, self._field
        field.aim_target[agent.slot] = self.target.slot
        field.aim_speed[agent.slot] = agent.combatant.projectile_speed(self._strength)
        field.aim_leads[agent.slot] = agent.temperament.lead_shots
        return field.aim.heading_for(agent.slot)

    def _lower_aim(self) -> None:
        if self._field.aim_target[self.agent.slot] != NOBODY:
            self._field.aim_target[self.agent.slot] = NOBODY
            self._field.bodies.pitch[self.agent.slot] = 0
            self.agent.combatant.cancel_attack()

    def _can_back_away(self) -> bool:
        bodies, slot = self._field.bodies, self.agent.slot
        if bodies.submerged[slot] >= 0.5:
            return False
        x, y, waist = centre = bodies.point(slot, 0.5)
        feet, angle = bodies.position.item(slot, 2), math.radians(bodies.heading.item(slot))

        def behind(distance: float, z: float) -> tuple[float, float, float]:
            distance += bodies.radius.item(slot)
            return x + distance * math.sin(angle), y - distance * math.cos(angle), z

        is_clear = self.agent.is_clear
        if not is_clear(centre, behind(OBSTACLE_BEHIND, waist)):
            return False
        over_the_edge = behind(DROP_BEHIND, waist)
        return not (
            is_clear(centre, over_the_edge) and is_clear(over_the_edge, behind(DROP_BEHIND, feet - DROP))
        )
