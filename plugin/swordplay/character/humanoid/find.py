"""Finding a humanoid's bones: from what is given, else from joint names, else from its shape (RIG-01).

The ends are found first: the head, the hands and the feet. What lies between them is then picked from
each end's ancestors by its proportions, which passes over twist and helper joints.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from swordplay.character.humanoid import bones
from swordplay.character.humanoid.fingers import find_fingers
from swordplay.character.humanoid.joint_names import JointNames
from swordplay.character.skeleton.body_parts import BodyParts
from swordplay.character.skeleton.name_words import Side
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core.transforms import Reals, unit

_UPPER_TO_LOWER = 1.08  # the usual ratio of a limb's two bones
_WORST_RATIO = math.log(3)
_LONGEST_HAND = 0.45  # of the arm with the hand
_UPRIGHT = math.cos(math.radians(25))
_LONGEST_LIMB = 24  # joints that are tried


def is_named_as_humanoid(shape: BodyShape, names: JointNames, pose: Reals) -> bool:
    """Whether it has a head, hands and feet by name, and stands with the hands off the ground."""
    hands, feet = (
        [names.hand(side) for side in bones.SIDES],
        [names.first("Foot", side) for side in bones.SIDES],
    )
    ends = [node for node in (names.first("head"), *hands, *feet) if node is not None]
    if len(ends) < 5 or shape.named("tail"):
        return False
    head, *limbs = pose[ends, 3, :3]
    up = head - (limbs[2] + limbs[3]) / 2
    return bool(unit(up)[2] > _UPRIGHT and min(limbs[0][2], limbs[1][2]) - limbs[2][2] > 0.2 * up[2])


def find_humanoid(
    shape: BodyShape, names: JointNames, pose: Reals, parts: BodyParts, given: Mapping[str, int]
) -> dict[str, int]:
    """Each bone's node, with parents first, or nothing if a biped lacks a limb. `pose` is in body space."""
    found = _Finder(shape, names, pose, parts, given).find()
    return found if all(bone in found for bone in bones.REQUIRED) else {}


def with_humanoid(parts: BodyParts, humanoid: Mapping[str, int], shape: BodyShape) -> BodyParts:
    """The body parts, set right where the humanoid's bones are not the ones that the shape suggested."""
    hands, arms = dict(parts.hands), dict(parts.arms)
    for side in bones.SIDES:
        hands[side] = humanoid[bones.nearest(f"{side}Hand", humanoid)]
        if side not in arms or hands[side] not in shape.below(arms[side]):
            arms[side] = humanoid[f"{side}UpperArm"]
    feet = tuple(humanoid[bones.nearest(f"{side}Foot", humanoid)] for side in bones.SIDES)
    thighs = [humanoid[f"{side}UpperLeg"] for side in bones.SIDES]
    legs = (*parts.legs, *(thigh for thigh in thighs if set(parts.legs).isdisjoint(shape.above(thigh))))
    head = humanoid.get("head", parts.head)
    return replace(
        parts,
        head=head,
        jaw=parts.jaw if parts.jaw in shape.below(head) else head,
        hands=hands,
        arms=arms,
        feet=parts.feet if set(parts.feet) == set(feet) else feet,
        legs=legs,
    )


class _Finder:
    def __init__(
        self, shape: BodyShape, names: JointNames, pose: Reals, parts: BodyParts, given: Mapping[str, int]
    ) -> None:
        self._shape, self._names, self._pose, self._parts = shape, names, pose, parts
        self._points = pose[:, 3, :3]
        self._joints = set(shape.joints)
        self._found = dict(given)

    def find(self) -> dict[str, int]:
        hands = {side: self._hand(side) for side in bones.SIDES}
        feet = self._feet(hands)
        for side, other in (bones.SIDES, bones.SIDES[::-1]):
            if (hand := hands[side]) is not None:
                self._add_arm(side, self._limb_above(hand, hands[other]))
            if (foot := feet[side]) is not None:
                self._add_leg(side, self._leg_above(foot, feet[other]))
        if all(bone in self._found for bone in bones.REQUIRED[1:]):
            self._add_trunk()
        return {bone: self._found[bone] for bone in bones.BONES if bone in self._found}

    def _add(self, bone: str, node: int | None) -> None:
        if node is not None and node not in self._found.values():
            self._found.setdefault(bone, node)

    def _known(self, side: Side | None, part: str) -> int | None:
        """What is given, or else what is named so."""
        named = self._names.hand(side) if side and part == "Hand" else self._names.first(part, side)
        return self._found.get((side or "") + part, named)

    def _distance(self, first: int, second: int) -> float:
        return float(np.linalg.norm(self._points[first] - self._points[second])) + 1e-9

    def _hand(self, side: Side) -> int | None:
        """The end of the arm: its hand, or its last joint."""
        shape, known = self._shape, self._known(side, "Hand")
        if known is not None or side not in self._parts.arms:
            return self._parts.hands.get(side) if known is None else known
        arm = shape.chain(self._parts.arms[side])
        skin = shape.skin(self._pose, shape.below(arm[0]))
        tip = skin[np.linalg.norm(skin - self._points[arm[0]], axis=1).argmax()]
        left = np.linalg.norm(self._points[arm] - tip, axis=1)
        for node, remaining in zip(arm, left, strict=True):
            fingers = [child for child in shape.skinned(shape.children[node]) if len(shape.chain(child)) > 1]
            if len(fingers) > 1 and remaining < _LONGEST_HAND * left[0] and node > arm[1]:
                return node
        return self._parts.hands[side]

    def _feet(self, hands: Mapping[Side, int | None]) -> dict[Side, int | None]:
        """Feet with no names to go by take the side of the hand that is above them."""
        left, right = hands["left"], hands["right"]
        mirrored = left is not None and right is not None and self._points[left, 0] > self._points[right, 0]
        guessed = sorted(self._parts.feet, key=lambda foot: self._points[foot, 0], reverse=bool(mirrored))
        by_place = dict(zip(bones.SIDES, (guessed[0], guessed[-1]), strict=True)) if len(guessed) > 1 else {}
        known = {side: self._known(side, "Foot") for side in bones.SIDES}
        return {side: by_place.get(side) if foot is None else foot for side, foot in known.items()}

    def _limb_above(self, end: int, other_end: int | None) -> list[int]:
        """The joints from the trunk to `end`, which are those that the opposite limb does not share."""
        shared = set(self._shape.above(self._parts.head if other_end is None else other_end))
        above = [node for node in self._shape.above(end)[:-1] if node in self._joints - shared]
        return [*above[-_LONGEST_LIMB:], end]

    def _leg_above(self, foot: int, other_foot: int | None) -> list[int]:
        """A foot that hangs on an IK control ends the leg that comes nearest to it."""
        shape, heights = self._shape, self._points[:, 2]
        leg = self._limb_above(foot, other_foot)
        tall = [shape.chain(top) for top in self._parts.legs if heights[top] > 2 * heights[leg].max()]
        if not tall:
            return leg
        nearest = min(tall, key=lambda chain: self._distance(chain[-1], foot))
        return [*(node for node in nearest if heights[node] > 1.5 * heights[foot]), foot]

    def _add_arm(self, side: Side, path: list[int]) -> None:
        self._add_limb(side, bones.ARM, path)
        upper, hand = self._found.get(f"{side}UpperArm"), self._found.get(f"{side}Hand")
        if upper is None:
            return
        inner = [node for node in path if node < upper and self._names.parts.get(node) != "helper"]
        named = [node for node in self._names.every("Shoulder", side) if node not in self._shape.below(upper)]
        self._add(f"{side}Shoulder", next(iter(named or inner[-1:]), None))
        if hand is not None:
            reach = 0.7 * self._distance(upper, hand)
            for bone, node in find_fingers(self._shape, self._names, self._points, side, hand, reach).items():
                self._add(bone, node)

    def _add_leg(self, side: Side, path: list[int]) -> None:
        self._add_limb(side, bones.LEG, path)
        if (foot := self._found.get(f"{side}Foot")) is not None:
            ahead = [
                node
                for node in self._shape.chain(foot)[1:2]
                if self._names.parts.get(node) != "helper" and self._points[node, 1] > self._points[foot, 1]
            ]
            self._add(f"{side}Toes", next(iter(self._names.every("Toes", side) or ahead), None))

    def _add_limb(self, side: Side, parts: tuple[str, ...], path: list[int]) -> None:
        """A simple rig may lack the hand or foot, or the lower bone too."""
        upper, lower, end = (self._known(side, part) for part in parts)
        if end is None and path[-1] not in (upper, lower):
            end = path[-1]
        above = [node for node in path if node != end]
        uppers = above if upper is None or upper == end else [upper]
        lowers = above if lower is None or lower == end else [lower]
        pairs = [
            (first, second) for first in uppers for second in lowers if self._precedes(first, second, above)
        ]
        costs = {pair: self._cost(*pair, end) for pair in pairs}
        best = min(costs, key=costs.__getitem__, default=None)
        is_guess = self._known(side, parts[2]) is None
        chosen: Sequence[int | None]
        if best and not (is_guess and end is not None and self._mismatch(*best, end) > _WORST_RATIO):
            chosen = (*best, end)
        elif not uppers:
            chosen = (end, None, None)
        else:
            chosen = (uppers[-1], end, None) if is_guess else (uppers[-1], None, end)
        for part, node in zip(parts, chosen, strict=True):
            self._add(side + part, node)

    def _precedes(self, upper: int, lower: int, path: list[int]) -> bool:
        return upper != lower and not (
            upper in path and lower in path and path.index(lower) < path.index(upper)
        )

    def _mismatch(self, upper: int, lower: int, end: int) -> float:
        return abs(math.log(self._distance(upper, lower) / self._distance(lower, end) / _UPPER_TO_LOWER))

    def _cost(self, upper: int, lower: int, end: int | None) -> float:
        """Low for two long bones in the usual proportion, whose names are not those of other things."""
        misnamed: float = sum(self._names.parts.get(node) in ("helper", "hips") for node in (upper, lower))
        misnamed += 0.5 * (self._names.parts.get(upper) == "Shoulder")
        if end is None:
            return misnamed - upper / len(self._points)
        length = self._distance(upper, lower) + self._distance(lower, end)
        # A clavicle runs across to the arm, so the last joint that fits is the likelier one.
        clavicle = abs(float(self._points[upper, 0])) < 0.75 * self._widest_child(upper, lower)
        return self._mismatch(upper, lower, end) - 0.5 * math.log(length) + misnamed + 0.5 * clavicle

    def _widest_child(self, upper: int, lower: int) -> float:
        """How far to the side the first joint between two bones is, if it is near the upper one."""
        between = [node for node in self._shape.above(lower)[:-1] if node > upper]
        near = [node for node in between if self._distance(upper, node) < 0.42 * self._distance(upper, lower)]
        return float(np.abs(self._points[near, 0]).max(initial=0))

    def _add_trunk(self) -> None:
        shape, found, heights = self._shape, self._found, self._points[:, 2]
        arms = [found[f"{side}UpperArm"] for side in bones.SIDES]
        head = self._known(None, "head")
        head = self._parts.head if head is None else head
        hips = found.get("hips", self._hips(head))
        self._add("hips", hips)
        if head in shape.below(min(arms)) or head in shape.below(max(arms)) or head in shape.above(arms[0]):
            head = shape.meeting(arms)  # it has no head of its own, so the back ends between the arms
            back = shape.above(head)
        else:
            self._add("head", head)
            back = shape.above(head)[:-1]
        if hips in back:
            back = back[back.index(hips) + 1 :]
        back = [node for node in back if node in self._joints and heights[node] >= heights[hips] - 1e-4]
        neck = self._known(None, "neck")
        if neck is None:
            fork = shape.meeting([head, *arms])
            high = heights[arms].mean() if fork not in back else -np.inf
            neck = next((node for node in back if node > fork and heights[node] >= high), None)
        self._add("neck", neck)
        torso = [node for node in back if neck not in back or node < neck]
        torso = [node for node in torso if self._names.parts.get(node) != "helper"]
        if len(torso) > 3:
            torso = [torso[0], torso[(len(torso) - 1) // 2], torso[-1]]
        for bone, node in zip(bones.TORSO[1:], torso, strict=False):
            self._add(bone, node)

    def _hips(self, head: int) -> int:
        """The joint of that name if the back hangs on it, or else the one where the legs meet the back."""
        named = [node for node in self._names.every("hips") if head in self._shape.below(node)]
        return named[0] if named else self._parts.hips
