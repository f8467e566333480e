"""Closing in, taking turns, striking and sidestepping (AI-05 to AI-07)."""

from swordplay.ai.behaviours.fight import ATTACKING, CHASING, SEEKING, WATCHING, Fight
from swordplay.ai.behaviours.surround import Ring
from swordplay.ai.context import Activity, Agent

FACING = 3.0  # degrees within which it attacks
SIDESTEP_ANGLE, SIDESTEP_CHANCE = 45.0, 0.25
JOIN_MARGIN, LEAVE_MARGIN = 3.0, 5.0  # metres beyond its reach at which it joins and leaves the ring
WAITING_MARGIN = 0.9  # metres beyond its reach at which it waits
ELBOW_ROOM = 0.12  # metres farther out for each attacker in the ring, so that a big one fits
PATIENCE = 3.0  # seconds that it keeps a turn without using it

CIRCLING = Activity("circling", "it is another attacker's turn")
BLOCKING = Activity("blocking", "the target is winding up")


class Melee(Fight):
    ranged = False

    def __init__(self, agent: Agent, target: Agent, ring: Ring) -> None:
        super().__init__(agent, target)
        self._ring = ring
        self._in_ring = False
        self._turn_ends: float | None = None
        self._blocking = False
        agent.mover.opponent = target.slot

    def react(self, now: float) -> bool:
        agent, reach = self.agent, self.agent.combatant.reach
        gap = self._field.senses.gap(agent.slot, self.target.slot)
        near = gap < reach + (LEAVE_MARGIN if self._in_ring else JOIN_MARGIN) and self._sees_target(now)
        in_position = near and gap < reach
        self._cool_down(now, in_position)
        if not agent.combatant.attacking:
            self._queue(near, now)
        if not self._in_ring:
            agent.activity = SEEKING if gap < reach else CHASING
            self._stand(reach / 2, None)
        elif self._ring.has_turn(agent):
            self._stand(reach / 2, self._ring.place(agent, now))
            self._take_turn(in_position, gap, now)
        else:
            agent.activity = CIRCLING
            margin = WAITING_MARGIN + ELBOW_ROOM * len(self._ring.queue)
            self._stand(reach + margin, self._ring.place(agent, now))
        self._guard(near and gap < self.target.combatant.reach)
        return in_position or not agent.mover.fell_short

    def pause(self) -> None:
        super().pause()
        self._queue(False, 0.0)

    def end(self) -> None:
        self._queue(False, 0.0)
        self._guard(False)
        self.agent.mover.opponent = None
        self._field.bodies.pitch[self.agent.slot] = 0
        super().end()

    def _stand(self, gap: float, place: float | None) -> None:
        self.agent.mover.chase(self.target.slot, gap, place)
        self.agent.mover.face(self.target.slot if self._in_ring else None)

    def _queue(self, near: bool, now: float) -> None:
        """Join or leave the ring, and pass on a turn that is used or stale."""
        if near != self._in_ring:
            self._in_ring, self._turn_ends = near, None
            (self._ring.join if near else self._ring.leave)(self.agent)
        elif self._turn_ends is not None and now >= self._turn_ends:
            self._turn_ends = None
            self._ring.pass_turn(self.agent)

    def _take_turn(self, in_position: bool, gap: float, now: float) -> None:
        agent, senses = self.agent, self._field.senses
        if self._turn_ends is None:
            self._turn_ends = now + PATIENCE
        agent.activity = ATTACKING if agent.combatant.attacking else WATCHING if in_position else CHASING
        if not in_position:
            return
        off_heading = senses.off_heading(agent.slot, senses.direction(agent.slot, self.target.slot))
        if off_heading <= FACING and self._wants_to_attack():
            self._field.bodies.pitch[agent.slot] = senses.elevation(agent.slot, self.target.slot)
            self._attack(self._field.rng.random())
            self._turn_ends = now
        if agent.combatant.character.biped:
            self._sidestep(off_heading, gap)

    def _sidestep(self, off_heading: float, gap: float) -> None:
        random = self._field.rng.random
        if off_heading > SIDESTEP_ANGLE:
            seconds = 0.2
        elif gap < self.target.combatant.reach and random() < SIDESTEP_CHANCE:
            seconds = 0.1 + 0.1 * random()
        else:
            return
        self.agent.mover.step(1.0 if random() < 0.5 else -1.0, 0.0, seconds)

    def _guard(self, threatened: bool) -> None:
        agent, combatant = self.agent, self.agent.combatant
        blocking = (
            threatened
            and combatant.weapon.has_shield
            and not combatant.attacking
            and self.target.combatant.attacking
            and (self._blocking or self._field.rng.random() < agent.temperament.caution)
        )
        if blocking != self._blocking:
            self._blocking = blocking
            combatant.block(blocking)
        if blocking:
            agent.activity = BLOCKING
