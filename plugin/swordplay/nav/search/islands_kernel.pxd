cimport cython
from libc.math cimport INFINITY

from swordplay.core.arrays cimport Doubles2, Ints, Ints2
from swordplay.nav.mesh.stitch_kernel cimport EAST, NEIGHBOUR, WEST
from swordplay.nav.mesh.surface_kernel cimport AreaMask, Surface
from swordplay.nav.search.astar_kernel cimport FROM_POLYGON, TO_POLYGON


@cython.final
cdef class Islands:
    cdef Surface surface
    cdef AreaMask barred
    cdef readonly Ints labels
    cdef readonly int count
    cdef Doubles2 boxes
    cdef Ints first_link
    cdef Ints next_link
    cdef Ints link_island
    cdef Ints reached
    cdef Ints origins
    cdef int reached_count

    cpdef bint connected(self, int polygon, int other) noexcept nogil
    cpdef int nearest(self, int polygon, double x, double y, double z) noexcept nogil
    cdef void explore(self, int island) noexcept nogil
