cimport cython

from swordplay.core.arrays cimport Doubles2, Ints, Ints2
from swordplay.nav.mesh.stitch_kernel cimport END_X, END_Y, NEIGHBOUR, OWNER, TWIN, X, Y
from swordplay.nav.mesh.surface_kernel cimport AreaMask, Surface

cdef enum:
    LENGTH = 2
cdef enum:
    NEXT, PREVIOUS, ACROSS, POLYGON, VERTEX, IS_CORNER, JOIN_COLUMNS
cdef enum:
    FIRST_SPOKE, LAST_SPOKE


@cython.final
cdef class Corners:
    cdef Surface surface
    cdef AreaMask barred
    cdef Ints first_edge
    cdef Doubles2 edges
    cdef Ints2 joins
    cdef Ints2 fans
    cdef Doubles2 walls
    cdef readonly int count
    cdef double cell

    cdef void add_vertex(self, int first) noexcept nogil
