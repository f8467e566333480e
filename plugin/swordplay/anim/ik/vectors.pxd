# The C side of vectors.py.
from libc.math cimport sqrt

from swordplay.anim.ik.block cimport Rotation, Vector

cdef inline Vector plus(Vector start, Vector step, double times) noexcept nogil:
    return start[0] + times * step[0], start[1] + times * step[1], start[2] + times * step[2]

cdef inline Vector minus(Vector end, Vector start) noexcept nogil:
    return end[0] - start[0], end[1] - start[1], end[2] - start[2]

cdef inline double dot(Vector one, Vector two) noexcept nogil:
    return one[0] * two[0] + one[1] * two[1] + one[2] * two[2]

cdef inline Vector cross(Vector one, Vector two) noexcept nogil:
    return one[1] * two[2] - one[2] * two[1], one[2] * two[0] - one[0] * two[2], one[0] * two[1] - one[1] * two[0]

cdef inline double norm(Vector vector) noexcept nogil:
    return sqrt(dot(vector, vector))

cdef inline Rotation arc(Vector start, Vector end, double lengths) noexcept nogil:
    cdef Vector axis = cross(start, end)
    return axis[0], axis[1], axis[2], lengths + dot(start, end) + 1e-12

cdef inline Vector rotated(Vector vector, Rotation rotation) noexcept nogil:
    cdef Vector axis = (rotation[0], rotation[1], rotation[2])
    cdef double scale = 2 / (dot(axis, axis) + rotation[3] * rotation[3])
    return plus(vector, cross(axis, plus(cross(axis, vector), vector, rotation[3])), scale)
