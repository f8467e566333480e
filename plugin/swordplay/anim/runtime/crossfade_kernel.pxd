cimport cython

from swordplay.anim.runtime.clock_kernel cimport Clocks
from swordplay.anim.runtime.playback_kernel cimport Playback
from swordplay.anim.compile.tables cimport *


@cython.final
cdef class Crossfades:
    cdef Playback playback
    cdef Clocks clocks
    cdef Branch[::1] branches
    cdef Leaf[::1] leaves
    cdef BranchState[:, ::1] branch_states
    cdef ActiveState[:, ::1] active_states

    cdef void prefetch_states(self, int row) noexcept nogil
    cdef void enter(self, int row, int branch, int leaf, double fade, double now) noexcept
    cdef int free_state(self, int row, int branch, double now) noexcept nogil
    cdef void settle(self, int row, int branch) noexcept nogil
    cdef double weight(self, int row, int branch, int state, double time) noexcept nogil
    cdef double presence(self, int row, int branch, double time) noexcept nogil
    cdef double foot_ik(self, int row, double time) noexcept nogil
    cdef bint shows(self, int row, int clock, double now) noexcept nogil
