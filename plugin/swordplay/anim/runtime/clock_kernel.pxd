cimport cython
from libc.math cimport M_PI as pi, cos, fabs, sin

from swordplay.anim.compile.tables cimport *
from swordplay.core.arrays cimport Doubles, Doubles2, Ints


@cython.final
cdef class TravelCollector:
    cdef Span[::1] paths
    cdef Waypoint[::1] waypoints
    cdef Travel[::1] pending
    cdef Ints slots

    cdef void move(self, int row, int path, double start, double stop, double share) noexcept nogil
    cdef void reset(self, int row) noexcept nogil
    cdef void add(self, int row, Waypoint point, double angle, double share) noexcept nogil
    cdef bint turns(self, int path) noexcept nogil
    cdef Waypoint point_at(self, int path, double time) noexcept nogil


@cython.final
cdef class Clocks:
    cdef TravelCollector travel
    cdef Doubles fades
    cdef ExternalClock[:, ::1] external_clocks
    cdef ClockSegment[:, ::1] segments

    cdef void reset(self, int row) noexcept nogil
    cdef void prefetch_segments(self, int row) noexcept nogil
    cdef void enter(self, int row, int clocks) noexcept nogil
    cdef void show(self, int row, int clock, ClockSegment segment, bint visible) noexcept nogil
    cdef void collect(self, int row, int clock, double now) noexcept nogil
    cdef double time(self, int row, int index, double now) noexcept nogil
    cdef double weight(self, int row, int clock, int age, double now) noexcept nogil
