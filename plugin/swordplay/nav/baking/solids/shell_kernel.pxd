cimport cython
from libc.math cimport INFINITY as inf, sqrt

from swordplay.core.arrays cimport Bytes, Doubles2, Ints, Ints2
from swordplay.nav.baking.solids.weld_kernel cimport Welded

cdef enum:
    LOW_X, LOW_Y, LOW_Z, HIGH_X, HIGH_Y, HIGH_Z, OPEN_UP_TO, AREA, MOMENT, COVERED, PIECE_COLUMNS
    MOST_ENDS = 128
cdef enum:
    SAME_PIECE, LID_AND_WALL, OTHER_PAIR, FOOTING


@cython.final
cdef class Shells:
    cdef readonly Ints piece_of
    cdef readonly object boxes, volumes, covered, open_up_to
    cdef Doubles2 vertices
    cdef Ints corners
    cdef Ints next_side
    cdef Ints loose
    cdef int loose_count
    cdef Doubles2 pieces
    cdef Ints joined
    cdef Ints first_end
    cdef Ints next_end
    cdef Ints ends
    cdef Doubles2 directions

    cdef void join_triangles(self) noexcept nogil
    cdef inline void join(self, Ints forest, int one, int other) noexcept nogil
    cdef inline int root(self, Ints forest, int member) noexcept nogil
    cdef int renumber(self, Ints forest) noexcept nogil
    cdef void measure(self) noexcept nogil
    cdef void pair_loose_ends(self) noexcept nogil
    cdef inline void pair_at(self, int vertex) noexcept nogil
    cdef inline void take_end(self, int end, int row) noexcept nogil
    cdef inline bint pair_by_rank(self, int count, int rank) noexcept nogil
    cdef inline bint cancel(self, int one, int other) noexcept nogil
    cdef inline bint has_rank(self, int side, int other, int rank) noexcept nogil
    cdef inline bint is_lid(self, int side) noexcept nogil
    cdef inline double doubled_area(self, int triangle) noexcept nogil
    cdef inline bint is_level(self, int side) noexcept nogil
    cdef bint is_footing(self, int side) noexcept nogil
    cdef inline double height(self, int side) noexcept nogil
    cdef inline void note_opening(self, int end, int vertex) noexcept nogil
    cdef int merge_pieces(self) noexcept nogil
