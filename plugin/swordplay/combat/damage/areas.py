"""Whom a blast, an area or a cone reaches: each body once, and never through a wall (FX-04)."""

import math
from typing import NamedTuple

from swordplay.combat.participant import Participant
from swordplay.core.checks import Point

FULL_CIRCLE = 360.0
_SIGHT_LINES = (0.5, 0.85, 0.15)  # shares of a body's height, any of which may be exposed


class Area(NamedTuple):
    """A ball, or the wedge of one that lies within `angle` / 2 of `heading`."""

    point: Point
    radius: float
    heading: float = 0.0
    angle: float = FULL_CIRCLE


def reached(area: Area, caster: Participant) -> list[tuple[Participant, float]]:
    """The living whose bodies lie partly in it, nearest first, each with its distance over the radius."""
    bodies, collisions = caster.combat.bodies, caster.combat.collisions
    x, y, z = area.point
    found = []
    for slot in bodies.grid.near(x, y, area.radius + bodies.largest_radius):
        body_x, body_y, feet = bodies.point(slot)
        radius, height = bodies.radius.item(slot), bodies.height.item(slot)
        across = max(0.0, math.hypot(body_x - x, body_y - y) - radius)
        distance = math.hypot(across, max(0.0, feet - z, z - feet - height))
        if distance > area.radius or not _is_within_angle(area, body_x - x, body_y - y, radius):
            continue
        if any(collisions.is_clear(area.point, (body_x, body_y, feet + up * height)) for up in _SIGHT_LINES):
            found.append((distance, slot))
    return [(caster.others[slot], distance / (area.radius or 1.0)) for distance, slot in sorted(found)]


def _is_within_angle(area: Area, east: float, north: float, radius: float) -> bool:
    if area.angle >= FULL_CIRCLE or (distance := math.hypot(east, north)) <= radius:
        return True
    off = abs(math.remainder(math.degrees(math.atan2(-east, north)) - area.heading, FULL_CIRCLE))
    return off - math.degrees(math.asin(radius / distance)) <= area.angle / 2
