"""Keeps every archer's aim on its target from one reaction to the next (AI-09)."""

from typing import Any

import cython

if not cython.compiled:
    from math import atan2, fabs, sqrt

    from swordplay.core.arrays import Bytes, Doubles, Ints

DEGREES = cython.declare(cython.double, 57.29577951308232)  # in a radian
SHOULDER = cython.declare(cython.double, 0.75)  # of the shooter's height


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def intercept(closing: cython.double, approach: cython.double, apart: cython.double) -> cython.double:
    """The earliest time at which a shot meets a steady target, or 0 if it never does.

    It solves closing t² + 2 approach t + apart = 0. With p the target's offset, v its velocity
    and s the shot's speed, these are v·v − s², p·v and p·p.
    """
    discriminant: cython.double = approach * approach - closing * apart
    if discriminant < 0:
        return 0.0
    divisor: cython.double = sqrt(discriminant) - approach
    return apart / divisor if divisor > 1e-9 else 0.0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def elevation(
    across: cython.double, up: cython.double, speed: cython.double, gravity: cython.double
) -> cython.double:
    """The lower of the two angles at which a falling shot passes through a point; 45° if none does."""
    if fabs(gravity * across) < 1e-9:
        return DEGREES * atan2(up, across)
    square: cython.double = speed * speed
    spare: cython.double = square * square - gravity * (gravity * across * across + 2 * up * square)
    return DEGREES * atan2(square - sqrt(spare), gravity * across) if spare >= 0 else 45.0


class Aim:
    def __init__(self, bodies: Any, target: Ints, speed: Doubles, leads: Bytes, gravity: float) -> None:
        self.position = bodies.position
        self.velocity = bodies.velocity
        self.height = bodies.height
        self.pitch = bodies.pitch
        self.target = target  # (slots,) -1 where nobody is aimed at
        self.speed = speed  # (slots,) of the intended shot, m/s
        self.leads = leads  # (slots,)
        self.gravity = gravity  # m/s²

    def update(self, heading: Doubles) -> None:
        """Set each archer's pitch, and write the heading that it should turn to."""
        slot: cython.int
        for slot in range(self.target.shape[0]):
            if self.target[slot] >= 0:
                heading[slot] = self.heading_for(slot)

    def heading_for(self, slot: cython.int) -> cython.double:
        """Set one archer's pitch, and return the heading that goes with it."""
        target: cython.int = self.target[slot]
        speed: cython.double = self.speed[slot]
        x: cython.double = self.position[target, 0] - self.position[slot, 0]
        y: cython.double = self.position[target, 1] - self.position[slot, 1]
        z: cython.double = self.position[target, 2] - self.position[slot, 2]
        z += 0.5 * self.height[target] - SHOULDER * self.height[slot]
        if self.leads[slot]:
            east: cython.double = self.velocity[target, 0]
            north: cython.double = self.velocity[target, 1]
            up: cython.double = self.velocity[target, 2]
            flight: cython.double = intercept(
                east * east + north * north + up * up - speed * speed,
                x * east + y * north + z * up,
                x * x + y * y + z * z,
            )
            x, y, z = x + flight * east, y + flight * north, z + flight * up
        self.pitch[slot] = elevation(sqrt(x * x + y * y), z, speed, self.gravity)
        return DEGREES * atan2(-x, y)
