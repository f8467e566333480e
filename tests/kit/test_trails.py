import numpy as np
import pytest

import swordplay
from swordplay.kit.effects.trails import recent_clip_times


def swing(weapon, held):
    """The blade's tips along the trail, in each tick of one attack."""
    world = swordplay.World()
    fighter = world.spawn("soldier", (0, 0, 0), weapon=weapon)
    fighter.begin_attack()
    world.step(held)
    assert recent_clip_times(fighter, 0) is None
    fighter.release_attack()
    for _ in range(120):
        world.step(1 / 60)
        if (times := recent_clip_times(fighter, 0)) is not None:
            yield fighter.components.combatant.controller.attack.move.blade.segments(times)[:, 1]


@pytest.mark.parametrize("held", [0.05, 0.3, 1.0])
def test_a_trail_is_unbroken_where_the_clip_jumps_to_a_follow_through(held):
    trails = list(swing("longsword", held))
    assert len(trails) > 10
    assert max(np.linalg.norm(np.diff(tips, axis=0), axis=1).max() for tips in trails) < 0.45


def test_a_bow_leaves_no_trail():
    assert not list(swing("bow", 1.0))
