"""What a blade or a projectile touches: line segments against upright cylinders and the level.

A projectile's whole move in a tick is one segment, so no speed lets it pass through anything.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import cos, hypot, sin, sqrt

    from swordplay.core.arrays import Doubles, Doubles2, Ints
    from swordplay.core.grid_kernel import Grid
    from swordplay.nav.query.sight_kernel import Rays

# The columns of a flight. The first four are each the start of an x, y and z.
POSITION = cython.declare(cython.int, 0)  # metres, at the time REACHED
VELOCITY = cython.declare(cython.int, 3)  # m/s, at the time REACHED
ORIGIN = cython.declare(cython.int, 6)  # where its arc starts, on the line of aim
LAUNCH_VELOCITY = cython.declare(cython.int, 9)
GRAVITY = cython.declare(cython.int, 12)  # m/s²
LAUNCHED = cython.declare(cython.int, 13)  # world time
REACHED = cython.declare(cython.int, 14)  # world time
SHOOTER = cython.declare(cython.int, 15)  # slot
SPARED_TEAM = cython.declare(cython.int, 16)  # negative for none
SPARED_SLOT = cython.declare(cython.int, 17)  # a body that it has already passed; negative for none

# Shares of its wielder's height between which a blade meets walls, and so not floors or ceilings.
LOWEST_WALL = cython.declare(cython.double, 0.3)
HIGHEST_WALL = cython.declare(cython.double, 0.9)
CHEST = cython.declare(cython.double, 0.7)  # of the height
RADIANS = cython.declare(cython.double, 0.017453292519943295)  # in a degree

LEVEL = cython.declare(cython.int, -1)  # in place of a slot
NEVER: cython.double = cython.declare(cython.double, 2.0)  # in place of a share of a segment


def flight(
    start: tuple[float, ...],
    origin: tuple[float, ...],
    velocity: tuple[float, ...],
    gravity: float,
    time: float,
    shooter: int,
    spared_team: int,
) -> tuple[float, ...]:
    """A new row. Its first move is from `start` to the arc that begins at `origin`."""
    return (*start, *velocity, *origin, *velocity, gravity, time, time, shooter, spared_team, -1)


def spare(flights: Doubles2, row: cython.int, slot: cython.int) -> None:
    """Let a projectile pass through the body that it has stopped at."""
    flights[row, SPARED_SLOT] = slot


def forget(flights: Doubles2, count: cython.int, slot: cython.int) -> None:
    """Stop sparing a slot, which is about to be somebody else's."""
    row: cython.int
    for row in range(count):
        if flights[row, SHOOTER] == slot:
            flights[row, SHOOTER] = -1
        if flights[row, SPARED_SLOT] == slot:
            flights[row, SPARED_SLOT] = -1


class Contacts:
    """Holds one segment at a time, from (x, y, z) to (to_x, to_y, to_z)."""

    def __init__(
        self, position: Doubles2, heading: Doubles, radius: Doubles, height: Doubles, team: Ints
    ) -> None:
        self.position = position  # (slots, 3) of the feet, metres
        self.heading = heading  # (slots,) degrees
        self.radius = radius  # (slots,) metres
        self.height = height  # (slots,) metres
        self.team = team  # (slots,)
        self.nearby = np.zeros(position.shape[0], np.int32)
        self.x = self.y = self.z = self.to_x = self.to_y = self.to_z = 0.0

    def cut(
        self,
        grid: Grid,
        largest_radius: cython.double,
        rays: Rays | None,
        wielder: cython.int,
        blade: Any,
        thickness: cython.double,
        pitch: cython.double,
    ) -> tuple[list[tuple[float, int, tuple[float, float, float]]], bool]:
        """What a blade touches. It is given as its base and its tip, in body space.

        It is tipped up by `pitch` degrees, about the wielder's chest.
        Returns (share of the way to the tip, slot, point) for each body, and whether it is in a wall.
        """
        base, tip = blade
        self.place_end(wielder, base, pitch)
        self.x, self.y, self.z = self.to_x, self.to_y, self.to_z
        self.place_end(wielder, tip, pitch)
        touched = []
        index: cython.int
        for index in range(self.gather(grid, largest_radius + thickness)):
            slot: cython.int = self.nearby[index]
            share: cython.double = self.entry(slot, thickness)
            if share <= 1 and slot != wielder:
                touched.append((float(share), int(slot), self.point_at(share)))
        touched.sort()
        is_in_front: cython.bint = tip[1] > 0  # a backswing may brush a wall behind
        return touched, rays is not None and is_in_front and self.tip_is_in_wall(rays, wielder, pitch)

    def fly(
        self,
        grid: Grid,
        largest_radius: cython.double,
        rays: Rays | None,
        flights: Doubles2,
        first: cython.int,
        last: cython.int,
        until: cython.double,
        is_passing: cython.bint,
    ) -> list[tuple[float, int, int]]:
        """Move rows `first` to `last` on to the time `until`, or to what each meets before then.

        Returns (time, row, slot or LEVEL) for those that meet something. No `rays` is flat ground.
        One that `is_passing` a body ignores any that it starts inside, or two that overlap would trap it.
        """
        stopped = []
        row: cython.int
        index: cython.int
        share: cython.double
        for row in range(first, last):
            self.aim_at_arc(flights, row, until)
            if rays is None:
                share = self.ground_entry()
            else:
                share = rays.cast(self.x, self.y, self.z, self.to_x, self.to_y, self.to_z)
            met: cython.int = LEVEL
            for index in range(self.gather(grid, largest_radius)):
                slot: cython.int = self.nearby[index]
                is_friend: cython.bint = 0 <= self.team[slot] == flights[row, SPARED_TEAM]
                if not (is_friend or slot == flights[row, SHOOTER] or slot == flights[row, SPARED_SLOT]):
                    entry: cython.double = self.entry(slot, 0.0)
                    if entry < share and not (is_passing and entry == 0):
                        share, met = entry, slot
            self.stop_at(flights, row, min(share, 1.0), until)
            if share <= 1:
                stopped.append((float(flights[row, REACHED]), row, int(met)))
        return stopped

    def place_end(self, wielder: cython.int, end: Any, pitch: cython.double) -> None:
        """Put the segment's far end at one end of the blade, in world space."""
        right: cython.double = end[0]
        forward: cython.double = end[1]
        up: cython.double = end[2]
        if pitch != 0:
            chest: cython.double = CHEST * self.height[wielder]
            level: cython.double = cos(pitch * RADIANS)
            rise: cython.double = sin(pitch * RADIANS)
            forward, up = forward * level - (up - chest) * rise, chest + forward * rise + (up - chest) * level
        north: cython.double = cos(self.heading[wielder] * RADIANS)
        west: cython.double = sin(self.heading[wielder] * RADIANS)
        self.to_x = self.position[wielder, 0] + right * north - forward * west
        self.to_y = self.position[wielder, 1] + right * west + forward * north
        self.to_z = self.position[wielder, 2] + up

    def tip_is_in_wall(self, rays: Rays, wielder: cython.int, pitch: cython.double) -> cython.bint:
        """Tested along a line that rises with the aim, so that the stair which it follows is no wall."""
        x: cython.double = self.position[wielder, 0]
        y: cython.double = self.position[wielder, 1]
        feet: cython.double = self.position[wielder, 2]
        rise: cython.double = max(0.0, hypot(self.to_x - x, self.to_y - y) * sin(pitch * RADIANS))
        z: cython.double = max(self.to_z - rise, feet + LOWEST_WALL * self.height[wielder])
        z = min(z, feet + HIGHEST_WALL * self.height[wielder])
        return rays.cast(x, y, z, self.to_x, self.to_y, z + rise) <= 1

    def point_at(self, share: cython.double) -> tuple[float, float, float]:
        return (
            float(self.x + share * (self.to_x - self.x)),
            float(self.y + share * (self.to_y - self.y)),
            float(self.z + share * (self.to_z - self.z)),
        )

    def aim_at_arc(self, flights: Doubles2, row: cython.int, time: cython.double) -> None:
        """Hold the segment from where a projectile is to where its parabola has it at `time`."""
        age: cython.double = time - flights[row, LAUNCHED]
        self.x = flights[row, POSITION]
        self.y = flights[row, POSITION + 1]
        self.z = flights[row, POSITION + 2]
        self.to_x = flights[row, ORIGIN] + age * flights[row, LAUNCH_VELOCITY]
        self.to_y = flights[row, ORIGIN + 1] + age * flights[row, LAUNCH_VELOCITY + 1]
        self.to_z = flights[row, ORIGIN + 2] + age * flights[row, LAUNCH_VELOCITY + 2]
        self.to_z -= flights[row, GRAVITY] * age * age / 2

    def stop_at(self, flights: Doubles2, row: cython.int, share: cython.double, until: cython.double) -> None:
        flights[row, POSITION] = self.x + share * (self.to_x - self.x)
        flights[row, POSITION + 1] = self.y + share * (self.to_y - self.y)
        flights[row, POSITION + 2] = self.z + share * (self.to_z - self.z)
        flights[row, REACHED] += share * (until - flights[row, REACHED])
        age: cython.double = flights[row, REACHED] - flights[row, LAUNCHED]
        flights[row, VELOCITY + 2] = flights[row, LAUNCH_VELOCITY + 2] - flights[row, GRAVITY] * age

    def gather(self, grid: Grid, margin: cython.double) -> cython.int:
        """Fill `nearby` with the bodies whose centres may lie within `margin` of the segment."""
        reach: cython.double = hypot(self.to_x - self.x, self.to_y - self.y) / 2 + margin
        return grid.gather((self.x + self.to_x) / 2, (self.y + self.to_y) / 2, reach, self.nearby)

    def entry(self, slot: cython.int, margin: cython.double) -> cython.double:
        """Where the segment enters a body: its span inside the circle, cut to its span within the height."""
        radius: cython.double = self.radius[slot] + margin
        east: cython.double = self.x - self.position[slot, 0]
        north: cython.double = self.y - self.position[slot, 1]
        along_x: cython.double = self.to_x - self.x
        along_y: cython.double = self.to_y - self.y
        squared: cython.double = along_x * along_x + along_y * along_y
        outside: cython.double = east * east + north * north - radius * radius
        enters: cython.double = 0.0
        leaves: cython.double = 1.0
        if squared > 1e-18:
            closest: cython.double = -(east * along_x + north * along_y) / squared
            half_chord: cython.double = closest * closest - outside / squared
            if half_chord < 0:
                return NEVER
            half_chord = sqrt(half_chord)
            enters, leaves = max(enters, closest - half_chord), min(leaves, closest + half_chord)
        elif outside > 0:
            return NEVER
        bottom: cython.double = self.position[slot, 2] - margin - self.z
        top: cython.double = bottom + self.height[slot] + 2 * margin
        rise: cython.double = self.to_z - self.z
        if rise > 1e-9:
            enters, leaves = max(enters, bottom / rise), min(leaves, top / rise)
        elif rise < -1e-9:
            enters, leaves = max(enters, top / rise), min(leaves, bottom / rise)
        elif bottom > 0 or top < 0:
            return NEVER
        return enters if enters <= leaves else NEVER

    def ground_entry(self) -> cython.double:
        return self.z / (self.z - self.to_z) if self.to_z < 0 <= self.z else NEVER
