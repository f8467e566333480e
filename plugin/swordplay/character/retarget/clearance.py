"""Keeping hands and weapons out of a large head or belly, and the head out of the floor."""

from dataclasses import dataclass

import numpy as np

from swordplay.character.humanoid import bones
from swordplay.character.retarget import rotations
from swordplay.character.retarget.reference_pose import Motion, ReferencePose
from swordplay.character.skeleton.name_words import Side
from swordplay.core.transforms import Reals, unit

_SWINGS = np.radians(np.arange(0, 92, 4.0))  # that are tried
_HEAD_BOXINESS, _BELLY_BOXINESS = 3, 2.3
_CHIN = 0.4  # of the height of the head above its joint
_BELLY_TOP = 0.65  # of the way from the waist to the shoulders
_HAND_MARGIN = 0.1  # of the arm's length
_BLADE, _BLADE_MARGIN = np.linspace(0.15, 0.95, 9)[:, None], 0.02  # metres from the grip, and around it
_EASING = np.array([1, 2, 3, 2, 1]) / 9  # over frames


@dataclass(frozen=True, eq=False)
class _RoundedBox:
    bone: int
    centre: Reals  # from the bone's joint
    radii: Reals
    boxiness: float  # the exponent of its shape: 2 is an ellipsoid, and more is nearer a box

    @classmethod
    def around(cls, bone: int, skin: Reals, boxiness: float) -> "_RoundedBox":
        return cls(bone, (skin.min(axis=0) + skin.max(axis=0)) / 2, np.ptp(skin, axis=0) / 2 + 1e-6, boxiness)

    def far_side(self, motion: Motion, side: Side) -> Reals:
        """(frames, 3). What swings away from here always passes on its own side."""
        across = (self.radii[0] if side == "left" else -self.radii[0], 0, 0)
        return np.asarray(motion.points[:, self.bone] + (self.centre + across) @ motion.turns[:, self.bone])

    def distance(self, motion: Motion, points: Reals, margin: float) -> Reals:
        """Of (frames, points, 3) from its middle, where 1 is `margin` outside its surface."""
        offsets = points - motion.points[:, self.bone, None]
        local = offsets @ np.swapaxes(motion.turns[:, self.bone], -1, -2) - self.centre
        return np.asarray(np.linalg.norm(local / (self.radii + margin), ord=self.boxiness, axis=-1))


class Clearance:
    """Each method changes a motion's turns, and leaves its points to be worked out again."""

    def __init__(self, reference: ReferencePose) -> None:
        self._reference = reference
        self._head = self._find_head() if "head" in reference.index else None
        self._belly = self._find_belly()

    def clear_head(self, motion: Motion, *, two_handed: bool) -> None:
        """Turn each arm at the shoulder, by as little as takes its hand out of the head.

        An arm swings out to its own side. Two that share a grip come down in front of the face instead.
        """
        if self._head:
            axes = -self._across_shoulders(motion) if two_handed else None
            for side in bones.SIDES:
                self._swing_arm(motion, side, self._head, _HAND_MARGIN, axes)

    def clear_belly(self, motion: Motion, *, two_handed: bool) -> None:
        """Likewise, where two arms that share a grip rise in front."""
        axes = self._across_shoulders(motion) if two_handed else None
        for side in bones.SIDES:
            self._swing_arm(motion, side, self._belly, 0, axes)

    def clear_weapon(self, motion: Motion, side: Side) -> None:
        """Turn the hand, by as little as leans what it holds past the head."""
        reference, head = self._reference, self._head
        if head is None or f"{side}Hand" not in reference.index:
            return
        hand, grip = reference.index[f"{side}Hand"], reference.grips[side]
        offsets = (grip[3, :3] - reference.points[hand] + _BLADE * unit(grip[2, :3])) @ motion.turns[:, hand]
        outwards = head.far_side(motion, "left" if side == "right" else "right") - head.far_side(motion, side)
        axes = unit(np.cross(offsets[:, -1] - offsets[:, 0], outwards))
        pivots = motion.points[:, hand, None]
        if (turn := _least_turn(motion, head, _BLADE_MARGIN, axes, pivots, offsets)) is not None:
            held = [at for at, bone in enumerate(reference.bones) if bones.is_under(bone, f"{side}Hand")]
            motion.turns[:, held] = motion.turns[:, held] @ turn[:, None]

    def lift_head(self, motion: Motion, floor: Reals) -> None:
        """Bend the neck of a body that lies down, so that its head rests on the floor."""
        if (head := self._head) is None:
            return
        turns, neck = motion.turns[:, head.bone], motion.points[:, head.bone]
        thickness = np.linalg.norm(turns[:, :, 2] * head.radii, axis=1)
        centre = head.centre @ turns
        room = neck[:, 2] - floor - 0.9 * thickness
        if (room + centre[:, 2] >= 0).all():
            return
        length = np.linalg.norm(head.centre) + 1e-9
        needed = np.arcsin(np.clip(-room / length, -1, 1)) - np.arcsin(np.clip(centre[:, 2] / length, -1, 1))
        turns[:] = turns @ rotations.about(unit(np.cross(centre, (0, 0, 1))), needed.clip(0, np.radians(50)))

    def _across_shoulders(self, motion: Motion) -> Reals:
        left, right = (motion.points[:, self._reference.index[f"{side}UpperArm"]] for side in bones.SIDES)
        return unit(right - left)

    def _swing_arm(
        self, motion: Motion, side: Side, box: _RoundedBox, margin: float, axes: Reals | None
    ) -> None:
        """About `axes`, or else outwards. `margin` is a share of the arm's length."""
        reference = self._reference
        arm = [reference.index[bone] for bone in reference.present(bones.limb(side, bones.ARM))]
        shoulder, wrist = motion.points[:, arm[0]], motion.points[:, arm[-1]]
        grip = reference.grips[side][3, :3]
        fist = (grip - reference.points[arm[-1]]) @ motion.turns[:, arm[-1]]
        margin *= float(np.linalg.norm(grip - reference.points[arm[0]]))
        if axes is None:
            axes = unit(np.cross(box.far_side(motion, side) - shoulder, wrist - shoulder))
        # The hand keeps its own direction, so the fist moves as the wrist does.
        pivots = np.stack([shoulder, shoulder + fist], axis=1)
        if (turn := _least_turn(motion, box, margin, axes, pivots, (wrist - shoulder)[:, None])) is not None:
            long = [bone for bone in arm if reference.bones[bone] != f"{side}Hand"]
            motion.turns[:, long] = motion.turns[:, long] @ turn[:, None]

    def _find_head(self) -> _RoundedBox:
        skin = self._reference.skin("head") - self._reference.point("head")
        skin[:, 2] = skin[:, 2].clip(-_CHIN * skin[:, 2].max(), None)  # long hair is no part of it
        return _RoundedBox.around(self._reference.index["head"], skin, _HEAD_BOXINESS)

    def _find_belly(self) -> _RoundedBox:
        """Only the front of the torso is measured, since wings, a cloak or a pack may hang behind."""
        reference = self._reference
        torso = reference.present(bones.TORSO)
        waist = torso[:2][-1]
        skin = np.concatenate([reference.skin(bone) for bone in torso]) - reference.point(waist)
        below_shoulders = (
            skin[:, 2] < _BELLY_TOP * (reference.point("leftUpperArm") - reference.point(waist))[2]
        )
        front = np.vstack([skin[below_shoulders & (skin[:, 1] > 0)], np.zeros(3)])
        return _RoundedBox.around(
            reference.index[waist], np.vstack([front, front * (1, -1, 1)]), _BELLY_BOXINESS
        )


def _least_turn(
    motion: Motion, box: _RoundedBox, margin: float, axes: Reals, pivots: Reals, offsets: Reals
) -> Reals | None:
    """(frames, 3, 3) about `axes` that takes every pivot plus its offset out of the box, if any is inside.

    Where no turn is enough, it is the one that comes nearest.
    """
    inside = box.distance(motion, pivots + offsets, margin).min(axis=1) < 1
    if not inside.any():
        return None
    tried = pivots[inside, None] + offsets[inside, None] @ rotations.about(axes[inside, None], _SWINGS)
    during = Motion(motion.turns[inside], motion.points[inside])
    distances = box.distance(during, tried.reshape(len(tried), -1, 3), margin).reshape(tried.shape[:3])
    angles = np.zeros(len(inside))
    angles[inside] = _SWINGS[distances.min(axis=2).clip(None, 1).argmax(axis=1)]
    return rotations.about(axes, _eased(angles))


def _eased(angles: Reals) -> Reals:
    """Smooth, and never less than any of `angles`."""
    reach = len(_EASING) // 2
    widened = np.lib.stride_tricks.sliding_window_view(np.pad(angles, 2 * reach, "edge"), len(_EASING)).max(
        axis=1
    )
    return np.convolve(widened, _EASING, "valid")
