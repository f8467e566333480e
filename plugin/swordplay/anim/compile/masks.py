"""Turns masks and aims into weights for a rig's nodes (GRAPH-05)."""

from collections.abc import Mapping

import numpy as np

from swordplay.anim.compile.tables import WHOLE_BODY, Joint, Span
from swordplay.anim.graph.declarations import Declarations, Faults, Place
from swordplay.anim.graph.states import Mask
from swordplay.anim.pose.soa_layout import COLUMNS, NO_CHANGE, ROTATION, SoaLayout
from swordplay.anim.rig import Rig
from swordplay.core import names
from swordplay.core.arrays import Floats, Floats2, Floats3

# A graph may name these for any character. One that has no such part gets this weight everywhere.
_USUAL_MASKS = {"upper": 1.0, "lower": 0.0, "head": 0.0, "arms": 0.0, "left-arm": 0.0, "right-arm": 0.0}
ORIGIN = "origin"  # stands for the nodes that have no parent
_LANDMARKS = ("hips", "spine", "chest", "head")


class MaskBuilder:
    """Each mask has weights, and a chain of the joints that it turns relative to the scene."""

    def __init__(self, rig: Rig, layout: SoaLayout, declared: Declarations[Mask], faults: Faults) -> None:
        self.chains: list[Span] = []
        self.joints: list[Joint] = []
        self._rig, self._layout, self._faults = rig, layout, faults
        self._rows: list[Floats2] = []  # each (nodes, 10), like an unpacked pose
        self._numbers: dict[tuple[str, bool], int] = {}
        self._declarations = declared
        self._declared = {name: self._build(mask, declared.places[name]) for name, mask in declared.items()}
        self._add(self._spread(1.0), {})

    def packed(self) -> Floats3:
        return self._layout.pack(np.array(self._rows))

    def mask(self, name: str | None, place: Place, *, mesh_space: bool = False) -> int:
        if name is None:
            return WHOLE_BODY
        if (name, mesh_space) not in self._numbers:
            declared = self._declarations.spelling(name)
            weights = self._declared[declared] if declared else self._spread(self._own(name, place))
            chain = self._facing(weights[:, ROTATION.start]) if mesh_space else {}
            self._numbers[name, mesh_space] = self._add(weights, chain)
        return self._numbers[name, mesh_space]

    def aim(self, joints: Mapping[str, float], place: Place) -> int:
        shares = self._by_node(joints, place)
        roots = sum(self._layout.parents[node] < 0 for node in shares)  # each has to turn all the way
        total = (sum(shares.values()) or 1) / max(int(roots), 1)
        return self._add(self._spread(0.0), {node: share / total for node, share in shares.items()})

    def swivel(self) -> int:
        """The hips turn, and the spine turns back."""
        landmarks = self._rig.landmarks
        if "hips" not in landmarks:
            return self._add(self._spread(0.0), {})
        back = {landmarks[name] for name in ("spine", "chest") if name in landmarks} - {landmarks["hips"]}
        shares = {landmarks["hips"]: 1.0} | {node: -1 / len(back) for node in back}
        return self._add(self._spread(0.0), shares)

    def _add(self, weights: Floats2, shares: Mapping[int, float]) -> int:
        lane_of, first = [*self._layout.lane_of.tolist(), -1], len(self.joints)
        for node in np.flatnonzero(self._layout.with_ancestors(shares)).tolist():
            self.joints.append(
                Joint(lane_of[node], lane_of[self._layout.parents[node]], shares.get(node, 0.0))
            )
        self.chains.append(Span(first, len(self.joints)))
        self._rows.append(weights)
        return len(self._rows) - 1

    def _facing(self, weights: Floats) -> dict[int, float]:
        """A joint that is wholly covered, as is its parent, faces the right way with no more work."""
        above = np.append(weights, 1)[self._layout.parents]
        nodes = np.flatnonzero((weights > 0) & (weights * above < 1))
        return dict(zip(nodes.tolist(), weights[nodes].tolist(), strict=True))

    def _build(self, mask: Mask, place: Place) -> Floats2:
        weights = np.zeros(len(self._layout.parents), np.float32)
        if mask.like is not None:
            weights[:] = self._own(mask.like, place.at("like"))
        listed = self._by_node(mask.joints, place.at("joints"))
        ramps: dict[int, tuple[float, float, int]] = {}  # from and to what weight, and how far down
        for node, parent in enumerate(self._layout.parents.tolist()):
            if node in listed:
                ramps[node] = (weights[parent] if parent >= 0 else 0.0, listed[node], 1)
            elif mask.descendants and parent in ramps:
                ramps[node] = (*ramps[parent][:2], ramps[parent][2] + 1)
            if node in ramps:
                start, end, depth = ramps[node]
                weights[node] = start + (end - start) * min(depth / (mask.feather + 1), 1)
        chosen = np.zeros(len(NO_CHANGE), np.float32)
        for channel in mask.only:
            chosen[COLUMNS[channel]] = 1
        return self._spread(1 - weights if mask.invert else weights) * chosen

    def _own(self, name: str, place: Place) -> Floats | float:
        if found := names.find(name, self._rig.masks):
            return np.clip(self._rig.masks[found], 0, 1)
        if found := names.find(name, _USUAL_MASKS):
            return _USUAL_MASKS[found]
        self._faults.unknown(place, "mask", name, [*self._declarations, *self._rig.masks])
        return 0.0

    def _by_node(self, joints: Mapping[str, float], place: Place) -> dict[int, float]:
        rig, found = self._rig, {}
        for name, weight in joints.items():
            landmark = names.find(name, _LANDMARKS)
            if landmark and landmark in rig.landmarks:
                found[rig.landmarks[landmark]] = weight
            elif name == ORIGIN and name not in rig.skeleton.names:
                found |= dict.fromkeys(np.flatnonzero(self._layout.parents < 0).tolist(), weight)
            elif joint := names.find(name, rig.skeleton.names):
                found[rig.skeleton.names.index(joint)] = weight
            elif not landmark:
                self._faults.unknown(place.at(name), "joint", name, [*rig.skeleton.names, *rig.landmarks])
        return found

    def _spread(self, weights: Floats | float) -> Floats2:
        spread = np.empty((len(self._layout.parents), len(NO_CHANGE)), np.float32)
        spread.T[:] = weights
        return spread
