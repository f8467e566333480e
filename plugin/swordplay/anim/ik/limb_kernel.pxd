cimport cython
from libc.math cimport sqrt

from swordplay.anim.compile.tables cimport Rotation, Vector
from swordplay.anim.pose.pose_ops_kernel cimport Pack, Vectorised, part
from swordplay.core.arrays cimport Floats3, Ints, Ints2

cdef enum:
    JOINT, FIRST, DRAWN_END, END

cdef Vector plus(Vector start, Vector step, double times) noexcept nogil
cdef Vector minus(Vector end, Vector start) noexcept nogil
cdef double dot(Vector one, Vector two) noexcept nogil
cdef Vector cross(Vector one, Vector two) noexcept nogil
cdef double norm(Vector vector) noexcept nogil
cdef inline Rotation arc(Vector start, Vector end, double lengths) noexcept nogil
cdef Rotation part_of_arc(Vector start, Vector end, double share) noexcept nogil
cdef Vector rotated(Vector vector, Rotation rotation) noexcept nogil
cdef Vectorised transform(Pack matrix, Pack motion) noexcept nogil


@cython.final
cdef class Limbs:
    cdef Ints2 groups
    cdef Ints members
    cdef Floats3 matrices, motion
    cdef int row, last_column

    cdef void choose(self, int row, bint every_node) noexcept nogil
    cdef Vector position(self, int node) noexcept nogil
    cdef Vector joint(self, int group) noexcept nogil
    cdef Vector direction(self, int node, Vector local) noexcept nogil
    cdef void raise_body(self, double height) noexcept nogil
    cdef void move(self, int group, Rotation rotation, Vector start, Vector end) noexcept nogil
    cdef double length(self, int limb) noexcept nogil
    cdef void reach(self, int limb, Vector goal, Rotation rotation, Vector bend) noexcept nogil
