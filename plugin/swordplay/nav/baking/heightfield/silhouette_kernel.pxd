cimport cython
from libc.math cimport INFINITY as inf

from swordplay.core.arrays cimport Doubles, Doubles2
from swordplay.nav.baking.columns cimport *
from swordplay.nav.baking.heightfield.faces_kernel cimport BOX_HIGH, BOX_LOW, Clipper, Faces
from swordplay.nav.baking.heightfield.voxel_kernel cimport Voxels


@cython.final
cdef class Silhouette:
    cdef Voxels voxels
    cdef Faces level
    cdef Faces fittings
    cdef Clipper clipper
    cdef Doubles2 directions
    cdef Doubles2 points
    cdef Doubles furthest
    cdef int x, y, low, high, direction

    cdef bint trace(self, int column, int low, int high, int direction) noexcept nogil
    cdef void fill_cell(self) noexcept nogil
    cdef double reach(self) noexcept nogil
    cdef void search(self, Faces faces) noexcept nogil
    cdef inline void add(self, Faces faces, int triangle) noexcept nogil
    cdef inline void extend(self, double x, double y) noexcept nogil
