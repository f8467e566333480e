"""What strikes in each attack: a weapon, a fist, a foot, a jaw or a tail."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from swordplay.character.clips.sampled import SampledClip
from swordplay.character.equipment.attachments import Attachment, choose
from swordplay.character.equipment.sockets import Socket
from swordplay.character.skeleton.size_and_facing import Measurements
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core import transforms
from swordplay.core.transforms import Reals

_LENGTHS = {"one-handed": 0.9, "two-handed": 1.3}  # metres, where the model has no weapon of its own
_OTHER_LENGTH = 0.3
_JAW_BIAS = 1.6  # a pounce moves the paws faster than the bite that it carries
_FOOT_BIAS = 0.8  # and a boxer steps


@dataclass(frozen=True, eq=False)
class Blade:
    """A line in a node's space."""

    node: int
    base: Reals
    tip: Reals


class BladeFinder:
    def __init__(
        self,
        shape: BodyShape,
        measurements: Measurements,
        sockets: Mapping[str, Socket],
        attachments: Mapping[str, Attachment],
    ) -> None:
        self._shape, self._measurements = shape, measurements
        self._sockets, self._attachments = sockets, attachments
        self._held: dict[str, Blade | None] = {}
        body_parts = measurements.body_parts
        if body_parts.hands:
            hands = sorted(body_parts.hands.items(), reverse=True)
            biases = {hand: 1.0 for _, hand in hands} | dict.fromkeys(body_parts.feet, _FOOT_BIAS)
        else:
            tails = shape.named("tail")[-1:] if body_parts.feet else []
            biases = (
                {body_parts.jaw: _JAW_BIAS} | dict.fromkeys(body_parts.feet, 1.0) | dict.fromkeys(tails, 0.4)
            )
        self._limbs = {self._limb(node): bias for node, bias in biases.items()}

    def held(self, kind: str) -> Blade | None:
        """A weapon of that type in the hand; None for fists, or with nothing to hold it in."""
        if kind not in self._held:
            self._held[kind] = self._find_held(kind)
        return self._held[kind]

    def striker(self, kind: str, sampled: SampledClip) -> Blade:
        """The weapon, unless the clip leaves it idle and swings another limb."""
        held, limb = self.held(kind), self.fastest_limb(sampled)
        return held if held and _pace(held, sampled) >= 0.5 * _pace(limb, sampled) else limb

    def fastest_limb(self, sampled: SampledClip | None) -> Blade:
        if sampled is None:
            return next(iter(self._limbs))

        def likelihood(limb: Blade) -> float:
            path = sampled.path(limb.node, limb.tip)
            thrust = path[:, 1].max() - path[0, 1]  # the other arm swings as fast, but backwards
            return float(
                self._limbs[limb] ** 2 * _pace(limb, sampled) * (thrust + 0.1 * np.ptp(path, axis=0).max())
            )

        return max(self._limbs, key=likelihood)

    def _find_held(self, kind: str) -> Blade | None:
        if kind == "fists":
            return None
        if kind in _LENGTHS and (own := choose(self._attachments.values(), kind, "")):
            return self._along(own)
        socket = self._sockets.get(kind) or self._sockets.get("off-hand" if kind == "bow" else "weapon")
        if socket is None:
            return None
        base, tip = transforms.moved(
            np.array([(0, 0, 0), (0, 0, _LENGTHS.get(kind, _OTHER_LENGTH))]), socket.matrix
        )
        return Blade(socket.node, base, tip)

    def _along(self, weapon: Attachment) -> Blade:
        """From the hand to the middle of the mesh's far end."""
        pose = self._measurements.pose
        points = weapon.points(pose)
        socket = self._sockets.get("weapon")
        grip = (socket.matrix @ pose[socket.node])[3, :3] if socket else pose[weapon.node, 3, :3]
        distances = np.linalg.norm(points - grip, axis=1)
        return self._blade(weapon.node, grip, points[distances >= 0.97 * distances.max()].mean(axis=0))

    def _limb(self, node: int) -> Blade:
        pose, shape = self._measurements.pose, self._shape
        head = node == self._measurements.body_parts.jaw
        skin = shape.skin(pose, range(node, node + 1) if head else shape.below(node))
        joint = pose[node, 3, :3]
        return self._blade(
            node, joint, skin[(skin[:, 1] if head else np.linalg.norm(skin - joint, axis=1)).argmax()]
        )

    def _blade(self, node: int, base: Reals, tip: Reals) -> Blade:
        matrix = self._measurements.pose[node]
        base, tip = (np.array([base, tip]) - matrix[3, :3]) @ np.linalg.pinv(matrix[:3, :3])
        return Blade(node, base, tip)


def _pace(blade: Blade, sampled: SampledClip) -> float:
    return float(np.linalg.norm(np.diff(sampled.path(blade.node, blade.tip), axis=0), axis=1).max())
