"""The joints of one rig that IK moves, and what it measures of them beforehand."""

from collections.abc import Sequence

import numpy as np

from swordplay.anim.compile.tables import table
from swordplay.anim.ik.block import Finger, Leg
from swordplay.anim.pose.sampler import Sampler
from swordplay.anim.pose.soa_layout import SoaLayout
from swordplay.anim.rig import Rig
from swordplay.anim.roles import WEAPON_GROUPS
from swordplay.core.arrays import Floats, Floats3

_PLANTED = 0.04  # metres of lift up to which a foot is held still
_PLANTED_SHARES = (0.04, 0.14)  # the least and the most of a leg's length that this may be
_CLEAR = 1.7  # times that, at which it is free
_TIGHTEST = 0.45  # of the height from a planted ankle to its hip
_KNEES_FORWARD = 0.01  # of a leg's length; it decides how a leg that its clips keep straight will bend
_PHASES = 24  # at which a walk is measured
_LOOK_SHARES = {"chest": 0.3, "neck": 0.25, "head": 0.45}
_ARM = ("UpperArm", "LowerArm", "Hand")
_HANDS_APART = (0.05, 0.14)  # the least and the most, in heights of the head
_HOLDING = {
    "left": ("one-handed", "two-handed", "bow", "crossbow"),
    "right": ("one-handed", "two-handed", "crossbow", "thrown", "tool"),
}
_MIRROR = np.array([-1, 1, 1], np.float32)


class IkChains:
    """A group is a joint with all that hangs on it, down to the next joint of its chain.

    A limb is three groups in a row. The last need not be a child of the others, as where a foot hangs
    on an animator's control.
    """

    def __init__(self, rig: Rig, layout: SoaLayout) -> None:
        self._rig, self._layout, self._sampler = rig, layout, Sampler(rig)
        self._groups: list[tuple[int, int, int, int]] = []
        self._members: list[int] = []
        self._add_group(0, np.arange(len(layout.parents)).tolist())
        standing, walking = self._pose_of("idle"), self._walk_cycle()
        self.legs = table(Leg, [self._leg(nodes, standing, walking) for nodes in rig.legs])
        shares = self._look_shares()
        self.look_group = self._add_chain(list(shares))
        # How much of the head's turn each joint has, with what it gets from those below.
        self.look_shares = np.cumsum([*shares.values()], dtype=float) / (sum(shares.values()) or 1)
        self.weapon_arm = self.free_arm = self.grip_node = -1
        # The grip's axis and the free hand's place on it, in the space of `grip_node`; then the same
        # axis and point in the space of the free hand.
        self.grip = np.zeros((4, 3))
        self._measure_grip()
        fingers = [
            (Finger(node, fist.hand, _stances(_HOLDING[side])), matrix)
            for side, fist in rig.fists.items()
            for node, matrix in zip(fist.nodes.tolist(), fist.matrices, strict=True)
        ]
        self.fingers = table(Finger, [finger for finger, _ in fingers])
        # (1, fingers, 16) from each one's space to its hand's, when that is closed
        self.closed = np.array([matrix for _, matrix in fingers], np.float32).reshape(1, len(fingers), 16)
        self.groups = np.array(self._groups, np.int32)  # (groups, 4) JOINT, FIRST, DRAWN_END, LAST_END
        self.members = np.array(self._members, np.int32)  # nodes; each group has its drawn ones first

    def _pose_of(self, role: str) -> Floats3:
        pose: Floats3 = self._sampler.matrices(self._rig.roles.get(role), [0.0])[0]
        return pose

    def _walk_cycle(self) -> Floats3:
        """(phases, nodes, 3)"""
        name = self._rig.roles.get("walk") or self._rig.roles.get("run")
        times = np.linspace(0, self._rig.clips[name].duration if name else 0, _PHASES, endpoint=False)
        return self._sampler.matrices(name, times)[:, :, 3, :3]

    def _add_group(self, joint: int, nodes: list[int]) -> None:
        drawn, first = self._layout.essential, len(self._members)
        self._members += sorted(nodes, key=lambda node: not drawn[node])
        self._groups.append((joint, first, first + int(drawn[nodes].sum()), len(self._members)))

    def _add_chain(self, joints: Sequence[int]) -> int:
        """Returns its first group."""
        owners: dict[int, int | None] = {}
        for node, parent in enumerate(self._layout.parents.tolist()):
            owners[node] = node if node in joints else owners.get(parent)
        for joint in joints:
            self._add_group(joint, [node for node, owner in owners.items() if owner == joint])
        return len(self._groups) - len(joints)

    def _leg(self, nodes: Sequence[int], standing: Floats3, walking: Floats3) -> Leg:
        hip, knee, ankle = standing[list(nodes[:3]), 3, :3]
        length = max(float(np.linalg.norm(knee - hip) + np.linalg.norm(ankle - knee)), 1e-6)
        planted = float(np.clip(_PLANTED, *np.multiply(_PLANTED_SHARES, length)))
        foot = [nodes[2], nodes[-1]]
        # An idle clip may hold a foot up, but a walk has it down for more than a quarter of the time.
        heights = np.minimum(standing[foot, 3, 2], np.quantile(walking[:, foot, 2], 0.25, axis=0))
        top, middle, end = walking[:, list(nodes[:3])].mean(axis=0)
        span = _unit(end - top)
        right, ahead, _ = middle - top - span * (span @ (middle - top))
        bend = _unit(np.array([right, ahead + _KNEES_FORWARD * length]))
        return Leg(
            length=length,
            planted=planted,
            clear=_CLEAR * planted,
            ankle_height=heights[0],
            toes_height=heights[1],
            tightest=_TIGHTEST * (top[2] - heights[0]),
            centre_x=end[0],
            centre_y=end[1],
            bend_x=bend[0],
            bend_y=bend[1],
            group=self._add_chain(nodes[:3]),
            toes=nodes[3] if len(nodes) > 3 else -1,
        )

    def _look_shares(self) -> dict[int, float]:
        """By node. A creature's chest carries its forelegs, so only its head turns."""
        bones = self._rig.humanoid or {"head": self._rig.landmarks.get("head", -1)}
        bones = {"chest": bones.get("spine", -1), **bones}
        if bones.get("head", -1) < 0 or not self._layout.essential[bones["head"]]:
            return {}
        return {bones[name]: share for name, share in _LOOK_SHARES.items() if bones.get(name, -1) >= 0}

    def _measure_grip(self) -> None:
        """The free hand is the mirror image of the other, as far along the grip as the idle clip has it."""
        rig = self._rig
        arms = [[rig.humanoid.get(side + bone, -1) for bone in _ARM] for side in ("right", "left")]
        if rig.grip is None or min(*arms[0], *arms[1]) < 0:
            return
        node, socket = rig.grip
        holding, free = arms if self._layout.with_ancestors([node])[arms[0][-1]] else arms[::-1]
        rest, ready = self._pose_of(""), self._pose_of("two-handed-idle")
        weapon, to_hand = socket @ rest[node], np.linalg.pinv(rest[free[-1], :3, :3])
        axis = (_unit(weapon[2, :3]) * _MIRROR) @ to_hand
        palm = ((weapon[3, :3] - rest[holding[-1], 3, :3]) * _MIRROR) @ to_hand
        weapon = socket @ ready[node]
        along = (np.append(palm, 1) @ ready[free[-1]] - weapon[3])[:3] @ _unit(weapon[2, :3])
        least, most = np.multiply(_HANDS_APART, rest[rig.humanoid.get("head", free[0]), 3, 2])
        along = np.clip(abs(along), least, most) * (1 if along > least / 2 else -1)
        place = socket[3, :3] + socket[2, :3] * along / max(float(np.linalg.norm(weapon[2, :3])), 1e-12)
        self.grip[:] = socket[2, :3], place, axis, palm
        self.weapon_arm, self.free_arm, self.grip_node = self._add_chain(holding), self._add_chain(free), node


def _stances(groups: Sequence[str]) -> int:
    """A bit for each value that the parameter `stance` has with these weapons."""
    return sum(1 << stance for stance, group in enumerate(WEAPON_GROUPS, 1) if group in groups)


def _unit(vector: Floats) -> Floats:
    return vector / max(float(np.linalg.norm(vector)), 1e-12)
