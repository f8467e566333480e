cimport cython
from libc.math cimport fabs, sqrt

from swordplay.core.arrays cimport Doubles2
from swordplay.motion.collider_kernel cimport AreaMask, Collider
from swordplay.motion.walker cimport WATER, Walker

cdef enum:
    X, Y, Z

cdef bint on_last_leg(Walker walker) noexcept nogil
cdef double drop_distance(Walker walker, double dt) noexcept nogil
cdef void clear_route(Walker walker) noexcept nogil


@cython.final
cdef class Routes:
    cdef public Doubles2 waypoints

    cdef double at(self, Walker walker, int index, int axis) noexcept nogil
    cdef void put(self, Walker walker, int index, double x, double y, double z) noexcept nogil
    cdef void take(self, Walker walker, Collider collider, Doubles2 points, int detour) noexcept nogil
    cdef void straight_to(self, Walker walker, double x, double y, double z) noexcept nogil
    cdef void begin(self, Walker walker) noexcept nogil
    cdef double length(self, Walker walker) noexcept nogil
    cdef void widen_corner(self, Walker walker, Collider collider, int index) noexcept nogil
    cdef void aim_at(self, Walker walker, int index) noexcept nogil
    cdef double rise_to(self, Walker walker, int index) noexcept nogil
    cdef double distance_to(self, Walker walker, int index) noexcept nogil
    cdef bint sees(self, Walker walker, Collider collider, int index, AreaMask barred) noexcept nogil
    cdef void follow(self, Walker walker, Collider collider, double dt) noexcept nogil
    cdef bint may_turn(self, Walker walker, Collider collider, double dt) noexcept nogil
    cdef void set_course(self, Walker walker) noexcept nogil
    cdef bint repair(self, Walker walker, Collider collider) noexcept nogil
