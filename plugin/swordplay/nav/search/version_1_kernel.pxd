cimport cython
from libc.math cimport fabs, sqrt

from swordplay.core.arrays cimport Doubles, Doubles2, Ints, Ints2
from swordplay.nav.mesh.stitch_kernel cimport END_X, END_Y, NEIGHBOUR, TWIN, X, Y
from swordplay.nav.mesh.surface_kernel cimport Surface
from swordplay.nav.search.dead_end_kernel cimport DeadEnds
from swordplay.nav.search.exits_kernel cimport LINK_COST, TO_POLYGON
from swordplay.nav.search.heap_kernel cimport Heap

cdef enum:
    AT_X, AT_Y, SPENT, ESTIMATE
cdef enum:
    VISIT, PARENT, CROSSING, ENTERS


@cython.final
cdef class Version1Search:
    cdef Surface surface
    cdef Doubles2 links
    cdef Ints2 link_ends
    cdef Ints first_link
    cdef DeadEnds dead_ends
    cdef Doubles costs
    cdef Ints route
    cdef Doubles2 nodes
    cdef Ints2 marks
    cdef Heap heap
    cdef int start, goal, visit, work
    cdef double goal_x, goal_y

    cdef int run(
        self, int polygon, double x, double y, int goal_polygon, double goal_x, double goal_y,
    ) noexcept nogil
    cdef void offer_portal(self, int node, int edge, double cost) noexcept nogil
    cdef void offer_link(self, int node, int link, double cost) noexcept nogil
    cdef void offer(
        self, int node, int parent, int crossing, int enters, double x, double y, double spent,
    ) noexcept nogil
    cdef int trace(self) noexcept nogil
