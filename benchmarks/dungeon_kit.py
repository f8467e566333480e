"""A seeded level of rooms, instanced from the sample kit's pieces with all their seams and bevels.

Every way through is at least 2 m wide. Recast opens or shuts one within two cells of the body's width
by where its cells happen to fall, which would make any comparison a matter of luck.
"""

from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.city import write_obj
from benchmarks.harness import sample
from swordplay.nav.sources.reading import read_geometry

TILE, ROOM, STOREY = 4, 12, 4.05  # metres


@cache
def _piece(name):
    return read_geometry(sample(f"dungeon-kit/{name}.glb"))


def placements(rooms, rng):
    """(piece, x, y, z, degrees) for a square of rooms, with stairs to a gallery over the first."""
    for x, y in np.ndindex(3 * rooms, 3 * rooms):
        yield "floor_tile_large", (x + 0.5) * TILE, (y + 0.5) * TILE, 0, 0
    for line, room, turn in np.ndindex(rooms + 1, rooms, 2):
        inner = 0 < line < rooms
        middle = rng.choice(["wall", "wall_doorway_sides", ""], p=[0.25, 0.35, 0.4]) if inner else "wall"
        for step, piece in enumerate(["wall", middle, "wall"]):
            along, across = room * ROOM + (step + 0.5) * TILE, line * ROOM
            if piece:
                yield (piece, across, along, 0, 90) if turn else (piece, along, across, 0, 0)
    for x, y in list(np.ndindex(rooms, rooms))[1:]:
        piece = rng.choice(["pillar", "barrel_large", "wall_corner"])
        yield piece, (x + 0.5) * ROOM, (y + 0.5) * ROOM, 0, rng.uniform(0, 360)
        yield "barrel_large", *(np.array([x, y]) * ROOM + rng.choice([1.4, ROOM - 1.4], 2)), 0, 0
    yield "stairs_wide", ROOM / 2, 2 * TILE, 0, 0
    for x in range(5):
        yield "floor_tile_large", (x + 0.5) * TILE, 2.5 * TILE, STOREY - 0.05, 0


def dungeon(rooms=5, seed=1):
    """(vertices, triangles), Z up."""
    vertices, triangles, count = [], [], 0
    for name, x, y, z, degrees in placements(rooms, np.random.default_rng(seed)):
        piece, cos, sin = _piece(name), np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        vertices.append(piece.vertices @ [(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)] + (x, y, z))
        triangles.append(piece.triangles + count)
        count += len(piece.vertices)
    return np.concatenate(vertices), np.concatenate(triangles)


def dungeon_file(folder, rooms=5):
    vertices, triangles = dungeon(rooms)
    return write_obj(Path(folder, "dungeon_kit.obj"), vertices[:, [0, 2, 1]] * (1, 1, -1), triangles)
