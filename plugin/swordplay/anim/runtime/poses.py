"""The display poses of one batch. They follow from its state, and the fight never reads them."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np

from swordplay.anim.compile import tables
from swordplay.anim.compile.compiled_graph import CompiledGraph
from swordplay.anim.ik.chains import IkChains
from swordplay.anim.ik.goals import IkGoals, Surroundings
from swordplay.anim.ik.solver_kernel import IkSolver
from swordplay.anim.pose.pipeline_kernel import PosePipeline
from swordplay.anim.pose.selection_kernel import WITH_IK, PoseSelection
from swordplay.anim.pose.skinning_kernel import PaletteWriter
from swordplay.anim.pose.soa_layout import aligned
from swordplay.anim.roles import WEAPON_GROUPS
from swordplay.anim.runtime.instance_arrays import InstanceArrays
from swordplay.anim.runtime.state_machine_kernel import StateMachine
from swordplay.core.arrays import Bytes, Floats3, grown

_TWO_HANDED = 1.0 + list(WEAPON_GROUPS).index("two-handed")  # as a value of the parameter `stance`
_ROWS_A_THREAD = 100  # fewer are posed sooner than a thread wakes
_POOL = ThreadPoolExecutor(thread_name_prefix="swordplay poses")  # it starts no thread until it is used


class Poses:
    def __init__(self, compiled: CompiledGraph, machine: StateMachine) -> None:
        self.matrices = aligned(0, len(compiled.layout.parents), 4, 4)
        self.plans = tables.blank(tables.PoseOp, 0, 16)  # (rows, operations) for each row's last pose
        self.plan_lengths = np.zeros(0, np.int32)  # 0 for a row that has none
        self._times = np.zeros(0)  # (rows,) of each one's last pose
        self._compiled, self._machine = compiled, machine
        self._ik_inputs: tuple[IkGoals, Surroundings] | None = None  # as of the last update
        self._selection = PoseSelection(compiled, machine.calculator)
        self._pipelines = [PosePipeline(compiled, machine, self._selection, 0)]  # one for each thread

    def attach(self, arrays: InstanceArrays) -> None:
        if (rows := len(arrays.slots)) != (before := len(self.matrices)):
            self.matrices = aligned(rows, *self.matrices.shape[1:], older=self.matrices)
            self.matrices[before:] = np.eye(4)
            self.plans = grown(self.plans[:rows], rows)
            self.plan_lengths = grown(self.plan_lengths[:rows], rows)
            self._times = grown(self._times[:rows], rows)
        self._arrays = arrays
        self._selection.attach(arrays, self._times)
        self._share()

    def forget(self, rows: int | slice) -> None:
        self.plan_lengths[rows] = 0

    def update(
        self,
        details: Bytes | None,
        time: float,
        threads: int,
        ik_inputs: tuple[IkGoals, Surroundings] | None,
        drawn: bool,
        palette: PaletteWriter | None,
    ) -> None:
        """Pose the nodes that are drawn, of every slot or of those that have a detail."""
        self._ik_inputs, selection = ik_inputs, self._selection
        if details is None:
            selection.select_all(time)
        else:
            selection.select(details, time)
        threads = max(min(threads, selection.count // _ROWS_A_THREAD), 1)
        while len(self._pipelines) < threads:
            self._pipelines.append(
                PosePipeline(self._compiled, self._machine, selection, len(self._pipelines))
            )
            self._share()
        with_ik = drawn and selection.most_detail == WITH_IK and all(map(self._prepare_ik, self._pipelines))
        self._pose_selection(threads, WITH_IK if with_ik else 0, palette)

    def complete(self, row: int) -> Floats3:
        """The row's last pose, with every node and with IK."""
        if not self.plan_lengths[row]:
            self._selection.select_one(row, self._machine.now)
            self._pose_selection(1, 0, None)
        pipeline = self._pipelines[0]
        pipeline.complete(row, self._prepare_ik(pipeline))
        pose: Floats3 = self.matrices[row]
        return pose

    def clips(self, row: int) -> list[tuple[str, float, float]]:
        """The name, time and weight of each clip in the row's last pose, whatever the masks."""
        poses: dict[int, dict[tuple[int, float], float]] = {}
        for amount, code, pose, other, *_ in self.plans[row, : self.plan_lengths[row]].tolist():
            if code == tables.SAMPLE:
                poses[pose] = {(other, amount): 1.0}
            elif code == tables.COPY:
                poses[pose] = poses[other]
            elif code == tables.MIX:
                own, added = poses[pose], poses[other]
                poses[pose] = {
                    key: (1 - amount) * own.get(key, 0) + amount * added.get(key, 0) for key in own | added
                }
        name_of = self._compiled.clip_cache.name
        return [
            (name_of(clip), time, weight)
            for (clip, time), weight in poses.get(0, {}).items()
            if name_of(clip)
        ]

    @cached_property
    def _chains(self) -> IkChains:
        return IkChains(self._compiled.rig, self._compiled.layout)

    def _prepare_ik(self, pipeline: PosePipeline) -> bool:
        """False where there is no world for IK to work in."""
        if self._ik_inputs is None:
            return False
        if pipeline.ik is None:
            stance = self._compiled.parameter_ids.get("stance", -1)
            pipeline.ik = IkSolver(self._chains, self._machine, stance, _TWO_HANDED)
        pipeline.ik.attach(
            self._arrays, self.matrices.reshape(*self.matrices.shape[:2], 16), *self._ik_inputs
        )
        return True

    def _pose_selection(self, threads: int, ik_detail: int, palette: PaletteWriter | None) -> None:
        self._compiled.clip_cache.convert_pending()
        for pipeline in self._pipelines:
            pipeline.palette = palette
        while self._make_room(self._pose(threads, ik_detail)):
            pass

    def _pose(self, threads: int, ik_detail: int) -> int:
        count, pipelines = self._selection.count, self._pipelines
        jobs = [
            _POOL.submit(
                pipelines[index].pose, count * index // threads, count * (index + 1) // threads, ik_detail
            )
            for index in range(1, threads)
        ]
        longest = pipelines[0].pose(0, count // threads, ik_detail)
        return max([longest, *(job.result() for job in jobs)])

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
