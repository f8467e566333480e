"""Triangles made ready for the voxel kernel: each has its role, and each tile has its list."""

from collections.abc import Iterable
from functools import cached_property
from hashlib import blake2b

import numpy as np

from swordplay.core.arrays import Bytes, Doubles, Doubles2, Doubles3, Ints, Ints2, grown
from swordplay.nav.baking import columns
from swordplay.nav.baking.grid import Grid
from swordplay.nav.baking.solids.roles import triangle_roles
from swordplay.nav.mesh.tile import TileKey
from swordplay.nav.sources.areas import BLOCKED, WATER
from swordplay.nav.sources.geometry import Geometry
from swordplay.nav.sources.prisms import Prism


class TiledTriangles:
    def __init__(
        self, vertices: Doubles2, triangles: Ints2, areas: Bytes, roles: Bytes, bottoms: Doubles, grid: Grid
    ) -> None:
        self.arrays = vertices, triangles, areas, roles, bottoms
        self.by_tile: dict[TileKey, Ints] = grid.sort_into_tiles(vertices, triangles)

    @cached_property
    def fingerprints(self) -> dict[TileKey, bytes]:
        """Two of these bake the same tile where these are equal."""
        vertices, triangles, areas, roles, bottoms = self.arrays
        rows = np.column_stack([vertices[triangles].reshape(-1, 9), areas, roles, bottoms])
        return {key: blake2b(rows[chosen].tobytes()).digest() for key, chosen in self.by_tile.items()}

    def solid_corners(self, keys: Iterable[TileKey]) -> Doubles3:
        """The triangles that reach those tiles, without water and open doorways."""
        vertices, triangles, _, roles, _ = self.arrays
        wanted = np.zeros(len(triangles), bool)
        for key in self.by_tile.keys() & keys:
            wanted[self.by_tile[key]] = True
        return vertices[triangles[wanted & (roles < columns.WATER_FACE)]]

    def differences(self, other: "TiledTriangles") -> set[TileKey]:
        if other is self:
            return set()
        return {key for key, _ in self.fingerprints.items() ^ other.fingerprints.items()}


def tiled_level(geometry: Geometry, grid: Grid) -> TiledTriangles:
    """Water comes last, because it looks for the bed beneath it."""
    vertices, solid, water = geometry.vertices, geometry.solid_triangles, geometry.water_triangles
    triangles, areas = (
        solid,
        geometry.areas if solid is geometry.triangles else geometry.areas[geometry.is_solid],
    )
    roles, bottoms = triangle_roles(vertices, solid, areas, grid.settings)
    if roles.max(initial=0) == columns.REDUNDANT:
        kept = np.flatnonzero(roles != columns.REDUNDANT)
        triangles, areas, roles, bottoms = solid.take(kept, axis=0), areas[kept], roles[kept], bottoms[kept]
    if len(water):
        triangles, count = np.concatenate([triangles, water]), len(triangles) + len(water)
        areas, roles = grown(areas, count, WATER), grown(roles, count, columns.WATER_FACE)
        bottoms = grown(bottoms, count)
    return TiledTriangles(vertices, triangles, areas, roles, bottoms, grid)


def tiled_prisms(doorways: Iterable[Prism], blockers: Iterable[Prism], grid: Grid) -> TiledTriangles:
    groups = [(prism.lid, columns.DOOR_FACE, prism.bottom) for prism in doorways]
    groups += [(prism.faces, columns.SHELL, prism.bottom) for prism in blockers]
    counts = np.array([len(faces) for faces, _, _ in groups], np.intp)
    vertices = np.concatenate([np.zeros((0, 3, 3)), *(faces for faces, _, _ in groups)]).reshape(-1, 3)
    return TiledTriangles(
        np.ascontiguousarray(vertices),
        np.arange(len(vertices), dtype=np.int32).reshape(-1, 3),
        np.full(counts.sum(), BLOCKED, np.uint8),
        np.array([role for _, role, _ in groups], np.uint8).repeat(counts),
        np.array([bottom for _, _, bottom in groups], np.float64).repeat(counts),
        grid,
    )
