cimport cython
from libc.math cimport fabs, sqrt

from swordplay.core.arrays cimport Doubles2
from swordplay.motion.walker_kernel cimport WATER, Walker

cdef enum:
    X, Y, Z


@cython.final
cdef class Route:
    cdef Walker walker
    cdef int count, next, aim, detour
    cdef double aim_x, aim_y, aim_z
    cdef Doubles2 points

    cdef void clear(self) noexcept nogil
    cdef void straight_to(self, double x, double y, double z) noexcept nogil
    cdef void begin(self) noexcept nogil
    cdef double length(self) noexcept nogil
    cdef void widen_corner(self, int index) noexcept nogil
    cdef void aim_at(self, int index) noexcept nogil
    cdef double rise_to(self, int index) noexcept nogil
    cdef double along_to(self, int index) noexcept nogil
    cdef double distance_to(self, int index) noexcept nogil
    cdef bint sees(self, int index) noexcept nogil
    cdef bint on_last_leg(self) noexcept nogil
    cdef double tolerance(self, double dt) noexcept nogil
    cdef void follow(self, double dt) noexcept nogil
    cdef bint may_turn(self, double dt) noexcept nogil
    cdef void set_course(self) noexcept nogil
    cdef bint repair(self) noexcept nogil


@cython.final
cdef class Watch:
    cdef double stalled, net, shortest, futile
    cdef readonly double evading
    cdef readonly int attempt
    cdef double right, forward
    cdef public bint sidesteps, backs

    cdef void reset(self) noexcept nogil
    cdef bint is_stuck(self, double progress, double threshold, bint queueing, double dt) noexcept nogil
    cdef void evade(self, double left, bint in_traffic) noexcept nogil
