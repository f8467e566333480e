"""Finding a humanoid's bones: from what is given, else from joint names, else from its shape (RIG-01).

The ends are found first: the head, the hands and the feet. What lies between them is then picked from
each end's ancestors by its proportions, which passes over twist and helper joints.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from swordplay.character.humanoid import bones
from swordplay.character.humanoid.fingers import find_fingers
from swordplay.character.humanoid.joint_names import JointNames
from swordplay.character.humanoid.limb_shapes import LimbShapes
from swordplay.character.skeleton.body_parts import BodyParts
from swordplay.character.skeleton.name_words import Side
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core.transforms import Reals, unit

_UPRIGHT = math.cos(math.radians(25))


def is_named_as_humanoid(shape: BodyShape, names: JointNames, pose: Reals) -> bool:
    """Whether it has hands and feet by name, and stands upright with the hands off the ground."""
    tops = names.every("head")[:1] or [
        node for side in bones.SIDES for node in names.every("UpperArm", side)[:1]
    ]
    hands = [hand for side in bones.SIDES if (hand := names.hand(side)) is not None]
    feet = [foot for side in bones.SIDES for foot in names.every("Foot", side)[:1]]
    if not tops or len(hands) + len(feet) < 4:
        return False
    ground = pose[feet, 3, :3].mean(axis=0)
    up = pose[tops, 3, :3].mean(axis=0) - ground
    return bool(unit(up)[2] > _UPRIGHT and pose[hands, 3, 2].min() - ground[2] > 0.2 * up[2])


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
    if parts.hips not in shape.above(head):  # the shape was misread
        back = [humanoid[bone] for bone in bones.TORSO if bone in humanoid]
        parts = replace(parts, hips=back[0], spine=back[:2][-1], chest=back[-1])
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
        self._shapes = LimbShapes(shape, names, pose)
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
                self._add_leg(side, self._leg_above(side, foot, feet[other]))
        if all(bone in self._found for bone in bones.REQUIRED[1:]):
            self._add_trunk()
        return {bone: self._found[bone] for bone in bones.BONES if bone in self._found}

    def _add(self, bone: str, node: int | None) -> None:
        if node is not None and node not in self._found.values():
            self._found.setdefault(bone, node)

    def _known(self, side: Side | None, part: str) -> int | None:
        """What is given, or else what is named so."""
        finders = {"Hand": self._names.hand, "LowerLeg": self._names.knee}
        named = finders[part](side) if side and part in finders else self._names.first(part, side)
        return self._found.get((side or "") + part, named)

    def _hand(self, side: Side) -> int | None:
        """The end of the arm: its hand, or its last joint."""
        known = self._known(side, "Hand")
        if (
            known is None
            and (top := self._found.get(f"{side}UpperArm", self._parts.arms.get(side))) is not None
        ):
            return self._shapes.hand_of(top)
        return known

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
        own = self._joints - set(self._shape.above(self._parts.head if other_end is None else other_end))
        return [*(node for node in self._shape.above(end)[:-1] if node in own), end]

    def _leg_above(self, side: Side, foot: int, other_foot: int | None) -> list[int]:
        """A foot that hangs on an IK control ends the leg that comes nearest to it."""
        shape, heights = self._shape, self._points[:, 2]
        leg, thigh = self._limb_above(foot, other_foot), self._known(side, "UpperLeg")
        tops = self._parts.legs if thigh is None else (thigh,)
        apart = [
            top for top in tops if foot not in shape.below(top) and heights[top] > 2 * heights[leg].max()
        ]
        if apart:
            top = min(apart, key=lambda top: self._shapes.distance(shape.chain(top)[-1], foot))
            ankle = next((node for node in leg if shape.area[node] > 0), foot)
            clear = heights[ankle] + 0.15 * (heights[top] - heights[ankle])
            return [*(node for node in shape.skinned(shape.below(top)) if heights[node] > clear), ankle]
        if self._known(side, "Foot") is None:
            return self._limb_above(self._shapes.foot_of(leg[0]), other_foot)
        return leg

    def _add_arm(self, side: Side, path: list[int]) -> None:
        self._add_limb(side, bones.ARM, path)
        upper, hand = self._found.get(f"{side}UpperArm"), self._found.get(f"{side}Hand")
        if upper is None:
            return
        inner = [node for node in path if node < upper and self._names.parts.get(node) != "helper"]
        named = [node for node in self._names.every("Shoulder", side) if node not in self._shape.below(upper)]
        self._add(
            f"{side}Shoulder",
            next(iter([node for node in named if node in path] or named or inner[-1:]), None),
        )
        if hand is not None:
            reach = 0.7 * self._shapes.distance(upper, hand)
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
            reach = self._shapes.distance(foot, self._found.get(f"{side}UpperLeg", foot))
            named = [
                node for node in self._names.every("Toes", side) if self._shapes.distance(foot, node) < reach
            ]
            self._add(f"{side}Toes", next(iter(named or ahead), None))

    def _add_limb(self, side: Side, parts: tuple[str, ...], path: list[int]) -> None:
        """A joint named as a knee or an elbow may be a helper beside the limb, if another is in it."""
        known = [self._known(side, part) for part in parts]
        for at, part in enumerate(parts[:2]):
            if side + part not in self._found and known[at] not in path:
                in_limb = [node for node in self._names.every(part, side) if node in path]
                known[at] = in_limb[0] if in_limb else None if self._is_beside(known[at], path) else known[at]
        picked = self._shapes.pick(path[:-1], (known[0], known[1], known[2]), path[-1])
        for part, node in zip(parts, picked, strict=True):
            self._add(side + part, node)

    def _is_beside(self, node: int | None, path: list[int]) -> bool:
        """Whether it is a leaf on a limb whose own joints move the skin."""
        if node is None or self._shape.skinned(self._shape.children[node]):
            return False
        return self._shape.parents[node] in path and int(np.count_nonzero(self._shape.area[path])) > 2

    def _add_trunk(self) -> None:
        shape, found, heights = self._shape, self._found, self._points[:, 2]
        arms = [found[f"{side}UpperArm"] for side in bones.SIDES]
        head = self._known(None, "head")
        head = self._head() if head is None else head
        hips = found.get("hips", self._hips(head))
        thighs = [found[f"{side}UpperLeg"] for side in bones.SIDES]
        too_high = "hips" not in found and heights[hips] > heights[[*arms, *thighs]].mean() + 0.1
        if too_high and (chain := self._shapes.back_between(thighs, arms)):
            hips, head = chain[0], found.get("head", head if head in chain else chain[-1])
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

    def _head(self) -> int:
        """The guess may be a leaf inside the head: a short step on from a joint that tops a neck."""
        head = self._parts.head
        line = [node for node in self._shape.above(head) if node > self._parts.chest][-3:]
        if len(line) < 3 or self._shape.skinned(self._shape.children[head]):
            return head
        return line[1] if self._shapes.distance(*line[1:]) < 0.75 * self._shapes.distance(*line[:2]) else head

    def _hips(self, head: int) -> int:
        """The joint of that name if the back hangs on it, or else the one where the legs meet the back."""
        named = [node for node in self._names.every("hips") if head in self._shape.below(node)]
        return named[0] if named else self._parts.hips
