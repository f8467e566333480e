cimport cython

from swordplay.core.arrays cimport Doubles, Ints, Longs
from swordplay.core.state_kernel cimport KernelState


cdef class Clock


cdef class Alarm(KernelState):
    cdef public Clock clock
    cdef public int index

    cdef void set(self, double time)
    cpdef void cancel(self)
    cdef void ring(self)


cdef class DelayedCall(Alarm):
    cdef public object action
    cdef public tuple arguments

    cdef void ring(self)


@cython.final
cdef class AlarmHeap:
    cdef Doubles times
    cdef Longs numbers
    cdef Ints indices

    cdef int push(self, int count, double time, long long number) noexcept
    cdef int pop(self, int count) noexcept
    cdef bint is_before(self, int one, int other) noexcept
    cdef void move(self, int source, int place) noexcept


@cython.final
cdef class Clock(KernelState):
    cdef public double now
    cdef public long long alarms_set
    cdef public int count
    cdef public list alarms
    cdef public tuple columns
    cdef AlarmHeap heap

    cdef int add(self, Alarm alarm, double time) except -1
    cdef void grow(self, int capacity)
