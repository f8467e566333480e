"""The answers to path and raycast queries."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from swordplay.core.checks import Point
from swordplay.core.errors import SwordplayError
from swordplay.nav.query.path_kernel import Path

__all__ = ["Path", "RayHit"]

START_OFF_MESH = "there is no ground to stand on near the start"
GOAL_OFF_MESH = "there is no ground to stand on near the goal"
GOAL_CUT_OFF = "no route joins the start's ground to the goal's"
GOAL_OUT_OF_RANGE = "the goal is farther away than max_range"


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
