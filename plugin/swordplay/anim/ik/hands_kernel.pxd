cimport cython
from libc.math cimport sqrt

from swordplay.anim.ik.block cimport *
from swordplay.anim.ik.limb_kernel cimport JOINT, Limbs, measure, reach
from swordplay.anim.ik.vectors cimport arc, dot, minus, norm, plus, rotated
from swordplay.anim.pose.soa_layout cimport Vectorised, part
from swordplay.core.arrays cimport Doubles2, Doubles3, Floats3

cdef enum:
    GRIP_AXIS, GRIP_POINT, PALM_AXIS, PALM_POINT

cdef Rotation part_of_arc(Vector start, Vector end, double share) noexcept nogil
cdef Vectorised aim_hands(ChainRef holding, ChainRef free, GripRef grip, BodyRef body, Py_ssize_t count) noexcept nogil


@cython.final
cdef class Hands:
    cdef Limbs limbs
    cdef Doubles2 grip
    cdef Doubles3 arms, grips
    cdef Finger[::1] fingers
    cdef Floats3 closed
    cdef int weapon_arm, free_arm, grip_node

    cdef void hold_grip(self, BodyRef body) noexcept nogil
    cdef void read_grip(self, GripRef grip) noexcept nogil
    cdef void move_arm(self, ChainRef arm, int group) noexcept nogil
    cdef void close_fingers(self, BodyRef body) noexcept nogil
    cdef Vector local(self, int which) noexcept nogil
