"""From baked tiles to the one surface that queries run on."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from swordplay.nav.mesh.stitch_kernel import Ground, Stitcher
from swordplay.nav.mesh.surface_kernel import Surface
from swordplay.nav.mesh.tile import MAX_CORNERS, Tile


def stitch(tiles: Iterable[Tile], cell: float, climb: float) -> Surface:
    """Join tiles wherever their borders meet within `climb`. The order of `tiles` does not matter."""
    ordered = sorted(tiles, key=lambda tile: (tile.y, tile.x))
    sizes = [(len(tile.polygons), len(tile.vertices), len(tile.heights)) for tile in ordered]
    starts = np.cumsum([(0, 0, 0), *sizes], axis=0, dtype=np.int32)
    scales = np.array([(tile.base, tile.height_step) for tile in ordered], np.float64).reshape(-1, 2)

    def joined(field: str, dtype: type[np.generic], *columns: int) -> NDArray[Any]:
        parts = [getattr(tile, field) for tile in ordered]
        return np.concatenate([np.zeros((0, *columns), dtype), *parts], dtype=dtype)

    ground = Ground(
        cell,
        joined("patches", np.int32, 5),
        np.repeat(scales, np.diff(starts[:, 0]), axis=0),
        joined("heights", np.int16),
    )
    stitcher = Stitcher(
        ground,
        joined("vertices", np.int32, 2),
        joined("polygons", np.int32, MAX_CORNERS),
        joined("neighbours", np.int32, MAX_CORNERS),
    )
    stitcher.renumber(starts, joined("elevations", np.float32))
    stitcher.list_borders()
    stitcher.match_borders(climb + 2 * scales[:, 1].max(initial=0))  # heights are rounded on both sides
    stitcher.cut_edges()
    areas = joined("areas", np.uint8)
    return Surface(ground, stitcher.first_edge, stitcher.edges, stitcher.joins, areas, stitcher.boxes, climb)
