cimport cython
from libc.math cimport fabs, sqrt

from swordplay.core.arrays cimport Doubles
from swordplay.motion.modes.capsule_kernel cimport Capsule
from swordplay.motion.walker cimport Walker
from swordplay.nav.mesh.surface_kernel cimport AreaMask, Surface
from swordplay.nav.query.sight_kernel cimport Rays


@cython.final
cdef class Collider:
    cdef readonly Surface surface
    cdef readonly Rays rays
    cdef Capsule capsule
    cdef readonly AreaMask barred, slow
    cdef Doubles area_paces
    cdef double bottom, climb, margin
    cdef bint by_air
    cdef public bint version_1

    cpdef double step_height(self, double radius) noexcept nogil
    cdef double top_speed(self, Walker walker) noexcept nogil
    cdef double clearance(self, Walker walker, double x, double y, AreaMask barred) noexcept nogil
    cdef bint sees(self, Walker walker, double x, double y, double z, AreaMask barred) noexcept nogil
    cdef bint can_fly(self, double radius, double height, double x, double y, double z, double to_x, double to_y, double to_z) noexcept nogil
