"""Whatever a game does, and from wherever, a restore, a load and a replay repeat it (SAVE-01, SAVE-04).

A feature with state of its own adds its orders to `orders`.
"""

from contextlib import suppress
from random import Random

import pytest

import swordplay
from support.fights import TICK, yard
from support.saving import what_follows
from swordplay import Behaviours, SwordplayError, Temperament

LEVEL = yard((-9, 5, -2, 11, 2), (3, -6, 4, 2, 3), half=14)
WEAPONS = ("longsword", "arming-sword", "bow", "maul", "dagger", "staff", "throwing-knife", "fists")
ABILITIES = ("fireball", "frost-cone", "heal", "ground-slam")
EFFECTS = ("burning", "poisoned", "slowed", "stunned")


def orders(world, rng, fighter, other):
    place = rng.uniform(-12, 12), rng.uniform(-12, 12), rng.choice((0, 2))
    flag = rng.random() < 0.4

    def put(name, *values):
        return lambda: setattr(fighter, name, rng.choice(values))

    watchful = Temperament(fov=120, needs_sight=True, hearing=9, memory=1, hold_position=flag, flee_below=0.4)
    return [
        lambda: len(world.fighters) < 20 and spawn(world, rng),
        lambda: (
            len(world.fighters) < 20 and world.add_target(place, radius=0.4, height=1, health=20, team="red")
        ),
        lambda: len(world.fighters) > 6 and world.remove(fighter),
        lambda: fighter.move(rng.uniform(-1, 1), rng.uniform(-1, 1)),
        lambda: fighter.go_to(place),
        lambda: fighter.follow(other),
        lambda: fighter.attack(other),
        lambda: fighter.patrol([place, (0, 0, 0)]),
        fighter.stop,
        fighter.begin_attack,
        fighter.release_attack,
        fighter.dodge,
        fighter.sheathe,
        fighter.knock_down,
        fighter.revive,
        fighter.jump,
        lambda: fighter.push((place[0] / 2, place[1] / 2, place[2] * 2)),
        lambda: fighter.block(flag),
        lambda: fighter.knock_out(flag),
        lambda: fighter.equip(rng.choice(WEAPONS)),
        lambda: fighter.draw(rng.choice(WEAPONS)),
        lambda: fighter.damage(rng.uniform(0, 60), source=other),
        lambda: fighter.heal(10),
        lambda: fighter.use(rng.choice(ABILITIES), other if flag else place),
        lambda: fighter.add_effect(rng.choice(EFFECTS), other),
        lambda: fighter.add_resource(rng.choice(("stamina", "mana")), 50, 8),
        lambda: fighter.transform(rng.choice(("soldier", "wolf"))),
        lambda: fighter.look_at(other if flag else place),
        lambda: fighter.set_parameter("sneaking", flag),
        lambda: fighter.data.update(when=world.time),
        put("pos", place),
        put("team", "blue", "red", None),
        put("ai", True, True, False, watchful),
        put("abilities", ABILITIES, ()),
        put("health", 0, 5, 100),
        put("paralysed", flag),
        put("invisible", flag),
        put("can_fall", flag),
        lambda: world.make_noise(place, 10),
        lambda: world.set_hostile("blue", "red", not flag),
        lambda: rng.random() < 0.3 and world.add_obstacle(place, (1, 2, 1)),
        lambda: world.add_link((place[0] / 4 - 5, 3, 0), (-5, 7, 2), two_way=flag),
    ]


def meddle(world, chance, *salt):
    """The game's choice depends only on the fight, so that it is the same each time round."""
    rng = Random(f"{world.seed} {world.time} {salt}")
    if rng.random() < chance:
        with suppress(SwordplayError):
            rng.choice(orders(world, rng, rng.choice(world.fighters), rng.choice(world.fighters)))()


class Meddler:
    def __init__(self):
        self.reactions = 0

    def react(self, fighter):
        self.reactions += 1
        meddle(fighter.world, 0.4, "brain", self.reactions)

    def get_state(self):
        return self.reactions

    def set_state(self, state):
        self.reactions = state


class Mood(Meddler, swordplay.Behaviour):
    def wants(self, fighter):
        return fighter.world.time % 2 < 0.7


def control_for(number):
    return (True, True, Meddler(), Behaviours(Mood()))[number % 4]


def spawn(world, rng):
    place, team = (rng.uniform(-5, 2), rng.uniform(-4, 4), 0), rng.choice(("blue", "red"))
    fighter = world.spawn(rng.choice(("soldier", "soldier", "wolf")), place, team=team)
    fighter.ai = control_for(fighter.id)


def attach_callbacks(world):
    inside = []  # an order from a hook may call the hook again

    def from_hook(*salt):
        if not inside:
            inside.append(True)
            meddle(world, 0.3, *salt)
            inside.clear()

    world.on("hit", lambda event: meddle(world, 0.5, "listener", event.time))
    world.add_hook("damage", lambda damage: from_hook("damage", damage.amount))
    world.add_hook("start", lambda fighter, action: from_hook("start", action))
    world.set_morale_test(
        lambda fighter, enemy: meddle(world, 0.02, "morale", fighter.id) or fighter.health < 9
    )


def act(world, tick):
    meddle(world, 0.25, "game")


@pytest.mark.filterwarnings("ignore::swordplay.SwordplayWarning")
@pytest.mark.parametrize("seed", range(8))
def test_save_01_any_fight_goes_on_the_same_after_a_restore_or_a_load(seed, tmp_path):
    rng = Random(seed)
    world = swordplay.World(LEVEL, seed=seed, rules=swordplay.Rules(respawn=1.5, fall_damage=5, safe_fall=1))
    recording = world.record()
    attach_callbacks(world)
    for _ in range(8):
        spawn(world, rng)
    for _ in range(3):
        what_follows(world, rng.randrange(90) * TICK, act)
        snapshot, controls = world.snapshot(), [type(fighter.ai) for fighter in world.fighters]
        world.save(tmp_path / "game.save")
        expected = what_follows(world, 1.5, act)
        world.restore(snapshot)
        assert what_follows(world, 1.5, act) == expected

        loaded = swordplay.load_world(tmp_path / "game.save", level=LEVEL)
        attach_callbacks(loaded)
        for fighter, control in zip(loaded.fighters, controls, strict=True):
            if control in (Meddler, Behaviours):
                fighter.ai = control_for(fighter.id)
        assert what_follows(loaded, 1.5, act) == expected
    recording.save(tmp_path / "fight.replay")
    replay = swordplay.load_replay(tmp_path / "fight.replay")
    replay.step(world.time + 1)
    assert [tuple(each.pos) for each in replay.fighters] == [tuple(each.pos) for each in world.fighters]


@pytest.mark.filterwarnings("ignore::swordplay.SwordplayWarning")
@pytest.mark.parametrize("seed", range(3))
def test_each_combatant_s_summary_agrees_with_its_parts_whatever_happens(seed):
    world = swordplay.World(LEVEL, seed=seed, rules=swordplay.Rules(respawn=1.5))
    attach_callbacks(world)
    for number in range(8):
        spawn(world, Random(number))
    for _ in range(600):
        meddle(world, 0.6, "game")
        world.step(TICK)
        for each in (fighter.components.combatant for fighter in world.fighters):
            summary = each.summary
            assert (summary.moveset, summary.ability) == (each.equipment.moveset, each.casting)
            assert (summary.attacking, summary.sheathed) == (each.attacking, each.sheathed)
            assert (summary.at_rest, summary.hindered) == (each.state == "ready", each.status.hindered)
