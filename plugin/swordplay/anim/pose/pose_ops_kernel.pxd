cimport cython

from swordplay.anim.compile.tables cimport ADD, COPY, FACE, MIX, SAMPLE, Joint, Plans, PoseOp, Span, op_at, prefetch, prefetch_ahead
from swordplay.core.arrays cimport Floats, Floats2, Floats3, Ints2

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

cdef void interpolate(Pack pose, Pack before, Pack after, float fraction) noexcept nogil
cdef void copy_pack(Pack pose, Pack source) noexcept nogil
cdef void normalise_pack(Pack pose) noexcept nogil
cdef void mix_pack(Pack pose, Pack other, Pack mask, float amount) noexcept nogil
cdef void add_pack(Pack pose, Pack delta, Pack mask, float amount) noexcept nogil
cdef Vectorised to_matrices(Pack local, Pack pose) noexcept nogil
cdef float transformed(Pack local, Py_ssize_t at, Pack parent, Py_ssize_t column) noexcept nogil
cdef Vectorised attach(Pack matrix, Pack local, Py_ssize_t lane, Pack parent) noexcept nogil
cdef inline Quaternion product(Quaternion outer, Quaternion inner) noexcept nogil
cdef inline Quaternion inverse(Quaternion rotation) noexcept nogil
cdef inline Quaternion seen_from(Quaternion rotation, Quaternion vector) noexcept nogil
cdef inline Quaternion nlerp(Quaternion start, Quaternion end, float fraction) noexcept nogil


@cython.final
cdef class PoseEvaluator:
    cdef public Floats times
    cdef public Floats3 frames
    cdef public Ints2 spans
    cdef public Floats3 poses
    cdef Floats3 masks, axes
    cdef Span[::1] chains
    cdef Joint[::1] joints
    cdef Ints2 hierarchy
    cdef Floats3 fit
    cdef Floats3 locals
    cdef Floats3 orientations
    cdef int essential_packs
    cdef int essential_count
    cdef int packs
    cdef int count

    cdef void choose_nodes(self, bint everything) noexcept nogil
    cdef void find_frames(self, Plans plans, int row, int length) noexcept nogil
    cdef inline int frame_near(self, int clip_id, float time, int last) noexcept nogil
    cdef inline int frame_before(self, int clip_id, float time) noexcept nogil
    cdef Vectorised run(self, Plans plans, int row, int length) noexcept nogil
    cdef void sample(self, int pose, int clip_id, int before, float time) noexcept nogil
    cdef void copy(self, int pose, int source) noexcept nogil
    cdef void mix(self, int pose, int other, int mask, float amount, bint normalises) noexcept nogil
    cdef void add(self, int pose, int delta, int mask, float amount) noexcept nogil
    cdef void turn_joints(self, PoseOp op) noexcept nogil
    cdef inline Quaternion rotation(self, int pose, int lane) noexcept nogil
    cdef inline void set_rotation(self, int pose, int lane, Quaternion rotation) noexcept nogil
    cdef inline void keep(self, int chain, int lane, Quaternion orientation) noexcept nogil
    cdef inline Quaternion descend(self, int chain, int parent, int lane, Quaternion rotation) noexcept nogil
    cdef inline Quaternion orientation(self, int chain, int lane) noexcept nogil
    cdef void keep_facing(self, int pose, int other, int lane, int parent, float amount) noexcept nogil
    cdef void turn(self, int pose, int lane, int parent, float radians) noexcept nogil
    cdef void finish(self, Floats3 matrices, int row, int following) noexcept nogil
