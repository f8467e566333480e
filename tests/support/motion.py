"""Bodies that only move, and small levels for them to move in."""

import math
from random import Random

import numpy as np

from swordplay.core.bodies import Bodies
from swordplay.core.clock_kernel import Clock
from swordplay.motion.settings import MotionSettings
from swordplay.motion.system import MotionSystem
from swordplay.nav.api import bake
from swordplay.nav.sources.areas import BUILT_IN_AREAS
from swordplay.nav.sources.geometry import Geometry

TICK = 1 / 60


class Yard:
    """The movement system alone. Each event's `fighter` is its Mover."""

    def __init__(self, mesh=None, **settings):
        self.mesh, self.bodies, self.clock, self.events = mesh, Bodies(), Clock(), []
        self.motion = MotionSystem(self.bodies, self.clock, self.events.append, MotionSettings(**settings))

    @property
    def searches(self):
        return self.motion.searches

    def add(self, x, y, z=0.0, *, heading=0.0, radius=0.4, height=1.8, speed=4.0, **abilities):
        slot = self.bodies.add(None, (x, y, z), heading, radius, height)
        mover = self.motion.add(slot, self.mesh, max_speed=speed, **abilities)
        self.bodies.owners[slot] = mover
        return mover

    def remove(self, mover):
        self.motion.remove(mover)
        self.bodies.remove(mover.slot)

    def tick(self, dt=TICK):
        self.motion.advance(dt)
        self.clock.advance_to(self.clock.now + dt)

    def ticks(self, seconds, dt=TICK):
        """Yields after each tick."""
        for _ in range(round(seconds / dt)):
            self.tick(dt)
            yield self.clock.now

    def run(self, seconds, dt=TICK):
        for _ in self.ticks(seconds, dt):
            pass

    def finish(self, *movers, limit=60.0):
        """Run until their trips are over."""
        for _ in self.ticks(limit):
            if not any(mover.travelling for mover in movers):
                return
        raise AssertionError(f"still travelling after {limit} s, at {[self.at(m) for m in movers[:5]]}")

    def at(self, mover):
        return self.bodies.point(mover.slot)

    def heading(self, mover):
        return float(self.bodies.heading[mover.slot])

    def velocity(self, mover):
        return self.bodies.velocity[mover.slot].copy()

    def speed(self, mover):
        return math.hypot(*self.velocity(mover))

    def gap(self, mover, other):
        return self.bodies.gap(mover.slot, other.slot)

    def on_mesh(self, mover):
        return self.mesh.nearest_point(self.at(mover), within=1e-3) is not None

    def kinds(self):
        return [event.kind for event in self.events]

    def of_kind(self, kind):
        return [event for event in self.events if event.kind == kind]


def brawl(mesh, seed, orders=400):
    """Random orders, spawns, removals and step lengths. Returns where everybody ended."""
    rng, yard = Random(seed), Yard(mesh, smooth=seed % 2 == 1)

    def anywhere():
        return rng.uniform(-14, 14), rng.uniform(-14, 14), rng.choice([0, 0, 3, 20])

    def spawn():
        return yard.add(*anywhere(), radius=rng.uniform(0.1, 1), flies=rng.random() < 0.1)

    movers = [spawn() for _ in range(12)]
    for _ in range(orders):
        mover, other = rng.sample(movers, 2)
        match rng.randrange(9):
            case 0 | 1:
                mover.go_to(anywhere(), tolerance=rng.choice([0, 2]))
            case 2:
                mover.chase(other.slot, rng.random(), rng.choice([None, rng.uniform(-180, 180)]))
            case 3:
                mover.move(rng.uniform(-1, 1), rng.uniform(-1, 1))
            case 4:
                mover.teleport(rng.choice([anywhere(), yard.at(other)]))
            case 5:
                mover.max_speed = rng.choice([0, 1e-9, 4, 4, 1000])
            case 6:
                yard.bodies.move_locked[mover.slot] ^= 1
            case 7:
                movers.append(spawn())
            case 8 if len(movers) > 3:
                yard.remove(movers.pop(movers.index(mover)))
        yard.run(0.05, rng.choice([0.05, 1 / 60, 1 / 240]))
        assert np.isfinite(yard.bodies.velocity).all()
        assert np.isfinite(yard.bodies.heading).all()
        assert (
            mover not in movers
            or mover.walker.traits.flies
            or mover.status == "crossing"
            or yard.on_mesh(mover)
        )
    return [yard.at(mover) for mover in movers]


def closest_gap(bodies):
    """The least distance between the sides of any two living bodies."""
    alive = bodies.alive.astype(bool)
    places, radii = bodies.position[alive, :2] @ (1, 1j), bodies.radius[alive]
    gaps = np.abs(places[:, None] - places) - radii[:, None] - radii
    np.fill_diagonal(gaps, np.inf)
    return gaps.min()


_CORNERS = np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)])
_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
_TRIANGLES = np.array([t for a, b, c, d in _FACES for t in ((a, b, c), (a, c, d))])


def box(west, south, east, north, low=0.0, high=3.0):
    return (west, south, low), (east, north, high)


def floor(west, south, east, north, level=0.0):
    return box(west, south, east, north, level - 0.2, level)


def baked(*boxes, water=None, **settings):
    """`water` is a box that it fills."""
    vertices, triangles = level_of(*boxes, *[water] * bool(water))
    if water:
        triangles = np.vstack([triangles[: -len(_TRIANGLES)], triangles[-2:]])  # only its top
    areas = np.zeros(len(triangles), np.uint8)
    areas[len(boxes) * len(_TRIANGLES) :] = BUILT_IN_AREAS.index("water")
    geometry = Geometry(vertices, triangles.astype(np.int32), areas, np.zeros(len(areas), np.int32))
    return bake(geometry, radius=0.4, height=1.8, climb=0.4, cell=0.2, workers=1, **settings)


def level_of(*boxes):
    """Vertices and triangles."""
    vertices = [np.where(_CORNERS, high, low) for low, high in boxes]
    triangles = [_TRIANGLES + 8 * index for index in range(len(boxes))]
    return np.vstack(vertices).astype(float), np.vstack(triangles)
