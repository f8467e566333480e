"""What a frame works out for every fighter: where to draw it, how large it looks and whether it is posed.

A place is x, y, z and heading.
"""

import cython

if not cython.compiled:
    from math import fabs, remainder, sqrt

    from swordplay.core.arrays import Bytes, Doubles, Doubles2


def gather(places: Doubles2, positions: Doubles2, headings: Doubles) -> None:
    slot: cython.Py_ssize_t
    axis: cython.Py_ssize_t
    for slot in range(positions.shape[0]):
        for axis in range(3):
            places[slot, axis] = positions[slot, axis]
        places[slot, 3] = headings[slot]


def rewind(
    places: Doubles2, start: Doubles2, end: Doubles2, share: cython.double, longest: cython.double
) -> None:
    """Take `places` back by a share of the moves from `start` to `end`.

    A move of over `longest` metres is a teleport, as is one from NaN. Neither is taken back, and
    nor is a number that has been set since the move ended.
    """
    slot: cython.Py_ssize_t
    axis: cython.Py_ssize_t
    for slot in range(places.shape[0]):
        squared: cython.double = 0
        for axis in range(3):
            squared += (end[slot, axis] - start[slot, axis]) ** 2
        if not squared <= longest * longest:
            continue
        for axis in range(4):
            move: cython.double = end[slot, axis] - start[slot, axis]
            if places[slot, axis] == end[slot, axis]:
                places[slot, axis] -= share * (remainder(move, 360.0) if fabs(move) > 180 else move)


def enlarge(
    sizes: Doubles, places: Doubles2, heights: Doubles, to_clip: Doubles2, margin: cython.double
) -> None:
    """Raise each size to the part of a view's height that the body fills, if it is in that view.

    `margin` is how far beyond the view's edge, in its own heights, a body still counts.
    """
    slot: cython.Py_ssize_t
    across: cython.double = column_length(to_clip, 0)
    up: cython.double = column_length(to_clip, 1)
    away: cython.double = column_length(to_clip, 3)
    for slot in range(sizes.shape[0]):
        depth: cython.double = projected(places, slot, to_clip, 3)
        spare: cython.double = margin * heights[slot]
        if fabs(projected(places, slot, to_clip, 0)) < depth + spare * (across + away) and fabs(
            projected(places, slot, to_clip, 1)
        ) < depth + spare * (up + away):
            sizes[slot] = max(sizes[slot], heights[slot] * up / (2 * max(depth, 1e-6)))


def take_turns(
    due: Bytes, sizes: Doubles, bands: Doubles2, frame: cython.Py_ssize_t, least: cython.int
) -> None:
    """Give each slot its band's detail if it is its turn, and otherwise the `least` detail.

    A band is the largest size in it, its period in frames (a power of two) and its detail.
    """
    slot: cython.Py_ssize_t
    for slot in range(sizes.shape[0]):
        band: cython.Py_ssize_t = 0
        while band + 1 < bands.shape[0] and sizes[slot] > bands[band, 0]:
            band += 1
        period: cython.Py_ssize_t = cython.cast(cython.Py_ssize_t, bands[band, 1])
        due[slot] = least if (frame + slot) & (period - 1) else cython.cast(cython.int, bands[band, 2])


def column_length(matrix: Doubles2, column: cython.Py_ssize_t) -> cython.double:
    return sqrt(matrix[0, column] ** 2 + matrix[1, column] ** 2 + matrix[2, column] ** 2)


def projected(
    places: Doubles2, slot: cython.Py_ssize_t, matrix: Doubles2, column: cython.Py_ssize_t
) -> cython.double:
    axis: cython.Py_ssize_t
    total: cython.double = matrix[3, column]
    for axis in range(3):
        total += places[slot, axis] * matrix[axis, column]
    return total
