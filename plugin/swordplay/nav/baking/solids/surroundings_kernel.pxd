cimport cython
from libc.math cimport INFINITY as inf

from swordplay.core.arrays cimport Doubles, Doubles2, Ints, Ints2

cdef enum:
    X, Y, Z
    LOW = 0
    HIGH = 3


@cython.final
cdef class Surroundings:
    cdef Doubles2 vertices
    cdef Ints2 triangles
    cdef Doubles2 boxes
    cdef Doubles2 grounds
    cdef list row_of
    cdef object west
    cdef int wide_count
    cdef double widest
    cdef Doubles met

    cdef inline void enclose(self, Py_ssize_t triangle, int thing) noexcept nogil
    cdef inline bint holds(self, int shape, int thing) noexcept nogil
    cdef inline void meet(self, int shape, int thing) noexcept nogil
