"""A seeded, multi-storey city of any size, Y up."""

import numpy as np

BLOCK, DECK = 20.0, 4.0  # block pitch and terrace height, metres
QUADS = np.array([[4, 7, 6, 5], [0, 1, 2, 3], [0, 4, 5, 1], [1, 5, 6, 2], [2, 6, 7, 3], [3, 7, 4, 0]])


def box(x0, x1, z0, z1, y0, y1, y1_far=None, turn=0.0):
    """Eight corners; the top slopes from y1 at z0 to y1_far at z1; turned about its centre."""
    xz = np.array([[x0, z0], [x1, z0], [x1, z1], [x0, z1]])
    c, s, mid = np.cos(turn), np.sin(turn), xz.mean(0)
    xz = np.tile((xz - mid) @ np.array([[c, s], [-s, c]]) + mid, (2, 1))
    far = y1 if y1_far is None else y1_far
    return np.column_stack([xz[:, 0], [y0] * 4 + [y1, y1, far, far], xz[:, 1]])


def building(rng):
    """Four walls, two doors and a roof that nobody can reach."""
    width, depth, height = *rng.uniform(10, 15, 2), rng.uniform(5, 12)
    east, north = 2 + width, 2 + depth
    parts = [box(2, 2.4, 2, north, 0, height), box(1.6 + width, east, 2, north, 0, height)]
    parts.append(box(2, east, 2, north, height, height + 0.3))
    for z in (2, 1.6 + depth):
        door = rng.uniform(3.5, width - 2.5)
        parts += [box(2, door, z, z + 0.4, 0, height), box(door + 3, east, z, z + 0.4, 0, height)]
    return parts


def terrace(rng, bridged):
    """A deck on pillars, with a ramp or stairs, and perhaps a bridge to the next deck."""
    parts = [box(3, 17, 10, 17, DECK - 0.4, DECK)]
    parts += [box(x, x + 0.8, z, z + 0.8, 0, DECK - 0.4) for x in (3, 16.2) for z in (10, 16.2)]
    x = rng.uniform(4, 12)
    if rng.random() < 0.5:
        parts.append(box(x, x + 3.5, 2, 10, 0, 0.01, DECK))
    else:
        parts += [
            box(x, x + 3.5, 2 + step / 2, 2.5 + step / 2, 0, (step + 1) * DECK / 16) for step in range(16)
        ]
    return [*parts, box(17, 23, 12, 15.5, DECK - 0.4, DECK)] if bridged else parts


def plaza(rng):
    cover = rng.uniform([2, 2, 0.8, 0.8, 0], [16, 16, 3, 3, np.pi], (7, 5))
    return [box(x, x + width, z, z + depth, 0, 1.5, turn=turn) for x, z, width, depth, turn in cover]


def city(size, seed=1, ground=None):
    """(vertices, triangles) for a square of `size` metres, in the middle of a square of `ground` metres."""
    rng = np.random.default_rng(seed)
    blocks = int(size // BLOCK)
    margin = (size - blocks * BLOCK) / 2
    kinds = rng.choice(["building", "terrace", "plaza"], (blocks, blocks), p=[0.35, 0.4, 0.25])
    spare = ((ground or size) - size) / 2
    parts = [box(-spare, size + spare, -spare, size + spare, -0.5, 0)]
    for (i, j), kind in np.ndenumerate(kinds):
        if kind == "terrace":
            block = terrace(rng, bridged=i + 1 < blocks and kinds[i + 1, j] == "terrace")
        else:
            block = building(rng) if kind == "building" else plaza(rng)
        parts += [part + np.array([margin + i * BLOCK, 0, margin + j * BLOCK]) for part in block]
    return mesh_of(parts)


def mesh_of(parts):
    """(vertices, triangles) for a list of boxes."""
    triangles = QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return np.concatenate(parts), np.concatenate([triangles + 8 * index for index in range(len(parts))])


def write_obj(file, vertices, triangles):
    with file.open("w") as stream:
        np.savetxt(stream, vertices, "v %.3f %.3f %.3f")
        np.savetxt(stream, triangles + 1, "f %d %d %d")
    return file
