"""What the moving bodies of one world share: their rows, their waypoints and their terrains."""

import math

import numpy as np

from swordplay.core.arrays import Doubles2, grown
from swordplay.core.bodies import Bodies
from swordplay.core.clock_kernel import Clock
from swordplay.core.events import Emit
from swordplay.core.state import State
from swordplay.motion.collider_kernel import Collider
from swordplay.motion.crowd_kernel import CrowdKernel
from swordplay.motion.settings import MotionSettings
from swordplay.motion.terrain import Terrain, checked_paces
from swordplay.motion.walker import ROW_SIZE, Walker, walkers_in
from swordplay.nav.navmesh import NavMesh

USUAL_PACES = {"water": 0.5}


class Crowd(State):
    """Every array but `waypoints` is by slot."""

    TRANSIENT = frozenset({"walkers", "colliders", "kernel", "orders"})

    def __init__(
        self, bodies: Bodies, clock: Clock, emit: Emit, settings: MotionSettings | None = None
    ) -> None:
        self.bodies, self.clock, self.emit = bodies, clock, emit
        self.settings = settings or MotionSettings()
        self.tick = 1 / 60  # seconds that the latest tick took
        self.terrains: list[Terrain] = []
        self.rows = np.zeros((0, ROW_SIZE), np.uint8)  # see walker.py
        self.local_velocity = np.zeros((0, 2))  # right and forward, m/s: what the feet should show
        self.turn_rate = np.zeros(0)  # degrees a second to the left
        self.root_motion = np.zeros((0, 3))  # right, forward (m) and left (degrees), for the next tick
        self.held_heading = np.zeros(0)  # degrees to turn to, or NaN
        self.waypoints = np.zeros((0, 3))  # metres; each slot owns a run of them
        self._waypoints_used = 0
        self.colliders: list[Collider | None] = []
        self.walkers: list[Walker] = []
        self.grow()

    def grow(self) -> None:
        """Keep up with `bodies`, whose arrays are replaced when it runs out of slots."""
        capacity = self.bodies.capacity
        if len(self.rows) == capacity:
            return
        for walker in self.walkers:
            walker.nearby.count = walker.nearby.close = 0
            walker.nearby.look_at = 0.0
        self.rows, self.turn_rate = grown(self.rows, capacity), grown(self.turn_rate, capacity)
        self.local_velocity, self.root_motion = (
            grown(self.local_velocity, capacity),
            grown(self.root_motion, capacity),
        )
        self.held_heading = grown(self.held_heading, capacity, math.nan)
        self.bind(self.colliders + [None] * (capacity - len(self.colliders)))

    def bind(self, colliders: list[Collider | None]) -> None:
        """Make the views and the kernel for the arrays as they are now."""
        self.colliders, self.walkers = colliders, walkers_in(self.rows)
        self.kernel = CrowdKernel(self, colliders)
        self.orders = self.kernel.orders

    def clear_row(self, slot: int) -> Walker:
        """Empty a slot, apart from its room for waypoints."""
        walker = self.walkers[slot]
        first, room = walker.route.first, walker.route.room
        self.rows[slot] = self.local_velocity[slot] = self.turn_rate[slot] = self.root_motion[slot] = 0
        self.held_heading[slot] = math.nan
        walker.route.first, walker.route.room = first, room
        walker.slot = walker.target = walker.faced = walker.opponent = -1
        return walker

    def add_row(self, slot: int) -> Walker:
        walker = self.clear_row(slot)
        walker.slot, walker.present, walker.ahead_y = slot, True, 1.0
        walker.x, walker.y, walker.z = self.bodies.point(slot)
        walker.traits.smooth, walker.traits.turn_speed = self.settings.smooth, self.settings.turn_speed
        walker.order.pace, walker.plan.ends_at_goal, walker.progress.shortest = 1.0, True, 1e9
        walker.progress.advanced_at = walker.progress.queued_at = walker.lane.stream_at = -1e9
        self.reserve_waypoints(walker, 2)
        return walker

    def reserve_waypoints(self, walker: Walker, count: int) -> None:
        """Make room for a new route. A slot's room at least doubles, so it seldom moves."""
        route = walker.route
        if count <= route.room:
            return
        route.first, route.room = self._waypoints_used, max(count, 2 * route.room, 8)
        self._waypoints_used += route.room
        if self._waypoints_used > len(self.waypoints):
            self.waypoints = self.orders.routes.waypoints = grown(self.waypoints, 2 * self._waypoints_used)

    def route_of(self, walker: Walker, start: int) -> Doubles2:
        """(n, 3): a copy of its waypoints, from an index on."""
        return self.waypoints[walker.route.first + start : walker.route.first + walker.route.count].copy()

    def paces_on(self, mesh: NavMesh | None) -> dict[str, float]:
        """The paces of a body that has none of its own."""
        return USUAL_PACES | checked_paces(self.settings.paces, mesh)

    def find_terrain(self, mesh: NavMesh | None, paces: dict[str, float], flies: bool) -> Terrain | None:
        same = (each for each in self.terrains if each.mesh is mesh and each.for_fliers == flies)
        return next((terrain for terrain in same if terrain.paces == paces), None)

    def terrain(self, mesh: NavMesh | None, own_paces: dict[str, float], flies: bool) -> Terrain:
        """The terrain that all such bodies share. Those that nobody is on are dropped when one is added."""
        paces = self.paces_on(mesh) | own_paces
        if (found := self.find_terrain(mesh, paces, flies)) is None:
            used, found = set(self.colliders), Terrain(mesh, paces, flies)
            self.terrains = [*(terrain for terrain in self.terrains if terrain.collider in used), found]
        return found
