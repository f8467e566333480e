"""Portals that are the only way into some ground, which a search need cross only towards its goal.

They are the bridges of the polygons' graph, found by Tarjan's depth-first search. That also numbers
the polygons so that those beyond a bridge are one run of numbers, counting round past WRAP to 0.
"""

import cython
import numpy as np

if not cython.compiled:
    from swordplay.core.arrays import Ints2
    from swordplay.nav.mesh.stitch_kernel import NEIGHBOUR, OWNER, TWIN
    from swordplay.nav.mesh.surface_kernel import Surface

    FIRST_BEYOND, COUNT_BEYOND = range(2)  # of `beyond`
    WRAP = 0x3FFFFFFF


class DeadEnds:
    def __init__(self, surface: Surface, link_ends: Ints2) -> None:
        self.surface = surface
        self.numbers = np.full(surface.count, -1, np.int32)  # (polygons,)
        # (edges, FIRST_BEYOND COUNT_BEYOND) the goals worth crossing it for: all, unless it is a bridge
        self.beyond = np.tile(np.array([0, WRAP + 1], np.int32), (surface.edges.shape[0], 1))
        # (polygons,) the lowest number that it, or any polygon entered from it, leads to by another way
        lowest = np.full(surface.count, WRAP, np.int32)
        lowest[np.asarray(link_ends).ravel()] = -1  # a link may lead anywhere
        self.lowest = lowest
        self.entrances = np.zeros(surface.count, np.int32)  # (polygons,) its edge back to where we came from
        self.next_edges = np.array(surface.first_edge)  # (polygons + 1,) its first edge yet to be tried
        self.count = 0
        polygon: cython.int
        for polygon in range(surface.count):
            if self.numbers[polygon] < 0:
                self.explore(polygon)

    def leads_to(self, edge: cython.int, goal: cython.int) -> cython.bint:
        """Whether a path to the `goal` polygon may have to cross a portal."""
        goals_before: cython.int = (self.numbers[goal] - self.beyond[edge, FIRST_BEYOND]) & WRAP
        goal_count: cython.int = self.beyond[edge, COUNT_BEYOND]
        return goals_before < goal_count

    def explore(self, polygon: cython.int) -> None:
        self.enter(polygon, -1)
        while polygon >= 0:
            edge: cython.int = self.next_edges[polygon]
            if edge == self.surface.first_edge[polygon + 1]:
                polygon = self.leave(polygon)
                continue
            self.next_edges[polygon] += 1
            neighbour: cython.int = self.surface.joins[edge, NEIGHBOUR]
            if neighbour >= 0 and self.numbers[neighbour] < 0:
                polygon = neighbour
                self.enter(polygon, self.surface.joins[edge, TWIN])
            elif neighbour >= 0 and edge != self.entrances[polygon]:
                self.lowest[polygon] = min(self.lowest[polygon], self.numbers[neighbour])

    def enter(self, polygon: cython.int, entrance: cython.int) -> None:
        self.numbers[polygon], self.entrances[polygon] = self.count, entrance
        self.count += 1

    def leave(self, polygon: cython.int) -> cython.int:
        """Go back out of a polygon whose edges have all been tried. Returns where to, or -1."""
        outwards: cython.int = self.entrances[polygon]
        if outwards < 0:
            return -1
        inwards: cython.int = self.surface.joins[outwards, TWIN]
        parent: cython.int = self.surface.joins[inwards, OWNER]
        self.lowest[parent] = min(self.lowest[parent], self.lowest[polygon])
        first: cython.int = self.numbers[polygon]
        if self.lowest[polygon] >= first:
            inside: cython.int = self.count - first
            self.beyond[inwards, FIRST_BEYOND], self.beyond[inwards, COUNT_BEYOND] = first, inside
            self.beyond[outwards, FIRST_BEYOND] = self.count
            self.beyond[outwards, COUNT_BEYOND] = WRAP + 1 - inside
        return parent
