cimport cython
from libc.math cimport INFINITY, sqrt

from swordplay.core.arrays cimport Doubles2, Doubles3, Ints, Ints2

cdef enum:
    X, Y, Z, U_X, U_Y, V_X, V_Y, SLOPE_X, SLOPE_Y
cdef enum:
    WEST, SOUTH, EAST, NORTH


@cython.final
cdef class FloorGrid:
    cdef Doubles2 faces
    cdef Ints first_entry
    cdef Ints entries
    cdef double west, south, per_metre
    cdef int columns, rows

    cpdef (double, double, double) surface_below(self, double x, double y, double top, double bottom) noexcept nogil
