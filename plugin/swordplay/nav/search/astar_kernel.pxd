cimport cython
from libc.math cimport fabs, sqrt

from swordplay.core.arrays cimport Doubles, Doubles2, Ints, Ints2
from swordplay.nav.search.dead_end_kernel cimport COUNT_BEYOND, FIRST_BEYOND, WRAP, DeadEnds
from swordplay.nav.mesh.stitch_kernel cimport END_X, END_Y, NEIGHBOUR, TWIN, X, Y
from swordplay.nav.mesh.surface_kernel cimport Surface
from swordplay.nav.search.heap_kernel cimport Heap
from swordplay.nav.search.landmark_kernel cimport Landmarks

cdef enum:
    ALONG_X = 2, ALONG_Y, WIDTH, AT_X, AT_Y, SPENT, ESTIMATE, NODE_COLUMNS
cdef enum:
    VISIT, PARENT, EXIT
cdef enum:
    NODE, ENTERS, AREA, CROSSING, FIRST_GOAL, GOAL_COUNT, START_VERTEX, END_VERTEX, EXIT_COLUMNS
cdef enum:
    LINK_COST = 6
cdef enum:
    FROM_POLYGON, TO_POLYGON
cdef enum:
    MOST_SORTED = 64


@cython.final
cdef class AStar:
    cdef Surface surface
    cdef Doubles2 links
    cdef Ints first_exit
    cdef Ints2 exits
    cdef Ints numbers
    cdef Doubles2 nodes
    cdef Ints2 marks
    cdef Landmarks landmarks
    cdef Ints sorted_nodes
    cdef Doubles sorted_estimates
    cdef Heap heap
    cdef Doubles costs
    cdef Ints route
    cdef int sorted_room, sorted_count, visit, start, goal, goal_number, work
    cdef double goal_x, goal_y, goal_z, weight
    cdef bint guided

    cdef void aim(self, double x, double y, double z) noexcept nogil
    cdef int run(self, int polygon, double x, double y, int goal_polygon) noexcept nogil
    cdef inline void expand(self, int node, int polygon, double cost) noexcept nogil
    cdef inline double by_landmark(self, int way, double share, double width) noexcept nogil
    cdef inline bint offer(self, int node, double estimate, int parent, int way) noexcept nogil
    cdef inline int pop(self) noexcept nogil
    cdef double route_cost(self) noexcept nogil
    cdef int trace(self) noexcept nogil
