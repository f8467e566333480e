"""Finding the solids whose faces are two-sided or point both ways, and telling them from rooms.

Winding says nothing of which side of such a shape is meant for walking, so its size and its
surroundings decide. A shape in doubt stays a room, which loses no ground.
"""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from swordplay.core.arrays import Doubles, Doubles2, Doubles3, Ints2
from swordplay.nav.baking.solids.shell_kernel import Shells

Indices: TypeAlias = NDArray[Any]
Flags: TypeAlias = NDArray[np.bool_]

_FLUSH = 0.01  # metres: an opening this near a solid's lowest point is its missing base
_WIDEST = 10.0  # metres
_TOUCH = 0.1  # metres between a prop and the ground
_BATCH = 32  # shapes compared with their neighbours at one time
_MOST_SHAPES = 10_000
_WIDEST_SUNK = 25.0  # metres


def is_closed(shells: Shells, height: float) -> Flags:
    """For each piece. Its base may be missing, and a prop's may be uneven if no body could get under it."""
    boxes = shells.boxes
    is_prop = (_width(boxes) <= _WIDEST_SUNK) & (boxes[:, 5] - boxes[:, 2] >= height)
    return np.asarray(shells.open_up_to <= boxes[:, 2] + np.where(is_prop, height / 2, _FLUSH))


def miswound_solids(
    vertices: Doubles2, triangles: Ints2, shells: Shells, height: float
) -> Iterator[tuple[Indices, Flags, float]]:
    """The triangles of each prop with `height` inside, which of them face inward, and its lowest z."""
    piece_of, boxes = np.asarray(shells.piece_of), shells.boxes
    shape_of, extents = _suspect_shapes(shells, height)
    if not len(extents):
        return
    faces = np.flatnonzero((shape_of >= 0).take(piece_of))
    owners = shape_of[piece_of[faces]]
    inward, solid = _turned_outward(vertices.take(triangles.take(faces, axis=0), axis=0), owners, extents)
    if not solid.any():
        return
    # The suspect shapes come first among the things in the level, and then each other piece.
    others = shape_of < 0
    thing_of = np.where(others, len(extents) + others.cumsum() - 1, shape_of)
    things = np.concatenate([extents, boxes[others]])
    shapes = np.flatnonzero(solid)[:_MOST_SHAPES]
    shapes = shapes[~_hold_something(shapes, things)]
    grounds = _Boxes(_grounds(vertices, triangles, thing_of[piece_of], len(things)))
    members = np.split(np.argsort(owners, kind="stable"), np.bincount(owners).cumsum())
    for shape in shapes:
        box, own = extents[shape], members[shape]
        if _stands_on(grounds.wide, box) or _stands_on(grounds.near(box, shape), box):
            yield faces[own], inward[own], box[2]


class _Boxes:
    """Boxes sorted from west to east, so that a forest is not searched for each tree."""

    def __init__(self, boxes: Doubles2) -> None:
        west = np.where(_width(boxes) <= _WIDEST, boxes[:, 0], -np.inf)  # wide ones may reach anywhere
        self._order = np.argsort(west)
        self._west, self._boxes = west[self._order], boxes[self._order]
        self._south, self._north = self._boxes[:, 1].copy(), self._boxes[:, 4].copy()
        self._wide = np.flatnonzero(self._west == -np.inf)
        self.wide = self._boxes[self._wide]

    def near(self, box: Doubles, shape: int) -> Doubles2:
        """All that may touch `box`, apart from that of `shape`."""
        first, last = self._west.searchsorted([box[0] - _WIDEST - _TOUCH, box[3] + _TOUCH])
        level = (self._south[first:last] <= box[4] + _TOUCH) & (self._north[first:last] >= box[1] - _TOUCH)
        rows = np.concatenate([self._wide, first + np.flatnonzero(level)])
        return np.asarray(self._boxes[rows[self._order[rows] != shape]])


def _suspect_shapes(shells: Shells, height: float) -> tuple[Indices, Doubles2]:
    """Each piece's shape or -1, and the boxes of those small, tall shapes that are not plainly solid."""
    boxes = shells.boxes
    sound = is_closed(shells, height) & (shells.volumes > 1e-9)
    slab = sound & (boxes[:, 5] - boxes[:, 2] < height / 2)  # such as a tile of the floor
    shape_of = shells.shapes(((_width(boxes) <= _WIDEST) & ~slab).view(np.uint8))
    suspects, members = np.unique(shape_of[~sound & (shape_of >= 0)]), shape_of >= 0
    extents = _unions(boxes[members], shape_of[members], len(boxes))[suspects]
    kept = (extents[:, 5] - extents[:, 2] >= height) & (_width(extents) <= _WIDEST)
    numbers = np.full(len(boxes) + 1, -1)
    numbers[suspects[kept]] = np.arange(kept.sum())
    return numbers[shape_of], extents[kept]


def _turned_outward(faces: Doubles3, owners: Indices, extents: Doubles2) -> tuple[Flags, Flags]:
    """The faces that point at their shape's centre, and the shapes that turning those makes solid, top up."""

    def sums(values: Any) -> Doubles:
        return np.asarray(np.bincount(owners, values, len(extents)), np.float64)

    normals, middles = _normals(faces), faces[:, 0] + faces[:, 1] + faces[:, 2]
    centres = np.column_stack([sums(middles[:, axis]) for axis in range(3)]) / (3 * sums(None)[:, None])
    inward: Flags = np.einsum("ij,ij->i", faces[:, 0] - centres[owners], normals) < 0
    lid = np.maximum(np.where(inward, -normals[:, 2], normals[:, 2]), 0)
    corners = np.arange(3 * len(faces), dtype=np.int32).reshape(-1, 3)
    corners[inward] = corners[inward, ::-1]
    turned = Shells(faces.reshape(-1, 3), corners)
    shape_of = np.empty(len(turned.volumes), np.intp)  # each piece
    shape_of[turned.piece_of] = owners
    leaks = np.bincount(shape_of, turned.open_up_to > extents[shape_of, 2] + _FLUSH, len(extents))
    volumes = np.bincount(shape_of, turned.volumes, len(extents))
    top_is_up = 3 * sums(lid * ~inward) > sums(lid)  # half of a two-sided top faces up
    return inward, top_is_up & (leaks == 0) & (volumes > 1e-9)


def _grounds(vertices: Doubles2, triangles: Ints2, owners: Indices, count: int) -> Doubles2:
    """The box round each owner's upward faces."""
    a, b, c = (vertices.take(triangles[:, corner], axis=0) for corner in range(3))
    upward = (b[:, 0] - a[:, 0]) * (c[:, 1] - a[:, 1]) - (b[:, 1] - a[:, 1]) * (c[:, 0] - a[:, 0]) > 1e-9
    boxes = np.hstack([np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)])
    return _unions(boxes.compress(upward, axis=0), owners[upward], count)


def _stands_on(grounds: Doubles2, box: Doubles) -> bool:
    """Whether the ground that meets the lower half of `box` spreads well past it."""
    reach = np.array([box[3], box[4], (box[2] + box[5]) / 2]) + _TOUCH
    met = grounds[((grounds[:, :3] <= reach) & (grounds[:, 3:] >= box[:3] - _TOUCH)).all(axis=1)]
    if not len(met):
        return False
    spread = met[:, 3:5].max(axis=0) - met[:, :2].min(axis=0)
    return bool(spread.prod() >= 2 * (box[3:5] - box[:2]).prod())


def _hold_something(shapes: Indices, things: Doubles2) -> Flags:
    """Whether another thing lies wholly inside each. A tile of the floor beneath it does not count."""
    order, holds = np.argsort(things[:, 0]), np.zeros(len(things), bool)
    west, south = things[order, 0], things[order, 1]
    for batch in np.array_split(shapes, len(shapes) // _BATCH + 1):
        first = west.searchsorted(things[batch, 0] - _FLUSH)
        counts = west.searchsorted(things[batch, 3] + _FLUSH) - first
        rows = np.arange(counts.sum()) + (first - counts.cumsum() + counts).repeat(counts)
        near = np.abs(south[rows] - things[batch, 1].repeat(counts)) <= _WIDEST
        shape, other = batch.repeat(counts)[near], order[rows[near]]
        outer, inner = things[shape], things[other]
        within = ((inner[:, :3] >= outer[:, :3] - _FLUSH) & (inner[:, 3:] <= outer[:, 3:] + _FLUSH)).all(
            axis=1
        )
        holds[shape[within & (shape != other) & (inner[:, 5] > outer[:, 2] + _FLUSH)]] = True
    return np.asarray(holds[shapes])


def _unions(boxes: Doubles2, owners: Indices, count: int) -> Doubles2:
    unions = np.repeat([[np.inf], [-np.inf]], 3, axis=0).repeat(count, axis=1)
    for axis in range(3):
        np.minimum.at(unions[axis], owners, boxes[:, axis])
        np.maximum.at(unions[axis + 3], owners, boxes[:, axis + 3])
    return unions.T


def _normals(faces: Doubles3) -> Doubles2:
    return np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])


def _width(boxes: Doubles2) -> Doubles:
    return np.maximum(boxes[:, 3] - boxes[:, 0], boxes[:, 4] - boxes[:, 1])
