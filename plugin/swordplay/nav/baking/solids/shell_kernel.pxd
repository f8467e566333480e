cimport cython
from libc.math cimport INFINITY as inf

from swordplay.core.arrays cimport Bytes, Doubles2, Ints
from swordplay.nav.baking.solids.piece_kernel cimport Forest, Pieces

cdef enum:
    LOW_X, LOW_Y, LOW_Z, HIGH_X, HIGH_Y, HIGH_Z, OPEN_UP_TO, AREA, MOMENT, COVERED, PIECE_COLUMNS
cdef enum:
    SAME_PIECE, LID_AND_WALL, OTHER_PAIR, STACKED, FOOTING
cdef enum:
    LEAVING, ARRIVING
    IS_LEVEL = 1
    IS_LID = 2
    IS_FOOTING = 4
    SQUARED_LENGTH = 3
    MOST_ENDS = 64
    MOST_PAIRS = 4096


@cython.final
cdef class Shells:
    cdef readonly Ints piece_of
    cdef readonly object boxes, volumes, covered, open_up_to
    cdef Doubles2 vertices
    cdef Ints corners
    cdef Ints next_side
    cdef Ints loose
    cdef Doubles2 pieces
    cdef Forest joined
    cdef Bytes traits
    cdef Ints first_end
    cdef Ints next_end
    cdef int[2] counts
    cdef int[2][MOST_ENDS] ends
    cdef double[2][MOST_ENDS][4] directions
    cdef Ints pairs
    cdef int[5] pair_counts

    cdef void measure(self) noexcept nogil
    cdef void pair_loose_ends(self) noexcept nogil
    cdef inline int traits_of(self, int side) noexcept nogil
    cdef inline void pair_at(self, int vertex) noexcept nogil
    cdef inline void take_ends(self, int vertex) noexcept nogil
    cdef inline void list_pairs(self) noexcept nogil
    cdef inline void add_pair(self, int leaving, int arriving) noexcept nogil
    cdef inline void cancel_pairs(self) noexcept nogil
    cdef inline int rank(self, int one, int other) noexcept nogil
    cdef inline void cancel(self, int leaving, int arriving, int rank) noexcept nogil
    cdef inline int piece_at(self, int row) noexcept nogil
    cdef inline double doubled_area(self, int triangle) noexcept nogil
    cdef inline bint is_level(self, int side) noexcept nogil
    cdef bint is_footing(self, int side) noexcept nogil
    cdef inline double height(self, int side) noexcept nogil
    cdef inline void note_opening(self, int row, int vertex) noexcept nogil
    cdef int merge_pieces(self) noexcept nogil
