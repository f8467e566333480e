cimport cython
from libc.math cimport INFINITY as inf, sqrt

from swordplay.core.arrays cimport Bytes, Doubles, Ints, Ints2
from swordplay.nav.baking.polygons.edge_kernel cimport Edges
from swordplay.nav.baking.heightfield.floor_kernel cimport Floors
from swordplay.nav.baking.columns cimport *


@cython.final
cdef class Outline:
    cdef readonly bint overflowed
    cdef Edges mesh
    cdef Ints2 edges
    cdef Floors ground
    cdef Ints2 spans
    cdef Ints2 floors
    cdef int first
    cdef int last
    cdef double clearance
    cdef Bytes covered
    cdef Ints north_edge
    cdef Ints east_edge
    cdef Ints partner
    cdef Ints next_corner
    cdef Ints obstacle_x
    cdef Ints obstacle_y
    cdef Doubles error
    cdef Ints sides
    cdef int side_count

    cdef void cover(self) noexcept nogil
    cdef inline bint is_clear(self, int floor) noexcept nogil
    cdef inline int beyond(self, int floor, int direction, int position) noexcept nogil
    cdef void add_rectangle(self, int floor, int x, int y) noexcept nogil
    cdef bint continues(self, int floor, int x, int y, int width) noexcept nogil
    cdef void claim(self, int floor, int width) noexcept nogil
    cdef void triangulate(self, int bottom, int top, int x, int south, int north, int width) noexcept nogil
    cdef int stretch(self, int floor, int direction, int y, int room) noexcept nogil
    cdef inline int walk(self, int floor, int cells) noexcept nogil
    cdef int add_side(self, int floor, int direction, int x, int y) noexcept nogil
    cdef void join(self, int edge, int other) noexcept nogil
    cdef void simplify(self) noexcept nogil
    cdef bint sweep(self, double tolerance) noexcept nogil
    cdef double removal_error(self, int edge) noexcept nogil
    cdef bint keeps_clear(self, int start, int end) noexcept nogil
    cdef bint remove_corner(self, int edge) noexcept nogil
    cdef int contract(self, int edge, int collapsed) noexcept nogil
