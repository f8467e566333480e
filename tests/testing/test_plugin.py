import subprocess
import sys

from swordplay import load_replay

USERS_TESTS = """
from swordplay.testing import run_until

def test_that_passes(world):
    assert world.seed == 9

def test_that_fails(world):
    world.spawn("soldier", (0, 0, 0), team="blue", weapon="axe", ai=True)
    world.spawn("wolf", (0, 3, 0), team="red")
    assert len(run_until(world, "death").of("hit")) == 0
"""


def test_a_failure_prints_the_timeline_and_saves_a_replay(tmp_path):
    (tmp_path / "test_mine.py").write_text(USERS_TESTS)
    command = [sys.executable, "-m", "pytest", "--swordplay-seed=9", f"--rootdir={tmp_path}"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    assert "1 failed, 1 passed" in output
    assert "swordplay timeline, seed 9" in output
    assert "death      <wolf 1 of red>" in output
    (saved,) = (tmp_path / "replays").iterdir()
    assert str(saved) in output
    assert "death" in [event.kind for event in load_replay(saved).step(30)]
