cimport cython
from libc.math cimport sqrt

from swordplay.motion.collider_kernel cimport Collider
from swordplay.motion.modes.navmesh_kernel cimport float_level, place, slide
from swordplay.motion.steering.velocity_kernel cimport heading_of, turn
from swordplay.motion.walker cimport *

cdef void launch(Walker walker, Collider collider, double rise) noexcept nogil
cdef void leave_navmesh(Walker walker) noexcept nogil
cdef void control_flight(Walker walker, double acceleration, double dt) noexcept nogil
cdef void advance_flight(Walker walker, Collider collider, double dt) noexcept nogil
cdef bint touch_down(Walker walker, Collider collider) noexcept nogil
cdef double floor_beneath(Walker walker, Collider collider) noexcept nogil
cdef void advance_link(Walker walker, Collider collider, double dt) noexcept nogil
