"""Turns poses into the matrices that skin vertices, and measures how far the vertices can then be."""

import cython

if not cython.compiled:
    from math import sqrt

    from swordplay.anim.pose.soa_layout import Pack, part
    from swordplay.core.arrays import Doubles2, Floats, Floats2, Floats3, Ints

    def span(array: Floats3, first: int, second: int) -> Pack:
        return array[first, second:].reshape(-1)

    def prefetch(address: Pack) -> None:
        """Only a hint to the processor."""


# The texels of a row, as skinning.glsl reads them. Each bone has three: the first columns of its matrix.
PLACE = cython.declare(cython.Py_ssize_t, 0)
FIRST_BONE = cython.declare(cython.Py_ssize_t, 2)


def write_palette(
    poses: Floats3,  # (poses, nodes, 16) in body space
    rows: Ints,  # (poses,) the row that each goes to, or -1
    nodes: Ints,  # (bones,) the node that each bone follows
    binds: Floats3,  # (bones, 1, 16) into that node's space, column by column
    palette: Floats3,  # (rows, texels, 4) out
) -> None:
    source: cython.Py_ssize_t
    bone: cython.Py_ssize_t
    for source in range(rows.shape[0]):
        row: cython.Py_ssize_t = rows[source]
        if row < 0:
            continue
        following: cython.Py_ssize_t = min(source + 1, rows.shape[0] - 1)
        for bone in range(nodes.shape[0]):
            bind: Pack = part(binds, bone, 0)
            pose: Pack = part(poses, source, nodes[bone])
            texel: cython.Py_ssize_t = FIRST_BONE + 3 * bone
            prefetch(
                part(poses, following, nodes[bone])
            )  # the poses of a large battle do not fit in the cache
            multiply(part(palette, row, texel), bind, pose, 0)
            multiply(part(palette, row, texel + 1), bind, pose, 1)
            multiply(part(palette, row, texel + 2), bind, pose, 2)


def measure_reaches(
    palette: Floats3,
    spheres: Floats3,  # (bones, 1, 4) x, y, z and radius round each bone's vertices
    middle: cython.float,  # metres above the feet: where reach is measured from
    reaches: Floats,  # (rows,) metres; raised to hold the pose
    first: cython.Py_ssize_t,
    step: cython.Py_ssize_t,
) -> None:
    """Measure every `step`th row, from `first`."""
    bone: cython.Py_ssize_t
    row: cython.Py_ssize_t = first
    while row < reaches.shape[0]:
        for bone in range(spheres.shape[0]):
            reaches[row] = reach(
                span(palette, row, FIRST_BONE + 3 * bone), part(spheres, bone, 0), middle, reaches[row]
            )
        row += step


def multiply(column: Pack, bind: Pack, pose: Pack, axis: cython.Py_ssize_t) -> None:
    """One column of `bind @ pose`. A loop over all three would be vectorised across the wrong axis."""
    at: cython.Py_ssize_t
    for at in range(4):
        column[at] = (bind[at] * pose[axis] + bind[4 + at] * pose[4 + axis]) + (
            bind[8 + at] * pose[8 + axis] + bind[12 + at] * pose[12 + axis]
        )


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


def write_places(places: Doubles2, slots: Ints, palette: Floats3, box: Floats2) -> None:
    """Give each row the x, y, z and heading of its slot, unless that is -1. `box` grows to hold them."""
    row: cython.Py_ssize_t
    axis: cython.Py_ssize_t
    for row in range(slots.shape[0]):
        if slots[row] < 0:
            continue
        for axis in range(4):
            palette[row, PLACE, axis] = places[slots[row], axis]
        for axis in range(3):
            box[0, axis] = min(box[0, axis], palette[row, PLACE, axis])
            box[1, axis] = max(box[1, axis], palette[row, PLACE, axis])
