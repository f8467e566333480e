cimport cython
from libc.math cimport INFINITY as inf

from swordplay.anim.compile.tables cimport prefetch, prefetch_ahead
from swordplay.anim.pose.pose_ops_kernel cimport Pack, Vectorised, part, sqrt
from swordplay.core.arrays cimport Doubles2, Floats, Floats3, Ints


cdef inline float *span(Floats3 array, Py_ssize_t first, Py_ssize_t second) noexcept nogil:
    return &array[first, second, 0]

cdef inline float entry(Pack bind, Py_ssize_t row, Pack pose, Py_ssize_t column) noexcept nogil
cdef Vectorised write_bone(Pack columns, Pack bind, Pack pose) noexcept nogil
cdef float reach(Pack columns, Pack sphere, float middle, float known) noexcept nogil
