"""Tiles as a few long arrays. What comes from a file is proved sound here, before any kernel sees it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from swordplay.core.checks import MAX_COORDINATE
from swordplay.nav.io.envelope import Arrays, require, take
from swordplay.nav.mesh.tile import DEPTH, MAX_CORNERS, NO_CORNER, OFFSET, TILE_BORDER, WIDTH, Tile
from swordplay.nav.settings import BakeSettings

MAX_TILE_POLYGONS = 1 << 16

_VERTICES, _POLYGONS, _HEIGHTS = range(3)  # columns of "tile sizes"
_FIELDS: dict[str, tuple[type[np.generic], int, tuple[int, ...]]] = {  # type, what it has a row for, columns
    "vertices": (np.int32, _VERTICES, (2,)),
    "elevations": (np.float32, _VERTICES, ()),
    "polygons": (np.int32, _POLYGONS, (MAX_CORNERS,)),
    "neighbours": (np.int32, _POLYGONS, (MAX_CORNERS,)),
    "areas": (np.uint8, _POLYGONS, ()),
    "patches": (np.int32, _POLYGONS, (5,)),
    "heights": (np.int16, _HEIGHTS, ()),
}
_MAX_CELLS = 1 << 29  # from the origin: the stitcher doubles them in an int32


def tile_arrays(tiles: Sequence[Tile]) -> dict[str, NDArray[Any]]:
    sizes = [(len(tile.vertices), len(tile.polygons), len(tile.heights)) for tile in tiles]
    arrays: dict[str, NDArray[Any]] = {
        "tile places": np.array([(tile.x, tile.y) for tile in tiles], np.int32).reshape(-1, 2),
        "tile scales": np.array([(tile.base, tile.height_step) for tile in tiles], np.float64).reshape(-1, 2),
        "tile sizes": np.array(sizes, np.int32).reshape(-1, 3),
    }
    for name, (kind, _, columns) in _FIELDS.items():
        parts = [getattr(tile, name) for tile in tiles]
        arrays[name] = np.concatenate([np.zeros((0, *columns), kind), *parts], dtype=kind)
    return arrays


def read_tiles(arrays: Arrays, settings: BakeSettings, area_count: int) -> list[Tile]:
    places = take(arrays, "tile places", np.int32, None, 2).astype(np.int64)
    scales = take(arrays, "tile scales", np.float64, len(places), 2)
    sizes = take(arrays, "tile sizes", np.int32, len(places), 3).astype(np.int64)
    require((sizes >= 0).all() and (sizes[:, _POLYGONS] <= MAX_TILE_POLYGONS).all(), "a tile's size is wrong")
    starts = np.vstack([(0, 0, 0), sizes.cumsum(axis=0)])
    for name, (kind, counted, columns) in _FIELDS.items():
        take(arrays, name, kind, starts[-1, counted], *columns)

    _check_places(arrays, places, sizes, settings)
    require(np.abs(scales) <= 2 * MAX_COORDINATE, "a tile's height is out of range")
    require(scales[:, 1] >= 0, "a tile's heights run downwards")
    require(arrays["areas"] < area_count, "a polygon has an unknown area")
    owners = np.repeat(np.arange(len(places)), sizes[:, _POLYGONS])
    _check_indices(arrays, sizes[owners], starts[owners])
    _check_patches(arrays, sizes[owners])
    _check_shapes(arrays, starts[owners], settings.tile_cells)

    def tile(index: int) -> Tile:
        rows = [slice(*ends) for ends in starts[index : index + 2].T.tolist()]
        (x, y), (base, step) = places[index].tolist(), scales[index].tolist()
        parts = {name: arrays[name][rows[counted]] for name, (_, counted, _) in _FIELDS.items()}
        return Tile(x=x, y=y, base=base, height_step=step, **parts)

    return [tile(index) for index in range(len(places))]


def _check_places(arrays: Arrays, places: NDArray[Any], sizes: NDArray[Any], settings: BakeSettings) -> None:
    require(len(np.unique(places, axis=0)) == len(places), "two tiles are in one place")
    corners = places * settings.tile_cells
    require(np.abs(corners) <= min(_MAX_CELLS, 2 * MAX_COORDINATE / settings.cell), "a tile is too far out")
    inside = arrays["vertices"] - np.repeat(corners, sizes[:, _VERTICES], axis=0)
    require((inside >= 0) & (inside <= settings.tile_cells), "a vertex lies outside its tile")
    require(np.abs(arrays["elevations"]) <= 2 * MAX_COORDINATE, "a vertex's height is out of range")


def _check_indices(arrays: Arrays, sizes: NDArray[Any], starts: NDArray[Any]) -> None:
    """Here and below, `sizes` and `starts` are those of each polygon's tile."""
    polygons, neighbours = arrays["polygons"], arrays["neighbours"]
    used = polygons != NO_CORNER
    require((polygons >= NO_CORNER) & (polygons < sizes[:, [_VERTICES]]), "a polygon has an unknown vertex")
    require(used[:, :3].all() and (used[:, :-1] >= used[:, 1:]).all(), "a polygon lacks corners")
    own = np.arange(len(polygons)) - starts[:, _POLYGONS]
    known = (neighbours >= TILE_BORDER) & (neighbours < sizes[:, [_POLYGONS]]) & (neighbours != own[:, None])
    require(known | ~used, "a polygon has an unknown neighbour")


def _check_patches(arrays: Arrays, sizes: NDArray[Any]) -> None:
    offset, width, depth = arrays["patches"][:, [OFFSET, WIDTH, DEPTH]].astype(np.int64).T
    inside = (
        (offset >= 0) & (width >= 0) & (depth >= (width > 0)) & (offset + width * depth <= sizes[:, _HEIGHTS])
    )
    require(inside, "a polygon's heights lie outside its tile's")
    require((width * depth).sum() <= len(arrays["heights"]), "polygons share their heights")


def _check_shapes(arrays: Arrays, starts: NDArray[Any], tile_cells: int) -> None:
    polygons = arrays["polygons"]
    used = polygons != NO_CORNER
    # Padding repeats the first corner, which closes the outline.
    corners = arrays["vertices"][np.where(used, polygons, polygons[:, :1]) + starts[:, [_VERTICES]]]
    corners = corners.astype(np.int64)
    edges = np.roll(corners, -1, axis=1) - corners
    enclosed = np.zeros(len(polygons), bool)
    for shift in range(1, MAX_CORNERS):
        towards = np.roll(corners, -shift, axis=1) - corners
        side = edges[..., 0] * towards[..., 1] - edges[..., 1] * towards[..., 0]
        require(side >= 0, "a polygon is not convex")
        require(towards.any(axis=2) | ~(used & np.roll(used, -shift, axis=1)), "a polygon repeats a corner")
        enclosed |= (side > 0).any(axis=1)
    require(enclosed, "a polygon has no area")
    on_border = ((edges == 0) & (corners % tile_cells == 0)).any(axis=2)
    require(on_border | ~used | (arrays["neighbours"] != TILE_BORDER), "a tile's border runs through it")
