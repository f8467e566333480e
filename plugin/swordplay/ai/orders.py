"""What a game can tell a fighter to keep doing. Other fighters are named by slot."""

from dataclasses import dataclass
from typing import TypeAlias

from swordplay.core.checks import Point
from swordplay.core.state import State


@dataclass(frozen=True)
class GoTo:
    """The fighter picks no fight until the trip is over."""

    destination: Point
    tolerance: float
    pace: float


@dataclass(frozen=True)
class Follow:
    subject: int
    gap: float


@dataclass
class Patrol(State):
    """Walks round its points, and returns to the one that it was making for after a fight."""

    points: tuple[Point, ...]
    pace: float
    next_point: int = 0
    under_way: bool = False


@dataclass(frozen=True)
class Attack:
    subject: int


Order: TypeAlias = GoTo | Follow | Patrol | Attack


def subject_of(order: Order | None) -> int | None:
    return order.subject if isinstance(order, Follow | Attack) else None
