from swordplay.core.clock_kernel cimport Alarm


cdef class Playhead(Alarm):
    cdef public object section, host, owner, combat, listener, clip
    cdef public int next_key
    cdef public double rate, reached, since, heading_for, until

    cdef double present_time(self) noexcept
    cdef int first_key(self, section, double start) except -1
    cdef void run(self, double start, double until)
    cdef void ring(self)
    cdef void wait(self)
    cdef void show(self, double time, double until)
