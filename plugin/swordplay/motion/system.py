"""Movement for all the fighters of one world."""

from collections import deque

from swordplay.core.bodies import Bodies
from swordplay.core.checks import Point, number
from swordplay.core.clock_kernel import Clock
from swordplay.core.errors import SwordplayError
from swordplay.core.events import Emit
from swordplay.motion.body import MAX_SPEED
from swordplay.motion.crowd import Crowd
from swordplay.motion.mover import Mover
from swordplay.motion.settings import MotionSettings
from swordplay.motion.terrain import Terrain
from swordplay.nav.navmesh import NavMesh

SEARCH_OVERHEAD = 200  # the cost of a search apart from its nodes, counted in nodes
SHORTEST_TICK = 1e-9  # seconds


class MotionSystem(Crowd):
    """Nothing here is random: ties are broken by slot and by keeping right."""

    def __init__(
        self, bodies: Bodies, clock: Clock, emit: Emit, settings: MotionSettings | None = None
    ) -> None:
        super().__init__(bodies, clock, emit, settings)
        self.movers: dict[int, Mover] = {}  # by slot
        self.searches = 0  # made so far
        self._waiting: deque[Mover] = deque()  # for a search
        self._any_removed = False  # since the last tick or spawn; one pass then serves them all
        self._credit = 0.0  # nodes; negative after a search that overran

    def require_ground(self, mesh: NavMesh | None, position: Point, *, flies: bool = False) -> None:
        """Refuse a body that `add` would find no ground for. This changes nothing."""
        paces = self.paces_on(mesh)
        known = self.find_terrain(mesh, paces, flies)
        (known if known and not known.stale else Terrain(mesh, paces, flies)).require_ground(position)

    def add(self, slot: int, mesh: NavMesh | None, *, max_speed: float, **abilities: bool) -> Mover:
        """Put a body on the ground nearest its position. No mesh is endless flat ground at z = 0."""
        if slot in self.movers or not 0 <= slot < self.bodies.capacity:
            raise SwordplayError(f"slot {slot!r} is not that of a new body")
        number(self.bodies.radius[slot], "a fighter's radius", 1e-3, 1e3)
        number(self.bodies.height[slot], "a fighter's height", 1e-3, 1e4)
        number(max_speed, "max_speed", 0, MAX_SPEED)
        position = self.bodies.point(slot)
        self.require_ground(mesh, position, flies=abilities.get("flies", False))
        self._keep_up()
        self.add_row(slot)
        mover = Mover(self, slot)
        mover.max_speed = max_speed
        self.refit(mover, mesh, **abilities)
        mover.teleport(position)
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
        self._keep_up()
        traits = mover.walker.traits
        traits.swims, traits.flies, traits.sidesteps, traits.backs = swims, flies, sidesteps, backs
        self.kernel.refresh(mover.slot)
        mover.use(mesh)

    def remove(self, mover: Mover) -> None:
        if self.movers.get(mover.slot) is mover:
            del self.movers[mover.slot]
            mover.detach()
            self.clear_row(mover.slot)
            self.colliders[mover.slot] = None
            self._any_removed = True

    def advance(self, dt: float) -> None:
        """Move everybody through the tick that starts at `clock.now`."""
        if dt < SHORTEST_TICK:
            return
        self.tick = dt
        self._keep_up()
        self._search(dt)
        now = self.clock.now
        reporting = self.kernel.advance(self.bodies.grid, self.bodies.largest_radius, now, dt)
        self.bodies.moved()
        for mover in [self.movers[slot] for slot in reporting]:  # a listener may remove some of them
            mover.handle_report(now + dt)
            mover.handle_flight(now + dt)
            plan = mover.walker.plan
            if plan.wants_path and not plan.queued:
                plan.queued = True
                self._waiting.append(mover)

    def restored(self) -> None:
        for terrain in self.terrains:
            terrain.rebuild()
        movers = map(self.movers.get, range(len(self.rows)))
        self.bind([mover.terrain.collider if mover else None for mover in movers])

    def _search(self, dt: float) -> None:
        """First come, first served, until the tick's work is spent. An overrun is owed by later ticks."""
        allowance = self.settings.search_budget * max(1.0, len(self.movers) / 1000) * dt
        self._credit = min(self._credit + allowance, allowance)
        while self._waiting and self._credit > 0:
            self._credit -= self._waiting.popleft().search() + SEARCH_OVERHEAD
            self.searches += 1

    def _keep_up(self) -> None:
        """Follow any removals, any growth of `bodies` and any change in a navmesh."""
        if self._any_removed:
            self.kernel.forget_removed()
            self._any_removed = False
        self.grow()
        for terrain in self.terrains:
            if terrain.stale:
                before, changes = terrain.collider, terrain.update()
                for mover in self.movers.values():
                    if mover.terrain is terrain:
                        mover.adapt(changes, before)
