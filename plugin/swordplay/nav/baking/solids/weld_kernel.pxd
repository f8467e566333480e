cimport cython

from swordplay.core.arrays cimport Doubles2, Ints, Ints2


@cython.final
cdef class Welded:
    cdef Ints corners
    cdef Ints next_side

    cdef void weld(self, Doubles2 vertices, Ints first_at)
    cdef Ints sort_sides(self, Ints2 triangles, Ints first_at)
    cdef void find_rings(self, Ints order, Ints latest)
