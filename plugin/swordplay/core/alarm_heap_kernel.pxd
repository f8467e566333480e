cimport cython

from swordplay.core.arrays cimport Doubles, Longs


@cython.final
cdef class AlarmHeap:
    cdef Doubles times
    cdef Longs numbers

    cdef bint is_before(self, int one, int other) noexcept
    cdef void move(self, int source, int place) noexcept
