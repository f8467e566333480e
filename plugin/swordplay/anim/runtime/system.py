"""Every animated character of one world."""

from operator import attrgetter

import numpy as np
from numpy.typing import ArrayLike

from swordplay.anim.graph.file import default_graph
from swordplay.anim.graph.graph import Graph
from swordplay.anim.rig import Rig
from swordplay.anim.runtime.batch import Batch
from swordplay.anim.runtime.instance import GraphInstance
from swordplay.core import checks
from swordplay.core.arrays import Bytes, Doubles2
from swordplay.core.errors import SwordplayError
from swordplay.core.events import Emit, Event

MAX_STEP = 3600.0  # seconds
_MOST_SPARE = 4  # empty batches that are kept, since a wave of one kind of enemy may follow another


class AnimationSystem:
    def __init__(self, emit: Emit) -> None:
        self.time = 0.0
        self._emit = emit
        self._batches: dict[tuple[Rig, Graph | None], Batch] = {}

    def add(self, rig: Rig, graph: Graph | None, *, slot: int, owner: object) -> GraphInstance:
        """No graph is the built-in one that suits the rig."""
        if (batch := self._batches.get((rig, graph))) is None:
            batch = self._batches[rig, graph] = Batch(rig, graph or default_graph(rig), self.time)
        return GraphInstance(batch, batch.add(slot, owner))

    def remove(self, performer: GraphInstance) -> None:
        if performer.row >= 0:
            performer.batch.remove(performer.row)
            performer.row = -1
        for key in [key for key, batch in self._batches.items() if not batch.count][:-_MOST_SPARE]:
            del self._batches[key]

    def feed(self, name: str, by_slot: ArrayLike) -> None:
        """Set a parameter for all whose graph has it."""
        values = np.array(by_slot, np.float64).reshape(-1)
        for batch in self._batches.values():
            if (index := batch.parameters.get(name)) is not None:
                batch.machine.dials.feed(index, values)

    def advance(self, dt: float) -> None:
        """Emits what happened once every character has moved on, in time order (GRAPH-22)."""
        self.time += checks.number(dt, "dt", 0, MAX_STEP)
        events: list[Event] = []
        for batch in self._batches.values():
            events += batch.advance(self.time)
        if len(self._batches) > 1:
            events.sort(key=attrgetter("time"))
        for event in events:
            self._emit(event)

    def collect_travel(self, by_slot: Doubles2) -> None:
        """Add the root motion since the last call, in metres right and forward."""
        if by_slot.shape[1:] != (2,):
            raise SwordplayError(f"travel needs an array of shape (slots, 2), not {by_slot.shape}")
        for batch in self._batches.values():
            batch.machine.travel.collect(by_slot)

    def update_poses(self, ago: float = 0.0, wanted: Bytes | None = None) -> None:
        """Pose everyone, or the `wanted` slots, as they were `ago` seconds before `time`."""
        time = self.time - checks.number(ago, "ago", -MAX_STEP, MAX_STEP)
        chosen = None if wanted is None else np.array(wanted, np.uint8).reshape(-1)
        for batch in self._batches.values():
            batch.update_poses(time, chosen)
