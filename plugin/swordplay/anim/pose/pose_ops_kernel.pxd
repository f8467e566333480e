cimport cython

from swordplay.anim.compile.tables cimport ADD, COPY, FACE, MIX, SAMPLE, Joint, Plans, PoseOp, Span, op_at, prefetch
from swordplay.anim.pose.matrices_kernel cimport MatrixBuilder
from swordplay.anim.pose.soa_layout cimport *
from swordplay.core.arrays cimport Floats, Floats3, Ints2

cdef void interpolate(Pack pose, Pack before, Pack after, float fraction) noexcept nogil
cdef void copy_pack(Pack pose, Pack source) noexcept nogil
cdef void normalise_pack(Pack pose) noexcept nogil
cdef void mix_pack(Pack pose, Pack other, Pack mask, float amount) noexcept nogil
cdef void add_pack(Pack pose, Pack delta, Pack mask, float amount) noexcept nogil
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
    cdef MatrixBuilder builder
    cdef Floats3 orientations
    cdef int essential_packs, packs
    cdef bint every_node

    cdef void choose_nodes(self, bint every_node) noexcept nogil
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
