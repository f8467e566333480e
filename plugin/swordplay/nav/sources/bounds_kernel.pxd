cimport cython
from libc.math cimport INFINITY as inf, fabs

from swordplay.core.arrays cimport Doubles2, Ints2


@cython.final
cdef class Bounds:
    cdef readonly tuple low
    cdef readonly tuple high
    cdef readonly double covered, upward, moment
