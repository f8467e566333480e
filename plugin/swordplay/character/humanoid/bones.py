"""The humanoid bones of VRM 1.0, and which hangs on which."""

from collections.abc import Container, Iterator, Mapping
from itertools import pairwise

from swordplay.character.skeleton.name_words import Side

SIDES: tuple[Side, Side] = ("left", "right")
TORSO = ("hips", "spine", "chest", "upperChest")
TRUNK = (*TORSO, "neck", "head")
ARM = ("UpperArm", "LowerArm", "Hand")
LEG = ("UpperLeg", "LowerLeg", "Foot")
FINGERS = ("Index", "Middle", "Ring", "Little")
REQUIRED = ("hips", "leftUpperArm", "rightUpperArm", "leftUpperLeg", "rightUpperLeg")


def limb(side: Side, parts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(side + part for part in parts)


def digit(side: Side, finger: str) -> tuple[str, ...]:
    """The three bones of a finger or the thumb, from the hand outwards."""
    if finger == "Thumb":
        return limb(side, ("ThumbMetacarpal", "ThumbProximal", "ThumbDistal"))
    return limb(side, (f"{finger}Proximal", f"{finger}Intermediate", f"{finger}Distal"))


def _chains() -> Iterator[tuple[str, ...]]:
    yield TRUNK
    yield "head", "jaw"
    for side in SIDES:
        yield "head", f"{side}Eye"
        yield "hips", *limb(side, (*LEG, "Toes"))
        yield "upperChest", *limb(side, ("Shoulder", *ARM))
        yield from ((f"{side}Hand", *digit(side, finger)) for finger in ("Thumb", *FINGERS))


PARENTS = {child: parent for chain in _chains() for parent, child in pairwise(chain)}
BONES = ("hips", *PARENTS)  # parents come first


def nearest(bone: str, present: Container[str]) -> str:
    """The bone if a skeleton has it, or else the nearest one above it."""
    while bone not in present and bone in PARENTS:
        bone = PARENTS[bone]
    return bone


def is_under(bone: str, top: str) -> bool:
    """Whether `bone` is `top` or hangs on it."""
    return nearest(bone, {top}) == top


def from_vrm(bones: Mapping[str, int]) -> dict[str, int]:
    """A VRM's own map in the names of version 1.0, which renamed the thumb's bones."""
    renamed = dict(bones)
    for side in SIDES:
        if f"{side}ThumbIntermediate" in bones:
            old = limb(side, ("ThumbProximal", "ThumbIntermediate", "ThumbDistal"))
            renamed |= {
                new: bones[was] for new, was in zip(digit(side, "Thumb"), old, strict=True) if was in bones
            }
    return {bone: renamed[bone] for bone in BONES if bone in renamed}
