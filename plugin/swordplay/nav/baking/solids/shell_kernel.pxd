cimport cython

from swordplay.core.arrays cimport Bytes, Doubles, Doubles2, Ints, Ints2


@cython.final
cdef class Shells:
    cdef Doubles2 vertices
    cdef Ints2 triangles
    cdef readonly Ints welded
    cdef Ints first_side
    cdef Ints sides
    cdef Ints corners
    cdef Ints uses
    cdef Ints mixed_sides
    cdef Ints first_end
    cdef Ints next_end
    cdef Bytes paired
    cdef Ints table
    cdef readonly Bytes irregular
    cdef readonly Ints piece_of
    cdef readonly Doubles2 boxes
    cdef readonly Doubles volumes
    cdef readonly Doubles open_up_to

    cdef void weld(self) noexcept nogil
    cdef inline bint is_at(self, int vertex, long long x, long long y, long long z) noexcept nogil
    cdef void sort_sides(self) noexcept nogil
    cdef inline bint is_collapsed(self, int first) noexcept nogil
    cdef inline int start(self, int side) noexcept nogil
    cdef inline int end(self, int side) noexcept nogil
    cdef inline int higher(self, int side) noexcept nogil
    cdef void join_at(self, int vertex) noexcept nogil
    cdef inline void add_loose_end(self, int end, int vertex) noexcept nogil
    cdef void pair_ends(self, int vertex, bint same_piece) noexcept nogil
    cdef inline bint cancel(self, int end, int other) noexcept nogil
    cdef inline void join(self, int side, int other) noexcept nogil
    cdef inline int root(self, int triangle) noexcept nogil
    cdef int number_pieces(self) noexcept nogil
    cdef void measure_boxes(self) noexcept nogil
    cdef void find_openings(self) noexcept nogil
    cdef void measure_volumes(self) noexcept nogil
