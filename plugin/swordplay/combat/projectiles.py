"""Arrows, bolts and thrown weapons: they fall, hit bodies and stick in the level (ATK-27).

One flies the arc that starts on the line of aim, so it hits what the fighter aims at (AI-09) whatever
the pose. It is only drawn leaving the hand, and joins that arc within a few metres.
"""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from swordplay.combat.damage import contact_kernel, resolve
from swordplay.combat.damage.targeting import NOBODY, Escape
from swordplay.combat.events import Shot
from swordplay.combat.tuning.settings import between
from swordplay.core.arrays import Doubles, Doubles2, grown
from swordplay.core.bodies import NO_TEAM
from swordplay.core.checks import Point
from swordplay.core.clock import Alarm
from swordplay.core.units import GRAVITY

if TYPE_CHECKING:
    from swordplay.combat.actions.attacks import Attack
    from swordplay.combat.system import CombatSystem

AIM_HEIGHT = 0.75  # of the shooter's height
JOINING_DISTANCE = 3.0  # metres
LONGEST_FLIGHT = 15.0  # seconds, for a shot that leaves the level
MOST_STUCK = 256

_COLUMNS = 18
_POSITION, _VELOCITY = slice(0, 3), slice(3, 6)


@dataclass(slots=True)
class _Flying:
    attack: Attack
    row: int
    launched: float  # world time
    speed: float  # m/s
    to_hand: Point  # from the start of its arc
    expiry: Alarm | None = None
    escape: Escape | None = None  # of a body that it has passed

    @property
    def model(self) -> str:
        return self.attack.weapon.projectile or self.attack.weapon.model or "arrow"


class _Stuck(NamedTuple):
    until: float
    model: str
    state: Doubles  # position and velocity


class Projectiles:
    """`positions`, `directions` and `models` list those in flight, then those stuck in the level."""

    def __init__(self, combat: CombatSystem) -> None:
        self._combat = combat
        self._flying: list[_Flying] = []
        self._flights = np.zeros((16, _COLUMNS))
        self._stuck: deque[_Stuck] = deque(maxlen=MOST_STUCK)
        self._horizon = 0.0  # the end of the running tick

    def __len__(self) -> int:
        return len(self._flying) + len(self._stuck)

    @property
    def positions(self) -> Doubles2:
        """(projectiles, 3) of the points, as they are drawn."""
        positions, now = self._states()[:, _POSITION], self._combat.clock.now
        for shot in self._flying:
            if (apart := 1 - (now - shot.launched) * shot.speed / JOINING_DISTANCE) > 0:
                positions[shot.row] += np.multiply(apart, shot.to_hand)
        return positions

    @property
    def directions(self) -> Doubles2:
        """(projectiles, 3) unit vectors."""
        velocities = self._states()[:, _VELOCITY]
        directions: Doubles2 = velocities / np.maximum(
            np.linalg.norm(velocities, axis=1, keepdims=True), 1e-9
        )
        return directions

    @property
    def velocities(self) -> Doubles2:
        """(projectiles, 3) m/s; zero for those that are stuck."""
        velocities = self._states()[:, _VELOCITY]
        velocities[len(self._flying) :] = 0
        return velocities

    @property
    def models(self) -> list[str]:
        return [each.model for each in self._flying] + [each.model for each in self._stuck]

    def launch(self, attack: Attack) -> None:
        combat, attacker, strength = self._combat, attack.attacker, attack.strength or 0.0
        now, speed = combat.clock.now, between(attack.weapon.projectile_speed, strength)
        eye = combat.bodies.point(attacker.slot, AIM_HEIGHT)
        origin, aim, offset = self._line_of_aim(attack, eye)
        velocity = speed * aim[0], speed * aim[1], speed * aim[2]
        team = NO_TEAM if combat.settings.friendly_fire else combat.bodies.team.item(attacker.slot)
        shot = _Flying(attack, len(self._flying), now, speed, offset)
        shot.expiry = combat.clock.at(now + LONGEST_FLIGHT, partial(self._expire, shot))
        if shot.row == len(self._flights):
            self._flights = grown(self._flights, 2 * shot.row)
        # Its first move starts inside the shooter, so a hand through a wall or a body gains nothing.
        self._flights[shot.row] = contact_kernel.flight(
            eye, origin, velocity, GRAVITY, now, attacker.slot, team
        )
        self._flying.append(shot)
        hand = origin[0] + offset[0], origin[1] + offset[1], origin[2] + offset[2]
        combat.emit(Shot(now, attacker.owner, attack.weapon.name, strength, hand, velocity))
        if now < self._horizon:  # between ticks, it waits for the next
            self._fly(shot.row, shot.row + 1)

    def advance(self, until: float) -> None:
        """Fly ahead to `until`. Each impact is an alarm, so it takes its turn among the tick's blows."""
        self._horizon = until
        while self._stuck and self._stuck[0].until <= until:
            self._stuck.popleft()
        if self._flying:
            self._fly(0, len(self._flying))

    def _line_of_aim(self, attack: Attack, eye: Point) -> tuple[Point, Point, Point]:
        """The point on it beside the hand, its direction, and the way from that point to the hand."""
        bodies, slot = self._combat.bodies, attack.attacker.slot
        heading, pitch = math.radians(bodies.heading.item(slot)), math.radians(bodies.pitch.item(slot))
        north, west, level, rise = math.cos(heading), math.sin(heading), math.cos(pitch), math.sin(pitch)
        right, forward, up = attack.move.hand
        forward, up = max(forward, 0.0), up - AIM_HEIGHT * bodies.height.item(slot)
        aim = -west * level, north * level, rise
        origin = eye[0] + forward * aim[0], eye[1] + forward * aim[1], eye[2] + forward * aim[2]
        return origin, aim, (right * north + up * rise * west, right * west - up * rise * north, up * level)

    def _fly(self, first: int, last: int) -> None:
        combat = self._combat
        until = max(self._horizon, combat.clock.now)
        grid, largest = combat.bodies.grid, combat.bodies.largest_radius
        for time, row, slot in combat.contacts.fly(
            grid, largest, combat.rays, self._flights, first, last, until
        ):
            combat.clock.at(time, partial(self._arrive, self._flying[row], slot))

    def _arrive(self, shot: _Flying, slot: int) -> None:
        if shot.expiry is None:
            return
        state, victim = self._flights[shot.row, :6].copy(), self._combat.combatants.get(slot)
        x, y, z, east, north, _ = state.tolist()
        if slot < 0:
            self._remove(shot)
            self._stuck.append(
                _Stuck(self._combat.clock.now + self._combat.settings.stuck_time, shot.model, state)
            )
            shot.attack.miss(shot.escape or Escape("hit-level"))
        elif victim is None or not victim.alive or victim.condition.evading:
            if victim is not None and victim.alive:
                shot.escape = Escape("dodged", victim)
            contact_kernel.spare(self._flights, shot.row, slot)
            self._fly(shot.row, shot.row + 1)
        else:
            self._remove(shot)
            comes_from = math.degrees(math.atan2(east, -north))
            bearing = math.remainder(comes_from - self._combat.bodies.heading.item(slot), 360.0)
            resolve.land(shot.attack, victim, (x, y, z), bearing)

    def _expire(self, shot: _Flying) -> None:
        self._remove(shot)
        shot.attack.miss(shot.escape or NOBODY)

    def _remove(self, shot: _Flying) -> None:
        assert shot.expiry is not None
        shot.expiry.cancel()
        shot.expiry = None
        last = self._flying.pop()
        if last is not shot:
            self._flights[shot.row] = self._flights[last.row]
            self._flying[shot.row], last.row = last, shot.row

    def _states(self) -> Doubles2:
        return np.vstack([self._flights[: len(self._flying), :6], *(each.state for each in self._stuck)])
