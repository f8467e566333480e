from libc.math cimport fabs, remainder, sqrt

from swordplay.core.arrays cimport Bytes, Doubles, Doubles2


cdef double column_length(Doubles2 matrix, Py_ssize_t column) noexcept
cdef double projected(Doubles2 places, Py_ssize_t slot, Doubles2 matrix, Py_ssize_t column) noexcept
