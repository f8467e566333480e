cimport cython

from swordplay.core.arrays cimport Bytes, Floats, Ints, Ints2, Shorts
from swordplay.nav.baking.heightfield.floor_kernel cimport Floors
from swordplay.nav.baking.polygons.edge_kernel cimport Edges
from swordplay.nav.baking.columns cimport *
from swordplay.nav.baking.polygons.outline_kernel cimport Outline


@cython.final
cdef class Polygons:
    cdef readonly bint overflowed
    cdef Outline outline
    cdef Edges mesh
    cdef Floors ground
    cdef Ints2 edges
    cdef Ints2 spans
    cdef Ints2 floors
    cdef int smallest
    cdef int flatness
    cdef Ints polygon_of
    cdef Ints vertex_of
    cdef Ints first_edge
    cdef Ints2 queue
    cdef Ints found
    cdef Ints row_first
    cdef Ints row_last
    cdef int vertex_count
    cdef readonly int polygon_count
    cdef int height_count
    cdef Ints2 vertices
    cdef Ints elevations
    cdef tuple tables
    cdef Ints2 corners
    cdef Ints2 neighbours
    cdef Bytes areas
    cdef Ints2 patches
    cdef Ints heights
    cdef int west, south, width, depth

    cdef void number_polygons(self) noexcept nogil
    cdef bint is_tiny_island(self, int first) noexcept nogil
    cdef void write_polygon(self, int polygon) noexcept nogil
    cdef int vertex_at(self, int edge) noexcept nogil
    cdef void write_patch(self, int polygon) noexcept nogil
    cdef void measure(self, int polygon) noexcept nogil
    cdef void widen_rows(self, int start, int end) noexcept nogil
    cdef bint is_even(self) noexcept nogil
    cdef int flood(self, int corner) noexcept nogil
    cdef inline Py_ssize_t visit(self, int floor, Py_ssize_t column, Py_ssize_t count) noexcept nogil
    cdef void take_found(self) noexcept nogil
    cdef void spread(self, int first, int stride, int count) noexcept nogil
    cdef int height_at(self, int x, int y) noexcept nogil
