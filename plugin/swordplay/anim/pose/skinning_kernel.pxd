cimport cython

from swordplay.anim.compile.tables cimport prefetch_ahead
from swordplay.anim.pose.soa_layout cimport Pack, Vectorised, part, span
from swordplay.core.arrays cimport Floats3, Ints

cdef inline float entry(Pack bind, Py_ssize_t row, Pack pose, Py_ssize_t column) noexcept nogil
cdef Vectorised write_bone(Pack columns, Pack bind, Pack pose) noexcept nogil


@cython.final
cdef class PaletteWriter:
    cdef Ints nodes, row_of_slot
    cdef Floats3 binds, palette
    cdef int first_texel

    cdef int row_of(self, int slot) noexcept nogil
    cpdef void write(self, Floats3 poses, int source, int row, int following) noexcept nogil
