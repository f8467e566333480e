"""The arena in a real window, advanced a frame at a time."""

import subprocess

import numpy as np

from swordplay.arena.app import Arena, Options
from swordplay.arena.window import open_window, picture


class RunningArena:
    def __init__(self, world, quality=None):
        self.base, chosen = open_window(quality)
        self.arena = Arena(self.base, chosen, world, Options(frames=1))
        self.base.task_mgr.step()

    @property
    def world(self):
        return self.arena.match.world

    @property
    def hero(self):
        return self.arena.match.player

    def frames(self, count, until=bool):
        """Nothing is rendered, which would take most of the time."""
        self._render(False)
        for _ in range(count):
            self.base.task_mgr.step()
            if until():
                break

    def xdotool(self, words, then=3):
        subprocess.run(["xdotool", *words.split()], check=True)
        self.frames(then)

    def texts(self):
        return {each.node().text for each in self.base.render2d.find_all_matches("**/+TextNode")}

    def picture(self):
        self._render(True)
        return np.asarray(picture(self.base)).astype(int)

    def _render(self, on):
        for output in self.base.graphics_engine.windows:
            output.set_active(on)
