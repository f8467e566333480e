cimport cython
from libc.math cimport INFINITY as inf, fabs, sqrt

from swordplay.anim.compile.tables cimport BodyFrame, Foot, Leg, Vector, foot_at
from swordplay.anim.ik.limb_kernel cimport Limbs, part_of_arc
from swordplay.nav.query.floor_grid_kernel cimport FloorGrid

cdef double towards(double value, double goal, double most) noexcept nogil


@cython.final
cdef class Feet:
    cdef Leg[::1] legs
    cdef Foot[:, ::1] feet
    cdef Limbs limbs
    cdef FloorGrid floors

    cdef double update(self, int row, BodyFrame body, double hips) noexcept nogil
    cdef void hold(self, int row, int index, BodyFrame body) noexcept nogil
    cdef Vector raise_toes(self, int row, int index, BodyFrame body, Vector ankle) noexcept nogil
    cdef void find_ground(self, int row, int index, BodyFrame body) noexcept nogil
    cdef Vector ground_at(self, BodyFrame body, double x, double y) noexcept nogil
    cdef double shortfall(self, int row, int index, BodyFrame body) noexcept nogil
    cdef void apply(self, int row, BodyFrame body, double hips, double weight) noexcept nogil
