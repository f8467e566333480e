cimport cython
from libc.math cimport INFINITY, sqrt

from swordplay.core.arrays cimport Doubles, Doubles2, Ints, Ints2
from swordplay.nav.query.funnel_kernel cimport Funnel
from swordplay.nav.query.search_kernel cimport FROM_POLYGON, TO_POLYGON, Search
from swordplay.nav.mesh.stitch_kernel cimport EAST, END_X, END_Y, END_Z, NEIGHBOUR, WEST, X, Y, Z
from swordplay.nav.mesh.surface_kernel cimport AreaMask, Surface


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


@cython.final
cdef class Planner:
    cdef Surface surface
    cdef Search search
    cdef Funnel funnel
    cdef object points
    cdef list slices
    cdef Ints2 link_ends
    cdef list kinds
    cdef dict known_islands
    cdef readonly Islands islands
    cdef object costs
    cdef double reach, rise

    cpdef void use(self, object costs)
    cpdef object plan(
        self, double x, double y, double z, double goal_x, double goal_y, double goal_z,
        double max_range, double margin, bint complete,
    )
    cdef object copy_points(self, int count)
    cdef tuple straighten(self, int steps, double x, double y, double z)
