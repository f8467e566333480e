"""Moved to `swordplay.kit.drawing.canvas`."""

from swordplay.kit.drawing.canvas import BLUE, GOLD, WHITE, Canvas

__all__ = ["BLUE", "GOLD", "WHITE", "Canvas"]
