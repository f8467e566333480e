cimport cython

from swordplay.core.arrays cimport Doubles2, Ints

cdef enum:
    NEWLINE = 10
    SPACE = 32
    HASH = 35
    PLUS = 43
    MINUS = 45
    POINT = 46
    SLASH = 47
    ZERO = 48
    NINE = 57
    BACKSLASH = 92
    F = 102
    V = 118
    LOWER_CASE = 32
    EXACT_DIGITS = 15


@cython.final
cdef class Scan:
    cdef bytes text
    cdef const unsigned char[::1] codes
    cdef Py_ssize_t at
    cdef readonly Py_ssize_t line, highest_line
    cdef readonly int highest
    cdef Doubles2 vertices
    cdef Ints corners, sizes
    cdef int vertex_count, corner_count, face_count, most_triangles, most_corners
    cdef double farthest

    cdef void read_vertex(self) except *
    cdef double read_coordinate(self) except? -1
    cdef void read_face(self) except *
    cdef int read_corner(self) except -1
    cdef inline double read_sign(self) noexcept
    cdef inline double read_digits(self, double value) noexcept
    cdef inline bint find_word(self) noexcept
    cdef inline void skip_word(self) noexcept
    cdef inline bint at_break(self) noexcept
