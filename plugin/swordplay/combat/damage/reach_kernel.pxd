cimport cython
from libc.math cimport asin, atan2, fabs, remainder, sin

from swordplay.core.arrays cimport Bytes, Doubles, Doubles2
from swordplay.nav.query.sight_kernel cimport Rays


@cython.final
cdef class Reach:
    cdef Doubles2 position
    cdef Doubles heading, pitch, radius, height
    cdef Bytes medium

    cdef object fault_of_aim(self, int slot, int other, double eye_height, double tolerance)
    cpdef double needed(self, int slot, int other)
    cpdef double bearing(self, int slot, int other)
    cdef double across(self, int slot, int other)
