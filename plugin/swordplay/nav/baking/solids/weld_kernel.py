# cython: infer_types=True
# mypy: warn-return-any=False
"""Welding vertices by position, and finding the triangles that share each edge.

A side is numbered 4 × triangle + corner, and runs from that corner to the next. The fourth corner
repeats the first, so that a side always ends at `corners[side + 1]`.

Both use a hash table whose empty slots hold a number above any entry. Taking the lesser of a slot and
a new entry then finds or inserts without a branch, which could not be predicted.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from swordplay.core.arrays import Doubles2, Ints, Longs


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def place(metres: cython.double) -> cython.longlong:
    """In tenths of a millimetre. The offset keeps it positive, and round numbers clear of its steps."""
    return cython.cast(cython.longlong, metres * 10_000 + 10_000_000_000.382)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def hashed(x: cython.longlong, y: cython.longlong, z: cython.longlong) -> cython.longlong:
    mixed: cython.longlong = x * 73856093 + y * 19349663 + z * 83492791
    return mixed ^ (mixed >> 17) ^ (mixed >> 34)


def empty_table(least: int) -> Any:
    return np.full(1 << least.bit_length(), 0x7FFFFFFF, np.int32)


def weld(vertices: Doubles2) -> Any:
    """For each vertex, the first one in the same place.

    A first try keeps the vertices within a few metres on one page of memory.
    """
    first_at: Ints = np.empty(vertices.shape[0], np.int32)
    table: Ints = empty_table(vertices.shape[0] * 3 // 2)
    mask: cython.longlong = table.shape[0] - 1
    with cython.nogil:
        for vertex in range(vertices.shape[0]):
            x, y, z = place(vertices[vertex, 0]), place(vertices[vertex, 1]), place(vertices[vertex, 2])
            mixed = hashed(x, y, z)
            page: cython.longlong = (x >> 15) * 7919 + (y >> 15) * 104729 + (z >> 15) * 1299709
            slot: cython.longlong = (page * 389 + (mixed & 1023)) & mask
            first: cython.Py_ssize_t = min(table[slot], vertex)
            while (
                (place(vertices[first, 0]) ^ x)
                | (place(vertices[first, 1]) ^ y)
                | (place(vertices[first, 2]) ^ z)
            ):
                slot = (slot + (mixed >> 10 | 1)) & mask
                first = min(table[slot], vertex)
            first_at[vertex] = table[slot] = first
    return np.asarray(first_at)


def find_rings(corners: Ints) -> Any:
    """For each side, the next one round the ring of those on the same edge."""
    next_side: Ints = np.empty(corners.shape[0], np.int32)
    edges: Longs = np.empty(corners.shape[0], np.int64)  # (sides,) both vertices in one number
    table: Ints = empty_table(corners.shape[0])
    mask: cython.longlong = table.shape[0] - 1
    side: cython.int
    with cython.nogil:
        for triangle in range(corners.shape[0] // 4):
            for side in range(4 * triangle, 4 * triangle + 3):
                lower = cython.cast(cython.longlong, min(corners[side], corners[side + 1]))
                higher = cython.cast(cython.longlong, max(corners[side], corners[side + 1]))
                edge: cython.longlong = lower << 32 | higher
                edges[side] = edge
                mixed: cython.longlong = (higher * 73856093 + lower * 19349663) >> 12
                slot: cython.longlong = (8 * lower + (mixed & 63)) & mask  # a mesh's neighbours stay close
                first: cython.int = min(table[slot], side)
                while edges[first] != edge:
                    slot = (slot + (mixed >> 6 | 1)) & mask
                    first = min(table[slot], side)
                table[slot], next_side[side] = first, side
                next_side[side] = next_side[first]
                next_side[first] = side
    return np.asarray(next_side)
