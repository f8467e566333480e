cimport cython
from libc.math cimport sqrt

from swordplay.core.arrays cimport Floats, Floats2, Floats3, Ints


@cython.final
cdef class PaletteWriter:
    cdef Ints nodes
    cdef Floats2 binds
    cdef Floats2 spheres
    cdef Floats3 poses
    cdef Floats3 palette
    cdef float middle

    cdef void multiply(self, int source, int row, int bone) noexcept nogil
    cdef float reach(self, int row, int bone, float known) noexcept nogil
