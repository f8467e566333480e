"""Finding the solids whose faces are two-sided or point both ways, and telling them from rooms.

Winding says nothing of which side of such a shape is meant for walking, so its size and its
surroundings decide. A shape in doubt stays a room, which loses no ground.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from swordplay.core.arrays import Doubles, Doubles2, Ints2
from swordplay.nav.baking.solids.outward_kernel import turn_outward
from swordplay.nav.baking.solids.shell_kernel import Shells
from swordplay.nav.baking.solids.surroundings_kernel import Surroundings
from swordplay.nav.baking.solids.tall_pieces import TallPieces

Indices: TypeAlias = NDArray[Any]
Flags: TypeAlias = NDArray[np.bool_]

_FLUSH = 0.01  # metres: an opening this near a solid's lowest point is its missing base
_WIDEST = 10.0  # metres
_MOST_SHAPES = 10_000
_WIDEST_SUNK = 25.0  # metres


def is_closed(shells: Shells, height: float) -> Flags:
    """For each piece. Its base may be missing, and a prop's may be uneven if no body could get under it."""
    boxes = shells.boxes
    is_prop = (_width(boxes) <= _WIDEST_SUNK) & (boxes[:, 5] - boxes[:, 2] >= height)
    return np.asarray(shells.open_up_to <= boxes[:, 2] + np.where(is_prop, height / 2, _FLUSH))


class Props(NamedTuple):
    """Each array has a row for each face of a prop."""

    rows: Indices  # in `TallPieces.faces`
    owners: Indices  # its prop
    inward: Flags
    bottoms: Doubles  # the lowest z of its prop


def miswound_solids(level: TallPieces, height: float) -> Props | None:
    """The props with `height` inside, if there may be any."""
    shape_of, extents = _suspect_shapes(level.shells, height)
    if not len(extents):
        return None
    owners = shape_of.take(level.piece_of)
    rows = np.flatnonzero(owners >= 0)
    owners = owners.take(rows)
    inward, solid = _turned_outward(level.vertices, level.corners.take(rows, axis=0), owners, extents)
    if not solid.any():
        return None
    surroundings, is_prop = _surroundings(level, shape_of), np.zeros(len(extents), bool)
    for shape in np.flatnonzero(solid)[:_MOST_SHAPES].tolist():
        is_prop[shape] = surroundings.is_prop(shape)
    kept = is_prop.take(owners)
    return Props(rows[kept], owners[kept], inward[kept], extents[:, 2].take(owners[kept]))


def _suspect_shapes(shells: Shells, height: float) -> tuple[Indices, Doubles2]:
    """Each piece's shape or -1, and the boxes of those small, tall shapes that are not plainly solid."""
    boxes = shells.boxes
    sound = is_closed(shells, height) & (shells.volumes > 1e-9)
    slab = sound & (boxes[:, 5] - boxes[:, 2] < height / 2)  # such as a tile of the floor
    shape_of = shells.shapes(((_width(boxes) <= _WIDEST) & ~slab).view(np.uint8))
    members = shape_of >= 0
    suspects = np.flatnonzero(np.bincount(shape_of[members & ~sound]))
    if not len(suspects):
        return shape_of, boxes[:0]
    extents = _unions(boxes[members], shape_of[members], len(boxes))[suspects]
    kept = (extents[:, 5] - extents[:, 2] >= height) & (_width(extents) <= _WIDEST)
    numbers = np.full(len(boxes) + 1, -1, np.int32)
    numbers[suspects[kept]] = np.arange(kept.sum())
    return numbers[shape_of], extents[kept]


def _turned_outward(
    vertices: Doubles2, corners: Ints2, owners: Indices, extents: Doubles2
) -> tuple[Flags, Flags]:
    """The faces that point at their shape's centre, and the shapes that turning those makes solid, top up."""
    inward, top_is_up = turn_outward(vertices, corners, owners, len(extents))
    if not top_is_up.any():
        return inward, top_is_up
    turned = Shells(vertices, corners)
    shape_of = np.empty(len(turned.volumes), np.intp)  # each piece
    shape_of[turned.piece_of] = owners
    leaks = np.bincount(shape_of, turned.open_up_to > extents[shape_of, 2] + _FLUSH, len(extents))
    volumes = np.bincount(shape_of, turned.volumes, len(extents))
    return inward, top_is_up & (leaks == 0) & (volumes > 1e-9)


def _surroundings(level: TallPieces, shape_of: Indices) -> Surroundings:
    """The suspect shapes come first among the things, then each other piece, and then each low group."""
    others = shape_of < 0
    tall_things = np.where(others, shape_of.max() + others.cumsum(), shape_of).astype(np.int32)
    thing_of = level.low_groups()
    thing_of[thing_of >= 0] += tall_things.max() + 1
    thing_of[level.faces] = tall_things.take(level.piece_of)
    return Surroundings(level.vertices, level.triangles, thing_of, thing_of.max() + 1, _WIDEST)


def _unions(boxes: Doubles2, owners: Indices, count: int) -> Doubles2:
    unions = np.repeat([[np.inf], [-np.inf]], 3, axis=0).repeat(count, axis=1)
    for axis in range(3):
        np.minimum.at(unions[axis], owners, boxes[:, axis])
        np.maximum.at(unions[axis + 3], owners, boxes[:, axis + 3])
    return unions.T


def _width(boxes: Doubles2) -> Doubles:
    return np.maximum(boxes[:, 3] - boxes[:, 0], boxes[:, 4] - boxes[:, 1])
