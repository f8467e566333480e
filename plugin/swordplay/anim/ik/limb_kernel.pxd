cimport cython
from libc.math cimport sqrt

from swordplay.anim.ik.block cimport *
from swordplay.anim.ik.vectors cimport arc, dot, minus, norm, plus
from swordplay.anim.pose.soa_layout cimport Pack, Vectorised, part
from swordplay.core.arrays cimport Floats3, Ints, Ints2

cdef enum:
    JOINT, FIRST, DRAWN_END, LAST_END

cdef Vectorised measure(ChainRef limb, Py_ssize_t count) noexcept nogil
cdef Vectorised reach(ChainRef limb, Vector bend, Py_ssize_t count) noexcept nogil
cdef Vectorised to_motions(Pack motions, ChainRef chain, Py_ssize_t link, Py_ssize_t count) noexcept nogil
cdef void set_row(Pack motions, Py_ssize_t row, Py_ssize_t lane, Vector vector) noexcept nogil
cdef Vectorised by_lane(Pack matrices, Pack entries) noexcept nogil
cdef void transform(Pack matrix, Pack motion) noexcept nogil


@cython.final
cdef class Limbs:
    cdef Ints2 groups
    cdef Ints members, rows
    cdef Floats3 matrices, entries, motions, flat_motions
    cdef int count, last_column

    cdef void add(self, int row, bint every_node) noexcept nogil
    cdef Vector position(self, Py_ssize_t lane, int node) noexcept nogil
    cdef void read_direction(self, Components vectors, int node, Vector local) noexcept nogil
    cdef void read(self, Components vectors, int node) noexcept nogil
    cdef void read_chain(self, ChainRef chain, int group, int links) noexcept nogil
    cdef void raise_body(self, Py_ssize_t lane, double height) noexcept nogil
    cdef void fasten(self, Py_ssize_t lane, int node, Pack local, int parent) noexcept nogil
    cdef Vectorised move_chain(self, ChainRef chain, int group, int links) noexcept nogil
