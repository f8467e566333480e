# cython: infer_types=True
# mypy: warn-return-any=False
# ruff: noqa: F403, F405
"""What the spans cannot say of a floor: whether it is inside a solid, under water or in a doorway.

The faces of those leave a mark in each column whose centre they cover.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import sqrt

    from swordplay.core.arrays import Ints, Ints2
    from swordplay.nav.baking.columns import *
    from swordplay.nav.baking.heightfield.faces_kernel import FEW_CELLS, Faces
    from swordplay.nav.baking.heightfield.voxel_kernel import Voxels
    from swordplay.nav.sources.areas import DOOR, NO_GROUND, WATER

WET_MARGIN = cython.declare(cython.int, 10)  # steps: ground this little above the surface is still water
TINY = cython.declare(cython.double, 1e-9)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def first_centre_from(coordinate: cython.double) -> cython.int:
    """Rounds up. The bias makes truncation do it, which is faster than `ceil`."""
    return 0x20000000 - cython.cast(cython.int, (0.5 - coordinate) + 0x20000000)


class Centres:
    """The centres of cells that one triangle covers. Its x and y are in cells, and its z in steps.

    South and west sides count and north and east ones do not, so of two triangles that share a side
    exactly one covers a centre on it.
    """

    def __init__(self, cell: float) -> None:
        self.cell, self.per_cell = cell, 1 / cell
        self.x, self.y, self.z = [0.0] * 3, [0.0] * 3, [0.0] * 3  # from south to north
        self.runs = [0.0] * 3  # cells east for each cell north: of the southern, northern and long sides

    def load(self, faces: Faces, triangle: cython.int) -> cython.bint:
        """False if it is edge-on from above."""
        a, b, c = faces.triangles[triangle, 0], faces.triangles[triangle, 1], faces.triangles[triangle, 2]
        if faces.vertices[b, 1] < faces.vertices[a, 1]:
            a, b = b, a
        if faces.vertices[c, 1] < faces.vertices[b, 1]:
            b, c = c, b
        if faces.vertices[b, 1] < faces.vertices[a, 1]:
            a, b = b, a
        for corner in range(3):
            vertex = a if corner == 0 else b if corner == 1 else c
            self.x[corner] = faces.vertices[vertex, 0] * self.per_cell
            self.y[corner] = faces.vertices[vertex, 1] * self.per_cell
            self.z[corner] = faces.vertices[vertex, 2] * STEPS_A_METRE + (DATUM + 0.5)
        bx, by, bz = self.x[1] - self.x[0], self.y[1] - self.y[0], self.z[1] - self.z[0]
        cx, cy, cz = self.x[2] - self.x[0], self.y[2] - self.y[0], self.z[2] - self.z[0]
        up = bx * cy - by * cx
        if up == 0:
            return False
        self.eastward, self.northward = (bz * cy - by * cz) / up, (bx * cz - bz * cx) / up
        self.runs[0], self.runs[2] = bx / max(by, TINY), cx / max(cy, TINY)
        self.runs[1] = (self.x[2] - self.x[1]) / max(self.y[2] - self.y[1], TINY)
        self.lowest, self.highest = min(self.z[0], self.z[1], self.z[2]), max(self.z[0], self.z[1], self.z[2])
        self.first_row, self.end_row = first_centre_from(self.y[0]), first_centre_from(self.y[2])
        return True

    def cosine(self) -> cython.double:
        """Of its slope."""
        rise = sqrt(self.eastward**2 + self.northward**2) / (self.cell * STEPS_A_METRE)
        return 1 / sqrt(1 + rise * rise)

    def cut(self, row: cython.Py_ssize_t) -> None:
        """Find the cells of a row, from `first` up to `end`."""
        y: cython.double = min(max(row + 0.5, self.y[0]), self.y[2])
        side = cython.cast(cython.int, y >= self.y[1])
        one = self.x[0] + (y - self.y[0]) * self.runs[2]
        other = self.x[side] + (y - self.y[side]) * self.runs[side]
        self.first, self.end = first_centre_from(min(one, other)), first_centre_from(max(one, other))

    def height(self, x: cython.Py_ssize_t, row: cython.Py_ssize_t) -> cython.int:
        z = self.z[0] + self.northward * (row + 0.5 - self.y[0]) + self.eastward * (x + 0.5 - self.x[0])
        return cython.cast(cython.int, min(max(z, self.lowest), self.highest))


class Marks:
    def __init__(self, voxels: Voxels, cell: float) -> None:
        self.voxels = voxels
        self.centres = Centres(cell)
        self.spans: Ints2 = voxels.spans
        self.waist = voxels.headroom // 2  # steps above a floor at which it is tested
        self.latest: Ints = np.empty(voxels.size * voxels.size, np.int32)  # (columns,) each one's last mark
        self.marks: Ints2 = np.empty((self.spans.shape[0], MARK_COLUMNS), np.int32)

    def clear(self) -> None:
        for column in range(self.latest.shape[0]):
            self.latest[column] = 0
        self.count = 1

    def add(self, faces: Faces) -> None:
        """After `Voxels.add`, so that a solid can be passed over wherever it has no floor to enclose."""
        with cython.nogil:
            for index in range(faces.chosen.shape[0]):
                triangle = faces.chosen[index]
                role = faces.roles[triangle]
                if role < SHELL or not faces.facing[index]:
                    continue
                bottom = cython.cast(cython.int, faces.bottoms[triangle] * STEPS_A_METRE + (DATUM + 0.5))
                if role >= WATER_FACE:
                    self.mark(faces, triangle, IN_WATER if role == WATER_FACE else IN_DOOR, bottom)
                elif self.may_enclose(faces, index, bottom):
                    self.mark(faces, triangle, IN_SOLID if faces.facing[index] > 0 else IN_HOLLOW, bottom)

    def may_enclose(self, faces: Faces, index: cython.Py_ssize_t, bottom: cython.int) -> cython.bint:
        top, west, east = faces.heights[index, HIGH], faces.boxes[index, WEST], faces.boxes[index, EAST]
        south, north = faces.boxes[index, SOUTH], faces.boxes[index, NORTH]
        if top - bottom <= self.waist:
            return False
        if (east - west + 1) * (north - south + 1) > FEW_CELLS:
            return True
        for row in range(south, north + 1):
            for column in range(row * self.voxels.size + west, row * self.voxels.size + east + 1):
                if self.has_waist_between(column, bottom, top):
                    return True
        return False

    def has_waist_between(
        self, column: cython.Py_ssize_t, bottom: cython.int, top: cython.int
    ) -> cython.bint:
        span: cython.int = self.voxels.lowest_span[column]
        while self.spans[span, HIGH] < bottom - self.waist or not self.spans[span, TREAD]:
            span = self.spans[span, ABOVE]
        return self.spans[span, HIGH] < top - self.waist

    def mark(self, faces: Faces, triangle: cython.int, meaning: cython.int, bottom: cython.int) -> None:
        if not self.centres.load(faces, triangle):
            return
        makes_ground: cython.bint = meaning == IN_WATER and self.centres.cosine() >= self.voxels.face.steepest
        highest = cython.cast(cython.int, self.centres.highest)
        west, south, size = self.voxels.west, self.voxels.south, self.voxels.size
        for row in range(max(self.centres.first_row, south), min(self.centres.end_row, south + size)):
            self.centres.cut(row)
            for x in range(max(self.centres.first, west), min(self.centres.end, west + size)):
                column = (row - south) * size + x - west
                if meaning >= IN_WATER or self.has_waist_between(column, bottom, highest):
                    top = self.centres.height(x, row)
                    if makes_ground and self.spans[self.voxels.lowest_span[column], LOW] > top:
                        self.voxels.add_ground(column, top, WATER)  # with no bed, its surface is swum on
                    self.add_mark(column, meaning, bottom, top)

    def add_mark(
        self, column: cython.Py_ssize_t, meaning: cython.int, bottom: cython.int, top: cython.int
    ) -> None:
        new = self.count
        if new == self.marks.shape[0]:
            self.voxels.overflowed = True
            return
        self.count += 1
        self.marks[new, BOTTOM], self.marks[new, TOP], self.marks[new, MEANING] = bottom, top, meaning
        self.marks[new, EARLIER] = self.latest[column]
        self.latest[column] = new

    def area_of(self, span: cython.int) -> cython.int:
        """A floor is inside a solid if the solid's faces wind round a body that stands on it."""
        high, area = self.spans[span, HIGH], self.spans[span, AREA]
        waist = high + self.waist
        winding: cython.int = 0
        mark: cython.int = self.latest[self.spans[span, COLUMN]]
        while mark:
            top, meaning = self.marks[mark, TOP], self.marks[mark, MEANING]
            if meaning == IN_WATER:
                if area != DOOR and high - WET_MARGIN <= top < self.spans[self.spans[span, ABOVE], LOW]:
                    area = WATER
            elif meaning == IN_DOOR:
                if self.marks[mark, BOTTOM] <= waist and high < top:
                    area = DOOR
            elif self.marks[mark, BOTTOM] <= waist < top:
                winding += meaning
            mark = self.marks[mark, EARLIER]
        return NO_GROUND if winding > 0 else area
