cimport cython
from libc.math cimport INFINITY as inf, fabs, sqrt

from swordplay.core.arrays cimport Doubles2, Ints, Ints2
from swordplay.nav.baking.columns cimport *
from swordplay.nav.sources.areas cimport GROUND, NO_GROUND
from swordplay.nav.baking.heightfield.faces_kernel cimport BOX_HIGH, BOX_LOW, Faces

cdef enum:
    SLOPE, UNDER, OVER, PLANE


@cython.final
cdef class Triangle:
    cdef double cell, per_cell
    cdef double min_x, max_x, min_y, max_y
    cdef int bottom, top
    cdef double x0, y0, z0, x1, y1, z1, x2, y2, z2
    cdef double east, north, up
    cdef double eastward, northward
    cdef double long_run, long_rise, south_run, south_rise, north_run, north_rise
    cdef double long_x, long_z, short_x, short_z
    cdef double low, high
    cdef int first, last, first_centre, last_centre
    cdef Doubles2 bounds
    cdef bint bounded

    cdef inline void load(self, Faces faces, int a, int b, int c) noexcept nogil
    cdef inline bint prepare(self, Faces faces, int a, int b, int c) noexcept nogil
    cdef inline void measure(self) noexcept nogil
    cdef inline void step_back(self) noexcept nogil
    cdef inline double z_at(self, double x, double y) noexcept nogil
    cdef inline void cut(self, double y) noexcept nogil
    cdef inline void find_centres(self, int row) noexcept nogil
    cdef inline void slice(self, double south, double north) noexcept nogil
    cdef inline void bound_by_sides(self) noexcept nogil
    cdef inline void bound_by_side(
        self, int side, double ax, double az, double bx, double bz, double cx, double cz
    ) noexcept nogil
    cdef inline void bound_by_plane(self, double south, double north) noexcept nogil
    cdef inline void bound(self, double south, double north) noexcept nogil


@cython.final
cdef class Voxels:
    cdef readonly int size
    cdef readonly int span_count
    cdef readonly bint overflowed
    cdef int mark_count
    cdef double steepest
    cdef int headroom
    cdef int climb
    cdef int west
    cdef int south
    cdef Ints lowest_span
    cdef Ints2 spans
    cdef Ints latest_mark
    cdef Ints2 marks
    cdef Triangle face
    cdef int box_west, box_south, box_east, box_north
    cdef int area
    cdef bint walkable

    cdef inline void add_triangle(self, Faces faces, int triangle) noexcept nogil
    cdef inline void find_box(self) noexcept nogil
    cdef inline bint is_hidden(self, bint faces_up) noexcept nogil
    cdef void fill(self, bint faces_up) noexcept nogil
    cdef inline void fill_row(self, int row, double south, double north) noexcept nogil
    cdef inline void fill_cell(self, int column, int x, int row, double under, double over) noexcept nogil
    cdef inline int centre(self, int x, int row, int high) noexcept nogil
    cdef inline void add_span(self, int column, int low, int high, int centre) noexcept nogil
    cdef int add_ground(self, int column, int high, int area) noexcept nogil
    cdef inline void merge(self, int span, int low, int high, int tread, int centre, int area) noexcept nogil
    cdef void mark(self, int meaning, int bottom) noexcept nogil
    cdef void add_mark(self, int column, int meaning, int bottom, int top) noexcept nogil
