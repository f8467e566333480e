"""What bodies collide with: a navmesh's surface, the level's triangles, or endless flat ground."""

import cython
import numpy as np

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.core.arrays import Doubles
    from swordplay.motion.modes.capsule_kernel import Capsule
    from swordplay.motion.walker import Walker
    from swordplay.nav.mesh.surface_kernel import AreaMask, Surface
    from swordplay.nav.query.sight_kernel import Rays


class Collider:
    """It starts as flat ground at z = 0."""

    def __init__(self) -> None:
        self.surface: Surface | None = None
        self.area_paces = np.ones(1)  # (areas,) fractions of `max_speed`
        self.barred = self.slow = 0  # areas that cannot be entered, and those that are better avoided
        self.climb = 0.0  # metres that a step may rise
        self.margin = 0.0  # metres by which the surface may stop short of a wall or a ledge
        self.rays: Rays | None = None
        self.capsule: Capsule | None = None  # for moving among them
        self.bottom = 0.0  # the height of the level's lowest point
        self.by_air = False  # whether it has only triangles, as for a flier
        self.version_1 = False  # in an old replay, walkers must stick where they stuck then

    def set_surface(
        self,
        surface: Surface,
        area_paces: Doubles,
        barred: AreaMask,
        slow: AreaMask,
        climb: cython.double,
        margin: cython.double,
    ) -> None:
        self.surface, self.area_paces, self.barred, self.slow = surface, area_paces, barred, slow
        self.climb, self.margin = climb, margin

    def set_triangles(self, rays: Rays, bottom: cython.double) -> None:
        self.rays, self.bottom, self.by_air = rays, bottom, self.surface is None
        self.capsule = Capsule(rays)

    def water_over(self, x: cython.double, y: cython.double, z: cython.double) -> float:
        """The level of the water over a point of ground. It is far down where that is dry."""
        if self.surface is None:
            return -1e9
        polygon: cython.int = self.surface.locate(x, y, z, 0.1, 0.5, 0)
        return float(self.surface.water[polygon]) if polygon >= 0 else -1e9

    def has_airway(
        self, radius: float, height: float, start: tuple[float, float, float], end: tuple[float, float, float]
    ) -> bool:
        """`can_fly`, for Python."""
        return self.by_air and self.can_fly(
            radius, height, start[0], start[1], start[2], end[0], end[1], end[2]
        )

    def step_height(self, radius: cython.double) -> cython.double:
        """How far above or below a body's feet the navmesh may be, and still be what it stands on."""
        return max(self.climb, 0.5 * radius + 0.1)

    def top_speed(self, walker: Walker) -> cython.double:
        """The most that the ground underfoot allows."""
        if self.surface is None or walker.footing.polygon < 0 or walker.traits.flies:
            return walker.max_speed
        pace: cython.double = self.area_paces[self.surface.areas[walker.footing.polygon]]
        return walker.max_speed * pace

    def clearance(
        self, walker: Walker, x: cython.double, y: cython.double, barred: AreaMask
    ) -> cython.double:
        """The fraction of the straight way to a point that is free of walls."""
        if self.by_air and self.rays is not None:
            middle = walker.z + 0.5 * walker.height
            return min(self.rays.cast(walker.x, walker.y, middle, x, y, middle), 1.0)
        if self.surface is None:
            return 1.0
        if walker.footing.polygon < 0:
            return 0.0
        return self.surface.raycast(walker.footing.polygon, walker.x, walker.y, x, y, barred)

    def sees(
        self, walker: Walker, x: cython.double, y: cython.double, z: cython.double, barred: AreaMask
    ) -> cython.bint:
        """Whether going straight leads to a point, and not to the floor above or below it."""
        if self.by_air:
            return self.can_fly(walker.radius, walker.height, walker.x, walker.y, walker.z, x, y, z)
        if self.clearance(walker, x, y, barred) < 0.9999:
            return False
        if self.surface is None:
            return walker.traits.flies or fabs(z) < 2 * walker.height
        polygon: cython.int = self.surface.polygon
        above = z - self.surface.height(polygon, x, y)
        afloat: cython.bint = walker.traits.swims and above > 0 and z < self.surface.water[polygon]
        return afloat or fabs(above) < 0.5 * walker.height + 0.25

    def can_fly(
        self,
        radius: cython.double,
        height: cython.double,
        x: cython.double,
        y: cython.double,
        z: cython.double,
        to_x: cython.double,
        to_y: cython.double,
        to_z: cython.double,
    ) -> cython.bint:
        """Whether nothing lies between two places, for a body's middle or for either of its sides."""
        if self.rays is None:
            return False
        scale = radius / (sqrt((to_x - x) ** 2 + (to_y - y) ** 2) + 1e-9)
        up = 0.5 * height
        side: cython.int
        for side in range(-1, 2):
            east, north = side * (to_y - y) * scale, side * (x - to_x) * scale
            if self.rays.cast(x + east, y + north, z + up, to_x + east, to_y + north, to_z + up) <= 1:
                return False
        return True
