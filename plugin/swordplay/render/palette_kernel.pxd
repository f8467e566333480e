cimport cython

from swordplay.core.arrays cimport Doubles2, Floats, Floats2, Floats3, Ints

cdef extern from "<math.h>" nogil:
    """
    typedef float *__restrict Pack;
    #ifdef __GNUC__
    #define swordplay_prefetch __builtin_prefetch
    #else
    #define swordplay_prefetch(address)
    #endif
    """
    # Promising that these never overlap is what lets the compiler use vector instructions.
    ctypedef float *Pack
    float sqrt "sqrtf"(float)
    void prefetch "swordplay_prefetch"(Pack address)


cdef inline float *part(Floats3 array, Py_ssize_t first, Py_ssize_t second) noexcept nogil:
    return &array[first, second, 0]

cdef inline float *span(Floats3 array, Py_ssize_t first, Py_ssize_t second) noexcept nogil:
    return &array[first, second, 0]

cdef void multiply(Pack column, Pack bind, Pack pose, Py_ssize_t axis) noexcept nogil
cdef float reach(Pack columns, Pack sphere, float middle, float known) noexcept nogil
