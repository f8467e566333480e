"""A surface as the shortest-path search reads it: shared vertices, and the corners that paths bend round.

Coordinates are in cells. Every vertex is then a whole number, so the tests of which side of a line it
lies on are exact.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from swordplay.nav.mesh.stitch_kernel import END_X, END_Y, NEIGHBOUR, OWNER, TWIN, X, Y
    from swordplay.nav.mesh.surface_kernel import AreaMask, Surface

    LENGTH = 2  # of `edges`, after X Y
    NEXT, PREVIOUS, ACROSS, POLYGON, VERTEX, IS_CORNER, JOIN_COLUMNS = range(7)  # of `joins`
    FIRST_SPOKE, LAST_SPOKE = range(2)  # of `fans`


class Corners:
    def __init__(self, surface: Surface, barred: AreaMask) -> None:
        """The border of a barred area counts as a wall."""
        self.surface, self.barred = surface, barred
        self.cell, self.first_edge = surface.ground.cell, surface.first_edge
        lattice = np.rint(np.asarray(surface.edges) / self.cell)
        along = lattice[:, END_X : END_Y + 1] - lattice[:, : Y + 1]
        self.edges = np.column_stack([lattice[:, : Y + 1], np.hypot(*along.T)])  # (edges, X Y LENGTH)
        # ACROSS is the twin edge, or -1 at a wall. VERTEX and IS_CORNER are of the edge's start.
        self.joins = np.full((len(lattice), JOIN_COLUMNS), -1, np.int32)
        self.fans = np.zeros(
            (len(lattice), 2), np.int32
        )  # (vertices,) the edges that leave it, counter-clockwise
        self.walls = np.zeros((len(lattice), 4))  # (vertices,) X Y along its first wall, then along its last
        self.count = 0
        edge: cython.int
        for edge in range(self.joins.shape[0]):
            polygon: cython.int = surface.joins[edge, OWNER]
            self.joins[edge, NEXT], self.joins[edge, PREVIOUS] = surface.after(edge), surface.before(edge)
            self.joins[edge, POLYGON] = polygon
            if surface.allows(polygon, barred) and surface.allows(surface.joins[edge, NEIGHBOUR], barred):
                self.joins[edge, ACROSS] = surface.joins[edge, TWIN]
        for edge in range(self.joins.shape[0]):
            if self.joins[edge, ACROSS] < 0:
                self.add_vertex(edge)
        for edge in range(self.joins.shape[0]):
            if self.joins[edge, VERTEX] < 0:  # in open ground
                self.add_vertex(edge)

    @property
    def vertices(self) -> Any:
        """(edges,) the vertex that each starts from. Storeys that meet in plan do not share one."""
        return np.array(np.asarray(self.joins)[:, VERTEX])

    def add_vertex(self, first: cython.int) -> None:
        """Number the start of an edge in each polygon round it, as far as a wall."""
        vertex: cython.int = self.count
        last: cython.int = first
        spoke: cython.int = first
        self.count += 1
        while spoke >= 0 and self.joins[spoke, VERTEX] < 0:
            self.joins[spoke, VERTEX], last = vertex, spoke
            spoke = self.joins[self.joins[spoke, PREVIOUS], ACROSS]
        self.fans[vertex, FIRST_SPOKE], self.fans[vertex, LAST_SPOKE] = first, last
        axis: cython.int
        for axis in range(2):
            here: cython.double = self.edges[first, axis]
            self.walls[vertex, axis] = self.edges[self.joins[first, NEXT], axis] - here
            self.walls[vertex, 2 + axis] = self.edges[self.joins[last, PREVIOUS], axis] - here
        juts: cython.bint = spoke < 0 and (
            self.walls[vertex, X] * self.walls[vertex, 2 + Y]
            < self.walls[vertex, Y] * self.walls[vertex, 2 + X]
        )
        spoke = first
        while spoke != last:
            self.joins[spoke, IS_CORNER] = juts
            spoke = self.joins[self.joins[spoke, PREVIOUS], ACROSS]
        self.joins[last, IS_CORNER] = juts
