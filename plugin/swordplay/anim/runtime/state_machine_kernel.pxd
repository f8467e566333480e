cimport cython
from libc.math cimport INFINITY as inf, fabs

from swordplay.anim.runtime.clock_kernel cimport Clocks, TravelCollector
from swordplay.anim.runtime.parameter_kernel cimport Calculator
from swordplay.anim.runtime.crossfade_kernel cimport Crossfades
from swordplay.anim.runtime.playback_kernel cimport Playback
from swordplay.anim.compile.tables cimport *
from swordplay.core.arrays cimport Ints, Ints2


@cython.final
cdef class StateMachine:
    cdef public double now
    cdef readonly Calculator calculator
    cdef readonly TravelCollector travel
    cdef readonly Clocks clocks
    cdef readonly Playback playback
    cdef readonly Crossfades crossfades
    cdef public object replan
    cdef Branch[::1] branches
    cdef Leaf[::1] leaves
    cdef Edge[::1] edges
    cdef Ints automatic
    cdef Ints slots
    cdef Ints locks
    cdef BranchState[:, ::1] branch_states
    cdef Ints2 routes
    cdef int fired, replanned

    cpdef int leaf(self, int row, int branch) noexcept
    cdef int follow(self, int row, int branch, tuple route) except -1
    cpdef bint is_open(self, int row, int branch, int edge, double now) noexcept
    cdef int run(self, int row, double until) except -1
    cdef void retime(self, int row, double now) noexcept
    cdef int decide(self, int row, int branch, double now) except -1
    cdef int take_step(self, int row, int branch, double now) except -1
    cdef bint fire(self, int row, int branch, double now) noexcept
    cdef double next_moment(self, int row, int branch, double now) noexcept nogil
    cdef bint holds(self, int row, int branch, int edge, double now) noexcept nogil
    cdef bint is_watched(self, int row, int branch) noexcept nogil
    cdef bint is_locked(self, int row, int branch) noexcept nogil
    cdef int set_route(self, int row, int branch, tuple route) except -1
    cdef void start(self, int row, int branch, int edge, bint routed, double now) noexcept
    cdef void end_transition(self, int row, int branch, int how, double now) noexcept
    cdef void report(self, int row, int edge, int what, double now) noexcept
    cdef void update_side_branches(self, int row, int parent, double fade, double now) noexcept
