cimport cython
from libc.math cimport INFINITY, fabs, sqrt

from swordplay.core.arrays cimport Bytes, Doubles, Doubles2, Ints, Ints2, Longs
from swordplay.nav.mesh.stitch_kernel cimport (
    EAST, END_X, END_Y, HIGH, LOW, NEIGHBOUR, NORTH, OWNER, SOUTH, TWIN, WEST, Ground, X, Y,
)

ctypedef unsigned long long AreaMask


@cython.final
cdef class Surface:
    cdef readonly Ground ground
    cdef readonly Ints first_edge
    cdef readonly Doubles2 edges
    cdef readonly Ints2 joins
    cdef readonly Bytes areas
    cdef readonly Doubles water
    cdef readonly Doubles2 boxes
    cdef readonly int count
    cdef double climb

    cdef double west, south, spacing
    cdef int columns, rows
    cdef Ints first_entry
    cdef Ints entries

    cdef Doubles window
    cdef Longs seen
    cdef long long visit
    cdef double best, near_x, near_y

    cdef readonly double x, y, z
    cdef readonly int polygon, wall

    cpdef int locate(self, double x, double y, double z, double reach, double rise, AreaMask barred) noexcept nogil
    cpdef double height(self, int polygon, double x, double y) noexcept nogil
    cpdef double raycast(self, int polygon, double x, double y, double to_x, double to_y, AreaMask barred) noexcept nogil
    cpdef int slide(self, int polygon, double x, double y, double to_x, double to_y, AreaMask barred) noexcept nogil

    cdef bint allows(self, int polygon, AreaMask barred) noexcept nogil
    cdef bint contains(self, int polygon, double x, double y) noexcept nogil
    cdef int after(self, int edge) noexcept nogil
    cdef int before(self, int edge) noexcept nogil
    cdef double inside(self, int edge, double x, double y) noexcept nogil
    cdef double gap(self, int edge, double x, double y) noexcept nogil
    cdef int column(self, double x) noexcept nogil
    cdef int row(self, double y) noexcept nogil
    cpdef bint stand(self, double x, double y, double z, double rise, AreaMask barred) noexcept nogil
    cdef void scan(self, double x, double y, double z, AreaMask barred, Ints islands, int island) noexcept nogil
    cdef void consider(self, int polygon, double x, double y, double z) noexcept nogil
    cdef int way_out(self, int polygon, double x, double y, double to_x, double to_y) noexcept nogil
    cdef int round_corner(self, int edge, double to_x, double to_y, AreaMask barred) noexcept nogil
