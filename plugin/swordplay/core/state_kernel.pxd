cdef class Compiled:
    pass


cdef class KernelState(Compiled):
    pass
