import math

import panda3d.core as p3d
import pytest

import swordplay
from swordplay.arena.camera import Camera
from swordplay.arena.player import Player
from swordplay.world.replay.playback import Replay


@pytest.fixture
def camera():
    return Camera(p3d.NodePath("camera"), 0)


@pytest.fixture
def player(camera):
    """Alone on flat ground."""
    return Player(swordplay.World().spawn("soldier", (0, 0, 0), team="blue"), camera)


def look_at(camera, fighter, point):
    camera._node.set_pos(fighter.pos + p3d.LVector3(0, 0, 12))
    camera._node.look_at(*point)


def test_forward_is_where_the_camera_looks(player, camera):
    camera.turn(90, 0)
    player.steer(0, 1, walking=False)
    player.fighter.world.step(1)
    assert player.fighter.pos.x < -3
    assert player.fighter.pos.y == pytest.approx(0, abs=1e-6)


def test_walking_is_slower_and_a_diagonal_is_no_faster(player):
    speeds = []
    for keys in [(0, 1, False), (1, 1, False), (0, 1, True)]:
        player.steer(*keys)
        player.fighter.world.step(1)
        speeds.append(player.fighter.velocity.length())
    assert speeds[0] + 1e-4 >= speeds[1] > speeds[2] > 0


def test_the_fallen_do_not_turn_with_the_camera(player, camera):
    player.fighter.knock_down()
    camera.turn(90, 0)
    player.steer(0, 0, walking=False)
    assert player.fighter.heading == 0


@pytest.mark.parametrize(("weapon", "pitch"), [("longsword", 0), ("bow", 20)])
def test_only_a_ranged_weapon_takes_the_cameras_pitch(player, camera, weapon, pitch):
    player.fighter.equip(weapon)
    camera.turn(0, 20)
    player.steer(0, 0, walking=False)
    assert player.fighter.pitch == pytest.approx(pitch)


def test_a_click_draws_a_sheathed_weapon_and_then_strikes(player):
    world = player.fighter.world
    player.toggle_sheathed()
    world.step(2)
    assert player.fighter.attack_state == "sheathed"
    player.strike(True)
    world.step(2)
    player.strike(False)
    assert [event.strength for event in world.step(1) if event.kind == "swish"] == [1]


def test_quick_presses_step_through_weapons_that_are_not_drawn_yet(player):
    names = list(player.fighter.world.weapons)
    for step in (1, 1, -1, -1, -1):
        player.next_weapon(step)
    player.fighter.world.step(3)
    assert player.fighter.weapon.name == names[names.index("longsword") - 1]


def test_with_no_enemy_to_copy_the_spawned_one_is_still_hostile(player):
    enemy = player.spawn_enemy()
    assert any(event.kind == "hit" and event.fighter is enemy for event in enemy.world.step(10))


def test_an_enemy_spawned_towards_a_wall_stands_where_it_can_reach_the_player(camera):
    world = swordplay.load_scene("duel")
    player = Player(world.scene.player, camera)
    player.fighter.pos = (0, -16, 0)
    camera.turn(180, 0)
    assert world.navmesh.reachable(player.spawn_enemy().pos, player.fighter.pos)


def test_allies_go_to_the_middle_of_the_view_and_the_player_stays(player, camera):
    ally = player.fighter.world.spawn("soldier", (2, 0, 0), team="blue", ai=True)
    look_at(camera, player.fighter, (5, 8, 0))
    player.send_allies()
    ally.world.step(5)
    assert math.dist(ally.pos, (5, 8, 0)) < 1.1
    assert player.fighter.pos == (0, 0, 0)


def test_a_replay_holds_all_that_the_player_did(camera, tmp_path):
    world = swordplay.load_scene("duel")
    recording, player = world.record(), Player(world.scene.player, camera)
    look_at(camera, player.fighter, (3, 3, 0))
    actions = [
        player.take_control, lambda: player.steer(1, 1, False), lambda: player.strike(True),
        player.spawn_enemy, lambda: player.strike(False), lambda: player.next_weapon(1),
        player.toggle_ai, player.send_allies,
    ]  # fmt: skip
    for action in actions:
        action()
        world.step(0.5)
    recording.save(tmp_path / "play.replay")
    replay = Replay(tmp_path / "play.replay")
    replay.step(5)
    assert replay.finished
    assert [each.pos for each in replay.fighters] == [each.pos for each in world.fighters]
    replay.destroy()
