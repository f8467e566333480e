"""Spreading out a heap of bodies that were put on one spot, which pushing apart would take very long to do.

Each is given a place of its own in a disc, as a sunflower's seeds are laid out (Vogel, 1979), and all get
there together. So a heap of any size has room after the same time, and needs no neighbours until then.
"""

import cython

if not cython.compiled:
    from math import cos, fabs, sin, sqrt

    from swordplay.core.arrays import Ints
    from swordplay.core.grid_kernel import Grid
    from swordplay.motion.collider_kernel import Collider
    from swordplay.motion.modes.move_kernel import shift
    from swordplay.motion.walker import DRIVEN, Walker, Walkers, walker_at

    MOST_COMPARED = 32

GOLDEN_ANGLE = cython.declare(cython.double, 2.399963)  # radians
SPACING = cython.declare(cython.double, 1.3)  # radii; seeds are at least 1.6 times this far apart
HEAP_REACH = cython.declare(cython.double, 2.0)  # metres
SCATTER_TIME = cython.declare(cython.double, 0.4)  # seconds
LONGEST_SCATTER = cython.declare(cython.double, 2.0)  # seconds, for one that is still in a heap after that


def fan_angle(index: cython.int) -> cython.double:
    """Radians. However many there are, the directions are spread evenly."""
    return GOLDEN_ANGLE * index


def overlaps_any(walkers: Walkers, found: Ints, count: cython.int, index: cython.int) -> cython.bint:
    """Whether one of the `count` bodies `found` is well inside any of those listed round it."""
    walker = walker_at(walkers, found[index])
    step: cython.int
    for step in range(-MOST_COMPARED // 2, MOST_COMPARED // 2):
        other = walker_at(walkers, found[(index + step + MOST_COMPARED * count) % count])
        squared = (other.x - walker.x) ** 2 + (other.y - walker.y) ** 2
        if other.slot != walker.slot and squared < (0.75 * (walker.radius + other.radius)) ** 2:
            return True
    return False


def break_up(walker: Walker, walkers: Walkers, grid: Grid, found: Ints, now: cython.double) -> None:
    """Send everybody in a walker's heap towards a place round it. `found` is room for their slots."""
    count: cython.int = grid.gather(walker.x, walker.y, HEAP_REACH, found)
    area: cython.double = 0.0  # the sum of the squared radii so far
    placed: cython.int = 0
    index: cython.int
    for index in range(count):
        other = walker_at(walkers, found[index])
        free: cython.bint = other.solid and other.mode != DRIVEN and other.nearby.scattered == 0
        if not free or fabs(other.z - walker.z) >= walker.height:
            continue
        if other.slot != walker.slot and not overlaps_any(walkers, found, count, index):
            continue  # it only stands beside the heap
        area, placed = area + other.radius**2, placed + 1
        angle: cython.double = fan_angle(placed)
        other.nearby.scatter_x = (walker.x + SPACING * sqrt(area) * cos(angle) - other.x) / SCATTER_TIME
        other.nearby.scatter_y = (walker.y + SPACING * sqrt(area) * sin(angle) - other.y) / SCATTER_TIME
        other.nearby.scattering = other.may_overlap = True
        other.nearby.scattered, other.nearby.look_at = 1e-9, now + SCATTER_TIME
        other.nearby.count = other.nearby.close = 0


def scatter(walker: Walker, collider: Collider, dt: cython.double) -> None:
    x, y = walker.x + walker.nearby.scatter_x * dt, walker.y + walker.nearby.scatter_y * dt
    shift(walker, collider, x - walker.x, y - walker.y)
    walker.nearby.scattered += dt
    walker.nearby.drift = 0.0  # which would make it look
    meets_wall: cython.bint = fabs(walker.x - x) + fabs(walker.y - y) > 1e-6
    if meets_wall or walker.nearby.scattered >= LONGEST_SCATTER:
        walker.nearby.scattering, walker.nearby.look_at = False, 0.0
