from libc.math cimport copysign, fabs, sqrt

from swordplay.anim.ik.block cimport *
from swordplay.anim.pose.soa_layout cimport Vectorised

cdef double length(double x, double y) noexcept nogil
cdef double contact(Leg leg, double lift) noexcept nogil
cdef double tip(Leg leg, double toes_z) noexcept nogil
cdef Pair warp_shift(BodyRef body, Leg leg, Pair ankle, Py_ssize_t lane) noexcept nogil
cdef Vectorised begin_planting(BodyRef body, Py_ssize_t count) noexcept nogil
cdef Vectorised note_support(FootRef foot, BodyRef body, Leg leg, Py_ssize_t count) noexcept nogil
cdef double bearing(FootRef foot, Leg leg, Py_ssize_t lane) noexcept nogil
cdef Vectorised plant(FootRef foot, ChainRef limb, BodyRef body, Leg leg, Py_ssize_t count) noexcept nogil
cdef void follow_clip(FootRef foot, ChainRef limb, BodyRef body, Leg leg, Py_ssize_t lane) noexcept nogil
cdef void note_stride(BodyRef body, Leg leg, Pair stride, double lift, Py_ssize_t lane) noexcept nogil
cdef bint must_step(FootRef foot, BodyRef body, Leg leg, double advance, Py_ssize_t lane) noexcept nogil
cdef bint must_wait(FootRef foot, BodyRef body, Leg leg, Py_ssize_t lane) noexcept nogil
cdef void set_lift(FootRef foot, BodyRef body, Leg leg, double clip_lift, Py_ssize_t lane) noexcept nogil
cdef void roll(FootRef foot, BodyRef body, Leg leg, Py_ssize_t lane) noexcept nogil
cdef Vector flattened(Leg leg, Vector toes, double most, double share) noexcept nogil
cdef void hold(FootRef foot, ChainRef limb, BodyRef body, Leg leg, Py_ssize_t lane) noexcept nogil
cdef void keep_in_reach(FootRef foot, ChainRef limb, BodyRef body, Leg leg, Py_ssize_t lane) noexcept nogil
cdef Vectorised end_planting(BodyRef body, Py_ssize_t count) noexcept nogil
