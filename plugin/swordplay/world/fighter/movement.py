"""Where a fighter is, and how it moves."""

from __future__ import annotations

import math
from collections.abc import Mapping

from panda3d.core import LPoint3, LVector3

from swordplay.core import checks
from swordplay.core.arrays import Doubles2
from swordplay.core.checks import Position
from swordplay.world.fighter.handle import FighterHandle
from swordplay.world.replay.journal import recorded


class FighterMovement(FighterHandle):
    @property
    def pos(self) -> LPoint3:
        """Of the feet. Setting it moves the fighter to the nearest ground that it can stand on."""
        return LPoint3(*self.components.bodies.point(self.components.slot))

    @pos.setter
    @recorded("pos")
    def pos(self, pos: Position) -> None:
        self.components.mover.teleport(checks.point(pos, "pos"))

    @property
    def heading(self) -> float:
        """Degrees counter-clockwise from +Y, within ±180."""
        return float(self.components.bodies.heading[self.components.slot])

    @heading.setter
    @recorded("heading")
    def heading(self, degrees: float) -> None:
        self.components.bodies.heading[self.components.slot] = math.remainder(
            checks.number(degrees, "heading"), 360.0
        )

    @property
    def pitch(self) -> float:
        """Of the aim, in degrees up, within ±90."""
        return float(self.components.bodies.pitch[self.components.slot])

    @pitch.setter
    @recorded("pitch")
    def pitch(self, degrees: float) -> None:
        self.components.bodies.pitch[self.components.slot] = min(
            90.0, max(-90.0, checks.number(degrees, "pitch"))
        )

    @property
    def max_speed(self) -> float:
        return self.components.mover.max_speed

    @max_speed.setter
    @recorded("max_speed")
    def max_speed(self, speed: float) -> None:
        self.components.mover.max_speed = speed

    @property
    def paces(self) -> Mapping[str, float]:
        """The fraction of `max_speed` in each area of the navmesh: 1 if left out, and 0 to keep out."""
        return self.components.mover.paces

    @paces.setter
    @recorded("paces")
    def paces(self, paces: Mapping[str, float]) -> None:
        self.components.mover.paces = paces

    @property
    def path(self) -> Doubles2:
        """(n, 3): the waypoints that are left of its trip."""
        return self.components.mover.path

    @property
    def radius(self) -> float:
        return float(self.components.bodies.radius[self.components.slot])

    @property
    def height(self) -> float:
        return float(self.components.bodies.height[self.components.slot])

    @property
    def velocity(self) -> LVector3:
        return LVector3(*self.components.bodies.velocity[self.components.slot].tolist())

    @recorded("move")
    def move(self, right: float, forward: float) -> None:
        """Walk by this input, each from -1 to 1 and relative to the heading, until it is changed."""
        right, forward = checks.number(right, "right"), checks.number(forward, "forward")
        if self.components.agent.order:
            self.context.simulation.ai.obey(self.components.agent, None)
        self.components.mover.move(right, forward)
