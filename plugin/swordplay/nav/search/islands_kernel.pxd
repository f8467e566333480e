cimport cython
from libc.math cimport INFINITY, fabs

from swordplay.core.arrays cimport Doubles, Doubles2, Ints, Ints2
from swordplay.nav.mesh.stitch_kernel cimport EAST, HIGH, LOW, NEIGHBOUR, NORTH, SOUTH, WEST
from swordplay.nav.mesh.surface_kernel cimport AreaMask, Surface
from swordplay.nav.search.exits_kernel cimport FROM_POLYGON, TO_POLYGON

cdef enum:
    SMALL_ISLAND = 256


@cython.final
cdef class Islands:
    cdef Surface surface
    cdef AreaMask barred
    cdef readonly Ints labels
    cdef readonly int count
    cdef Doubles2 boxes
    cdef Ints members
    cdef Ints first_member
    cdef Doubles2 member_boxes
    cdef Doubles gaps
    cdef Ints first_link
    cdef Ints next_link
    cdef Ints link_island
    cdef Ints reached
    cdef Ints origins
    cdef int reached_count
    cdef bint version_1

    cpdef bint connected(self, int polygon, int other) noexcept nogil
    cpdef int nearest(self, int polygon, double x, double y, double z) noexcept nogil
    cdef void compare_members(self, int island, double x, double y, double z) noexcept nogil
    cdef inline double outside(self, Py_ssize_t member, Py_ssize_t low, Py_ssize_t high, double value) noexcept nogil
    cdef void explore(self, int island) noexcept nogil
