"""A seeded keep of three storeys, built from 4 m modules, with many small islands. Y up.

Every floor tile, wall and piece of furniture is a solid of its own. The tops of furniture and the
sealed rooms cannot be reached, so many of the searches between random points must fail.
"""

from pathlib import Path

import numpy as np

from benchmarks.city import box, mesh_of, write_obj

MODULE, ROOM, STOREY, STOREYS = 4.0, 3, 4.0, 3  # metres, modules along a room, metres, floors
SIDE = ROOM * MODULE


def wall(x, z, floor, along_x, doorway):
    """Three modules from (x, z). A doorway leaves 3 m of the middle one open, under a lintel."""
    middle = [(4, 4.5, 0), (4.5, 7.5, 2.8), (7.5, 8, 0)] if doorway else [(4, 8, 0)]
    for start, end, bottom in [(0, 4, 0), *middle, (8, 12, 0)]:
        spans = (x + start, x + end, z - 0.2, z + 0.2) if along_x else (x - 0.2, x + 0.2, z + start, z + end)
        yield box(*spans, floor + bottom, floor + STOREY - 0.3)


def stairs(x, z, floor, east):
    """A flight along one side of the room, under the two tiles that the floor above leaves out."""
    west = x + (2 * MODULE + 0.3 if east else 0.2)
    for step in range(16):
        near = z + 2 + step * 0.375
        yield box(west, west + 3.5, near, near + 0.375, floor, floor + (step + 1) * STOREY / 16)


def furniture(x, z, floor, rng):
    """Daises too high to step onto, with room to stand on top."""
    for corner in rng.permutation([(1, 1), (1, 8), (8, 1), (8, 8)])[: rng.integers(1, 4)]:
        (west, near), (width, depth) = np.array([x, z]) + corner, rng.uniform(2.6, 3.2, 2)
        yield box(west, west + width, near, near + depth, floor, floor + 1.3, turn=rng.choice([0, 0.3]))


def keep(rooms=7, seed=1):
    """(vertices, triangles) for a square of `rooms` along each side."""
    rng, parts = np.random.default_rng(seed), []
    has_stairs = rng.random((rooms, rooms)) < 0.12
    for storey, i, j in np.ndindex(STOREYS, rooms, rooms):
        x, z, floor = i * SIDE, j * SIDE, storey * STOREY
        stairwell = 2 * ((storey - 1) % 2) if storey and has_stairs[i, j] else None
        for column, row in np.ndindex(ROOM, ROOM):
            if column != stairwell or row == ROOM - 1:
                west, near = x + column * MODULE, z + row * MODULE
                parts.append(box(west, west + MODULE, near, near + MODULE, floor - 0.3, floor))
        if not has_stairs[i, j]:
            parts += furniture(x, z, floor, rng)
        elif storey < STOREYS - 1:
            parts += stairs(x, z, floor, east=storey % 2)
    for storey, line, room, along_x in np.ndindex(STOREYS, rooms + 1, rooms, 2):
        x, z = (room * SIDE, line * SIDE) if along_x else (line * SIDE, room * SIDE)
        parts += wall(x, z, storey * STOREY, along_x, doorway=0 < line < rooms and rng.random() < 0.6)
    return mesh_of(parts)


def modular_file(folder):
    return write_obj(Path(folder, "modular.obj"), *keep())
