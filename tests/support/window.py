"""Runs a test in a process of its own with a window, since a graphics driver may crash or keep state."""

import functools
import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import panda3d.core as p3d

from support.needs import missing

SIZE = 240, 160
CONFIG = f"audio-library-name null\nsync-video 0\nmodel-cache-dir\nwin-size {SIZE[0]} {SIZE[1]}\n"


def in_own_process(test):
    """Paths arrive as strings. An error that Panda3D prints, as for a bad shader, fails the test."""

    @functools.wraps(test)
    def launch(**arguments):
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            missing("there is no display; run the tests under xvfb-run")
        path = os.pathsep.join([str(Path(__file__).parent.parent), os.environ.get("PYTHONPATH", "")])
        done = subprocess.run(
            [sys.executable, "-m", "support.window"],
            input=json.dumps((test.__code__.co_filename, test.__name__, arguments), default=str).encode(),
            env=os.environ | {"PYTHONPATH": path},
            capture_output=True,
        )
        report = done.stderr.decode(errors="replace")
        assert done.returncode == 0, report
        assert not [line for line in report.splitlines() if "(error)" in line and ":device" not in line], (
            report
        )

    return launch


def open_window(config="window-type offscreen"):
    """A ShowBase whose frames each take exactly 1/60 s."""
    from direct.showbase.ShowBase import ShowBase

    for page in CONFIG, config:
        p3d.load_prc_file_data("", page)
    base = ShowBase()
    base.clock.mode, base.clock.dt = p3d.ClockObject.M_non_real_time, 1 / 60
    return base


def photograph(base, frames=1):
    """(height, width, 3) from 0 to 255, after some frames."""
    for _ in range(frames):
        base.task_mgr.step()
    base.graphics_engine.render_frame()  # a window shows its frame once the next has begun
    shot = base.win.get_screenshot()
    pixels = np.frombuffer(shot.get_ram_image_as("RGB"), np.uint8)
    return pixels.reshape(shot.y_size, shot.x_size, 3)[::-1].astype(int)


def differing(picture, other, by=24):
    """The number of pixels that anyone would call different."""
    return int((np.abs(picture - other).max(axis=2) > by).sum())


if __name__ == "__main__":
    file, name, given = json.load(sys.stdin)
    runpy.run_path(file)[name].__wrapped__(**given)
