"""Telling arms from legs and front from back, by the skeleton's shape, with its names as hints.

Poses here are Z up, but in the file's units and facing any way.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from swordplay.character.skeleton import name_words
from swordplay.character.skeleton.limbs import Pair, find_pairs
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core.transforms import Reals, unit

_UP = np.array((0.0, 0.0, 1.0))
_GLTF_FORWARD = np.array((0.0, -1.0, 0.0))
_GROUND = 0.14  # of the height: what reaches lower is a leg
_SHORTEST_ARM = 0.18  # of the height; a beak or an ear is less
_WRIST = 0.78  # of the way along an arm


@dataclass(frozen=True)
class BodyParts:
    biped: bool
    hips: int
    spine: int
    chest: int
    head: int
    jaw: int
    feet: tuple[int, ...] = ()
    hands: dict[name_words.Side, int] = field(default_factory=dict)
    arms: dict[name_words.Side, int] = field(default_factory=dict)  # where each leaves the body
    legs: tuple[int, ...] = ()  # likewise


class LimbFinder:
    """The limbs of a body that stands in `pose`."""

    def __init__(self, shape: BodyShape, pose: Reals, biped: bool | None, *, revise: bool) -> None:
        """Without `revise` it guesses as the first release did."""
        self._shape = shape
        self._pose = pose
        self._skin = shape.skin(pose)
        self._ground, self._height = self._skin[:, 2].min(), max(np.ptp(self._skin[:, 2]), 1e-30)
        self.pairs = find_pairs(shape, pose)
        self.legs, self._loose_feet = self._find_legs()
        self._arms = self._find_arms(revise)
        self.biped = self._stands_upright() if biped is None else biped
        if self.biped:
            self.legs = [pair for pair in self.legs if pair is not self._arms]
        self.feet = tuple(
            self._foot(chain) for pair in self._loose_feet or self.legs for chain in pair.chains
        )

    def axis(self, poses: Reals) -> Reals:
        """A level line from tail to nose or from nose to tail, on average over `poses`."""
        limbs = [*self.legs, *([self._arms] if self._arms else [])] or self.pairs[:1]
        if limbs:
            mean = poses.mean(axis=0)
            spans = np.array([unit(pair.across(mean)) * (1, 1, 0) * pair.area**0.5 for pair in limbs])
            if np.abs(spans).max() > 1e-3:
                return np.cross(_UP, main_direction(spans))
        level = (self._skin - self._skin.mean(axis=0)) * (1, 1, 0)
        along = main_direction(level)
        long = np.ptp(level @ along) > 1.5 * np.ptp(level @ np.cross(_UP, along))
        return along if long and np.ptp(level @ along) > self._height else _GLTF_FORWARD

    def frontness(self, axis: Reals, poses: Reals) -> float:
        """Above zero if the body faces along `axis`. Each sign votes by how far it can be trusted."""
        mean = poses.mean(axis=0)
        votes = 0.4 * float(axis @ _GLTF_FORWARD) + 2.5 * self._named_sides(axis, mean)
        if self.biped:
            return votes + 1.5 * self._toes(axis, poses[0]) + 1.5 * self._knees(axis, poses)
        return votes + self._head_end(axis, mean)

    def body_parts(self, forward: Reals, poses: Reals) -> BodyParts:
        shape = self._shape
        arms = self._sided_arms(forward, poses.mean(axis=0))
        legs = [chain[0] for pair in (*self.legs, *self._loose_feet) for chain in pair.chains]
        head = self._head(forward)
        roots = {side: chain[0] for side, chain in arms.items()}
        if arms:
            chest = shape.meeting([*roots.values(), *([head] if len(roots) == 1 else [])])
        else:
            chest = shape.meeting([head, *self._outermost_legs(forward)])
        hips = self._hips(head, chest, self._outermost_legs(-forward))
        back = [node for node in shape.above(head) if node > hips]
        if chest not in back and arms:  # arms that hang on the root, as Rigify's do
            shoulders = self._pose[min(roots.values()), 3, 2]
            chest = max((node for node in back if self._pose[node, 3, 2] <= shoulders), default=hips)
        chest = max(chest, hips)
        jaw = next(iter(shape.named("jaw", shape.below(head))), head)
        hands = {side: self._hand(chain) for side, chain in arms.items()}
        spine = min(back[0], chest) if back else hips
        return BodyParts(self.biped, hips, spine, chest, head, jaw, self.feet, hands, roots, tuple(legs))

    def _parts(self, pair: Pair) -> set[str]:
        return set().union(*(self._shape.parts[node] for node in pair.first))

    def _paired_nodes(self) -> set[int]:
        return {node for pair in self.pairs for chain in pair.chains for node in self._shape.below(chain[0])}

    def _level(self, point: Reals) -> float:
        return float((point[2] - self._ground) / self._height)

    def _limb_skin(self, node: int) -> Reals:
        return self._shape.skin(self._pose, self._shape.below(node))

    def _find_legs(self) -> tuple[list[Pair], list[Pair]]:
        """Legs, and feet that are apart from them, as where an IK control is also the foot's bone."""
        grounded = []
        for pair in self.pairs:
            lowest = min(self._level(self._limb_skin(chain[0]).min(axis=0)) for chain in pair.chains)
            parts = self._parts(pair)
            if "appendage" not in parts and (lowest < _GROUND or parts & {"leg", "foot"}):
                grounded.append(pair)
        low = [
            pair for pair in grounded if self._level(pair.root(self._pose)) < _GROUND and len(pair.first) < 3
        ]
        low += [
            pair
            for pair in grounded
            if pair not in low and any(self._is_foot_of(pair, leg) for leg in grounded)
        ]
        legs = [pair for pair in grounded if pair not in low]
        if not legs:
            return low, []
        return [pair for pair in legs if pair.area > 0.15 * legs[0].area], low

    def _is_foot_of(self, foot: Pair, leg: Pair) -> bool:
        """Whether it lies on the ground, right under the last joint of the other."""
        joints = self._pose[:, 3, :3]
        top, knee, ankle = joints[leg.first[0]], joints[leg.first[-1]], foot.root(self._pose)
        under = np.linalg.norm((leg.root(self._pose) - ankle)[:2]) < 0.5 * (top[2] - ankle[2])
        return bool(under and joints[foot.first, 2].max() < knee[2] and self._level(ankle) < _GROUND)

    def _find_arms(self, revise: bool) -> Pair | None:
        """The likeliest pair to hold a weapon, even if it turns out to be forelegs."""
        lowest = min(self.legs, key=lambda pair: pair.root(self._pose)[2], default=None)

        def likelihood(pair: Pair) -> float:
            parts, root = self._parts(pair), pair.root(self._pose)
            offsets = self._limb_skin(pair.first[0]) - self._pose[pair.first[0], 3, :3]
            length = float(np.linalg.norm(offsets, axis=1).max() / self._height)
            named = 4 * bool(parts & {"arm", "hand"}) - 4 * bool(parts & {"appendage", "leg", "jaw"})
            fingers = any(len(self._shape.children[node]) > 2 for node in pair.first[2:])
            low = lowest is not None and self._level(root) < self._level(lowest.root(self._pose)) + 0.08
            size = 4 * min(length, 0.35) + pair.area - 3 * (length < _SHORTEST_ARM)
            return named + size + fingers - 3 * low - 0.6

        others = [pair for pair in self.pairs if pair is not lowest and pair not in self._loose_feet]
        best = max(others, key=lambda pair: likelihood(pair) - revise * self._ends_trunk(pair), default=None)
        return best if best and likelihood(best) > 0 else None

    def _ends_trunk(self, pair: Pair) -> bool:
        """Whether nothing else hangs where it does, as with ears. Arms have a neck between them."""
        parent = self._shape.parents[pair.first[0]]
        return parent >= 0 and len(self._shape.skinned(self._shape.children[parent])) == 2

    def _stands_upright(self) -> bool:
        if self._arms is None:  # one arm will do, if it is named as one
            return len(self.legs) < 2 and bool(self._named_arms()) and not self._shape.named("tail")
        legs = [pair for pair in self.legs if pair is not self._arms]
        if not legs:  # a ghost or a genie
            return "hand" in self._parts(self._arms) and self._arms not in self.legs
        back = unit(self._arms.root(self._pose) - legs[0].root(self._pose))
        return len(legs) == 1 and bool(back[2] > (0.85 if self._arms in self.legs else 0.6))

    def _named_sides(self, axis: Reals, pose: Reals) -> float:
        right = np.cross(axis, _UP)
        votes = []
        for pair in self.pairs:
            sides = [self._side(chain) for chain in pair.chains]
            if set(sides) == {"left", "right"}:
                mirrored = np.linalg.det(pose[self._shape.above(pair.first[0])[-2:][0], :3, :3]) < 0
                towards_second = np.sign(pair.across(pose) @ right)
                votes.append(towards_second * (1 if (sides[1] == "right") != mirrored else -1))
        return float(np.mean(votes)) if votes else 0.0

    def _side(self, chain: Sequence[int]) -> name_words.Side | None:
        return next(filter(None, (name_words.side(self._shape.words[node]) for node in chain)), None)

    def _toes(self, axis: Reals, pose: Reals) -> float:
        """Feet reach further in front of the ankle than behind it."""
        votes = []
        for foot in self.feet:
            along = (self._shape.skin(pose, self._shape.below(foot)) - pose[foot, 3, :3]) @ axis
            votes.append((along.max() + along.min()) / max(np.ptp(along), 1e-30))
        return float(np.clip(3 * np.mean(votes), -1, 1)) if votes else 0.0

    def _knees(self, axis: Reals, poses: Reals) -> float:
        """Knees bend forwards."""
        votes = []
        for chain in (chain for pair in self.legs for chain in pair.chains):
            leg = [node for node in chain if node <= self._foot(chain)][-3:]
            if len(leg) == 3:
                hip, knee, ankle = poses[:, leg, 3, :3].transpose(1, 0, 2)
                votes.append(np.mean(np.cross(unit(ankle - knee), unit(knee - hip)) @ np.cross(axis, _UP)))
        return float(np.clip(5 * np.mean(votes), -1, 1)) if votes else 0.0

    def _head_end(self, axis: Reals, pose: Reals) -> float:
        shape = self._shape
        middle = self._skin.mean(axis=0)
        for part, weight in (("head", 4), ("jaw", 4), ("tail", -4)):
            if nodes := shape.named(part):
                own = shape.skin(self._pose, range(nodes[0], nodes[0] + 1))  # a snake hangs on its head
                offset = ((own if part == "head" else self._limb_skin(nodes[0])).mean(axis=0) - middle) @ axis
                return weight * float(np.clip(10 * offset / max(np.ptp(self._skin @ axis), 1e-30), -1, 1))
        if len(self.legs) > 1:  # skeletons grow from the hips, and heads are carried high
            hind, fore = sorted(self.legs, key=lambda pair: pair.root(pose) @ axis)[:: len(self.legs) - 1]
            depths = [len(shape.above(pair.first[0])) for pair in (hind, fore)]
            top = self._skin[self._skin[:, 2].argmax()]
            return float(np.sign(depths[1] - depths[0]) + 0.6 * np.sign((top - middle) @ axis))
        along = self._skin @ axis  # the thinner end is a tail
        ends = [self._skin[np.abs(along - end) <= 0.12 * np.ptp(along)] for end in (along.min(), along.max())]
        behind, ahead = (np.ptp(end @ np.cross(axis, _UP)) + 1e-30 for end in ends)
        return float(np.clip(2 * np.log(ahead / behind), -1, 1))

    def _sided_arms(self, forward: Reals, pose: Reals) -> dict[name_words.Side, list[int]]:
        if not self.biped:
            return {}
        if self._arms is None:
            return self._named_arms()
        left, right = self._arms.chains
        sides = self._side(left), self._side(right)
        by_name = set(sides) == {"left", "right"}  # in a mirrored model, the artist's right hand still leads
        swapped = sides[0] == "right" if by_name else self._arms.across(pose) @ np.cross(forward, _UP) < 0
        return {"right": left, "left": right} if swapped else {"right": right, "left": left}

    def _named_arms(self) -> dict[name_words.Side, list[int]]:
        shape, arms = self._shape, dict[name_words.Side, list[int]]()
        paired = self._paired_nodes()  # a wing has a shoulder too
        lone_arms = [node for node in shape.named("arm") if node not in paired]
        for node in shape.named("hand") or lone_arms:
            shoulder = next(iter(shape.named("arm", shape.above(node))), node)
            arms.setdefault(self._side([node]) or "right", shape.chain(shoulder))
        return arms

    def _outermost_legs(self, direction: Reals) -> list[int]:
        pair = max(self.legs, key=lambda pair: pair.root(self._pose) @ direction, default=None)
        return [chain[0] for chain in pair.chains] if pair else []

    def _hips(self, head: int, chest: int, legs: list[int]) -> int:
        """Where the legs meet the back, unless that is a root on the floor, as in a flattened rig."""
        shape, joints = self._shape, self._pose[:, 3, :3]
        if legs:
            fork = shape.meeting([head, *legs])
            if shape.area[fork] > 0 or self._level(joints[fork]) > self._level(joints[legs[0]]) / 2:
                return fork
        line = shape.above(head if legs else chest)
        skinned = [node for node in line if shape.area[node] > 0]
        return (shape.named("hips", line) or skinned or [chest])[0]

    def _head(self, forward: Reals) -> int:
        shape = self._shape
        if named := shape.named("head"):
            return named[0]
        limbs = self._paired_nodes()
        trunk = [node for node in np.flatnonzero(shape.area > 0.005).tolist() if node not in limbs]
        trunk = trunk or [int(shape.area.argmax())]
        direction = _UP if self.biped or np.ptp(self._skin @ forward) < self._height / 2 else forward
        reaches = {node: (shape.skin(self._pose, range(node, node + 1)) @ direction).max() for node in trunk}
        near_end = max(reaches.values()) - 0.1 * np.ptp(self._skin @ direction)
        return max((node for node in trunk if reaches[node] >= near_end), key=lambda node: shape.area[node])

    def _hand(self, arm: list[int]) -> int:
        shape = self._shape
        for part in ("hand", "wrist"):
            if named := shape.named(part, shape.below(arm[0])):
                return named[0]
        joints = self._pose[arm, 3, :3]
        beyond = np.linalg.norm(self._limb_skin(arm[-1]) - joints[-1], axis=1).max()
        along = np.cumsum([0, *np.linalg.norm(np.diff(joints, axis=0), axis=1)])
        fingers = np.array([len(shape.skinned(shape.children[node])) > 2 for node in arm])
        return arm[int(np.argmin(np.abs(along / max(along[-1] + beyond, 1e-30) - _WRIST) - 0.15 * fingers))]

    def _foot(self, leg: list[int]) -> int:
        if named := self._shape.named("foot", leg):
            return named[0] if self.biped else named[-1]
        heights = self._pose[leg, 3, 2] - self._ground
        return next((node for node, z in zip(leg, heights, strict=True) if z < 0.32 * heights[0]), leg[-1])


def main_direction(vectors: Reals) -> Reals:
    return np.asarray(np.linalg.eigh(vectors.T @ vectors)[1][:, -1])
