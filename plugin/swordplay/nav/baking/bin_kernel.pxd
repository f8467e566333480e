cimport cython

from swordplay.core.arrays cimport Doubles2, Ints, Ints2

cdef enum:
    WEST, SOUTH, EAST, NORTH


@cython.final
cdef class Bins:
    cdef int columns, rows
    cdef Ints2 reach
    cdef readonly long long entries
