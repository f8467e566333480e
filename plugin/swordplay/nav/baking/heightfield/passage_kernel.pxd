cimport cython
from libc.math cimport sqrt

from swordplay.core.arrays cimport Bytes, Doubles2, Ints, Ints2
from swordplay.nav.baking.columns cimport *
from swordplay.nav.baking.heightfield.clearance_kernel cimport Clearance
from swordplay.nav.baking.heightfield.floor_kernel cimport Floors
from swordplay.nav.baking.heightfield.silhouette_kernel cimport Silhouette

cdef enum:
    UNTRIED, REMOTE, BY_BOTTLENECK, WAITING, TRIED, FITS, GROUPED, ENTRANCE, WALKED
cdef enum:
    ROOM, AWAY_X, AWAY_Y
cdef enum:
    MISSES, OPEN, SHUT


@cython.final
cdef class Passages:
    cdef Floors ground
    cdef Clearance clearance
    cdef Ints2 spans
    cdef Ints2 floors
    cdef double radius
    cdef int view, most_steps, queue_count, visit
    cdef Ints visits
    cdef Ints within
    cdef Bytes sees_all
    cdef Bytes states
    cdef Ints2 queue
    cdef Ints group
    cdef Ints walk
    cdef Doubles2 corners

    cdef inline void find_straight_pinches(self, int floor) noexcept nogil
    cdef inline void find_slanting_pinches(self, int floor) noexcept nogil
    cdef inline void compare(self, int floor, int other, int east, int north) noexcept nogil
    cdef void try_pinch(self, int floor, int other) noexcept nogil
    cdef bint is_remote(self, int first) noexcept nogil
    cdef bint mark_remote(self, int steps) noexcept nogil
    cdef void mark_bottleneck(self, int floor) noexcept nogil
    cdef inline bint is_well_inside(self, int floor) noexcept nogil
    cdef void enqueue(self, int floor, int steps) noexcept nogil
    cdef void try_floor(self, int floor, int steps) noexcept nogil
    cdef bint fits(self, int floor) noexcept nogil
    cdef int cross(self, int start, int end, double x, double y) noexcept nogil
    cdef void open_if_useful(self, int first) noexcept nogil
    cdef bint entrances_meet(self, int entrances) noexcept nogil
