"""How long each system takes in a frame."""

from time import perf_counter

import panda3d.core as p3d

from swordplay.arena.overlays.overlay import Overlay
from swordplay.arena.overlays.view import View
from swordplay.core.kernels import KERNELS
from swordplay.kit.drawing.canvas import BLUE, GOLD, GREY, PANEL
from swordplay.world.world import World

PERIOD = 0.5  # seconds over which to average
REST = "render and arena"


class TimingsOverlay(Overlay):
    title = "timings"

    def __init__(self, world: World, parent: p3d.NodePath) -> None:
        super().__init__(world, parent)
        self._milliseconds: dict[str, float] = {}
        self._start_counting()

    def draw(self, view: View) -> None:
        self._frames += 1
        if (elapsed := perf_counter() - self._since) >= PERIOD or not self._milliseconds:
            seconds = dict.fromkeys(self._milliseconds, 0.0) | (self._world.timings or {})
            seconds[REST] = elapsed - sum(seconds.values())
            self._milliseconds = {name: 1000 * each / self._frames for name, each in seconds.items()}
            self._start_counting()
        self._draw_table(view)

    def close(self) -> None:
        super().close()
        self._world.timings = None

    def _start_counting(self) -> None:
        self._world.timings = {}
        self._frames, self._since = 0, perf_counter()

    def _draw_table(self, view: View) -> None:
        canvas, rows = view.panels, sorted(self._milliseconds.items(), key=_rest_last)
        x, y = canvas.width - 304, 240
        frame = sum(self._milliseconds.values())
        longest = max((each for name, each in rows if name != REST), default=0.0)
        canvas.box(x - 12, y - 22, 300, 58 + 19 * len(rows), PANEL)
        canvas.text(f"{1000 / frame:.0f} fps, {frame:.1f} ms a frame", x, y, GOLD)
        canvas.text(f"{len(self._world.fighters):,} fighters, {KERNELS} kernels", x, y + 19, GREY)
        for row, (name, milliseconds) in enumerate(rows, 2):
            baseline = y + 4 + 19 * row
            canvas.text(name, x, baseline)
            canvas.text(f"{milliseconds:.2f} ms", x + 276, baseline, align="right")
            if name != REST:
                canvas.bar(x + 80, baseline - 9, 126, 8, milliseconds / max(longest, 1.0), BLUE)


def _rest_last(row: tuple[str, float]) -> bool:
    return row[0] == REST
