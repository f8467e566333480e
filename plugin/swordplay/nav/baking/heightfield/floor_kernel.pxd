cimport cython

from swordplay.core.arrays cimport Ints, Ints2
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
    cdef int size
    cdef int margin
    cdef int headroom
    cdef int climb
    cdef int steepest
    cdef int clear

    cdef void classify(self) noexcept nogil
    cdef inline int area_of(self, int span, int column) noexcept nogil
    cdef void connect(self) noexcept nogil
    cdef inline void connect_floor(self, int span, int column) noexcept nogil
    cdef inline int step_to(self, int high, int ceiling, int column) noexcept nogil
    cdef void erode(self) noexcept nogil
    cdef void erode_row(self, int span, int direction, int across) noexcept nogil
    cdef inline void erode_column(self, int span, int direction, int across, int along) noexcept nogil
