"""Finding the fingers of a hand, by their names or else by where they are."""

import numpy as np

from swordplay.character.humanoid import bones
from swordplay.character.humanoid.joint_names import JointNames
from swordplay.character.skeleton.name_words import Side
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core.transforms import Reals, unit

_IN_THE_PALM = 0.6  # of the next joint's distance from the wrist: a joint nearer than this is no knuckle
_THUMB_ANGLE = np.cos(np.radians(20))  # from the other fingers


def find_fingers(
    shape: BodyShape, names: JointNames, points: Reals, side: Side, hand: int, reach: float
) -> dict[str, int]:
    """`points` are where the nodes stand. Nothing further than `reach` from the wrist is a finger."""
    from_wrist = np.linalg.norm(points - points[hand], axis=1)
    named = {
        finger: [node for node in names.every(finger, side) if from_wrist[node] < reach and node != hand]
        for finger in ("Thumb", *bones.FINGERS)
    }
    chains = {finger: chain for finger, chain in named.items() if chain}
    if chains.keys() <= {"Thumb"}:
        unnamed = [chain for chain in _branches(shape, names, hand) if chain[0] not in named["Thumb"]]
        chains |= _by_place(unnamed, points, hand, named["Thumb"])
    found: dict[str, int] = {}
    for finger, chain in chains.items():
        if (
            finger != "Thumb"
            and len(chain) > 3
            and from_wrist[chain[0]] < _IN_THE_PALM * from_wrist[chain[1]]
        ):
            chain = chain[1:]
        wanted = bones.digit(side, finger)
        found.update(zip(wanted[1:] if finger == "Thumb" and len(chain) < 3 else wanted, chain, strict=False))
    return found


def _branches(shape: BodyShape, names: JointNames, hand: int) -> list[list[int]]:
    """The chains of joints below the hand that lead to one tip each."""
    joints = set(shape.joints)
    chains, waiting = [], [hand]
    while waiting:
        for child in shape.skinned(shape.children[waiting.pop()]):
            chain = shape.chain(child)
            if any(len(shape.skinned(shape.children[node])) > 1 for node in chain):
                waiting.append(child)
            else:
                chains.append(
                    [node for node in chain if node in joints and names.parts.get(node) != "helper"]
                )
    return [chain for chain in chains if len(chain) > 1 or (chain and names.parts.get(chain[0]) == "finger")]


def _by_place(chains: list[list[int]], points: Reals, hand: int, thumb: list[int]) -> dict[str, list[int]]:
    """The thumb is the one that points away from the others, and the fingers follow it in order."""
    found = {}
    if not thumb and len(chains) > 1:
        ways = unit(points[[chain[-1] for chain in chains]] - points[hand])
        reaches = np.linalg.norm(points[[chain[-1] for chain in chains]] - points[hand], axis=1)
        agreement = np.einsum("ij,ij->i", ways, unit(ways.sum(axis=0) - ways))
        odd = int(reaches.argmin() if len(chains) == 2 else agreement.argmin())
        if agreement[odd] < _THUMB_ANGLE or len(chains) > len(bones.FINGERS):
            thumb = found["Thumb"] = chains[odd]
    fingers = [chain for chain in chains if chain is not thumb]
    if thumb:
        fingers.sort(key=lambda chain: float(np.linalg.norm(points[chain[0]] - points[thumb[-1]])))
    else:  # the index finger is the one in front
        fingers.sort(key=lambda chain: -points[chain[0], 1])
    return found | dict(zip(bones.FINGERS, fingers, strict=False))
