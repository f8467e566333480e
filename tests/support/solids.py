"""Small levels for the baker, built from corner triples: (triangles, 3, 3) arrays, Z up."""

import numpy as np

from swordplay.nav.sources.parts import Part, assemble
from swordplay.nav.sources.reading import read_geometry

COARSE = {"radius": 0.5, "cell": 0.25, "tile_cells": 16, "workers": 1}  # quick on uncompiled kernels


def quad(a, b, c, d):
    return np.array([(a, b, c), (a, c, d)], float)


def floor(west=-10, south=-10, east=10, north=10, z=0):
    return quad((west, south, z), (east, south, z), (east, north, z), (west, north, z))


def box(west, south, east, north, top, bottom=0):
    """Facing out. The last two triangles are its base."""
    ring = [(west, south), (east, south), (east, north), (west, north)]
    pairs = zip(ring, ring[1:] + ring[:1], strict=True)
    walls = [quad((*a, bottom), (*b, bottom), (*b, top), (*a, top)) for a, b in pairs]
    return np.concatenate(
        [floor(west, south, east, north, top), *walls, flipped(floor(*ring[0], *ring[2], bottom))]
    )


def flipped(shape):
    return shape[:, ::-1]


def turned(shape, degrees):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return shape @ np.array([(cosine, sine, 0), (-sine, cosine, 0), (0, 0, 1)])


def stairs(steps, rise, run, width=4):
    """Up along +Y from y = 0, to a landing 4 m long."""
    treads = [
        box(-width / 2, step * run, width / 2, (step + 1) * run, (step + 1) * rise) for step in range(steps)
    ]
    return np.concatenate([*treads, box(-width / 2, steps * run, width / 2, steps * run + 4, steps * rise)])


def wall_with_doorway(width, headroom=None, reach=10):
    """Along y = 0, with its doorway at x = 0."""
    parts = [box(-reach, -0.2, -width / 2, 0.2, 4), box(width / 2, -0.2, reach, 0.2, 4)]
    lintel = [box(-width / 2, -0.2, width / 2, 0.2, 4, headroom)] if headroom else []
    return np.concatenate(parts + lintel)


def arrays(*shapes):
    vertices = np.concatenate(shapes).reshape(-1, 3)
    return vertices, np.arange(len(vertices)).reshape(-1, 3)


def level(*shapes, **tagged):
    """`water=shape` tags a shape as water. A door is named "gate"."""
    plain = read_geometry(arrays(*shapes))
    parts = [Part(*arrays(shape), tag, "gate") for tag, shape in tagged.items()]
    return assemble([Part(plain.vertices, plain.triangles), *parts], "the test level")


def fingerprint(mesh):
    """Equal for two meshes only if all their tiles are."""
    return {
        key: [np.asarray(value).tobytes() for value in vars(tile).values()]
        for key, tile in mesh.tiles.items()
    }


def debris(seed, count=40, reach=4):
    """Boxes at any tilt, slivers and loose triangles through each other, some with areas of their own."""
    rng = np.random.default_rng(seed)
    shapes = []
    for _ in range(count):
        size, place = rng.uniform(0.05, reach, 3), rng.uniform((-reach, -reach, -1), (reach, reach, reach))
        kind = rng.integers(4)
        if kind == 0:
            shape = rng.normal(0, size * (1, 1, 0.2), (1, 3, 3))
        else:
            shape = box(0, 0, size[0], size[1], size[2] / 4) if kind > 1 else floor(0, 0, *size[:2])
            shape[..., 2] += shape[..., 0] * rng.choice([0, 0, rng.uniform(-1, 1)])
        shape = turned(shape, rng.choice([0, rng.uniform(0, 360)])) + place
        shapes.append(np.round(shape * 4) / 4 if rng.random() < 0.3 else shape)  # on the cells' own lines
    tags = {
        tag: np.concatenate(shapes[index::12]) for index, tag in enumerate(["mud", "road", "water", "block"])
    }
    plain = [shape for index, shape in enumerate(shapes) if index % 12 >= 4]
    return level(floor(-reach, -reach, reach, reach), *plain, **tags)


def assert_sound(tile):
    """Strictly convex polygons, whose neighbours are mutual across the very same edge."""
    sides = {}
    for polygon, (corners, neighbours) in enumerate(zip(tile.polygons, tile.neighbours, strict=True)):
        corners = corners[corners >= 0]
        points = tile.vertices[corners].astype(int)
        along = np.roll(points, -1, axis=0) - points
        after = np.roll(along, -1, axis=0)
        assert len(points) >= 3
        assert (along[:, 0] * after[:, 1] > along[:, 1] * after[:, 0]).all()
        for start, step, neighbour in zip(points.tolist(), along.tolist(), neighbours.tolist(), strict=False):
            if neighbour >= 0:
                sides[polygon, neighbour, *start] = (start[0] + step[0], start[1] + step[1])
    for (polygon, neighbour, *start), end in sides.items():
        assert sides[neighbour, polygon, *end] == tuple(start)
