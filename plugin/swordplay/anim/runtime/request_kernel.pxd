cimport cython

from swordplay.anim.runtime.state_machine_kernel cimport StateMachine


@cython.final
cdef class Goal:
    cdef readonly int number, branch
    cdef bint direct
    cdef dict routes


@cython.final
cdef class Requests:
    cdef StateMachine machine
    cdef dict waiting, goals
    cdef object graph, router

    cpdef tuple goals_of(self, object name)
    cdef int head_for(self, int row, Goal goal) except -1
