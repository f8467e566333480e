"""Abilities, effects and hooks in snapshots, saved games and replays.

The rule tested here is SAVE-04.
"""

from random import Random

import pytest

from support.combat import built_in
from support.saving import assert_resumes, what_follows
from swordplay import Weapon, World, load_replay
from swordplay.combat import saved
from swordplay.world.events import as_record

WEAPONS = [
    "arming-sword",
    "maul",
    "greatsword",
    "crossbow",
    "throwing-knife",
    Weapon(type="fists", data={"a": 1}),
]
ORDERS = [
    lambda rng, one, other: one.use(rng.choice([*one.world.abilities]), other, hold=rng.random() < 0.3),
    lambda rng, one, other: one.use(rng.choice([*one.world.abilities]), other.pos),
    lambda rng, one, other: one.add_effect(rng.choice([*one.world.effects]), other),
    lambda rng, one, other: one.remove_effect("stunned"),
    lambda rng, one, other: one.begin_attack(),
    lambda rng, one, other: (one.equip(one.weapon), one.use("fireball", other)),
    lambda rng, one, other: one.release_attack(),
    lambda rng, one, other: one.release_attack(),
    lambda rng, one, other: one.block(rng.random() < 0.6),
    lambda rng, one, other: one.dodge(),
    lambda rng, one, other: one.draw() if one.attack_state == "sheathed" else one.id >= 4 and one.sheathe(),
    lambda rng, one, other: one.resources.update(mana=rng.uniform(30, 90)),
    lambda rng, one, other: one.resistances.update(fire=rng.random()),
    lambda rng, one, other: one.damage(9, source=other, kind="fire", reaction=None),
    lambda rng, one, other: one.heal(20),
    lambda rng, one, other: one.revive(),
]


def melee():
    world = World()
    for index, weapon in enumerate(WEAPONS):
        pos, heading = (index // 2 * 1.2, index % 2 * 1.4, 0), index % 2 * 180
        fighter = world.spawn(built_in("soldier"), pos, team="ab"[index % 2], weapon=weapon, heading=heading)
        fighter.add_resource("mana", 90, 10)
        fighter.add_resource("stamina", 60, 15)
        fighter.abilities, fighter.block_chance, fighter.dodge_distance = ["heal"], 0.8, 0.5
    return world


def act(world, tick):
    rng = Random(repr(world.time))
    if tick % 3 == 0:
        rng.choice(ORDERS)(rng, *rng.sample(world.fighters, 2))


def test_a_fight_of_abilities_and_effects_resumes_from_any_moment(tmp_path):
    world = melee()
    for seconds in (0.4, 0.9, 1.1, 0.2):
        what_follows(world, seconds, act)
        assert_resumes(world, tmp_path, seconds=1.5, act=act)


def test_a_replay_holds_what_hooks_did_and_decided(tmp_path):
    world, rng = melee(), Random(1)
    recording = world.record()

    def meddle(damage):
        damage.amount *= rng.uniform(0.5, 2)
        damage.blocked, damage.reaction = rng.random() < 0.2, rng.choice([None, "stagger"])
        if rng.random() < 0.2:
            damage.victim.add_effect("poisoned")

    remove = world.add_hook("damage", meddle)
    world.add_hook("start", lambda fighter, action: rng.random() < 0.7)
    events = []
    for tick in range(600):
        act(world, tick)
        if tick == 400:
            remove()
        events += world.step(1 / 60)
    recording.save(tmp_path / "fight.replay")
    replay = load_replay(tmp_path / "fight.replay")
    assert [*map(as_record, replay.step(11))] == [*map(as_record, events)]
    assert {"ability", "damage", "effect-end", "block", "heal"} <= {event.kind for event in events}


def readable(fighter):
    numbers = [fighter.health, fighter.charge, fighter.strength, *fighter.effects.values()]
    numbers += [*fighter.resources.values(), *map(fighter.cooldown, fighter.world.abilities)]
    facts = (
        fighter.weapon,
        fighter.ammunition,
        fighter.attack_state,
        fighter.casting,
        fighter.down,
        fighter.alive,
    )
    return [*facts, [*fighter.effects], dict(fighter.resistances), fighter.abilities, pytest.approx(numbers)]


def test_save_04_the_stable_record_holds_all_that_a_game_can_read():
    world, states = melee(), set()
    world.fighters[5].sheathe()
    for _ in range(16):
        what_follows(world, 0.35, act)
        later = World()
        by_id = {
            each.id: later.spawn(built_in("soldier"), each.pos).components.combatant
            for each in world.fighters
        }
        for old, new in zip(world.fighters, later.fighters, strict=True):
            text = saved.describe(old.components.combatant).model_dump_json(exclude_defaults=True)
            saved.apply(saved.SavedCombatant.model_validate_json(text), new.components.combatant, by_id)
            *facts, numbers = readable(new)
            assert [*facts, numbers.expected] == readable(old)
            states.add((old.attack_state, old.casting is not None))
    assert {("release", True), ("follow-through", False), ("wind-up", False), ("sheathed", False)} <= states


def test_save_04_a_blow_from_the_stable_record_still_lands():
    hits = []
    for state in ("wind-up", "release"):
        worlds = World(), World()
        for world in worlds:
            world.spawn(built_in("soldier"), (0, 0, 0), weapon="longsword")
            world.spawn(built_in("soldier"), (0, 1.2, 0))
        old, new = (world.fighters[0].components.combatant for world in worlds)
        worlds[0].fighters[0].begin_attack("chop")
        old.controller.let_go(1.0)
        while old.state != state:
            worlds[0].step(1 / 60)
        worlds[0].step(1 / 60)
        saved.apply(saved.describe(old), new, {})
        hits.append([[each.damage for each in world.step(2) if each.kind == "hit"] for world in worlds])
    assert hits == [[[18], [18]]] * 2
