cimport cython
from libc.math cimport fabs, sqrt

from swordplay.core.arrays cimport Ints2
from swordplay.motion.walker_kernel cimport Walker


@cython.final
cdef class Traffic:
    cdef list walkers
    cdef Ints2 neighbours

    cdef bint direct(self, Walker walker, double now) noexcept
    cdef void ask_for_room(self, Walker walker) noexcept
    cdef double roomier_side(self, Walker stander, Walker passer, double aside) noexcept nogil
    cdef void listen(self, Walker walker, double now) noexcept
    cdef double find_lane(self, Walker walker) noexcept nogil
    cdef double feel_pressure(self, Walker walker) noexcept
