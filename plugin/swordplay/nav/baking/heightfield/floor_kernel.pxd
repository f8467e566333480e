cimport cython

from swordplay.core.arrays cimport Bytes, Ints, Ints2
from swordplay.nav.baking.columns cimport *
from swordplay.nav.sources.areas cimport BLOCKED, DOOR, NO_GROUND, WATER
from swordplay.nav.baking.heightfield.voxel_kernel cimport Voxels


@cython.final
cdef class Floors:
    cdef Voxels voxels
    cdef Ints lowest_span
    cdef Ints2 spans
    cdef Ints2 floors
    cdef Ints boundary
    cdef int boundary_count
    cdef Bytes is_inner
    cdef Bytes changed
    cdef Ints eroded
    cdef int eroded_count
    cdef int size
    cdef int margin
    cdef int headroom
    cdef int climb
    cdef int steepest
    cdef int dip
    cdef int source
    cdef int clear

    cdef void add_floor(self, int column, int high, int area) noexcept nogil
    cdef inline int area_of(self, int span, int column) noexcept nogil
    cdef inline void connect_column(self, int column) noexcept nogil
    cdef inline void unlink(self, int span) noexcept nogil
    cdef inline bint connect_in_the_open(self, int span, int column) noexcept nogil
    cdef inline void begin_floor(self, int span, int gap, int lowest_neighbour) noexcept nogil
    cdef inline void connect_floor(self, int span, int column) noexcept nogil
    cdef int stride(self, int direction) noexcept nogil
    cdef int neighbour(self, int span, int direction) noexcept nogil
    cdef inline int step_to(self, int high, int ceiling, int column) noexcept nogil
    cdef inline void erode_round(self, int span) noexcept nogil
    cdef void erode_row(self, int span, int direction, int across) noexcept nogil
    cdef inline void erode_column(self, int span, int direction, int across, int along) noexcept nogil
