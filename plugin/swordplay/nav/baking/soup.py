"""Triangles made ready for the voxel kernel: each has its role, and each tile has its list."""

from collections.abc import Iterable
from functools import cached_property
from hashlib import blake2b
from typing import TypeAlias

import numpy as np

from swordplay.core.arrays import Bytes, Doubles, Doubles2, Ints, Ints2, grown
from swordplay.nav.baking import layout
from swordplay.nav.baking.grid import Grid
from swordplay.nav.baking.props import careless_props, is_closed
from swordplay.nav.baking.shapes import Prism
from swordplay.nav.baking.shell_kernel import Shells
from swordplay.nav.geometry import Geometry
from swordplay.nav.settings import BakeSettings

Key: TypeAlias = tuple[int, int]  # a tile's x and y

_MOST_HOLLOWS = 256


class Soup:
    def __init__(
        self, vertices: Doubles2, triangles: Ints2, areas: Bytes, roles: Bytes, bottoms: Doubles, grid: Grid
    ) -> None:
        self.arrays = vertices, triangles, areas, roles, bottoms
        self.by_tile: dict[Key, Ints] = grid.sort_into_tiles(vertices, triangles)

    @cached_property
    def fingerprints(self) -> dict[Key, bytes]:
        """Two soups bake the same tile where these are equal."""
        vertices, triangles, areas, roles, bottoms = self.arrays
        rows = np.column_stack([vertices[triangles].reshape(-1, 9), areas, roles, bottoms])
        return {key: blake2b(rows[chosen].tobytes()).digest() for key, chosen in self.by_tile.items()}

    def differences(self, other: "Soup") -> set[Key]:
        if other is self:
            return set()
        return {key for key, _ in self.fingerprints.items() ^ other.fingerprints.items()}


def level_soup(geometry: Geometry, grid: Grid) -> Soup:
    """Water comes last, because it looks for the bed beneath it."""
    vertices, solid, water = geometry.vertices, geometry.solid_triangles, geometry.water_triangles
    triangles, areas = solid, geometry.areas[geometry.is_solid]
    roles, bottoms = _roles(vertices, solid, grid.settings)
    if len(water):
        triangles, count = np.concatenate([solid, water]), len(solid) + len(water)
        areas, roles = grown(areas, count, layout.WATER), grown(roles, count, layout.WATER_FACE)
        bottoms = grown(bottoms, count)
    return Soup(vertices, triangles, areas, roles, bottoms, grid)


def prism_soup(doorways: Iterable[Prism], blockers: Iterable[Prism], grid: Grid) -> Soup:
    groups = [(prism.lid, layout.DOOR_FACE, prism.bottom) for prism in doorways]
    groups += [(prism.faces, layout.SHELL, prism.bottom) for prism in blockers]
    counts = np.array([len(faces) for faces, _, _ in groups], np.intp)
    vertices = np.concatenate([np.zeros((0, 3, 3)), *(faces for faces, _, _ in groups)]).reshape(-1, 3)
    return Soup(
        np.ascontiguousarray(vertices),
        np.arange(len(vertices), dtype=np.int32).reshape(-1, 3),
        np.full(counts.sum(), layout.BLOCKED, np.uint8),
        np.array([role for _, role, _ in groups], np.uint8).repeat(counts),
        np.array([bottom for _, _, bottom in groups], np.float64).repeat(counts),
        grid,
    )


def _roles(vertices: Doubles2, triangles: Ints2, settings: BakeSettings) -> tuple[Bytes, Doubles]:
    """Each triangle's role, and the height of the bottom of its solid."""
    shells = Shells(vertices, triangles)
    piece_of, boxes, volumes = (
        np.asarray(shells.piece_of),
        np.asarray(shells.boxes),
        np.asarray(shells.volumes),
    )
    closed = is_closed(shells)
    solids, hollows = np.flatnonzero(closed & (volumes > 1e-9)), np.flatnonzero(closed & (volumes < -1e-9))
    roles = np.full(len(boxes), layout.TWO_SIDED if settings.two_sided else layout.SURFACE, np.uint8)
    roles[solids] = layout.SHELL
    if settings.two_sided:
        roles[hollows] = layout.INSIDE_OUT_SHELL
    # A hollow within a solid is a cave. Any other is a room or a sky, and must not hollow what it holds.
    for hollow in hollows[np.argsort(volumes[hollows], kind="stable")[:_MOST_HOLLOWS]]:
        around = (boxes[solids, :3] <= boxes[hollow, :3]) & (boxes[solids, 3:] >= boxes[hollow, 3:])
        if around.all(axis=1).any():
            roles[hollow] = layout.SHELL
    roles, bottoms = roles.take(piece_of), np.where(roles >= layout.SHELL, boxes[:, 2], 0.0).take(piece_of)
    for faces, inward, bottom in careless_props(vertices, triangles, shells, settings.height):
        roles[faces], bottoms[faces] = np.where(inward, layout.INSIDE_OUT_SHELL, layout.SHELL), bottom
    return roles, bottoms
