from libc.math cimport cos, fabs, sin, sqrt

from swordplay.core.arrays cimport Ints
from swordplay.core.grid_kernel cimport Grid
from swordplay.motion.collider_kernel cimport Collider
from swordplay.motion.modes.move_kernel cimport shift
from swordplay.motion.walker cimport DRIVEN, Walker, Walkers, walker_at

cdef enum:
    MOST_COMPARED = 32

cdef double fan_angle(int index) noexcept nogil
cdef bint overlaps_any(Walkers walkers, Ints found, int count, int index) noexcept nogil
cdef void break_up(Walker walker, Walkers walkers, Grid grid, Ints found, double now) noexcept nogil
cdef void scatter(Walker walker, Collider collider, double dt) noexcept nogil
