"""Whatever the abilities, the effects, the orders and the hooks, health and locks stay accounted for."""

from collections import Counter
from random import Random

import pytest

from support.combat import built_in
from swordplay import World

EFFECT = {
    "duration": [0, 0.3, 2],
    "stacks": [1, 1000],
    "damage_per_second": [0, 30, 1e9],
    "heal_per_second": [0, 0, 40],
    "interval": [0.05, 1e9],
    "locks": [[], ["move"], ["act"]],
    "multiply": [
        {},
        {"attack_speed": 0, "speed": 100},
        {"attack_speed": 100, "damage_dealt": 100, "speed": 0},
    ],
}
ABILITY = {
    "delivery": ["self", "target", "projectile", "area", "cone"],
    "clip": ["cast", "slam", "idle", "one-handed-chop"],
    "clip_speed": [2, 100],
    "whole_body": [False, True],
    "range": [0, 3, 1000],
    "speed": [2, 10_000],
    "gravity": [0, 1000],
    "radius": [0, 2, 1000],
    "angle": [1e-9, 360],
    "falloff": [0, 1],
    "damage": [0, 20, [0, 1e9]],
    "heal": [0, 0, 15],
    "knockback": [0, 0, 100],
    "reaction": [None, "stagger", "knockdown"],
    "effects": [[], ["0"], ["1", "2", "1"]],
    "cost": [{}, {"mana": 30}],
}
WEAPONS = ["arming-sword", "greatsword", "throwing-knife"]
ORDERS = [
    *[lambda rng, one, other: one.use(rng.choice("012"), rng.choice([other, other.pos, None]))] * 4,
    lambda rng, one, other: one.use(rng.choice("012"), other, hold=True),
    lambda rng, one, other: one.add_effect(rng.choice("012"), other),
    lambda rng, one, other: one.remove_effect(rng.choice("012")),
    lambda rng, one, other: one.begin_attack(),
    lambda rng, one, other: one.release_attack(),
    lambda rng, one, other: one.block(rng.random() < 0.5),
    lambda rng, one, other: one.dodge(),
    lambda rng, one, other: one.jump(),
    lambda rng, one, other: one.equip(rng.choice(WEAPONS)),
    lambda rng, one, other: one.transform(other.character),
    lambda rng, one, other: setattr(one, "pos", other.pos),
    lambda rng, one, other: one.damage(25, source=other),
    lambda rng, one, other: one.world.reload_weapons(table(rng)) if rng.random() < 0.2 else None,
    lambda rng, one, other: (one.world.remove(one), recruit(rng, one.world)),
    lambda rng, one, other: None if one.alive else (one.world.remove(one), recruit(rng, one.world)),
]


def table(rng):
    def drawn(choices):
        return {name: {key: rng.choice(values) for key, values in choices.items()} for name in "012"}

    effects = drawn(EFFECT)
    effects["0"]["effects"] = ["2"]
    return {"effects": effects, "abilities": drawn(ABILITY), "combat": {"friendly_fire": rng.random() < 0.5}}


def recruit(rng, world):
    character, pos = built_in(rng.choice(["soldier", "wolf"])), (rng.uniform(0, 3), rng.uniform(0, 3), 0)
    fighter = world.spawn(character, pos, team=rng.choice(["a", "b", None]), weapon=rng.choice(WEAPONS))
    fighter.add_resource("mana", 50, 30)
    fighter.dodge_distance = 1


@pytest.mark.filterwarnings("ignore::swordplay.SwordplayWarning")
@pytest.mark.parametrize("seed", range(6))
def test_health_and_locks_stay_accounted_for(seed):
    rng = Random(seed)
    world, busy = World(weapons=table(rng)), []
    for _ in range(5):
        recruit(rng, world)

    def order(*_):
        if len(busy) < 3 and rng.random() < 0.6:
            busy.append(True)
            rng.choice(ORDERS)(rng, *rng.choices(world.fighters, k=2))
            busy.pop()

    stop = [world.add_hook(stage, order) for stage in ("start", "damage")]
    losses, effects = Counter(), Counter()
    for _ in range(250):
        order()
        for event in world.step(rng.choice([0, 0.01, 0.05])):
            if event.kind in ("damage", "heal"):
                losses[event.fighter] += event.amount if event.kind == "damage" else -event.amount
            effects[event.fighter] += {"effect-start": 1, "effect-end": -1}.get(event.kind, 0)
        for fighter in world.fighters:
            assert fighter.max_health - fighter.health == pytest.approx(losses[fighter], abs=1e-6)
            assert fighter.alive == (fighter.health > 0)
            assert len(fighter.effects) == effects[fighter] * fighter.alive == effects[fighter]
            assert fighter.resources["mana"] >= 0

    for remove in stop:
        remove()
    world.reload_weapons(None)
    for fighter in world.fighters:
        fighter.release_attack()
    world.step(6)
    bodies = world.simulation.bodies
    for fighter in (each for each in world.fighters if each.alive and not each.effects):
        slot = fighter.components.slot
        assert (fighter.ready, bodies.move_locked[slot], bodies.speed_factor[slot]) == (True, 0, 1)
