"""A level that changes under a running world."""

import pytest

from support.fights import dummy, watch, yard
from swordplay import SwordplayError, World, load_replay, nav
from swordplay.core.files import content
from swordplay.testing import run_for, run_until
from swordplay.world.events import as_record

WALL = (-20, 4, 12, 5, 3)
ACROSS = ((0, 0, 0), (0, 9, 0))


def trip(world, fighter, goal):
    """How a trip ended, and how far east it went."""
    fighter.go_to(goal)
    eastings, events = watch(world, 15, lambda: fighter.pos.x)
    (end,) = (event.kind for event in events if event.kind in ("arrived", "fell-short"))
    return end, max(eastings)


def test_each_body_size_in_use_gets_one_mesh(make_world, tmp_path):
    (giant := tmp_path / "giant.character.toml").write_text(
        f"model = '{content('models') / 'soldier.glb'}'\nheight = 3.2\nradius = 0.9"
    )
    world = make_world(yard(WALL, (13.4, 4, 20, 5, 3)))
    person, giants = dummy(world, (0, 0, 0)), [world.spawn(giant, (x, -5, 0)) for x in (-5, 5)]
    assert len(world.simulation.level.meshes) == 2
    assert trip(world, person, (0, 9, 0))[0] == "arrived"
    assert trip(world, giants[0], (0, 9, 0))[0] == "fell-short"


def test_a_door_that_closes_stops_a_trip_and_opens_again(make_world):
    world = make_world(scene="duel", fighters=0)
    walker, inside = dummy(world, (-13.8, -6, 0)), (-13.8, -14, 0)
    world.set_door("door", False)
    assert world.doors == {"door": False}
    assert trip(world, walker, inside)[0] == "fell-short"
    world.set_door("door", True)
    assert trip(world, walker, inside)[0] == "arrived"


def test_an_obstacle_takes_effect_a_fixed_number_of_ticks_later(make_world):
    world = make_world(yard())
    obstacle = world.add_obstacle((0, 4, 0), (10, 1, 2))
    blocked, _ = watch(world, 0.2, lambda: world.navmesh.raycast(*ACROSS) is not None)
    assert blocked.index(True) == 6
    world.remove_obstacle(obstacle)
    run_for(world, 0.2)
    assert world.navmesh.raycast(*ACROSS) is None


def test_a_body_of_a_new_size_meets_the_changes_made_before_it_came(make_world):
    world = make_world(yard())
    world.rebake(yard(WALL))
    world.add_obstacle((16, 4.5, 0), (9, 1, 3))
    link = world.add_link((-10, 2, 0), (-10, 7, 0))
    mesh = world.simulation.level.mesh_for(0.9, 3)
    assert mesh is not world.navmesh
    assert mesh.reachable(*ACROSS)
    world.remove_link(link)
    assert not mesh.reachable(*ACROSS)


def test_a_walker_replans_when_the_level_is_rebaked(make_world):
    world = make_world(yard())
    walker = dummy(world, (0, -10, 0))
    walker.go_to((0, 12, 0))
    run_for(world, 0.5)
    world.rebake(yard(WALL))
    eastings, events = watch(world, 12, lambda: walker.pos.x)
    assert events.of("arrived")
    assert max(eastings) > 12


def test_a_focus_keeps_only_the_ground_around_it(make_world):
    world = make_world(yard(half=80))
    whole = world.navmesh.area
    world.focus((0, 0, 0), 15)
    run_for(world, 0.2)
    assert world.navmesh.area < whole / 4


def test_a_navmesh_or_its_file_serves_as_the_level(tmp_path):
    mesh = nav.bake(yard(WALL))
    mesh.save(tmp_path / "yard.navmesh")
    assert World(mesh).navmesh.tiles == mesh.tiles
    world = World(tmp_path / "yard.navmesh")
    end, easting = trip(world, dummy(world, (0, 0, 0)), (0, 9, 0))
    assert (end, easting > 12) == ("arrived", True)


def test_a_level_with_no_ground_is_refused_at_once():
    with pytest.raises(SwordplayError, match="ground"):
        World(([(0, 0, 0), (5, 0, 0), (0, 0, 5)], [(0, 1, 2)]))


def test_flat_ground_cannot_be_changed(world):
    with pytest.raises(SwordplayError, match="flat ground"):
        world.add_obstacle((0, 0, 0), (1, 1, 1))


def test_a_replay_repeats_changes_to_the_level(make_world, tmp_path):
    world = make_world(yard())
    walker = dummy(world, (0, -10, 0))
    walker.paces = {"water": 0}
    walker.go_to((0, 12, 0))
    events = run_for(world, 0.3)
    world.rebake(yard(WALL))
    world.remove_obstacle(world.add_obstacle((5, 0, 0), (1, 1, 1)))
    world.add_obstacle((16, 4.5, 0), (9, 1, 3))
    world.remove_link(world.add_link((-15, 2, 0), (-15, 7, 0)))
    world.add_link((-10, 2, 0), (-10, 7, 0))
    events += run_until(world, "arrived")
    world.record().save(tmp_path / "changes.replay")
    assert events.of("link")
    repeated = run_for(load_replay(tmp_path / "changes.replay"), 30)
    assert list(map(as_record, repeated)) == list(map(as_record, events))
