"""The display poses of one batch. They follow from its state, and the fight never reads them."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from swordplay.anim.compile import tables
from swordplay.anim.compile.compiled_graph import CompiledGraph
from swordplay.anim.pose.pipeline_kernel import PosePipeline
from swordplay.anim.pose.soa_layout import aligned
from swordplay.anim.runtime.instance_arrays import InstanceArrays
from swordplay.anim.runtime.state_machine_kernel import StateMachine
from swordplay.core.arrays import Floats3, Ints, grown

_ROWS_A_THREAD = 100  # fewer are posed sooner than a thread wakes
_POOL = ThreadPoolExecutor(thread_name_prefix="swordplay poses")  # it starts no thread until it is used


class Poses:
    def __init__(self, compiled: CompiledGraph, machine: StateMachine) -> None:
        self.matrices = aligned(0, len(compiled.layout.parents), 4, 4)
        self.plans = tables.blank(tables.PoseOp, 0, 16)  # (rows, operations) for each row's last pose
        self.plan_lengths = np.zeros(0, np.int32)  # 0 for a row that has none
        self._compiled, self._machine = compiled, machine
        self._pipelines = [PosePipeline(compiled, machine)]  # one for each thread

    def attach(self, arrays: InstanceArrays) -> None:
        if (rows := len(arrays.slots)) != (before := len(self.matrices)):
            self.matrices = aligned(rows, *self.matrices.shape[1:], older=self.matrices)
            self.matrices[before:] = np.eye(4)
            self.plans = grown(self.plans[:rows], rows)
            self.plan_lengths = grown(self.plan_lengths[:rows], rows)
        self._share()

    def forget(self, rows: int | slice) -> None:
        self.plan_lengths[rows] = 0

    def update(self, rows: Ints, time: float, threads: int) -> None:
        self._compiled.clip_cache.convert_pending()
        threads = max(min(threads, len(rows) // _ROWS_A_THREAD), 1)
        while len(self._pipelines) < threads:
            self._pipelines.append(PosePipeline(self._compiled, self._machine))
            self._share()
        while self._make_room(self._pose(rows, time, threads)):
            pass

    def complete(self, row: int) -> Floats3:
        if not self.plan_lengths[row]:
            self.update(np.array([row], np.int32), self._machine.now, 1)
        self._pipelines[0].finish(row, True)
        pose: Floats3 = self.matrices[row]
        return pose

    def _pose(self, rows: Ints, time: float, threads: int) -> int:
        if threads == 1:
            return self._pipelines[0].pose(rows, time)
        own, *shares = np.array_split(rows, threads)
        jobs = [
            _POOL.submit(each.pose, share, time)
            for each, share in zip(self._pipelines[1:], shares, strict=False)
        ]
        return max(self._pipelines[0].pose(own, time), *(job.result() for job in jobs))

    def _make_room(self, operations: int) -> bool:
        """True if a plan did not fit, and so has to be made again."""
        rows, room = self.plans.shape
        if operations <= room:
            return False
        self.plans, older = tables.blank(tables.PoseOp, rows, operations + operations // 2), self.plans
        self.plans[:, :room] = older
        self._share()
        return True

    def _share(self) -> None:
        for pipeline in self._pipelines:
            pipeline.attach(
                self.plans, self.plan_lengths, self.matrices.reshape(*self.matrices.shape[:2], 16)
            )
