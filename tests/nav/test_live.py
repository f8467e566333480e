"""Doors, obstacles, rebaking and the focus."""

import math

import numpy as np
import pytest

from support.solids import COARSE, arrays, box, fingerprint, floor, level, quad, turned, wall_with_doorway
from swordplay import SwordplayError
from swordplay.nav import NavMesh, bake, load

SOUTH, NORTH = (0, -4, 0), (0, 4, 0)
LEAVES = {
    "plank": box(-1, -0.05, 1, 0.05, 2.5, 0.02),
    "sheet": quad((-1, 0, 0), (1, 0, 0), (1, 0, 2.5), (-1, 0, 2.5)),
    "threshold": floor(-1, -0.3, 1, 0.3),
}


def gated(leaf="plank", heading=0):
    walls = turned(wall_with_doorway(2, reach=15), heading)
    return bake(level(floor(), walls, door=turned(LEAVES[leaf], heading)), tile_cells=32)


def rebaked_tiles(mesh):
    before = dict(mesh.tiles)
    mesh.update()
    return {key for key in {*before, *mesh.tiles} if before.get(key) is not mesh.tiles.get(key)}


@pytest.mark.parametrize("heading", [0, 40])
@pytest.mark.parametrize("leaf", LEAVES)
def test_a_door_starts_open_and_closes_to_paths_and_to_sight(leaf, heading):
    mesh = gated(leaf, heading)
    start, goal = turned(np.array([(0, -4, 1), (0, 4, 1)]), heading)
    assert (mesh.doors, mesh.area_at((0, 0, 0))) == ({"gate": True}, "door")
    assert mesh.reachable(start, goal)
    assert mesh.sight.clear(start, goal)
    assert not mesh.reachable(start, goal, speeds={"door": 0})
    mesh.set_door("Gate", False)
    mesh.update()
    assert not mesh.reachable(start, goal)
    assert not mesh.sight.clear(start, goal)


def test_a_door_rebakes_only_its_tiles_and_opens_to_the_mesh_as_it_was():
    mesh = gated()
    at_first = fingerprint(mesh)
    mesh.set_door("gate", False)
    assert rebaked_tiles(mesh) == {(-1, -1), (-1, 0), (0, -1), (0, 0)}
    mesh.set_door("gate", True)
    mesh.update()
    assert fingerprint(mesh) == at_first


def test_the_mesh_answers_as_before_until_an_update_is_finished():
    mesh = gated()
    mesh.set_door("gate", False)
    update = mesh.start_update()
    update._result.result()
    assert update.done
    assert (mesh.reachable(SOUTH, NORTH), mesh.version) == (True, 0)
    update.finish()
    update.finish()
    assert (mesh.reachable(SOUTH, NORTH), mesh.version) == (False, 1)
    assert mesh.start_update() is None


def test_a_change_during_an_update_is_kept_for_the_next():
    mesh = gated()
    mesh.set_door("gate", False)
    first = mesh.start_update()
    mesh.set_door("gate", True)
    mesh.update()
    first.finish()
    assert mesh.reachable(SOUTH, NORTH)


@pytest.mark.kernel
def test_an_obstacle_comes_and_goes():
    mesh = bake(arrays(floor(0.5, 0.5, 7.5, 3.5)), **COARSE)
    obstacle = mesh.add_obstacle((4, 2, 0), (4, 0.5, 2), heading=90)
    mesh.update()
    assert not mesh.reachable((2, 2, 0), (6, 2, 0))
    mesh.remove_obstacle(obstacle)
    mesh.update()
    assert mesh.reachable((2, 2, 0), (6, 2, 0))


@pytest.mark.parametrize("height", [0.2, 1, 5])
def test_paths_keep_a_radius_from_a_cylinder_and_never_cross_it(height):
    mesh = bake(arrays(floor()))
    mesh.add_obstacle((0, 0, 0), (4, 4, height), shape="cylinder")
    mesh.update()
    assert math.hypot(*mesh.nearest_point((0, 0, 0))[:2]) == pytest.approx(2.4, abs=0.2)


def test_an_obstacle_leaves_the_storey_below_alone():
    mesh = bake(arrays(floor(), floor(z=3)))
    mesh.add_obstacle((0, 0, 3), (4, 4, 3))
    mesh.update()
    assert mesh.raycast(SOUTH, NORTH) is None
    assert mesh.raycast((0, -4, 3), NORTH) is not None


def test_a_changed_level_rebakes_only_the_changed_tiles_and_equals_a_fresh_bake():
    roomy = COARSE | {"tile_cells": 32}  # so that the new box lies outside the margins of other tiles
    mesh = bake(level(floor(), box(-7, -7, -5, -5, 1), road=floor(5, -10, 7, 10)), **roomy)
    changed = level(floor(), box(-7, -7, -5, -5, 1), box(3.6, 3.6, 4.4, 4.4, 3), road=floor(5, -10, 7, 10))
    mesh.rebake(changed)
    assert rebaked_tiles(mesh) == {(0, 0)}
    assert fingerprint(mesh) == fingerprint(bake(changed, **roomy))
    assert mesh.changed_since(0) == [(0, 0, 8, 8)]
    assert not mesh.sight.clear((0, 4, 1), (8, 4, 1))


def test_a_rebake_may_grow_and_shrink_the_level_and_bring_new_areas():
    mesh = bake(level(floor(), road=floor(5, -10, 7, 10)), **COARSE)
    mesh.rebake(level(floor(0, -10, 30, 10), road=floor(5, -10, 7, 10), mud=floor(20, -10, 30, 10)))
    mesh.update()
    assert [mesh.area_at((x, 0, 0)) for x in (-8, 6, 15, 25)] == [None, "road", "ground", "mud"]


def test_only_the_tiles_round_a_moving_focus_are_kept():
    source = arrays(floor(-40, -40, 40, 40), box(20, -2, 24, 2, 3))
    mesh, whole = bake(source, focus=((-20, 0, 0), 8), **COARSE), fingerprint(bake(source, **COARSE))
    assert (mesh.coverage, mesh.height_at((-27, 0, 0)), mesh.height_at((15, 0, 0))) == (8, 0, None)
    mesh.focus((20, 0, 0), 10)
    mesh.update()
    assert (mesh.coverage, mesh.height_at((-27, 0, 0)), mesh.height_at((15, 0, 0))) == (10, None, 0)
    assert all(tile == whole[key] for key, tile in fingerprint(mesh).items())
    mesh.focus(None)
    mesh.update()
    assert (mesh.coverage, fingerprint(mesh)) == (math.inf, whole)


def test_a_focus_that_moves_within_its_tiles_changes_nothing():
    mesh = bake(arrays(floor()), focus=((2, 2, 0), 3), **COARSE)
    mesh.focus((2.01, 2, 0), 3)
    assert (rebaked_tiles(mesh), mesh.version) == (set(), 0)


def test_a_world_past_the_limit_bakes_round_a_focus_only():
    mesh = bake(arrays(floor() * 200), focus=((900, 900, 0), 30))
    assert mesh.reachable((880, 900, 0), (920, 900, 0))
    with pytest.raises(SwordplayError, match="limit"):
        mesh.focus(None)


def test_a_saved_mesh_and_a_copy_keep_their_doors_and_change_apart(tmp_path):
    mesh = gated()
    mesh.set_door("gate", False)
    mesh.update()
    mesh.save(tmp_path / "gated.navmesh")
    for other in (load(tmp_path / "gated.navmesh"), mesh.copy()):
        assert (other.doors, other.sight.clear((0, -4, 1), (0, 4, 1))) == ({"gate": False}, False)
        other.set_door("gate", True)
        other.update()
        assert other.reachable(SOUTH, NORTH)
    assert not mesh.reachable(SOUTH, NORTH)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda mesh: mesh.set_door("gaet", False), "did you mean 'gate'"),
        (lambda mesh: mesh.add_obstacle((0, math.nan, 0), (1, 1, 1)), "position must be three finite"),
        (lambda mesh: mesh.add_obstacle((0, 0, 0), (1, 0, 1)), r"size\[1\]: must be greater than 0"),
        (lambda mesh: mesh.add_obstacle((0, 0, 0), (1, 1, 1), math.inf), "heading: must be a finite"),
        (lambda mesh: mesh.add_obstacle((0, 0, 0), (1, 1, 1), shape="cilinder"), "did you mean 'cylinder'"),
        (lambda mesh: mesh.remove_obstacle("crate"), "not one of this navmesh's obstacles"),
        (lambda mesh: mesh.focus((0, 0, 0)), "radius: must be a valid number"),
        (lambda mesh: mesh.rebake(arrays(floor() * 1000)), "limit"),
        (lambda mesh: NavMesh([], mesh.settings).add_obstacle((0, 0, 0), (1, 1, 1)), "no level to rebake"),
    ],
)
def test_a_bad_change_is_refused_and_leaves_nothing_to_do(change, fault):
    mesh = gated()
    with pytest.raises(SwordplayError, match=fault):
        change(mesh)
    assert mesh.start_update() is None
