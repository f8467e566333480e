"""Turns poses into the matrices that skin vertices, and measures how far the vertices can then be."""

import cython

if not cython.compiled:
    from math import sqrt

    from swordplay.core.arrays import Floats, Floats2, Floats3, Ints


class PaletteWriter:
    def __init__(self, nodes: Ints, binds: Floats2, spheres: Floats2, middle: cython.float) -> None:
        self.nodes = nodes  # (bones,) the node that each bone follows
        self.binds = binds  # (bones, 16) from the vertices' space to that node's
        self.spheres = spheres  # (bones, 4) x, y, z and radius round each bone's vertices
        self.middle = middle  # metres above the feet: where reach is measured from

    def write(self, poses: Floats3, sources: Ints, rows: Ints, palette: Floats3, reaches: Floats) -> None:
        """Fill `palette[rows[i]]` from `poses[sources[i]]`, and raise `reaches[rows[i]]` to hold it."""
        index: cython.int
        bone: cython.int
        self.poses = poses  # (poses, nodes, 16) in body space
        self.palette = palette  # (rows, bones, 12) the first three columns of each bone's matrix
        for index in range(rows.shape[0]):
            row: cython.int = rows[index]
            farthest: cython.float = reaches[row]
            for bone in range(self.nodes.shape[0]):
                self.multiply(sources[index], row, bone)
            for bone in range(self.nodes.shape[0]):
                farthest = self.reach(row, bone, farthest)
            reaches[row] = farthest

    def multiply(self, source: cython.int, row: cython.int, bone: cython.int) -> None:
        axis: cython.int
        node: cython.int = self.nodes[bone]
        for axis in range(3):
            x: cython.float = self.poses[source, node, axis]
            y: cython.float = self.poses[source, node, 4 + axis]
            z: cython.float = self.poses[source, node, 8 + axis]
            w: cython.float = self.poses[source, node, 12 + axis]
            # Every read comes before the first write, so the compiler can do all four at once.
            a: cython.float = self.binds[bone, 0] * x + self.binds[bone, 1] * y + self.binds[bone, 2] * z
            b: cython.float = self.binds[bone, 4] * x + self.binds[bone, 5] * y + self.binds[bone, 6] * z
            c: cython.float = self.binds[bone, 8] * x + self.binds[bone, 9] * y + self.binds[bone, 10] * z
            d: cython.float = self.binds[bone, 12] * x + self.binds[bone, 13] * y + self.binds[bone, 14] * z
            self.palette[row, bone, 4 * axis] = a
            self.palette[row, bone, 4 * axis + 1] = b
            self.palette[row, bone, 4 * axis + 2] = c
            self.palette[row, bone, 4 * axis + 3] = d + w

    def reach(self, row: cython.int, bone: cython.int, known: cython.float) -> cython.float:
        """The larger of `known` and the distance to the far side of the bone's posed sphere.

        A skinned vertex is a blend of points in such spheres, so it is no farther than they are.
        """
        axis: cython.int
        if self.spheres[bone, 3] == 0:
            return known
        distance: cython.float = 0
        stretch: cython.float = 0
        for axis in range(3):
            x: cython.float = self.palette[row, bone, 4 * axis]
            y: cython.float = self.palette[row, bone, 4 * axis + 1]
            z: cython.float = self.palette[row, bone, 4 * axis + 2]
            centre: cython.float = self.palette[row, bone, 4 * axis + 3] - (self.middle if axis == 2 else 0)
            centre += self.spheres[bone, 0] * x + self.spheres[bone, 1] * y + self.spheres[bone, 2] * z
            distance += centre * centre
            stretch += x * x + y * y + z * z  # the Frobenius norm bounds any stretch, shear included
        return max(known, sqrt(distance) + self.spheres[bone, 3] * sqrt(stretch))
