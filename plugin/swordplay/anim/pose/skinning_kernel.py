"""Turns a pose into the matrices that skin vertices, in a palette that belongs to whoever draws them."""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from swordplay.anim.compile.tables import prefetch_ahead
    from swordplay.anim.pose.soa_layout import Pack, Vectorised, part, span
    from swordplay.core.arrays import Floats3, Ints


def entry(bind: Pack, row: cython.Py_ssize_t, pose: Pack, column: cython.Py_ssize_t) -> cython.float:
    total: cython.float = (bind[row] * pose[column] + bind[4 + row] * pose[4 + column]) + (
        bind[8 + row] * pose[8 + column] + bind[12 + row] * pose[12 + column]
    )
    return total


def write_bone(columns: Pack, bind: Pack, pose: Pack) -> Vectorised:
    """The first three columns of `bind @ pose`."""
    at: cython.Py_ssize_t
    for at in range(4):
        columns[at] = entry(bind, at, pose, 0)
        columns[4 + at] = entry(bind, at, pose, 1)
        columns[8 + at] = entry(bind, at, pose, 2)
    return 0


class PaletteWriter:
    """A row of the palette has three texels for each bone, from `first_texel` on."""

    def __init__(self, nodes: Ints, binds: Floats3, first_texel: int) -> None:
        self.nodes = nodes  # (bones,) the node that each follows
        # (bones, 1, 16) into that node's space, column by column
        self.binds = np.ascontiguousarray(np.transpose(binds, (0, 2, 1))).reshape(-1, 1, 16)
        self.first_texel = first_texel

    def attach(self, palette: Floats3, row_of_slot: Ints) -> None:
        self.palette = palette  # (rows, texels, 4)
        self.row_of_slot = row_of_slot  # -1 for a slot that it does not draw

    def row_of(self, slot: cython.int) -> cython.int:
        return self.row_of_slot[slot] if 0 <= slot < self.row_of_slot.shape[0] else -1

    def write(self, poses: Floats3, source: cython.int, row: cython.int, following: cython.int) -> None:
        """Give a row, unless it is -1, the pose `poses[source]`. The row `following` will be next."""
        bone: cython.Py_ssize_t
        for bone in range(self.nodes.shape[0] if row >= 0 else 0):
            texel: cython.Py_ssize_t = self.first_texel + 3 * bone
            prefetch_ahead(part(self.palette, max(following, 0), texel), 0)
            write_bone(
                span(self.palette, row, texel),
                part(self.binds, bone, 0),
                part(poses, source, self.nodes[bone]),
            )
