cimport cython

from swordplay.core.arrays cimport Bytes, Ints, Ints2
from swordplay.nav.baking.columns cimport *
from swordplay.nav.sources.areas cimport BLOCKED, NO_GROUND
from swordplay.nav.baking.heightfield.mark_kernel cimport Marks
from swordplay.nav.baking.heightfield.voxel_kernel cimport Voxels


@cython.final
cdef class Floors:
    cdef Voxels voxels
    cdef Marks marks
    cdef Ints lowest_span
    cdef Ints2 spans
    cdef Ints2 floors
    cdef Ints boundary
    cdef int boundary_count
    cdef Ints columns
    cdef Py_ssize_t column_count
    cdef Bytes is_inner
    cdef Bytes is_uneven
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

    cdef void forget_columns(self)
    cdef void list_columns(self) noexcept nogil
    cdef inline void classify(self, int column) noexcept nogil
    cdef void add_floor(self, int column, int high, int area) noexcept nogil
    cdef inline void find_area(self, int span) noexcept nogil
    cdef inline void find_ceiling(self, int span) noexcept nogil
    cdef inline void connect_column(self, Py_ssize_t column) noexcept nogil
    cdef inline void unlink(self, int span) noexcept nogil
    cdef inline int layers_all_round(self, Py_ssize_t column) noexcept nogil
    cdef inline bint connect_in_the_open(self, Py_ssize_t span, Py_ssize_t column) noexcept nogil
    cdef inline void begin_floor(
        self, Py_ssize_t span, Py_ssize_t column, int gap, int lowest, int highest
    ) noexcept nogil
    cdef void connect_floor(self, Py_ssize_t span, Py_ssize_t column) noexcept nogil
    cdef int stride(self, int direction) noexcept nogil
    cdef int neighbour(self, int span, int direction) noexcept nogil
    cdef inline int step_to(self, int high, int ceiling, int column) noexcept nogil
    cdef inline void erode_round(self, int span) noexcept nogil
    cdef inline void erode_row(self, int span, int direction, bint northward, bint southward) noexcept nogil
    cdef inline void erode_across(self, int span, int across, bint northward, bint southward) noexcept nogil
    cdef inline void erode_column(self, int span, int direction, int across, int along) noexcept nogil
    cdef inline bint erode_floor(self, int span, int across, int along) noexcept nogil
