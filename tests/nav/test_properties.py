"""What holds of the mesh of any level, tried on random ones."""

from dataclasses import fields
from functools import cache
from random import Random

import numpy as np
import pytest

from support.plans import covered, samples_along
from support.yards import box, level
from swordplay import nav

pytestmark = pytest.mark.parametrize("seed", range(12))
NEIGHBOUR, TWIN, OWNER = range(3)  # columns of a surface's `joins`


def wall(rng):
    return box(
        *(rng.uniform(-9, 9) for _ in "xy"),
        rng.uniform(0.1, 3),
        rng.uniform(0.1, 6),
        0,
        9,
        degrees=rng.uniform(0, 180),
    )


@cache
def baked(seed):
    """Walls that reach above everything else, ramps, steps and decks, with random settings."""
    rng = Random(seed)
    walls = [wall(rng) for _ in range(8)]
    rest = [box(0, 0, 24, 24, -1, 0, degrees=rng.choice([0, 20]))]
    for _ in range(3):
        x, y, top = rng.uniform(-8, 8), rng.uniform(-8, 4), rng.uniform(1, 3.5)
        rest += [box(x, y, 3, 6, 0, 0.01, far_top=top), box(x, y + 5, 6, 4, top - 0.2, top)]
        rest.append(box(y, x, 3, 2, 0, rng.uniform(0.1, 0.8), degrees=rng.uniform(0, 90)))
    settings = {
        "radius": rng.uniform(0.25, 0.8),
        "cell": rng.uniform(0.12, 0.3),
        "tile_cells": rng.choice([16, 37, 128]),
    }
    return nav.bake(level(*rest, *walls), workers=1, **settings), rest, walls


def random_paths(mesh, seed):
    rng = Random(seed)
    return [mesh.find_path(mesh.random_point(rng), mesh.random_point(rng)) for _ in range(20)]


def cross(one, other):
    return one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]


def distances(places, outline):
    """From each place to a convex outline, or 0 inside it."""
    along, offsets = np.roll(outline, -1, axis=0) - outline, places[:, None] - outline
    shares = np.clip((offsets * along).sum(axis=2) / (along**2).sum(axis=1), 0, 1)
    nearest = np.linalg.norm(offsets - shares[..., None] * along, axis=2).min(axis=1)
    return np.where((cross(along, offsets) > 0).all(axis=1), 0, nearest)


def test_polygons_are_convex_and_counter_clockwise(seed):
    polygons = baked(seed)[0].polygons()
    assert len(polygons) > 20
    for corners in polygons:
        sides = cross(np.roll(corners, -1, axis=0) - corners, corners[:, None] - corners)
        assert sides.min() > -1e-9
        assert sides.max() > 1e-6


def test_neighbours_are_mutual_and_share_their_edge(seed):
    mesh = baked(seed)[0]
    joins, edges = np.asarray(mesh.surface.joins), np.asarray(mesh.surface.edges)
    portals = np.flatnonzero(joins[:, NEIGHBOUR] >= 0)
    twins = joins[portals, TWIN]
    assert len(portals) > 20
    assert (joins[twins, TWIN] == portals).all()
    assert (joins[twins, NEIGHBOUR] == joins[portals, OWNER]).all()
    assert (edges[twins][:, [3, 4, 0, 1]] == edges[portals][:, [0, 1, 3, 4]]).all()


def test_paths_stay_on_the_mesh_and_on_their_own_storey(seed):
    mesh = baked(seed)[0]
    paths = random_paths(mesh, seed)
    assert {path.status for path in paths} == {"complete"}
    assert covered(mesh, np.concatenate([samples_along(path.points, 0.5)[:, :2] for path in paths])).all()
    for path in paths:
        for start, end in zip(path.points, path.points[1:], strict=False):
            assert mesh.move_along_surface(start, end) == pytest.approx(end, abs=mesh.settings.climb)
            assert mesh.raycast(start, end) is None


def test_paths_keep_the_body_s_radius_from_walls_to_within_a_cell(seed):
    mesh, _, walls = baked(seed)
    places = np.concatenate([samples_along(path.points)[:, :2] for path in random_paths(mesh, seed)])
    least = min(distances(places, wall.vertices[:4, :2]).min() for wall in walls)
    assert abs(least - mesh.settings.radius) <= mesh.settings.cell


def test_every_corner_of_a_path_bends_round_the_mesh_s_edge(seed):
    """So there are no kinks at the borders of tiles."""
    mesh = baked(seed)[0]
    for path in random_paths(mesh, seed):
        for before, corner, after in zip(path.points, path.points[1:], path.points[2:], strict=False):
            back, onward = ((end - corner) / np.linalg.norm((end - corner)[:2]) for end in (before, after))
            assert abs(cross(back, onward)) > 1e-9
            assert mesh.raycast(corner + 0.05 * back, corner + 0.05 * onward) is not None


def test_rebaked_tiles_equal_a_fresh_bake(seed):
    original, rest, walls = baked(seed)
    changed = level(*rest, *walls[1:], wall(Random(-1 - seed)))
    mesh, fresh = original.copy(), nav.bake(changed, profile=original.settings)
    mesh.rebake(changed)
    mesh.update()
    assert mesh.area != original.area
    assert mesh.tiles.keys() == fresh.tiles.keys()
    for place, tile in mesh.tiles.items():
        for field in fields(tile):
            assert np.array_equal(getattr(tile, field.name), getattr(fresh.tiles[place], field.name))
