cimport cython
from libc.math cimport fabs, sqrt

from swordplay.core.arrays cimport Bytes, Doubles, Doubles2, Ints, Ints2
from swordplay.nav.mesh.stitch_kernel cimport END_X, END_Y, NEIGHBOUR, OWNER, TWIN, X, Y, Z
from swordplay.nav.mesh.surface_kernel cimport Surface

cdef enum:
    PORTAL, SIDE, FOUND_AT
cdef enum:
    RIGHT = 0, LEFT = 3


@cython.final
cdef class Funnel:
    cdef Surface surface
    cdef Doubles costs
    cdef Bytes at_wall
    cdef Ints corridor
    cdef Ints draft
    cdef Ints detour
    cdef Ints2 corners
    cdef Doubles2 points
    cdef int size, draft_size, corner_count, point_count

    cdef void mark_walls(self) noexcept nogil
    cdef void add_point(self, double x, double y, double z) noexcept nogil
    cdef void add_corner(self, int edge) noexcept nogil
    cdef double length(self, double height_share) noexcept nogil
    cdef void add_portal(self, int edge) noexcept nogil
    cdef void finish_leg(self, double x, double y, double z) noexcept nogil
    cdef void pull(self, double goal_x, double goal_y) noexcept nogil
    cdef inline bint touches(self, int portal, double x, double y) noexcept nogil
    cdef bint reroute(self) noexcept nogil
    cdef bint shares_corner(self, int portal, int other, int side) noexcept nogil
    cdef int other_way_round(self, int first, int last, int side) noexcept nogil
    cdef void add_to_draft(self, int edge) noexcept nogil
    cdef void keep_corners_before(self, int portal) noexcept nogil
