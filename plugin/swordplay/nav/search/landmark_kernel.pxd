cimport cython
from libc.math cimport sqrt

from swordplay.core.arrays cimport Doubles, Ints, Shorts2
from swordplay.nav.mesh.stitch_kernel cimport X, Y
from swordplay.nav.mesh.surface_kernel cimport Surface

cdef extern from *:
    "typedef short *__restrict Row;"
    # Promising that rows never overlap is what lets the compiler use vector instructions.
    ctypedef short *Row

cdef inline Row row_of(Shorts2 rows, Py_ssize_t row) noexcept nogil:
    return &rows[row, 0]

cpdef enum:
    LANDMARKS = 32
    FARTHEST = 16000
cdef enum:
    LEAST = 0, MOST = 32
cdef enum:
    GOAL, START


@cython.final
cdef class Landmarks:
    cdef Surface surface
    cdef Ints vertices
    cdef Shorts2 distances
    cdef Doubles seclusion
    cdef Shorts2 ranges
    cdef int best
    cdef double unit, goal_distance, goal_error

    cdef double aim(self, int start, double x, double y, int goal, double goal_x, double goal_y) noexcept nogil
    cdef inline short apart(self, Py_ssize_t landmark) noexcept nogil
    cdef inline void measure(self, Row ranges, int polygon, double x, double y) noexcept nogil
    cdef double remaining(self, int edge) noexcept nogil
