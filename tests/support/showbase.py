"""A ShowBase with no window, which is safe in the test process itself."""

from contextlib import contextmanager

import panda3d.core as p3d
from direct.showbase.ShowBase import ShowBase


@contextmanager
def windowless_base():
    """Each of its frames takes exactly `base.clock.dt`, which starts at 1/60 s."""
    page = p3d.load_prc_file_data("", "audio-library-name null\nmodel-cache-dir")
    base = ShowBase(windowType="none")
    base.clock.mode, base.clock.dt = p3d.ClockObject.M_non_real_time, 1 / 60
    try:
        yield base
    finally:
        base.clock.mode = p3d.ClockObject.M_normal
        base.task_mgr.remove("swordplay")  # the task manager outlives a ShowBase
        base.destroy()
        p3d.unload_prc_file(page)


def run_frames(base, frames):
    for _ in range(frames):
        base.task_mgr.step()
