"""Walls, paving, towers and trees for the levels. `rng` varies each stone's shade."""

from itertools import pairwise

import numpy as np

from content.palette import GOLD, GRASS, LEAVES, PALE_STONE, ROOF, STONE, WOOD
from content.shapes import Ring, Shape
from content.space import Z

COURSE, BRICK = 0.7, 1.6  # metres


def divided(start, end, step):
    return np.linspace(start, end, max(1, round(abs(end - start) / step)) + 1)


def pave(shape, rng, xs, ys, height, paint, keep=lambda x, y: True):
    """Slabs between the lines `xs` and `ys`. `height` is a number or a function of x and y."""
    level = height if callable(height) else lambda x, y: height
    for west, east in pairwise(xs):
        for south, north in pairwise(ys):
            if keep((west + east) / 2, (south + north) / 2):
                corners = [(west, south), (east, south), (east, north), (west, north)]
                points = [(x, y, level(x, y)) for x, y in corners]
                shape.face(points, paint.shaded(rng.uniform(0.94, 1.05)), shades=[0.97, 1, 1.03, 1])


def brickwork(shape, rng, start, end, bottom, top, paint, stones=1):
    """One face in running bond, seen with `start` on the left. `stones` scales the bricks."""
    start, end = np.array([*start, 0.0]), np.array([*end, 0.0])
    joints = divided(0, 1, stones * BRICK / np.linalg.norm(end - start))
    staggered = [0, *(joints[:-1] + joints[1:]) / 2, 1]
    for course, (low, high) in enumerate(pairwise(divided(bottom, top, stones * COURSE))):
        under, over = np.interp([low, high], [0, 1.4], [0.78, 1])
        for left, right in pairwise(staggered if course % 2 else joints):
            a, b = start + left * (end - start), start + right * (end - start)
            points = [a + low * Z, b + low * Z, b + high * Z, a + high * Z]
            shades = [0.97 * under, 0.97 * under, over, over]
            shape.face(points, paint.shaded(rng.uniform(0.91, 1.06)), shades=shades)


def block(shape, rng, xs, ys, top, *, bottom=0.0, paint=STONE, slabs=2.0, stones=1):
    """A closed box of masonry with a paved top."""
    (west, east), (south, north) = sorted(xs), sorted(ys)
    corners = [(west, south), (east, south), (east, north), (west, north)]
    for start, end in pairwise([*corners, corners[0]]):
        brickwork(shape, rng, start, end, bottom, top, paint, stones)
    pave(shape, rng, divided(west, east, slabs), divided(south, north, slabs), top, PALE_STONE.shaded(0.93))
    shape.face([(x, y, bottom) for x, y in reversed(corners)], paint.shaded(0.7))


def pillar(height):
    shape = Shape()
    shape.box((0, 0, 0.2), (1.15, 1.15, 0.4), STONE.shaded(0.85))
    shaft = [
        Ring(0.4 * Z, 0.5),
        Ring(0.6 * Z, 0.42),
        Ring((height - 0.5) * Z, 0.36),
        Ring((height - 0.25) * Z, 0.5),
    ]
    shape.loft(shaft, PALE_STONE, sides=8)
    shape.box((0, 0, height - 0.125), (1.1, 1.1, 0.25), STONE)
    return shape


def tower():
    shape = Shape()
    sections = [(0, 2.3, 0.8), (1.4, 2.1, 0.95), (4, 2.05, 1), (6.4, 2.0, 0.8), (7, 2.5, 1.08), (8, 2.5, 1)]
    shape.loft(
        [Ring(z * Z, radius, paint=STONE.shaded(shade)) for z, radius, shade in sections], STONE, sides=8
    )
    shape.loft([Ring(8 * Z, 2.9), Ring(9.2 * Z, 1.6), Ring(12 * Z, 0)], ROOF, sides=8)
    return shape


def banner(paint):
    """It hangs from the origin and faces -Y."""
    shape = Shape()
    outline = [(-0.55, 0), (0.55, 0), (0.55, -2), (0, -2.5), (-0.55, -2)]
    shape.plate([(x, -0.06, z) for x, z in outline], (0, 0.03, 0), paint)
    emblem = [(0, -0.6), (0.3, -1.1), (0, -1.6), (-0.3, -1.1)]
    shape.plate([(x, -0.08, z) for x, z in emblem], (0, 0.03, 0), GOLD)
    shape.rod((-0.7, -0.07, 0), (0.7, -0.07, 0), 0.05, WOOD, sides=4)
    return shape


def pine(rng, height):
    shape, leaves = Shape(), LEAVES.shaded(rng.uniform(0.85, 1.25))
    shape.rod(0 * Z, 0.25 * height * Z, 0.035 * height, WOOD.shaded(0.7), sides=4)
    for bottom, top, radius in [(0.2, 0.65, 0.26), (0.45, 0.85, 0.19), (0.68, 1, 0.12)]:
        shape.rod(bottom * height * Z, top * height * Z, radius * height, leaves, tip=0, sides=5)
    return shape


def countryside(rng, clearing, trees, tree_height):
    """Meadow, pines and hills, all outside a square that reaches `clearing` metres from the origin."""
    shape = Shape()
    lines = clearing * np.array([-5, -2, -1, 0, 1, 2, 5])
    pave(shape, rng, lines, lines, 0, GRASS, keep=lambda x, y: max(abs(x), abs(y)) > clearing)
    for angle in np.linspace(0, 2 * np.pi, trees, endpoint=False):
        outward = np.array([np.cos(angle), np.sin(angle), 0])
        spot = outward / np.abs(outward).max() * clearing * rng.uniform(1.2, 1.6)
        shape.add(pine(rng, tree_height * rng.uniform(0.7, 1.2)), spot)
    for angle in np.linspace(0, 2 * np.pi, 14, endpoint=False):
        foot = np.array([np.cos(angle), np.sin(angle), 0]) * clearing * rng.uniform(4, 4.6)
        height, radius = clearing * rng.uniform(0.7, 1.4), clearing * rng.uniform(1.2, 1.6)
        slopes = [
            Ring(foot, radius),
            Ring(foot + 0.6 * height * Z, 0.45 * radius),
            Ring(foot + height * Z, 0),
        ]
        shape.loft(slopes, LEAVES.shaded(rng.uniform(1.1, 1.35)), sides=7)
    return shape
