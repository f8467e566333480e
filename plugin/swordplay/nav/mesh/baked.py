"""The result of a bake. It never changes, so worlds, snapshots and threads can share it."""

import zlib
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property
from typing import TypeAlias

import numpy as np

from swordplay.nav.baking.baker import bake_tiles
from swordplay.nav.baking.inputs import BakeInput
from swordplay.nav.baking.links.finder import find_links
from swordplay.nav.mesh.alterations import Alterations
from swordplay.nav.mesh.links import Link, LinkChanges, LinkTable, snap_links
from swordplay.nav.mesh.stitching import stitch
from swordplay.nav.mesh.tile import Tile
from swordplay.nav.mesh.water import fill_water_levels
from swordplay.nav.search.landmark_placement import LandmarkTable, place_landmarks
from swordplay.nav.settings import BakeSettings
from swordplay.nav.sources.areas import BUILT_IN_AREAS
from swordplay.nav.sources.geometry import Geometry

TileKey: TypeAlias = tuple[int, int]


class BakedMesh:
    """The tiles of a level with one set of alterations, stitched into a surface."""

    def __init__(
        self,
        settings: BakeSettings,
        inputs: BakeInput | None,
        tiles: Mapping[TileKey, Tile],
        links: Iterable[Link] | None = None,
        earlier: "BakedMesh | None" = None,
    ) -> None:
        """`inputs` is None for tiles that came without their level. `links` are found unless given."""
        self.settings, self.inputs, self.tiles = settings, inputs, tiles
        self.surface = stitch(tiles.values(), settings.cell, settings.seam)
        if inputs is not None and self.surface.count:
            fill_water_levels(self.surface, inputs.geometry)
        if links is None and inputs is not None:
            changed = self.changed_tiles(earlier) if earlier else None
            links = find_links(inputs, self.surface, earlier.links if earlier else (), changed)
        self.links: tuple[Link, ...] = tuple(links or ())
        self._tables: tuple[LinkChanges, LinkTable, LandmarkTable] | None = None

    @property
    def geometry(self) -> Geometry | None:
        return self.inputs.geometry if self.inputs else None

    @property
    def alterations(self) -> Alterations:
        return self.inputs.alterations if self.inputs else Alterations()

    @property
    def area_names(self) -> tuple[str, ...]:
        return self.inputs.geometry.area_names if self.inputs else BUILT_IN_AREAS

    @cached_property
    def checksum(self) -> int:
        """Of the polygons and their numbering, which a saved fighter's place depends on."""
        tables = self.surface.first_edge, self.surface.edges, self.surface.joins
        return zlib.crc32(b"".join(np.asarray(table).tobytes() for table in tables))

    @property
    def snap_box(self) -> tuple[float, float]:
        """Metres aside, and up or down, that a point may snap: four times the body's half-extents."""
        return max(4 * self.settings.radius, self.settings.cell), 2 * self.settings.height

    def search_tables(self, changes: LinkChanges) -> tuple[LinkTable, LandmarkTable]:
        """What a path search needs beside the surface. The last answer is kept, since it takes a while."""
        tables = self._tables
        if tables is None or tables[0].recipe() != changes.recipe():
            surface = self.surface.copy()  # another thread may be here too
            links = snap_links(changes.applied_to(self.links), surface, *self.snap_box)
            tables = self._tables = changes, links, place_landmarks(surface, links.rows, links.polygons)
        return tables[1:]

    def changed_tiles(self, earlier: "BakedMesh") -> set[TileKey]:
        """Those that have come, gone or been baked from other triangles."""
        if self.inputs is None or earlier.inputs is None:
            return set()
        return self.inputs.stale_since(earlier.inputs) | earlier.tiles.keys() - self.inputs.keys

    def altered(self, geometry: Geometry, alterations: Alterations, original: "BakedMesh") -> "BakedMesh":
        """Bake only the tiles that neither this mesh nor `original` has.

        A tile comes from `original` whenever it can. The result then does not depend on the changes
        in between, even if an earlier release baked the original.
        """
        assert self.inputs is not None
        inputs = self.inputs.altered(geometry, alterations)
        missing, tiles = inputs.keys, dict[TileKey, Tile]()
        for source in original, self:
            stale = inputs.stale_since(source.inputs) if source.inputs else missing
            tiles |= {key: source.tiles[key] for key in missing - stale if key in source.tiles}
            missing = missing & stale
        tiles |= bake_tiles((inputs.level, inputs.fittings), inputs.grid, missing)
        if tiles == self.tiles and inputs.fittings is self.inputs.fittings:  # the focus moved a little
            same = copy(self)
            same.inputs = inputs
            return same
        return BakedMesh(self.settings, inputs, tiles, earlier=self)
