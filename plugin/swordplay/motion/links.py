"""How long an off-mesh link takes, and how high its arc is."""

import math
from typing import NamedTuple

from swordplay.core.checks import Point
from swordplay.core.units import GRAVITY

CLIMBING_SPEED = 1.5  # m/s
HOP = 0.25  # metres by which a leap clears the higher of its ends


class Crossing(NamedTuple):
    seconds: float
    arc: float  # metres above the straight line, half-way


def crossing(kind: str, start: Point, end: Point, speed: float) -> Crossing:
    """Ladders are climbed at a steady pace. Anything else is a ballistic leap that clears both ends."""
    if kind == "climb":
        return Crossing(max(math.dist(start, end) / CLIMBING_SPEED, 0.2), 0.0)
    apex = max(start[2], end[2]) + HOP
    seconds = sum(math.sqrt(2 * (apex - z) / GRAVITY) for _, _, z in (start, end))
    seconds = max(seconds, math.dist(start[:2], end[:2]) / max(1.25 * speed, 4.0))
    return Crossing(seconds, GRAVITY * seconds**2 / 8)
