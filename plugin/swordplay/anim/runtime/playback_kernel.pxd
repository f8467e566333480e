cimport cython
from libc.math cimport INFINITY as inf, floor

from swordplay.anim.runtime.clock_kernel cimport TravelCollector
from swordplay.anim.runtime.parameter_kernel cimport Calculator
from swordplay.anim.compile.tables cimport *
from swordplay.core.arrays cimport Ints

cdef inline double laps_in(double phase) noexcept nogil
cdef inline double limited(double rate) noexcept nogil


@cython.final
cdef class Playback:
    cdef list queued
    cdef Calculator calculator
    cdef TravelCollector travel
    cdef Node[::1] nodes
    cdef NodeInput[::1] inputs
    cdef Player[::1] players
    cdef MarkerPhase[::1] marker_phases
    cdef Leaf[::1] leaves
    cdef Ints watched
    cdef ActiveState[:, ::1] active_states
    cdef PlayerState[:, ::1] player_states

    cdef void queue_event(self, int row, int event_id, double time) noexcept
    cdef void begin(self, int row, int state, double now) noexcept
    cdef void retime(self, int row, int state, double now) noexcept
    cdef inline int state_of(self, int row, int state, int number) noexcept nogil
    cdef void weigh(self, int row, int state, int index, double share, bint sends_markers, double now) noexcept
    cdef void weigh_blend(self, int row, int state, int index, double share, bint sends_markers, double now) noexcept
    cdef void play(self, int row, int state, double start, double stop, bint travels) noexcept
    cdef void send_markers(self, int row, int at, int player, double start, double stop) noexcept
    cdef void move(self, int row, int at, bint loops, double start, double stop) noexcept nogil
    cdef inline double phase(self, int row, int at, double time) noexcept nogil
    cdef double phase_of(self, int row, int state, int number, double time) noexcept nogil
    cdef void jump_to(self, int row, int state, int number, double phase, double now) noexcept nogil
    cdef double clip_time(self, int row, int state, int index, double time) noexcept nogil
    cdef double end_time(self, int row, int state) noexcept nogil
