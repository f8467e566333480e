cimport cython
from libc.math cimport fabs, sqrt

from swordplay.motion.collider_kernel cimport Collider
from swordplay.motion.walker cimport Walker, Walkers, walker_at

cdef bint shares_destination(Walker walker, Walker other) noexcept nogil
cdef bint choose_lane(Walker walker, Walkers walkers, list colliders, double now) noexcept
cdef void ask_for_room(Walker walker, Walkers walkers, list colliders) noexcept
cdef double roomier_side(Walker stander, Collider collider, Walker passer, double aside) noexcept nogil
cdef void notice_streams(Walker walker, Walkers walkers, double now) noexcept nogil
cdef double find_lane(Walker walker, Collider collider) noexcept nogil
cdef double take_pressure(Walker walker, Walkers walkers) noexcept nogil
