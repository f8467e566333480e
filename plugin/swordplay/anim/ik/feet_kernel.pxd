cimport cython
from libc.math cimport INFINITY as inf, fabs, sqrt

from swordplay.anim.ik.block cimport *
from swordplay.anim.ik.limb_kernel cimport Limbs, measure, reach
from swordplay.anim.ik.planting_kernel cimport begin_planting, end_planting, note_support, plant
from swordplay.anim.ik.vectors cimport arc, dot, minus
from swordplay.anim.pose.soa_layout cimport Vectorised
from swordplay.core.arrays cimport Doubles3
from swordplay.nav.query.floor_grid_kernel cimport FloorGrid

cdef Vectorised find_spots(FootRef foot, BodyRef body, Py_ssize_t count) noexcept nogil
cdef Vectorised follow_surface(FootRef foot, BodyRef body, Py_ssize_t count) noexcept nogil
cdef Vectorised aim_foot(ChainRef limb, FootRef foot, BodyRef body, Leg leg, Py_ssize_t count) noexcept nogil
cdef Rotation foot_turn(Vector start, Vector end, Pair slope) noexcept nogil


@cython.final
cdef class Feet:
    cdef Leg[::1] legs
    cdef Doubles3 feet, chains
    cdef Limbs limbs
    cdef FloorGrid floors

    cdef void update(self, BodyRef body) noexcept nogil
    cdef void read_leg(self, FootRef foot, ChainRef limb, Leg leg) noexcept nogil
    cdef void find_surfaces(self, FootRef foot, BodyRef body, Leg leg) noexcept nogil
    cdef inline Vector surface_at(self, BodyRef body, Pair spot, Py_ssize_t lane) noexcept nogil
    cdef Vector nearer_surface(self, BodyRef body, double height, double most, Py_ssize_t lane) noexcept nogil
    cdef void follow_ground(self, BodyRef body, Py_ssize_t lane) noexcept nogil
    cdef void apply(self, BodyRef body) noexcept nogil
