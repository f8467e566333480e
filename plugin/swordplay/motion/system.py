"""Movement for all the fighters of one world."""

import math
from collections import deque
from collections.abc import Hashable

import numpy as np

from swordplay.core.arrays import grown
from swordplay.core.bodies import Bodies
from swordplay.core.checks import number
from swordplay.core.clock import Clock
from swordplay.core.errors import SwordplayError
from swordplay.core.events import Emit
from swordplay.motion.crowd_kernel import Crowd
from swordplay.motion.mover import Mover
from swordplay.motion.settings import MotionSettings
from swordplay.motion.steering.orders_kernel import Pilot
from swordplay.motion.terrain import Terrain, checked_paces
from swordplay.motion.walker_kernel import Walker
from swordplay.nav.mesh.navmesh import NavMesh

SEARCH_OVERHEAD = 200  # the cost of a search apart from its nodes, counted in nodes
USUAL_PACES = {"water": 0.5}
SHORTEST_TICK = 1e-9  # seconds


class MotionSystem:
    """Nothing here is random: ties are broken by slot and by keeping right."""

    def __init__(
        self, bodies: Bodies, clock: Clock, emit: Emit, settings: MotionSettings | None = None
    ) -> None:
        self.bodies, self.clock, self.emit = bodies, clock, emit
        self.settings = settings or MotionSettings()
        self.movers: dict[int, Mover] = {}  # by slot
        self.searches = 0  # made so far
        self.tick = 1 / 60  # seconds that the latest tick took
        self.local_velocity = np.zeros((0, 2))  # right and forward, m/s: what the feet should show
        self.turn_rate = np.zeros(0)  # degrees a second to the left
        self.shove = np.zeros((0, 2))  # metres right and forward of root motion, used up by the next tick
        self.held_heading = np.zeros(0)  # degrees to turn to, or NaN
        self._crowd = Crowd(self.settings.passing_margin)
        self._terrains: dict[Hashable, Terrain] = {}
        self._waiting: deque[Mover] = deque()  # for a search
        self._credit = 0.0  # nodes; negative after a search that overran
        self._keep_up()

    def add(self, slot: int, mesh: NavMesh | None, *, max_speed: float, **abilities: bool) -> Mover:
        """Put a body on the ground nearest its position. No mesh is endless flat ground at z = 0."""
        self._keep_up()
        if slot in self.movers or not 0 <= slot < self.bodies.capacity:
            raise SwordplayError(f"slot {slot!r} is not that of a new body")
        number(self.bodies.radius[slot], "a fighter's radius", 1e-3, 1e3)
        number(self.bodies.height[slot], "a fighter's height", 1e-3, 1e4)
        position = self.bodies.point(slot)
        pilot = Pilot(Walker(slot, *position))
        pilot.walker.smooth, pilot.walker.turn_speed = self.settings.smooth, self.settings.turn_speed
        mover = Mover(self, pilot)
        mover.max_speed = max_speed
        self.refit(mover, mesh, **abilities)
        mover.teleport(position)
        self.local_velocity[slot] = self.turn_rate[slot] = self.shove[slot] = 0.0
        self.held_heading[slot] = math.nan
        self._crowd.add(pilot)
        self.movers[slot] = mover
        return mover

    def refit(
        self,
        mover: Mover,
        mesh: NavMesh | None,
        *,
        swims: bool = False,
        flies: bool = False,
        sidesteps: bool = True,
        backs: bool = True,
    ) -> None:
        """Take up a body's size and abilities. `sidesteps` and `backs` are evasions that it can animate."""
        mover.walker.swims, mover.walker.flies = swims, flies
        mover.pilot.watch.sidesteps, mover.pilot.watch.backs = sidesteps, backs
        self._crowd.read(mover.pilot, mover.walker)
        mover.use(mesh)

    def remove(self, mover: Mover) -> None:
        if self.movers.get(mover.slot) is mover:
            del self.movers[mover.slot]
            mover.stop()
            self._crowd.remove(mover.slot)

    def advance(self, dt: float) -> None:
        """Move everybody through the tick that starts at `clock.now`."""
        if dt < SHORTEST_TICK:
            return
        self.tick = dt
        self._keep_up()
        self._search(dt)
        now = self.clock.now
        for slot in self._crowd.advance(self.bodies.grid, self.bodies.largest_radius, now, dt):
            self.movers[slot].hear(now + dt)
        self.bodies.moved()

    def queue_search(self, mover: Mover) -> None:
        if not mover.pilot.searching:
            mover.pilot.searching = True
            self._waiting.append(mover)

    def terrain(self, mesh: NavMesh, paces: dict[str, float]) -> Terrain:
        """The terrain that all movers on this mesh with these paces of their own share."""
        self._keep_up()
        key = mesh, frozenset(paces.items())
        if key not in self._terrains:
            used = {mover.terrain for mover in self.movers.values()}
            self._terrains = {known: terrain for known, terrain in self._terrains.items() if terrain in used}
            self._terrains[key] = Terrain(
                mesh, USUAL_PACES | checked_paces(self.settings.paces, mesh) | paces
            )
        return self._terrains[key]

    def walkers_near(self, walker: Walker, reach: float) -> list[Walker]:
        return [self.movers[slot].walker for slot in self.bodies.grid.near(walker.x, walker.y, reach)]

    def show_place(self, walker: Walker) -> None:
        """Publish a position that changed between ticks."""
        self._keep_up_with_bodies()
        self._crowd.write_place(walker)
        self.bodies.moved()

    def _search(self, dt: float) -> None:
        """First come, first served, until the tick's work is spent. An overrun is owed by later ticks."""
        allowance = self.settings.search_budget * max(1.0, len(self.movers) / 1000) * dt
        self._credit = min(self._credit + allowance, allowance)
        while self._waiting and self._credit > 0:
            self._credit -= self._waiting.popleft().search() + SEARCH_OVERHEAD
            self.searches += 1

    def _keep_up(self) -> None:
        self._keep_up_with_bodies()
        for terrain in self._terrains.values():
            if terrain.version != terrain.mesh.version:
                changes = terrain.mesh.changed_since(terrain.version)
                terrain.refresh()
                for mover in self.movers.values():
                    if mover.terrain is terrain:
                        mover.adapt(changes)

    def _keep_up_with_bodies(self) -> None:
        capacity = self.bodies.capacity
        if len(self.turn_rate) != capacity:
            self.local_velocity = grown(self.local_velocity, capacity)
            self.shove = grown(self.shove, capacity)
            self.turn_rate = grown(self.turn_rate, capacity)
            self.held_heading = grown(self.held_heading, capacity, math.nan)
            self._crowd.bind(self.bodies, self)
