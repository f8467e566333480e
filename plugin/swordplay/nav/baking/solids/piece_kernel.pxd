cimport cython
from libc.math cimport INFINITY as inf

from swordplay.core.arrays cimport Bytes, Doubles2, Ints, Ints2


@cython.final
cdef class Forest:
    cdef Ints parents

    cdef inline int root(self, int member) noexcept nogil
    cdef void join(self, int one, int other) noexcept nogil
    cdef int number_trees(self) noexcept nogil


@cython.final
cdef class Groups:
    cdef readonly object group_of, heights
    cdef Ints2 triangles
    cdef Ints first_at


@cython.final
cdef class Pieces:
    cdef int count
    cdef Ints piece_of
    cdef Ints next_side
    cdef Ints loose
