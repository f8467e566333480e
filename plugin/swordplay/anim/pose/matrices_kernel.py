"""Each node's matrix in body space, from its own transform and its parent's matrix."""

import cython
import numpy as np

if not cython.compiled:
    from swordplay.anim.compile.tables import prefetch_ahead
    from swordplay.anim.pose.soa_layout import (
        LANE,
        LANES,
        NODE,
        PARENT,
        SCALE,
        SHIFT,
        Pack,
        Vectorised,
        W,
        X,
        Y,
        Z,
        part,
    )
    from swordplay.core.arrays import Floats2, Floats3, Ints2


def to_matrices(local: Pack, pose: Pack) -> Vectorised:
    """Fill `local` with a pack's 4 × 3 matrices, entry by entry."""
    lane: cython.Py_ssize_t
    half: cython.float = 0.5
    for lane in range(LANES):
        x, y, z, w = pose[X + lane], pose[Y + lane], pose[Z + lane], pose[W + lane]
        scale: cython.float = pose[SCALE + lane] / half
        local[0 * LANES + lane] = scale * (half - y * y - z * z)
        local[1 * LANES + lane] = scale * (x * y + z * w)
        local[2 * LANES + lane] = scale * (x * z - y * w)
        scale = pose[SCALE + Y + lane] / half
        local[3 * LANES + lane] = scale * (x * y - z * w)
        local[4 * LANES + lane] = scale * (half - x * x - z * z)
        local[5 * LANES + lane] = scale * (y * z + x * w)
        scale = pose[SCALE + Z + lane] / half
        local[6 * LANES + lane] = scale * (x * z + y * w)
        local[7 * LANES + lane] = scale * (y * z - x * w)
        local[8 * LANES + lane] = scale * (half - x * x - y * y)
        local[9 * LANES + lane] = pose[SHIFT + X + lane]
        local[10 * LANES + lane] = pose[SHIFT + Y + lane]
        local[11 * LANES + lane] = pose[SHIFT + Z + lane]
    return 0


def transformed(local: Pack, at: cython.Py_ssize_t, parent: Pack, column: cython.Py_ssize_t) -> cython.float:
    """One column of the local row that starts at `at`, turned and scaled by the parent."""
    entry: cython.float = (
        local[at] * parent[column]
        + local[at + LANES] * parent[4 + column]
        + local[at + 2 * LANES] * parent[8 + column]
    )
    return entry


def attach(matrix: Pack, local: Pack, lane: cython.Py_ssize_t, parent: Pack) -> Vectorised:
    """matrix = local @ parent"""
    column: cython.Py_ssize_t
    for column in range(4):
        matrix[column] = transformed(local, lane, parent, column)
        matrix[4 + column] = transformed(local, 3 * LANES + lane, parent, column)
        matrix[8 + column] = transformed(local, 6 * LANES + lane, parent, column)
        matrix[12 + column] = transformed(local, 9 * LANES + lane, parent, column) + parent[12 + column]
    return 0


class MatrixBuilder:
    def __init__(self, hierarchy: Ints2, fit: Floats2, rest: Floats3, essential_count: int) -> None:
        pack: cython.int
        self.hierarchy = hierarchy  # (nodes, 3) essential nodes first, parents before children
        self.essential_count = essential_count
        self.fit = np.array(fit, np.float32).reshape(1, 1, 16)  # the parent of every root
        self.locals = np.zeros((1, rest.shape[1], 12 * LANES), np.float32)  # relative to parents, by pack
        for pack in range(rest.shape[1]):  # nodes that never move keep these for good
            self.set_pack(pack, part(rest, 0, pack))

    def set_pack(self, pack: cython.int, pose: Pack) -> None:
        to_matrices(part(self.locals, 0, pack), pose)

    def build(
        self, matrices: Floats3, row: cython.int, following: cython.int, every_node: cython.bint
    ) -> None:
        """Fill `matrices[row]` (nodes, 16), and start to load the row `following`, which will be next."""
        index: cython.int
        for index in range(self.hierarchy.shape[0] if every_node else self.essential_count):
            parent: cython.int = self.hierarchy[index, PARENT]
            lane: cython.uint = self.hierarchy[index, LANE]
            prefetch_ahead(part(matrices, following, self.hierarchy[index, NODE]), 0)
            attach(
                part(matrices, row, self.hierarchy[index, NODE]),
                part(self.locals, 0, lane // LANES),
                lane % LANES,
                part(matrices, row, parent) if parent >= 0 else part(self.fit, 0, 0),
            )
