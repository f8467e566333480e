cimport cython

from swordplay.core.arrays cimport Doubles, Ints


@cython.final
cdef class Heap:
    cdef Ints nodes
    cdef Doubles keys
    cdef Ints places
    cdef int size

    cdef void clear(self) noexcept nogil
    cdef void push(self, int node, double key) noexcept nogil
    cdef int pop(self) noexcept nogil
