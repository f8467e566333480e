"""Notices and errors, which are shown on the screen for a while and printed in the terminal."""

import sys
from time import perf_counter

from swordplay.kit.drawing.canvas import GOLD, RED, WHITE, Canvas, faded

NOTICE_SECONDS, REFUSAL_SECONDS = 3.0, 8.0
MOST_ERROR_LINES = 12


class Messages:
    def __init__(self) -> None:
        self._notice, self._notice_ends = "", 0.0
        self._refusal, self._refusal_ends = "", 0.0
        self._fault: str | None = None

    def tell(self, notice: str) -> None:
        self._notice, self._notice_ends = notice, perf_counter() + NOTICE_SECONDS
        print(notice, flush=True)

    def refuse(self, reason: str) -> None:
        """Say why a key could not do its job."""
        self._refusal, self._refusal_ends = reason, perf_counter() + REFUSAL_SECONDS
        print(f"swordplay: {reason}", file=sys.stderr)

    def set_fault(self, fault: str | None) -> None:
        """What is wrong with the saved files. It shows until it is None again."""
        if fault not in (None, self._fault):
            print(f"swordplay: {fault}", file=sys.stderr)
        self._fault = fault

    def draw(self, canvas: Canvas, otherwise: str = "") -> None:
        if self._fault is not None:
            _draw_error(canvas, "The last good values stay in use until this is mended", self._fault)
        elif perf_counter() < self._refusal_ends:
            _draw_error(canvas, "That did not work", self._refusal)
        if (left := self._notice_ends - perf_counter()) > 0:
            canvas.pill(self._notice, canvas.height - 140, faded(WHITE, min(left, 1.0)))
        elif otherwise:
            canvas.pill(otherwise, canvas.height - 140, WHITE)


def _draw_error(canvas: Canvas, title: str, error: str) -> None:
    lines = error.splitlines()
    if (hidden := len(lines) - MOST_ERROR_LINES) > 0:
        lines[MOST_ERROR_LINES:] = [f"and {hidden} more, which the terminal shows"]
    x, y, width = canvas.width / 2 - 340, 224, 680
    canvas.text(title, x + 16, y + 25, GOLD)
    _, height = canvas.text("\n".join(lines), x + 16, y + 49, wrap=width - 32)
    canvas.box(x, y, width, height + 46, (0.3, 0.04, 0.05, 0.92))
    canvas.box(x, y, 4, height + 46, RED)
