"""Joints that lie in a limb but hang beside it, which a constraint moved in the artist's own tool.

3ds Max hangs a forearm's twist joints on the upper arm, and VRoid hangs a sleeve on the collarbone.
"""

from collections.abc import Mapping

import numpy as np

from swordplay.character.humanoid import bones
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core.transforms import Reals

# Shares of the bone's length.
_OFF_AXIS = 0.08  # the furthest that the joint is from the bone
_SKIN_ALONG, _SKIN_OFF_AXIS = 0.1, 0.3  # its skin starts further down the bone, and surrounds it


def find_twist_joints(shape: BodyShape, humanoid: Mapping[str, int], pose: Reals) -> dict[int, int]:
    """The node of the bone that each such joint must follow."""
    carriers = {node for bone in humanoid.values() for node in shape.above(bone)}
    loose = [node for node in shape.skinned(shape.joints) if node not in carriers]
    found: dict[int, int] = {}
    for side in bones.SIDES:
        for limb in (bones.limb(side, bones.ARM), bones.limb(side, bones.LEG)):
            for bone, end in (limb[:2], limb[1:]):
                if bone in humanoid and end in humanoid:
                    beside = [node for node in loose if node not in shape.below(humanoid[bone])]
                    inside = _lying_in(shape, pose, beside, pose[[humanoid[bone], humanoid[end]], 3, :3])
                    found |= dict.fromkeys(inside, humanoid[bone])
    return found


def _lying_in(shape: BodyShape, pose: Reals, nodes: list[int], ends: Reals) -> list[int]:
    way = ends[1] - ends[0]
    length = float(np.linalg.norm(way)) + 1e-9

    def are_within(points: Reals, start: float, off_axis: float) -> np.ndarray:
        along = ((points - ends[0]) @ way / length**2).clip(0, 1)
        apart = np.linalg.norm(points - ends[0] - along[:, None] * way, axis=1)
        return np.asarray((along >= start) & (along < 1) & (apart < off_axis * length))

    near = np.array(nodes, int)[are_within(pose[nodes, 3, :3], 0, _OFF_AXIS)]
    middles = np.reshape([shape.skin(pose, shape.below(node)).mean(axis=0) for node in near], (-1, 3))
    return list(near[are_within(middles, _SKIN_ALONG, _SKIN_OFF_AXIS)].tolist())
