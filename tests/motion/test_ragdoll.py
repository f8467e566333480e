import os
import subprocess
import sys

import numpy as np
import pytest

import swordplay
from support.motion import box, floor, level_of
from support.needs import missing
from support.showbase import run_frames, windowless_base
from swordplay.kit import Ragdolls
from swordplay.world.events import as_record
from test_examples import BRIEFLY, EXAMPLES, output_of


@pytest.fixture
def base():
    with windowless_base() as base:
        yield base
        base.task_mgr.remove("swordplay-ragdolls")


def drawn(base, fighter, *bones):
    figure, names = fighter.world.display.figure(fighter), fighter.character.humanoid
    sockets = [figure.socket(names[bone]) for bone in bones]
    run_frames(base, 1)
    return np.array([socket.get_pos(base.render) for socket in sockets])


def test_a_ragdoll_takes_over_without_a_jump_falls_on_the_level_in_one_piece_and_ends_with_a_revival(base):
    world = swordplay.init(base, level=level_of(floor(-9, -9, 9, 9), box(-4, -4, 4, 4, high=2)))
    ragdolls, fighter = Ragdolls(base, world), world.spawn("soldier", (0, 0, 2))
    bones = "head", "hips", "leftUpperLeg", "leftLowerLeg", "leftFoot", "rightHand"
    run_frames(base, 5)
    standing = drawn(base, fighter, *bones)
    fighter.damage(1000)
    assert drawn(base, fighter, *bones) == pytest.approx(standing, abs=0.05)
    run_frames(base, 240)
    lying = drawn(base, fighter, *bones)
    assert fighter in ragdolls
    assert lying[:, 2] == pytest.approx(2.2, abs=0.25)
    lengths = [np.linalg.norm(np.diff(pose[1:5], axis=0), axis=1) for pose in (lying, standing)]
    assert lengths[0] == pytest.approx(lengths[1], abs=0.03)
    fighter.revive()
    run_frames(base, 120)
    assert fighter not in ragdolls
    assert drawn(base, fighter, "head")[0, 2] > 3.3


def test_ragdolls_change_nothing_in_the_fight_and_leave_creatures_alone(base):
    logs = []
    for limp in (False, True):
        world = swordplay.init(base)
        ragdolls = Ragdolls(base, world, most=1) if limp else ()
        fighters = [world.spawn(name, (x, 0, 0)) for x, name in enumerate(["soldier"] * 3 + ["wolf"])]
        logs.append([])
        world.on(swordplay.Event, lambda event: logs[-1].append(as_record(event)))
        for fighter in fighters:
            fighter.push((0, 2, 2))
            fighter.damage(1000)
        world.remove(fighters[0])
        run_frames(base, 60)
        logs[-1] += [fighter.joint_positions().tolist() for fighter in fighters[1:]]
        assert [fighter in ragdolls for fighter in fighters] == [False, limp, limp, False]
        world.destroy()
    run_frames(base, 1)
    assert logs[0] == logs[1]
    assert not base.task_mgr.hasTaskNamed("swordplay-ragdolls")


def test_bullet_is_not_loaded_unless_a_game_asks_for_it():
    script = "import sys, swordplay.kit; sys.exit('panda3d.bullet' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_bullet_example_runs(tmp_path):
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        missing("there is no display")
    assert "of blue> takes" in output_of("-c", BRIEFLY, EXAMPLES / "bullet_bodies.py", folder=tmp_path)
