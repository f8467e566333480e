cimport cython
from libc.math cimport sqrt

from swordplay.core.arrays cimport Bytes, Doubles, Doubles2, Ints, Ints2
from swordplay.nav.baking.layout cimport *


@cython.final
cdef class Voxels:
    cdef readonly int size
    cdef readonly int span_count
    cdef readonly bint overflowed
    cdef int mark_count
    cdef double cell
    cdef double steepest
    cdef int headroom
    cdef int west
    cdef int south
    cdef Ints lowest_span
    cdef Ints2 spans
    cdef Ints latest_mark
    cdef Ints2 marks
    cdef Doubles row_low
    cdef Doubles row_high

    cdef double x0, y0, z0, x1, y1, z1, x2, y2, z2
    cdef double long_x, long_z, short_x, short_z
    cdef double middle_x, middle_z, middle_rise
    cdef int middle_first, middle_last
    cdef int area
    cdef bint walkable

    cdef void load(self, Doubles2 vertices, int first, int second, int third) noexcept nogil
    cdef void add_triangle(self, int role, int bottom) noexcept nogil
    cdef void sort_corners(self) noexcept nogil
    cdef void shift(self, double east, double north) noexcept nogil
    cdef inline void cut(self, double y) noexcept nogil
    cdef inline void cut_middle(self, int row) noexcept nogil
    cdef void fill(self) noexcept nogil
    cdef inline void fill_row(self, int row, double ax, double az, double bx, double bz) noexcept nogil
    cdef inline void trace(
        self, double ax, double az, double bx, double bz, int first, int last
    ) noexcept nogil
    cdef inline void fill_cell(self, int x, int row, double low, double high) noexcept nogil
    cdef inline void add_span(self, int column, int low, int high, int centre) noexcept nogil
    cdef inline void merge(self, int span, int low, int high, int tread, int centre, int area) noexcept nogil
    cdef void mark(self, int meaning, int bottom) noexcept nogil
    cdef void add_mark(self, int column, int meaning, int bottom, int top) noexcept nogil
