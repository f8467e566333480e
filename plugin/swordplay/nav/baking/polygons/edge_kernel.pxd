cimport cython

from swordplay.core.arrays cimport Ints, Ints2, Longs
from swordplay.nav.baking.columns cimport *


@cython.final
cdef class Edges:
    cdef Ints2 edges
    cdef int count
    cdef Longs inner
    cdef int inner_count
    cdef int most_corners

    cdef int add(self) noexcept nogil
    cdef void close(self, int first, int second, int third) noexcept nogil
    cdef void pair(self, int edge, int twin) noexcept nogil
    cdef int following(self, int edge) noexcept nogil
    cdef int preceding(self, int edge) noexcept nogil
    cdef void rename(self, int edge, int corner) noexcept nogil
    cdef inline int end(self, int edge) noexcept nogil
    cdef inline int apex(self, int edge) noexcept nogil
    cdef int turn(self, int first, int second, int third) noexcept nogil
    cdef bint flip(self, int edge) noexcept nogil
    cdef int free_corner(self, int edge) noexcept nogil
    cdef bint can_contract(self, int edge, int collapsed, int target) noexcept nogil
    cdef int contract(self, int edge, int collapsed) noexcept nogil
    cdef void replace(self, int old, int new) noexcept nogil
    cdef void make_delaunay(self) noexcept nogil
    cdef bint breaks_delaunay(self, int edge) noexcept nogil
    cdef void merge_faces(self) noexcept nogil
    cdef void list_inner_edges(self) noexcept nogil
    cdef void sort_inner_edges(self) noexcept nogil
    cdef int sides(self, int edge) noexcept nogil
