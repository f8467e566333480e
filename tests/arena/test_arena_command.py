import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

from swordplay.cli import main

MAIN = Path(__file__).parents[2] / "main.py"
TOE_TO_TOE = """format = 1
squads = [
    { team = "blue", weapon = "dagger", at = [0, 0, 0] },
    { team = "red", weapon = "dagger", at = [0, 1.1, 0] },
]
"""


def arena(*words, **environment):
    command = [sys.executable, MAIN, *map(str, words)]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, timeout=120, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.usefixtures("private_screen")
def test_a_fight_in_a_window_is_the_fight_that_sim_runs(tmp_path, capsys):
    picture, replay = tmp_path / "a b" / "épée.png", tmp_path / "fight.replay"
    (scene := tmp_path / "close.scene.toml").write_text(TOE_TO_TOE)
    printed = arena(scene, "--seed", 3, "--frames", 72, "--screenshot", picture, "--record", replay)
    assert main(["sim", str(scene), "--seed", "3", "--seconds", "1.2"]) == 0
    outcome = capsys.readouterr().out
    assert " hit" in outcome
    assert printed.startswith("72 frames at ")
    assert printed.endswith(outcome)
    assert main(["replay", str(replay), "--check"]) == 0
    assert np.asarray(PIL.Image.open(picture)).std() > 30


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 can be left without a display")
def test_with_no_display_it_says_so_and_prints_who_won():
    printed = arena("duel", DISPLAY="")
    assert printed.startswith("There is no display")
    assert " wins." in printed


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--frames", "0"], "--frames must be at least 1"),
        (["--screenshot", "shot.txt"], "shot.txt: a screenshot's name must end in"),
        (["--model", "nobody.glb"], "nobody.glb: no such file"),
    ],
)
def test_bad_options_are_refused_before_a_window_opens(words, message, capsys):
    assert main(["arena", *words]) == 2
    assert message in capsys.readouterr().err
