"""How high the water stands over each polygon, which tells wading from swimming."""

import numpy as np

from swordplay.nav.mesh.surface_kernel import Surface
from swordplay.nav.query.sight_kernel import Rays, Tree
from swordplay.nav.sources.geometry import Geometry

_DEEPEST = 1000.0  # metres


def fill_water_levels(surface: Surface, geometry: Geometry) -> None:
    """Fill `surface.water` from the first water surface above the middle of each polygon of water."""
    if not len(geometry.water_triangles):
        return
    rays = Rays(Tree(geometry.vertices[geometry.water_triangles]), Tree(np.zeros((0, 3, 3))))
    first_edge = np.asarray(surface.first_edge)
    middles = (
        np.add.reduceat(np.asarray(surface.edges)[:, :2], first_edge[:-1]) / np.diff(first_edge)[:, None]
    )
    wet = np.flatnonzero(np.asarray(surface.areas) == geometry.area_names.index("water"))
    for polygon, (x, y) in zip(wet.tolist(), middles[wet].tolist(), strict=True):
        bed = surface.height(polygon, x, y)
        share = rays.cast(x, y, bed, x, y, bed + _DEEPEST)
        surface.water[polygon] = bed + _DEEPEST * share if share <= 1 else bed
