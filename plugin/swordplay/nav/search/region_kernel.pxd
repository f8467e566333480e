cimport cython
from libc.math cimport sqrt

from swordplay.core.arrays cimport Ints, Ints2
from swordplay.nav.mesh.stitch_kernel cimport END_X, END_Y, NEIGHBOUR, OWNER, TWIN, X, Y
from swordplay.nav.mesh.surface_kernel cimport Surface

cdef enum:
    REGION, PLACE, SIZE, PORTALS
cdef enum:
    MOST_POLYGONS = 8
    MOST_PORTALS = 8


@cython.final
cdef class Regions:
    cdef Surface surface
    cdef Ints2 polygons
    cdef Ints2 members
    cdef Ints2 towards
    cdef double slack

    cdef void try_merge(self, int edge) noexcept nogil
    cdef bint in_sight(self, int region, int other, int edge) noexcept nogil
    cdef bint sees_region(self, double x, double y, int region, int edge) noexcept nogil
    cdef void merge(self, int region, int other, int edge) noexcept nogil
    cdef int way(self, int polygon, int goal) noexcept nogil
