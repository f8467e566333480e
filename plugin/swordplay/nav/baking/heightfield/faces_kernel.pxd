cimport cython

from swordplay.core.arrays cimport Bytes, Doubles, Doubles2, Ints, Ints2
from swordplay.nav.baking.columns cimport EAST, NORTH, SOUTH, WEST

cdef enum:
    BOX_LOW = 4
    BOX_HIGH, BOX_COLUMNS
    BLOCK = 2


@cython.final
cdef class Faces:
    cdef Doubles2 vertices
    cdef Ints2 triangles
    cdef Bytes areas
    cdef Bytes roles
    cdef Doubles bottoms
    cdef Ints chosen
    cdef Ints2 boxes
    cdef Ints first_entry
    cdef Ints entries
    cdef int blocks_across
    cdef bint indexed

    cdef int block_at(self, int column, int row) noexcept nogil
    cdef inline void sort_into_blocks(self, bint placing) noexcept nogil


@cython.final
cdef class Clipper:
    cdef double per_cell
    cdef Doubles2 points
    cdef int first, count

    cdef void load(self, Faces faces, int triangle, double x, double y) noexcept nogil
    cdef bint keep_square(self, double half) noexcept nogil
    cdef bint keep_between(self, int axis, double low, double high) noexcept nogil
    cdef inline void cut(self, int axis, double limit, double sign) noexcept nogil
