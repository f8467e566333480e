"""Small levels and set pieces for tests of whole fights."""

import math

import numpy as np

from swordplay.testing import Events

TICK = 1 / 60
_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def yard(*blocks, half=20):
    """Flat ground with solid blocks on it, each (west, south, east, north, top)."""
    boxes = [((-half, half), (-half, half), (-1, 0))]
    boxes += [((west, east), (south, north), (0, top)) for west, south, east, north, top in blocks]
    vertices = [(x, y, z) for xs, ys, zs in boxes for x in xs for y in ys for z in zs]
    one_box = np.array([triangle for a, b, c, d in _FACES for triangle in ((a, b, c), (a, c, d))])
    return np.array(vertices, float), np.concatenate([one_box + 8 * index for index in range(len(boxes))])


def dummy(world, pos, *, team="red", weapon="longsword", **options):
    """A soldier who does nothing and outlasts any test."""
    fighter = world.spawn("soldier", pos, team=team, weapon=weapon, **options)
    fighter.health = 1e9
    return fighter


def warrior(world, pos, *, team="blue", ai=True, **options):
    return dummy(world, pos, team=team, ai=ai, **options)


def watch(world, seconds, look, dt=TICK):
    """Step for `seconds`. Returns what `look()` saw after each step, and the events."""
    seen, events = [], Events()
    for _ in range(round(seconds / dt)):
        events += world.step(dt)
        seen.append(look())
    return seen, events


def gap(fighter, other):
    return (other.pos - fighter.pos).xy.length() - fighter.radius - other.radius


def direction(fighter, other):
    """The heading that leads from one to the other."""
    east, north, _ = other.pos - fighter.pos
    return math.degrees(math.atan2(-east, north))


def off_heading(fighter, other):
    return abs(math.remainder(direction(fighter, other) - fighter.heading, 360))


def attacking(fighter):
    return fighter.components.combatant.attacking


def tasks(world):
    """Those of Panda3D's that will react again. One that was stopped ends when it next wakes."""
    scheduler = world.simulation.ai.scheduler
    return sum(task.get_args()[0] in scheduler._tasks for task in scheduler.manager.tasks)
