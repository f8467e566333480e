cimport cython
from libc.math cimport INFINITY as inf, sqrt

from swordplay.core.arrays cimport Doubles2
from swordplay.nav.mesh.surface_kernel cimport Surface
from swordplay.nav.query.sight_kernel cimport Rays


@cython.final
cdef class Ledges:
    cdef Surface surface
    cdef Rays rays
    cdef double radius, height, cell, climb, drop, jump, foot
    cdef double x, y, z, east, north
    cdef list found

    cdef void follow(self)
    cdef void land_clear_of(self, double ledge, double along, double most) noexcept
    cdef bint lands(self, double along, double ground) noexcept
    cdef void note(self, bint crosses_gap)
    cdef double ground_at(self, double along) noexcept
    cdef double edge(self, double start, double end, double lowest) noexcept
    cdef bint has_ground(self, double start, double length, double lowest) noexcept
    cdef double free_length(self, double z, double aside, double length) noexcept
