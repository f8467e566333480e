"""What IK is asked to do, and what it knows of the world. Every array has a row for each slot."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from swordplay.anim.ik.block import AT_POINT, AT_TARGET
from swordplay.core.arrays import Bytes, Doubles, Doubles2, Ints, grown
from swordplay.core.bodies import Bodies, Medium
from swordplay.core.checks import Point
from swordplay.core.state import State


@dataclass(frozen=True)
class Surroundings:
    """The world at the moment of a pose. What follows from it is worked out only if IK runs."""

    position: Doubles2
    heading: Doubles
    height: Doubles
    alive: Bytes
    airborne: Bytes
    medium: Bytes
    targets: Ints  # the slot that each one's AI is after, or -1. It may be shorter than the others
    floors: Any  # the level's `FloorGrid`, or None where the ground is taken to be flat
    drawn_places: Doubles2 | None = None  # where a window shows the bodies, between two ticks

    @classmethod
    def of(cls, bodies: Bodies, targets: Ints, floors: Any, places: Doubles2 | None = None) -> Self:
        return cls(
            bodies.position.copy(), bodies.heading.copy(), bodies.height.copy(), bodies.alive.copy(),
            bodies.airborne.copy(), bodies.medium.copy(), targets.copy(), floors,
            None if places is None else places.copy(),
        )  # fmt: skip

    @cached_property
    def places(self) -> Doubles2:
        """(slots, 4) position and heading."""
        drawn = self.drawn_places
        return np.column_stack([self.position, self.heading]) if drawn is None else drawn

    @cached_property
    def grounded(self) -> Bytes:
        grounded: Bytes = self.alive & (self.airborne == 0) & (self.medium == Medium.GROUND.value)
        return grounded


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
