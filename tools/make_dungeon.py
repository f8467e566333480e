"""Makes the level and the props of examples/dungeon: `python tools/make_dungeon.py [FOLDER]`.

The torchlight is baked into the level's vertex colours, so the game draws it with no lights at all.
"""

import argparse
import random
from dataclasses import replace
from itertools import groupby, pairwise, product
from pathlib import Path

import numpy as np
from content.glb import static_model
from content.masonry import block, brickwork, divided, pave
from content.palette import BONE, CRYSTAL, GOLD, IRON, PAVING, RED, STONE, WHITE, WOOD
from content.shapes import Paint, Ring, Shape
from content.space import X, Y, Z, turn

from content import masonry
from swordplay import nav

ROOT = Path(__file__).resolve().parent.parent

# North is up. `#` is rock, `~` lava, `O` a pillar, `c` crates and `B` a brazier. A torch hangs on each `T`.
PLAN = """
##############
###T######T###
##..........##
##.B......B.##
#T..........T#
##.O......O.##
##..........##
#T..........T#
##.O......O.##
##..........##
####T#..#T####
######..######
###T##..##T###
###........###
###........###
##T........T##
###........###
###~~......###
###~~~~~~~~###
###......~~###
###........###
##T........T##
######..######
####T#..#T####
####......####
###T......T###
####......####
######..######
####T#..#T####
##........c.T#
#T..........##
##..O....O..##
##..c.......##
#T..c....c..##
##..O....O..T#
##..........##
#T.........c##
####T#..#T####
######..######
#####....#####
####T....T####
#####....#####
##############
"""
ROWS = PLAN.split()[::-1]  # from the south
CELL, CEILING, LEDGE, LAVA_LEVEL, LAVA_BED = 2, 5.4, 2.4, -0.55, -0.95  # metres
GATE_Y, GATE_HEIGHT = 28.6, 3.6
SIDES = {(0, 1): 0, (-1, 0): 90, (0, -1): 180, (1, 0): 270}  # towards a neighbouring cell, and as a heading

GLOOM = np.array([0.035, 0.05, 0.1])  # the light where no flame reaches
TORCHLIGHT, LAVA_LIGHT = np.array([1.9, 0.9, 0.33]), np.array([0.55, 0.13, 0.02])
LIGHT_RANGE, HALF_BRIGHT = 13, 2.1  # metres
LAVA, FLAME, FLAME_CORE = Paint(0xFF7410), Paint(0xFF8A1E), Paint(0xFFE9A0)


def cells(letters):
    return [(column, row) for row, line in enumerate(ROWS) for column, c in enumerate(line) if c in letters]


def centre(column, row):
    """The middle of the plan is at x = 0, and its southmost floor starts at y = 0."""
    return np.array([(column + 0.5 - len(ROWS[0]) / 2) * CELL, (row - 0.5) * CELL, 0])


def level():
    rng, rooms, furniture, flames, lights = random.Random(1), Shape(), Shape(), Shape(), []
    _floors_and_ceiling(rooms, rng)
    _faces_between(rooms, rng, ".OcB~", "#T", 0, CEILING)
    _faces_between(rooms, rng, "~", "#T.", LAVA_BED, 0)
    _ledge(rooms, rng)
    _furnish(furniture, rng)
    decor = _decor(rng)
    for holder, spot, size in _fires():
        decor.add(holder)
        flames.add(_flame(), spot, size * np.eye(3))
        lights.append((spot + 0.35 * size * Z, TORCHLIGHT * size**0.5))
    for cell in cells("~"):
        _lava(flames, cell)
        pave(furniture, rng, *next(_squares(cell, CELL)), LAVA_BED, STONE)
        lights.append((centre(*cell) + 0.4 * Z, LAVA_LIGHT))
    shapes = {"rooms": rooms, "furniture": furniture, "decor": decor, "gate": _gate()}
    sight = nav.bake(_triangles(rooms, furniture)).sight
    lit = {name: _lit(shape, lights, sight) for name, shape in shapes.items()}
    tags = {"furniture": "block", "decor": "ignore", "flames": "ignore", "gate": "door"}
    return static_model(lit | {"flames": flames}, tags)


def _squares(cell, step):
    """The bounds along x and y of each square that a cell divides into."""
    x, y, _ = centre(*cell)
    return product(*(pairwise(divided(middle - CELL / 2, middle + CELL / 2, step)) for middle in (x, y)))


def _lava(flames, cell):
    for (west, east), (south, north) in _squares(cell, 0.33):
        corners = [(west, south), (east, south), (east, north), (west, north)]
        swirl = [1.05 + 0.4 * np.sin(2.3 * x + 2 * np.sin(2.9 * y)) * np.sin(3.1 * y + x) for x, y in corners]
        flames.face([(x, y, LAVA_LEVEL) for x, y in corners], LAVA, shades=swirl)


def _floors_and_ceiling(rooms, rng):
    for cell in cells(".OcB"):
        for xs, ys in _squares(cell, 1):
            pave(rooms, rng, xs, ys, 0, PAVING.shaded(rng.uniform(0.9, 1.03)))
    for cell in cells(".OcB~"):
        corners = [
            centre(*cell) + x * X + y * Y + CEILING * Z for x, y in [(-1, -1), (-1, 1), (1, 1), (1, -1)]
        ]
        rooms.face(corners, STONE.shaded(rng.uniform(0.5, 0.58)))


def _faces_between(rooms, rng, inside, outside, bottom, top):
    """Brickwork wherever a cell of `inside` meets one of `outside`, in runs so that its bond is unbroken."""
    for east, north in SIDES:
        outward, right = np.array([east, north, 0]), np.array([north, -east, 0])
        edges = [centre(c, r) + outward for c, r in cells(inside) if ROWS[r + north][c + east] in outside]
        edges.sort(key=lambda middle: (middle @ outward, middle @ right))
        for _, run in groupby(enumerate(edges), key=lambda item: tuple(item[1] - item[0] * CELL * right)):
            middles = [middle for _, middle in run]
            brickwork(
                rooms, rng, (middles[0] - right)[:2], (middles[-1] + right)[:2], bottom, top, STONE, 0.8
            )


def _ledge(rooms, rng):
    """The archer's post, beyond the lava, with stairs down the east wall."""
    block(rooms, rng, (3.5, 8), (54, 58), LEDGE, slabs=1, stones=0.8)
    for step in range(1, 8):
        block(rooms, rng, (6, 8), (54 - 0.45 * step, 54.45 - 0.45 * step), LEDGE - 0.3 * step, slabs=1)


def _furnish(furniture, rng):
    for cell in cells("O"):
        furniture.add(masonry.pillar(CEILING), centre(*cell), np.diag([1.5, 1.5, 1]))
    for cell in cells("c"):
        furniture.add(_crate(1.7), centre(*cell), turn(rng.uniform(-6, 6)))
        furniture.add(_crate(1.0), centre(*cell) + 1.7 * Z, turn(rng.uniform(-40, 40)))
    for cell in cells("B"):
        rings = [Ring(0 * Z, 0.45), Ring(0.3 * Z, 0.2), Ring(0.8 * Z, 0.25), Ring(1.2 * Z, 0.65)]
        furniture.loft([replace(ring, centre=ring.centre + centre(*cell)) for ring in rings], IRON, sides=8)
    furniture.box((0, 79.2, 0.3), (2.2, 1.6, 0.6), STONE.shaded(0.8))  # the throne
    furniture.plate([(x, 79.8, z) for x, z in [(-1, 0), (1, 0), (1, 3), (0, 4), (-1, 3)]], 0.3 * Y, GOLD)
    furniture.box((0, 79.55, 1.8), (1.5, 0.2, 2.3), RED)
    for side in (-1, 1):
        furniture.box((side * 1.05, 79.2, 0.9), (0.3, 1.6, 0.6), GOLD)
        furniture.box((side * 1.9, GATE_Y, GATE_HEIGHT / 2), (0.4, 0.8, GATE_HEIGHT), STONE.shaded(0.85))
    block(furniture, rng, (-2, 2), (GATE_Y - 0.5, GATE_Y + 0.5), CEILING, bottom=GATE_HEIGHT, stones=0.8)


def _crate(size):
    crate = Shape()
    crate.box(size / 2 * Z, (0.94 * size,) * 3, WOOD)
    for z in (0.05, 0.95):
        crate.box(size * z * Z, (size, size, 0.1 * size), WOOD.shaded(0.7))
    for x, y in [(-1, -1), (-1, 1), (1, 1), (1, -1)]:
        crate.box(
            size * np.array([0.44 * x, 0.44 * y, 0.5]), (0.11 * size, 0.11 * size, size), WOOD.shaded(0.7)
        )
    return crate


def _decor(rng):
    decor = Shape()
    pave(decor, rng, divided(-1.3, 1.3, 1.3), divided(60, 78.4, 1), 0.015, RED.shaded(0.85))
    for side in (-1, 1):
        pave(decor, rng, sorted((side * 1.3, side * 1.45)), divided(60, 78.4, 1), 0.015, GOLD)
        for x, y in [(3, 80), (3.1, 26)]:
            decor.add(masonry.banner(RED), (side * x, y, 4.7), 1.2 * np.eye(3))
    for cell in rng.sample(cells("."), 40):  # old bones
        middle, along = centre(*cell) + 0.04 * Z, turn(rng.uniform(0, 180)) @ X * rng.uniform(0.12, 0.25)
        decor.rod(middle - along, middle + along, 0.025, BONE.shaded(0.8), sides=4)
    return decor


def _fires():
    """For each: what holds it, where it burns, and its size."""
    torch = Shape()
    torch.rod((0, 1.0, 2.3), (0, 0.62, 2.9), 0.04, WOOD.shaded(0.6), tip=0.06, sides=4)
    torch.loft([Ring((0, 0.62, 2.85), 0.07), Ring((0, 0.6, 3.02), 0.15)], IRON)
    for column, row in cells("T"):
        for (east, north), heading in SIDES.items():
            if (room := (column - east, row - north)) in cells(".~"):
                holder = Shape()
                holder.add(torch, centre(*room), turn(heading))
                yield holder, centre(*room) + turn(heading) @ (0, 0.6, 3.0), 1.0
    for cell in cells("B"):
        yield Shape(), centre(*cell) + 1.15 * Z, 3.0


def _flame():
    flame = Shape()
    flame.loft(
        [Ring(0 * Z, 0.09, paint=FLAME_CORE), Ring(0.14 * Z, 0.14, paint=FLAME), Ring(0.5 * Z, 0)], FLAME
    )
    return flame


def _gate():
    gate = Shape()
    for x in divided(-1.6, 1.6, 0.32):
        gate.box((x, GATE_Y, GATE_HEIGHT / 2), (0.1, 0.1, GATE_HEIGHT), IRON)
    for z in divided(0.4, GATE_HEIGHT - 0.3, 0.7):
        gate.box((0, GATE_Y, z), (3.6, 0.14, 0.1), IRON)
    gate.box((0, GATE_Y, 1.45), (0.4, 0.24, 0.5), GOLD.shaded(1.3))
    return gate


def _triangles(*shapes):
    faces = [face.points for shape in shapes for faces in shape.faces.values() for face in faces]
    corners = np.concatenate([[points[0], *pair] for points in faces for pair in pairwise(points[1:])])
    return corners, np.arange(len(corners)).reshape(-1, 3)


def _lit(shape, lights, sight):
    """A copy whose colours include the light that falls on each corner."""
    spots, colors = (np.array(column) for column in zip(*lights, strict=True))

    def light_on(point, normal):
        offsets = spots - point
        distances = np.linalg.norm(offsets, axis=1)
        facing = 0.3 + 0.7 * np.maximum(offsets @ normal / distances, 0)
        shares = (
            facing / (1 + (distances / HALF_BRIGHT) ** 2) * np.maximum(1 - distances / LIGHT_RANGE, 0) ** 0.5
        )
        seen = [index for index in np.flatnonzero(shares) if sight.clear(point, spots[index])]
        return GLOOM * (1 + 0.25 * normal @ (0.6, -0.3, 0.7)) + shares[seen] @ colors[seen]

    def relit(face):
        clear_of_walls = face.points + 0.05 * (face.points.mean(axis=0) - face.points) + 0.05 * face.normal
        light = [light_on(point, face.normal) for point in clear_of_walls]
        return replace(face, colors=np.minimum(face.colors * light, 1))

    lit = Shape()
    lit.faces["matte"] = [relit(face) for faces in shape.faces.values() for face in faces]
    return lit


def props():
    barrel, key, book, gaze = Shape(), Shape(), Shape(), Shape()
    staves, hoop = RED.shaded(0.95), IRON.shaded(0.6)
    bands = [
        (0, 0.34, staves),
        (0.2, 0.4, hoop),
        (0.28, 0.42, staves),
        (0.82, 0.42, hoop),
        (0.9, 0.4, staves),
    ]
    barrel.loft(
        [Ring(z * Z, r, paint=paint) for z, r, paint in [*bands, (1.1, 0.34, WOOD)]], staves, sides=10
    )
    bow = [0.14 * (np.cos(angle) * X + np.sin(angle) * Z) + 0.5 * Z for angle in divided(0, 2 * np.pi, 0.8)]
    for start, end in [*pairwise(bow), (0.38 * Z, 0 * Z), *((z * Z, z * Z + 0.16 * X) for z in (0.03, 0.14))]:
        key.rod(start, end, 0.03, GOLD, sides=4)
    book.box(0.25 * Z, (0.38, 0.1, 0.46), BONE)
    for side in (-1, 1):
        book.box((0, side * 0.06, 0.25), (0.42, 0.03, 0.5), Paint(0x7A35B5))
        book.box((0, side * 0.08, 0.25), (0.12, 0.03, 0.12), CRYSTAL)
    for left, right in pairwise(divided(45, -45, 9)):  # a metre of a guard's view, which fades outwards
        gaze.face([0 * Z, turn(right) @ Y, turn(left) @ Y], WHITE, shades=[1, 0.35, 0.35])
    return static_model({"barrel": barrel, "key": key, "book": book, "gaze": gaze})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "examples/dungeon")
    folder = parser.parse_args().folder
    (folder / "dungeon.glb").write_bytes(level())
    (folder / "props.glb").write_bytes(props())


if __name__ == "__main__":
    main()
