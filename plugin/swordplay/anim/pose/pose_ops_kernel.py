"""Arithmetic on whole poses: sampling, mixing, adding, and turning joints in mesh space.

Poses are structures of arrays (see `soa_layout`), so each loop over a pack's lanes becomes a few vector
instructions (see `Vectorised` in soa_layout.pxd). Rotations blend along a straight line and are then
normalised (nlerp).
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import copysign, cos, sin, sqrt

    from swordplay.anim.compile.tables import (
        ADD,
        COPY,
        FACE,
        MIX,
        SAMPLE,
        Joint,
        Plans,
        PoseOp,
        op_at,
        prefetch,
    )
    from swordplay.anim.pose.matrices_kernel import MatrixBuilder
    from swordplay.anim.pose.soa_layout import (
        AXIS,
        BASE,
        LANES,
        OVERLAY,
        PACK,
        RESULT,
        SCALE,
        SHIFT,
        Pack,
        Quaternion,
        Vectorised,
        W,
        X,
        Y,
        Z,
        part,
    )
    from swordplay.core.arrays import Floats, Floats3


def interpolate(pose: Pack, before: Pack, after: Pack, fraction: cython.float) -> None:
    at: cython.Py_ssize_t
    for at in range(PACK):
        pose[at] = before[at] + fraction * (after[at] - before[at])


def copy_pack(pose: Pack, source: Pack) -> None:
    at: cython.Py_ssize_t
    for at in range(PACK):
        pose[at] = source[at]


def normalise_pack(pose: Pack) -> None:
    lane: cython.Py_ssize_t
    tiny: cython.float = 1e-30
    one: cython.float = 1
    for lane in range(LANES):
        x, y, z, w = pose[X + lane], pose[Y + lane], pose[Z + lane], pose[W + lane]
        shrink: cython.float = one / sqrt(x * x + y * y + z * z + w * w + tiny)
        pose[X + lane] = x * shrink
        pose[Y + lane] = y * shrink
        pose[Z + lane] = z * shrink
        pose[W + lane] = w * shrink


def mix_pack(pose: Pack, other: Pack, mask: Pack, amount: cython.float) -> None:
    lane: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for lane in range(LANES):
        x, y, z, w = pose[X + lane], pose[Y + lane], pose[Z + lane], pose[W + lane]
        cosine = x * other[X + lane] + y * other[Y + lane] + z * other[Z + lane] + w * other[W + lane]
        weight: cython.float = amount * mask[lane]
        # A rotation and its negative are the same; taking the nearer one goes the short way.
        towards: cython.float = copysign(1, cosine) * weight
        pose[X + lane] = x - weight * x + towards * other[X + lane]
        pose[Y + lane] = y - weight * y + towards * other[Y + lane]
        pose[Z + lane] = z - weight * z + towards * other[Z + lane]
        pose[W + lane] = w - weight * w + towards * other[W + lane]
    for at in range(SHIFT, PACK):
        pose[at] += amount * mask[at] * (other[at] - pose[at])


def add_pack(pose: Pack, delta: Pack, mask: Pack, amount: cython.float) -> None:
    lane: cython.Py_ssize_t
    at: cython.Py_ssize_t
    one: cython.float = 1
    for lane in range(LANES):
        turn: Quaternion = (delta[X + lane], delta[Y + lane], delta[Z + lane], delta[W + lane])
        pose[X + lane], pose[Y + lane], pose[Z + lane], pose[W + lane] = product(
            (pose[X + lane], pose[Y + lane], pose[Z + lane], pose[W + lane]),
            nlerp((0, 0, 0, 1), turn, amount * mask[lane]),
        )
    for at in range(SHIFT, SCALE):
        pose[at] += amount * mask[at] * delta[at]
    for at in range(SCALE, PACK):
        pose[at] *= one + amount * mask[at] * (delta[at] - one)


def product(outer: Quaternion, inner: Quaternion) -> Quaternion:
    x, y, z, w = outer
    return (
        w * inner[0] + x * inner[3] + y * inner[2] - z * inner[1],
        w * inner[1] + y * inner[3] + z * inner[0] - x * inner[2],
        w * inner[2] + z * inner[3] + x * inner[1] - y * inner[0],
        w * inner[3] - x * inner[0] - y * inner[1] - z * inner[2],
    )


def inverse(rotation: Quaternion) -> Quaternion:
    return -rotation[0], -rotation[1], -rotation[2], rotation[3]


def seen_from(rotation: Quaternion, vector: Quaternion) -> Quaternion:
    """A vector, whose w is 0, in the space of a node that has `rotation`."""
    x, y, z, w = rotation
    across_x, across_y, across_z = (
        vector[1] * z - vector[2] * y,
        vector[2] * x - vector[0] * z,
        vector[0] * y - vector[1] * x,
    )
    two: cython.float = 2
    return (
        vector[0] + two * (w * across_x + across_y * z - across_z * y),
        vector[1] + two * (w * across_y + across_z * x - across_x * z),
        vector[2] + two * (w * across_z + across_x * y - across_y * x),
        0,
    )


def nlerp(start: Quaternion, end: Quaternion, fraction: cython.float) -> Quaternion:
    tiny: cython.float = 1e-30
    one: cython.float = 1
    x, y, z, w = start
    towards: cython.float = copysign(fraction, x * end[0] + y * end[1] + z * end[2] + w * end[3])
    keep: cython.float = one - fraction
    x, y = keep * x + towards * end[0], keep * y + towards * end[1]
    z, w = keep * z + towards * end[2], keep * w + towards * end[3]
    shrink: cython.float = one / sqrt(x * x + y * y + z * z + w * w + tiny)
    return x * shrink, y * shrink, z * shrink, w * shrink


class PoseEvaluator:
    """A rig's frames, and a few numbered poses to work in."""

    def __init__(self, builder: MatrixBuilder, packs: int, essential_packs: int) -> None:
        self.builder = builder
        self.times = np.zeros(0, np.float32)  # (frames,) seconds
        self.frames = np.zeros((0, 0, PACK), np.float32)  # (frames, packs, PACK)
        self.spans = np.zeros((0, 2), np.int32)  # (clips, 2) each clip's first and last frame
        self.poses = np.zeros((0, 0, PACK), np.float32)  # (poses, packs, PACK)
        # (chains, 1 + lanes, 4) rotations relative to the scene. The first of each chain is the scene's own.
        self.orientations = np.tile(np.array([0, 0, 0, 1], np.float32), (4, 1 + packs * LANES, 1))
        self.essential_packs = self.packs = essential_packs
        self.every_node = False

    def set_masks(self, masks: Floats3, chains: Any, joints: Any, axes: Floats3) -> None:
        self.masks = masks  # (masks, packs, PACK) laid out as poses
        self.chains = chains  # (masks,) the joints that each turns in mesh space
        self.joints = joints
        self.axes = axes  # (3, 1, 3) of pitch, roll and yaw, in the scene's space

    def play(self, clip_id: cython.int, times: Floats, matrices: Floats3) -> None:
        """Fill `matrices` (times, nodes, 16) from one clip."""
        row: cython.int
        self.choose_nodes(True)
        for row in range(times.shape[0]):
            self.sample(0, clip_id, self.frame_before(clip_id, times[row]), times[row])
            self.finish(matrices, row, row)

    def choose_nodes(self, every_node: cython.bint) -> None:
        self.every_node = every_node
        self.packs = self.frames.shape[1] if every_node else self.essential_packs

    def find_frames(self, plans: Plans, row: cython.int, length: cython.int) -> None:
        """Give each sample of a plan its frame, and start to load that and the next."""
        index: cython.int
        for index in range(length):
            op = op_at(plans, row, index)
            if op.code == SAMPLE:
                op.frame = self.frame_near(op.other, op.amount, op.frame)
                prefetch(part(self.frames, op.frame, 0), self.essential_packs * PACK)
                if op.frame < self.spans[op.other, 1]:
                    prefetch(part(self.frames, op.frame + 1, 0), self.essential_packs * PACK)

    def frame_near(self, clip_id: cython.int, time: cython.float, last: cython.int) -> cython.int:
        """The frame before `time`. It is usually the `last` that this place in a plan had, or the next."""
        if self.spans[clip_id, 0] <= last < self.spans[clip_id, 1] - 1:
            last += 1 if self.times[last + 1] <= time else 0
            if self.times[last] <= time < self.times[last + 1]:
                return last
        return self.frame_before(clip_id, time)

    def frame_before(self, clip_id: cython.int, time: cython.float) -> cython.int:
        before: cython.int = self.spans[clip_id, 0]
        candidates: cython.int = self.spans[clip_id, 1] - before + 1
        while candidates > 1:  # a binary search with no branch to mispredict
            half: cython.int = candidates >> 1
            before += half if self.times[before + half] <= time else 0
            candidates -= half
        return before

    def run(self, plans: Plans, row: cython.int, length: cython.int) -> Vectorised:
        """Follow a plan whose frames have been found. Its result is the first pose."""
        index: cython.int
        for index in range(length):
            op: PoseOp = plans[row, index]
            if op.code == SAMPLE:
                self.sample(op.pose, op.other, op.frame, op.amount)
            elif op.code == MIX:
                self.mix(op.pose, op.other, op.mask, op.amount, op.normalises != 0)
            elif op.code == ADD:
                self.add(op.pose, op.other, op.mask, op.amount)
            elif op.code == COPY:
                self.copy(op.pose, op.other)
            else:
                self.turn_joints(op)
        return 0

    def sample(self, pose: cython.int, clip_id: cython.int, before: cython.int, time: cython.float) -> None:
        pack: cython.int
        after: cython.int = min(before + 1, self.spans[clip_id, 1])
        fraction: cython.float = 0
        if self.times[before] < time < self.times[after]:
            fraction = (time - self.times[before]) / (self.times[after] - self.times[before])
        for pack in range(self.packs):
            start, end = part(self.frames, before, pack), part(self.frames, after, pack)
            interpolate(part(self.poses, pose, pack), start, end, fraction)
            normalise_pack(part(self.poses, pose, pack))

    def copy(self, pose: cython.int, source: cython.int) -> None:
        pack: cython.int
        for pack in range(self.packs):
            copy_pack(part(self.poses, pose, pack), part(self.poses, source, pack))

    def mix(
        self,
        pose: cython.int,
        other: cython.int,
        mask: cython.int,
        amount: cython.float,
        normalises: cython.bint,
    ) -> None:
        """Move `pose` towards `other`, by `amount` times a mask that is laid out as a pose."""
        pack: cython.int
        for pack in range(self.packs):
            mix_pack(
                part(self.poses, pose, pack),
                part(self.poses, other, pack),
                part(self.masks, mask, pack),
                amount,
            )
            if normalises:
                normalise_pack(part(self.poses, pose, pack))

    def add(self, pose: cython.int, delta: cython.int, mask: cython.int, amount: cython.float) -> None:
        pack: cython.int
        for pack in range(self.packs):
            weights = part(self.masks, mask, pack)
            add_pack(part(self.poses, pose, pack), part(self.poses, delta, pack), weights, amount)

    def turn_joints(self, op: PoseOp) -> None:
        index: cython.int
        if op.code != FACE:
            axis = part(self.axes, op.other, 0)
            self.keep(AXIS, -1, (axis[0], axis[1], axis[2], 0))
        for index in range(self.chains[op.mask].first, self.chains[op.mask].end):
            joint: Joint = self.joints[index]
            if joint.lane >= self.packs * LANES:
                continue
            if op.code == FACE:
                self.keep_facing(op.pose, op.other, joint.lane, joint.parent, joint.share * op.amount)
            else:
                self.turn(op.pose, joint.lane, joint.parent, joint.share * op.amount)

    def keep_facing(
        self, pose: cython.int, other: cython.int, lane: cython.int, parent: cython.int, amount: cython.float
    ) -> None:
        """Blend one node's rotation relative to the scene instead of its parent, who has had this call.

        Both poses get the result, so a mix of the two leaves it as it is.
        """
        own: Quaternion = self.rotation(pose, lane)
        base: Quaternion = self.descend(BASE, parent, lane, own)
        overlay: Quaternion = self.descend(OVERLAY, parent, lane, self.rotation(other, lane))
        if amount > 0:
            own = product(inverse(self.orientation(RESULT, parent)), nlerp(base, overlay, amount))
            self.set_rotation(pose, lane, own)
            self.set_rotation(other, lane, own)
        self.descend(RESULT, parent, lane, own)

    def turn(self, pose: cython.int, lane: cython.int, parent: cython.int, radians: cython.float) -> None:
        """Turn one node about an axis of the scene, which the same call has put in its parent's space."""
        own: Quaternion = self.rotation(pose, lane)
        axis: Quaternion = self.orientation(AXIS, parent)
        self.keep(AXIS, lane, seen_from(own, axis))  # a turn about the axis leaves that as it is
        if radians != 0:
            sine: cython.float = sin(radians / 2)
            turn: Quaternion = (axis[0] * sine, axis[1] * sine, axis[2] * sine, cos(radians / 2))
            self.set_rotation(pose, lane, product(turn, own))

    def rotation(self, pose: cython.int, lane: cython.int) -> Quaternion:
        pack = part(self.poses, pose, lane // LANES)
        lane %= LANES
        return pack[X + lane], pack[Y + lane], pack[Z + lane], pack[W + lane]

    def set_rotation(self, pose: cython.int, lane: cython.int, rotation: Quaternion) -> None:
        pack = part(self.poses, pose, lane // LANES)
        lane %= LANES
        pack[X + lane], pack[Y + lane], pack[Z + lane], pack[W + lane] = rotation

    def orientation(self, chain: cython.int, lane: cython.int) -> Quaternion:
        kept = part(self.orientations, chain, lane + 1)
        return kept[0], kept[1], kept[2], kept[3]

    def keep(self, chain: cython.int, lane: cython.int, orientation: Quaternion) -> None:
        kept = part(self.orientations, chain, lane + 1)
        kept[0], kept[1], kept[2], kept[3] = orientation

    def descend(
        self, chain: cython.int, parent: cython.int, lane: cython.int, rotation: Quaternion
    ) -> Quaternion:
        """A node's orientation from its own `rotation`, which is kept for its children."""
        result: Quaternion = product(self.orientation(chain, parent), rotation)
        self.keep(chain, lane, result)
        return result

    def finish(self, matrices: Floats3, row: cython.int, following: cython.int) -> None:
        """Write the first pose into `matrices[row]` (nodes, 16), in body space. The `following` is next."""
        pack: cython.int
        for pack in range(self.packs):
            self.builder.set_pack(pack, part(self.poses, 0, pack))
        self.builder.build(matrices, row, following, self.every_node)
