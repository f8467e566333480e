"""Making a raw motion capture fit to play.

A capture starts with one frame of a T-pose, for calibration. In the next the actor stands anywhere in the
studio and faces any way.
"""

from dataclasses import replace

import numpy as np

from swordplay.anim.rig import Y_UP_TO_Z_UP
from swordplay.character.body import Body
from swordplay.character.clips.sampled import BodySampler, first_key
from swordplay.character.humanoid import bones
from swordplay.core import quaternions, transforms
from swordplay.core.transforms import Reals, unit
from swordplay.formats.model import Channel, Clip, Property, Skeleton

_LONGEST_FRAME = 0.07  # seconds
_LEAST_JUMP = np.radians(30)  # of an upper arm, out of the T-pose
_SETTLED = 0.15  # of that jump, from one key to the next
_SPREAD = np.cos(np.radians(25))


def without_calibration(clip: Clip, body: Body, sampler: BodySampler) -> Clip:
    """A capture from its first real frame, at the origin and facing forwards. Other clips are unchanged."""
    start = _first_real_frame(clip, body) if body.humanoid else None
    if start is None or not _is_t_pose(sampler.pose(clip, first_key(clip)), body):
        return clip
    fit = Y_UP_TO_Z_UP @ sampler.placement
    move = fit @ np.linalg.inv(_footing(sampler.pose(clip, start), body)) @ np.linalg.inv(fit)
    channels = {(each.node, each.property): _from(each, start) for each in clip.channels}
    for root in np.flatnonzero(body.model.skeleton.parents < 0).tolist():
        channels |= _moved(channels, body.model.skeleton, root, move)
    return replace(clip, channels=tuple(channels.values()))


def _first_real_frame(clip: Clip, body: Body) -> float | None:
    """When an arm that jumped at the very start has landed. A reader may have put keys within the jump."""
    arms = {body.humanoid[f"{side}UpperArm"] for side in bones.SIDES}
    for channel in clip.channels:
        if channel.node in arms and channel.property == "rotation" and channel.interpolation != "cubic":
            keys = channel.values[: np.searchsorted(channel.times, channel.times[0] + _LONGEST_FRAME) + 1]
            angles = 2 * np.arccos(np.abs(keys @ keys.T).clip(0, 1))
            for key in range(1, len(keys) - 1):
                if angles[0, key] > max(_LEAST_JUMP, angles[key, key + 1] / _SETTLED):
                    return float(channel.times[key])
    return None


def _is_t_pose(pose: Reals, body: Body) -> bool:
    shoulders, hands = (
        pose[[body.humanoid[bones.nearest(side + part, body.humanoid)] for side in bones.SIDES], 3, :3]
        for part in ("UpperArm", "Hand")
    )
    outwards = unit(shoulders - shoulders[::-1])
    return bool(np.einsum("si,si->s", unit(hands - shoulders), outwards).min() > _SPREAD)


def _footing(pose: Reals, body: Body) -> Reals:
    """(4, 4) the place on the floor where the body stands, and the way that it faces."""
    left, right = (pose[body.humanoid[f"{side}UpperLeg"], 3, :2] for side in bones.SIDES)
    across = left - right if body.mirrored else right - left
    angle = np.arctan2(across[1], across[0])
    footing = np.eye(4)
    footing[:2, :2] = (np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))
    footing[3, :2] = (left + right) / 2
    return footing


def _from(channel: Channel, start: float) -> Channel:
    """It begins at `start`, with the last key that is no later."""
    first = max(int(np.searchsorted(channel.times, start + 1e-4)) - 1, 0)
    return replace(channel, times=channel.times[first:].clip(start), values=channel.values[first:])


def _moved(
    channels: dict[tuple[int, Property], Channel], skeleton: Skeleton, root: int, move: Reals
) -> dict[tuple[int, Property], Channel]:
    def channel(name: Property, rest: Reals) -> Channel:
        still = Channel(root, name, "linear", np.zeros(1, np.float32), np.array([rest], np.float32))
        return channels.get((root, name), still)

    place, turn = (
        channel("translation", skeleton.translations[root]),
        channel("rotation", skeleton.rotations[root]),
    )
    places = place.values @ move[:3, :3]
    (places[:, 1] if place.interpolation == "cubic" else places)[:] += move[3, :3]
    turns = quaternions.product(transforms.decompose(move[None])[1][0], turn.values)
    return {
        (root, "translation"): replace(place, values=places.astype(np.float32)),
        (root, "rotation"): replace(turn, values=turns.astype(np.float32)),
    }
