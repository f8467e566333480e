"""Stepping a world through a while, an event or an attack."""

import math
from collections.abc import Callable
from typing import Any

from swordplay.core import checks
from swordplay.core.errors import SwordplayError
from swordplay.core.events import Event
from swordplay.testing.events import Events
from swordplay.world.fighter.fighter import Fighter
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


def strike(fighter: Fighter, type: str | None = None, *, charge: float = 1.0, dt: float = TICK) -> Events:
    """Make one whole attack, letting go in the step that it reaches `charge`. Returns what happened."""
    __tracebackhide__ = True
    world, charge = fighter.world, checks.number(charge, "charge", 0, 1)
    events = run_until(world, lambda: fighter.ready, dt=dt)
    fighter.begin_attack(type)
    events += world.step(dt)
    events += run_until(
        world, lambda: fighter.attack_state != "wind-up" or not 0 <= fighter.charge < charge, dt=dt
    )
    fighter.release_attack()
    events += run_until(world, lambda: fighter.attack_state == "ready", dt=dt)
    return events


def _steps(seconds: float, dt: float) -> int:
    return math.ceil(checks.number(seconds, "seconds", 0) / checks.number(dt, "dt", 1e-6) - 1e-6)
