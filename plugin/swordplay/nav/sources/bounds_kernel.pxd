cimport cython
from libc.math cimport INFINITY as inf, fabs

from swordplay.core.arrays cimport Doubles, Doubles2, Ints2


@cython.final
cdef class Bounds:
    cdef readonly Doubles low
    cdef readonly Doubles high
    cdef readonly double covered, upward, moment
