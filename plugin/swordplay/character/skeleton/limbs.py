"""Finding pairs of limbs: branches of the skeleton that mirror each other.

Bone lengths are compared, not positions, so the pose does not matter and neither do the names.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from swordplay.character.skeleton import name_words
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core.transforms import Reals

_MOST_SIBLINGS = 24  # only the largest are compared
_LARGEST_MISMATCH = 0.25
_HALF_OF_A_FORK = 0.25  # of the branch's skin, at least
_SMALLEST_SHARE = 0.002  # of the skin


@dataclass(frozen=True)
class Pair:
    """Two chains of nodes, each from the body to a tip."""

    first: list[int]
    second: list[int]
    area: float  # share of the skin

    @property
    def chains(self) -> tuple[list[int], list[int]]:
        return self.first, self.second

    def across(self, pose: Reals) -> Reals:
        """From the first limb to the second, at the first joints that are clearly apart."""
        count = min(len(self.first), len(self.second), 3)
        gaps: Reals = pose[self.second[:count], 3, :3] - pose[self.first[:count], 3, :3]
        lengths = np.linalg.norm(gaps, axis=1)
        return np.asarray(gaps[np.argmax(lengths >= 0.3 * lengths.max())])

    def root(self, pose: Reals) -> Reals:
        return np.asarray(pose[self.first[0], 3, :3] + pose[self.second[0], 3, :3]) / 2


def find_pairs(shape: BodyShape, pose: Reals) -> list[Pair]:
    """The outermost pairs, so fingers are not among them, with the largest first."""
    pairs = []
    waiting = [[node for node, parent in enumerate(shape.parents) if parent < 0]]
    while waiting:
        siblings = [node for node in waiting.pop() if shape.area_below[node] > _SMALLEST_SHARE]
        single = set(siblings)
        largest = sorted(siblings, key=lambda node: -shape.area_below[node])[:_MOST_SIBLINGS]
        for _, first, second in sorted(_matches(shape, pose, largest)):
            if {first, second} <= single:
                single -= {first, second}
                area = float(shape.area_below[[first, second]].sum())
                pairs.append(Pair(shape.chain(first), shape.chain(second), area))
        waiting += [shape.children[node] for node in sorted(single)]
    return sorted(pairs, key=lambda pair: -pair.area)


def _matches(shape: BodyShape, pose: Reals, siblings: list[int]) -> Iterator[tuple[float, int, int]]:
    if len(siblings) < 2:
        return
    siblings = [node for node in siblings if not _is_trunk(shape, node)]
    bones = {node: _bone_lengths(shape, pose, node) for node in siblings}
    for first, second in combinations(sorted(siblings), 2):
        sides = {name_words.side(shape.words[first]), name_words.side(shape.words[second])}
        reach = max(float(bones[first].sum()), float(bones[second].sum()), 1e-30)
        # Of four equal legs, the nearest two are a pair.
        gap = float(np.linalg.norm(pose[first, 3, :3] - pose[second, 3, :3])) / reach
        count = min(len(bones[first]), len(bones[second]))
        mismatch = float(np.abs(bones[first][:count] - bones[second][:count]).sum()) / reach
        mismatch += 0.2 * abs(np.log(shape.area_below[first] / shape.area_below[second]))
        if sides == {"left", "right"}:
            alike = _stem(shape.words[first]) == _stem(shape.words[second])
            yield mismatch + 0.02 * gap - (10 if alike else 0), first, second
        elif mismatch < _LARGEST_MISMATCH and sides not in ({"left"}, {"right"}):
            yield mismatch + 0.02 * gap, first, second


def _is_trunk(shape: BodyShape, node: int) -> bool:
    """Whether the branch forks into two equal halves, as a pelvis does and no limb."""
    if name_words.side(shape.words[node]):
        return False
    for link in shape.chain(node):
        shares = np.sort(shape.area_below[shape.children[link]])[-2:] / shape.area_below[node]
        if len(shares) == 2 and shares[0] > max(_HALF_OF_A_FORK, 0.85 * shares[1]):
            return True
    return False


def _stem(name: list[str]) -> list[str]:
    return [word for word in name_words.without_side(name) if not word.isdigit()]


def _bone_lengths(shape: BodyShape, pose: Reals, node: int) -> Reals:
    """From the parent to the node, and along its first few bones or else to the middle of its skin."""
    chain = shape.chain(node)[:3]
    parent = shape.parents[node]
    points = [pose[parent, 3, :3] if parent >= 0 else np.zeros(3), *pose[chain, 3, :3]]
    if len(chain) < 3:
        points.append(shape.skin(pose, shape.below(chain[-1])).mean(axis=0))
    return np.asarray(np.linalg.norm(np.diff(points, axis=0), axis=1))
