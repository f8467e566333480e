"""The three modes in which a body holds itself up: on the navmesh, swimming over it, and flying."""

import cython

if not cython.compiled:
    from math import fabs, sqrt

    from swordplay.motion.collider_kernel import Collider
    from swordplay.motion.walker import AIR, NAVMESH, WATER, Walker

AFLOAT = cython.declare(cython.double, 0.7)  # of a swimmer's height that is under water at the surface


def place(
    walker: Walker,
    collider: Collider,
    x: cython.double,
    y: cython.double,
    z: cython.double,
    reach: cython.double,
) -> cython.bint:
    """Stand on the ground nearest a point. With none in reach it waits there, unable to walk."""
    walker.x, walker.y, walker.z, walker.footing.ground, walker.footing.polygon = x, y, z, 0.0, -1
    walker.may_overlap, walker.nearby.look_at = True, 0.0
    walker.nearby.scattering, walker.nearby.scattered = False, 0.0
    if collider.surface is not None:
        walker.footing.polygon = collider.surface.locate(x, y, z, reach, reach, collider.barred)
        walker.footing.ground = z if walker.footing.polygon < 0 else collider.surface.z
        if walker.footing.polygon >= 0:
            walker.x, walker.y = collider.surface.x, collider.surface.y
    settle(walker, collider, 0.0)
    return collider.surface is None or walker.footing.polygon >= 0


def slide(walker: Walker, collider: Collider, east: cython.double, north: cython.double) -> None:
    """Move as far as walls allow, sliding along them."""
    if collider.by_air:
        if not glide(walker, collider, east, north):
            glide(walker, collider, east, 0.0)
            glide(walker, collider, 0.0, north)
    elif collider.surface is None:
        walker.x += east
        walker.y += north
    elif walker.footing.polygon >= 0:
        walker.footing.polygon = collider.surface.slide(
            walker.footing.polygon, walker.x, walker.y, walker.x + east, walker.y + north, collider.barred
        )
        walker.x, walker.y, walker.footing.ground = collider.surface.x, collider.surface.y, collider.surface.z


def glide(walker: Walker, collider: Collider, east: cython.double, north: cython.double) -> cython.bint:
    """Move a flier, unless that would bring its side against the level."""
    scale = 1.0 + 0.9 * walker.radius / (sqrt(east * east + north * north) + 1e-12)
    if collider.clearance(walker, walker.x + east * scale, walker.y + north * scale, 0) < 1:
        return False
    walker.x += east
    walker.y += north
    return True


def fly(walker: Walker, collider: Collider, dt: cython.double) -> None:
    """Rise or sink between the floor and the roof."""
    x, y, climb = walker.x, walker.y, walker.wanted.z * dt
    if collider.by_air and collider.rays is not None:
        middle, reach = walker.z + 0.5 * walker.height, 0.5 * walker.height + fabs(climb)
        below = collider.rays.cast(x, y, middle, x, y, middle - reach)
        walker.footing.ground = middle - below * reach if below <= 1 else collider.bottom
        if climb > 0 and collider.rays.cast(x, y, middle, x, y, middle + reach) <= 1:
            climb = 0.0
    walker.z = max(walker.z + climb, walker.footing.ground)


def float_level(walker: Walker, water: cython.double) -> cython.double:
    """The height of a swimmer's feet when it floats in water whose surface is at `water`."""
    return water - AFLOAT * walker.height


def settle(walker: Walker, collider: Collider, dt: cython.double) -> None:
    """Find its height, and so which of the three modes it is in."""
    water = -1e9
    if collider.surface is not None and walker.footing.polygon >= 0:
        water = collider.surface.water[walker.footing.polygon]
    walker.footing.float_level = float_level(walker, water)
    if walker.traits.flies:
        fly(walker, collider, dt)
        walker.mode = AIR
    elif walker.traits.swims and walker.footing.float_level > walker.footing.ground:
        walker.z = min(
            max(walker.z + walker.wanted.z * dt, walker.footing.ground), walker.footing.float_level
        )
        walker.mode = WATER
    else:
        walker.z, walker.mode = walker.footing.ground, NAVMESH
    walker.footing.submerged = min(max((water - walker.z) / walker.height, 0.0), 1.0)
