cimport cython
from libc.math cimport INFINITY, cos, fabs, floor, sin, sqrt

from swordplay.core.arrays cimport Doubles, Doubles2, Ints, Ints2
from swordplay.core.grid_kernel cimport Grid
from swordplay.motion.steering.lanes_kernel cimport Traffic
from swordplay.motion.walker_kernel cimport Walker

cdef enum:
    MOST_NEIGHBOURS = 12
cdef enum:
    EAST, NORTH, DRIFT_EAST, DRIFT_NORTH, EFFORT, CLEAR, WEIGHT, THREAT_COLUMNS


@cython.final
cdef class Avoidance:
    cdef list walkers
    cdef Ints2 neighbours
    cdef Traffic traffic
    cdef Ints found
    cdef Doubles gaps
    cdef Doubles2 threats
    cdef int threat_count
    cdef double margin, largest_radius, oncoming

    cdef void look(self, Walker walker, Grid grid, double now) noexcept
    cdef void gather(self, Walker walker, Grid grid) noexcept
    cdef void list_threats(self, Walker walker) noexcept
    cdef double danger(self, Walker walker, double east, double north) noexcept nogil
    cdef double cost(self, Walker walker, double swerve, double to_beat) noexcept nogil
    cdef double choose_swerve(self, Walker walker) noexcept nogil
    cdef void give_way(self, Walker walker) noexcept
    cdef double leeway(self, Walker walker, Walker other, double east, double north, double gap) noexcept nogil
    cdef bint push_apart(self, Walker walker, double dt) noexcept
