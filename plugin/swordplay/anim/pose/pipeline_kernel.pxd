cimport cython

from swordplay.anim.compile.tables cimport prefetch
from swordplay.anim.ik.solver_kernel cimport IkSolver
from swordplay.anim.pose.planner_kernel cimport PosePlanner
from swordplay.anim.pose.pose_ops_kernel cimport PoseEvaluator, part
from swordplay.anim.runtime.state_machine_kernel cimport StateMachine
from swordplay.core.arrays cimport Bytes, Floats3, Ints, Ints2


@cython.final
cdef class PosePipeline:
    cdef StateMachine machine
    cdef readonly PosePlanner planner
    cdef PoseEvaluator evaluator
    cdef public IkSolver ik
    cdef Ints2 drawn_spans
    cdef Floats3 matrices

    cpdef void finish(self, int row, double time, bint every_node, bint constrained) noexcept nogil
    cdef void prefetch_pose(self, int row) noexcept nogil
