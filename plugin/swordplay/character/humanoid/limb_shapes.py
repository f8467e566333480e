"""Picking a limb's three joints from among its twist and helper joints, by their proportions."""

import math
from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from swordplay.character.humanoid.joint_names import JointNames
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core.transforms import Reals, unit

Limb = tuple[int | None, int | None, int | None]  # upper, lower, and the hand or foot

_UPPER_TO_LOWER = 1.08  # the usual ratio of a limb's two bones
_WORST_RATIO = math.log(3)
_USUAL_HAND, _LONGEST_HAND = 0.24, 0.45  # of the arm with the hand
_STRAIGHT = math.cos(math.radians(20))
_TOE_ANGLE = math.cos(math.radians(30))  # from the line of the leg
_SHORTEST_SHIN = 0.19  # of the leg above it, which a twist joint may have halved
_SAME_PLACE = 1e-3  # metres
_MOST_TRIED = 24  # joints


class LimbShapes:
    def __init__(self, shape: BodyShape, names: JointNames, pose: Reals) -> None:
        self._shape, self._names, self._pose = shape, names, pose
        self._points = pose[:, 3, :3]

    def distance(self, first: int, second: int) -> float:
        return float(np.linalg.norm(self._points[first] - self._points[second])) + 1e-9

    def path_to_tip(self, top: int) -> list[int]:
        """From `top` to the node whose skin is furthest from it."""
        owners, _ = self._shape.skin_points(self._shape.below(top))
        reaches = np.linalg.norm(
            self._shape.skin(self._pose, self._shape.below(top)) - self._points[top], axis=1
        )
        return [node for node in self._shape.above(int(owners[reaches.argmax()])) if node >= top]

    def hand_of(self, top: int) -> int:
        """Where the fingers part, or else the joint that best ends an arm and leaves room for a hand."""
        shape, arm = self._shape, self.path_to_tip(top)[:_MOST_TRIED]
        skin = shape.skin(self._pose, shape.below(arm[-1]))
        tip = skin[np.linalg.norm(skin - self._points[top], axis=1).argmax()]
        shares = dict(zip(arm, np.linalg.norm(self._points[arm] - tip, axis=1).tolist(), strict=True))
        shares = {node: left / (shares[top] + 1e-9) for node, left in shares.items()}
        for node in arm[2:]:
            fingers = [child for child in shape.skinned(shape.children[node]) if len(shape.chain(child)) > 1]
            if len(fingers) > 1 and shares[node] < _LONGEST_HAND:
                return node

        def cost(hand: int) -> float:
            above = arm[: arm.index(hand)]
            fit = min(self._cost(*pair, hand) for pair in self._pairs(above, above))
            return fit + 3 * abs(float(shares[hand]) - _USUAL_HAND)

        return min(arm[2:], key=cost, default=arm[-1])

    def foot_of(self, top: int) -> int:
        """The last joint in line with the leg, since the toes lie ahead of it."""
        below = self._shape.below(top)
        sole = self._shape.skin_points(below)[0][self._shape.skin(self._pose, below)[:, 2].argmin()]
        line = [node for node in self._shape.above(int(sole)) if node >= top]
        chain = [node for node, child in pairwise(line) if self.distance(node, child) > _SAME_PLACE] + line[
            -1:
        ]
        points = self._points[chain]
        hip = int(points[:, 2].argmax())
        for at in range(len(chain) - 1, hip + 1, -1):
            last, rest = points[at] - points[at - 1], points[at - 1] - points[hip]
            is_long = np.linalg.norm(last) > _SHORTEST_SHIN * np.linalg.norm(rest)
            if is_long and unit(last) @ unit(rest) > _TOE_ANGLE:
                return chain[at]
        return chain[min(hip + 2, len(chain) - 1)]

    def back_between(self, thighs: Sequence[int], arms: Sequence[int]) -> list[int]:
        """The chain that rises from between the thighs, for a rig whose every part hangs on the root."""
        shape, middle = self._shape, self._points[list(thighs)].mean(axis=0)
        limbs = {node for top in (*thighs, *arms) for node in (*shape.above(top), *shape.below(top))}
        free = [node for node in shape.joints if shape.area[node] > 0 and node not in limbs]
        hips = min(free, key=lambda node: float(np.linalg.norm(self._points[node] - middle)), default=None)
        return [] if hips is None else shape.chain(hips)

    def pick(self, above: list[int], known: Limb, last: int) -> Limb:
        """`last` ends the limb. On a simple rig that may be the lower bone, or even the upper."""
        upper, lower, end = known
        is_guess = end is None
        if end is None and last not in (upper, lower):
            end = last
        above = [node for node in (*above[-_MOST_TRIED:], last) if node != end]
        uppers = above if upper in (None, end) else [upper]
        lowers = above if lower in (None, end) else [lower]
        pairs = self._pairs(uppers, lowers)
        if upper is not None and lower is not None and end not in (upper, lower):
            pairs = [(upper, lower)]
        best = min(pairs, key=lambda pair: self._cost(pair[0], pair[1], end), default=None)
        if best and not (is_guess and end is not None and self._mismatch(*best, end) > _WORST_RATIO):
            return *best, end
        if not uppers:
            return end, None, None
        return (uppers[-1], end, None) if is_guess else (uppers[-1], None, end)

    def _pairs(self, uppers: Sequence[int], lowers: Sequence[int]) -> list[tuple[int, int]]:
        return [
            (upper, lower)
            for upper, lower in product(uppers, lowers)
            if lower in self._shape.below(upper)[1:]
        ]

    def _mismatch(self, upper: int, lower: int, end: int) -> float:
        return abs(math.log(self.distance(upper, lower) / self.distance(lower, end) / _UPPER_TO_LOWER))

    def _cost(self, upper: int, lower: int, end: int | None) -> float:
        """Low for two long bones in the usual proportion, which move skin and are named as nothing else."""
        parts, area = self._names.parts, self._shape.area
        cost = sum(
            (parts.get(node) in ("helper", "hips")) + 0.3 * (area[node] == 0) for node in (upper, lower)
        )
        cost += 0.5 * (parts.get(upper) == "Shoulder") + 0.7 * self._is_clavicle(upper, lower)
        if end is None:
            return float(cost)
        length = self.distance(upper, lower) + self.distance(lower, end)
        return float(cost + self._mismatch(upper, lower, end) - math.log(length))

    def _is_clavicle(self, upper: int, lower: int) -> bool:
        """A twist joint lies well along a straight bone. A shoulder is near the clavicle, or at a corner."""
        between = [node for node in self._shape.above(lower)[:-1] if node > upper]
        if not between or (share := self.distance(upper, between[0]) / self.distance(upper, lower)) < 0.02:
            return False
        start, middle, end = self._points[[upper, between[0], lower]]
        way = np.abs(middle - start)
        from_breastbone = way[0] > way[2] and abs(start[0]) < 0.6 * way[0]
        return bool(share < 0.3 or from_breastbone or unit(middle - start) @ unit(end - middle) < _STRAIGHT)
