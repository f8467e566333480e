"""What sight and hearing add to `battle`."""

import swordplay
from benchmarks.battle import FRAMES, ROUNDS, WARM_UP, frame_times
from benchmarks.harness import Row, sample

FIGHTERS = 1000
WATCHFUL = swordplay.Temperament(fov=200, needs_sight=True, hearing=15)


def rows():
    knight = swordplay.load_character(sample("characters/Knight.glb"))
    worlds = [swordplay.load_scene("battle", model=knight, fighters=FIGHTERS) for _ in range(2)]
    for fighter in worlds[0].fighters:
        fighter.ai = WATCHFUL
    for world in worlds:
        world.step(WARM_UP)
    rounds = [[frame_times(world, FRAMES[FIGHTERS]).mean() for world in worlds] for _ in range(ROUNDS)]
    on, off = (1e6 * min(times) / FIGHTERS for times in zip(*rounds, strict=True))
    yield Row("A fighter among 1,000, all with sight and hearing", on, off, "µs", "Without", 1 / 1.15)
