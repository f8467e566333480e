"""Saying why a bake found no ground, or next to none."""

import math
from dataclasses import replace

import numpy as np

from swordplay.core.arrays import Doubles, Doubles2
from swordplay.core.errors import SwordplayError, warn
from swordplay.nav.baking.baker import bake_tiles
from swordplay.nav.baking.inputs import BakeInput
from swordplay.nav.baking.solids.tall_pieces import TallPieces
from swordplay.nav.mesh.stitching import stitch
from swordplay.nav.mesh.surface_kernel import Surface
from swordplay.nav.query.scatter import Scatter
from swordplay.nav.search.islands_kernel import Islands
from swordplay.nav.sources.areas import BLOCKED
from swordplay.nav.sources.geometry import Geometry

_FLIPPED = "its faces are flipped, so that its ground faces downward; reverse them, or give two_sided=True"
_Y_IS_UP = 'its up axis seems to be Y, and Z was taken for it; give up="y"'
_Z_IS_UP = 'its up axis seems to be Z, and Y was taken for it; give up="z"'
_LITTLE = 0.1  # of the ground that a level seems to have


def check_ground(inputs: BakeInput, surface: Surface) -> None:
    """Refuse a bake with no ground, or whose floor is flipped. Warn of one that only looks turned over."""
    geometry, boxes = inputs.geometry, np.asarray(surface.boxes)
    patches = (boxes[:, 3:5] - boxes[:, :2]).prod(axis=1)  # roughly the area of each polygon
    ground, size = patches.sum(), geometry.size
    little = ground <= _LITTLE * np.sort(size)[1:].prod()
    mostly_downward = -geometry.bounds.upward > ground + 1e-6
    if not (little or mostly_downward):
        if not inputs.settings.two_sided and (
            _solids_are_flipped(inputs) or _rooms_are_flipped(inputs, surface)
        ):
            warn(f"{geometry.origin}: it seems that {_FLIPPED}")
        return
    a, b, c = (geometry.vertices.take(geometry.triangles[:, corner], axis=0) for corner in range(3))
    faces = np.cross(b - a, c - a) / 2  # each as long as its triangle's area
    heights = (a + b + c)[:, 2] / 3
    cause = _turned_over(faces.sum(axis=0), ground) or _inside_out(faces, heights, size)
    if not surface.count:
        cause = cause or _other_cause(inputs, faces, size)
        raise SwordplayError(f"{geometry.origin}: no walkable ground was found: {cause}")
    if (mostly_downward or cause == _FLIPPED) and not inputs.settings.two_sided:
        undersides = np.average(heights, weights=np.maximum(-faces[:, 2], 0))
        if undersides < np.average(boxes[:, 2], weights=patches) + inputs.settings.height:  # so not a roof
            raise SwordplayError(f"{geometry.origin}: little walkable ground was found: {_FLIPPED}")
    if cause and little:
        warn(f"{geometry.origin}: little walkable ground was found: {cause}")


def _solids_are_flipped(inputs: BakeInput) -> bool:
    """Flipped slabs still leave ground of a kind. They look like rooms, but too low to stand in."""
    geometry, height = inputs.geometry, inputs.settings.height
    if not -2 * height < _mean_thickness(geometry) < 0:
        return False
    shells = TallPieces(geometry.vertices, geometry.solid_triangles, least_height=0).shells
    cramped = (shells.volumes < -1e-9) & (-shells.volumes < height * shells.covered / 2)
    return bool(shells.covered[cramped].sum() > shells.covered.sum() / 2)


def _rooms_are_flipped(inputs: BakeInput, surface: Surface) -> bool:
    """Flipped rooms leave only their roofs, in scraps. Turned back, far more of their ground is joined."""
    geometry, settings = inputs.geometry, inputs.settings
    if _mean_thickness(geometry) < settings.height or geometry.bounds.upward > geometry.bounds.covered / 4:
        return False
    roofs = _island_areas(surface)
    if roofs.max() > roofs.sum() / 3:
        return False
    turned = BakeInput(
        replace(geometry, triangles=geometry.triangles[:, ::-1].copy()), settings, inputs.alterations
    )
    tiles = bake_tiles((turned.level, turned.fittings), turned.grid, turned.keys)
    rooms = _island_areas(stitch(tiles.values(), settings.cell, settings.seam))
    return bool(rooms.max(initial=0) > max(3 * roofs.max(), rooms.sum() / 2))


def _mean_thickness(geometry: Geometry) -> float:
    """Metres from the undersides up to the tops. It is negative where floors lie beneath ceilings."""
    bounds = geometry.bounds
    return float(2 * (bounds.moment - bounds.upward * bounds.low[2]) / max(bounds.covered, 1e-9))


def _island_areas(surface: Surface) -> Doubles:
    return Scatter(surface, Islands(surface, 0, np.zeros((0, 2), np.int32))).island_areas


def _inside_out(faces: Doubles2, heights: Doubles, size: Doubles) -> str | None:
    """Closed solids whose faces point inward enclose a negative volume."""
    upward = faces[:, 2]
    closed = abs(upward.sum()) < 1e-3 * np.abs(upward).sum()
    volume = upward @ (heights - heights.min())
    return _FLIPPED if closed and volume < -1e-3 * size.prod() else None


def _turned_over(facing: Doubles, ground: float) -> str | None:
    """Solids add nothing to the sum of a level's faces, so that points the way that open ground faces."""
    _, north, up = facing
    if _LITTLE * max(abs(north), -up) <= ground + 1e-9 or up >= abs(north):
        return None
    if -up >= abs(north):
        return _FLIPPED
    return _Y_IS_UP if north > 0 else _Z_IS_UP


def _other_cause(inputs: BakeInput, faces: Doubles2, size: Doubles) -> str:
    settings, areas = inputs.settings, np.linalg.norm(faces, axis=1)
    level = (faces[:, 2] >= areas * math.cos(math.radians(settings.slope))) & (areas > 0)
    measures = "it measures {:.3g} by {:.3g} by {:.3g} m".format(*size)
    body = 2 * (settings.radius + 2 * settings.cell)
    if not areas.any():
        return "none of its triangles has any area"
    if size.max() < 2 * body:
        return f"{measures}, too small for the body; if its units are not metres, give scale"
    if 3 * size[1] < min(size[0], size[2]):
        return f'{measures}, so it may have the wrong up axis; give up="y" or up="z"'
    if not level.any():
        return (
            f"every face is steeper than the slope of {settings.slope:g}°; raise slope, or check the up axis"
        )
    if (inputs.geometry.areas[level] == BLOCKED).all():
        return 'all its level faces are tagged "block"'
    return (
        f"no level part is {body:.2g} m wide with {settings.height:g} m of headroom; "
        f"lower radius or height, or check its units ({measures})"
    )
