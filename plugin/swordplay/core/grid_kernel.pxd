cimport cython

from swordplay.core.arrays cimport Bytes, Doubles2, Ints


@cython.final
cdef class Grid:
    cdef Doubles2 position
    cdef Bytes alive
    cdef Ints first
    cdef Ints slots
    cdef Ints columns
    cdef Ints rows
    cdef Ints scratch
    cdef int mask
    cdef bint sampled

    cdef int bucket(self, int column, int row) noexcept nogil
    cdef int gather(self, double x, double y, double reach, Ints found) noexcept nogil
    cdef int sample(self, double x, double y, double reach, Ints found, int most, int seed) noexcept nogil
    cdef int take(self, int entry, double x, double y, double reach, Ints found, int count) noexcept nogil
