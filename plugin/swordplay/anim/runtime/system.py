"""Every animated character of one world."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from swordplay.anim.compile.compiled_graph import CompiledGraph
from swordplay.anim.graph.file import default_graph
from swordplay.anim.graph.graph import Graph
from swordplay.anim.ik.goals import IkGoals, Surroundings
from swordplay.anim.pose.skinning_kernel import PaletteWriter
from swordplay.anim.rig import Rig
from swordplay.anim.runtime.batch import Batch
from swordplay.anim.runtime.instance import GraphInstance
from swordplay.core import checks
from swordplay.core.arrays import Bytes, Doubles2
from swordplay.core.errors import SwordplayError
from swordplay.core.events import Emit, Event
from swordplay.core.state import State

MAX_STEP = 3600.0  # seconds
_MOST_SPARE = 4  # unused compiled graphs that are kept, since a wave of one kind of enemy may follow another


class AnimationSystem(State):
    TRANSIENT = frozenset({"threads", "_spare"})

    threads = 1  # that share the work of posing

    def __init__(self, emit: Emit) -> None:
        self.time = 0.0
        self.goals = IkGoals()
        self._emit = emit
        self._batches: list[Batch] = []  # none is empty
        self._spare: dict[tuple[Rig, Graph], CompiledGraph] = {}

    def restored(self) -> None:
        self._spare = {}
        for batch in self._batches:
            batch.restored(self.time)

    def add(self, rig: Rig, graph: Graph | None, *, slot: int, owner: object) -> GraphInstance:
        """No graph is the built-in one that suits the rig."""
        graph = graph or default_graph(rig)
        batch = next((each for each in self._batches if each.rig is rig and each.graph is graph), None)
        if batch is None:
            compiled = self._spare.pop((rig, graph), None) or CompiledGraph(graph, rig)
            self._batches.append(batch := Batch(compiled, graph, self.goals, self.time))
        self.goals.add(slot)
        return GraphInstance(batch, batch.add(slot, owner))

    def remove(self, instance: GraphInstance) -> None:
        batch, row = instance.batch, instance.row
        if row < 0:
            return
        self.goals.remove(int(batch.slots[row]))
        batch.remove(row)
        instance.row = -1
        if batch.is_empty:
            self._batches.remove(batch)
            self._spare[batch.rig, batch.graph] = batch.compiled
            self._spare = dict(list(self._spare.items())[-_MOST_SPARE:])

    def feed(self, name: str, by_slot: ArrayLike) -> None:
        """Set a parameter for all whose graph has it."""
        values = np.asarray(by_slot, np.float64).reshape(-1)
        for batch in self._batches:
            if (index := batch.compiled.parameter_ids.get(name)) is not None:
                batch.machine.calculator.feed(index, values)

    def advance(self, dt: float) -> None:
        """Emits what happened once every character has moved on, in time order (GRAPH-22)."""
        self.time += checks.number(dt, "dt", 0, MAX_STEP)
        events: list[Event] = []
        for batch in self._batches:
            events += batch.advance(self.time)
        if len(self._batches) > 1:
            events.sort(key=attrgetter("time"))
        for event in events:
            self._emit(event)

    def changed_locks(self) -> list[tuple[Any, tuple[str, ...]]]:
        """Each owner whose active states lock something else than at the last call, with what they lock."""
        return [change for batch in self._batches for change in batch.changed_locks()]

    def collect_travel(self, by_slot: Doubles2) -> None:
        """Add the root motion since the last call: metres right and forward, and degrees to the left."""
        if by_slot.shape[1:] != (3,):
            raise SwordplayError(f"travel needs an array of shape (slots, 3), not {by_slot.shape}")
        for batch in self._batches:
            batch.machine.travel.collect(by_slot)

    def update_poses(
        self,
        ago: float = 0.0,
        wanted: Bytes | None = None,
        surroundings: Surroundings | None = None,
        *,
        drawn: bool = False,
        palettes: Mapping[Rig, PaletteWriter] | None = None,
    ) -> None:
        """Pose everyone, or the `wanted` slots, as they were `ago` seconds before `time`.

        IK needs `surroundings`. It runs now only for those who are `drawn` and wanted `WITH_IK`. For the
        others it waits until somebody asks for the whole pose. Each pose also goes to its rig's palette.
        """
        time = self.time - checks.number(ago, "ago", -MAX_STEP, MAX_STEP)
        ik_inputs = None if surroundings is None else (self.goals, surroundings)
        for batch in self._batches:
            batch.poses.update(
                wanted, time, self.threads, ik_inputs, drawn, palettes.get(batch.rig) if palettes else None
            )
