"""A world in a running game. These need no window.

The rule tested here is SAVE-02.
"""

import gc
import weakref

import numpy as np
import panda3d.core as p3d
import pytest

import swordplay
from support.showbase import run_frames, windowless_base
from support.skinning import vertices_under
from swordplay import SwordplayError
from swordplay.panda.sound import sound_for


@pytest.fixture
def base():
    with windowless_base() as base:
        yield base


@pytest.fixture(scope="module")
def soldier():
    return swordplay.load_character("soldier")


def duel(world, character):
    return [
        world.spawn(character, (x, 0, 0), team=team, weapon="longsword", ai=True)
        for x, team in ((0, "red"), (3, "blue"))
    ]


def footprint(base):
    """All that a plugin might disturb."""
    nodes = [
        (str(path), path.get_state(), path.get_transform()) for path in base.render.find_all_matches("**")
    ]
    tasks = sorted(task.name for task in base.task_mgr.getAllTasks())
    pages = p3d.ConfigPageManager.get_global_ptr().get_num_explicit_pages()
    return nodes, tasks, sorted(base.messenger.get_events()), pages, base.clock.mode


def test_init_adds_one_task_and_nothing_else(base):
    nodes, tasks, *rest = footprint(base)
    swordplay.init(base)
    assert footprint(base) == (nodes, sorted([*tasks, "swordplay"]), *rest)


@pytest.mark.parametrize("instanced", [False, True])
def test_destroying_a_world_leaves_nothing_behind(base, soldier, instanced):
    before = footprint(base)
    world = swordplay.init(base, instanced=instanced, sound=True)
    archer = world.spawn(soldier, (0, -9, 0), weapon="bow")
    duel(world, soldier)
    archer.begin_attack()
    archer.release_attack()
    while not base.render.find("**/projectiles"):
        assert world.time < 5
        run_frames(base, 1)
    world.destroy()
    assert footprint(base) == before
    gone = weakref.ref(world)
    del world, archer
    run_frames(base, 1)
    gc.collect()
    assert gone() is None


@pytest.mark.parametrize("rate", [13, 60, 144])
def test_a_fight_is_the_same_at_any_frame_rate_as_without_a_window(base, soldier, rate):
    base.clock.dt, seen = 1 / rate, []
    shown, hidden = swordplay.init(base, seed=4), swordplay.World(seed=4)
    duel(shown, soldier), duel(hidden, soldier)
    shown.on(swordplay.Event, seen.append)
    run_frames(base, 3 * rate)
    expected = [event for _ in range(round(shown.time * 60)) for event in hidden.step(1 / 60)]
    assert shown.time == pytest.approx(3, abs=0.1)
    assert "hit" in {event.kind for event in seen}
    assert repr(seen) == repr(expected)


def test_a_node_moves_evenly_between_ticks(base, soldier):
    walker = swordplay.init(base).spawn(soldier, (0, 0, 0))
    walker.move(0, 1)
    run_frames(base, 60)
    base.clock.dt, places = 1 / 200, []
    for _ in range(12):
        run_frames(base, 1)
        places.append(walker.node.get_y(base.render))
    assert np.diff(places) == pytest.approx(walker.max_speed / 200, rel=0.02)


def test_a_teleport_shows_at_once_even_while_paused(base, soldier):
    world = swordplay.init(base)
    walker = world.spawn(soldier, (0, 0, 0))
    walker.move(0, 1)
    run_frames(base, 30)
    world.paused, time = True, world.time
    walker.pos, walker.heading = (5, 6, 0), 90
    run_frames(base, 3)
    assert world.time == time
    assert [*walker.node.get_pos(), walker.node.get_h()] == pytest.approx([5, 6, 0, 90])
    world.display.step_once()
    assert world.time == pytest.approx(time + 1 / 60)


def test_a_long_frame_runs_a_bounded_number_of_ticks(base):
    world = swordplay.init(base)
    base.clock.dt = 10
    run_frames(base, 2)
    assert 0.1 <= world.time <= 0.5


def test_time_scale_slows_the_world(base):
    world = swordplay.init(base)
    world.time_scale = 0.25
    run_frames(base, 60)
    assert world.time == pytest.approx(0.25, abs=0.02)


def test_a_messenger_listener_may_spawn_and_remove_fighters(base, soldier):
    world = swordplay.init(base)
    fighters = duel(world, soldier)

    def replace(event):
        world.remove(event.victim)
        world.spawn(soldier, (20, 0, 0))

    base.accept_once("swordplay-hit", replace)
    run_frames(base, 180)
    (victim,) = set(fighters) - set(world.fighters)
    assert not victim.node.has_parent()
    assert set(base.render.find_all_matches("fighter-*")) == {fighter.node for fighter in world.fighters}
    assert list(world.fighters[-1].node.get_pos()) == [20, 0, 0]


def test_a_listener_may_destroy_the_world(base, soldier):
    world = swordplay.init(base)
    duel(world, soldier)
    base.accept("swordplay-swish", lambda _: world.destroy())
    base.clock.dt = 0.1
    run_frames(base, 40)
    assert not base.task_mgr.hasTaskNamed("swordplay")
    assert not base.render.find("fighter-*")


def test_a_fighter_fights_on_after_the_game_removes_its_node(base, soldier):
    world = swordplay.init(base)
    red, _ = duel(world, soldier)
    red.node.remove_node()
    run_frames(base, 30)
    red.equip("axe")
    world.remove(red)
    run_frames(base, 2)
    assert len(base.render.find_all_matches("**/body")) == 1


def test_equipping_changes_what_is_drawn(base, soldier):
    fighter = swordplay.init(base).spawn(soldier, (0, 0, 0), weapon="fists")
    bare = len(vertices_under(fighter.node))
    fighter.equip("greatsword")
    assert len(vertices_under(fighter.node)) > bare


def test_what_is_on_a_socket_survives_a_reload(base, soldier):
    world = swordplay.init(base)
    fighter = world.spawn(soldier, (0, 0, 0))
    torch = world.display.figure(fighter).socket("off-hand").attach_new_node("torch")
    world.reload_character(soldier, swordplay.load_character("soldier"))
    run_frames(base, 1)
    assert torch.get_parent() == world.display.figure(fighter).socket("off-hand")
    assert 0.5 < torch.get_z(base.render) < 1.8


def test_an_arrow_is_drawn_behind_its_tip_along_its_flight(base, soldier):
    world = swordplay.init(base)
    archer = world.spawn(soldier, (0, 0, 0), weapon="bow", heading=-90)
    archer.begin_attack()
    run_frames(base, 120)
    archer.release_attack()
    while not (flights := world.simulation.combat.projectiles.flights()) or flights[0][1][0] < 5:
        assert world.time < 5
        run_frames(base, 1)
    ((_, position, velocity),) = flights
    low, high = base.render.find("**/projectiles").get_tight_bounds()
    assert high.x == pytest.approx(position[0] - velocity[0] * (world.time - world.display.time), abs=0.02)
    assert list(high - low) == pytest.approx([0.82, 0.05, 0.05], abs=0.06)


def test_atk_11_a_swish_sounds_with_its_own_volume_and_pitch(soldier):
    """ATK-11"""
    world = swordplay.World()
    fighter = world.spawn(soldier, (0, 0, 0), weapon="longsword")
    fighter.begin_attack()
    world.step(2)
    fighter.release_attack()
    (swish,) = [sound_for(event) for event in world.step(2) if event.kind == "swish"]
    assert swish == ("swish", pytest.approx(1.0), pytest.approx(1.15))


def test_attaching_twice_or_to_something_else_is_refused(base):
    with pytest.raises(SwordplayError, match="already"):
        swordplay.attach(base, swordplay.init(base))
    with pytest.raises(SwordplayError, match="ShowBase"):
        swordplay.init(base.render)


def test_a_socket_follows_a_joint_that_moves_no_mesh(base, samples):
    knight, world = swordplay.load_character(samples / "characters/Knight.glb"), swordplay.init(base)
    fighter = world.spawn(knight, (3, 2, 0), heading=40)
    joint = knight.joint_names.index("handIK.r")
    assert knight.model.skeleton.joints[joint] not in knight.rig.essential
    socket = world.display.figure(fighter).socket("handIK.r")
    fighter.begin_attack()
    world.step(0.6)
    world.update_poses()
    assert list(socket.get_pos(base.render)) == pytest.approx(fighter.joint_positions()[joint], abs=1e-4)


def test_a_socket_follows_a_rigid_mesh_that_no_clip_moves(base, samples):
    knight, world = swordplay.load_character(samples / "characters/Knight.glb"), swordplay.init(base)
    fighter = world.spawn(knight, (3, 2, 0), heading=40)
    socket = world.display.figure(fighter).socket("Round_Shield")
    fighter.begin_attack()
    world.step(0.6)
    world.update_poses()
    animation = fighter.components.animation
    shield = animation.batch.whole_pose(animation.row)[knight.model.skeleton.names.index("Round_Shield")]
    assert list(socket.get_pos()) == pytest.approx(shield[3, :3], abs=1e-4)


@pytest.mark.parametrize("instanced", [False, True])
@pytest.mark.parametrize("by_file", [False, True])
def test_save_02_the_display_follows_a_restore_and_a_load(base, soldier, tmp_path, by_file, instanced):
    world, restores = swordplay.init(base, instanced=instanced), []
    base.accept("swordplay-restored", restores.append)
    stays, goes = duel(world, soldier)
    hat = stays.node.attach_new_node("hat")
    run_frames(base, 40)
    world.update_poses()
    before, joints, nodes = world.snapshot(), goes.joint_positions(), (stays.node, goes.node)
    world.save(tmp_path / "game.save")

    world.remove(goes)
    stays.transform("wolf")
    newcomers = [world.spawn(soldier, (x, 5, 0)) for x in range(20)]
    assert newcomers[0].node.get_parent() == base.render
    run_frames(base, 20)
    world.load(tmp_path / "game.save") if by_file else world.restore(before)
    world.update_poses()

    assert (restores, stays.character, hat.get_parent()) == ([world], soldier, stays.node)
    assert [node.get_parent() for node in nodes] == [base.render] * 2
    assert not newcomers[0].node.has_parent()
    assert (goes.node.get_pos() - goes.pos).length() < 1e-5
    assert goes.joint_positions() == pytest.approx(joints, abs=0.05)
    hits = []
    base.accept("swordplay-hit", hits.append)
    run_frames(base, 200)
    assert hits
