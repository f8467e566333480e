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
        count: cython.int = rows.shape[0]
        longest: cython.int = 0
        with cython.nogil:
            # A crowd outgrows the processor's cache. So that nothing waits for memory, each row's
            # stages are spread over four turns, and each turn starts to load what the next one reads.
            for index in range(-3, count):
                if index + 3 < count:
                    self.machine.prefetch_branches(rows[index + 3])
                if 0 <= index + 2 < count:
                    self.machine.prefetch_players(rows[index + 2])
                    prefetch(cython.address(self.planner.plans[rows[index + 2], 0]), 8)
                if 0 <= index + 1 < count:
                    longest = max(longest, self.planner.plan(rows[index + 1], time))
                    self.prefetch_pose(rows[index + 1])
                    if constrained[index + 1]:
                        self.ik.prefetch_row(rows[index + 1])
                if index >= 0:
                    self.finish(rows[index], time, False, constrained[index])
            if self.ik is not None:
                self.ik.flush()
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
            self.ik.add(row, time, every_node)
            if every_node:
                self.ik.flush()

    def prefetch_pose(self, row: cython.int) -> None:
        span: cython.int
        index: cython.int
        for index in range(self.planner.plan_lengths[row]):
            self.evaluator.prefetch_frames(self.planner.plans[row, index])
        for span in range(self.drawn_spans.shape[0]):
            prefetch(part(self.matrices, row, self.drawn_spans[span, 0]), 16 * self.drawn_spans[span, 1])
