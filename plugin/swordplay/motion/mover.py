"""The orders that one fighter's legs take."""

import math
from collections.abc import Mapping

from swordplay.core.checks import MAX_COORDINATE, Point, number, point
from swordplay.core.errors import SwordplayError
from swordplay.motion import walker as row
from swordplay.motion.body import EVERYWHERE, MAX_SPEED, Body
from swordplay.motion.crowd import Crowd
from swordplay.motion.terrain import checked_paces
from swordplay.nav.navmesh import NavMesh

_OFF_THE_NAVMESH = {row.LINK: "crossing", row.BALLISTIC: "airborne", row.OFF_MESH: "off-mesh"}


class Mover(Body):
    """A handle on one row of a `Crowd`. Once it is removed it can still be read, and ignores orders."""

    __slots__ = ("_paces",)

    def __init__(self, crowd: Crowd, slot: int) -> None:
        super().__init__(crowd, slot)
        self._paces: dict[str, float] = {}

    @property
    def max_speed(self) -> float:
        """Its own, before any effect multiplies it."""
        return self.walker.traits.speed

    @max_speed.setter
    def max_speed(self, speed: float) -> None:
        walker = self.walker
        walker.traits.speed = number(speed, "max_speed", 0, MAX_SPEED)
        walker.max_speed = walker.traits.speed * self._crowd.bodies.speed_factor.item(self.slot)

    @property
    def paces(self) -> dict[str, float]:
        """Its fraction of `max_speed` in each named area, over those of the settings. 0 keeps it out."""
        return dict(self._paces)

    @paces.setter
    def paces(self, paces: Mapping[str, float]) -> None:
        self._paces = checked_paces(paces, self.terrain.mesh)
        self.use(self.terrain.mesh)

    @property
    def opponent(self) -> int | None:
        """The slot of its combat target, which it neither avoids nor shoulders aside."""
        return None if self.walker.opponent < 0 else self.walker.opponent

    @opponent.setter
    def opponent(self, slot: int | None) -> None:
        if self._last_row is None and not self._crowd.orders.oppose(self.slot, slot):
            raise _no_other(slot)

    @property
    def status(self) -> str:
        walker = self.walker
        if walker.mode in _OFF_THE_NAVMESH:
            return _OFF_THE_NAVMESH[walker.mode]
        if walker.progress.evading:
            return "evading"
        if walker.plan.fell_short:
            return "fell-short"
        if walker.order.kind >= row.TRAVEL and not walker.plan.made:
            return "planning"
        return ("idle", "moving", "travelling", "chasing")[walker.order.kind]

    @property
    def time_to_arrival(self) -> float:
        """Seconds to the next waypoint at `max_speed`, or to the destination while there is no path."""
        return self._crowd.orders.time_to_arrival(self.slot, self._crowd.tick)

    def move(self, right: float, forward: float) -> None:
        """Walk relative to the heading until told otherwise. An input longer than 1 counts as 1."""
        right, forward = _within_one(right, forward)
        if self._last_row is None:
            self._crowd.kernel.move_slot(self.slot, right, forward)

    def step(self, right: float, forward: float, seconds: float) -> None:
        """Walk like `move` for a while, then go back to the standing order."""
        right, forward = _within_one(right, forward)
        if self._last_row is None:
            self._crowd.orders.step(self.slot, right, forward, number(seconds, "seconds", 0))

    def go_to(self, pos: Point, tolerance: float = 0.0, pace: float = 1.0, *, quiet: bool = False) -> None:
        """A `quiet` trip sends neither `arrived` nor `fell-short`."""
        tolerance, pace = number(tolerance, "tolerance", 0), number(pace, "pace", 1e-3, 1)
        destination, self.quiet = point(pos, "the destination"), quiet
        if self._last_row is None and self._crowd.orders.go_to(self.slot, *destination, tolerance, pace):
            self.begin_trip()

    def chase(self, slot: int, gap: float, bearing: float | None = None) -> None:
        """Keep within `gap` of a body. `bearing` is the world heading from it to the place to stand."""
        if not (0 <= gap <= MAX_COORDINATE and (bearing is None or abs(bearing) < 1e9)):
            raise SwordplayError(f"cannot chase to a gap of {gap!r} at a bearing of {bearing!r}")
        if self._last_row is None:
            orders = self._crowd.orders
            if not orders.is_other(self.slot, slot):
                raise _no_other(slot)
            if orders.chase(self.slot, slot, gap, bearing is not None, bearing or 0.0):
                self.begin_trip()

    def stop(self) -> None:
        """Drop the order and any step, but keep the facing."""
        if self._last_row is None:
            self._crowd.kernel.stop_slot(self.slot)

    def face(self, slot: int | None) -> None:
        """Turn to a body each tick, or with None to wherever it walks."""
        if self._last_row is None and not self._crowd.kernel.face_slot(
            self.slot, -1 if slot is None else slot
        ):
            raise _no_other(slot)

    def face_heading(self, degrees: float) -> None:
        heading, self.walker.faced = math.remainder(number(degrees, "heading"), 360.0), -1
        if self._last_row is None:
            self._crowd.held_heading[self.slot] = heading

    def use(self, mesh: NavMesh | None) -> None:
        """Walk on `mesh` from now on, from the ground nearest to where it stands."""
        if self._last_row is not None:
            return
        self.terrain = self._crowd.terrain(mesh, self._paces, self.walker.traits.flies)
        self.adapt([EVERYWHERE])

    def detach(self) -> None:
        """Give up the slot, and keep what it last held."""
        self.stop()
        self._last_row = self._crowd.rows[self.slot].tobytes()


def _no_other(slot: int | None) -> SwordplayError:
    return SwordplayError(f"slot {slot!r} holds no other fighter of this world")


def _within_one(right: float, forward: float) -> tuple[float, float]:
    if type(right) is type(forward) is float and -1 <= right <= 1 and -1 <= forward <= 1:
        return right, forward  # as the AI always gives them
    right, forward = number(right, "right", -1e9, 1e9), number(forward, "forward", -1e9, 1e9)
    length = max(abs(right), abs(forward), 1.0)
    return right / length, forward / length
