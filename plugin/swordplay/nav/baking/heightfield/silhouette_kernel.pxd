cimport cython
from libc.math cimport INFINITY as inf

from swordplay.nav.baking.columns cimport *
from swordplay.nav.baking.heightfield.faces_kernel cimport Clipper, Faces
from swordplay.nav.baking.heightfield.voxel_kernel cimport Voxels


@cython.final
cdef class Silhouette:
    cdef Voxels voxels
    cdef Faces level
    cdef Faces fittings
    cdef Clipper clipper
    cdef double[10][2] directions
    cdef double[4][2] points
    cdef double[4] furthest
    cdef int x, y, low, high, direction

    cdef bint trace(self, int column, int low, int high, int direction) noexcept nogil
    cdef void fill_cell(self) noexcept nogil
    cdef double reach(self) noexcept nogil
    cdef void search(self, Faces faces) noexcept nogil
    cdef inline void add(self, Faces faces, int triangle) noexcept nogil
    cdef inline void extend(self, double x, double y) noexcept nogil
