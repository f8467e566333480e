cimport cython
from libc.math cimport atan2, copysign, cos, fabs, floor, sin, sqrt

from swordplay.motion.walker cimport DRIVEN, Walker

cpdef double wrapped(double degrees) noexcept nogil
cdef double heading_of(double east, double north) noexcept nogil
cdef void set_heading(Walker walker, double heading) noexcept nogil
cdef void sidestep(Walker walker, double east, double north, double speed) noexcept nogil
cdef void avoid(Walker walker, double corner_distance, double seconds) noexcept nogil
cdef void face(Walker walker, double x, double y) noexcept nogil
cdef void turn(Walker walker, double heading, double dt) noexcept nogil
cdef void choose_velocity(Walker walker, double dt) noexcept nogil
cdef double steady_heading(Walker walker, double dt) noexcept nogil
cdef void limit_acceleration(Walker walker, double dt) noexcept nogil
