cimport cython

from swordplay.anim.compile.tables cimport op_at, prefetch
from swordplay.anim.ik.solver_kernel cimport IkSolver
from swordplay.anim.pose.planner_kernel cimport PosePlanner
from swordplay.anim.pose.pose_ops_kernel cimport PoseEvaluator
from swordplay.anim.pose.selection_kernel cimport PoseSelection
from swordplay.anim.pose.skinning_kernel cimport PaletteWriter
from swordplay.anim.runtime.state_machine_kernel cimport StateMachine
from swordplay.core.arrays cimport Floats3


@cython.final
cdef class PosePipeline:
    cdef PoseSelection selection
    cdef PosePlanner planner
    cdef PoseEvaluator evaluator
    cdef public IkSolver ik
    cdef public PaletteWriter palette
    cdef Floats3 matrices

    cdef void skin(self, int index, int end) noexcept nogil
    cdef void prefetch_row(self, int row) noexcept nogil
    cdef int prepare(self, int row, bint constrained) noexcept nogil
    cdef void finish(self, int row, int following, bint every_node, bint constrained) noexcept nogil
