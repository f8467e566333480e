cimport cython
from libc.math cimport fabs, sqrt

from swordplay.core.arrays cimport Bytes, Doubles, Doubles2, Ints
from swordplay.core.grid_kernel cimport Grid
from swordplay.motion.steering.avoidance_kernel cimport Avoidance
from swordplay.motion.steering.orders_kernel cimport AT_END, IDLE, JOINED, LANDED, MANUAL, NO_NEWS, OCCUPIED, TRAVEL, Pilot
from swordplay.motion.walker_kernel cimport Walker

cdef enum:
    X, Y, Z
cdef enum:
    RIGHT, FORWARD


@cython.final
cdef class Crowd:
    cdef list pilots, walkers
    cdef Pilot nobody
    cdef int count
    cdef Ints moving
    cdef Avoidance avoidance
    cdef Doubles2 position, velocity, move_input, local_velocity, shove
    cdef Doubles heading, radius, height, submerged, turn_rate, held_heading
    cdef Bytes alive, pinned, medium

    cpdef void read(self, Pilot pilot, Walker walker) noexcept nogil
    cdef void decide(self, Pilot pilot, Walker walker, Grid grid, double now, double dt) noexcept
    cdef void choose_facing(self, Pilot pilot, Walker walker) noexcept
    cdef void separate(self, Grid grid, double now, double dt) noexcept
    cdef void conclude(self, Pilot pilot, Walker walker, double now, double dt) noexcept
    cdef void meet(self, Pilot pilot, Walker other) noexcept
    cdef bint has_joined(self, Pilot pilot, Walker other) noexcept
    cdef double group_radius(self, Walker walker) noexcept
    cdef void write(self, Walker walker, double dt) noexcept nogil
    cdef bint write_gait(self, Walker walker, double dt) noexcept nogil
    cdef void write_input(self, Pilot pilot, Walker walker) noexcept nogil
    cpdef void write_place(self, Walker walker) noexcept nogil
