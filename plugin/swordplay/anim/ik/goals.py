"""What IK is asked to do, and what it knows of the world. Every array has a row for each slot."""

from typing import Any, NamedTuple, Self

import numpy as np

from swordplay.anim.compile.tables import AT_POINT, AT_TARGET
from swordplay.core.arrays import Bytes, Doubles, Doubles2, Ints, grown
from swordplay.core.bodies import Bodies, Medium
from swordplay.core.checks import Point
from swordplay.core.state import State


class Surroundings(NamedTuple):
    """The world at the moment of a pose."""

    places: Doubles2  # (slots, 4) position and heading
    heights: Doubles
    alive: Bytes
    grounded: Bytes
    targets: Ints  # the slot that each one's AI is after, or -1
    floors: Any  # the level's `FloorGrid`, or None where the ground is taken to be flat

    @classmethod
    def of(cls, bodies: Bodies, targets: Ints, floors: Any, places: Doubles2 | None = None) -> Self:
        places = np.column_stack([bodies.position, bodies.heading]) if places is None else places.copy()
        grounded = bodies.alive & (bodies.airborne == 0) & (bodies.medium == Medium.GROUND.value)
        targets = grown(targets[: len(places)], len(places), -1)
        return cls(places, bodies.height.copy(), bodies.alive.copy(), grounded, targets, floors)


class IkGoals(State):
    """The game's choices. They belong to the slot, so they outlast a change of character."""

    def __init__(self) -> None:
        self.foot_ik = np.zeros(0, np.uint8)
        self.look = np.zeros(0, np.int32)  # another slot, `AT_POINT` or `AT_TARGET`
        self.look_points = np.zeros((0, 3))
        self._instances = np.zeros(0, np.int32)  # two, during a change of character

    def add(self, slot: int) -> None:
        if slot >= len(self.look):
            self.foot_ik = grown(self.foot_ik, 2 * slot + 1, True)
            self.look = grown(self.look, 2 * slot + 1, AT_TARGET)
            self.look_points = grown(self.look_points, 2 * slot + 1)
            self._instances = grown(self._instances, 2 * slot + 1)
        self._instances[slot] += 1

    def remove(self, slot: int) -> None:
        self._instances[slot] -= 1
        if not self._instances[slot]:
            self.foot_ik[slot], self.look[slot] = True, AT_TARGET
            self.look[self.look == slot] = AT_TARGET

    def look_at(self, slot: int, target: int | Point | None) -> None:
        """Another slot, a point, or None for whatever its AI is after."""
        if isinstance(target, tuple):
            self.look[slot], self.look_points[slot] = AT_POINT, target
        else:
            self.look[slot] = AT_TARGET if target is None else target
