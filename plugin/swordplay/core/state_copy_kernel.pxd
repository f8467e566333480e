cimport cython


@cython.final
cdef class StateCopy:
    cdef list records, states, contents, empty, waiting
    cdef dict kinds
    cdef set seen

    cdef void visit(self, tuple values)
    cdef void copy(self, value)
