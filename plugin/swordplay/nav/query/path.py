"""The answers to path and raycast queries."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from swordplay.core.arrays import Doubles2
from swordplay.core.checks import Point
from swordplay.core.errors import SwordplayError

Status: TypeAlias = Literal["complete", "partial", "range-limited", "failed"]

START_OFF_MESH = "there is no ground to stand on near the start"
GOAL_OFF_MESH = "there is no ground to stand on near the goal"
GOAL_CUT_OFF = "no route joins the start's ground to the goal's"
GOAL_OUT_OF_RANGE = "the goal is farther away than max_range"


@dataclass(slots=True, eq=False)
class Path:
    points: Doubles2
    """(n, 3): the snapped start, each corner, and the end. A failed path has none."""
    status: Status
    reason: str
    """Why the path is not complete, or empty."""
    goal: Point
    """The goal snapped to the mesh, reached or not; or as it was given, with no ground near it."""
    links: tuple[tuple[int, str], ...]
    """(index, kind) for each off-mesh link, which leads from `points[index]` to the next point."""
    work: int
    """How many nodes the search expanded."""

    @property
    def start(self) -> Point | None:
        """The start snapped to the mesh, or None if the path failed."""
        return tuple(self.points[0].tolist()) if len(self.points) else None

    @property
    def length(self) -> float:
        """Metres, in straight lines from point to point."""
        return float(np.linalg.norm(np.diff(self.points, axis=0), axis=1).sum())


@dataclass(frozen=True, slots=True)
class RayHit:
    """Where a straight walk meets the edge of the ground."""

    fraction: float
    """From 0 at the start to 1 at the end."""
    point: Point
    normal: Point
    """Level, of length 1, and pointing away from the wall."""


def checked_paths(value: object) -> list[Path]:
    """One path, or any number of them, as a list."""
    paths: list[Any] = list(value) if isinstance(value, Iterable) else [value]
    if not all(isinstance(path, Path) for path in paths):
        raise SwordplayError(f"paths must come from find_path or find_paths, not {value!r:.60}")
    return paths
