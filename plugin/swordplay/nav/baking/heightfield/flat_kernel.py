# cython: infer_types=True
# mypy: warn-return-any=False
# ruff: noqa: F403, F405
"""Recognising a tile that is nothing but level, open ground. It becomes one square, without any cells."""

import cython

if not cython.compiled:
    from math import fabs, inf

    from swordplay.nav.baking.columns import *
    from swordplay.nav.baking.heightfield.faces_kernel import Clipper, Faces
    from swordplay.nav.sources.areas import BLOCKED

LEVEL = cython.declare(cython.double, 0.001)  # metres by which level ground may vary
NEAR = cython.declare(cython.double, 0.03)  # metres: a face this near the ground could change its area
PINHOLE = cython.declare(cython.double, 0.1)  # square cells that may be left uncovered


class FlatGround:
    def __init__(self, faces: Faces, size: int, cell: float, height: float) -> None:
        self.faces, self.clipper = faces, Clipper(cell)
        self.half = size / 2  # cells, margins included
        self.height = height  # metres of headroom
        self.z, self.area = 0.0, 0

    def fills(self, west: cython.int, south: cython.int) -> bool:
        """Whether the ground at `z`, all of one `area`, is the only thing that matters from that cell on."""
        self.x, self.y = west + self.half, south + self.half
        self.covered = self.east_moment = self.north_moment = 0.0
        if not self.find_ground():
            return False
        for index in range(self.faces.chosen.shape[0]):
            if self.take(self.faces.chosen[index]) and not self.is_harmless(self.faces.chosen[index]):
                return False
        # Copies of the ground may lie over each other. A hole would move its centre of area.
        whole = 4 * self.half * self.half
        layers = max(cython.cast(cython.int, self.covered / whole + 0.5), 1)
        lopsided = fabs(self.east_moment) + fabs(self.north_moment) > PINHOLE * self.half
        return fabs(self.covered - layers * whole) < PINHOLE and not lopsided

    def find_ground(self) -> cython.bint:
        """The highest face that could be stood on, unless there is a slope or a second storey."""
        self.z = -inf
        for index in range(self.faces.chosen.shape[0]):
            triangle = self.faces.chosen[index]
            if self.take(triangle) and self.upward > 0:
                if self.high - self.low > LEVEL or self.height < fabs(self.high - self.z) < inf:
                    return False
                if self.high > self.z:
                    self.z, self.area = self.high, self.faces.areas[triangle]
        return self.z > -inf and self.area != BLOCKED

    def is_harmless(self, triangle: cython.int) -> cython.bint:
        """Whether a face is part of the ground, lies hidden beneath it, or is a ceiling far above."""
        role = self.faces.roles[triangle]
        if role >= WATER_FACE:
            return False
        if self.high > self.z + LEVEL:
            return role == SURFACE and self.low > self.z + self.height
        if self.high > self.z - NEAR and self.faces.areas[triangle] != self.area:
            return False
        if self.upward > 0 and self.low >= self.z - LEVEL:
            self.covered += self.upward
            self.east_moment += self.upward * self.centre_x
            self.north_moment += self.upward * self.centre_y
        return self.upward <= 0 or self.low > self.z - self.height

    def take(self, triangle: cython.int) -> cython.bint:
        """Measure the part within the tile, if any. `upward` is its area, negative if it faces down."""
        self.clipper.load(self.faces, triangle, self.x, self.y)
        if not self.clipper.keep_square(self.half):
            return False
        self.low, self.high = inf, -inf
        doubled: cython.double = 0.0
        east: cython.double = 0.0
        north: cython.double = 0.0
        first, end = self.clipper.first, self.clipper.first + self.clipper.count
        for point in range(first, end):
            after = point + 1 if point + 1 < end else first
            x, y, z = (
                self.clipper.points[point][0],
                self.clipper.points[point][1],
                self.clipper.points[point][2],
            )
            cross: cython.double = x * self.clipper.points[after][1] - y * self.clipper.points[after][0]
            doubled += cross
            east += cross * (x + self.clipper.points[after][0])
            north += cross * (y + self.clipper.points[after][1])
            self.low, self.high = min(self.low, z), max(self.high, z)
        self.upward = doubled / 2 if fabs(doubled) > 1e-6 else 0.0
        if self.upward != 0:
            self.centre_x, self.centre_y = east / (3 * doubled), north / (3 * doubled)
        if self.faces.roles[triangle] == TWO_SIDED:
            self.upward = fabs(self.upward)
        elif self.faces.roles[triangle] == INSIDE_OUT_SHELL:
            self.upward = -self.upward
        return True
