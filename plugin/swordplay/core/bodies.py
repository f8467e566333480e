"""Where every fighter is and how big, as arrays that all the systems share.

A fighter is one row, its slot, in each array. A slot is reused after its fighter is removed.
"""

import heapq
import math
from enum import IntEnum
from typing import Any

import numpy as np

from swordplay.core.arrays import grown
from swordplay.core.checks import Point
from swordplay.core.grid_kernel import Grid
from swordplay.core.state import State

NO_TEAM = -1


class Medium(IntEnum):
    GROUND = 0
    WATER = 1
    AIR = 2


class Bodies(State):
    """Growing replaces every array, so a system that holds them watches `capacity`."""

    TRANSIENT = frozenset({"_grid", "_grid_is_stale", "_largest_radius"})

    _grid: Grid | None = None
    _grid_is_stale = True
    _largest_radius: float | None = None

    def __init__(self, capacity: int = 16) -> None:
        self.capacity = 0
        self.owners: list[Any] = []  # the Fighter in each slot, for events
        self.position = np.zeros((0, 3))  # of the feet, metres
        self.velocity = np.zeros((0, 3))  # m/s
        self.heading = np.zeros(0)  # degrees counter-clockwise from +Y
        self.pitch = np.zeros(0)  # of the aim, degrees up
        self.radius = np.zeros(0)  # metres
        self.height = np.zeros(0)  # metres
        self.move_input = np.zeros((0, 2))  # right and forward, each -1 to 1
        self.submerged = np.zeros(0)  # the fraction of the height under water
        self.team = np.zeros(0, np.int32)
        self.medium = np.zeros(0, np.uint8)
        self.alive = np.zeros(0, np.uint8)  # 0 for the dead and for empty slots
        self.move_locked = np.zeros(0, np.uint8)  # cannot walk or turn: down, dodging or under a lock
        self.speed_factor = np.zeros(0)  # the product of the multipliers on its speed
        self.airborne = np.zeros(0, np.uint8)  # jumping, falling or thrown
        self.invisible = np.zeros(0, np.uint8)
        self._columns = [name for name, value in vars(self).items() if isinstance(value, np.ndarray)]
        self._free: list[int] = []
        self._grow(capacity)

    def add(self, owner: Any, position: Point, heading: float, radius: float, height: float) -> int:
        if not self._free:
            self._grow(2 * self.capacity)
        slot = heapq.heappop(self._free)
        for name in self._columns:
            getattr(self, name)[slot] = 0
        self.owners[slot] = owner
        self.position[slot] = position
        self.heading[slot] = heading
        self.resize(slot, radius, height)
        self.team[slot] = NO_TEAM
        self.alive[slot] = True
        self.speed_factor[slot] = 1.0
        self.moved()
        return slot

    def remove(self, slot: int) -> "Bodies":
        """Free a slot. Returns its last state, in slot 0 of arrays of its own."""
        self.alive[slot] = False
        last = Bodies.__new__(Bodies)  # several times quicker than making empty arrays and filling them
        columns = {name: getattr(self, name)[slot : slot + 1].copy() for name in self._columns}
        last.set_state(columns | {"capacity": 1, "owners": [None], "_columns": self._columns, "_free": []})
        self.owners[slot] = None
        self.resize(slot, 0, 0)
        heapq.heappush(self._free, slot)
        return last

    def resize(self, slot: int, radius: float, height: float) -> None:
        self.radius[slot], self.height[slot] = radius, height
        self._largest_radius = None

    @property
    def largest_radius(self) -> float:
        if self._largest_radius is None:
            self._largest_radius = float(self.radius.max())
        return self._largest_radius

    def moved(self) -> None:
        """Say that a position or a team changed, or a body came to life, so that `grid` is rebuilt."""
        self._grid_is_stale = True

    @property
    def grid(self) -> Grid:
        if self._grid is None:
            self._grid = Grid(self.position, self.alive, self.team)
        if self._grid_is_stale:
            self._grid.rebuild()
            self._grid_is_stale = False
        return self._grid

    def point(self, slot: int, up: float = 0.0) -> Point:
        """A point on the body's axis: `up` is 0 at the feet and 1 at the top of the head."""
        x, y, z = self.position[slot].tolist()
        return x, y, z + up * self.height.item(slot)

    def gap(self, slot: int, other: int) -> float:
        """The horizontal distance between two bodies' sides."""
        at, radius = self.position.item, self.radius.item
        centres = math.hypot(at(other, 0) - at(slot, 0), at(other, 1) - at(slot, 1))
        return centres - radius(slot) - radius(other)

    def bearing(self, slot: int, other: int) -> float:
        """How far `slot` must turn to face `other`, in degrees: positive is left."""
        at = self.position.item
        towards = math.degrees(math.atan2(at(slot, 0) - at(other, 0), at(other, 1) - at(slot, 1)))
        return math.remainder(towards - self.heading.item(slot), 360.0)

    def _grow(self, capacity: int) -> None:
        for name in self._columns:
            setattr(self, name, grown(getattr(self, name), capacity))
        self.owners += [None] * (capacity - self.capacity)
        self._free = list(range(self.capacity, capacity))
        self.capacity = capacity
        self.restored()

    def restored(self) -> None:
        self._grid = self._largest_radius = None
        self.moved()
