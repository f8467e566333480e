"""The characters that share a rig and a graph. Each is a row of the kernels' arrays."""

import heapq
from typing import Any

import numpy as np

from swordplay.anim.compile.compiled_graph import CompiledGraph
from swordplay.anim.graph.graph import Graph
from swordplay.anim.pose.pose_ops_kernel import PoseEvaluator, PosePlanner
from swordplay.anim.rig import Rig
from swordplay.anim.runtime.instance_arrays import InstanceArrays
from swordplay.anim.runtime.requests import Director
from swordplay.core.arrays import Bytes, Floats3
from swordplay.core.events import Event

_EVERYONE = np.zeros(0, np.uint8)


class Batch:
    """Growing replaces `matrices` and `slots`, so do not keep them from one frame to the next."""

    def __init__(self, rig: Rig, graph: Graph, now: float) -> None:
        self.program = program = CompiledGraph(graph, rig)
        self.director = Director(program)
        self.machine = self.director.machine
        self.machine.now = now
        self.parameters = {name: index for index, name in enumerate(graph.outline.parameters)}
        self.clocks = {name: index for index, name in enumerate(program.clocks)}
        self.shows: dict[str, tuple[int, int]] = {}  # each clip's reel and path, for outside clocks
        self.owners: list[Any] = []
        self.count = 0
        self._writer = PosePlanner(program, self.machine)
        self._cook = PoseEvaluator(program, self._writer, program.library.poser)
        self._free: list[int] = []
        self._attach(InstanceArrays(program, 0, 16, None))

    def add(self, slot: int, owner: object) -> int:
        if not self._free:
            rows = len(self.owners)
            self._free = list(range(rows, rows + 1 + rows // 2))
            self.owners += [None] * len(self._free)
            self._attach(
                InstanceArrays(self.program, len(self.owners), self.memory.recipes.shape[1], self.memory)
            )
        row = heapq.heappop(self._free)
        self.slots[row], self.owners[row], self.memory.lengths[row] = slot, owner, 0
        self.machine.reset(row)
        self.count += 1
        return row

    def remove(self, row: int) -> None:
        notes = self.machine.playback.notes
        notes[:] = [note for note in notes if note[2] != row]
        self.director.cancel(row)
        self.slots[row], self.owners[row] = -1, None
        heapq.heappush(self._free, row)
        self.count -= 1

    def advance(self, until: float) -> list[Event]:
        self.director.retry()
        self.machine.advance(until)
        notes, notices, owners, events = self.machine.playback.notes, self.program.notices, self.owners, []
        notes.sort()
        for time, _, row, notice in notes:
            kind, fields = notices[notice]
            events.append(kind(time, owners[row], *fields))
        notes.clear()
        return events

    def update_poses(self, time: float, wanted: Bytes | None) -> None:
        self.program.casting.keep_promises()
        chosen = _EVERYONE if wanted is None else wanted
        while self._make_room(self._cook.pose_all(time, chosen, wanted is not None)):
            pass

    def whole_pose(self, row: int) -> Floats3:
        """(nodes, 4, 4) as of the row's last pose, with the nodes that nothing draws."""
        if not self.memory.lengths[row]:
            self.program.casting.keep_promises()
            while self._make_room(self._writer.write(row, self.machine.now)):
                pass
        self._cook.cook(row, True)
        pose: Floats3 = self.matrices[row]
        return pose

    def _make_room(self, steps: int) -> bool:
        if steps <= self.memory.recipes.shape[1]:
            return False
        self._attach(InstanceArrays(self.program, len(self.owners), steps + steps // 2, self.memory))
        return True

    def _attach(self, memory: InstanceArrays) -> None:
        self.memory = memory
        self.slots = memory.slots  # (rows,) -1 where empty
        self.matrices = memory.matrices.reshape(*memory.matrices.shape[:2], 4, 4)  # in body space
        self.machine.attach(memory)
        self._writer.attach(memory)
        self._cook.attach(memory)
