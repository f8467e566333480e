"""Telling the faces of closed solids from open surfaces."""

import numpy as np

from swordplay.core.arrays import Bytes, Doubles, Doubles2, Ints2
from swordplay.nav.baking import columns
from swordplay.nav.baking.solids.miswound import is_closed, miswound_solids
from swordplay.nav.baking.solids.shell_kernel import Shells
from swordplay.nav.settings import BakeSettings

_MOST_HOLLOWS = 256


def triangle_roles(vertices: Doubles2, triangles: Ints2, settings: BakeSettings) -> tuple[Bytes, Doubles]:
    """Each triangle's role, and the height of the bottom of its solid."""
    shells = Shells(vertices, triangles)
    piece_of, boxes, volumes = np.asarray(shells.piece_of), shells.boxes, shells.volumes
    closed = is_closed(shells, settings.height)
    solids, hollows = np.flatnonzero(closed & (volumes > 1e-9)), np.flatnonzero(closed & (volumes < -1e-9))
    roles = np.full(len(boxes), columns.TWO_SIDED if settings.two_sided else columns.SURFACE, np.uint8)
    roles[solids] = columns.SHELL
    if settings.two_sided:
        roles[hollows] = columns.INSIDE_OUT_SHELL
    # A hollow within a solid is a cave. Any other is a room or a sky, and must not hollow what it holds.
    is_tall = boxes[:, 5] - boxes[:, 2] >= settings.height
    lows, highs = np.hsplit(boxes[solids[is_tall[solids]]], 2)
    hollows = hollows[is_tall[hollows]]
    for hollow in hollows[np.argsort(volumes[hollows], kind="stable")[:_MOST_HOLLOWS]]:
        around = (lows <= boxes[hollow, :3]) & (highs >= boxes[hollow, 3:])
        if around.all(axis=1).any():
            roles[hollow] = columns.SHELL
    roles, bottoms = roles.take(piece_of), np.where(roles >= columns.SHELL, boxes[:, 2], 0.0).take(piece_of)
    for faces, inward, bottom in miswound_solids(vertices, triangles, shells, settings.height):
        roles[faces], bottoms[faces] = np.where(inward, columns.INSIDE_OUT_SHELL, columns.SHELL), bottom
    return roles, bottoms
