cimport cython
from libc.math cimport atan2, cos, fabs, sin, sqrt

from swordplay.core.arrays cimport Bytes, Bytes2, Doubles, Doubles2, Ints
from swordplay.core.grid_kernel cimport ANY_TEAM, Grid, team_bit
from swordplay.nav.query.sight_kernel cimport Rays


@cython.final
cdef class Senses:
    cdef Doubles2 position, velocity
    cdef Doubles heading
    cdef Doubles radius
    cdef Doubles height
    cdef Ints team
    cdef Bytes alive, invisible
    cdef Bytes2 hostile
    cdef Ints attackers
    cdef Doubles earshot
    cdef public double eye_height
    cdef Ints found

    cdef double distance(self, int slot, int other) noexcept nogil
    cpdef double gap(self, int slot, int other) noexcept
    cpdef double off_target(self, int slot, int other) noexcept
    cpdef bint is_enemy(self, int slot, int other) noexcept
    cdef bint in_view(self, int slot, int other, double fov) noexcept nogil
    cpdef bint line_is_clear(self, Rays rays, int slot, int other) noexcept
    cpdef bint sees(self, Rays rays, int slot, int other, double sight, double fov) noexcept
    cpdef int best_enemy(self, Grid grid, Rays rays, int slot, double sight, double fov, int target, shunned)
    cpdef double direction(self, int slot, int other) noexcept
    cpdef double off_heading(self, int slot, double heading) noexcept
    cdef int enemy_teams(self, int slot) noexcept
