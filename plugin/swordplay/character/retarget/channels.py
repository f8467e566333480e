"""Writing the motion of a humanoid's bones as channels of the nodes that its skeleton really has."""

from typing import TypeAlias

import numpy as np

from swordplay.anim.rig import Y_UP_TO_Z_UP
from swordplay.character.retarget import rotations
from swordplay.character.retarget.reference_pose import Motion, ReferencePose
from swordplay.core import transforms
from swordplay.core.transforms import Reals, unit
from swordplay.formats.model import Channel, Property

_Channels: TypeAlias = dict[tuple[int, Property], Channel]

_STILL = 2e-5  # of a quaternion, or in metres


class ChannelWriter:
    """A node gets channels if it follows another bone than its parent does.

    A foot that hangs on an IK control, or an arm on the root, is so moved to the end of its limb.
    """

    def __init__(self, reference: ReferencePose) -> None:
        self._reference = reference
        skeleton, parents = reference.body.model.skeleton, np.array(reference.body.shape.parents)
        # After the bones come two more things to follow: the root's travel, and nothing at all.
        movers = np.append(reference.moved_by, -1)
        if (root := parents[reference.pelvis]) >= 0:
            below = reference.body.shape.below(root)
            under_root = movers[below.start : below.stop]
            under_root[under_root < 0] = len(reference.bones)
        above = np.concatenate([reference.pose, (Y_UP_TO_Z_UP @ reference.placement)[None]])[parents]
        self._into_parents = np.linalg.pinv(above)
        self._nodes = np.flatnonzero(movers[:-1] != movers[parents])
        self._movers, self._parents_movers = movers[self._nodes], movers[parents[self._nodes]]
        self._metres = np.linalg.norm(above[:, :3, :3], axis=2).max(axis=1)  # in a unit of each parent
        self._rest = skeleton.translations, skeleton.rotations
        self._scales = skeleton.scales.astype(np.float64)
        self._standing = self._standing_channels()

    def channels(self, times: Reals, motion: Motion, travel: Reals) -> tuple[Channel, ...]:
        reference, nodes = self._reference, self._nodes
        count = len(reference.bones)
        turns = np.tile(np.eye(3), (len(times), count + 2, 1, 1))
        shifts = np.zeros((len(times), count + 2, 3))
        turns[:, :count], shifts[:, count] = motion.turns, travel
        shifts[:, :count] = motion.points - np.einsum("bi,fbij->fbj", reference.points, motion.turns)
        back = np.swapaxes(turns[:, self._parents_movers], -1, -2)
        turn = turns[:, self._movers] @ back
        shift = (shifts[:, self._movers] - shifts[:, self._parents_movers])[:, :, None] @ back
        pose, into_parent = reference.pose[nodes], self._into_parents[nodes]
        axes = unit(pose[:, :3, :3] @ turn @ into_parent[:, :3, :3]) * np.copysign(
            1, self._scales[nodes, :, None]
        )
        places = (pose[:, 3:, :3] @ turn + shift) @ into_parent[:, :3, :3] + into_parent[:, 3:, :3]
        keys, places = times.astype(np.float32), places[:, :, 0]
        still = _STILL / self._metres[nodes]
        moved = np.abs(places - self._rest[0][nodes]).max(axis=(0, 2)) > still
        return tuple(
            (
                self._standing
                | _channels(nodes, "rotation", keys, _unbroken(rotations.as_quaternions(axes)), _STILL)
                | _channels(nodes[moved], "translation", keys, places[:, moved], still[moved])
            ).values()
        )

    def _standing_channels(self) -> _Channels:
        """Where the reference pose comes from a clip, because the rest pose is spoilt, what it changes."""
        local = self._reference.pose @ self._into_parents
        differences = np.abs(local - transforms.compose(*self._rest, self._scales))
        differences[:, 3] *= self._metres[:, None]
        nodes = np.flatnonzero(np.nan_to_num(differences).max(axis=(1, 2)) > 1e-3)
        properties: tuple[Property, ...] = ("translation", "rotation", "scale")
        values = transforms.decompose(np.nan_to_num(local[nodes]))
        self._scales[nodes] = values[2]
        found: _Channels = {}
        for name, each in zip(properties, values, strict=True):
            found |= _channels(nodes, name, np.zeros(1, np.float32), each[None], 0)
        return found


def _channels(
    nodes: np.ndarray, name: Property, times: Reals, values: Reals, still: Reals | float
) -> _Channels:
    """From (frames, nodes, 3 or 4). One key is enough for a node that does not move."""
    counts = np.where(np.ptp(values, axis=0).max(axis=1) > still, len(times), 1).tolist()
    by_node = np.ascontiguousarray(np.nan_to_num(values.astype(np.float32)).swapaxes(0, 1))
    return {
        (node, name): Channel(node, name, "linear", times[:count], keys[:count])
        for node, count, keys in zip(nodes.tolist(), counts, by_node, strict=True)
    }


def _unbroken(quaternions: Reals) -> Reals:
    """(frames, nodes, 4), each with the sign that is nearer to the first frame's."""
    return np.asarray(
        quaternions * np.copysign(1, np.einsum("fni,ni->fn", quaternions, quaternions[0]))[..., None]
    )
