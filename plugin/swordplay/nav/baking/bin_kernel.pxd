cimport cython

from swordplay.core.arrays cimport Doubles2, Ints, Ints2

cdef enum:
    WEST, SOUTH, EAST, NORTH, FIRST, RUN_COLUMNS


@cython.final
cdef class Bins:
    cdef int columns, rows
    cdef Ints2 runs
    cdef Py_ssize_t run_count
    cdef readonly long long entries

    cdef inline void add(self, Py_ssize_t triangle, int west, int south, int east, int north) noexcept nogil
    cdef inline void clip(self, Py_ssize_t run) noexcept nogil
