"""Points along a mesh's walls, each with a direction in which to look out."""

import numpy as np

from swordplay.core.arrays import Doubles2
from swordplay.nav.mesh.surface_kernel import Surface

_INSET = 1e-3  # metres, so that rounding leaves each point on the mesh
_TURNS = (0.4, 0.8, 1.2)  # radians


def probes_along_walls(surface: Surface, spacing: float, most: float = np.inf) -> Doubles2:
    """Rows of x, y, z and a unit direction. Those at a wall's start look aslant, round its corner.

    They lie `spacing` metres apart, or further if there would be more than `most`.
    """
    walls = np.asarray(surface.edges)[np.asarray(surface.joins)[:, 0] < 0]
    starts, along = walls[:, :3], walls[:, 3:] - walls[:, :3]
    lengths, outward = np.hypot(along[:, 0], along[:, 1]), np.arctan2(-along[:, 0], along[:, 1])
    counts = np.ceil(lengths / max(spacing, lengths.sum() / most)).astype(int)
    wall = np.arange(len(walls)).repeat(counts)
    shares = (np.arange(len(wall)) - (counts.cumsum() - counts)[wall] + 0.5) / counts[wall]
    points = np.concatenate([starts[wall] + along[wall] * shares[:, None], *[starts] * len(_TURNS)])
    angles = np.concatenate([outward[wall], *(outward - turn for turn in _TURNS)])
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    points[:, :2] -= _INSET * directions
    return np.column_stack([points, directions])
