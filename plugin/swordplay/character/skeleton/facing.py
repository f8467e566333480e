"""A second look at which way a body faces, going by how it moves.

Poses here are Z up, but in the file's units. A facing is in degrees from the file's +Z towards its +X.
"""

import math

import numpy as np

from swordplay.character.skeleton.body_parts import LimbFinder, main_direction
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core.transforms import Reals

SNAP_AT_REST, SNAP_IN_MOTION = 10, 40  # degrees off an axis; a fighting stance is well off

_SHORTEST_STEP = 0.05  # of the body's height


def direction(facing: float) -> Reals:
    return np.array((math.sin(math.radians(facing)), -math.cos(math.radians(facing)), 0)).round(12)


def snapped(forward: Reals, within: float) -> float:
    """The facing of a direction, moved onto an axis of the file if one is near."""
    degrees = math.degrees(math.atan2(forward[0], -forward[1]))
    square = 90 * round(degrees / 90)
    facing = square if abs(degrees - square) < within else round(degrees)
    return float(180 if facing == -180 else facing)


def squared_up(
    facing: float, shape: BodyShape, limbs: LimbFinder, gait: Reals, *, as_modelled: bool
) -> float:
    """A body at an angle faces the way that it steps. With no gait, it is in a stance or was modelled so."""
    forward, steps = direction(facing), _steps(limbs, gait)[..., :2].reshape(-1, 2)
    if len(steps) and np.ptp(steps) > _SHORTEST_STEP * np.ptp(shape.skin(gait[0])[:, 2]):
        axis = np.append(main_direction(steps), 0)
        if abs(axis @ forward) > math.cos(math.radians(50)):
            return snapped(axis * np.sign(axis @ forward), SNAP_AT_REST)
    return facing if as_modelled else snapped(forward, SNAP_IN_MOTION)


def faces_backwards(
    forward: Reals, shape: BodyShape, limbs: LimbFinder, standing: Reals, gait: Reals, attack: Reals
) -> bool:
    """Whether a creature's mouth, tail, steps and lunge outvote the end that was taken for its head."""
    pose = standing[0]
    skin = shape.skin(pose) @ forward
    length = max(float(np.ptp(skin)), 1e-30)

    def ahead(nodes: range, of: float) -> float:
        return float(np.clip(10 * ((shape.skin(pose, nodes) @ forward).mean() - of) / length, -1, 1))

    votes = float(np.clip(limbs.frontness(forward, standing), -2, 2))
    heads, jaws, tails = (shape.named(part) for part in ("head", "jaw", "tail"))
    if heads and jaws:
        votes += 2 * ahead(shape.below(jaws[0]), float(pose[heads[0], 3, :3] @ forward))
    if tails:
        votes -= 1.5 * ahead(shape.below(tails[-1]), skin.mean())
    if (steps := _steps(limbs, gait)).size:  # a foot goes forwards while it is lifted
        advances, lifts = np.diff(steps @ forward, axis=0).ravel(), (steps[1:] + steps[:-1])[..., 2].ravel()
        votes += 4 * float(advances @ lifts / (np.linalg.norm(advances) * np.linalg.norm(lifts) + 1e-30))
    if len(attack):
        lunges = (attack[:, shape.joints, 3, :3] @ forward) @ shape.area[shape.joints]
        lunges -= lunges[0]
        votes += 1.5 * float(np.clip(10 * (lunges.max() + lunges.min()) / length, -1, 1))
    return votes < 0


def _steps(limbs: LimbFinder, gait: Reals) -> Reals:
    """(frames, feet, 3) where each foot is from its mean place under the body."""
    feet = gait[:, list(limbs.feet), 3, :3].copy()
    if not feet.size:
        return feet
    feet[..., :2] -= feet[..., :2].mean(axis=1, keepdims=True)
    return np.asarray(feet - feet.mean(axis=0))
