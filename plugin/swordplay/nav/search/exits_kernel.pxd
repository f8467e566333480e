cimport cython
from libc.math cimport sqrt

from swordplay.core.arrays cimport Doubles2, Floats2, Ints, Ints2
from swordplay.nav.mesh.stitch_kernel cimport END_X, END_Y, NEIGHBOUR, TWIN, X, Y
from swordplay.nav.mesh.surface_kernel cimport Surface
from swordplay.nav.search.dead_end_kernel cimport COUNT_BEYOND, FIRST_BEYOND, WRAP, DeadEnds
from swordplay.nav.search.region_kernel cimport REGION, SIZE, Regions

cdef extern from *:
    """
    typedef float *__restrict FloatRow;
    typedef int *__restrict IntRow;
    """
    # Promising that rows never overlap is what lets the compiler use vector instructions.
    ctypedef float *FloatRow
    ctypedef int *IntRow

cdef inline FloatRow float_row(Floats2 rows, Py_ssize_t row) noexcept nogil:
    return &rows[row, 0]

cdef inline IntRow int_row(Ints2 rows, Py_ssize_t row) noexcept nogil:
    return &rows[row, 0]

cdef enum:
    LANES = 4
cdef enum:
    START_X = 0, START_Y = 4, ALONG_X = 8, ALONG_Y = 12, WIDTH = 16, SHAPE_COLUMNS = 20
cdef enum:
    NODE = 0, ENTERS = 4, CROSSING = 8, FIRST_GOAL = 12, GOAL_COUNT = 16
    START_VERTEX = 20, END_VERTEX = 24, NEXT_PACK = 28, WAY_COLUMNS = 29
cdef enum:
    LINK_COST = 6
cdef enum:
    FROM_POLYGON, TO_POLYGON


@cython.final
cdef class Exits:
    cdef Surface surface
    cdef Regions regions
    cdef Floats2 shapes
    cdef Ints2 ways
    cdef int pack_count, pack, lane

    cdef void open_lane(self, int node, int enters, int crossing, double x, double y) noexcept
    cdef void add_portals(self, int polygon, DeadEnds dead_ends, Ints vertices) noexcept
    cdef void add_portal(self, int edge, DeadEnds dead_ends, Ints vertices) noexcept
