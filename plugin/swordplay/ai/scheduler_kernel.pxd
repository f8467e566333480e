cimport cython

from swordplay.ai.agent_kernel cimport Agent
from swordplay.ai.reaction_kernel cimport react
from swordplay.core.state_kernel cimport KernelState


@cython.final
cdef class Scheduler(KernelState):
    cdef public object _rng, _started
    cdef public double _now
    cdef readonly object manager
    cdef readonly dict _tasks
    cdef object _clock, _error, __weakref__
    cdef long long _next_tidying
    cdef bint _announced
