"""Keeping a large head out of the way of the hands and out of the floor."""

import numpy as np

from swordplay.character.humanoid import bones
from swordplay.character.retarget import rotations
from swordplay.character.retarget.reference_pose import Motion, ReferencePose
from swordplay.character.skeleton.name_words import Side
from swordplay.core.transforms import Reals, unit

_SWINGS = np.radians(np.arange(0, 92, 4.0))  # that are tried
_BOXINESS = 3  # the exponent of the head's shape: 2 is an ellipsoid, and more is nearer a box
_CHIN = 0.4  # of the height of the head above its joint
_EASING = np.array([1, 2, 3, 2, 1]) / 9  # over frames


class Head:
    """The head as a rounded box."""

    def __init__(self, reference: ReferencePose) -> None:
        self._reference, self._bone = reference, reference.index["head"]
        skin = reference.skin("head") - reference.point("head")
        skin[:, 2] = skin[:, 2].clip(-_CHIN * skin[:, 2].max(), None)  # long hair is no part of it
        self._centre = (skin.min(axis=0) + skin.max(axis=0)) / 2
        self._radii = np.ptp(skin, axis=0) / 2 + 1e-6

    def swing_arm_clear(self, motion: Motion, side: Side) -> None:
        """Turn the whole arm at the shoulder, by as little as takes its hand out of the head."""
        reference = self._reference
        arm = [reference.index[bone] for bone in reference.present(bones.limb(side, bones.ARM))]
        wrist, fist = motion.points[:, arm[-1]], reference.grips[side][3, :3] - reference.points[arm[-1]]
        margin = 0.2 * float(np.linalg.norm(reference.points[arm[-1]] + fist - reference.points[arm[0]])) / 2
        shoulder, fist = motion.points[:, arm[0]], fist @ motion.turns[:, arm[-1]]
        if min(self._distance(motion, point[:, None], margin).min() for point in (wrist, wrist + fist)) >= 1:
            return
        # Swinging away from the head's far side makes the arm always pass on its own side.
        across = (self._radii[0] if side == "left" else -self._radii[0], 0, 0)
        far_side = motion.points[:, self._bone] + (self._centre + across) @ motion.turns[:, self._bone]
        axes = unit(np.cross(far_side - shoulder, wrist - shoulder))
        tried = shoulder[:, None] + np.einsum(
            "fi,fsij->fsj", wrist - shoulder, rotations.about(axes[:, None], _SWINGS)
        )
        distances = np.minimum(
            *(self._distance(motion, each, margin) for each in (tried, tried + fist[:, None]))
        )
        swing = rotations.about(axes, _eased(_first_clear(distances)))
        long = [bone for bone in arm if reference.bones[bone] != f"{side}Hand"]
        motion.turns[:, long] = motion.turns[:, long] @ swing[:, None]

    def lift_off_floor(self, motion: Motion, floor: Reals) -> None:
        """Bend the neck of a body that lies down, so that its head rests on the floor."""
        turns, neck = motion.turns[:, self._bone], motion.points[:, self._bone]
        thickness = np.linalg.norm(turns[:, :, 2] * self._radii, axis=1)
        centre = self._centre @ turns
        room = neck[:, 2] - floor - 0.9 * thickness
        if (room + centre[:, 2] >= 0).all():
            return
        length = np.linalg.norm(self._centre) + 1e-9
        needed = np.arcsin(np.clip(-room / length, -1, 1)) - np.arcsin(np.clip(centre[:, 2] / length, -1, 1))
        turns[:] = turns @ rotations.about(unit(np.cross(centre, (0, 0, 1))), needed.clip(0, np.radians(50)))

    def _distance(self, motion: Motion, points: Reals, margin: float) -> Reals:
        """Of (frames, points, 3) from the head's middle, where 1 is `margin` outside its surface."""
        offsets = points - motion.points[:, self._bone, None]
        local = offsets @ np.swapaxes(motion.turns[:, self._bone], -1, -2) - self._centre
        return np.asarray(np.linalg.norm(local / (self._radii + margin), ord=_BOXINESS, axis=-1))


def _first_clear(distances: Reals) -> Reals:
    """(frames,) the least swing at which the hand is out of the head, or else the one that comes nearest."""
    clear = distances >= 1
    return np.asarray(_SWINGS[np.where(clear.any(axis=1), clear.argmax(axis=1), distances.argmax(axis=1))])


def _eased(angles: Reals) -> Reals:
    """Smooth, and never less than any of `angles`."""
    reach = len(_EASING) // 2
    widened = np.lib.stride_tricks.sliding_window_view(np.pad(angles, 2 * reach, "edge"), len(_EASING)).max(
        axis=1
    )
    return np.convolve(widened, _EASING, "valid")
