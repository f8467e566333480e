cimport cython

from swordplay.anim.runtime.parameter_kernel cimport Calculator
from swordplay.core.arrays cimport Bytes, Doubles, Ints


@cython.final
cdef class PoseSelection:
    cdef Calculator calculator, earlier
    cdef Ints posed_values, posed_eases
    cdef Ints slots, rows
    cdef Bytes details
    cdef Doubles times, to_come
    cdef readonly int count, most_detail

    cdef void add(self, int row, int detail, double time) noexcept nogil
    cdef void rewind(self) noexcept nogil
