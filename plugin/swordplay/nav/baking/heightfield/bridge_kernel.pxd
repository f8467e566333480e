cimport cython

from swordplay.core.arrays cimport Ints2
from swordplay.nav.baking.columns cimport *
from swordplay.nav.baking.heightfield.floor_kernel cimport Floors
from swordplay.nav.baking.heightfield.silhouette_kernel cimport Silhouette
from swordplay.nav.sources.areas cimport BLOCKED, NO_GROUND


@cython.final
cdef class Bridges:
    cdef Floors ground
    cdef Silhouette silhouette
    cdef Ints2 spans
    cdef double foot
    cdef int longest
    cdef int count

    cdef inline void bridge(self, int floor, int direction) noexcept nogil
    cdef inline int beneath(self, int column, int high) noexcept nogil
    cdef bint foot_spans(self, int near, int far, int direction, int cells) noexcept nogil
    cdef bint is_hole(self, int near, int direction, int cells) noexcept nogil
    cdef double shortfall(self, int floor, int direction) noexcept nogil
    cdef void fill(self, int near, int far, int stride, int cells) noexcept nogil
