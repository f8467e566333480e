"""What a game has changed in a level since it was read: closed doors, obstacles and the focus."""

import math
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from swordplay.config import document as config
from swordplay.core.checks import MAX_COORDINATE, point
from swordplay.nav.sources.prisms import Prism, rectangle, rotation

MAX_OBSTACLES = 10_000
_CYLINDER_SIDES = 12

_Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
_Length = Annotated[float, Field(gt=0, le=1000)]


class Obstacle(config.Table):
    """An upright solid that nobody can walk through or stand on."""

    position: tuple[_Coordinate, _Coordinate, _Coordinate]
    """The middle of its base."""
    size: tuple[_Length, _Length, _Length]
    """Its width, depth and height in metres."""
    heading: float = 0.0
    shape: Literal["box", "cylinder"] = "box"

    @property
    def prism(self) -> Prism:
        middle, halves = np.array(self.position[:2]), np.array(self.size[:2]) / 2
        angle, bottom = math.radians(self.heading), self.position[2]
        if self.shape == "box":
            return Prism(rectangle(middle, halves, angle), bottom, bottom + self.size[2])
        turns = np.linspace(0, 2 * np.pi, _CYLINDER_SIDES, endpoint=False)
        circle = np.column_stack([np.cos(turns), np.sin(turns)]) / math.cos(math.pi / _CYLINDER_SIDES)
        return Prism(middle + circle * halves @ rotation(angle), bottom, bottom + self.size[2])


class Focus(config.Table):
    x: _Coordinate
    y: _Coordinate
    radius: float = Field(gt=0, le=MAX_COORDINATE)

    def reaches(self, key: tuple[int, int], side: float) -> bool:
        east, north = abs((key[0] + 0.5) * side - self.x), abs((key[1] + 0.5) * side - self.y)
        return math.hypot(max(east - side / 2, 0), max(north - side / 2, 0)) <= self.radius


class Alterations(config.Table):
    closed_doors: tuple[str, ...] = ()
    obstacles: tuple[Obstacle, ...] = Field(default=(), max_length=MAX_OBSTACLES)
    focus: Focus | None = None


def checked_obstacle(position: Any, size: Any, heading: Any = 0.0, shape: Any = "box") -> Obstacle:
    place, lengths = point(position, "an obstacle's position"), point(size, "an obstacle's size")
    fields = {"position": place, "size": lengths, "heading": heading, "shape": shape}
    return config.Document("obstacle", fields).validate(Obstacle)


def checked_focus(position: Any, radius: Any) -> Focus:
    x, y, _ = point(position, "the focus")
    return config.Document("focus", {"x": x, "y": y, "radius": radius}).validate(Focus)
