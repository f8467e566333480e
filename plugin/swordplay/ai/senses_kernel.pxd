cimport cython
from libc.math cimport atan2, fabs, sqrt

from swordplay.core.arrays cimport Bytes, Bytes2, Doubles, Doubles2, Ints
from swordplay.core.grid_kernel cimport Grid


@cython.final
cdef class Senses:
    cdef Doubles2 position
    cdef Doubles heading
    cdef Doubles radius
    cdef Doubles height
    cdef Ints team
    cdef Bytes invisible
    cdef Bytes2 hostile
    cdef Ints attackers
    cdef Ints found

    cdef double distance(self, int slot, int other) noexcept nogil
    cpdef bint is_enemy(self, int slot, int other) noexcept
