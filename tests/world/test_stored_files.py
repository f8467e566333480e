"""Files of every released format still open. The fixtures are never regenerated."""

import warnings
from pathlib import Path

from swordplay import load_replay, load_scene

FORMATS = Path(__file__).parent.parent / "released/files"


def test_a_scene_of_format_1_opens_whole():
    world = load_scene(FORMATS / "skirmish-1.scene.toml")
    first, _, wolf = world.fighters
    assert (first.team, first.weapon.name, first.heading, wolf.ai.aggression) == ("blue", "axe", 10, 0.5)
    assert (world.rules.respawn, world.rules.ai.sight_range, world.rules.motion.smooth) == (4, 30, True)
    assert (world.scene.instanced, world.scene.colors) == (True, {"blue": (0.1, 0.2, 0.9)})


def test_a_replay_of_format_1_plays_every_input():
    replay = load_replay(FORMATS / "fight-1.replay", strict=False)
    with warnings.catch_warnings(action="ignore"):  # another release or machine may round differently
        events = replay.step(5)
    assert (replay.finished, replay.length) == (True, 180)
    assert [(fighter.team, fighter.max_speed) for fighter in replay.fighters] == [("blue", 2), ("red", 3)]
    assert replay.navmesh.links
    assert [obstacle.size for obstacle in replay.navmesh.alterations.obstacles] == [(1, 1, 1)]
    assert "hit" in [event.kind for event in events]
