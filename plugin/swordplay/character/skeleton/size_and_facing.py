"""Standing a model up in body space: its way up, its facing, its size and its body parts."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from swordplay.anim.rig import Y_UP_TO_Z_UP
from swordplay.character.character_file import Axis, Choices
from swordplay.character.skeleton.body_parts import BodyParts, LimbFinder
from swordplay.character.skeleton.facing import (
    SNAP_AT_REST,
    SNAP_IN_MOTION,
    direction,
    faces_backwards,
    snapped,
    squared_up,
)
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core.arrays import Floats2
from swordplay.core.transforms import Reals, unit

_UNITS = (1.0, 0.01, 100.0, 0.001)  # metres in one of the file's
_BIPED_HEIGHTS, _USUAL_HEIGHT = (0.9, 2.05), 1.8
_CREATURE_LENGTHS, _USUAL_LENGTH = (0.5, 4.0), 2.0
_LOWEST, _RAISED, _TALLEST, _LONGEST = 0.5, 1.2, 2.5, 5.0  # metres, for a creature
_SLIM, _STOCKY = 0.195, 0.222  # a biped's radius in heights; at 1.8 m both fit the human navmesh

# Rows are where x, y and z go, once the file has been turned to Z up on trust.
_UPRIGHT: Mapping[Axis, Reals] = {
    "+y": np.eye(3),
    "-y": np.diag((-1.0, 1, -1)),
    "+z": np.array(((1.0, 0, 0), (0, 0, -1), (0, 1, 0))),
    "-z": np.array(((1.0, 0, 0), (0, 0, 1), (0, -1, 0))),
    "+x": np.array(((0.0, 0, 1), (0, 1, 0), (-1, 0, 0))),
    "-x": np.array(((0.0, 0, -1), (0, 1, 0), (1, 0, 0))),
}


@dataclass(frozen=True, eq=False)
class Measurements:
    body_parts: BodyParts
    up: Axis
    facing: float  # degrees from the file's +Z towards its +X
    scale: float
    size_is_guessed: bool  # as against the file's own in metres, or the user's
    height: float
    radius: float
    front: float  # how far ahead of its origin the standing body ends
    placement: Reals  # (4, 4) from the file's scene, turned to Z up, to body space
    pose: Reals  # (nodes, 4, 4) in body space, standing as plainly as it ever does

    @property
    def fit(self) -> Floats2:
        return np.asarray(Y_UP_TO_Z_UP @ self.placement, np.float32)


@dataclass(frozen=True, eq=False)
class Poses:
    """In the file's scene, turned to Z up. All but `rest` are (poses, nodes, 4, 4), and may be empty."""

    rest: Reals
    standing: Reals  # from clips in which it is upright
    gait: Callable[[], Reals]
    attack: Callable[[], Reals]


def measure(
    shape: BodyShape, given: Poses, choices: Choices, biped: bool | None, *, revise: bool
) -> Measurements:
    """With `revise`, the first guesses of facing and size are checked against the motion and common sense."""
    table = choices.table
    poses = given.standing if len(given.standing) else given.rest[None]
    pose = given.rest if _alike(shape.skin(given.rest), shape.skin(poses[0])) else poses[0]
    up = table.up or _guess_up(shape, pose)
    placement = _embedded(_UPRIGHT[up])
    pose, poses = pose @ placement, poses @ placement
    limbs = LimbFinder(shape, pose, biped, revise=revise)
    facing = _guess_facing(limbs, pose, poses) if table.facing is None else table.facing
    if revise and table.facing is None:
        if facing % 90:
            facing = squared_up(
                facing, shape, limbs, given.gait() @ placement, as_modelled=shape.is_bound_in(pose)
            )
        if not limbs.biped and faces_backwards(
            direction(facing), shape, limbs, poses, given.gait() @ placement, given.attack() @ placement
        ):
            facing = facing - 180 if facing > 0 else facing + 180
    forward = direction(facing)
    body_parts = _corrected(limbs.body_parts(forward, poses), shape, choices)
    turn = _embedded(np.array([np.cross(forward, (0, 0, 1)), forward, (0, 0, 1)]).T)
    skin, standing_skin = shape.skin(pose @ turn), shape.skin(poses[0] @ turn)
    size = np.maximum(np.ptp(skin, axis=0), max(1e-3 * np.ptp(skin), 1e-15))
    scale = _guess_scale(size, body_parts.biped) if table.height is None else table.height / size[2]
    if revise and table.height is None and not body_parts.biped:
        scale = _usable_scale(scale, size)
    sizing = _embedded(scale * np.eye(3))
    sizing[3, :3] = -scale * _origin(standing_skin, size)
    width, length, height = (scale * size).tolist()
    return Measurements(
        body_parts=body_parts,
        up=up,
        facing=facing,
        scale=float(scale),
        size_is_guessed=table.height is None and scale != 1,
        height=height,
        radius=table.radius or round(_guess_radius(width, length, height, body_parts.biped), 2) or 0.01,
        front=float(scale * standing_skin[:, 1].max() + sizing[3, 1]),
        placement=placement @ turn @ sizing,
        pose=pose @ turn @ sizing,
    )


def _embedded(axes: Reals) -> Reals:
    matrix = np.eye(4)
    matrix[:3, :3] = axes
    return matrix


def _alike(rest: Reals, posed: Reals) -> bool:
    """Whether the rest pose is the same way up and the same size as the clips, which exporters can spoil."""
    apart = np.abs((rest - rest.mean(axis=0)) - (posed - posed.mean(axis=0)))[:, 2].mean()
    return bool(apart <= 0.12 * np.ptp(posed, axis=0).max())


def _guess_up(shape: BodyShape, pose: Reals) -> Axis:
    """glTF's own, unless a figure with its feet, hips and head in a line lies along another axis."""
    parts = [shape.named(part) for part in ("foot", "hips", "head", "hand")]
    if not all(parts) or shape.named("tail"):
        return "+y"
    feet, hips, head = (pose[nodes, 3, :3].mean(axis=0) for nodes in parts[:3])
    if unit(hips - feet) @ unit(head - hips) < 0.95:
        return "+y"
    return max(_UPRIGHT, key=lambda axis: float(unit(head - feet) @ _UPRIGHT[axis][:, 2]))


def _guess_facing(limbs: LimbFinder, pose: Reals, poses: Reals) -> float:
    moving, still = limbs.axis(poses), limbs.axis(pose[None])
    agree = abs(moving @ still) > math.cos(math.radians(50))
    axis = still if agree else moving
    forward = axis if limbs.frontness(axis, poses) >= 0 else -axis
    return snapped(forward, SNAP_AT_REST if agree else SNAP_IN_MOTION)


def _guess_scale(size: Reals, biped: bool) -> float:
    """Its own size, in whichever usual unit makes that believable, or else an ordinary one."""
    extent = float(size[2] if biped else size.max())
    (least, most), usual = (_BIPED_HEIGHTS, _USUAL_HEIGHT) if biped else (_CREATURE_LENGTHS, _USUAL_LENGTH)
    return next((scale for scale in _UNITS if least <= extent * scale <= most), usual / extent)


def _usable_scale(scale: float, size: Reals) -> float:
    """A creature that towers is made as tall as a person. One that a guess left at ankle height is raised."""
    height, length = float(size[2]), float(size.max())
    if scale * height > _TALLEST:
        return _USUAL_HEIGHT / height
    if scale != 1 and scale * height < _LOWEST:
        return min(_RAISED / height, _LONGEST / length)
    return scale


def _guess_radius(width: float, length: float, height: float, biped: bool) -> float:
    """A biped's width is that of its spread arms, so only its depth tells whether it is stocky."""
    if biped:
        return min(max(length / 2, _SLIM * height), _STOCKY * height)
    return max(min(width, length) / 2, min(length, 3 * height) / 4, 0.2)


def _origin(skin: Reals, size: Reals) -> Reals:
    """The artist's origin, as far as it is under the body."""
    low, high = skin.min(axis=0), skin.max(axis=0)
    margin = 0.05 * size.max()
    inside = bool(((low - margin <= 0) & (high + margin >= 0))[:2].all())
    x, y = (0, 0) if inside else (low + high)[:2] / 2
    return np.array((x, y, 0 if abs(low[2]) < 0.05 * size[2] else low[2]))


def _corrected(body_parts: BodyParts, shape: BodyShape, choices: Choices) -> BodyParts:
    def node(key: str, name: str | None, guess: int) -> int:
        found = choices.node(("joints", key), name, shape.skeleton) if name else None
        return guess if found is None else found

    joints = choices.table.joints
    hands = dict(body_parts.hands)
    if joints.right_hand:
        hands["right"] = node("right_hand", joints.right_hand, 0)
    if joints.left_hand:
        hands["left"] = node("left_hand", joints.left_hand, 0)
    return replace(
        body_parts,
        hips=node("hips", joints.hips, body_parts.hips),
        spine=node("spine", joints.spine, body_parts.spine),
        chest=node("chest", joints.chest, body_parts.chest),
        head=node("head", joints.head, body_parts.head),
        jaw=node("jaw", joints.jaw, body_parts.jaw),
        feet=body_parts.feet if joints.feet is None else tuple(node("feet", name, 0) for name in joints.feet),
        hands=hands,
    )
