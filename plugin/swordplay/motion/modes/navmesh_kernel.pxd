cimport cython
from libc.math cimport fabs, sqrt

from swordplay.motion.collider_kernel cimport Collider
from swordplay.motion.walker cimport AIR, NAVMESH, WATER, Walker

cdef bint place(Walker walker, Collider collider, double x, double y, double z, double reach) noexcept nogil
cdef void slide(Walker walker, Collider collider, double east, double north) noexcept nogil
cdef bint glide(Walker walker, Collider collider, double east, double north) noexcept nogil
cdef void fly(Walker walker, Collider collider, double dt) noexcept nogil
cdef double float_level(Walker walker, double water) noexcept nogil
cdef void settle(Walker walker, Collider collider, double dt) noexcept nogil
