cimport cython
from libc.math cimport INFINITY as inf, M_PI as pi, fabs, sqrt

from swordplay.anim.compile.tables cimport *
from swordplay.core.arrays cimport Doubles2, Ints

# Single precision is several times quicker, and the angle only turns the hips of a pose.
cdef extern from "<math.h>" nogil:
    double atan2 "atan2f"(double, double)

ctypedef (double, double) Pair


@cython.final
cdef class BlendSpaces:
    cdef BlendPoint[::1] points
    cdef Direction[::1] directions
    cdef Doubles2 values

    cdef void calculate(self, Calculation each, Ints rows, int count) noexcept nogil
    cdef inline void calculate_row(self, Calculation each, int row) noexcept nogil
    cdef inline void weigh_bands(self, int row, int first, int end, double x, double y) noexcept nogil
    cdef inline void weigh_directions(self, int row, int first, int end, double x, double y, bint mixes) noexcept nogil
    cdef inline int nearest_direction(self, int row, int first, int end, double x, double y) noexcept nogil
    cdef inline void weigh_along(self, int row, int index, double speed, double amount) noexcept nogil
    cdef inline void scale_weights(self, int row, int first, int end) noexcept nogil
    cdef inline double cadence(self, int row, int first, int end) noexcept nogil
    cdef inline Pair stride(self, int row, int first, int end) noexcept nogil
    cdef inline double drift(self, int row, int first, int end, double x, double y) noexcept nogil
    cdef inline double pace(self, int row, int first, int end, double speed) noexcept nogil
