"""The characters that share a rig and a graph. Each is a row of the kernels' arrays."""

import heapq
from operator import itemgetter
from typing import Any

import numpy as np

from swordplay.anim.compile.compiled_graph import CompiledGraph
from swordplay.anim.graph.graph import Graph
from swordplay.anim.graph.states import LOCKS
from swordplay.anim.ik.goals import IkGoals
from swordplay.anim.runtime.instance_arrays import InstanceArrays
from swordplay.anim.runtime.poses import Poses
from swordplay.anim.runtime.request_kernel import Requests
from swordplay.anim.runtime.state_machine_kernel import StateMachine
from swordplay.core import names
from swordplay.core.arrays import Floats3, Ints
from swordplay.core.errors import SwordplayError
from swordplay.core.events import Event
from swordplay.core.state import State


class Batch(State):
    """Growing replaces `matrices` and `slots`, so do not keep them from one frame to the next."""

    TRANSIENT = frozenset({"compiled", "machine", "requests", "poses", "shown"})

    def __init__(self, compiled: CompiledGraph, graph: Graph, goals: IkGoals, now: float) -> None:
        self.goals = goals  # of the whole system
        self.rig, self.graph = compiled.rig, graph
        self.compiled = compiled
        self.arrays = InstanceArrays(self.compiled)
        self.owners: list[Any] = []  # by row, for events
        self.waiting: dict[tuple[int, int], int] = {}  # see `Requests`
        self._queued: list[tuple[float, int, int]] = []  # the time, row and id of each event not yet sent
        self._free: list[int] = []
        self._make_kernels()
        self.restored(now)

    def restored(self, now: float) -> None:
        if not hasattr(self, "compiled"):  # it comes from a saved game
            self.compiled = CompiledGraph(self.graph, self.rig)
            self._make_kernels()
        for clip_id in np.unique(self.arrays.segments["clip_id"]).tolist():
            if name := self.compiled.clip_cache.name(clip_id):
                self.bind(name)
        self.machine.now = now
        self._attach()
        self.poses.forget(slice(None))

    @property
    def is_empty(self) -> bool:
        return len(self._free) == len(self.owners)

    @property
    def slots(self) -> Ints:
        return self.arrays.slots

    @property
    def matrices(self) -> Floats3:
        """(rows, nodes, 4, 4) in body space. Only the nodes that are drawn are up to date."""
        return self.poses.matrices

    def whole_pose(self, row: int) -> Floats3:
        """(nodes, 4, 4) as of the row's last pose, with the nodes that nothing draws."""
        return self.poses.complete(row)

    def bind(self, name: str) -> tuple[int, int]:
        """The ids of a clip or a role and of its root motion path, for an external clock."""
        if (ids := self.shown.get(name)) is None:
            if (clip := self.rig.clips.get(name) or self.compiled.binding.own(name)) is None:
                raise SwordplayError(names.unknown("clip", name, self.rig.clips))
            ids = self.shown[name] = self.compiled.binding.bind(clip)
            self.machine.travel.load_paths(self.compiled)
        return ids

    def add(self, slot: int, owner: object) -> int:
        if not self._free:
            rows = len(self.owners)
            self._free += range(rows, rows + 1 + rows // 2)
            self.owners += [None] * len(self._free)
            self.arrays.grow(len(self.owners))
            self._attach()
        row = heapq.heappop(self._free)
        self.slots[row], self.owners[row], self.arrays.locks[row] = slot, owner, 0
        self.arrays.ik[row] = 0
        self.machine.reset(row)
        self.poses.forget(row)
        return row

    def remove(self, row: int) -> None:
        self.drop_events(row)
        self.requests.cancel(row)
        self.slots[row], self.owners[row] = -1, None
        heapq.heappush(self._free, row)

    def drop_events(self, row: int) -> None:
        self._queued[:] = [event for event in self._queued if event[1] != row]

    def advance(self, until: float) -> list[Event]:
        if self.waiting:
            self.requests.retry()
        self.machine.advance(until)
        templates, owners, events = self.compiled.event_templates, self.owners, []
        self._queued.sort(key=itemgetter(0))
        for time, row, event_id in self._queued:
            kind, fields = templates[event_id]
            events.append(kind(time, owners[row], *fields))
        self._queued.clear()
        return events

    def changed_locks(self) -> list[tuple[Any, tuple[str, ...]]]:
        """Each owner whose active states lock something else than at the last call, with what they lock."""
        if not self.compiled.has_locks:
            return []
        return [
            (
                self.owners[row],
                tuple(name for bit, name in enumerate(LOCKS) if self.arrays.locks[row] >> bit & 1),
            )
            for row in self.machine.update_locks()
        ]

    def _make_kernels(self) -> None:
        self.shown: dict[str, tuple[int, int]] = {}  # what `bind` has returned, by name
        self.machine = StateMachine(self.compiled, self._queued)
        self.requests = Requests(self.compiled, self.machine, self.waiting)
        self.poses = Poses(self.compiled, self.machine)

    def _attach(self) -> None:
        self.machine.attach(self.arrays)
        self.poses.attach(self.arrays)
