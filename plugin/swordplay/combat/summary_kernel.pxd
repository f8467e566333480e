cimport cython

from swordplay.core.state_kernel cimport KernelState


@cython.final
cdef class Summary(KernelState):
    cdef public object moveset, ability
    cdef public double ready_since, reach, stand_off, overhang, parry_window
    cdef public bint hindered, at_rest, sheathed, attacking, has_shield, has_cost, has_combo, is_biped
