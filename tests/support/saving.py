"""Checking that a feature's state survives a snapshot and a saved game."""

import swordplay
from swordplay.world.events import as_record

TICK = 1 / 60


def what_follows(world, seconds, act=None):
    """Step on, and return all that can be seen. `act(world, tick)` gives the same inputs each time."""
    seen = []
    for tick in range(round(seconds / TICK)):
        if act:
            act(world, tick)
        seen += map(as_record, world.step(TICK))
        if tick % 5 == 0:
            seen += [
                (each.id, *each.pos, each.heading, each.health, each.attack_state) for each in world.fighters
            ]
    return [*seen, world.time, [(each.activity, each.states, each.data) for each in world.fighters]]


def assert_resumes(world, tmp_path=None, seconds=2, act=None, level=None):
    """The fight goes on the same after a restore and, given a folder, after a load into a new world."""
    snapshot = world.snapshot()
    if tmp_path:
        world.save(tmp_path / "game.save")
    expected = what_follows(world, seconds, act)
    world.restore(snapshot)
    assert what_follows(world, seconds, act) == expected
    if tmp_path:
        assert (
            what_follows(swordplay.load_world(tmp_path / "game.save", level=level), seconds, act) == expected
        )
