"""How a rig's nodes are laid out in a pose, so that the C compiler can work on eight at once.

A pose is a run of packs. A pack holds eight nodes, one in each lane, component by component:
eight rotation x, eight y, eight z, eight w, then the translations, then the scales.
"""

import math
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from swordplay.anim.rig import Rig
from swordplay.core.arrays import Floats, Floats2, Floats3, Ints
from swordplay.core.errors import SwordplayError

LANES = 8
_CACHE_LINE = 64  # bytes
# Where each component starts in a pack. soa_layout.pxd has the same numbers.
X, Y, Z, W, SHIFT, SCALE, PACK = 0, 8, 16, 24, 32, 56, 80
NODE, PARENT, LANE = range(3)  # the columns of `SoaLayout.hierarchy`
# The chains of orientations that mesh-space blending follows, and one of a turn's axis in each node's space.
BASE, OVERLAY, RESULT, AXIS = range(4)

Pack: TypeAlias = Floats
Vectorised: TypeAlias = int
Quaternion: TypeAlias = tuple[float, float, float, float]

# An unpacked pose has a row of ten numbers for each node.
COLUMNS = {"rotation": slice(0, 4), "translation": slice(4, 7), "scale": slice(7, 10)}
ROTATION, TRANSLATION, SIZE = COLUMNS.values()
NO_CHANGE = np.array([0, 0, 0, 1, 0, 0, 0, 1, 1, 1], np.float32)


def part(array: Floats3, first: int, second: int) -> Pack:
    """A view here, and a pointer in a compiled kernel."""
    view: Pack = array[first, second]
    return view


def span(array: Floats3, first: int, second: int) -> Pack:
    """Like `part`, but it runs on through the rest of `array[first]`."""
    return array[first, second:].reshape(-1)


def aligned(rows: int, *shape: int, older: Floats | None = None) -> Floats:
    """Zeros that start on a cache line, so that no matrix or vector lies across two. `older` is copied in."""
    size = rows * math.prod(shape)
    spare = np.zeros(size + _CACHE_LINE // 4, np.float32)
    array = spare[-spare.ctypes.data % _CACHE_LINE // 4 :][:size].reshape(rows, *shape)
    if older is not None:
        array[: len(older)] = older[:rows]
    return array


class SoaLayout:
    """Nodes that move and are drawn come first, then the others that move, then those that never do."""

    def __init__(self, rig: Rig) -> None:
        skeleton = rig.skeleton
        self.parents = _checked_parents(rig)
        count = len(self.parents)
        animated = rig.animated
        if animated is None:
            animated = frozenset(channel.node for clip in rig.clips.values() for channel in clip.channels)
        moving = self.with_ancestors([*animated, *skeleton.joints, *np.flatnonzero(self.parents < 0)])
        ik_nodes = [node for leg in rig.legs for node in leg] + ([rig.grip[0]] if rig.grip else [])
        ik_nodes += [rig.humanoid[hand] for hand in ("leftHand", "rightHand") if hand in rig.humanoid]
        drawn = self.with_ancestors(range(count) if rig.essential is None else rig.essential)
        # What is drawn on a node that never moves is drawn on the nearest moving node above it.
        self.essential = essential = (drawn & (moving | (rig.essential is None))) | self.with_ancestors(
            ik_nodes
        )
        self.nodes = np.argsort(np.where(moving, ~essential, 2), kind="stable")  # (nodes,) by lane
        self.lane_of = np.argsort(self.nodes).astype(np.int32)  # (nodes,) by node
        self.moving_packs = _packs(int(moving.sum()))
        self.essential_packs = _packs(int((moving & essential).sum()))
        self.essential_count = int(essential.sum())
        depths = [0] * (count + 1)
        for node, parent in enumerate(self.parents.tolist()):
            depths[node] = depths[parent] + 1
        self.depth = max(*depths, 1)  # of the longest chain
        # Taking a level at a time lets the processor work on one limb while it waits for another's parent.
        order = np.lexsort(np.array([depths[:-1], ~essential]))
        self.hierarchy = np.stack([order, self.parents[order], self.lane_of[order]], axis=1).astype(np.int32)
        self.rest: Floats2 = np.hstack(
            [skeleton.rotations, skeleton.translations, skeleton.scales], dtype=np.float32
        )

    def with_ancestors(self, nodes: Iterable[int]) -> NDArray[np.bool_]:
        """(nodes,) true for each of `nodes` and everything above it."""
        chosen = np.zeros(len(self.parents), bool)
        for node in nodes:
            if not 0 <= node < len(chosen):
                raise SwordplayError(f"node {node} is not among the skeleton's {len(chosen)}")
            while node >= 0 and not chosen[node]:
                chosen[node] = True
                node = self.parents[node]
        return chosen

    def pack(self, poses: Floats3, *, still_nodes: bool = False) -> Floats3:
        """(poses, nodes, 10) as (poses, packs, PACK). Nodes that never move are left out unless asked for."""
        packs = _packs(len(self.nodes)) if still_nodes else self.moving_packs
        nodes = self.nodes[: packs * LANES]
        padded = np.empty((len(poses), packs * LANES, len(NO_CHANGE)), np.float32)
        padded[:, : len(nodes)] = poses[:, nodes]
        padded[:, len(nodes) :] = NO_CHANGE
        by_component = padded.reshape(len(poses), packs, LANES, len(NO_CHANGE)).swapaxes(2, 3)
        return np.ascontiguousarray(by_component).reshape(len(poses), packs, PACK)


def _packs(lanes: int) -> int:
    return -(-lanes // LANES)


def _checked_parents(rig: Rig) -> Ints:
    skeleton = rig.skeleton
    parents = np.asarray(skeleton.parents, np.int32)
    count = len(skeleton.names)
    shapes = (parents.shape, skeleton.rotations.shape, skeleton.translations.shape, skeleton.scales.shape)
    if not count or shapes != ((count,), (count, 4), (count, 3), (count, 3)):
        raise SwordplayError("a skeleton needs a node, and a parent and a rest transform for each")
    if ((parents < -1) | (parents >= np.arange(count))).any():
        raise SwordplayError("in a skeleton, a parent must come before its children")
    return parents
