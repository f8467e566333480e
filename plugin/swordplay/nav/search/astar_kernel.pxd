cimport cython
from libc.math cimport INFINITY

from swordplay.core.arrays cimport Doubles, Doubles2, Floats2, Ints, Ints2, Longs
from swordplay.nav.mesh.stitch_kernel cimport END_X, END_Y, NEIGHBOUR, OWNER, TWIN
from swordplay.nav.mesh.surface_kernel cimport Surface
from swordplay.nav.search.dead_end_kernel cimport WRAP, DeadEnds
from swordplay.nav.search.exits_kernel cimport *
from swordplay.nav.search.heap_kernel cimport Heap
from swordplay.nav.search.landmark_kernel cimport Landmarks
from swordplay.nav.search.region_kernel cimport PLACE, REGION, Regions

cdef extern from "<math.h>" nogil:
    float fabs "fabsf"(float)
    float sqrt "sqrtf"(float)

cdef enum:
    OFFSET = 0, STEP = 4, ESTIMATE = 8, PRICE_COLUMNS = 12
cdef enum:
    PACK, PARENT, WAY_IN, OFFER_COLUMNS
cdef enum:
    START = -1
    MOST_ENTRIES = 4
    MOST_SORTED = 32

cdef inline float least_of(FloatRow prices) noexcept nogil
cdef inline Py_ssize_t best_lane(FloatRow prices) noexcept nogil


@cython.final
cdef class AStar:
    cdef Surface surface
    cdef Doubles2 links
    cdef Ints2 link_ends
    cdef Regions regions
    cdef Exits exits
    cdef Landmarks landmarks
    cdef Ints numbers
    cdef Doubles costs
    cdef Ints route
    cdef Floats2 prices
    cdef Ints2 offers
    cdef Doubles spent_before
    cdef Ints open_offers
    cdef Doubles open_estimates
    cdef Heap overflow
    cdef Longs closed
    cdef Longs entries
    cdef long long visit
    cdef Py_ssize_t offer_count, open_count
    cdef int goal_number, work, region, node, parent, way_in
    cdef float x, y, goal_x, goal_y, weight
    cdef double spent, route_cost

    cdef int run(
        self, int polygon, double x, double y, int goal_polygon, double goal_x, double goal_y,
    ) noexcept nogil
    cdef inline void expand(self, float cost) noexcept nogil
    cdef void price(self, FloatRow prices, FloatRow shapes, IntRow ways, float cost) noexcept nogil
    cdef inline void queue(self, Py_ssize_t offer) noexcept nogil
    cdef inline Py_ssize_t pop(self) noexcept nogil
    cdef inline bint advance(self) noexcept nogil
    cdef inline void cross(self, Py_ssize_t offer, Py_ssize_t pack, Py_ssize_t lane) noexcept nogil
    cdef int trace(self, int first, int offer, int way_in, int last) noexcept nogil
    cdef inline int trace_within(self, int first, int last, int count) noexcept nogil
