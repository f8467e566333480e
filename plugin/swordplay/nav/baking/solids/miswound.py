"""Finding the solids whose faces are two-sided or point both ways, and telling them from rooms.

Winding says nothing of which side of such a shape is meant for walking, so its size and its
surroundings decide. A shape in doubt stays a room, which loses no ground.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from swordplay.core.arrays import Doubles, Doubles2, Ints2
from swordplay.nav.baking.solids.shell_kernel import Shells

Indices: TypeAlias = NDArray[Any]
Flags: TypeAlias = NDArray[np.bool_]

_FLUSH = 0.01  # metres: an opening this near a solid's lowest point is its missing base
_WIDEST = 10.0  # metres
_TOUCH = 0.1  # metres between a prop and the ground
_MOST_SHAPES = 1024
_MOST_ROUNDS = 32  # of joining pieces; a shape that needs more is left in parts, which do not close


def is_closed(shells: Shells) -> Flags:
    """For each piece."""
    return np.asarray(shells.open_up_to) <= np.asarray(shells.boxes)[:, 2] + _FLUSH


def miswound_solids(
    vertices: Doubles2, triangles: Ints2, shells: Shells, height: float
) -> Iterator[tuple[Indices, Flags, float]]:
    """The triangles of each prop with `height` inside, which of them face inward, and its lowest z."""
    piece_of, boxes = np.asarray(shells.piece_of), np.asarray(shells.boxes)
    grounds = None
    for faces, box in islice(_miswound_shapes(triangles, shells, height), _MOST_SHAPES):
        inward = _inward_faces(vertices[triangles[faces]])
        if inward is None:
            continue
        if grounds is None:
            grounds = _grounds(vertices[triangles], piece_of, len(boxes))
        others = np.ones(len(boxes), bool)
        others[piece_of[faces]] = False
        if _stands_on(grounds[others], box) and not _holds(box, boxes[others]):
            yield faces, inward, box[2]


def _miswound_shapes(triangles: Ints2, shells: Shells, height: float) -> Iterator[tuple[Indices, Doubles]]:
    """The triangles and the box of each small shape whose pieces share sides and are not all solids."""
    piece_of, boxes = np.asarray(shells.piece_of), np.asarray(shells.boxes)
    suspect = np.zeros(len(boxes), bool)
    suspect[piece_of[np.asarray(shells.irregular).view(bool)]] = True
    suspect &= _width(boxes) <= _WIDEST
    unsound = suspect & ~(is_closed(shells) & (np.asarray(shells.volumes) > 1e-9))
    if not unsound.any():
        return
    faces = np.flatnonzero(suspect[piece_of])
    shape_of = _shapes(np.asarray(shells.welded)[triangles[faces]], piece_of[faces])
    extents = _unions(boxes[piece_of[faces]], shape_of, len(boxes))
    shapes = np.unique(shape_of[unsound[piece_of[faces]]])
    tall = (extents[shapes, 5] - extents[shapes, 2] >= height) & (_width(extents[shapes]) <= _WIDEST)
    for shape in shapes[tall]:
        yield faces[shape_of == shape], extents[shape]


def _shapes(corners: Indices, pieces: Indices) -> Indices:
    """For each triangle, the first of the pieces that shared corners join to its own."""
    shape_of = pieces
    for _ in range(_MOST_ROUNDS):
        at_corner = np.full(corners.max() + 1, pieces.max())
        np.minimum.at(at_corner, corners.ravel(), shape_of.repeat(3))
        of_piece = np.arange(pieces.max() + 1, dtype=pieces.dtype)
        np.minimum.at(of_piece, pieces, at_corner[corners].min(axis=1))
        if np.array_equal(of_piece[pieces], shape_of):
            break
        shape_of = of_piece[pieces]
    return shape_of


def _inward_faces(faces: NDArray[np.float64]) -> Flags | None:
    """Those that face the shape's centre. None unless turning them makes a solid whose top was up."""
    normals = _normals(faces)
    inward: Flags = ((faces[:, 0] - faces.mean(axis=(0, 1))) * normals).sum(axis=1) < 0
    lid = np.maximum(np.where(inward, -normals[:, 2], normals[:, 2]), 0)
    if 3 * lid[~inward].sum() <= lid.sum():  # half of a two-sided top faces up
        return None
    corners = np.where(inward[:, None, None], faces[:, ::-1], faces).reshape(-1, 3)
    turned = Shells(np.ascontiguousarray(corners), np.arange(len(corners), dtype=np.int32).reshape(-1, 3))
    sealed = np.max(turned.open_up_to) <= corners[:, 2].min() + _FLUSH
    return inward if sealed and np.sum(turned.volumes) > 1e-9 else None


def _grounds(faces: NDArray[np.float64], piece_of: Indices, pieces: int) -> Doubles2:
    """The box round each piece's upward faces."""
    upward = _normals(faces)[:, 2] > 1e-9
    a, b, c = faces[upward].transpose(1, 0, 2)
    boxes = np.hstack([np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)])
    return _unions(boxes, piece_of[upward], pieces)


def _stands_on(grounds: Doubles2, box: Doubles) -> bool:
    """Whether the ground that meets the lower half of `box` spreads well past it."""
    reach = np.array([box[3], box[4], (box[2] + box[5]) / 2]) + _TOUCH
    met = grounds[((grounds[:, :3] <= reach) & (grounds[:, 3:] >= box[:3] - _TOUCH)).all(axis=1)]
    if not len(met):
        return False
    spread = met[:, 3:5].max(axis=0) - met[:, :2].min(axis=0)
    return bool(spread.prod() >= 2 * (box[3:5] - box[:2]).prod())


def _holds(box: Doubles, others: Doubles2) -> bool:
    """A tile of the floor beneath `box` does not count."""
    within = ((others[:, :3] >= box[:3] - _FLUSH) & (others[:, 3:] <= box[3:] + _FLUSH)).all(axis=1)
    return bool((others[within, 5] > box[2] + _FLUSH).any())


def _unions(boxes: Doubles2, owners: Indices, count: int) -> Doubles2:
    unions = np.repeat([[np.inf], [-np.inf]], 3, axis=0).repeat(count, axis=1)
    for axis in range(3):
        np.minimum.at(unions[axis], owners, boxes[:, axis])
        np.maximum.at(unions[axis + 3], owners, boxes[:, axis + 3])
    return unions.T


def _normals(faces: NDArray[np.float64]) -> Doubles2:
    return np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])


def _width(boxes: Doubles2) -> Doubles:
    return np.maximum(boxes[:, 3] - boxes[:, 0], boxes[:, 4] - boxes[:, 1])
