cimport cython

from swordplay.core.arrays cimport Bytes, Doubles2, Ints, Ints2

cdef enum:
    COLUMN, ROW, SLOT
cdef enum:
    ANY_TEAM = 255

cdef int team_bit(int team) noexcept nogil


@cython.final
cdef class Grid:
    cdef Doubles2 position
    cdef Bytes alive
    cdef Ints team
    cdef Ints first
    cdef Bytes teams
    cdef Ints2 cells
    cdef Ints2 entries
    cdef Ints scratch
    cdef int mask, all_teams
    cdef bint sampled

    cdef int bucket(self, int column, int row) noexcept nogil
    cdef int gather(self, double x, double y, double reach, Ints found) noexcept nogil
    cdef int gather_teams(self, double x, double y, double reach, Ints found, int teams) noexcept nogil
    cdef int sample(self, double x, double y, double reach, Ints found, int most, int seed, int teams) noexcept nogil
    cdef int take(self, int slot, double x, double y, double reach, Ints found, int count) noexcept nogil
