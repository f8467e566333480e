cimport cython
from libc.math cimport M_PI as pi, fabs, sqrt

from swordplay.anim.compile.tables cimport prefetch
from swordplay.anim.ik.block cimport *
from swordplay.anim.ik.feet_kernel cimport Feet
from swordplay.anim.ik.hands_kernel cimport Hands
from swordplay.anim.ik.limb_kernel cimport Limbs
from swordplay.anim.ik.look_kernel cimport Look, follow_gaze
from swordplay.anim.runtime.state_machine_kernel cimport StateMachine
from swordplay.core.arrays cimport Bytes, Doubles, Doubles2, Doubles3, Ints

# Single precision is far quicker, and is plenty for a heading.
cdef extern from "<math.h>" nogil:
    double cos "cosf"(double)
    double sin "sinf"(double)

cdef enum:
    HEADING = 3


@cython.final
cdef class IkSolver:
    cdef StateMachine machine
    cdef Limbs limbs
    cdef Feet feet
    cdef Look look
    cdef Hands hands
    cdef Doubles3 body
    cdef Doubles2 memory, look_points, places
    cdef Doubles heights, times
    cdef Bytes foot_ik, alive, grounded
    cdef Ints looks_at, targets
    cdef int stance
    cdef double two_handed

    cdef void prefetch_row(self, int row) noexcept nogil
    cdef void add(self, int row, double time, bint every_node) noexcept nogil
    cdef void flush(self) noexcept nogil
    cdef void update(self, BodyRef body) noexcept nogil
    cdef void apply(self, BodyRef body) noexcept nogil
    cdef inline void recall(self, Py_ssize_t lane) noexcept nogil
    cdef inline void remember(self, Py_ssize_t lane) noexcept nogil
    cdef inline void move_on(self, BodyRef body, Py_ssize_t lane, int slot, double time) noexcept nogil
    cdef inline void fade(self, BodyRef body, Py_ssize_t lane, int slot) noexcept nogil
    cdef inline Vector gaze(self, BodyRef body, Py_ssize_t lane, int slot) noexcept nogil
