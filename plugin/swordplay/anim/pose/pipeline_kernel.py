"""Takes each character through the stages of a pose: plan, sample and blend, matrices, then constraints.

A pipeline has its own room to work in, so several can pose different rows of one batch at once.
"""

from __future__ import annotations

from typing import Any

import cython

from swordplay.anim.pose import planner_kernel

if not cython.compiled:
    from swordplay.anim.compile.tables import prefetch
    from swordplay.anim.pose.soa_layout import part
    from swordplay.anim.runtime.state_machine_kernel import StateMachine
    from swordplay.core.arrays import Bytes, Ints


class PosePipeline:
    def __init__(self, compiled: Any, machine: StateMachine, thread: int) -> None:
        self.machine = machine
        self.planner = planner_kernel.PosePlanner(compiled, machine)
        self.evaluator = compiled.clip_cache.evaluator(thread, compiled.working_poses)
        self.evaluator.set_masks(compiled.masks, compiled.chains, compiled.joints, compiled.axes)
        self.ik: Any = None  # an `IkSolver`, once a character has needed one
        self.drawn_spans = compiled.layout.essential_spans  # (spans, 2) the first node of each, and how many

    def attach(self, plans: Any, plan_lengths: Any, matrices: Any) -> None:
        self.planner.attach(plans, plan_lengths)
        self.matrices = matrices  # (rows, nodes, 16)

    def pose(self, rows: Ints, constrained: Bytes, time: cython.double) -> cython.int:
        """Pose the nodes that are drawn. Returns the longest plan's length, as it may not have fitted."""
        index: cython.int
        longest: cython.int = 0
        with cython.nogil:
            for index in range(rows.shape[0]):
                # A crowd outgrows the cache, and waiting for memory would take most of the time.
                if index + 2 < rows.shape[0]:
                    self.machine.prefetch_branches(rows[index + 2])
                    self.machine.prefetch_players(rows[index + 1])
                longest = max(longest, self.planner.plan(rows[index], time))
                if index + 1 < rows.shape[0]:
                    self.prefetch_outputs(rows[index + 1])
                self.finish(rows[index], time, False, constrained[index])
        return longest

    def finish(
        self, row: cython.int, time: cython.double, every_node: cython.bint, constrained: cython.bint
    ) -> None:
        """Follow the row's plan, which was made for `time`."""
        index: cython.int
        if not self.planner.plan_lengths[row]:
            return
        self.evaluator.choose_nodes(every_node)
        for index in range(self.planner.plan_lengths[row]):
            self.evaluator.run(self.planner.plans[row, index])
        self.evaluator.finish(0, self.matrices, row)
        if constrained:
            self.ik.solve(row, time, every_node)

    def prefetch_outputs(self, row: cython.int) -> None:
        span: cython.int
        prefetch(cython.address(self.planner.plans[row, 0]), 8)
        for span in range(self.drawn_spans.shape[0]):
            prefetch(part(self.matrices, row, self.drawn_spans[span, 0]), 16 * self.drawn_spans[span, 1])
