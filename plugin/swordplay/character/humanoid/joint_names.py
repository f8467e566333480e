"""What the names of joints say, in the habits of Mixamo, Unreal, Rigify, Maya, Biped, Daz and others."""

from collections import defaultdict

from swordplay.character.skeleton import name_words
from swordplay.character.skeleton.name_words import Side
from swordplay.character.skeleton.skin_weights import BodyShape

_PARTS = name_words.vocabulary({
    "hips": "hips pelvis hip",
    "neck": "neck",
    "head": "head",
    "Shoulder": "clavicle collar collarbone scapula shoulder",
    "UpperArm": "upperarm uparm armupper shldr humerus bicep",
    "LowerArm": "forearm lowerarm lowarm armlower elbow",
    "Hand": "hand fist",
    "wrist": "wrist palm",
    "UpperLeg": "thigh upleg upperleg legupper femur",
    "leg": "leg",
    "LowerLeg": "shin calf knee lowerleg lowleg leglower",
    "Foot": "foot ankle",
    "Toes": "toe toes ball",
    "Thumb": "thumb",
    "Index": "index",
    "Middle": "middle mid",
    "Ring": "ring",
    "Little": "little pinky pinkie",
    "finger": "finger fingers",
    "helper": "ik fk pole target ctrl control end tip top nub leaf twist roll tweak share sharebone helper "
    "corrective slot socket weapon prop attach hair skirt pad guard armor armour metacarpal",
})  # fmt: skip
# A name that says two of these means the first, as `LeftHandIndex1` does.
_PRECEDENCE = ("helper", "Thumb", "Index", "Middle", "Ring", "Little", "finger", "Toes")


class JointNames:
    def __init__(self, shape: BodyShape) -> None:
        self._shape = shape
        self._nodes: dict[tuple[Side | None, str], list[int]] = defaultdict(list)
        self.parts: dict[int, str] = {}  # by node, for those whose name says one
        for node in sorted(shape.skinned(shape.joints)):
            words = name_words.known_words(shape.skeleton.names[node], _PARTS)
            if said := [_PARTS[word] for word in words if word in _PARTS]:
                part = self.parts[node] = next((part for part in _PRECEDENCE if part in said), said[-1])
                self._nodes[name_words.side(words), part].append(node)

    def every(self, part: str, side: Side | None = None) -> list[int]:
        """Parents first. Where a rig has the part twice, as Rigify does, only those that move skin."""
        nodes = self._nodes.get((side, part), [])
        return [node for node in nodes if self._shape.area[node] > 0 or part == "hips"] or nodes

    def knee(self, side: Side) -> int | None:
        """Mixamo and HumanIK call it the leg, below an `UpLeg`."""
        thigh = self.first("UpperLeg", side)
        legs = [node for node in self.every("leg", side) if thigh is not None and node > thigh]
        return next(iter(self.every("LowerLeg", side) or legs), None)

    def first(self, part: str, side: Side | None = None) -> int | None:
        return next(iter(self.every(part, side)), None)

    def hand(self, side: Side) -> int | None:
        return next(iter(self.every("Hand", side) or self.every("wrist", side)), None)
