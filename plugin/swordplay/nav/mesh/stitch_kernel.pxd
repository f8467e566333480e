cimport cython
from libc.math cimport INFINITY, fabs

from swordplay.core.arrays cimport Doubles2, Floats, Ints, Ints2, Shorts

cdef enum:
    X, Y, Z, END_X, END_Y, END_Z
cdef enum:
    NEIGHBOUR, TWIN, OWNER
cdef enum:
    WEST, SOUTH, LOW, EAST, NORTH, HIGH
cdef enum:
    OFFSET, FIRST_X, FIRST_Y, WIDTH, DEPTH
cdef enum:
    BASE, STEP
cdef enum:
    FIRST_POLYGON, FIRST_VERTEX, FIRST_HEIGHT
cdef enum:
    LINE, FROM, TO, POLYGON, CORNER, COVERED, LAST_SPAN
cdef enum:
    SPAN_FROM, SPAN_TO, ACROSS, EARLIER
cdef enum:
    TILE_BORDER = -2


@cython.final
cdef class Ground:
    cdef double cell
    cdef Ints2 patches
    cdef Doubles2 scales
    cdef Shorts heights

    cdef double height(self, int polygon, double x, double y) noexcept nogil


@cython.final
cdef class Stitcher:
    cdef readonly Ground ground
    cdef readonly Ints first_edge
    cdef readonly Doubles2 edges
    cdef readonly Ints2 joins
    cdef readonly Doubles2 boxes
    cdef Ints2 vertices
    cdef Ints2 polygons
    cdef Ints2 neighbours
    cdef Ints sizes
    cdef Ints2 borders
    cdef Ints2 spans
    cdef int edge_count, span_count

    cdef int vertex(self, int polygon, int corner) noexcept nogil
    cdef double height_beside(self, int border, double along) noexcept nogil
    cdef void add_span(self, int border, int start, int end, int across) noexcept nogil
    cdef void add_edge(self, int polygon, int x, int y, int neighbour) noexcept nogil
    cdef void add_border(self, int border) noexcept nogil
    cdef void add_piece(self, int border, int start, int end, int neighbour) noexcept nogil
    cdef void close(self, int polygon) noexcept nogil
    cdef void measure(self, int polygon) noexcept nogil
    cdef void find_twin(self, int edge) noexcept nogil
