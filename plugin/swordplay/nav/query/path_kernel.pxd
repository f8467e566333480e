cimport cython
from libc.math cimport fabs

cdef (double, double, double) checked_point(object value, str what)


@cython.final
cdef class Path:
    cdef object block
    cdef int first_row, row_count
    cdef double goal_x, goal_y, goal_z
    cdef public str status
    cdef public str reason
    cdef public tuple links
    cdef public int work
