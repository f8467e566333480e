cimport cython
from libc.math cimport fabs, sqrt

from swordplay.motion.collider_kernel cimport Collider
from swordplay.motion.modes.flight_kernel cimport floor_beneath
from swordplay.motion.steering.velocity_kernel cimport set_heading, wrapped
from swordplay.motion.walker cimport FALLING, LANDED, Walker

cdef void drive(Walker walker, Collider collider, double x, double y, double z, double heading) noexcept nogil
cdef void find_footing(Walker walker, Collider collider) noexcept nogil
cdef void measure(Walker walker, Collider collider, double dt) noexcept nogil
cdef void notice_flight(Walker walker, Collider collider, double rise, double seconds) noexcept nogil
