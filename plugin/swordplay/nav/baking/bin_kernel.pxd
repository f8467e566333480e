cimport cython
from libc.math cimport INFINITY as inf, fabs

from swordplay.core.arrays cimport Doubles, Doubles2, Ints, Ints2

cdef enum:
    WEST, SOUTH, EAST, NORTH


@cython.final
cdef class Survey:
    cdef readonly Doubles low
    cdef readonly Doubles high
    cdef readonly double covered, upward


@cython.final
cdef class Bins:
    cdef int columns, rows
    cdef Ints2 reach
    cdef readonly long long entries
