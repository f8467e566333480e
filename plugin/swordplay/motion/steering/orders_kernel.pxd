cimport cython
from libc.math cimport fabs, sqrt

from swordplay.core.arrays cimport Bytes2, Doubles2
from swordplay.motion.collider_kernel cimport Collider
from swordplay.motion.steering.hold_position_kernel cimport approach, beyond_gap, keep_post, take_post
from swordplay.motion.steering.progress_kernel cimport evade, is_stuck, reset_progress, squeeze_harder, start_evasion
from swordplay.motion.steering.route_kernel cimport Routes, clear_route, drop_distance, on_last_leg
from swordplay.motion.steering.velocity_kernel cimport avoid, face, sidestep
from swordplay.motion.walker cimport *

cdef void begin_order(Walker walker, int kind) noexcept nogil
cdef bint goal_has_moved(Walker walker) noexcept nogil
cdef void mark_planned(Walker walker) noexcept nogil
cdef void walk(Walker walker, Collider collider, double right, double forward) noexcept nogil
cdef bint covers_goal(Walker walker, Walker other) noexcept nogil


@cython.final
cdef class Orders:
    cdef Bytes2 rows
    cdef Walkers walkers
    cdef readonly Routes routes

    cpdef bint is_other(self, int slot, int other) noexcept nogil
    cpdef void step(self, int slot, double right, double forward, double seconds) noexcept
    cpdef bint chase(self, int slot, int target, double gap, bint has_bearing, double bearing) noexcept
    cdef bint fell_short(self, int slot) noexcept
    cpdef void reconsider(self, int slot) noexcept
    cpdef double time_to_arrival(self, int slot, double dt) noexcept nogil
    cdef void review(self, Walker walker, Collider collider) noexcept nogil
    cdef void steer(self, Walker walker, Collider collider, double dt) noexcept nogil
    cdef void head_for_aim(self, Walker walker, double speed, double dt) noexcept nogil
    cdef void follow(self, Walker walker, Collider collider, double dt) noexcept nogil
    cdef void pursue(self, Walker walker, Collider collider, double dt) noexcept nogil
    cdef void check_progress(self, Walker walker, Collider collider, double now, double dt) noexcept nogil
    cdef void check_for_snag(self, Walker walker, Collider collider) noexcept nogil
    cdef double left_to_go(self, Walker walker) noexcept nogil
