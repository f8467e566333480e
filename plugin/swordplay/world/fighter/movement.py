"""Where a fighter is, and how it moves."""

from __future__ import annotations

import math
from collections.abc import Mapping

from panda3d.core import LPoint3, LVector3, NodePath

from swordplay.core import checks
from swordplay.core.arrays import Doubles2
from swordplay.core.checks import Position
from swordplay.core.errors import SwordplayError
from swordplay.motion.driver import Driver
from swordplay.world.fighter.handle import FighterHandle
from swordplay.world.replay.journal import recorded


class FighterMovement(FighterHandle):
    @property
    def pos(self) -> LPoint3:
        """Of the feet. Setting it moves the fighter to the nearest ground that it can stand on.

        To move a fighter yourself in every frame, with its legs following, use `driven_by`.
        """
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
        """Metres a second at a run, before effects. At 0 it is an obstacle that others go round."""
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
        """Of its body, in metres."""
        return float(self.components.bodies.radius[self.components.slot])

    @property
    def height(self) -> float:
        """Of its body, in metres."""
        return float(self.components.bodies.height[self.components.slot])

    @property
    def velocity(self) -> LVector3:
        """Metres a second that it really moved at in the last tick."""
        return LVector3(*self.components.bodies.velocity[self.components.slot].tolist())

    @recorded("move")
    def move(self, right: float, forward: float) -> None:
        """Walk by this input, each from -1 to 1 and relative to the heading, until it is changed."""
        right, forward = checks.number(right, "right"), checks.number(forward, "forward")
        if self.components.agent.order:
            self.context.simulation.ai.obey(self.components.agent, None)
        self.components.mover.move(right, forward)

    @property
    def airborne(self) -> bool:
        """Whether it is jumping, falling or thrown. A flier is not."""
        return bool(self.components.bodies.airborne[self.components.slot])

    @property
    def can_fall(self) -> bool:
        """Whether `move` may walk it off a ledge. False at first."""
        return self.components.mover.can_fall

    @can_fall.setter
    @recorded("can_fall")
    def can_fall(self, can_fall: bool) -> None:
        self.components.mover.can_fall = checks.flag(can_fall, "can_fall")

    @recorded("jump")
    def jump(self, height: float = 1) -> bool:
        """Jump this many metres up, at its present ground speed. False if it cannot start now."""
        return self.components.mover.jump(height)

    @recorded("push")
    def push(self, velocity: Position) -> None:
        """Add a velocity in m/s, which friction takes away on the ground. It ignores `can_fall`."""
        self.components.mover.push(checks.point(velocity, "velocity"))

    @property
    def driven_by(self) -> NodePath | None:
        """The node that gives it its position and heading in each tick, or None if it moves itself."""
        driver = self.context.drivers.get(self)
        return driver.node if driver and self.components.mover.driven else None

    @driven_by.setter
    def driven_by(self, node: NodePath | None) -> None:
        self.require_not_removed()
        if node is None:
            self._stop_driving()
        else:
            driver = Driver(node)
            self._start_driving(*driver.placement())
            self.context.drivers[self] = driver

    @property
    def wanted_velocity(self) -> LVector3:
        """Metres a second that its order, its AI, its clips and any push ask for. See `driven_by`."""
        return LVector3(*self.components.mover.wanted_velocity)

    @property
    def wanted_heading(self) -> float:
        """The heading that its order or its AI would turn it to. See `driven_by`."""
        return self.components.mover.wanted_heading

    def follow_node(self, driver: Driver) -> None:
        """Not public. The world calls it before each tick. A fault is raised once, so the rest can go on."""
        components = self.components
        if components.removed or not components.mover.driven:
            return
        if driver.removed and not components.bodies.alive[components.slot]:
            del self.context.drivers[self]
            return
        if driver.removed:
            self._stop_driving()
            raise SwordplayError(
                f"the node that drove {self!r} was removed, so it now moves itself; set driven_by first"
            )
        try:
            position, heading = driver.placement()
        except SwordplayError as error:
            if not driver.faulty:
                driver.faulty = True
                raise SwordplayError(f"{self!r} stays where it was: {error}") from None
            return
        driver.faulty = False
        if position != components.mover.position or heading != self.heading:
            self._drive(position, heading)

    @recorded("start_driving")
    def _start_driving(self, pos: Position, heading: float) -> None:
        self.components.mover.start_driving(checks.point(pos, "pos"), checks.number(heading, "heading"))

    @recorded("drive")
    def _drive(self, pos: Position, heading: float) -> None:
        if self.components.mover.driven:
            self.components.mover.drive(checks.point(pos, "pos"), checks.number(heading, "heading"))

    @recorded("stop_driving")
    def _stop_driving(self) -> None:
        self.components.mover.stop_driving()
