cimport cython
from libc.math cimport INFINITY as inf, fabs, floor, sqrt

from swordplay.anim.compile.tables cimport *
from swordplay.anim.runtime.blend_space_kernel cimport BlendSpaces
from swordplay.core.arrays cimport Doubles, Doubles2, Ints

ctypedef const double[:] Column  # of any table, so its items need not be side by side

cdef inline double clamp(double value, double low, double high) noexcept nogil
cdef inline int bit_of(int parameter) noexcept nogil
cdef inline double arithmetic(int code, double left, double right) noexcept nogil


@cython.final
cdef class Calculator:
    cdef Calculation[::1] calculations
    cdef BlendSpaces spaces
    cdef Doubles initial
    cdef Doubles2 values
    cdef ValueStatus[::1] statuses
    cdef Ints slots, listed, affected
    cdef int count, changed

    cdef void reset(self, int row) noexcept nogil
    cdef void settle(self, int row) noexcept nogil
    cdef double value(self, int row, int value_id) noexcept nogil
    cpdef void set(self, int row, int parameter, double value) noexcept
    cdef void refresh(self, int row) noexcept nogil
    cdef void update(self, int first, int end, double now, double until) noexcept nogil
    cdef bint was_recalculated(self, int row) noexcept nogil
    cdef double next_ease_time(self, int row, double now, double until) noexcept nogil
    cdef double ease_to_come(self, int row, double time) noexcept nogil
    cdef inline void enlist(self, int row, int changed) noexcept nogil
    cdef void calculate(self, double seconds) noexcept nogil
    cdef int choose(self, int reads) noexcept nogil
    cdef void combine(self, Calculation each, int count) noexcept nogil
    cdef void ease(self, Calculation each, int count, double seconds) noexcept nogil
