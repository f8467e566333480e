cimport cython
from libc.math cimport fabs, sqrt

from swordplay.anim.ik.block cimport *
from swordplay.anim.ik.limb_kernel cimport Limbs
from swordplay.anim.pose.soa_layout cimport Vectorised
from swordplay.core.arrays cimport Doubles, Doubles3

cdef double angle_of(double along, double across) noexcept nogil
cdef Pair half_turn(double angle) noexcept nogil
cdef Vectorised follow_gaze(BodyRef body, Py_ssize_t count) noexcept nogil
cdef Vectorised share_turn(ChainRef spine, BodyRef body, int link, double share, Py_ssize_t count) noexcept nogil


@cython.final
cdef class Look:
    cdef Limbs limbs
    cdef Doubles shares
    cdef Doubles3 spine
    cdef int group

    cdef void apply(self, BodyRef body) noexcept nogil
