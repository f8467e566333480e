cimport cython
from libc.math cimport sqrt

from swordplay.core.arrays cimport Ints, Ints2
from swordplay.nav.baking.columns cimport *
from swordplay.nav.baking.heightfield.faces_kernel cimport FEW_CELLS, Faces
from swordplay.nav.baking.heightfield.voxel_kernel cimport Voxels
from swordplay.nav.sources.areas cimport DOOR, NO_GROUND, WATER


@cython.final
cdef class Centres:
    cdef double cell, per_cell
    cdef double[3] x, y, z, runs
    cdef double eastward, northward, lowest, highest
    cdef int first_row, end_row, first, end

    cdef inline bint load(self, Faces faces, int triangle) noexcept nogil
    cdef inline double cosine(self) noexcept nogil
    cdef inline void cut(self, Py_ssize_t row) noexcept nogil
    cdef inline int height(self, Py_ssize_t x, Py_ssize_t row) noexcept nogil


@cython.final
cdef class Marks:
    cdef Voxels voxels
    cdef Centres centres
    cdef Ints2 spans
    cdef Ints latest
    cdef Ints2 marks
    cdef int count, waist

    cdef inline bint may_enclose(self, Faces faces, Py_ssize_t index, int bottom) noexcept nogil
    cdef inline bint has_waist_between(self, Py_ssize_t column, int bottom, int top) noexcept nogil
    cdef void mark(self, Faces faces, int triangle, int meaning, int bottom) noexcept nogil
    cdef inline void add_mark(self, Py_ssize_t column, int meaning, int bottom, int top) noexcept nogil
    cdef int area_of(self, int span) noexcept nogil
