import math
from random import Random

import numpy as np
import panda3d.core as p3d
import pytest

from swordplay import nav
from swordplay.arena.camera import PITCH_LIMITS, WATCHING_ANGLES, Camera, Subject
from swordplay.core import files

HEIGHT = 1.8


@pytest.fixture(scope="module")
def mesh():
    return nav.bake(files.content("models") / "arena.glb")


def camera_behind(feet, heading, sight, pitch=0.0):
    camera = Camera(p3d.NodePath("camera"), heading)
    camera.turn(0, pitch)
    camera.follow(Subject(p3d.LPoint3(*feet), HEIGHT), sight, 1 / 60)
    return camera


def test_no_wall_ever_comes_between_the_camera_and_the_fighter(mesh):
    rng, pulled_in = Random(1), 0
    for _ in range(400):
        feet, heading, pitch = mesh.random_point(rng), rng.uniform(-180, 180), rng.uniform(-60, 45)
        position = camera_behind(feet, heading, mesh.sight, pitch).position
        assert mesh.sight.clear(np.add(feet, (0, 0, 0.9 * HEIGHT)), position)
        pulled_in += math.dist(position, feet) < 3
    assert pulled_in > 20


def test_it_jumps_in_front_of_a_wall_and_eases_back_out(mesh):
    feet = p3d.LPoint3(0, -17, 0)
    camera = camera_behind(feet, 0, mesh.sight)
    assert camera.position.y > -18 + 0.2
    camera.turn(180, 0)
    distances = []
    for _ in range(120):
        camera.follow(Subject(feet, HEIGHT), mesh.sight, 1 / 60)
        distances.append((camera.position - feet).length())
    assert 0 <= min(np.diff(distances)) <= max(np.diff(distances)) < 0.25
    assert distances[-1] > 5


def test_looking_up_keeps_it_above_flat_ground():
    camera = camera_behind((0, 0, 0), 0, None, pitch=500)
    assert camera.pitch == PITCH_LIMITS[1]
    assert camera.position.z > 0.2


@pytest.mark.parametrize("fps", [20, 240])
def test_it_trails_a_fighter_the_short_way_round_at_any_frame_rate(fps):
    camera = Camera(p3d.NodePath("camera"), 170)
    for _ in range(fps):
        camera.follow(Subject(p3d.LPoint3(), HEIGHT, -170 - WATCHING_ANGLES[0]), None, 1 / fps)
    assert camera.heading == pytest.approx(-174.04, abs=0.01)


def test_it_watches_a_fighter_beside_a_wall_from_the_open_side(mesh):
    feet, camera = p3d.LPoint3(17, 3, 0), Camera(p3d.NodePath("camera"), 0)
    for _ in range(240):
        camera.follow(Subject(feet, HEIGHT, heading=0), mesh.sight, 1 / 60)
    assert camera.position.x < feet.x - 3
