import math

import panda3d.core as p3d
import pytest

import swordplay
from swordplay.arena.sandbox import Sandbox


@pytest.fixture
def sandbox():
    """Alone on flat ground."""
    return Sandbox(swordplay.World().spawn("soldier", (0, 0, 0), team="blue"))


def looking_at(point):
    camera = p3d.NodePath("camera")
    camera.set_z(12)
    camera.look_at(*point)
    return camera


def test_quick_presses_step_through_weapons_that_are_not_drawn_yet(sandbox):
    names = list(sandbox.player.world.weapons)
    for step in (1, 1, -1, -1, -1):
        sandbox.next_weapon(step)
    sandbox.player.world.step(3)
    assert sandbox.player.weapon.name == names[names.index("longsword") - 1]


def test_with_no_enemy_to_copy_the_spawned_one_is_still_hostile(sandbox):
    enemy = sandbox.spawn_enemy(0)
    assert any(event.kind == "hit" and event.fighter is enemy for event in enemy.world.step(10))


def test_an_enemy_spawned_towards_a_wall_stands_where_it_can_reach_the_player():
    world = swordplay.load_scene("duel")
    player = world.scene.player
    player.pos = (0, -16, 0)
    assert world.navmesh.reachable(Sandbox(player).spawn_enemy(180).pos, player.pos)


def test_allies_go_to_the_middle_of_the_view_and_the_player_stays(sandbox):
    ally = sandbox.player.world.spawn("soldier", (2, 0, 0), team="blue", ai=True)
    sandbox.send_allies(looking_at((5, 8, 0)))
    ally.world.step(5)
    assert math.dist(ally.pos, (5, 8, 0)) < 1.1
    assert sandbox.player.pos == (0, 0, 0)


def test_a_replay_holds_all_that_was_done(tmp_path):
    world = swordplay.load_scene("duel")
    recording, sandbox = world.record(), Sandbox(world.scene.player)
    actions = [
        sandbox.toggle_ai, lambda: sandbox.spawn_enemy(0), lambda: sandbox.next_weapon(1),
        sandbox.toggle_doors, sandbox.toggle_ai, lambda: sandbox.send_allies(looking_at((3, 3, 0))),
    ]  # fmt: skip
    for action in actions:
        action()
        world.step(0.5)
    recording.save(tmp_path / "play.replay")
    replay = swordplay.load_replay(tmp_path / "play.replay")
    replay.step(5)
    assert replay.finished
    assert [each.pos for each in replay.fighters] == [each.pos for each in world.fighters]
    replay.destroy()
