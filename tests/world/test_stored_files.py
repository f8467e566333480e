"""Files of every released format still open. The fixtures are never regenerated.

The rule tested here is SAVE-04.
"""

import warnings
from pathlib import Path

from swordplay import load_replay, load_scene, load_world
from swordplay.world.replay.recording import this_build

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


def test_a_replay_of_format_1_still_goes_as_it_did():
    """A whole fight in the arena. Another platform may round differently, and then the fights part."""
    replay = load_replay(FORMATS / "arena-1.replay", strict=False)
    with warnings.catch_warnings(action="ignore"):
        events = replay.step(31)
    if "compiled kernels on Linux x86_64" in this_build():
        assert (replay.diverged_at, sum(event.kind == "hit" for event in events)) == (None, 59)
    assert replay.finished


def test_a_replay_of_format_2_plays_every_input():
    replay = load_replay(FORMATS / "fight-2.replay", strict=False)
    with warnings.catch_warnings(action="ignore"):
        replay.step(5)
    assert replay.finished
    assert [fighter.weapon.name for fighter in replay.fighters[:3]] == ["arming-sword", "staff", "bow"]
    assert list(replay.fighters[4].effects) == ["poisoned"]


def test_save_04_a_saved_game_of_format_1_opens_whole():
    world = load_world(FORMATS / "fight-1.save")
    hero, mage, archer, fallen, wolf = world.fighters
    assert (round(world.time, 3), world.rules.respawn, world.is_hostile("blue", "green")) == (1.9, 5, False)
    assert [obstacle.position for obstacle in world.navmesh.alterations.obstacles] == [(-5, -5, 0)]
    assert (hero.id, hero.data, hero.max_speed) == (1, {"bag": {"gold": 3, "keys": ["iron"]}}, 3)
    assert (hero.weapon.name, hero.attack_state, hero.activity.doing) == (
        "arming-sword",
        "wind-up",
        "travelling",
    )
    assert (hero.resistances["fire"], hero.block_chance, hero.resource_maximum("stamina")) == (0.5, 1, 80)
    assert (list(mage.abilities), mage.cooldown("fireball") > 0) == (["fireball"], True)
    assert (archer.ammunition, archer.invisible, archer.activity.doing) == (4, True, "following")
    assert (fallen.alive, list(wolf.effects), wolf.ai.fov, wolf.activity.doing) == (
        False,
        ["poisoned"],
        100,
        "patrolling",
    )
    hero.release_attack()
    assert {"swish", "arrived", "respawn"} <= {event.kind for event in world.step(9)}
