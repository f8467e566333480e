cimport cython
from libc.math cimport INFINITY, fabs, sqrt

from swordplay.core.arrays cimport Doubles2, Doubles3, Ints, Ints2

cdef enum:
    FIRST, COUNT, SKIP
cdef enum:
    LEAF_SIZE = 4


@cython.final
cdef class Tree:
    cdef Doubles3 triangles
    cdef Doubles2 boxes
    cdef Ints2 nodes
    cdef int count
    cdef double x, y, z, along_x, along_y, along_z, least

    cdef int partition(self, Doubles2 centres, Ints order, int first, int last) noexcept nogil
    cdef void enclose(self, int node) noexcept nogil
    cdef double first_hit(self, double x, double y, double z, double to_x, double to_y, double to_z) noexcept nogil
    cdef double pierce(self, int triangle) noexcept nogil


@cython.final
cdef class Rays:
    cdef public Tree level
    cdef public Tree blockers

    # The share of the segment that lies before the first triangle, or more than 1 if it meets none.
    cpdef double cast(self, double x, double y, double z, double to_x, double to_y, double to_z) noexcept nogil
    cpdef bint is_clear(self, double x, double y, double z, double to_x, double to_y, double to_z) noexcept nogil
