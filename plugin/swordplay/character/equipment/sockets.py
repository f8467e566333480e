"""Where things are held. A weapon's model has its grip at the origin, its blade up +Z and its edge to +Y."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from swordplay.character.body import Body
from swordplay.character.character_file import Choices, SocketTable
from swordplay.character.clips.sampled import BodySampler
from swordplay.character.equipment.attachments import Attachment, choose
from swordplay.character.humanoid import bones
from swordplay.character.lazy import LazyMapping
from swordplay.character.skeleton import name_words
from swordplay.character.skeleton.body_parts import main_direction
from swordplay.core import names, quaternions
from swordplay.core.arrays import Floats2
from swordplay.core.transforms import Reals, unit
from swordplay.formats.model import Clip

HANDS: Mapping[str, name_words.Side] = {"weapon": "right", "off-hand": "left"}

_FORWARD, _UP = np.array((0.0, 1, 0)), np.array((0.0, 0, 1))
_LINED_UP, _ACROSS_THE_PALM = np.cos(np.radians((25, 60)))
_HOLLOW = 0.35  # of a finger's length, from the knuckles to the middle of a fist
# What is not held as a sword is: its hand, the roles that use it, and its blade's and edge's ways then.
_AIMS = {
    "shield": ("off-hand", ("block",), _UP, _FORWARD),
    "bow": ("off-hand", ("bow-shoot", "bow"), _UP, _FORWARD),
    "crossbow": ("weapon", ("crossbow-shoot", "crossbow"), _FORWARD, -_UP),
}

_CANT = np.radians(25)  # by which a bow leans away from the head
_CANTED = quaternions.to_matrices(np.array((0, np.sin(_CANT / 2), 0, np.cos(_CANT / 2))))


@dataclass(frozen=True, eq=False)
class Socket:
    node: int
    matrix: Floats2  # (4, 4) from a weapon's space, in metres, to the node's


class SocketBuilder:
    def __init__(self, body: Body, attachments: Mapping[str, Attachment], choices: Choices) -> None:
        self._shape, self._humanoid, self._choices = body.shape, body.humanoid, choices
        self._pose, self._hands = body.pose, body.measurements.body_parts.hands
        self._attachments = attachments
        # How each hand holds things, whatever the character file says.
        self.grips = {side: self._grip(self._slot(hand)) for side, hand in self._hands.items()}

    def sockets(self) -> dict[str, Socket]:
        sockets = {name: self.grips[side] for name, side in HANDS.items() if side in self.grips}
        for name, given in self._choices.table.sockets.items():
            node = self._choices.node(("sockets", name), given.joint, self._shape.skeleton)
            if node is not None:
                sockets[names.find(name, (*HANDS, *_AIMS)) or name] = self._given(node, name, given)
        return sockets

    def _slot(self, hand: int) -> int:
        """The node that the artist made for holding things, or else the hand."""
        shape = self._shape
        meshes = {mesh.node for each in self._attachments.values() for mesh in each.meshes}
        slots = (
            node for node in shape.below(hand)[1:] if "socket" in shape.parts[node] and node not in meshes
        )
        return next(slots, hand)

    def _grip(self, node: int) -> Socket:
        """A fist's hold: the blade leaves on the thumb's side, and its edge faces as the knuckles do."""
        shape, pose = self._shape, self._pose
        side = next((side for side, hand in self._hands.items() if node in shape.below(hand)), None)
        axes = unit(pose[node, :3, :3])
        if side is None:
            return self._socket(node, np.zeros(3), axes @ _UP, axes @ _FORWARD)
        hand = self._hands[side]
        palm = shape.skin(pose, shape.below(hand)).mean(axis=0)
        arm = shape.above(hand)[-2:]
        knuckles = unit(palm - pose[arm[0], 3, :3])
        thumb_side = _across(self._thumb_side(hand), knuckles)
        palm, thumb_side, knuckles = self._fist(side) or (palm, thumb_side, knuckles)
        blade, edge = axes @ self._own_blade(hand, thumb_side), axes @ knuckles
        squared = _squared(blade, edge)
        # A slot whose axes are askew, as those of Mixamo's props are, says nothing about the grip.
        is_lined_up = np.diagonal(_frame(*squared) @ _frame(blade, edge).T).min() > _LINED_UP
        if node != hand and (is_lined_up or not self._humanoid):
            return self._socket(node, np.zeros(3), *squared)
        return self._socket(node, axes @ (palm - pose[node, 3, :3]), blade, edge)

    def _own_blade(self, hand: int, thumb_side: Reals) -> Reals:
        """The way that the model's own sword lies in a humanoid's hand, or else `thumb_side`."""
        sword = choose(self._attachments.values(), "one-handed", "") or choose(
            self._attachments.values(), "two-handed", ""
        )
        if not (self._humanoid and sword and sword.node in self._shape.below(hand)):
            return thumb_side
        points = sword.points(self._pose)
        way = main_direction(points - points.mean(axis=0))
        return way * np.sign(way @ thumb_side) if abs(way @ thumb_side) > _ACROSS_THE_PALM else thumb_side

    def _fist(self, side: name_words.Side) -> tuple[Reals, Reals, Reals] | None:
        """The hollow that the fingers close round, the thumb's side and the knuckles' way, if it has any."""
        humanoid, joints = self._humanoid, self._pose[:, 3, :3]
        digits = [
            [humanoid[bone] for bone in bones.digit(side, finger) if bone in humanoid]
            for finger in ("Thumb", *bones.FINGERS)
        ]
        thumb, fingers = digits[0], [finger for finger in digits[1:] if finger]
        if not fingers:
            return None
        wrist, bases = joints[self._hands[side]], joints[[finger[0] for finger in fingers]]
        palm = bases.mean(axis=0) - wrist
        across = bases[0] - bases[-1] if len(bases) > 1 else joints[thumb[-1]] - wrist if thumb else _FORWARD
        knuckles = unit(palm)
        thumb_side = _across(across, knuckles)
        inwards = np.cross(knuckles, thumb_side) * np.copysign(
            1, joints[self._hands["right" if side == "left" else "left"], 0] - wrist[0]
        )
        finger = np.linalg.norm(joints[fingers[0][-1]] - bases[0]) or 0.6 * np.linalg.norm(palm)
        return wrist + palm + finger * (_HOLLOW * inwards - 0.15 * knuckles), thumb_side, knuckles

    def _thumb_side(self, hand: int) -> Reals:
        below, joints = self._shape.below(hand), self._pose[:, 3, :3]
        index, pinky = (self._shape.named(part, below) for part in ("index", "pinky"))
        return np.asarray(joints[index[0]] - joints[pinky[0]]) if index and pinky else _FORWARD

    def _given(self, node: int, name: str, given: SocketTable) -> Socket:
        guess = self._grip(node).matrix * self._scale(node)
        position, blade, edge = (
            guess[row, :3] if value is None else np.array(value, float)
            for row, value in ((3, given.position), (2, given.blade), (1, given.edge))
        )
        if not blade.any():
            self._choices.fault(("sockets", name, "blade"), "must be a direction, not zero")
        return self._socket(node, position, blade, edge)

    def _scale(self, node: int) -> float:
        return float(np.linalg.norm(self._pose[node, :3, :3], axis=1).max().clip(1e-15))

    def _socket(self, node: int, position: Reals, blade: Reals, edge: Reals) -> Socket:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[3, :3] = _frame(blade, edge), position
        if np.linalg.det(self._pose[node, :3, :3]) < 0:  # or a mirrored hand would turn a weapon inside out
            matrix[0] *= -1
        matrix[:, :3] /= self._scale(node)
        return Socket(node, matrix.astype(np.float32))


def with_aimed(
    sockets: Mapping[str, Socket], sampler: BodySampler, roles: Mapping[str, str], clips: Mapping[str, Clip]
) -> Mapping[str, Socket]:
    """`sockets`, and one each for shield, bow and crossbow that faces the enemy while it is in use."""
    aims = {}
    for kind, (hand, uses, blade, edge) in _AIMS.items():
        clip = next((roles[role] for role in uses if role in roles), None)
        # In a crossbow's clip only the trigger hand makes an upright fist, and it is right under the head.
        as_crossbow = kind == "bow" and clip == roles.get("crossbow-shoot")
        grip = sockets.get("weapon" if as_crossbow else hand)
        if clip and grip and kind not in sockets:
            aims[kind] = grip, clip, blade, edge, _CANTED if as_crossbow else np.eye(3)

    @cache
    def find(name: str) -> Socket:
        if name in sockets:
            return sockets[name]
        grip, clip, blade, edge, lean = aims[name]
        held = unit((grip.matrix @ sampler.pose(clips[clip], _aiming_time(clips[clip]))[grip.node])[:3, :3])
        turn = np.eye(4)
        turn[:3, :3] = lean @ _frame(*_squared(held @ blade, held @ edge))
        return Socket(grip.node, (turn @ grip.matrix).astype(np.float32))

    return LazyMapping([*sockets, *aims], find)


def _aiming_time(clip: Clip) -> float:
    held = (marker.time for marker in clip.markers if names.fold(marker.name).endswith("max attack"))
    return next(held, clip.duration / 2)


def _frame(blade: Reals, edge: Reals) -> Reals:
    blade = unit(blade) if blade.any() else _UP
    edge = _across(edge, blade)
    return np.array([np.cross(edge, blade), edge, blade])


def _across(direction: Reals, axis: Reals) -> Reals:
    """`direction` made square to the unit vector `axis`."""
    square = unit(direction) - axis * (unit(direction) @ axis)
    if np.linalg.norm(square) < 0.05:
        square = np.cross(axis, np.eye(3)[np.abs(axis).argmin()])
    return unit(square)


def _squared(blade: Reals, edge: Reals) -> tuple[Reals, Reals]:
    """The nearest two of the node's own axes, along which artists line things up."""
    first = int(np.abs(blade).argmax())
    second = int(np.where(np.arange(3) == first, -1, np.abs(edge)).argmax())
    return np.eye(3)[first] * np.copysign(1, blade[first]), np.eye(3)[second] * np.copysign(1, edge[second])
