"""The arena, a castle yard with one of everything that navigation must cope with, and the battlefield."""

import random
from itertools import pairwise

import numpy as np

from content import masonry
from content.glb import static_model
from content.masonry import block, divided, pave
from content.palette import BLUE, GRASS, IRON, PALE_STONE, PAVING, RED, SAND, STONE, WATER, WOOD
from content.shapes import Paint, Ring, Shape
from content.space import X, Y, turn

YARD = 18  # metres from the centre to each wall
WALL_HEIGHT = 4.9
TERRACE_HEIGHT, TERRACE_FRONT = 2.8, 12
POOL_X, POOL_Y, POOL_DEPTH, WATER_LEVEL = (6, 18), (-18, -8), 1.7, -0.15


def arena():
    rng = random.Random(1)
    shapes = {
        "ground": _ground(rng),
        "terraces": _terraces(rng),
        "stairs": _stairs(rng),
        "ramp": _ramp(rng),
        "bridge": _bridge(rng),
        "ledge": _ledge(rng),
        "walls": _walls(rng),
        "pillars": _pillars(),
        "guardroom": _guardroom(rng),
        "door": _door(),
        "water": _water(rng),
        "banners": _banners(),
        "scenery": masonry.countryside(rng, YARD + 1, trees=36, tree_height=11),
    }
    tags = dict.fromkeys(["walls", "pillars", "guardroom"], "block")
    return static_model(shapes, tags | dict(door="door", water="water", banners="ignore", scenery="ignore"))


def field():
    rng, ground = random.Random(2), Shape()
    for west, east in pairwise(divided(-30, 30, 2)):
        for south, north in pairwise(divided(-30, 30, 2)):
            a, b, c, d = (west, south, 0), (east, south, 0), (east, north, 0), (west, north, 0)
            for triangle in ([a, b, c], [a, c, d]) if rng.random() < 0.5 else ([a, b, d], [b, c, d]):
                trampled = np.hypot(west, 1.6 * south) + rng.uniform(-6, 6) < 14
                ground.face(
                    triangle, (Paint(0x8E9760) if trampled else GRASS).shaded(rng.uniform(0.96, 1.04))
                )
    scenery = masonry.countryside(rng, 30, trees=60, tree_height=6)
    return static_model({"ground": ground, "scenery": scenery}, {"scenery": "ignore"})


def _in_pool(x, y):
    return x > POOL_X[0] and y < POOL_Y[1]


def _pool_floor(x, y):
    """Banks slope down from the yard on the north and the west."""
    return -POOL_DEPTH * np.clip(min(x - POOL_X[0], POOL_Y[1] - y) / 4, 0, 1)


def _ground(rng):
    ground, lines = Shape(), divided(-YARD, YARD, 2)

    def paved(x, y):
        under_terrace = y > TERRACE_FRONT and abs(x) > 4
        return not (_in_pool(x, y) or under_terrace or max(abs(x), abs(y)) < 8)

    pave(ground, rng, lines, lines, 0, PAVING, paved)
    _ring(ground, rng)
    for west, east in pairwise(divided(*POOL_X, 2)):
        for south, north in pairwise(divided(*POOL_Y, 2)):
            # Split along the diagonal on which the two banks meet.
            a, b, c, d = (west, south), (east, south), (east, north), (west, north)
            for triangle in ([a, b, d], [b, c, d]):
                points = [(x, y, _pool_floor(x, y)) for x, y in triangle]
                ground.face(
                    points, SAND.shaded(rng.uniform(0.9, 1)), shades=[1 + 0.22 * z for *_, z in points]
                )
    return ground


def _ring(ground, rng):
    """The round sand floor and its kerb, which fill the square of 16 m in the middle."""
    angles = np.linspace(0, 2 * np.pi, 33)
    spokes = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    circles = [radius * spokes for radius in (0, 1.1, 1.4, 3.2, 5, 6.7, 7.3)]
    circles.append(8 * spokes / np.abs(spokes).max(axis=1, keepdims=True))
    paints = [SAND, Paint(0xB9764F), SAND, SAND, SAND.shaded(0.97), PALE_STONE, PAVING]
    for (inner, outer), paint in zip(pairwise(circles), paints, strict=True):
        for spoke in range(32):
            corners = [inner[spoke], outer[spoke], outer[spoke + 1], inner[spoke + 1]]
            spread = 0.018 if paint.color == SAND.color else 0.06
            ground.face(corners, paint.shaded(rng.uniform(1 - spread, 1 + spread)))


def _water(rng):
    water = Shape()
    pave(water, rng, divided(*POOL_X, 2), divided(*POOL_Y, 2), WATER_LEVEL, WATER)
    return water


def _terraces(rng):
    terraces = Shape()
    for side in (-1, 1):
        block(terraces, rng, (4 * side, YARD * side), (TERRACE_FRONT, YARD), TERRACE_HEIGHT)
    return terraces


def _stairs(rng):
    stairs, steps, tread = Shape(), 14, 0.4
    for step in range(steps):
        south = TERRACE_FRONT - (steps - step) * tread
        top = TERRACE_HEIGHT * (step + 1) / steps
        paint = PALE_STONE.shaded(rng.uniform(0.86, 0.96))
        stairs.box((-13, south + tread / 2, top / 2), (4, tread, top), paint)
    return stairs


def _ramp(rng):
    ramp, foot = Shape(), TERRACE_FRONT - 8
    for south, north in pairwise(divided(foot, TERRACE_FRONT, 0.8)):
        low, high = (TERRACE_HEIGHT * (y - foot) / 8 for y in (south, north))
        outline = [(13, north, 0), (13, north, high), (13, south, low), (13, south, 0)]
        ramp.plate(outline, 4 * X, PALE_STONE.shaded(rng.uniform(0.84, 0.96)))
    return ramp


def _bridge(rng):
    bridge = Shape()
    for west, east in pairwise(divided(-4, 4, 0.5)):
        centre = ((west + east) / 2, 14.5, TERRACE_HEIGHT - 0.1)
        bridge.box(centre, (0.5, 3.4, 0.2), WOOD.shaded(rng.uniform(0.85, 1.1)))
    for y in (12.9, 16.1):
        bridge.box((0, y, TERRACE_HEIGHT - 0.3), (8, 0.25, 0.2), WOOD.shaded(0.7))
        bridge.box((0, y, TERRACE_HEIGHT + 0.9), (8, 0.1, 0.1), WOOD.shaded(0.8))
        for x in divided(-3.9, 3.9, 2):
            bridge.box((x, y, TERRACE_HEIGHT + 0.52), (0.16, 0.16, 1.04), WOOD.shaded(0.7))
    return bridge


def _ledge(rng):
    ledge = Shape()
    block(ledge, rng, (13, YARD), (-4, 1), 2.8)
    return ledge


def _walls(rng):
    side = Shape()
    block(side, rng, (-YARD, YARD), (YARD, YARD + 1), WALL_HEIGHT, slabs=6)
    for x in divided(-15, 15, 2):
        side.box((x, YARD + 0.3, WALL_HEIGHT + 0.35), (1.1, 0.6, 0.7), STONE.shaded(rng.uniform(0.95, 1.08)))
    side.box((0, YARD, WALL_HEIGHT - 0.2), (2 * YARD, 0.3, 0.25), PALE_STONE)
    side.add(masonry.tower(), (YARD + 0.8, YARD + 0.8, 0))
    walls = Shape()
    for heading in range(0, 360, 90):
        walls.add(side, rotation=turn(heading))
    footing = dict(bottom=-POOL_DEPTH, paint=STONE.shaded(0.8), slabs=6)
    block(walls, rng, (POOL_X[0], YARD + 1), (-YARD - 1, -YARD), 0, **footing)
    block(walls, rng, (YARD, YARD + 1), POOL_Y, 0, **footing)
    return walls


def _pillars():
    pillars = Shape()
    for heading in (30, 90, 150, 210, 270, 330):
        pillars.add(masonry.pillar(3.6), turn(heading) @ (8.6 * Y))
    return pillars


def _guardroom(rng):
    """A room in the south-west corner, with the door as its only way in."""
    room, height = Shape(), 3.5
    block(room, rng, (-10.6, -10), (-YARD, -10), height)
    block(room, rng, (-YARD, -15), (-10.6, -10), height)
    block(room, rng, (-12.6, -10.6), (-10.6, -10), height)
    room.box((-13.8, -10.3, 3.15), (3, 0.8, 0.8), PALE_STONE)
    for x in (-15.15, -12.45):  # the door rises between these
        room.box((x, -10.3, 4.4), (0.3, 0.4, 1.8), WOOD.shaded(0.6))
    room.box((-13.8, -10.3, 5.4), (3.4, 0.5, 0.3), WOOD.shaded(0.7))
    for x, y, size in [(-17.2, -17.2, 1.2), (-15.9, -17.4, 0.9)]:
        room.box((x, y, size / 2), (size, size, size), WOOD.shaded(size * 0.85))
    barrel = [
        Ring((-11.4, -17.2, z), radius) for z, radius in [(0, 0.36), (0.35, 0.45), (0.75, 0.45), (1.1, 0.36)]
    ]
    room.loft(barrel, WOOD.shaded(0.8), sides=8)
    return room


def _door():
    door = Shape()
    for plank, (west, east) in enumerate(pairwise(divided(-15, -12.6, 0.4))):
        door.box(((west + east) / 2, -10.3, 1.375), (0.4, 0.16, 2.75), WOOD.shaded(0.78 + 0.1 * (plank % 2)))
    for z in (0.55, 2.1):
        door.box((-13.8, -10.3, z), (2.4, 0.22, 0.16), IRON)
    return door


def _banners():
    banners = Shape()
    for heading, places in {90: (-5, 3), 180: (-10, -2, 5), 270: (-4, 8), 0: (0,)}.items():
        for index, x in enumerate(places):
            hung = Shape()
            hung.add(masonry.banner(BLUE if index % 2 else RED), (x, YARD - 0.12, WALL_HEIGHT - 0.45))
            banners.add(hung, rotation=turn(heading))
    for x, paint in [(-7, BLUE), (7, RED)]:
        banners.add(masonry.banner(paint), (x, TERRACE_FRONT, TERRACE_HEIGHT - 0.1))
    return banners
