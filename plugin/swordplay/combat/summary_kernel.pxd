cimport cython

from swordplay.core.state_kernel cimport KernelState


@cython.final
cdef class Summary(KernelState):
    cdef public object moveset, ability
    cdef public double ready_since
    cdef public bint hindered, at_rest, sheathed, attacking
