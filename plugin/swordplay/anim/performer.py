"""One character's place in a graph."""

from dataclasses import dataclass
from typing import Any

from swordplay.core.arrays import Floats2


@dataclass(frozen=True)
class Answer:
    reason: str = ""

    def __bool__(self) -> bool:
        return not self.reason


class Performer:
    def __init__(self, batch: Any, row: int) -> None:
        self.batch, self.row = batch, row
        self.parameters = dict.fromkeys(["right", "forward", "stance", "sneaking"], 0.0)
        self.states = {"move": 1.0}
        self.shown = (batch.rig.roles.get("idle"), 0.0, 0.0, 0.0, 0.0)

    def request(self, name: str, *, persistent: bool = False) -> Answer:
        return Answer()

    def show(self, clock: str, clip: str, time: float, *, at: float, rate: float, until: float) -> None:
        self.shown = clip, time, at, rate, until

    def joint_positions(self) -> Floats2:
        positions: Floats2 = self.batch.matrices[self.row, self.batch.rig.skeleton.joints, 3, :3]
        return positions
