"""Upright prisms: the shapes of doors and obstacles."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from swordplay.core.arrays import Doubles, Doubles2, Doubles3

_SQUARE = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])
_MOST_DIRECTIONS = 64


@dataclass(frozen=True, eq=False)
class Prism:
    outline: Doubles2  # (corners, 2) convex, counter-clockwise
    bottom: float
    top: float

    @property
    def lid(self) -> Doubles3:
        """(triangles, 3, 3), facing up."""
        ring = self._ring(self.top)
        return np.stack([np.broadcast_to(ring[0], ring[2:].shape), ring[1:-1], ring[2:]], axis=1)

    @cached_property
    def faces(self) -> Doubles3:
        """(triangles, 3, 3), facing out."""
        low, high = self._ring(self.bottom), self._ring(self.top)
        next_low, next_high = np.roll(low, -1, axis=0), np.roll(high, -1, axis=0)
        walls = np.stack([low, next_low, next_high, low, next_high, high], axis=1).reshape(-1, 3, 3)
        base = Prism(self.outline[::-1], self.bottom, self.bottom).lid
        return np.concatenate([self.lid, walls, base])

    def _ring(self, z: float) -> Doubles2:
        return np.column_stack([self.outline, np.full(len(self.outline), z)])


def rectangle(middle: Doubles, halves: Doubles, angle: float) -> Doubles2:
    return np.asarray(middle + _SQUARE * halves @ rotation(angle))


def rotation(angle: float) -> Doubles2:
    """Turns rows of (x, y) counter-clockwise by `angle` radians."""
    return np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])


def enclosing_box(triangles: Doubles3) -> Prism:
    """The smallest upright box that lies along one of the triangles' longest sides and holds them all."""
    points = triangles.reshape(-1, 3)
    sides = (triangles - np.roll(triangles, 1, axis=1)).reshape(-1, 3)[:, :2]
    longest = sides[np.argsort(-np.hypot(*sides.T), kind="stable")[:_MOST_DIRECTIONS]]
    angles = np.unique(np.arctan2(longest[:, 1], longest[:, 0]))
    angle = min(angles, key=lambda angle: np.ptp(points[:, :2] @ rotation(-angle), axis=0).prod())
    turned = points[:, :2] @ rotation(-angle)
    low, high = turned.min(axis=0), turned.max(axis=0)
    outline = rectangle((low + high) / 2 @ rotation(angle), (high - low) / 2, angle)
    return Prism(outline, points[:, 2].min(), points[:, 2].max())


def thickened(box: Prism, least: float) -> Prism:
    """`box`, at least `least` metres along each side."""
    sides = np.diff(box.outline[:3], axis=0)
    lengths = np.hypot(*sides.T)
    along = sides[lengths.argmax()]
    halves = np.maximum([lengths.max(), lengths.min()], least) / 2
    outline = rectangle(box.outline.mean(axis=0), halves, np.arctan2(along[1], along[0]))
    return Prism(outline, box.bottom, box.top)
