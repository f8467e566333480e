"""A level as it stands at one moment, and which tiles differ between two such moments."""

import math
from dataclasses import replace
from functools import cached_property, lru_cache

from swordplay.core.arrays import Doubles3
from swordplay.nav.baking.columns import SHELL
from swordplay.nav.baking.grid import Grid
from swordplay.nav.baking.tiled_triangles import TiledTriangles, tiled_level, tiled_prisms
from swordplay.nav.mesh.alterations import MAX_OBSTACLES, Alterations, Obstacle
from swordplay.nav.mesh.tile import TileKey
from swordplay.nav.settings import BakeSettings
from swordplay.nav.sources.geometry import Door, Geometry
from swordplay.nav.sources.prisms import Prism, thickened


class BakeInput:
    """It never changes, so threads and copies of a mesh can share it. Triangles are sorted when needed."""

    def __init__(self, geometry: Geometry, settings: BakeSettings, alterations: Alterations) -> None:
        self.geometry, self.settings, self.alterations = geometry, settings, alterations
        self.grid = Grid(settings, geometry)

    def altered(self, geometry: Geometry, alterations: Alterations) -> "BakeInput":
        inputs = BakeInput(geometry, self.settings, alterations)
        if geometry is self.geometry:
            inputs.level = self.level
            if alterations.model_copy(update={"focus": self.alterations.focus}) == self.alterations:
                inputs.fittings = self.fittings
        return inputs

    @property
    def coverage(self) -> float:
        return self.alterations.focus.radius if self.alterations.focus else math.inf

    @cached_property
    def level(self) -> TiledTriangles:
        self.grid.check_size(within=0)
        return tiled_level(self.geometry, self.grid)

    @cached_property
    def fittings(self) -> TiledTriangles:
        """Doors and obstacles, kept apart from the level so that changing them is cheap."""
        self.grid.check_size(within=0)
        doorways = [self._doorway(door) for door in self.geometry.doors if not door.is_threshold]
        return tiled_prisms(doorways, self._blockers, self.grid)

    @cached_property
    def keys(self) -> set[TileKey]:
        """The tiles to keep baked."""
        if (focus := self.alterations.focus) is None:
            return set(self.level.by_tile)
        side, tiles = self.grid.side, self.level.by_tile
        west, south = (math.floor((middle - focus.radius) / side) for middle in (focus.x, focus.y))
        across = math.ceil(2 * focus.radius / side) + 1
        near = ((west + x, south + y) for x in range(across) for y in range(across))
        return {
            key
            for key in (near if across**2 < len(tiles) else tiles)
            if key in tiles and focus.reaches(key, side)
        }

    @property
    def blocking_triangles(self) -> Doubles3:
        """Of closed doors and obstacles."""
        vertices, _, _, roles, _ = self.fittings.arrays
        return vertices.reshape(-1, 3, 3).compress(roles == SHELL, axis=0)

    def check_size(self) -> None:
        self.grid.check_size(self.coverage)

    def stale_since(self, earlier: "BakeInput") -> set[TileKey]:
        changed = self.level.differences(earlier.level) | self.fittings.differences(earlier.fittings)
        return self.keys & changed | self.keys - earlier.keys

    @cached_property
    def _blockers(self) -> list[Prism]:
        closed = (door for door in self.geometry.doors if door.name in self.alterations.closed_doors)
        return [*map(self._closed, closed), *map(_prism_of, self.alterations.obstacles)]

    def _doorway(self, door: Door) -> Prism:
        """Thick enough that no path can slip between its cells."""
        return thickened(door.box, 2 * self.settings.cell)

    def _closed(self, door: Door) -> Prism:
        box = thickened(door.box, 0.01)
        return replace(box, top=box.top + self.settings.height) if door.is_threshold else box


@lru_cache(MAX_OBSTACLES)
def _prism_of(obstacle: Obstacle) -> Prism:
    """Remembered, so that one more obstacle costs only its own faces."""
    return obstacle.prism
