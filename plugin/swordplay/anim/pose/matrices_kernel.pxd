cimport cython

from swordplay.anim.compile.tables cimport prefetch_ahead
from swordplay.anim.pose.soa_layout cimport *
from swordplay.core.arrays cimport Floats2, Floats3, Ints2

cdef Vectorised to_matrices(Pack local, Pack pose) noexcept nogil
cdef float transformed(Pack local, Py_ssize_t at, Pack parent, Py_ssize_t column) noexcept nogil
cdef Vectorised attach(Pack matrix, Pack local, Py_ssize_t lane, Pack parent) noexcept nogil


@cython.final
cdef class MatrixBuilder:
    cdef Ints2 hierarchy
    cdef Floats3 fit, locals
    cdef int essential_count

    cdef void set_pack(self, int pack, Pack pose) noexcept nogil
    cdef void build(self, Floats3 matrices, int row, int following, bint every_node) noexcept nogil
