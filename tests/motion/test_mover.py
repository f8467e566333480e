"""Orders that make no sense, and any order at any time."""

import ast
import math
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from support.motion import Yard, baked, box, brawl, floor
from swordplay.core.errors import SwordplayError
from swordplay.motion import walker


@pytest.mark.parametrize(
    "order",
    [
        lambda mover: mover.go_to((math.nan, 0, 0)),
        lambda mover: mover.go_to((0, 0)),
        lambda mover: mover.go_to((1, 1, 0), pace=0),
        lambda mover: mover.move(math.inf, 0),
        lambda mover: mover.step(0, 1, -1),
        lambda mover: mover.teleport((0, 1e300, 0)),
        lambda mover: mover.chase(mover.slot, 1),
        lambda mover: mover.chase(99, 1),
        lambda mover: mover.chase(-1, 1),
        lambda mover: mover.chase(1, math.nan),
        lambda mover: mover.face(99),
        lambda mover: mover.face_heading(math.nan),
        lambda mover: setattr(mover, "opponent", 99),
        lambda mover: setattr(mover, "max_speed", -1),
        lambda mover: setattr(mover, "paces", {"water": 2}),
        lambda mover: setattr(mover, "paces", 0.5),
    ],
)
def test_a_bad_order_is_refused_and_changes_nothing(order):
    yard = Yard()
    mover, _ = yard.add(0, 0), yard.add(5, 5)
    with pytest.raises(SwordplayError):
        order(mover)
    yard.run(0.1)
    assert (yard.at(mover), mover.status) == ((0, 0, 0), "idle")


@pytest.fixture(scope="module")
def mesh():
    mesh = baked(floor(-10, -10, 10, 10), box(-3, -3, 3, 3), box(5, -8, 6, 8))
    mesh.add_link((0, 2, 3), (0, 4, 0), "climb", two_way=True)
    return mesh


@pytest.mark.parametrize("seed", range(4))
def test_any_series_of_orders_keeps_everybody_on_the_mesh_and_repeats_exactly(mesh, seed):
    assert brawl(mesh, seed) == brawl(mesh, seed)


def test_the_kernels_move_everybody_the_same_way_uncompiled(mesh, tmp_path):
    mesh.save(tmp_path / "yard.navmesh")
    imports = "from support.motion import brawl; from swordplay.nav import load"
    script = f"{imports}; print(brawl(load('yard.navmesh'), 0, 120))"
    environment = os.environ | {"SWORDPLAY_KERNELS": "interpreted", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True
    )
    assert np.array(ast.literal_eval(printed)) == pytest.approx(np.array(brawl(mesh, 0, 120)), abs=1e-3)


def test_a_quiet_trip_sends_no_event_however_it_ends(mesh):
    yard = Yard(mesh)
    mover = yard.add(-8, -8)
    for goal, falls_short in (((-8, -4, 0), False), ((-30, -4, 0), True)):
        mover.go_to(goal, quiet=True)
        yard.finish(mover)
        assert (mover.fell_short, yard.events) == (falls_short, [])


def test_a_row_has_the_same_fields_in_python_and_in_c():
    declared = Path(walker.__file__).with_suffix(".pxd")
    structs = re.findall(r"cdef struct (\w+?)(?:Row)?:\n((?:    .*\n)+)", declared.read_text())
    for name, lines in structs:
        fields = [
            field
            for line in lines.splitlines()
            for field in re.findall(r"[a-z][a-z_]*", line.split(maxsplit=1)[1])
        ]
        assert fields == [field for field, _ in getattr(walker, name)._fields_]
    assert len(structs) > 10
