"""The pose that a humanoid was modelled in. Many exporters save a frame of some clip as the rest pose."""

from collections.abc import Mapping

import numpy as np

from swordplay.character.humanoid import bones
from swordplay.core import transforms
from swordplay.core.transforms import Reals, unit
from swordplay.formats.model import Model

_UPRIGHT = np.cos(np.radians(15))
_SQUARE = np.cos(np.radians(3))


def plainest_pose(model: Model, humanoid: Mapping[str, int], pose: Reals) -> Reals:
    """The skin's bind pose where it can be trusted, and else `pose`. Both are (nodes, 4, 4) in body space."""
    skin = max(
        (mesh.skin for mesh in model.meshes if mesh.skin), key=lambda skin: len(skin.nodes), default=None
    )
    if skin is None or not np.isfinite(pose).all():
        return pose
    parents, place_of = model.skeleton.parents, {node: at for at, node in enumerate(skin.nodes.tolist())}
    inner = [node for node in place_of if parents[node] in place_of]
    binds = skin.inverse_binds.astype(np.float64)
    posed = pose @ np.linalg.pinv(np.concatenate([pose, np.eye(4)[None]])[parents])
    local = posed.astype(np.float64)
    local[inner] = (
        np.linalg.pinv(binds[[place_of[node] for node in inner]])
        @ binds[[place_of[parents[node]] for node in inner]]
    )
    hinges = [
        humanoid[bone]
        for side in bones.SIDES
        for part in ("LowerArm", "LowerLeg")
        if (bone := side + part) in humanoid
    ]
    apart = np.linalg.norm(local[hinges, 3, :3] - posed[hinges, 3, :3], axis=1)
    if (apart > 0.05 * np.linalg.norm(posed[hinges, 3, :3], axis=1)).any():  # bound with other axes or units
        return pose
    bound = _facing_forward(transforms.accumulate(local, parents), humanoid)
    shoulders, hips = (
        bound[[humanoid[side + part] for side in bones.SIDES], 3, :3].mean(axis=0)
        for part in ("UpperArm", "UpperLeg")
    )
    nodes = list(humanoid.values())
    differs = np.abs(bound[nodes, 3, :3] - pose[nodes, 3, :3]).max() > 0.002
    return bound if differs and unit(shoulders - hips)[2] > _UPRIGHT else pose


def _facing_forward(pose: Reals, humanoid: Mapping[str, int]) -> Reals:
    across = pose[humanoid["rightUpperLeg"], 3, :2] - pose[humanoid["leftUpperLeg"], 3, :2]
    cosine, sine = unit(across) * np.copysign(1, across[0])
    turn = np.eye(4)
    turn[:2, :2] = (cosine, -sine), (sine, cosine)
    return pose if cosine > _SQUARE or not across.any() else pose @ turn
