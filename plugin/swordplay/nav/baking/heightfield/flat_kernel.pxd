cimport cython
from libc.math cimport INFINITY as inf, fabs

from swordplay.nav.baking.columns cimport *
from swordplay.nav.baking.heightfield.faces_kernel cimport Clipper, Faces
from swordplay.nav.sources.areas cimport BLOCKED


@cython.final
cdef class FlatGround:
    cdef readonly double z
    cdef readonly int area
    cdef Faces faces
    cdef Clipper clipper
    cdef double half, height, x, y
    cdef double covered, east_moment, north_moment
    cdef double low, high, upward, centre_x, centre_y

    cdef bint find_ground(self) noexcept nogil
    cdef bint is_harmless(self, int triangle) noexcept nogil
    cdef bint take(self, int triangle) noexcept nogil
