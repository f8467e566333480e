"""Small levels of boxes, for tests that bake."""

import numpy as np

from swordplay.nav.sources.parts import Part, assemble

_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
_QUADS = np.array([(3, 2, 1, 0), (4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)])


def box(x, y, width, depth, bottom, top, *, far_top=None, degrees=0, tag="ground", name=""):
    """Centred on (x, y). With `far_top` it is a ramp that rises along its depth."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    outline = _CORNERS * (width, depth) @ [(cos, sin), (-sin, cos)] + (x, y)
    heights = [bottom] * 4 + [top] * 2 + [top if far_top is None else far_top] * 2
    vertices = np.column_stack([np.tile(outline, (2, 1)), heights])
    return Part(vertices, _QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), tag, name)


def level(*parts):
    return assemble(parts, "the yard")


def yard():
    """A floor with a wall and its door, a pond, mud, and a deck 3 m up that a ramp leads to."""
    return level(
        box(0, 0, 20, 20, -1, 0),
        box(-5.5, -5, 9, 0.5, 0, 3),
        box(5.5, -5, 9, 0.5, 0, 3),
        box(0, -5, 2, 0.2, 0, 3, tag="door", name="gate"),
        box(6, 6, 5, 5, -0.5, 0.4, tag="water"),
        box(6, -1, 4, 3, 0, 0.05, tag="mud"),
        box(-6, 0, 3, 6, 0, 0.01, far_top=3),
        box(-4, 5, 7, 4, 2.8, 3),
    )
