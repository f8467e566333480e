cimport cython
from libc.math cimport sqrt

from swordplay.core.arrays cimport Ints, Shorts2
from swordplay.nav.mesh.stitch_kernel cimport X, Y
from swordplay.nav.mesh.surface_kernel cimport Surface

cpdef enum:
    FARTHEST = 16000
cdef enum:
    GOAL_LEAST, GOAL_MOST, START_LEAST, START_MOST


@cython.final
cdef class Landmarks:
    cdef Surface surface
    cdef Ints vertices
    cdef Shorts2 distances
    cdef Shorts2 ranges
    cdef int best
    cdef double unit, goal_distance, goal_error

    cdef double aim(self, int start, double x, double y, int goal, double goal_x, double goal_y) noexcept nogil
    cdef void measure(self, int row, int polygon, double x, double y) noexcept nogil
    cdef double remaining(self, int edge) noexcept nogil
