cimport cython
from libc.math cimport INFINITY as inf, M_PI as pi, fabs, sqrt

from swordplay.anim.compile.tables cimport *
from swordplay.anim.ik.feet_kernel cimport Feet, towards
from swordplay.anim.ik.limb_kernel cimport JOINT, Limbs, minus, norm, part_of_arc, plus, rotated
from swordplay.anim.runtime.state_machine_kernel cimport StateMachine
from swordplay.core.arrays cimport Bytes, Doubles, Doubles2, Ints

# Single precision is far quicker, and is plenty for a look.
cdef extern from "<math.h>" nogil:
    double atan2 "atan2f"(double, double)
    double cos "cosf"(double)
    double sin "sinf"(double)

cdef enum:
    X, Y, Z, HEADING

cdef enum:
    GRIP_AXIS, GRIP_POINT, PALM_AXIS, PALM_POINT


@cython.final
cdef class IkSolver:
    cdef StateMachine machine
    cdef Limbs limbs
    cdef Feet feet
    cdef LookJoint[::1] look_joints
    cdef IkState[::1] states
    cdef Doubles2 grip, look_points, places
    cdef Doubles heights
    cdef Bytes foot_ik, alive, grounded
    cdef Ints look, targets
    cdef int weapon_arm, free_arm, grip_node, stance
    cdef double two_handed

    cdef void prefetch_row(self, int row) noexcept nogil
    cdef void add(self, int row, double time, bint every_node) noexcept nogil
    cdef void flush(self) noexcept nogil
    cdef void solve(self, int row, double time, bint every_node) noexcept nogil
    cdef void update(self, int row, int slot, BodyFrame body) noexcept nogil
    cdef (double, double) look_angles(self, int slot, BodyFrame body) noexcept nogil
    cdef void turn_head(self, double yaw, double pitch) noexcept nogil
    cdef void hold_grip(self, double weight) noexcept nogil
    cdef Vector local(self, int node, int which) noexcept nogil
