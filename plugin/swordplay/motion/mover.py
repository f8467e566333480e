"""The orders that one fighter's legs take, and what happens at the discrete moments of a trip."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import TYPE_CHECKING

import numpy as np

from swordplay.core.arrays import Doubles2
from swordplay.core.checks import MAX_COORDINATE, Point, number, point
from swordplay.core.errors import SwordplayError
from swordplay.motion.detour import REACH
from swordplay.motion.events import Arrived, FellShort, LinkTaken, Stuck
from swordplay.motion.links import crossing
from swordplay.motion.planning import Ending, Leg, lead_round, over_flat_ground, plan_leg
from swordplay.motion.steering.orders_kernel import Pilot
from swordplay.motion.terrain import Terrain, checked_paces
from swordplay.nav.mesh.navmesh import NavMesh, Region

if TYPE_CHECKING:
    from swordplay.motion.system import MotionSystem

MAX_SPEED = 1000.0  # m/s
ANYWHERE = 4 * MAX_COORDINATE  # metres within which to look for ground
EVERYWHERE = (-math.inf, -math.inf, math.inf, math.inf)
MOST_WAITS = 3  # reaction ticks for which a trip waits for a rebake, before it falls short
NUDGE = 2.0  # metres by which a game may move a fighter without its path being dropped
LEG_PROGRESS = 1.0  # metres nearer than ever before that a leg must end, or the search widens

EVASIONS = ("forward-right", "right", "back-right", "back", "back-left", "left", "forward-left")
OCCUPIED = "somebody stands at the destination"
WAY_BLOCKED = "the way stayed blocked through every evasion"


class Order(IntEnum):
    IDLE = 0
    MANUAL = 1
    TRAVEL = 2
    CHASE = 3


class News(IntEnum):
    WANTS_PATH = 1
    AT_END = 2
    JOINED = 3
    OCCUPIED = 4
    BLOCKED = 5
    STUCK = 6
    LANDED = 7


_TRAVEL, _CHASE = Order.TRAVEL.value, Order.CHASE.value


class Mover:
    def __init__(self, motion: MotionSystem, pilot: Pilot) -> None:
        self.slot: int = pilot.walker.slot
        self.on_link: Callable[[str], object] | None = None
        """Gets `jump`, `drop` or `climb` as a link begins, and `land` as it ends."""
        self.reconsider: Callable[[], None] = pilot.reconsider
        """A reaction tick: replan if there is no path or the destination has moved."""
        self.pilot, self.walker = pilot, pilot.walker
        self.terrain: Terrain | None = None  # None is endless flat ground
        self._paces: dict[str, float] = {}
        self._motion = motion
        self._leg: Leg | None = None
        self._range = self._nearest = math.inf  # metres: of the search, and from the destination so far
        self._waits = 0

    @property
    def max_speed(self) -> float:
        return self.walker.max_speed

    @max_speed.setter
    def max_speed(self, speed: float) -> None:
        self.walker.max_speed = number(speed, "max_speed", 0, MAX_SPEED)

    @property
    def paces(self) -> dict[str, float]:
        """Its fraction of `max_speed` in each named area, over those of the settings. 0 keeps it out."""
        return dict(self._paces)

    @paces.setter
    def paces(self, paces: Mapping[str, float]) -> None:
        mesh = self.terrain.mesh if self.terrain else None
        self._paces = checked_paces(paces, mesh)
        self.use(mesh)

    @property
    def opponent(self) -> int | None:
        """The slot of its combat target, which it neither avoids nor shoulders aside."""
        return None if self.walker.opponent < 0 else self.walker.opponent

    @opponent.setter
    def opponent(self, slot: int | None) -> None:
        self.walker.opponent = self._other(slot)

    @property
    def travelling(self) -> bool:
        return self.pilot.order == _TRAVEL

    @property
    def fell_short(self) -> bool:
        """Whether it has run to the end of a path that does not reach its destination or target."""
        return self.pilot.fell_short

    @property
    def destination(self) -> Point:
        return self.pilot.goal_x, self.pilot.goal_y, self.pilot.goal_z

    @property
    def path(self) -> Doubles2:
        """(n, 3): the waypoints that are left."""
        points, leg = self.pilot.route.remaining(), self._current_leg()
        return points if leg is None or leg.beyond is None else np.vstack([points, leg.beyond])

    @property
    def status(self) -> str:
        pilot = self.pilot
        if pilot.crossing:
            return "crossing"
        if pilot.watch.evading:
            return "evading"
        if pilot.fell_short:
            return "fell-short"
        if pilot.order >= _TRAVEL and not pilot.planned:
            return "planning"
        return ("idle", "moving", "travelling", "chasing")[pilot.order]

    @property
    def time_to_arrival(self) -> float:
        """Seconds to the next waypoint at `max_speed`, or to the destination while there is no path."""
        return self.pilot.time_to_arrival(self._motion.tick)

    def move(self, right: float, forward: float) -> None:
        """Walk relative to the heading until told otherwise. An input longer than 1 counts as 1."""
        right, forward = _within_one(right, forward)
        self.pilot.move(right, forward)
        self._motion.bodies.move_input[self.slot] = right, forward

    def step(self, right: float, forward: float, seconds: float) -> None:
        """Walk like `move` for a while, then go back to the standing order."""
        self.pilot.step(*_within_one(right, forward), number(seconds, "seconds", 0))

    def go_to(self, pos: Point, tolerance: float = 0.0, pace: float = 1.0) -> None:
        tolerance, pace = number(tolerance, "tolerance", 0), number(pace, "pace", 1e-3, 1)
        if self.pilot.go_to(*point(pos, "the destination"), tolerance, pace):
            self._begin_trip()

    def chase(self, slot: int, gap: float, bearing: float | None = None) -> None:
        """Keep within `gap` of a body. `bearing` is the world heading from it to the place to stand."""
        if not (0 <= gap <= MAX_COORDINATE and (bearing is None or abs(bearing) < 1e9)):
            raise SwordplayError(f"cannot chase to a gap of {gap!r} at a bearing of {bearing!r}")
        if slot != self.pilot.target or slot < 0:
            self._other(slot)
            self._begin_trip()
        self.pilot.chase(slot, gap, bearing is not None, bearing or 0.0)

    def stop(self) -> None:
        """Drop the order and any step, but keep the facing."""
        self.pilot.step(0.0, 0.0, 0.0)
        self.move(0.0, 0.0)

    def face(self, slot: int | None) -> None:
        """Turn to a body each tick, or with None to wherever it walks."""
        if slot != self.pilot.faced:
            self.pilot.faced = self._other(slot)
        self._motion.held_heading[self.slot] = math.nan

    def face_heading(self, degrees: float) -> None:
        self._motion.held_heading[self.slot] = math.remainder(number(degrees, "heading"), 360.0)
        self.pilot.faced = -1

    def teleport(self, pos: Point) -> None:
        """Stand on the ground nearest `pos`. A trip goes on from there."""
        before = self._position()
        self._place(point(pos, "pos"))
        if self.pilot.crossing:
            self.pilot.crossing = 0.0
            self._announce("land")
        elif math.dist(before, self._position()) < NUDGE:
            self.pilot.nudge(*before[:2])
            return
        self.pilot.forget_route()
        self._begin_trip()

    def use(self, mesh: NavMesh | None) -> None:
        """Walk on `mesh` from now on, from the ground nearest to where it stands."""
        self.terrain = None if mesh is None else self._motion.terrain(mesh, self._paces)
        self.adapt([EVERYWHERE])

    def search(self) -> int:
        """Plan the next leg, and return the work that it took."""
        pilot = self.pilot
        pilot.searching = False
        if not pilot.wants_path or pilot.crossing:
            return 0
        leg = self._leg = self._plan()
        if pilot.obstructed and not self.walker.flies:
            lead_round(leg, self.walker, self._motion.walkers_near(self.walker, REACH), self.terrain)
        pilot.take_route(leg.points, leg.detour, leg.ending is Ending.DESTINATION, leg.ending is Ending.SHORT)
        if len(leg.points) < 2:
            self._fall_short(self._motion.clock.now, leg.reason)
        return leg.work

    def hear(self, end: float) -> None:
        """Act on the pilot's news of the tick that ends at `end`."""
        match self.pilot.news:
            case News.WANTS_PATH:
                self._motion.queue_search(self)
            case News.AT_END:
                self._end_leg(end - self.pilot.early)
            case News.JOINED:
                self._arrive(end)
            case News.OCCUPIED:
                self._fall_short(end, OCCUPIED)
            case News.BLOCKED:
                self._fall_short(end, WAY_BLOCKED)
            case News.STUCK:
                self._motion.emit(Stuck(end, self._owner(), EVASIONS[self.pilot.watch.attempt - 1]))
            case News.LANDED:
                self._announce("land")
                self._replan()

    def adapt(self, changes: list[Region]) -> None:
        """Find footing on a changed mesh, and replan if the change might matter."""
        if self.terrain is not None:
            self.terrain.carry(self.walker)
        if self.pilot.crossing:
            return
        loaded = self.terrain is None or self.terrain.covers(self.walker.x, self.walker.y)
        self.walker.place(*self._position(), ANYWHERE if loaded else self.walker.radius)
        self._motion.show_place(self.walker)
        leg = self._current_leg()
        unfinished = self.pilot.fell_short or (leg is not None and leg.ending is not Ending.DESTINATION)
        if unfinished or any(self.pilot.route.crosses(*box) for box in changes):
            self.pilot.doubt_route()

    def _plan(self) -> Leg:
        if self.terrain is None:
            return over_flat_ground(self.walker, self.destination)
        mesh = self.terrain.mesh
        if self._range == math.inf:
            self._range = max(min(self._motion.settings.planning_range, mesh.coverage), 1.0)
        return plan_leg(self.walker, self.terrain, self.destination, self._range, not self.travelling)

    def _position(self) -> Point:
        return self.walker.x, self.walker.y, self.walker.z

    def _place(self, position: Point) -> None:
        if not self.walker.place(*position, ANYWHERE):
            raise SwordplayError(f"the level has no ground that this fighter can stand on near {position}")
        self._motion.show_place(self.walker)

    def _begin_trip(self) -> None:
        self._leg, self._range, self._nearest, self._waits = None, math.inf, math.inf, 0

    def _current_leg(self) -> Leg | None:
        return self._leg if self.pilot.planned and not self.pilot.in_view else None

    def _end_leg(self, time: float) -> None:
        leg, away = self._current_leg(), math.dist(self._position(), self.destination)
        if away <= self.pilot.tolerance:
            self._arrive(time)
        elif leg is not None and leg.ending is Ending.LINK:
            self._take_link(time, leg)
        elif leg is not None and leg.ending is Ending.RANGE:
            self._extend(away)
        elif self.pilot.goal_moved() and self.travelling:
            self._replan()
        elif leg is not None and leg.ending is Ending.SHORT:
            self._fall_short(time, leg.reason)
        else:
            self._arrive(time)

    def _extend(self, away: float) -> None:
        """Plan the next leg. The search stays wide afterwards, or it would lead back into the dead end."""
        if away > self._nearest - LEG_PROGRESS:
            self._range *= 2
        self._nearest = min(self._nearest, away)
        self._replan()

    def _replan(self) -> None:
        self.pilot.forget_route()
        if self.pilot.order >= _TRAVEL:
            self.pilot.wants_path = True
            self._motion.queue_search(self)

    def _take_link(self, time: float, leg: Leg) -> None:
        assert leg.beyond is not None
        x, y, z = leg.beyond[0].tolist()
        seconds, arc = crossing(leg.link, self._position(), (x, y, z), self.walker.max_speed)
        self.pilot.take_link(x, y, z, seconds, arc)
        self._motion.emit(LinkTaken(time, self._owner(), leg.link, (x, y, z)))
        self._announce(leg.link)

    def _arrive(self, time: float) -> None:
        if self.travelling:
            self._motion.emit(Arrived(time, self._owner(), self.destination))
        self.pilot.finish(True)

    def _fall_short(self, time: float, reason: str) -> None:
        if self.travelling and self._waits < MOST_WAITS and self.terrain and self.terrain.changing:
            self._waits += 1
            self.pilot.wait()
            return
        if self.travelling:
            self._motion.emit(FellShort(time, self._owner(), self.destination, reason))
        self.pilot.finish(False)

    def _announce(self, request: str) -> None:
        if self.on_link is not None:
            self.on_link(request)

    def _owner(self) -> object:
        return self._motion.bodies.owners[self.slot]

    def _other(self, slot: int | None) -> int:
        if slot is None:
            return -1
        if slot == self.slot or slot not in self._motion.movers:
            raise SwordplayError(f"slot {slot!r} holds no other fighter of this world")
        return slot


def _within_one(right: float, forward: float) -> tuple[float, float]:
    right, forward = number(right, "right", -1e9, 1e9), number(forward, "forward", -1e9, 1e9)
    length = max(abs(right), abs(forward), 1.0)
    return right / length, forward / length
