cimport cython
from libc.math cimport INFINITY as inf, sqrt

from swordplay.core.arrays cimport Doubles2, Ints, Ints2
from swordplay.nav.baking.columns cimport *
from swordplay.nav.baking.heightfield.floor_kernel cimport Floors
from swordplay.nav.baking.heightfield.silhouette_kernel cimport Silhouette

cdef enum:
    START_X, START_Y, ALONG_X, ALONG_Y, PER_LENGTH
    MOST_SEGMENTS = 12


@cython.final
cdef class Clearance:
    cdef Floors ground
    cdef Silhouette silhouette
    cdef Ints2 spans
    cdef Ints2 floors
    cdef Doubles2 segments
    cdef Ints2 traced
    cdef Ints nearby
    cdef Ints2 seen
    cdef Ints visits
    cdef int view, visit, seen_count, segment_count, nearby_count
    cdef double away_x, away_y

    cdef void forget(self) noexcept nogil
    cdef inline void begin(self) noexcept nogil
    cdef double between(self, int one, int other) noexcept nogil
    cdef void look_round(self, int floor) noexcept nogil
    cdef inline void reach(self, int floor, int x, int y) noexcept nogil
    cdef double room_at(self, double x, double y) noexcept nogil
    cdef void take(self, int floor) noexcept nogil
    cdef void trace(self, int floor) noexcept nogil
    cdef void add_side(self, int column, int low, int high, int direction) noexcept nogil
