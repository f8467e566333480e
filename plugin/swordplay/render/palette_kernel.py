"""Turns poses into the matrices that skin vertices, and measures how far the vertices can then be."""

import cython

if not cython.compiled:
    from math import sqrt

    from swordplay.anim.pose.soa_layout import Pack, part
    from swordplay.core.arrays import Floats, Floats2, Floats3, Ints

    def span(array: Floats3, first: int, second: int) -> Pack:
        return array[first, second:].reshape(-1)


def write_palette(
    poses: Floats3,  # (poses, nodes, 16) in body space
    rows: Ints,  # (poses,) the row that each goes to, or -1
    nodes: Ints,  # (bones,) the node that each bone follows
    binds: Floats3,  # (bones, 1, 16) into that node's space, column by column
    spheres: Floats3,  # (bones, 1, 4) x, y, z and radius round each bone's vertices
    middle: cython.float,  # metres above the feet: where reach is measured from
    palette: Floats3,  # (rows, texels, 4) out: three texels for each bone, the first columns of its matrix
    reaches: Floats,  # (rows,) metres; raised to hold the pose
) -> None:
    source: cython.Py_ssize_t
    bone: cython.Py_ssize_t
    for source in range(rows.shape[0]):
        row: cython.Py_ssize_t = rows[source]
        if row < 0:
            continue
        farthest: cython.float = reaches[row]
        for bone in range(nodes.shape[0]):
            multiply(span(palette, row, 3 * bone), part(binds, bone, 0), part(poses, source, nodes[bone]))
        for bone in range(nodes.shape[0]):
            farthest = reach(span(palette, row, 3 * bone), part(spheres, bone, 0), middle, farthest)
        reaches[row] = farthest


def multiply(columns: Pack, bind: Pack, pose: Pack) -> None:
    axis: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for axis in range(3):
        for at in range(4):
            columns[4 * axis + at] = (
                bind[at] * pose[axis]
                + bind[4 + at] * pose[4 + axis]
                + bind[8 + at] * pose[8 + axis]
                + bind[12 + at] * pose[12 + axis]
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


def gather(
    instances: Floats2, loadouts: Ints, loadout: cython.int, chosen: Floats2, box: Floats2
) -> cython.int:
    """Copy one loadout's instances to `chosen`, and count them. `box` is the low and high of their feet."""
    row: cython.Py_ssize_t
    column: cython.Py_ssize_t
    count: cython.int = 0
    for row in range(instances.shape[0]):
        if loadouts[row] != loadout:
            continue
        for column in range(instances.shape[1]):
            chosen[count, column] = instances[row, column]
        for column in range(3):
            value: cython.float = instances[row, column]
            box[0, column] = min(box[0, column], value) if count else value
            box[1, column] = max(box[1, column], value) if count else value
        count += 1
    return count
