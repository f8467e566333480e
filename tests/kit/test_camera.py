import math
from random import Random

import numpy as np
import pytest

import swordplay
from support.showbase import run_frames
from swordplay.kit import ThirdPersonCamera
from swordplay.kit.camera import PITCH_LIMITS, SIDE_ANGLES


@pytest.fixture
def in_castle(base):
    world = swordplay.load_scene("duel", fighters=0)
    swordplay.attach(base, world)
    return world.spawn("soldier", (0, 0, 0), team="blue")


def test_no_wall_ever_comes_between_the_camera_and_the_fighter(base, in_castle):
    hero, mesh, rng, pulled_in = in_castle, in_castle.world.navmesh, Random(1), 0
    camera, base.clock.dt = ThirdPersonCamera(base, hero), 1  # long enough for it to settle
    for _ in range(300):
        hero.pos = mesh.random_point(rng)
        camera.turn(rng.uniform(-180, 180), rng.uniform(-45, 45))
        run_frames(base, 1)
        assert mesh.sight.clear(np.add(hero.pos, (0, 0, 0.9 * hero.height)), base.camera.get_pos())
        pulled_in += math.dist(base.camera.get_pos(), hero.pos) < 3
    assert pulled_in > 20


def test_it_jumps_in_front_of_a_wall_and_eases_back_out(base, in_castle):
    in_castle.pos = (0, -17, 0)
    camera = ThirdPersonCamera(base, in_castle)
    assert base.camera.get_y() > -18 + 0.2
    camera.turn(180, 0)
    distances = []
    for _ in range(120):
        run_frames(base, 1)
        distances.append((base.camera.get_pos() - in_castle.pos).length())
    assert 0 <= min(np.diff(distances)) <= max(np.diff(distances)) < 0.25
    assert distances[-1] > 5


@pytest.mark.parametrize("y", [-17.5, -17, -16.5])
def test_with_a_wall_behind_it_sees_the_enemy_over_the_fighters_head(base, in_castle, y):
    in_castle.pos = (0, y, 0)
    ThirdPersonCamera(base, in_castle)
    run_frames(base, 30)
    assert base.camera.get_z() > in_castle.height + 0.6
    assert base.cam.node().is_in_view(base.cam.get_relative_point(base.render, (0, y + 2, 1.5)))


def test_looking_up_keeps_it_above_flat_ground(base, hero):
    camera = ThirdPersonCamera(base, hero)
    camera.turn(0, 500)
    run_frames(base, 1)
    assert camera.pitch == PITCH_LIMITS[1]
    assert base.camera.get_z() > 0.2


@pytest.mark.parametrize("fps", [20, 240])
def test_left_alone_it_swings_behind_the_short_way_round_at_any_frame_rate(base, hero, fps):
    hero.heading, base.clock.dt = 170, 1 / fps
    run_frames(base, 1)
    camera = ThirdPersonCamera(base, hero)
    hero.heading = -170
    run_frames(base, fps)
    assert camera.heading == pytest.approx(-174.04, abs=0.01)


def test_it_watches_the_ai_beside_a_wall_from_the_open_side(base, in_castle):
    in_castle.pos, in_castle.ai = (17, 3, 0), True
    camera = ThirdPersonCamera(base, in_castle)
    run_frames(base, 240)
    assert base.camera.get_x() < in_castle.pos.x - 3
    assert min(abs(camera.heading - angle) for angle in SIDE_ANGLES) < 2


def test_it_locks_on_to_the_enemy_ahead_and_keeps_it_in_view_until_it_dies(base, world, hero):
    for place, team in [((0, 2, 0), "blue"), ((0, -3, 0), "red"), ((1, 3, 0), None), ((0, 25, 0), "red")]:
        world.spawn("soldier", place, team=team)
    enemy, camera = world.spawn("soldier", (-2, 6, 0), team="red"), ThirdPersonCamera(base, hero)
    camera.toggle_lock()
    assert camera.target is enemy
    enemy.pos = (8, 0, 0)
    camera.turn(90, 0)
    run_frames(base, 60)
    assert base.camera.get_relative_point(base.render, enemy.pos).x == pytest.approx(0, abs=0.05)
    assert camera.heading == pytest.approx(-90, abs=5)
    enemy.health = 0
    run_frames(base, 1)
    assert camera.target is None


def test_it_does_not_lock_on_through_a_wall(base, in_castle):
    in_castle.pos = (0, -16, 0)
    enemy = in_castle.world.spawn("soldier", (0, -10, 0), team="red")
    in_castle.world.add_obstacle((0, -13, 0), (4, 1, 3))
    run_frames(base, 10)
    camera = ThirdPersonCamera(base, in_castle)
    camera.toggle_lock()
    assert camera.target is None
    camera.lock_on(enemy)
    assert camera.target is enemy


def test_a_second_camera_replaces_the_first_and_gives_the_games_own_back(base, world, hero):
    rig = base.render.attach_new_node("rig")
    base.camera.reparent_to(rig)
    base.camera.set_pos(1, 2, 3)
    lens = base.camLens.get_min_fov(), base.camLens.get_near()
    ThirdPersonCamera(base, hero)
    second = ThirdPersonCamera(base, world.spawn("soldier", (50, 0, 0)))
    run_frames(base, 2)
    assert base.camera.get_x(base.render) > 45
    second.destroy()
    run_frames(base, 2)
    assert (base.camera.get_parent(), base.camera.get_pos()) == (rig, (1, 2, 3))
    assert (base.camLens.get_min_fov(), base.camLens.get_near()) == pytest.approx(lens)
