"""Every example runs as a user would run it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.needs import missing

EXAMPLES = Path(__file__).parent.parent / "examples"

# Runs a windowed example unchanged, on a clock of its own, and ends it after six seconds of that clock.
BRIEFLY = """
import runpy, sys
from direct.showbase.ShowBase import ShowBase
from panda3d.core import ClockObject, load_prc_file_data

load_prc_file_data("", "audio-library-name null\\nwin-size 320 240")
clock = ClockObject.get_global_clock()
clock.mode, clock.dt = ClockObject.M_non_real_time, 1 / 20
ShowBase.run = lambda base: [base.task_mgr.step() for _ in range(120)]
runpy.run_path(sys.argv[1], run_name="__main__")
"""


def output_of(*arguments, folder):
    done = subprocess.run([sys.executable, *map(str, arguments)], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ("navigation_alone.py", "The path is complete"),
        ("graph_alone.py", "fireball"),
        ("custom_ai_and_damage.py", "in the back"),
    ],
)
def test_an_example_without_a_window_runs(example, expected, tmp_path):
    assert expected in output_of(EXAMPLES / example, folder=tmp_path)


def test_the_smallest_game_runs(tmp_path):
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        missing("there is no display")
    assert "of blue> takes" in output_of("-c", BRIEFLY, EXAMPLES / "smallest_game.py", folder=tmp_path)


def test_a_users_own_tests_pass(tmp_path):
    assert "3 passed" in output_of("-m", "pytest", EXAMPLES / "test_my_weapons.py", folder=tmp_path)
