cimport cython
from libc.math cimport acos, copysign, cos, fabs, sin, sqrt

from swordplay.motion.collider_kernel cimport Collider
from swordplay.motion.steering.route_kernel cimport Routes
from swordplay.motion.steering.velocity_kernel cimport avoid, heading_of, sidestep, wrapped
from swordplay.motion.walker cimport WATER, Walker

cdef double beyond_gap(Walker walker, Walker target) noexcept nogil
cdef double approach(Walker walker, Walker target, Routes routes, Collider collider) noexcept nogil
cdef double take_place(Walker walker, Walker target, Routes routes, double distance) noexcept nogil
cdef void take_post(Walker walker, bint returns) noexcept nogil
cdef double from_post(Walker walker) noexcept nogil
cdef void keep_post(Walker walker, Collider collider, double dt) noexcept nogil
cdef void step_back(Walker walker, Collider collider, double dt) noexcept nogil
