cimport cython
from libc.math cimport M_PI as pi

from swordplay.anim.runtime.clock_kernel cimport Clocks
from swordplay.anim.runtime.parameter_kernel cimport Dials
from swordplay.anim.runtime.crossfade_kernel cimport Fader
from swordplay.anim.runtime.state_machine_kernel cimport Machine
from swordplay.anim.runtime.playback_kernel cimport Playback
from swordplay.anim.pose.pose_kernel cimport Poser, part
from swordplay.anim.compile.tables cimport *
from swordplay.core.arrays cimport Bytes, Floats3, Ints


@cython.final
cdef class PosePlanner:
    cdef Dials dials
    cdef Clocks clocks
    cdef Playback playback
    cdef Fader fader
    cdef Node[::1] nodes
    cdef Inlet[::1] inlets
    cdef Leaf[::1] leaves
    cdef Span[::1] chains
    cdef Step[:, ::1] recipes
    cdef Ints lengths
    cdef int row, panel, length
    cdef double time

    cpdef int write(self, int row, double time) noexcept
    cdef void main_branch(self) noexcept nogil
    cdef void side_branch(self, int layer) noexcept nogil
    cdef double showing(self, int layer, int voice) noexcept nogil
    cdef int node_of(self, int voice) noexcept nogil
    cdef void block(self, int index, int voice, int pose) noexcept nogil
    cdef void clock(self, int clock, int pose) noexcept nogil
    cdef void blend(self, int index, int voice, int pose) noexcept nogil
    cdef void overlay(self, int index, int voice, int pose, double amount, int since) noexcept nogil
    cdef void add(self, int index, int voice, int pose, double amount) noexcept nogil
    cdef double gather(self, int pose, double weight, double total) noexcept nogil
    cdef double dial(self, int dial) noexcept nogil
    cdef void step(self, int code, int pose, int other, int mask, double amount) noexcept nogil


@cython.final
cdef class PoseEvaluator:
    cdef PosePlanner writer
    cdef Poser poser
    cdef Floats3 masks
    cdef Span[::1] chains
    cdef Joint[::1] joints
    cdef Floats3 axes
    cdef Ints slots
    cdef Floats3 matrices

    cpdef void cook(self, int row, bint everything) noexcept
    cdef void turn_joints(self, Step step) noexcept nogil
