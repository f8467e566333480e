cimport cython
from libc.math cimport sqrt

from swordplay.core.arrays cimport Bytes2
from swordplay.motion.steering.lanes_kernel cimport shares_destination
from swordplay.motion.steering.orders_kernel cimport covers_goal
from swordplay.motion.steering.route_kernel cimport on_last_leg
from swordplay.motion.walker cimport AT_END, JOINED, OCCUPIED, TRAVEL, Walker, Walkers, walker_at, walkers_in


@cython.final
cdef class Gathering:
    cdef Bytes2 rows
    cdef Walkers walkers
    cdef int count
    cdef double known_x, known_y, known_radius, known_area

    cdef void begin_tick(self, int count) noexcept nogil
    cdef void meet(self, Walker walker, Walker other) noexcept nogil
    cdef bint has_joined(self, Walker walker, Walker other) noexcept nogil
    cdef double group_radius(self, Walker walker) noexcept nogil
