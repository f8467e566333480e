"""A level's changes belong to one world, and are restored and saved with it."""

import numpy as np
import pytest

from support.fights import dummy
from support.saving import TICK, assert_resumes
from support.yards import box, level, yard
from swordplay import SwordplayError, World, nav
from swordplay.testing import run_for
from swordplay.world import saved_level

OUTSIDE, INSIDE, DECK = (0, -8, 0), (0, -1, 0), (-3, 5, 3)
CRATED = level(box(0, 0, 20, 20, -1, 0), box(3, 3, 2, 2, 0, 2))


@pytest.fixture(scope="module")
def mesh():
    return nav.bake(yard(), cell=0.25, tile_cells=32)


def seen(mesh):
    """All that a game can read of a mesh's changes."""
    corners = np.concatenate(mesh.polygons()).tolist()
    sight = mesh.sight.cast((0, -8, 1), (0, -1, 1)), mesh.sight.cast((3, -3, 1), (3, 0, 1))
    route = mesh.find_path(DECK, OUTSIDE).points.tolist()
    return corners, mesh.doors, mesh.links, mesh.alterations, mesh.coverage, sight, route


def change(world):
    world.set_door("gate", False)
    world.add_obstacle((3, -2, 0), (1, 1, 2))
    world.add_link((-1.5, 5, 3), (1, 5, 0), "drop")
    world.focus((0, 0, 0), 9)


def test_save_03_a_world_s_changes_reach_neither_another_world_nor_the_caller_s_mesh(mesh):
    """SAVE-03"""
    before, changed, other = seen(mesh), World(mesh), World(mesh)
    change(changed)
    run_for(changed, 0.2), run_for(other, 0.2)
    assert not changed.navmesh.reachable(OUTSIDE, INSIDE)
    assert seen(mesh) == seen(other.navmesh) == before != seen(changed.navmesh)


def test_a_world_starts_from_the_caller_s_changes_and_does_not_follow_later_ones(mesh):
    given = mesh.copy()
    given.set_door("gate", open=False)  # not yet baked
    world = World(given)
    given.set_door("gate", open=True)
    run_for(world, 0.2)
    assert (world.doors, world.navmesh.reachable(OUTSIDE, INSIDE)) == ({"gate": False}, False)


@pytest.mark.parametrize("ticks", [0, 1, 4, 7])
def test_save_03_changes_are_restored_before_during_and_after_their_rebake(mesh, ticks):
    """SAVE-03"""
    world = World(mesh)
    shown, unchanged = world.navmesh, world.snapshot()
    change(world)
    world.step(ticks * TICK)
    snapshot = world.snapshot()

    def what_follows():
        return [(seen(shown), shown.version, shown.updating, world.step(TICK)) for _ in range(9)]

    expected = what_follows()
    world.rebake(CRATED)
    run_for(world, 0.15)
    world.add_obstacle((-3, -8, 0), (1, 1, 1))
    world.step(2 * TICK)
    world.restore(snapshot)
    assert what_follows() == expected
    world.restore(unchanged)
    run_for(world, 0.2)
    assert (world.navmesh is shown, seen(shown)) == (True, seen(mesh))


@pytest.mark.parametrize("ticks", [0, 3, 8])
def test_save_03_a_walk_through_a_changing_level_resumes_from_a_saved_game(mesh, tmp_path, ticks):
    """SAVE-03"""
    world = World(mesh)
    dummy(world, DECK).go_to(OUTSIDE)
    change(world)
    world.step(ticks * TICK)
    assert_resumes(world, tmp_path, 3, lambda world, tick: tick == 60 and world.set_door("gate", True), mesh)


def test_a_rebaked_level_resumes_from_the_level_as_it_began_or_as_it_is(tmp_path):
    world = World(yard())
    dummy(world, (0, 0, 0)).go_to((7, 7, 0))
    world.rebake(CRATED)
    run_for(world, 0.2)
    snapshot = world.snapshot()
    for given in yard(), CRATED:
        world.restore(snapshot)
        assert_resumes(world, tmp_path, level=given)


def test_a_tile_whose_change_is_undone_is_the_original_one_again(mesh):
    twin = mesh.copy()
    crates = [twin.add_obstacle((x, -8, 0), (1, 1, 1)) for x in (-9, 9)]
    twin.update()
    twin.remove_obstacle(crates[0])
    twin.update()
    assert {key[0] for key, tile in twin.tiles.items() if tile is not mesh.tiles[key]} <= {0, 1}


def test_save_04_the_stable_record_puts_a_level_s_changes_onto_a_new_world():
    """SAVE-04"""
    world, fresh = World(CRATED), World(CRATED)
    world.rebake(yard())
    change(world)
    record = saved_level.SavedLevel.model_validate_json(
        saved_level.describe(world.simulation.level).model_dump_json()
    )
    saved_level.apply(record, fresh.simulation.level)
    run_for(world, 0.2)
    assert seen(fresh.navmesh) == seen(world.navmesh)
    for other, message in (None, "give that as level"), (level(box(0, 0, 9, 9, -1, 0)), "not the level"):
        with pytest.raises(SwordplayError, match=message):
            saved_level.apply(record, World(other).simulation.level)
