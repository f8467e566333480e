"""Seeded rough terrain with trees and rocks, Y up."""

from pathlib import Path

import numpy as np

from benchmarks.city import write_obj

SIDES = 8  # of a trunk or a crown


def hills(rng):
    """The height at (x, z): waves from 80 m down to 3 m long, whose steepest sums cannot be climbed."""
    lengths, turns, phases = np.geomspace(80, 3, 12), *rng.uniform(0, 2 * np.pi, (2, 12))

    def height(x, z):
        along = np.multiply.outer(x, np.cos(turns)) + np.multiply.outer(z, np.sin(turns))
        return np.sin(2 * np.pi * along / lengths + phases) @ (0.03 * lengths)

    return height


def sheet(points):
    """(vertices, triangles) for a grid of points, shaped (rows, columns, 3)."""
    index = np.arange(points[..., 0].size).reshape(points.shape[:2])
    corners = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return points.reshape(-1, 3), np.stack(corners, axis=-1)[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def lathed(profile, place):
    """A closed solid from (radius, height) pairs, bottom to top, turned about the upright through `place`."""
    turns = np.linspace(0, -2 * np.pi, SIDES + 1)
    radius, height = np.transpose(profile)[:, :, None]
    return sheet(np.dstack([radius * np.cos(turns), height + 0 * turns, radius * np.sin(turns)]) + place)


def tree(place, size):
    yield lathed([(0, -0.5), (0.3 * size, -0.5), (0.2 * size, 3 * size), (0, 3 * size)], place)
    for bottom, radius in size * np.array([(2.4, 2), (3.8, 1.5), (5.2, 1)]):
        vertices, triangles = lathed([(0, bottom), (radius, bottom), (0, bottom + 2.4 * size)], place)
        yield vertices, np.concatenate([triangles, triangles[:, ::-1]])  # foliage is often two-sided


def terrain(size=210, trees=800, seed=1):
    """(vertices, triangles) for a square of `size` metres, with a vertex every metre."""
    rng = np.random.default_rng(seed)
    height = hills(rng)
    x, z = np.mgrid[: size + 1, : size + 1].astype(float)
    parts = [sheet(np.dstack([x, height(x, z), z]))]
    for x, z, scale in rng.uniform((0, 0, 0.7), (size, size, 1.4), (trees, 3)):
        parts += tree((x, height(x, z), z), scale)
    for x, z, scale in rng.uniform((0, 0, 0.3), (size, size, 1.5), (trees // 3, 3)):
        parts.append(
            lathed(scale * np.array([(0, -0.5), (1, -0.3), (0.8, 0.6), (0, 1)]), (x, height(x, z), z))
        )
    firsts = np.cumsum([0, *(len(vertices) for vertices, _ in parts)])
    triangles = [triangles + first for (_, triangles), first in zip(parts, firsts, strict=False)]
    return np.concatenate([vertices for vertices, _ in parts]), np.concatenate(triangles)


def terrain_file(folder):
    return write_obj(Path(folder, "terrain.obj"), *terrain())
