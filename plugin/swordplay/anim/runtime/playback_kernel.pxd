cimport cython
from libc.math cimport INFINITY as inf, floor

from swordplay.anim.runtime.clock_kernel cimport Travel
from swordplay.anim.runtime.parameter_kernel cimport Dials
from swordplay.anim.compile.tables cimport *


@cython.final
cdef class Playback:
    cdef readonly list notes
    cdef int noted
    cdef Dials dials
    cdef Travel travel
    cdef Node[::1] nodes
    cdef Inlet[::1] inlets
    cdef Player[::1] players
    cdef Cue[::1] cues
    cdef Leaf[::1] leaves
    cdef Voice[:, ::1] voices
    cdef Cell[:, ::1] cells

    cdef void note(self, int row, int notice, double time) noexcept
    cdef void begin(self, int row, int voice, double now) noexcept
    cdef void retime(self, int row, int voice, double now) noexcept
    cdef void listen(self, int row, int cells, int index, double share, bint audible, double now) noexcept
    cdef void listen_to_blend(self, int row, int cells, int index, double share, bint audible, double now) noexcept
    cdef void play(self, int row, int voice, double start, double stop, bint travels) noexcept
    cdef void send_cues(self, int row, int at, int player, double start, double stop) noexcept
    cdef void move(self, int row, int at, bint loops, double start, double stop) noexcept nogil
    cdef double phase(self, int row, int at, double time) noexcept nogil
    cdef double clip_time(self, int row, int voice, int index, double time) noexcept nogil
    cdef double end_time(self, int row, int voice) noexcept nogil
