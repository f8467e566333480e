"""Runs `battle` for a simulated hour with spawning, removal and reloads, and checks that nothing decays.

python tools/soak.py [--minutes 60] [--fighters 200]
"""

import argparse
import gc
import math
import random
import sys

import swordplay

LONGEST_ATTACK = 10  # seconds
GROWTH = 1.05  # of memory, from the first quarter to the end


class Soak:
    def __init__(self, fighters):
        self.world = swordplay.load_scene("battle", fighters=fighters)
        self.characters = [self.world.fighters[0].character, swordplay.load_character("wolf")]
        self.rng = random.Random(0)
        self.attack_began = {}
        self.hits = 0

    def run_a_second(self):
        for event in self.world.step(1):
            self.hits += event.kind == "hit"
            if event.kind in ("swish", "shot"):
                self.attack_began.pop(event.fighter, None)
        self.replace_somebody()
        self.check_fighters()

    def replace_somebody(self):
        world, rng = self.world, self.rng
        leaver = rng.choice(world.fighters)
        world.remove(leaver)
        self.attack_began.pop(leaver, None)
        character = self.characters[rng.random() < 0.1]
        weapon = rng.choice(list(world.weapons)) if character.biped else None
        world.spawn(character, world.navmesh.random_point(rng), team=leaver.team, weapon=weapon, ai=True)

    def reload(self):
        speed = self.rng.uniform(0.8, 1.2)
        self.world.reload_weapons({"weapons": {"longsword": {"type": "one-handed", "speed": speed}}})
        soldier = swordplay.load_character("soldier")
        self.world.reload_character(self.characters[0], soldier)
        self.characters[0] = soldier

    def check_fighters(self):
        world = self.world
        for fighter in world.fighters:
            require(
                all(map(math.isfinite, (*fighter.pos, fighter.heading, fighter.health))), f"{fighter}: NaN"
            )
            mesh = fighter.components.agent.mesh
            require(mesh.nearest_point(fighter.pos, within=0.2), f"{fighter} is off the mesh")
            if fighter.attack_state in ("wind-up", "release", "follow-through"):
                began = self.attack_began.setdefault(fighter, world.time)
                require(world.time - began < LONGEST_ATTACK, f"{fighter} is stuck in an attack")
            else:
                self.attack_began.pop(fighter, None)
        alive = sum(fighter.alive for fighter in world.fighters)
        require(len(world.simulation.ai.scheduler._tasks) == alive, "the tasks are not one for each living")

    def measure(self):
        """Python's live blocks, and the process's resident megabytes where Linux can tell."""
        self.world.update_poses()
        require(
            all(math.isfinite(each.joint_positions().sum()) for each in self.world.fighters), "a NaN pose"
        )
        gc.collect()
        return sys.getallocatedblocks(), resident_megabytes()


def resident_megabytes():
    if sys.platform != "linux":
        return 0.0
    with open("/proc/self/statm") as status:  # noqa: PTH123
        return int(status.read().split()[1]) * 4096 / 1e6


def require(condition, fault):
    if not condition:
        raise SystemExit(f"Failed: {fault}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=60)
    parser.add_argument("--fighters", type=int, default=200)
    arguments = parser.parse_args()
    soak, sizes = Soak(arguments.fighters), []
    for minute in range(1, arguments.minutes + 1):
        soak.reload()
        for _ in range(60):
            soak.run_a_second()
        sizes.append(soak.measure())
        print(
            f"{minute:3} min: {soak.hits:9,} hits, {sizes[-1][0]:,} blocks, {sizes[-1][1]:.1f} MB", flush=True
        )
    for early, late in zip(sizes[len(sizes) // 4], sizes[-1], strict=True):
        require(late <= GROWTH * early, f"memory grew from {early:,.0f} to {late:,.0f}")
    print("Nothing grew, and nobody was lost or stuck.")


if __name__ == "__main__":
    main()
