cimport cython
from libc.math cimport cos, fabs, floor, sin, sqrt

from swordplay.core.arrays cimport Bytes2, Doubles, Doubles2, Ints
from swordplay.core.grid_kernel cimport ANY_TEAM, Grid
from swordplay.motion.collider_kernel cimport Collider
from swordplay.motion.modes.move_kernel cimport shift
from swordplay.motion.steering.lanes_kernel cimport choose_lane, shares_destination
from swordplay.motion.steering.scatter_kernel cimport break_up, fan_angle
from swordplay.motion.walker cimport DRIVEN, MOST_NEIGHBOURS, Walker, Walkers, walker_at, walkers_in

cdef enum:
    EAST, NORTH, DRIFT_EAST, DRIFT_NORTH, EFFORT, CLEAR, WEIGHT, THREAT_COLUMNS


@cython.final
cdef class Avoidance:
    cdef Bytes2 rows
    cdef Walkers walkers
    cdef list colliders
    cdef Ints found
    cdef Doubles gaps
    cdef Doubles2 threats
    cdef int threat_count
    cdef double margin, largest_radius, oncoming

    cdef void look(self, Walker walker, Grid grid, double now) noexcept
    cdef void gather(self, Walker walker, Grid grid, double now) noexcept nogil
    cdef void list_threats(self, Walker walker) noexcept nogil
    cdef double danger(self, Walker walker, double east, double north) noexcept nogil
    cdef double cost(self, Walker walker, Collider collider, double swerve, double to_beat) noexcept nogil
    cdef double choose_swerve(self, Walker walker, Collider collider) noexcept nogil
    cdef void give_way(self, Walker walker) noexcept nogil
    cdef double leeway(self, Walker walker, Walker other, double east, double north, double gap) noexcept nogil
    cdef bint push_apart(self, Walker walker, double dt) noexcept
