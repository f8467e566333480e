cimport cython
from libc.math cimport fabs, floor

from swordplay.anim.compile.tables cimport *
from swordplay.core.arrays cimport Doubles, Doubles2, Ints


@cython.final
cdef class Travel:
    cdef Span[::1] paths
    cdef Waypoint[::1] waypoints
    cdef Doubles2 pending
    cdef Ints slots

    cdef void move(self, int row, int path, double start, double stop, double share) noexcept nogil
    cdef void add(self, int row, int path, double time, double share) noexcept nogil


@cython.final
cdef class Clocks:
    cdef Travel travel
    cdef Doubles fades
    cdef Screen[:, ::1] screens
    cdef Shot[:, ::1] shots

    cdef void reset(self, int row) noexcept nogil
    cdef void enter(self, int row, int clocks) noexcept nogil
    cdef void show(self, int row, int clock, Shot shot, bint visible) noexcept nogil
    cdef void collect(self, int row, int clock, double now) noexcept nogil
    cdef double time(self, int row, int index, double now) noexcept nogil
    cdef double weight(self, int row, int clock, int age, double now) noexcept nogil
