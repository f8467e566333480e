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

_LIMB_PARTS = ("LowerArm", "Hand", "wrist", "UpperLeg", "leg", "LowerLeg", "Foot")


class JointNames:
    def __init__(self, shape: BodyShape) -> None:
        self._shape = shape
        self._nodes: dict[tuple[Side | None, str], list[int]] = defaultdict(list)
        self.parts: dict[int, str] = {}  # by node, for those whose name says one
        for node in sorted(shape.joints):
            # A bare joint is a control, unless it goes on with a limb, as under a robe or inside a mitten.
            is_bare, parent = shape.area_below[node] == 0, shape.parents[node]
            if is_bare and not (parent >= 0 and (shape.area[parent] > 0 or parent in self.parts)):
                continue
            words = name_words.known_words(shape.skeleton.names[node], _PARTS)
            said = [_PARTS[word] for word in words if word in _PARTS]
            part = next((part for part in _PRECEDENCE if part in said), said[-1] if said else "")
            if part and (part in _LIMB_PARTS or not is_bare):
                self.parts[node] = part
                self._nodes[name_words.side(words), part].append(node)

    def every(self, part: str, side: Side | None = None) -> list[int]:
        """Parents first. Where a rig has the part twice, as Rigify does, only those that move skin."""
        nodes = self._nodes.get((side, part), [])
        moving = [node for node in nodes if self._shape.area[node] > 0 or part == "hips"]
        return moving or self._shape.skinned(nodes) or nodes

    def knee(self, side: Side) -> int | None:
        """Mixamo and HumanIK call it the leg, below an `UpLeg`."""
        thigh = self.first("UpperLeg", side)
        legs = [node for node in self.every("leg", side) if thigh is not None and node > thigh]
        return next(iter(self.every("LowerLeg", side) or legs), None)

    def first(self, part: str, side: Side | None = None) -> int | None:
        return next(iter(self.every(part, side)), None)

    def hand(self, side: Side) -> int | None:
        return next(iter(self.every("Hand", side) or self.every("wrist", side)), None)
