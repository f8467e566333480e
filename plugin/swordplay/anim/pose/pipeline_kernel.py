"""Takes each character through the stages of a pose: plan, sample and blend, matrices, constraints, skin.

A pipeline has its own room to work in, so several can pose different rows of one batch at once.
"""

from __future__ import annotations

from typing import Any

import cython

from swordplay.anim.pose import planner_kernel

if not cython.compiled:
    from swordplay.anim.compile.tables import op_at, prefetch
    from swordplay.anim.pose.selection_kernel import PoseSelection
    from swordplay.anim.runtime.state_machine_kernel import StateMachine


class PosePipeline:
    def __init__(self, compiled: Any, machine: StateMachine, selection: PoseSelection, thread: int) -> None:
        self.selection = selection
        self.planner = planner_kernel.PosePlanner(compiled, machine, selection)
        self.evaluator = compiled.clip_cache.evaluator(thread, compiled.working_poses)
        self.evaluator.set_masks(compiled.masks, compiled.chains, compiled.joints, compiled.axes)
        self.ik: Any = None  # an `IkSolver`, once a character has needed one
        self.palette: Any = None  # a `PaletteWriter`, while the poses are being drawn

    def attach(self, plans: Any, plan_lengths: Any, matrices: Any) -> None:
        self.planner.attach(plans, plan_lengths)
        self.matrices = matrices  # (rows, nodes, 16)

    def pose(self, first: cython.int, end: cython.int, ik_detail: cython.int) -> cython.int:
        """Pose the drawn nodes of a range of the selection, with IK for those wanted in `ik_detail`.

        Returns the longest plan's length, as it may not have fitted.
        """
        index: cython.int
        longest: cython.int = 0
        with cython.nogil:
            # A crowd outgrows the processor's cache. So that nothing waits for memory, each row's
            # stages are spread over turns, and each turn starts to load what the next one reads.
            for index in range(first, end + 1):
                if index + 2 < end:
                    self.prefetch_row(self.selection.rows[index + 2])
                if index < end:
                    row: cython.int = self.selection.rows[index]
                    longest = max(longest, self.prepare(row, self.selection.details[index] == ik_detail))
                if index > first:
                    constrained: cython.bint = self.selection.details[index - 1] == ik_detail
                    self.finish(self.selection.rows[index - 1], row, False, constrained)
                    if not constrained:
                        self.skin(index - 1, end)
            if ik_detail:
                self.ik.flush()
                for index in range(first, end):
                    if self.selection.details[index] == ik_detail:
                        self.skin(index, end)
        return longest

    def complete(self, row: cython.int, constrained: cython.bint) -> None:
        """Follow the row's last plan again, for every node."""
        self.finish(row, row, True, constrained)
        if constrained:
            self.ik.flush()

    def skin(self, index: cython.int, end: cython.int) -> None:
        """Write a pose of the selection into the palette, if possible while it is still in the cache."""
        if self.palette is not None:
            row: cython.int = self.selection.rows[index]
            slot: cython.int = self.selection.slots[row]
            following: cython.int = self.selection.slots[self.selection.rows[min(index + 1, end - 1)]]
            self.palette.write(self.matrices, row, self.palette.row_of(slot), self.palette.row_of(following))

    def prefetch_row(self, row: cython.int) -> None:
        self.planner.crossfades.prefetch_states(row)
        self.planner.clocks.prefetch_segments(row)
        prefetch(op_at(self.planner.plans, row, 0), self.planner.plan_lengths[row])

    def prepare(self, row: cython.int, constrained: cython.bint) -> cython.int:
        """Plan the row, and start to load what posing it will use. Returns the plan's length."""
        length: cython.int = self.planner.plan(row, self.selection.times[row])
        self.evaluator.find_frames(self.planner.plans, row, self.planner.plan_lengths[row])
        if constrained:
            self.ik.prefetch_row(row)
        return length

    def finish(
        self, row: cython.int, following: cython.int, every_node: cython.bint, constrained: cython.bint
    ) -> None:
        if not self.planner.plan_lengths[row]:
            return
        self.evaluator.choose_nodes(every_node)
        self.evaluator.run(self.planner.plans, row, self.planner.plan_lengths[row])
        self.evaluator.finish(self.matrices, row, following)
        if constrained:
            self.ik.add(row, self.selection.times[row], every_node)
