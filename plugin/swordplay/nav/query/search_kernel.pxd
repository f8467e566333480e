cimport cython
from libc.math cimport fabs, sqrt

from swordplay.core.arrays cimport Doubles, Doubles2, Ints, Ints2
from swordplay.nav.query.dead_end_kernel cimport COUNT_BEYOND, FIRST_BEYOND, WRAP, DeadEnds
from swordplay.nav.mesh.stitch_kernel cimport END_X, END_Y, NEIGHBOUR, TWIN, X, Y
from swordplay.nav.mesh.surface_kernel cimport Surface

cdef enum:
    ALONG_X = 2, ALONG_Y, AT_X, AT_Y, SPENT, NODE_COLUMNS
cdef enum:
    VISIT, PLACE, PARENT, EXIT
cdef enum:
    NODE, ENTERS, AREA, CROSSING, FIRST_GOAL, GOAL_COUNT, EXIT_COLUMNS
cdef enum:
    LINK_COST = 6
cdef enum:
    FROM_POLYGON, TO_POLYGON
cdef enum:
    CLOSED = -1


@cython.final
cdef class Search:
    cdef Surface surface
    cdef Doubles2 links
    cdef Ints first_exit
    cdef Ints2 exits
    cdef Ints numbers
    cdef Doubles2 nodes
    cdef Ints2 marks
    cdef Ints heap
    cdef Doubles estimates
    cdef Doubles costs
    cdef Ints route
    cdef int heap_size, visit, start, goal, goal_number, work
    cdef double goal_x, goal_y, goal_z

    cdef void aim(self, double x, double y, double z) noexcept nogil
    cdef int run(self, int polygon, double x, double y, int goal_polygon) noexcept nogil
    cdef void expand(self, int node, int polygon, double cost) noexcept nogil
    cdef bint offer(self, int node, double estimate, int parent, int way) noexcept nogil
    cdef int pop(self) noexcept nogil
    cdef int trace(self) noexcept nogil
