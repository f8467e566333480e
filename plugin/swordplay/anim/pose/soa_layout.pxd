# The C side of soa_layout.py.
from swordplay.core.arrays cimport Floats3

cdef extern from "<math.h>" nogil:
    """
    typedef float *__restrict Pack;
    #if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
    #pragma GCC diagnostic ignored "-Wattributes"
    #define Vectorised __attribute__((target_clones("avx2", "default"), flatten)) int
    #else
    #define Vectorised int
    #endif
    """
    # Promising that packs never overlap is what lets the compiler use vector instructions.
    ctypedef float *Pack
    # A function that returns this is compiled twice, with all that it calls, and the loader picks the one
    # that the processor can run. Neither fuses a multiplication with an addition, so both give the same bits.
    ctypedef int Vectorised
    float copysign "copysignf"(float, float)
    float sqrt "sqrtf"(float)
    float cos "cosf"(float)
    float sin "sinf"(float)

ctypedef (float, float, float, float) Quaternion

cdef enum:
    LANES = 8
    X = 0
    Y = 8
    Z = 16
    W = 24
    SHIFT = 32
    SCALE = 56
    PACK = 80

cdef enum:
    NODE, PARENT, LANE

cdef enum:
    BASE, OVERLAY, RESULT, AXIS


cdef inline float *part(Floats3 array, Py_ssize_t first, Py_ssize_t second) noexcept nogil:
    return &array[first, second, 0]

cdef inline float *span(Floats3 array, Py_ssize_t first, Py_ssize_t second) noexcept nogil:
    return &array[first, second, 0]
