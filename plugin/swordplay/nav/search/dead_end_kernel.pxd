cimport cython

from swordplay.core.arrays cimport Ints, Ints2
from swordplay.nav.mesh.stitch_kernel cimport NEIGHBOUR, OWNER, TWIN
from swordplay.nav.mesh.surface_kernel cimport Surface

cdef enum:
    FIRST_BEYOND, COUNT_BEYOND
cdef enum:
    WRAP = 0x3FFFFFFF


@cython.final
cdef class DeadEnds:
    cdef Surface surface
    cdef Ints numbers
    cdef Ints2 beyond
    cdef Ints lowest
    cdef Ints entrances
    cdef Ints next_edges
    cdef int count

    cdef bint leads_to(self, int edge, int goal) noexcept nogil
    cdef void explore(self, int polygon) noexcept nogil
    cdef void enter(self, int polygon, int entrance) noexcept nogil
    cdef int leave(self, int polygon) noexcept nogil
