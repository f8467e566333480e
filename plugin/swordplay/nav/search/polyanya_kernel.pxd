cimport cython
from libc.math cimport INFINITY, fabs, rint, sqrt

from swordplay.core.arrays cimport Doubles, Doubles2, Ints, Ints2
from swordplay.nav.mesh.stitch_kernel cimport END_X, END_Y, X, Y
from swordplay.nav.search.corner_kernel cimport (
    ACROSS, FIRST_SPOKE, IS_CORNER, LAST_SPOKE, LENGTH, NEXT, POLYGON, PREVIOUS, VERTEX, Corners,
)
from swordplay.nav.search.dead_end_kernel cimport COUNT_BEYOND, FIRST_BEYOND, WRAP, DeadEnds
from swordplay.nav.search.heap_kernel cimport Heap
from swordplay.nav.search.landmark_kernel cimport Landmarks
from swordplay.nav.search.exits_kernel cimport FROM_POLYGON, LINK_COST, TO_POLYGON

cdef enum:
    SPENT, ARRIVAL_X, ARRIVAL_Y
cdef enum:
    VISIT, PARENT, TURN
cdef enum:
    RIGHT_X, RIGHT_Y, LEFT_X, LEFT_Y
cdef enum:
    FIRST_EDGE, STOP_EDGE
cdef enum:
    START = -1
    NO_PATH = -2


@cython.final
cdef class Polyanya:
    cdef Corners mesh
    cdef Doubles2 links
    cdef Ints2 link_ends
    cdef Ints first_link
    cdef DeadEnds dead_ends
    cdef Landmarks landmarks
    cdef Doubles2 nodes
    cdef Ints2 marks
    cdef Heap heap
    cdef Doubles2 cones
    cdef Ints2 cone_edges
    cdef int cone_count, visit, root, last, goal_polygon, goal_number
    cdef readonly long long work
    cdef long long most_work
    cdef double x, y, spent, goal_x, goal_y, bound, cells_a_metre

    cdef int shorter(
        self, int polygon, double x, double y, int goal_polygon, double goal_x, double goal_y, double metres,
    ) noexcept nogil
    cdef void begin(self, long long most_work) noexcept nogil
    cdef void move_inside(self, int polygon, double x, double y) noexcept nogil
    cdef void search(self, int polygon, double x, double y) noexcept nogil
    cdef void look_around(self, int polygon) noexcept nogil
    cdef void look_past(self, int vertex) noexcept nogil
    cdef inline void add_cone(
        self, int first, int stop, double right_x, double right_y, double left_x, double left_y,
    ) noexcept nogil
    cdef void follow_cones(self) noexcept nogil
    cdef inline void find_ends(
        self, int polygon, double right_x, double right_y, double left_x, double left_y,
    ) noexcept nogil
    cdef inline void cross(self, int edge, double right_x, double right_y, double left_x, double left_y) noexcept nogil
    cdef inline double straight_through(
        self, int edge, double along_x, double along_y, double low, double high,
    ) noexcept nogil
    cdef inline void see(self, int edge, double x, double y) noexcept nogil
    cdef inline bint improve(self, int node, double spent) noexcept nogil
    cdef inline double best_spent(self, int edge) noexcept nogil
    cdef inline double remaining(self, int edge) noexcept nogil
