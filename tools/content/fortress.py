"""The level of `siege`: a walled fortress with three gates, and the field before it."""

import random
from itertools import pairwise

import numpy as np

from content import masonry
from content.glb import static_model
from content.masonry import block, divided, pave
from content.palette import BLUE, GRASS, IRON, PALE_STONE, PAVING, ROOF, STONE, WOOD
from content.shapes import Paint, Ring, Shape
from content.space import X

HALF = 90  # metres from the centre to each edge of the ground
SIDE, BACK = 64, 64  # the front wall runs along y = 0, out to x = ±SIDE
THICKNESS, HEIGHT = 4, 4.2
GATES = {"west-gate": -40, "main-gate": 0, "east-gate": 40}
GATE_WIDTH, GATE_HEIGHT = 8, 3.5
COARSE = dict(slabs=4, stones=2)  # it is seen from far away


def level():
    rng = random.Random(3)
    shapes = {
        "ground": _ground(rng),
        "ramparts": _ramparts(rng),
        "walls": _walls(rng),
        "buildings": _buildings(rng),
        "banners": _banners(),
        "scenery": masonry.countryside(rng, HALF, trees=70, tree_height=13),
    }
    tags = dict(walls="block", buildings="block", banners="ignore", scenery="ignore")
    return static_model(
        shapes | {name: _portcullis(x) for name, x in GATES.items()}, tags | dict.fromkeys(GATES, "door")
    )


def _inside(x, y):
    return abs(x) < SIDE and 0 < y < BACK


def _ground(rng):
    ground, lines = Shape(), [-HALF, *divided(-84, 84, 4), HALF]

    def road(x, y):
        return y < 0 and any(abs(x - gate) < GATE_WIDTH / 2 for gate in GATES.values())

    pave(ground, rng, lines, lines, 0, PAVING, _inside)
    pave(ground, rng, lines, lines, 0, Paint(0xA89468), road)
    pave(ground, rng, lines, lines, 0, GRASS, lambda x, y: not (_inside(x, y) or road(x, y)))
    return ground


def _ramparts(rng):
    """The front wall, whose top runs over the gates, and the ramps up to it from the yard."""
    ramparts = Shape()
    edges = [-SIDE, *(x + side * GATE_WIDTH / 2 for x in GATES.values() for side in (-1, 1)), SIDE]
    for index, stretch in enumerate(pairwise(edges)):
        block(
            ramparts, rng, stretch, (0, THICKNESS), HEIGHT, bottom=GATE_HEIGHT if index % 2 else 0, **COARSE
        )
    for x in (-54, -20, 20, 54):
        outline = [(x, THICKNESS, 0), (x, THICKNESS, HEIGHT), (x, THICKNESS + 10, 0)]
        ramparts.plate(outline, 4 * X, PALE_STONE.shaded(0.9))
    return ramparts


def _walls(rng):
    """The other three walls, the towers, and battlements that are low enough to shoot over."""
    walls = Shape()
    for side in (-1, 1):
        block(walls, rng, (side * SIDE, side * (SIDE + 3)), (0, BACK), HEIGHT + 1.4, **COARSE)
        for y in (0, BACK):
            walls.add(masonry.tower(), (side * (SIDE + 1.5), y + 1.5, 0), np.diag([1.7, 1.7, 1.3]))
        for x in GATES.values():
            walls.add(masonry.tower(), (x + side * (GATE_WIDTH / 2 + 1.6), -1.2, 0), np.diag([0.7, 0.7, 0.8]))
    block(walls, rng, (-SIDE, SIDE), (BACK, BACK + 3), HEIGHT + 1.4, **COARSE)
    for x in divided(2 - SIDE, SIDE - 2, 4):
        walls.box((x, 0.25, HEIGHT + 0.3), (1.4, 0.5, 0.6), STONE.shaded(rng.uniform(0.95, 1.08)))
    return walls


def _buildings(rng):
    buildings = Shape()
    block(buildings, rng, (-11, 11), (46, BACK), 13, **COARSE)
    for x in (-11, 11):
        buildings.add(masonry.tower(), (x, 46, 0), np.diag([1.5, 1.5, 1.9]))
    for x in (-52, -38, -24, 24, 38, 52):
        block(buildings, rng, (x - 4, x + 4), (52, 62), 3.5, paint=PALE_STONE, **COARSE)
        buildings.loft([Ring((x, 57, 3.5), 4.6, 5.6), Ring((x, 57, 7), 0.05, 5.2)], ROOF, sides=4)
    return buildings


def _portcullis(middle):
    """It is on the inner side, so that it rises behind the archers."""
    gate = Shape()
    for x in divided(middle - GATE_WIDTH / 2, middle + GATE_WIDTH / 2, 0.5):
        gate.box((x, THICKNESS - 0.1, GATE_HEIGHT / 2), (0.16, 0.16, GATE_HEIGHT), WOOD.shaded(0.6))
    for z in divided(0.4, GATE_HEIGHT - 0.3, 0.7):
        gate.box((middle, THICKNESS - 0.1, z), (GATE_WIDTH, 0.22, 0.12), IRON)
    return gate


def _banners():
    banners = Shape()
    for x in (-56, -27, -13, 13, 27, 56):
        banners.add(masonry.banner(BLUE), (x, 0, HEIGHT - 0.2))
    banners.add(masonry.banner(BLUE), (0, 46, 12), 3 * np.eye(3))
    return banners
