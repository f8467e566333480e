cimport cython
from libc.math cimport ceil, sqrt

from swordplay.motion.walker cimport Walker
from swordplay.nav.query.sight_kernel cimport COUNT, FIRST, SKIP, Rays, Tree

cdef enum:
    X, Y, Z


@cython.final
cdef class Capsule:
    cdef Rays rays
    cdef double x, y, low, high
    cdef double distance, away_x, away_y, away_z
    cdef double support
    cdef bint stands

    cdef double full_radius(self, Walker walker) noexcept nogil
    cdef void move(self, Walker walker, double east, double north, double up) noexcept nogil
    cdef bint try_step(self, Walker walker, double radius, double east, double north, double up) noexcept nogil
    cdef void deflect(self, Walker walker) noexcept nogil
    cdef double clearance(self, Walker walker, double reach) noexcept nogil
    cdef void search(self, Tree tree) noexcept nogil
    cdef void measure_face(self, Tree tree, int triangle, double z) noexcept nogil
    cdef void measure_edge(self, Tree tree, int triangle, int start, int end) noexcept nogil
    cdef void keep(self, double east, double north, double up) noexcept nogil
