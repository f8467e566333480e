"""Stepping a world until something happens."""

import math
from collections.abc import Callable
from typing import Any

from swordplay.core import checks
from swordplay.core.errors import SwordplayError
from swordplay.core.events import Event
from swordplay.testing.events import Events
from swordplay.world.world import TICK, World


def run_for(world: World, seconds: float, *, dt: float = TICK) -> Events:
    """Step for `seconds`, and return what happened."""
    events = Events()
    for _ in range(_steps(seconds, dt)):
        events += world.step(dt)
    return events


def run_until(
    world: World,
    goal: str | type[Event] | Callable[[], object],
    *,
    limit: float = 30.0,
    dt: float = TICK,
    **fields: Any,
) -> Events:
    """Step until `goal`, and return what happened. Fails the test after `limit` simulated seconds.

    `goal` is a function that turns true, or a kind of event with any `fields` that it must have.
    """
    __tracebackhide__ = True
    if fields and not isinstance(goal, str | type):
        raise SwordplayError(f"{', '.join(fields)} can only narrow a kind of event, not a function")
    events, latest, steps = Events(), Events(), _steps(limit, dt)
    while not (latest.of(goal, **fields) if isinstance(goal, str | type) else goal()):
        if not steps:
            wanted = f"no {goal!r} event {fields or ''}" if isinstance(goal, str | type) else "not true"
            raise AssertionError(
                f"{wanted.strip()} within {limit:g} s. What happened:\n{events.timeline(20)}"
            )
        steps -= 1
        latest = Events(world.step(dt))
        events += latest
    return events


def _steps(seconds: float, dt: float) -> int:
    return math.ceil(checks.number(seconds, "seconds", 0) / checks.number(dt, "dt", 1e-6) - 1e-6)
