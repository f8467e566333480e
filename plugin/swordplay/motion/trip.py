"""The discrete moments of a trip: searching for a leg, reaching its end, taking a link, giving up."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from swordplay.core.arrays import Doubles2
from swordplay.core.checks import Point
from swordplay.core.state import State
from swordplay.motion import walker as row
from swordplay.motion.crowd import Crowd
from swordplay.motion.detour import REACH
from swordplay.motion.events import Arrived, FellShort, LinkTaken, Stuck
from swordplay.motion.links import crossing
from swordplay.motion.planning import Ending, Leg, lead_round, plan_leg
from swordplay.motion.terrain import Terrain
from swordplay.nav.navmesh import Region

MOST_WAITS = 3  # reaction ticks for which a trip waits for a rebake, before it falls short
LEG_PROGRESS = 1.0  # metres nearer than ever before that a leg must end, or the search widens

EVASIONS = ("forward-right", "right", "back-right", "back", "back-left", "left", "forward-left")
OCCUPIED = "somebody stands at the destination"
WAY_BLOCKED = "the way stayed blocked through every evasion"


class Trip(State):
    """The part of `Mover` that plans. The kernel follows each leg, and reports when Python is needed."""

    __slots__ = (
        "_beyond",
        "_crowd",
        "_ending",
        "_last_row",
        "_link",
        "_nearest",
        "_range",
        "_reason",
        "_waits",
        "on_request",
        "quiet",
        "slot",
        "terrain",
    )

    terrain: Terrain
    _range: float

    def __init__(self, crowd: Crowd, slot: int) -> None:
        self.slot = slot
        self.on_request: Callable[[str], object] | None = None
        """Gets the graph's requests: `jump`, `fall`, `drop`, `climb` and `land`."""
        self.quiet = False  # whether its trip ends without an event
        self._crowd = crowd
        self._last_row: bytes | None = None  # kept when it is removed, since another body may take its slot
        self.begin_trip()

    @property
    def walker(self) -> row.Walker:
        return self._crowd.walkers[self.slot] if self._last_row is None else row.walker_from(self._last_row)

    @property
    def position(self) -> Point:
        walker = self.walker
        return walker.x, walker.y, walker.z

    @property
    def travelling(self) -> bool:
        return self.walker.order.kind == row.TRAVEL

    @property
    def fell_short(self) -> bool:
        """Whether it has run to the end of a path that does not reach its destination or target."""
        return self.walker.plan.fell_short

    @property
    def destination(self) -> Point:
        order = self.walker.order
        return order.goal_x, order.goal_y, order.goal_z

    @property
    def path(self) -> Doubles2:
        """(n, 3): the waypoints that are left."""
        points = self._crowd.route_of(self.walker, self.walker.route.next)
        return np.vstack([points, self._beyond]) if self._leg_ending() is Ending.LINK else points

    def search(self) -> int:
        """Plan the next leg, and return the work that it took."""
        crowd, walker = self._crowd, self.walker
        walker.plan.queued = False
        if not walker.plan.wants_path or row.LINK <= walker.mode <= row.FELL_OUT:
            return 0
        if self._range == math.inf and (mesh := self.terrain.mesh) is not None:
            self._range = max(min(crowd.settings.planning_range, mesh.coverage), 1.0)
        leg = plan_leg(walker, self.terrain, self.destination, self._range, not self.travelling)
        if walker.plan.obstructed and not walker.traits.flies:
            near = crowd.bodies.grid.near(walker.x, walker.y, REACH)
            lead_round(leg, walker, [crowd.walkers[slot] for slot in near], self.terrain)
        self._follow(leg)
        if len(leg.points) < 2:
            self._fall_short(crowd.clock.now, leg.reason)
        return leg.work

    def handle_report(self, end: float) -> None:
        """Act on what the kernel reports of the tick that ends at `end`."""
        walker = self.walker
        match walker.order.report:
            case row.AT_END:
                self._end_leg(end - walker.order.early)
            case row.JOINED:
                self._arrive(end)
            case row.OCCUPIED:
                self._fall_short(end, OCCUPIED)
            case row.BLOCKED:
                self._fall_short(end, WAY_BLOCKED)
            case row.STUCK:
                self._crowd.emit(Stuck(end, self._owner(), EVASIONS[walker.progress.attempt - 1]))

    def _doubt_route(self, changes: list[Region]) -> None:
        """Plan again soon if the mesh has changed near the route, or if that stops short."""
        walker = self.walker
        corners = [self.position, *self._crowd.route_of(walker, walker.route.aim).tolist()]
        unfinished = self.fell_short or self._leg_ending() not in (None, Ending.DESTINATION)
        if unfinished or any(_touches(*stretch, box) for stretch in pairwise(corners) for box in changes):
            walker.plan.doubted, walker.order.review_in = True, 0.0

    def begin_trip(self) -> None:
        self._ending: Ending | None = None  # these four are from the latest leg
        self._reason = self._link = ""
        self._beyond: tuple[Point, ...] = ()
        self._range = self._nearest = math.inf  # metres: of the search, and from the destination so far
        self._waits = 0

    def _follow(self, leg: Leg) -> None:
        self._ending, self._reason, self._link, self._beyond = leg.ending, leg.reason, leg.link, leg.beyond
        self._crowd.reserve_waypoints(self.walker, len(leg.points))
        at_goal, short = leg.ending is Ending.DESTINATION, leg.ending is Ending.SHORT
        self._crowd.orders.take_route(
            self.slot, self.terrain.collider, leg.points, leg.detour, at_goal, short
        )

    def _leg_ending(self) -> Ending | None:
        """None unless it follows a leg that a search found."""
        plan = self.walker.plan
        return self._ending if plan.made and not plan.in_view else None

    def _end_leg(self, time: float) -> None:
        ending, away = self._leg_ending(), math.dist(self.position, self.destination)
        if away <= self.walker.order.tolerance:
            self._arrive(time)
        elif ending is Ending.LINK:
            self._take_link(time)
        elif ending is Ending.BEYOND_LINK:
            self._crowd.orders.forget_route(self.slot, True)
        elif ending is Ending.RANGE:
            self._extend(away)
        elif self._crowd.orders.goal_moved(self.slot) and self.travelling:
            self._replan()
        elif ending is Ending.SHORT:
            self._fall_short(time, self._reason)
        else:
            self._arrive(time)

    def _extend(self, away: float) -> None:
        """Plan the next leg. The search stays wide afterwards, or it would lead back into the dead end."""
        if away > self._nearest - LEG_PROGRESS:
            self._range *= 2
        self._nearest = min(self._nearest, away)
        self._replan()

    def _replan(self) -> None:
        self._crowd.orders.forget_route(self.slot)
        if self.walker.order.kind >= row.TRAVEL:
            self.walker.plan.wants_path = True

    def _take_link(self, time: float) -> None:
        walker, start, landing = self.walker, self.position, self._beyond[0]
        self._crowd.emit(LinkTaken(time, self._owner(), self._link, landing))
        if walker.mode == row.DRIVEN:  # it only wants to go there, and the game does the jumping
            self._follow(Leg(np.array([start, landing]), Ending.BEYOND_LINK))
            return
        flight = walker.flight
        flight.start_x, flight.start_y, flight.start_z = start
        flight.end_x, flight.end_y, flight.end_z = landing
        flight.duration, flight.arc = crossing(self._link, start, landing, walker.max_speed)
        walker.mode, flight.done, flight.top = row.LINK, 0.0, walker.z
        walker.route.count = walker.route.next = walker.route.aim = 0
        self._crowd.kernel.publish(self.slot)
        self._request(self._link)

    def _arrive(self, time: float) -> None:
        if self.travelling and not self.quiet:
            self._crowd.emit(Arrived(time, self._owner(), self.destination))
        self._crowd.orders.finish(self.slot, True)

    def _fall_short(self, time: float, reason: str) -> None:
        if self.travelling and self._waits < MOST_WAITS and self.terrain.changing:
            self._waits += 1
            self._crowd.orders.forget_route(self.slot, True)
            return
        if self.travelling and not self.quiet:
            self._crowd.emit(FellShort(time, self._owner(), self.destination, reason))
        self._crowd.orders.finish(self.slot, False)

    def _request(self, request: str) -> None:
        if self.on_request is not None:
            self.on_request(request)

    def _owner(self) -> object:
        return self._crowd.bodies.owners[self.slot]


def _touches(start: Point, end: Point, box: Region) -> bool:
    """Whether the bounds of a stretch touch a rectangle."""
    (west, east), (south, north) = sorted((start[0], end[0])), sorted((start[1], end[1]))
    return west <= box[2] and east >= box[0] and south <= box[3] and north >= box[1]
