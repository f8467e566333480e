"""What effects add to a battle, and `fighters_within` against looking at every fighter."""

import math

import swordplay
from benchmarks.battle import TICK, WARM_UP
from benchmarks.harness import Row, best_of, sample

FIGHTERS, ROUNDS = 1000, 10
FRAMES = 60  # in a round: a whole second, so that every effect deals its damage twice
# It runs through every stage of damage and changes nobody's pace, so the two battles stay alike.
CURSE = {"duration": 1e6, "damage_per_second": 0.01, "kind": "poison", "multiply": {"damage_taken": 1.001}}


def battle(knight):
    world = swordplay.load_scene("battle", model=knight, fighters=FIGHTERS)
    world.reload_weapons({"effects": {"cursed": CURSE}})
    world.step(WARM_UP)
    return world


def curse_everybody(world):
    for fighter in world.fighters:
        fighter.add_effect("cursed")
    world.on("respawn", lambda event: event.fighter.add_effect("cursed"))


def play_round(world):
    for _ in range(FRAMES):
        world.step(TICK)
        world.update_poses()


def scan(fighters, centre, radius):
    distances = [(math.dist(each.pos, centre), each.id) for each in fighters if each.alive]
    return [fighters[number] for distance, number in sorted(distances) if distance <= radius]


def rows():
    knight = swordplay.load_character(sample("characters/Knight.glb"))
    plain, cursed = battle(knight), battle(knight)
    curse_everybody(cursed)
    # The two take turns, so that a busy spell of the machine falls on both.
    rounds = [[best_of(lambda w=world: play_round(w), 1) for world in (cursed, plain)] for _ in range(ROUNDS)]
    ours, peer = (1e3 * min(times) / FRAMES for times in zip(*rounds, strict=True))
    yield Row("A frame of `battle`, an effect on each of 1,000", ours, peer, "ms", "With none", 1 / 1.15)

    fighters = plain.fighters
    centres = [tuple(each.pos) for each in fighters[::20]]
    ours = best_of(lambda: [plain.fighters_within(centre, 5) for centre in centres])
    peer = best_of(lambda: [scan(fighters, centre, 5) for centre in centres])
    scale = 1e6 / len(centres)
    yield Row("`fighters_within` 5 m, among 1,000", ours * scale, peer * scale, "µs", "A loop over them", 20)
