"""Closing fingers round a grip."""

import numpy as np

from swordplay.anim.rig import Fist
from swordplay.character.humanoid import bones
from swordplay.character.retarget import rotations
from swordplay.character.retarget.reference_pose import ReferencePose
from swordplay.character.skeleton.name_words import Side
from swordplay.core.transforms import Reals

# Where each bone of a fist points: along the knuckles, out of the palm, and along the blade.
_CURLED_FINGER = ((0.45, 0.9, 0), (-0.85, 0.5, 0), (-0.85, -0.5, 0))
_CURLED_THUMB = ((0.55, 0.65, 0.5), (0.6, 0.8, 0.05), (0.65, 0.35, -0.65))


def curled_frame(reference: ReferencePose, side: Side, finger: str, joint: int) -> Reals:
    """The frame of one of a finger's three bones, if the hand made a fist where it rests."""
    knuckles, blade, normal = reference.frames[f"{side}Hand"]
    axes = np.array([knuckles, normal if side == "left" else -normal, blade])
    return rotations.frame((_CURLED_THUMB if finger == "Thumb" else _CURLED_FINGER)[joint] @ axes, blade)


def make_fists(reference: ReferencePose) -> dict[str, Fist]:
    """One for each hand that has fingers."""
    fists: dict[str, Fist] = {}
    for side in bones.SIDES:
        moves = _closing_moves(reference, side) if f"{side}Hand" in reference.index else {}
        if nodes := [node for node, bone in enumerate(reference.moved_by.tolist()) if bone in moves]:
            hand = reference.body.humanoid[f"{side}Hand"]
            closed = reference.pose[nodes] @ [moves[bone] for bone in reference.moved_by[nodes]]
            in_hand = np.nan_to_num(closed @ np.linalg.pinv(reference.pose[hand]))
            fists[side] = Fist(hand, np.array(nodes, np.int32), in_hand.astype(np.float32))
    return fists


def _closing_moves(reference: ReferencePose, side: Side) -> dict[int, Reals]:
    """(4, 4) in body space for each finger bone, from where it rests to where it is in a fist."""
    moves: dict[int, Reals] = {}
    for finger in ("Thumb", *bones.FINGERS):
        move = np.eye(4)
        for joint, bone in enumerate(bones.digit(side, finger)):
            if bone in reference.index:
                knuckle, before, move = reference.point(bone), move, np.eye(4)
                move[:3, :3] = reference.frames[bone].T @ curled_frame(reference, side, finger, joint)
                move[3, :3] = knuckle @ (before - move)[:3, :3] + before[3, :3]
                moves[reference.index[bone]] = move
    return moves
