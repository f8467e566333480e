import numpy as np

import swordplay


def test_a_battle_of_a_thousand_stays_alive_and_busy():
    world = swordplay.load_scene("battle", fighters=1000)
    world.step(20)
    for _ in range(10):
        assert sum(event.kind == "hit" for event in world.step(1)) >= 50
        assert sum(fighter.alive for fighter in world.fighters) >= 700
    assert np.isfinite([fighter.pos for fighter in world.fighters]).all()
