cimport cython
from libc.math cimport INFINITY as inf, M_PI as pi, atan2, fabs, floor, sqrt

from swordplay.anim.compile.tables cimport *
from swordplay.core.arrays cimport Doubles, Doubles2, Ints

ctypedef (double, double) Pair

cdef double clamp(double value, double low, double high) noexcept nogil
cdef int bit_of(int parameter) noexcept nogil
cdef double arithmetic(int code, double left, double right) noexcept nogil


@cython.final
cdef class Calculator:
    cdef Calculation[::1] calculations
    cdef BlendPoint[::1] points
    cdef Direction[::1] directions
    cdef Doubles initial
    cdef Doubles2 values
    cdef ValueStatus[::1] statuses
    cdef Ints slots

    cdef void reset(self, int row) noexcept nogil
    cdef void settle(self, int row) noexcept nogil
    cpdef double value(self, int row, int value_id) noexcept nogil
    cpdef void set(self, int row, int parameter, double value) noexcept
    cdef bint refresh(self, int row) noexcept nogil
    cdef bint update(self, int row, double now, double until) noexcept nogil
    cdef double next_ease_time(self, int row, double now, double until) noexcept nogil
    cdef bint as_of(self, int row, double time, Calculator copy) noexcept nogil
    cdef int calculate(self, int row, int changed, double seconds) noexcept nogil
    cdef bint ease(self, int row, int out, double target, double rate, double seconds) noexcept nogil
    cdef void weigh_bands(self, int row, int first, int end, double x, double y) noexcept nogil
    cdef void weigh_directions(self, int row, int first, int end, double x, double y, bint mixes) noexcept nogil
    cdef int nearest_direction(self, int row, int first, int end, double x, double y) noexcept nogil
    cdef void weigh_along(self, int row, int index, double speed, double amount) noexcept nogil
    cdef void scale_weights(self, int row, int first, int end) noexcept nogil
    cdef double cadence(self, int row, int first, int end) noexcept nogil
    cdef Pair stride(self, int row, int first, int end) noexcept nogil
    cdef double drift(self, int row, int first, int end, double x, double y) noexcept nogil
    cdef double pace(self, int row, int first, int end, double speed) noexcept nogil
