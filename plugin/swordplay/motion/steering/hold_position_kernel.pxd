cimport cython
from libc.math cimport acos, copysign, cos, fabs, sin, sqrt

from swordplay.motion.steering.route_kernel cimport Route
from swordplay.motion.walker_kernel cimport WATER, Walker, heading_of, wrapped


@cython.final
cdef class Pursuit:
    cdef Walker walker
    cdef Route route
    cdef bint has_bearing, settled, checked
    cdef double gap, bearing, bearing_rest, error, slack

    cdef double excess(self, Walker target) noexcept nogil
    cdef double approach(self, Walker target) noexcept nogil
    cdef double take_place(self, Walker target, double distance) noexcept nogil


@cython.final
cdef class Post:
    cdef Walker walker
    cdef double leash
    cdef bint returning

    cdef void take(self, bint returns) noexcept nogil
    cdef double away(self) noexcept nogil
    cdef void keep(self, double dt) noexcept nogil
    cdef void step_back(self, double dt) noexcept nogil
