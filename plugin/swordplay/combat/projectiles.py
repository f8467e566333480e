"""Arrows, thrown weapons and fireballs: they fly, hit bodies and stick in the level (ATK-27).

One flies the arc that starts on the line of aim, so it hits what the fighter aims at (AI-09) whatever
the pose. It is only drawn leaving the hand, and joins that arc within a few metres.
"""

from __future__ import annotations

import math
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from swordplay.combat.damage import contact_kernel
from swordplay.combat.damage.collisions import Collisions
from swordplay.combat.tuning.abilities import Ability
from swordplay.core.arrays import grown
from swordplay.core.bodies import Bodies
from swordplay.core.checks import Point
from swordplay.core.clock_kernel import Alarm, Clock
from swordplay.core.state import State

AIM_HEIGHT = 0.75  # of the shooter's height
JOINING_DISTANCE = 3.0  # metres
LONGEST_FLIGHT = 15.0  # seconds, for a shot that leaves the level
MOST_STUCK = 256

_COLUMNS = 18


class Payload(Protocol):
    """The attack that a projectile carries, which is told how the flight ends."""

    def passes(self, slot: int) -> bool:
        """Whether it flies on through a body that it has met."""

    def hit_body(self, slot: int, point: Point, velocity: Point) -> None: ...
    def hit_level(self, point: Point, velocity: Point) -> None: ...
    def expire(self) -> None: ...


class Launch(NamedTuple):
    """Where a flight begins."""

    shooter: int  # slot
    eye: Point  # inside the shooter, so that a hand through a wall or a body gains nothing
    origin: Point  # of the arc: the point on the line of aim beside the hand
    velocity: Point
    to_hand: Point  # from `origin`

    @property
    def hand(self) -> Point:
        (x, y, z), (east, north, up) = self.origin, self.to_hand
        return x + east, y + north, z + up

    def after(self, seconds: float, gravity: float) -> tuple[Point, Point]:
        """The position and the velocity that far into a free flight."""
        (x, y, z), (east, north, up), fall = self.origin, self.velocity, gravity * seconds
        position = x + east * seconds, y + north * seconds, z + (up - fall / 2) * seconds
        return position, (east, north, up - fall)


def aimed(bodies: Bodies, slot: int, hand: Point, heading: float, pitch: float, speed: float) -> Launch:
    """`hand` is in body space, and the angles in degrees."""
    heading, pitch = math.radians(heading), math.radians(pitch)
    north, west, level, rise = math.cos(heading), math.sin(heading), math.cos(pitch), math.sin(pitch)
    right, forward, up = hand
    forward, up = max(forward, 0.0), up - AIM_HEIGHT * bodies.height.item(slot)
    eye, aim = bodies.point(slot, AIM_HEIGHT), (-west * level, north * level, rise)
    origin = eye[0] + forward * aim[0], eye[1] + forward * aim[1], eye[2] + forward * aim[2]
    to_hand = right * north + up * rise * west, right * west - up * rise * north, up * level
    return Launch(slot, eye, origin, (speed * aim[0], speed * aim[1], speed * aim[2]), to_hand)


@dataclass(eq=False)
class _Flying(State):
    payload: Payload
    look: str | Ability  # a model, or the ability of one that has none
    launch: Launch
    launched: float  # world time
    row: int
    expiry: Alarm | None = None  # None once it has come down


class _Stuck(NamedTuple):
    until: float
    model: str
    state: tuple[float, ...]  # position and velocity


class Projectiles(State):
    """Those in the air, and those that have stuck in the level for a while."""

    def __init__(self, clock: Clock, collisions: Collisions) -> None:
        self._clock = clock
        self._collisions = collisions
        self._flying: list[_Flying] = []
        self._flights = np.zeros((16, _COLUMNS))
        self.stuck: deque[_Stuck] = deque(maxlen=MOST_STUCK)
        self._horizon = 0.0  # the end of the running tick

    @property
    def in_flight(self) -> int:
        return len(self._flying)

    def flights(self) -> list[tuple[str | Ability, Point, Point]]:
        """The look, the drawn position and the velocity of each that is in the air."""
        found = []
        for shot in self._flying:
            (x, y, z), velocity = self._motion_of(shot)
            apart, (east, north, up) = self._share_apart(shot), shot.launch.to_hand
            found.append((shot.look, (x + apart * east, y + apart * north, z + apart * up), velocity))
        return found

    def without_models(self) -> list[tuple[Ability, Point, Point]]:
        return [
            (look, place, velocity) for look, place, velocity in self.flights() if not isinstance(look, str)
        ]

    def launch(
        self,
        payload: Payload,
        look: str | Ability,
        launch: Launch,
        gravity: float,
        spared_team: int,
        lifetime: float = LONGEST_FLIGHT,
    ) -> None:
        now, row = self._clock.now, len(self._flying)
        shot = _Flying(payload, look, launch, now, row)
        shot.expiry = self._clock.at(now + lifetime, self._expire, shot)
        if row == len(self._flights):
            self._flights = grown(self._flights, 2 * row)
        self._flights[row] = contact_kernel.flight(
            launch.eye, launch.origin, launch.velocity, gravity, now, launch.shooter, spared_team
        )
        self._flying.append(shot)
        if now < self._horizon:  # between ticks, it waits for the next
            self._fly(row, row + 1)

    def stick(self, model: str, point: Point, velocity: Point, seconds: float) -> None:
        self.stuck.append(_Stuck(self._clock.now + seconds, model, (*point, *velocity)))

    def forget(self, slot: int) -> None:
        """A body is removed."""
        contact_kernel.forget(self._flights, len(self._flying), slot)

    def advance(self, until: float) -> None:
        """Fly ahead to `until`. Each impact is an alarm, so it takes its turn among the tick's blows."""
        self._horizon = until
        while self.stuck and self.stuck[0].until <= until:
            self.stuck.popleft()
        if self._flying:
            self._fly(0, len(self._flying))

    def _fly(self, first: int, last: int, is_passing: bool = False) -> None:
        until, owners = max(self._horizon, self._clock.now), self._collisions.bodies.owners
        for time, row, slot in self._collisions.fly(self._flights, first, last, until, is_passing):
            self._clock.at(time, self._arrive, self._flying[row], slot, owners[slot] if slot >= 0 else None)

    def _arrive(self, shot: _Flying, slot: int, owner: object) -> None:
        if shot.expiry is None:
            return
        if slot >= 0 and self._collisions.bodies.owners[slot] is not owner:  # a hook has removed it meanwhile
            self._fly(shot.row, shot.row + 1)
            return
        if slot >= 0 and shot.payload.passes(slot):
            contact_kernel.spare(self._flights, shot.row, slot)
            self._fly(shot.row, shot.row + 1, is_passing=True)
            return
        point, velocity = self._motion_of(shot)
        self._remove(shot)
        if slot < 0:
            shot.payload.hit_level(point, velocity)
        else:
            shot.payload.hit_body(slot, point, velocity)

    def _expire(self, shot: _Flying) -> None:
        self._remove(shot)
        shot.payload.expire()

    def _remove(self, shot: _Flying) -> None:
        assert shot.expiry is not None
        shot.expiry.cancel()
        shot.expiry = None
        last = self._flying.pop()
        if last is not shot:
            self._flights[shot.row] = self._flights[last.row]
            self._flying[shot.row], last.row = last, shot.row

    def _motion_of(self, shot: _Flying) -> tuple[Point, Point]:
        x, y, z, east, north, up = self._flights[shot.row, :6].tolist()
        return (x, y, z), (east, north, up)

    def _share_apart(self, shot: _Flying) -> float:
        """How much of the way from its arc to the hand it is still drawn."""
        flown = (self._clock.now - shot.launched) * math.hypot(*shot.launch.velocity)
        return max(0.0, 1 - flown / JOINING_DISTANCE)
