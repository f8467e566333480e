"""Every animated character of one world."""

from typing import Any

import numpy as np

from swordplay.anim.graph import Graph
from swordplay.anim.performer import Performer
from swordplay.anim.rig import Rig
from swordplay.anim.sampler import Sampler
from swordplay.core.arrays import Bytes, Doubles2, grown
from swordplay.core.events import Emit


class Batch:
    def __init__(self, rig: Rig) -> None:
        self.rig, self.sampler = rig, Sampler(rig)
        self.matrices = np.zeros((0, len(rig.skeleton.names), 4, 4), np.float32)
        self.slots = np.zeros(0, np.int32)


class Stage:
    def __init__(self, emit: Emit) -> None:
        self.time = 0.0
        self._batches: dict[Rig, Batch] = {}
        self._performers: list[Performer] = []

    def add(self, rig: Rig, graph: Graph | None, *, slot: int, owner: object) -> Performer:
        batch = self._batches[rig] = self._batches.get(rig) or Batch(rig)
        row = len(batch.slots)
        batch.slots, batch.matrices = grown(batch.slots, row + 1, slot), grown(batch.matrices, row + 1)
        self._performers.append(Performer(batch, row))
        return self._performers[-1]

    def remove(self, performer: Performer) -> None:
        self._performers.remove(performer)
        performer.batch.slots[performer.row] = -1

    def feed(self, name: str, values: Any) -> None:
        pass

    def advance(self, dt: float) -> None:
        self.time += dt

    def collect_travel(self, out: Doubles2) -> None:
        pass

    def update_poses(self, ago: float = 0.0, wanted: Bytes | None = None) -> None:
        for performer in self._performers:
            clip, time, at, rate, until = performer.shown
            time = min(until, time + (self.time - at) * rate)
            performer.batch.matrices[performer.row] = performer.batch.sampler.matrices(clip, [time])[0]
