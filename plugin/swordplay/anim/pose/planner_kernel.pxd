cimport cython
from libc.math cimport M_PI as pi

from swordplay.anim.pose.selection_kernel cimport PoseSelection
from swordplay.anim.runtime.clock_kernel cimport Clocks
from swordplay.anim.runtime.parameter_kernel cimport Calculator
from swordplay.anim.runtime.crossfade_kernel cimport Crossfades
from swordplay.anim.runtime.state_machine_kernel cimport StateMachine
from swordplay.anim.runtime.playback_kernel cimport Playback
from swordplay.anim.compile.tables cimport *
from swordplay.core.arrays cimport Ints


@cython.final
cdef class PosePlanner:
    cdef Calculator calculator
    cdef PoseSelection selection
    cdef Clocks clocks
    cdef Playback playback
    cdef Crossfades crossfades
    cdef Node[::1] nodes
    cdef NodeInput[::1] inputs
    cdef Leaf[::1] leaves
    cdef Span[::1] chains
    cdef PoseOp[:, ::1] plans
    cdef Ints plan_lengths
    cdef int row, length
    cdef bint uses_earlier
    cdef double time

    cdef int plan(self, int row, double time) noexcept nogil
    cdef void main_branch(self) noexcept nogil
    cdef void side_branch(self, int branch) noexcept nogil
    cdef double showing(self, int branch, int state) noexcept nogil
    cdef int node_of(self, int state) noexcept nogil
    cdef void block(self, int index, int state, int pose) noexcept nogil
    cdef void clock(self, int clock, int pose) noexcept nogil
    cdef void blend(self, int index, int state, int pose) noexcept nogil
    cdef void overlay(self, int index, int state, int pose, double amount, int since) noexcept nogil
    cdef void add(self, int index, int state, int pose, double amount) noexcept nogil
    cdef double gather(self, int pose, double weight, double total) noexcept nogil
    cdef inline double value(self, int value_id) noexcept nogil
    cdef inline void end_blend(self) noexcept nogil
    cdef inline void emit(self, int code, int pose, int other, int mask, double amount) noexcept nogil
