cimport cython
from libc.math cimport sqrt

from swordplay.core.arrays cimport Doubles, Doubles2, Ints, Ints2
from swordplay.nav.mesh.stitch_kernel cimport END_X, END_Y, END_Z, NEIGHBOUR, X, Y, Z
from swordplay.nav.mesh.surface_kernel cimport AreaMask, Surface
from swordplay.nav.search.corner_kernel cimport FIRST_SPOKE, Corners
from swordplay.nav.search.dead_end_kernel cimport DeadEnds
from swordplay.nav.search.funnel_kernel cimport Funnel
from swordplay.nav.search.islands_kernel cimport Islands
from swordplay.nav.search.landmark_kernel cimport Landmarks
from swordplay.nav.query.path_kernel cimport Path, checked_point
from swordplay.nav.search.polyanya_kernel cimport NO_PATH, PARENT, START, Polyanya
from swordplay.nav.search.astar_kernel cimport MOST_ENTRIES, AStar
from swordplay.nav.search.exits_kernel cimport LINK_COST
from swordplay.nav.search.region_kernel cimport Regions
from swordplay.nav.search.version_1_kernel cimport Version1Search

cdef enum:
    BLOCK_ROWS = 1024


@cython.final
cdef class Planner:
    cdef Surface surface
    cdef DeadEnds dead_ends
    cdef Landmarks landmarks
    cdef AStar astar
    cdef Version1Search version_1
    cdef Doubles2 links
    cdef Doubles per_metre
    cdef Ints route
    cdef double start_x, start_y, start_z, end_x, end_y, end_z
    cdef int first, last
    cdef Funnel funnel
    cdef Ints2 link_ends
    cdef list kinds
    cdef list areas
    cdef dict known_islands
    cdef dict known_searches
    cdef dict known_astars
    cdef readonly Islands islands
    cdef Polyanya polyanya
    cdef object costs
    cdef object block
    cdef Doubles2 rows
    cdef Ints chain
    cdef int rows_used
    cdef double reach, rise, link_extra, polyanya_cost
    cdef bint equal_costs, reversible, backwards

    cpdef void use(self, object costs)
    cdef Path plan(
        self, double x, double y, double z, double goal_x, double goal_y, double goal_z,
        double max_range, double margin, bint complete, bint exact,
    )
    cdef Path fail(self, Path path, str reason)
    cdef void find_way(self, Path path, bint exact)
    cdef void turn_round(self) noexcept
    cdef void check(self, Path path, int steps, double least, bint exact)
    cdef double near_enough(self, double least) noexcept
    cdef bint shorten(self, Path path, Polyanya polyanya, double metres)
    cdef void take_route(self, Path path, int steps)
    cdef void add_link(self, Path path, int link)
    cdef double dearest_on_route(self, int steps) noexcept
    cdef Polyanya polyanya_within(self, double cost)
    cdef void take_corners(self, Path path, Polyanya polyanya, int node)
    cdef double price(self, Path path)
    cdef void keep_points(self, Path path)
