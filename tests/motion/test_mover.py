"""Orders that make no sense, and any order at any time."""

import math
from random import Random

import numpy as np
import pytest

from support.motion import Yard, baked, box, floor
from swordplay.core.errors import SwordplayError


@pytest.mark.parametrize(
    "order",
    [
        lambda mover: mover.go_to((math.nan, 0, 0)),
        lambda mover: mover.go_to((0, 0)),
        lambda mover: mover.go_to((1, 1, 0), pace=0),
        lambda mover: mover.move(math.inf, 0),
        lambda mover: mover.step(0, 1, -1),
        lambda mover: mover.teleport((0, 1e300, 0)),
        lambda mover: mover.chase(mover.slot, 1),
        lambda mover: mover.chase(99, 1),
        lambda mover: mover.chase(-1, 1),
        lambda mover: mover.chase(1, math.nan),
        lambda mover: mover.face(99),
        lambda mover: mover.face_heading(math.nan),
        lambda mover: setattr(mover, "opponent", 99),
        lambda mover: setattr(mover, "max_speed", -1),
        lambda mover: setattr(mover, "paces", {"water": 2}),
        lambda mover: setattr(mover, "paces", 0.5),
    ],
)
def test_a_bad_order_is_refused_and_changes_nothing(order):
    yard = Yard()
    mover, _ = yard.add(0, 0), yard.add(5, 5)
    with pytest.raises(SwordplayError):
        order(mover)
    yard.run(0.1)
    assert (yard.at(mover), mover.status) == ((0, 0, 0), "idle")


def brawl(mesh, seed):
    """Random orders, spawns, removals and step lengths. Returns where everybody ended."""
    rng, yard = Random(seed), Yard(mesh, smooth=seed % 2 == 1)

    def anywhere():
        return rng.uniform(-14, 14), rng.uniform(-14, 14), rng.choice([0, 0, 3, 20])

    def spawn():
        return yard.add(*anywhere(), radius=rng.uniform(0.1, 1), flies=rng.random() < 0.1)

    movers = [spawn() for _ in range(12)]
    for _ in range(400):
        mover, other = rng.sample(movers, 2)
        match rng.randrange(9):
            case 0 | 1:
                mover.go_to(anywhere(), tolerance=rng.choice([0, 2]))
            case 2:
                mover.chase(other.slot, rng.random(), rng.choice([None, rng.uniform(-180, 180)]))
            case 3:
                mover.move(rng.uniform(-1, 1), rng.uniform(-1, 1))
            case 4:
                mover.teleport(rng.choice([anywhere(), yard.at(other)]))
            case 5:
                mover.max_speed = rng.choice([0, 1e-9, 4, 4, 1000])
            case 6:
                yard.bodies.pinned[mover.slot] ^= 1
            case 7:
                movers.append(spawn())
            case 8 if len(movers) > 3:
                yard.remove(movers.pop(movers.index(mover)))
        yard.run(0.05, rng.choice([0.05, 1 / 60, 1 / 240]))
        assert np.isfinite(yard.bodies.velocity).all()
        assert np.isfinite(yard.bodies.heading).all()
        assert mover not in movers or mover.walker.flies or mover.status == "crossing" or yard.on_mesh(mover)
    return [yard.at(mover) for mover in movers]


@pytest.mark.parametrize("seed", range(4))
def test_any_series_of_orders_keeps_everybody_on_the_mesh_and_repeats_exactly(seed):
    mesh = baked(floor(-10, -10, 10, 10), box(-3, -3, 3, 3), box(5, -8, 6, 8))
    mesh.add_link((0, 2, 3), (0, 4, 0), "climb", two_way=True)
    assert brawl(mesh, seed) == brawl(mesh, seed)
