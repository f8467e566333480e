cimport cython
from libc.math cimport sqrt

from swordplay.motion.steering.velocity_kernel cimport heading_of
from swordplay.motion.walker cimport TRAVEL, Walker

cdef void reset_progress(Walker walker) noexcept nogil
cdef bint is_stuck(Walker walker, double progress, double now, double dt) noexcept nogil
cdef void start_evasion(Walker walker, double left) noexcept nogil
cdef void squeeze_harder(Walker walker) noexcept nogil
cdef void evade(Walker walker, double speed, double dt) noexcept nogil
