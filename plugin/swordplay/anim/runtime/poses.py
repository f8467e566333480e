"""The display poses of one batch. They follow from its state, and the fight never reads them."""

import numpy as np

from swordplay.anim.compile import tables
from swordplay.anim.compile.compiled_graph import CompiledGraph
from swordplay.anim.pose.pose_ops_kernel import PoseEvaluator, PosePlanner
from swordplay.anim.runtime.instance_arrays import InstanceArrays
from swordplay.anim.runtime.state_machine_kernel import StateMachine
from swordplay.core.arrays import Bytes, Floats3, grown

_EVERYONE = np.zeros(0, np.uint8)


class Poses:
    def __init__(self, compiled: CompiledGraph, machine: StateMachine) -> None:
        self.matrices = np.zeros((0, len(compiled.layout.parents), 4, 4), np.float32)
        self.plans = tables.blank(tables.PoseOp, 0, 16)  # (rows, operations) for each row's last pose
        self.plan_lengths = np.zeros(0, np.int32)  # 0 for a row that has none
        self._clip_cache, self._machine = compiled.clip_cache, machine
        self._planner = PosePlanner(compiled, machine)
        self._evaluator = PoseEvaluator(compiled, self._planner, compiled.clip_cache.buffers)

    def attach(self, arrays: InstanceArrays) -> None:
        if (rows := len(arrays.slots)) != (before := len(self.matrices)):
            self.matrices, self.plans, self.plan_lengths = (
                grown(array[:rows], rows) for array in (self.matrices, self.plans, self.plan_lengths)
            )
            self.matrices[before:] = np.eye(4)
        self._planner.attach(self.plans, self.plan_lengths)
        self._evaluator.attach(arrays.slots, self.matrices.reshape(*self.matrices.shape[:2], 16))

    def forget(self, rows: int | slice) -> None:
        self.plan_lengths[rows] = 0

    def update(self, time: float, wanted: Bytes | None) -> None:
        self._clip_cache.convert_pending()
        chosen = _EVERYONE if wanted is None else wanted
        while self._make_room(self._evaluator.pose_all(time, chosen, wanted is not None)):
            pass

    def complete(self, row: int) -> Floats3:
        if not self.plan_lengths[row]:
            self._clip_cache.convert_pending()
            while self._make_room(self._planner.plan(row, self._machine.now)):
                pass
        self._evaluator.evaluate(row, True)
        pose: Floats3 = self.matrices[row]
        return pose

    def _make_room(self, operations: int) -> bool:
        """True if a plan did not fit, and so has to be made again."""
        rows, room = self.plans.shape
        if operations <= room:
            return False
        self.plans, older = tables.blank(tables.PoseOp, rows, operations + operations // 2), self.plans
        self.plans[:, :room] = older
        self._planner.attach(self.plans, self.plan_lengths)
        return True
