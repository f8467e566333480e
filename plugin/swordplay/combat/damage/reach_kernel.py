"""How one body stands to another, as a melee blow needs to know it (AI-13, 14)."""

import math
from typing import Any

import cython

if not cython.compiled:
    from math import asin, atan2, fabs, remainder, sin

    from swordplay.nav.query.sight_kernel import Rays

CHEST = cython.declare(cython.double, 0.7)  # of the height
DEGREES = cython.declare(cython.double, 57.29577951308232)  # in a radian
RADIANS = cython.declare(cython.double, 0.017453292519943295)  # in a degree
GROUND = cython.declare(cython.int, 0)  # as a medium


class Reach:
    def __init__(self, bodies: Any) -> None:
        self.position = bodies.position
        self.heading = bodies.heading
        self.pitch = bodies.pitch
        self.radius = bodies.radius
        self.height = bodies.height
        self.medium = bodies.medium

    def fault(self, slot: cython.int, other: cython.int, reach: cython.double, settings: Any) -> Any:
        """Why a blow cannot land and by how many degrees or metres, or None if it can."""
        excess: cython.double = fabs(self.bearing(slot, other)) - settings.cone
        if excess > 0:
            return "outside-cone", float(excess)
        excess = self.needed(slot, other) - reach
        if excess >= 0:
            return "out-of-reach", float(excess)
        if self.medium[slot] != GROUND:
            return None
        return self.fault_of_aim(slot, other, settings.eye_height, settings.pitch_tolerance)

    def fault_of_aim(
        self, slot: cython.int, other: cython.int, eye_height: cython.double, tolerance: cython.double
    ) -> Any:
        """The sine of its pitch must be within `tolerance` of that of some point on the other."""
        eyes: cython.double = self.position[slot, 2] + eye_height * self.height[slot]
        feet: cython.double = self.position[other, 2]
        across: cython.double = self.across(slot, other)
        lowest: cython.double = sin(atan2(feet - eyes, across)) - tolerance
        highest: cython.double = sin(atan2(feet + self.height[other] - eyes, across)) + tolerance
        aim: cython.double = sin(self.pitch[slot] * RADIANS)
        if aim > highest:
            return "aimed-high", float(self.pitch[slot] - asin(highest) * DEGREES)
        if aim < lowest:
            return "aimed-low", float(asin(lowest) * DEGREES - self.pitch[slot])
        return None

    def has_line(self, rays: Rays, slot: cython.int, other: cython.int, eyes: cython.double) -> cython.bint:
        """Whether the level leaves a line between them, at the share `eyes` of their heights."""
        return rays.is_clear(
            self.position[slot, 0],
            self.position[slot, 1],
            self.position[slot, 2] + eyes * self.height[slot],
            self.position[other, 0],
            self.position[other, 1],
            self.position[other, 2] + eyes * self.height[other],
        )

    def needed(self, slot: cython.int, other: cython.int) -> cython.double:
        """The reach that it takes to hit: the gap between the bodies, or their difference in height."""
        gap: cython.double = self.across(slot, other) - self.radius[slot] - self.radius[other]
        return float(max(gap, fabs(self.position[other, 2] - self.position[slot, 2])))

    def bearing(self, slot: cython.int, other: cython.int) -> cython.double:
        """How many degrees to its left the other stands."""
        west: cython.double = self.position[slot, 0] - self.position[other, 0]
        north: cython.double = self.position[other, 1] - self.position[slot, 1]
        return remainder(atan2(west, north) * DEGREES - self.heading[slot], 360.0)

    def point_on(self, victim: cython.int, attacker: cython.int) -> tuple[float, float, float]:
        """On the side that faces the attacker, as near to the height of its chest as the victim's own."""
        across: cython.double = self.across(victim, attacker)
        share: cython.double = self.radius[victim] / across if across > 0 else 0.0
        x: cython.double = self.position[victim, 0]
        y: cython.double = self.position[victim, 1]
        feet: cython.double = self.position[victim, 2]
        chest: cython.double = self.position[attacker, 2] + CHEST * self.height[attacker]
        return (
            float(x + (self.position[attacker, 0] - x) * share),
            float(y + (self.position[attacker, 1] - y) * share),
            float(min(max(chest, feet), feet + CHEST * self.height[victim])),
        )

    def across(self, slot: cython.int, other: cython.int) -> cython.double:
        """Metres between their axes. C's `hypot` rounds differently, and replays hold these figures."""
        east: cython.double = self.position[other, 0] - self.position[slot, 0]
        return math.hypot(east, self.position[other, 1] - self.position[slot, 1])
