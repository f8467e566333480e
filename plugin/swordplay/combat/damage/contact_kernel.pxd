cimport cython
from libc.math cimport cos, hypot, sin, sqrt

from swordplay.core.arrays cimport Doubles, Doubles2, Ints
from swordplay.core.grid_kernel cimport Grid
from swordplay.nav.query.sight_kernel cimport Rays


@cython.final
cdef class Contacts:
    cdef Doubles2 position
    cdef Doubles heading
    cdef Doubles radius
    cdef Doubles height
    cdef Ints team
    cdef Ints nearby
    cdef double x, y, z, to_x, to_y, to_z

    cdef void place_end(self, int wielder, end, double pitch)
    cdef bint tip_is_in_wall(self, Rays rays, int wielder, double pitch) noexcept nogil
    cdef void aim_at_arc(self, Doubles2 flights, int row, double time) noexcept nogil
    cdef void stop_at(self, Doubles2 flights, int row, double share, double until) noexcept nogil
    cdef int gather(self, Grid grid, double margin) noexcept nogil
    cdef double entry(self, int slot, double margin) noexcept nogil
    cdef double ground_entry(self) noexcept nogil
