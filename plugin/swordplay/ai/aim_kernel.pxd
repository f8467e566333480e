cimport cython
from libc.math cimport atan2, fabs, sqrt

from swordplay.core.arrays cimport Bytes, Doubles, Doubles2, Ints


@cython.final
cdef class Aim:
    cdef Doubles2 position
    cdef Doubles2 velocity
    cdef Doubles height
    cdef Doubles pitch
    cdef Ints target
    cdef Doubles speed
    cdef Bytes leads
    cdef double gravity

    cpdef double heading_for(self, int slot) noexcept
