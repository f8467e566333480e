cimport cython
from libc.math cimport fabs

from swordplay.core.arrays cimport Bytes, Doubles, Doubles2, Ints, Ints2, Shorts
from swordplay.nav.baking.columns cimport *

cdef enum:
    FEW_CELLS = 48
    BLOCK = 3
    MOST_POINTS = 96


@cython.final
cdef class Faces:
    cdef Doubles2 vertices
    cdef Ints2 triangles
    cdef Bytes areas
    cdef Bytes roles
    cdef Doubles bottoms
    cdef Ints chosen
    cdef Ints2 boxes
    cdef Ints2 heights
    cdef Shorts facing
    cdef Ints runs
    cdef Py_ssize_t run_count
    cdef double per_cell
    cdef int size
    cdef Ints first_entry
    cdef Ints entries
    cdef int blocks_across
    cdef bint indexed

    cdef void measure(self, Py_ssize_t first, Py_ssize_t end, int west, int south) noexcept nogil
    cdef bint pairs_with_next(self, Py_ssize_t index) noexcept nogil
    cdef bint share_box(self, int one, int other) noexcept nogil
    cdef inline void find_runs(self) noexcept nogil
    cdef int block_at(self, int column, int row) noexcept nogil
    cdef inline void sort_into_blocks(self, bint placing) noexcept nogil


@cython.final
cdef class Clipper:
    cdef double per_cell
    cdef double[MOST_POINTS][3] points
    cdef Py_ssize_t first, count

    cdef void load(self, Faces faces, int triangle, double x, double y) noexcept nogil
    cdef bint keep_square(self, double half) noexcept nogil
    cdef bint keep_between(self, int axis, double low, double high) noexcept nogil
    cdef inline void cut(self, int axis, double limit, double sign) noexcept nogil
