"""One character's place in a graph."""

from __future__ import annotations

from collections.abc import Iterator, MutableMapping

from swordplay.anim.graph.schema import LARGEST
from swordplay.anim.graph.states import ROOT
from swordplay.anim.runtime.answers import ACCEPTED, Answer, refusal
from swordplay.anim.runtime.batch import Batch
from swordplay.core import checks, names
from swordplay.core.arrays import Floats2
from swordplay.core.errors import SwordplayError
from swordplay.core.state import State

__all__ = ["Answer", "GraphInstance", "Parameters"]


class GraphInstance(State):
    __slots__ = ("batch", "row")

    def __init__(self, batch: Batch, row: int) -> None:
        self.batch = batch
        self.row = row  # -1 once it has been removed

    @property
    def parameters(self) -> Parameters:
        return Parameters(self)

    @property
    def states(self) -> dict[str, float]:
        """The weight of each state that is active or fading out, parents first. Empty layers are left out."""
        resolved = self.batch.compiled.resolved
        found: dict[str, float] = {}
        for leaf, weight in self.batch.machine.crossfades.weights(self.live_row(), self.batch.machine.now):
            if resolved.states[name := resolved.leaves[leaf]].play is not None:
                for state in reversed(resolved.lineage(name)):
                    found[state] = min(found.get(state, 0.0) + weight, 1.0)
        found.pop(ROOT)
        return found

    @property
    def clips(self) -> list[tuple[str, float, float]]:
        """The name, time and weight of each clip that an active state plays. A space gives its heaviest."""
        name_of = self.batch.compiled.clip_cache.name
        playing = self.batch.machine.playing(self.live_row())
        return [(name_of(clip_id), float(time), float(weight)) for clip_id, time, weight in playing]

    def posed_clips(self) -> list[tuple[str, float, float]]:
        """The name, time and weight of each clip in its last pose, those that are fading out included."""
        return self.batch.poses.clips(self.live_row())

    def request(self, name: str, *, persistent: bool = False) -> Answer:
        if self.row < 0:
            return Answer("the character has been removed")
        if self.batch.requests.send(self.row, name, persistent):
            return ACCEPTED
        return refusal(self.batch, self.row, name, persistent)

    def cancel(self, name: str | None = None) -> bool:
        """Stop retrying one persistent request, or all. False if none was waiting."""
        return self.batch.requests.cancel(self.row, name)

    def show(self, clock: str, clip: str, time: float, at: float, rate: float, until: float) -> None:
        """Set an external clock to `min(until, time + (now - at) * rate)`, if the graph has it."""
        batch = self.batch
        if (number := batch.compiled.clock_ids.get(clock)) is None or self.row < 0:
            return
        clip_id, path = batch.shown.get(clip) or batch.bind(clip)
        if not batch.machine.show(self.row, number, clip_id, path, time, at, rate, until):
            raise SwordplayError(f"the clock {clock!r} needs finite times, not {time, at, rate, until}")

    def joint_positions(self) -> Floats2:
        """(joints, 3) in body space, as of the last pose."""
        positions: Floats2 = self.batch.whole_pose(self.live_row())[self.batch.rig.skeleton.joints, 3, :3]
        return positions

    def live_row(self) -> int:
        if self.row < 0:
            raise SwordplayError("the character has been removed")
        return self.row


class Parameters(MutableMapping[str, float]):
    """A graph's inputs. True and false are 1 and 0."""

    def __init__(self, instance: GraphInstance) -> None:
        self._instance, self._batch = instance, instance.batch

    def __getitem__(self, name: str) -> float:
        return float(self._batch.arrays.values[self._index(name), self._instance.live_row()])

    def __setitem__(self, name: str, value: float) -> None:
        index, value = self._index(name), checks.number(value, f"the parameter {name!r}", -LARGEST, LARGEST)
        self._batch.machine.calculator.set(self._instance.live_row(), index, value)

    def __delitem__(self, name: str) -> None:
        raise SwordplayError(f"the parameter {name!r} belongs to the graph; set it instead")

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._batch.compiled.parameter_ids

    def __iter__(self) -> Iterator[str]:
        return iter(self._batch.compiled.parameter_ids)

    def __len__(self) -> int:
        return len(self._batch.compiled.parameter_ids)

    def __repr__(self) -> str:
        return repr(dict(self))

    def _index(self, name: str) -> int:
        if not isinstance(name, str):
            raise UnknownParameterError(f"a parameter must be a name, not {name!r:.60}")
        known = self._batch.compiled.parameter_ids
        if (found := name if name in known else names.find(name, known)) is None:
            raise UnknownParameterError(names.unknown("parameter", name, known))
        return known[found]


class UnknownParameterError(SwordplayError, KeyError):
    """Also a `KeyError`, which a mapping's `get` expects."""

    __str__ = SwordplayError.__str__
