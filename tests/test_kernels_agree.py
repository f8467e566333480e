"""Compiled kernels and their sources, run as plain Python, give the same mesh, paths, fight and poses."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import swordplay
from support.fights import warrior, yard
from support.needs import missing


def outcome():
    mesh = swordplay.nav.bake(yard((-3, 0, 2, 1, 2), (3, -4, 5, -2, 0.3), half=6), cell=0.25)
    paths = mesh.find_paths((0, -4, 0), [(0, 4, 0), (4, -3, 0.3), (0, 0.5, 9)])
    world = swordplay.World(mesh, seed=1)
    warrior(world, (0, -2, 0), weapon="greatsword"), warrior(world, (5, 4, 0), weapon="bow")
    warrior(world, (0, 3, 0), team="red")
    events = world.step(5)
    world.update_poses()
    return {
        "kernels": swordplay.KERNELS,
        "words": [path.status for path in paths] + [f"{event.fighter.id} {event.kind}" for event in events],
        "mesh": np.concatenate(mesh.polygons()).tolist(),
        "paths": np.concatenate([path.points for path in paths]).tolist(),
        "times": [event.time for event in events],
        "joints": [fighter.joint_positions().tolist() for fighter in world.fighters],
    }


def test_compiled_and_interpreted_kernels_agree():
    if swordplay.KERNELS != "compiled":
        missing("the kernels are not compiled")
    program = "import json, test_kernels_agree as this; print(json.dumps(this.outcome()))"
    environment = os.environ | {"SWORDPLAY_KERNELS": "interpreted"}
    printed = subprocess.check_output(
        [sys.executable, "-c", program], cwd=Path(__file__).parent, env=environment
    )
    compiled, interpreted = outcome(), json.loads(printed)
    assert interpreted["kernels"] == "interpreted"
    assert interpreted["words"] == compiled["words"]
    assert {"0 hit", "1 shot"} <= set(compiled["words"])
    for name in ("mesh", "paths", "times", "joints"):
        assert np.array(interpreted[name]) == pytest.approx(np.array(compiled[name]), abs=1e-3), name
