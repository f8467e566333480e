cimport cython

from swordplay.anim.runtime.clock_kernel cimport Clocks
from swordplay.anim.runtime.playback_kernel cimport Playback
from swordplay.anim.compile.tables cimport *


@cython.final
cdef class Fader:
    cdef Playback playback
    cdef Clocks clocks
    cdef Layer[::1] layers
    cdef Leaf[::1] leaves
    cdef Branch[:, ::1] branches
    cdef Voice[:, ::1] voices

    cdef void enter(self, int row, int layer, int leaf, double fade, double now) noexcept
    cdef int free_voice(self, int row, int layer, double now) noexcept nogil
    cdef void settle(self, int row, int layer) noexcept nogil
    cdef double weight(self, int row, int layer, int voice, double time) noexcept nogil
    cdef double presence(self, int row, int layer, double time) noexcept nogil
    cdef bint shows(self, int row, int clock, double now) noexcept nogil
