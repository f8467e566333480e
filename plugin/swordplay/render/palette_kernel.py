"""Places the figures in a palette, and measures how far their skinned vertices can reach."""

from __future__ import annotations

import cython

if not cython.compiled:
    from math import inf, sqrt

    from swordplay.anim.compile.tables import prefetch, prefetch_ahead
    from swordplay.anim.pose.soa_layout import Pack, part, span
    from swordplay.core.arrays import Doubles2, Floats, Floats3, Ints
    from swordplay.core.checks import Point


# The texels of a row, as skinning.glsl reads them. Each bone has three: the first columns of its matrix.
PLACE = cython.declare(cython.Py_ssize_t, 0)
FIRST_BONE = cython.declare(cython.Py_ssize_t, 2)
ROWS_AHEAD = cython.declare(cython.Py_ssize_t, 16)  # whose places are being loaded into the cache


def measure_reaches(
    palette: Floats3,
    spheres: Floats3,  # (bones, 1, 4) x, y, z and radius round each bone's vertices
    middle: cython.float,  # metres above the feet: where reach is measured from
    radii: Floats,  # (rows,) metres, of each one's bounds
    first: cython.Py_ssize_t,
    step: cython.Py_ssize_t,
) -> list[tuple[int, float]]:
    """Measure every `step`th row, from `first`. Returns each that reaches beyond its radius, and how far."""
    outgrown = []
    bone: cython.Py_ssize_t
    row: cython.Py_ssize_t = first
    while row < radii.shape[0]:
        prefetch(part(palette, min(row + step, radii.shape[0] - 1), 0), 4 * palette.shape[1])
        far: cython.float = 0
        for bone in range(spheres.shape[0]):
            far = reach(span(palette, row, FIRST_BONE + 3 * bone), part(spheres, bone, 0), middle, far)
        if far > radii[row]:
            outgrown.append((row, float(far)))
        row += step
    return outgrown


def reach(columns: Pack, sphere: Pack, middle: cython.float, known: cython.float) -> cython.float:
    """The larger of `known` and the distance to the far side of a bone's posed sphere.

    A skinned vertex is a blend of points in such spheres, so it is no farther than they are.
    """
    axis: cython.Py_ssize_t
    if sphere[3] == 0:
        return known
    distance: cython.float = 0
    stretch: cython.float = 0
    for axis in range(3):
        x: cython.float = columns[4 * axis]
        y: cython.float = columns[4 * axis + 1]
        z: cython.float = columns[4 * axis + 2]
        centre: cython.float = columns[4 * axis + 3] - (middle if axis == 2 else 0)
        centre += sphere[0] * x + sphere[1] * y + sphere[2] * z
        distance += centre * centre
        stretch += x * x + y * y + z * z  # the Frobenius norm bounds any stretch, shear included
    return max(known, sqrt(distance) + sphere[3] * sqrt(stretch))


def write_places(
    places: Doubles2, slots: Ints, palette: Floats3, radii: Floats
) -> tuple[Point, Point, float]:
    """Give each row the x, y, z and heading of its slot, unless that is -1.

    Returns the low and the high corner of a box round their feet, and the largest of `radii`.
    """
    row: cython.Py_ssize_t
    axis: cython.Py_ssize_t
    west, south, bottom, east, north, top = inf, inf, inf, -inf, -inf, -inf
    largest: cython.float = 0
    for row in range(slots.shape[0]):
        if slots[row] < 0:
            continue
        prefetch_ahead(part(palette, row, PLACE), ROWS_AHEAD * 4 * palette.shape[1])
        for axis in range(4):
            palette[row, PLACE, axis] = places[slots[row], axis]
        x, y, z = places[slots[row], 0], places[slots[row], 1], places[slots[row], 2]
        west, south, bottom = min(west, x), min(south, y), min(bottom, z)
        east, north, top = max(east, x), max(north, y), max(top, z)
        largest = max(largest, radii[row])
    return (west, south, bottom), (east, north, top), float(largest)
