cimport cython
from libc.math cimport fabs, sqrt

from swordplay.core.arrays cimport Ints, Ints2
from swordplay.nav.baking.columns cimport *
from swordplay.nav.sources.areas cimport GROUND, NO_GROUND
from swordplay.nav.baking.heightfield.faces_kernel cimport FEW_CELLS, Faces

cdef enum:
    UNDER = 0
    OVER = 3
    BATCH = 256
    LAYERS = 4
    MOST_STOREYS = 1000
    SAME_HEIGHT = 10


@cython.final
cdef class Shadow:
    cdef double[3] slopes, spreads
    cdef double[6] bounds
    cdef double least, most
    cdef bint clockwise

    cdef inline void cast(self, double u0, double v0, double u1, double v1, double u2, double v2) noexcept nogil
    cdef inline void add_side(self, int side, double u, double v, double run, double rise) noexcept nogil
    cdef inline void fill_box(self) noexcept nogil
    cdef inline double low(self, double cell, bint inset) noexcept nogil
    cdef inline double high(self, double cell, bint inset) noexcept nogil


@cython.final
cdef class Triangle:
    cdef double cell, per_cell, steepest
    cdef double[3] x, y, z
    cdef Shadow plan, from_east, from_south
    cdef double least_y, most_y, lowest, highest
    cdef double eastward, northward, spread, first_centre
    cdef double covered_from, covered_to
    cdef int west, south
    cdef bint has_plane, is_level, is_gentle, faces_up, walkable

    cdef bint load(self, Faces faces, int triangle, int facing) noexcept nogil
    cdef inline void place(self, double to_west, double to_south) noexcept nogil
    cdef inline void cast_side_shadows(self) noexcept nogil
    cdef inline void find_centres(self, double row) noexcept nogil
    cdef inline int covers(self, double x) noexcept nogil


@cython.final
cdef class Voxels:
    cdef readonly int size
    cdef readonly int span_count
    cdef readonly bint overflowed
    cdef int headroom
    cdef int climb
    cdef int west
    cdef int south
    cdef Ints lowest_span
    cdef Ints2 spans
    cdef Ints layers_used
    cdef Triangle face

    cdef inline int add_face(self, Faces faces, Py_ssize_t index, Py_ssize_t end) noexcept nogil
    cdef inline bint is_hidden(self, Faces faces, Py_ssize_t index) noexcept nogil
    cdef void fill(self, int area, bint is_pair) noexcept nogil
    cdef inline void fill_evenly(self, Py_ssize_t before, int first, int end, int area) noexcept nogil
    cdef inline void fill_slope(
        self, double row, Py_ssize_t before, int first, int end, int area, bint is_one_cell
    ) noexcept nogil
    cdef inline void fill_cell(
        self, Py_ssize_t before, Py_ssize_t x, double low, double high, double centre, int area
    ) noexcept nogil
    cdef inline void add_span(
        self, Py_ssize_t column, int low, int high, int tread, int centre, int area
    ) noexcept nogil
    cdef void absorb_above(self, int span) noexcept nogil
    cdef int add_ground(self, int column, int high, int area) noexcept nogil
    cdef inline void merge(self, int span, int low, int high, int tread, int centre, int area) noexcept nogil
