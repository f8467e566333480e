"""What stands in the way of blades, projectiles and blasts: the level and the bodies."""

from swordplay.combat.damage.contact_kernel import Contacts
from swordplay.combat.damage.reach_kernel import Reach
from swordplay.core.arrays import Doubles2
from swordplay.core.bodies import Bodies
from swordplay.core.checks import Point
from swordplay.core.state import State
from swordplay.nav.query.sight import Sight


class Collisions(State):
    """Without a `sight`, the level is flat ground at z = 0."""

    TRANSIENT = frozenset({"sight", "_contacts", "_reach", "_capacity"})

    def __init__(self, bodies: Bodies, sight: Sight | None) -> None:
        self.bodies = bodies
        self.sight = sight
        self.restored()

    def restored(self) -> None:
        bodies = self.bodies
        self.sight = getattr(self, "sight", None)
        self._capacity = bodies.capacity
        self._contacts = Contacts(bodies.position, bodies.heading, bodies.radius, bodies.height, bodies.team)
        self._reach = Reach(bodies)

    @property
    def reach(self) -> Reach:
        if self._capacity != self.bodies.capacity:
            self.restored()
        return self._reach

    def is_clear(self, start: Point, end: Point) -> bool:
        return self.sight is None or self.sight.rays.is_clear(*start, *end)

    def hides(self, slot: int, other: int, eye_height: float) -> bool:
        """Whether the level lies between the eyes of two bodies."""
        return self.sight is not None and not self.reach.has_line(self.sight.rays, slot, other, eye_height)

    def first_wall(self, start: Point, end: Point) -> float | None:
        """How far from `start` (0) to `end` (1) the level is in the way, if it is."""
        return None if self.sight is None else self.sight.cast(start, end)

    def cut(
        self, wielder: int, blade: list[list[float]], thickness: float, pitch: float
    ) -> tuple[list[tuple[float, int, Point]], bool]:
        """See `Contacts.cut`."""
        bodies, rays = self.bodies, self.sight.rays if self.sight else None
        contacts = self._current()
        return contacts.cut(bodies.grid, bodies.largest_radius, rays, wielder, blade, thickness, pitch)

    def fly(
        self, flights: Doubles2, first: int, last: int, until: float, is_passing: bool
    ) -> list[tuple[float, int, int]]:
        """See `Contacts.fly`."""
        bodies, rays = self.bodies, self.sight.rays if self.sight else None
        contacts = self._current()
        return contacts.fly(bodies.grid, bodies.largest_radius, rays, flights, first, last, until, is_passing)

    def _current(self) -> Contacts:
        if self._capacity != self.bodies.capacity:
            self.restored()
        return self._contacts
