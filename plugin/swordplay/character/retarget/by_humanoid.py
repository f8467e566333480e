"""Moving clips from one humanoid to another, so that each limb points as it does in the source (RIG-02).

The source is sampled, its bones' turns are copied through the two reference poses, and the result is put
on the floor and written as plain channels. Playing it costs no more than playing any other clip.
"""

from dataclasses import replace

import numpy as np

from swordplay.anim.pose.sampler import Sampler
from swordplay.anim.rig import Rig
from swordplay.character.clips.sampled import finite, first_key, last_key
from swordplay.character.humanoid import bones
from swordplay.character.retarget import rotations
from swordplay.character.retarget.channels import ChannelWriter
from swordplay.character.retarget.clearance import Clearance
from swordplay.character.retarget.fists import curled_frame
from swordplay.character.retarget.reference_pose import Motion, ReferencePose
from swordplay.character.skeleton.name_words import Side
from swordplay.core.transforms import Reals, unit
from swordplay.formats.model import Clip

_RATE, _MOST_FRAMES = 60, 7200
_FOREARM_TWIST = 0.5  # of the hand's, so that the wrist is not wrung
_SHRUG = 0.2  # of the upper arm's swing
_STRAIGHTER = 0.1  # the least gain in the cosine of the wrist's bend
_NEAR_FLOOR = 0.25  # of the leg's length: higher up, a body is no longer held to the floor
_FAR_OFF = 1.5  # legs' lengths from the origin at which a clip's start is brought back to it
_LONG_WEAPONS: dict[str | None, Side] = {"one-handed": "right", "two-handed": "right", "bow": "left"}


class HumanoidRetarget:
    def __init__(self, source: ReferencePose, target: ReferencePose) -> None:
        self._source, self._target = source, target
        self._growth = target.leg_length / source.leg_length
        self._writer = ChannelWriter(target)
        self._clearance = Clearance(target)
        drivers = [self._driver(bone) for bone in target.bones]
        self._drivers = [source.index[driver] for driver, _ in drivers]
        self._alignments = np.array([target.frames[bone].T for bone in target.bones]) @ [
            frame for _, frame in drivers
        ]

    def clip(self, clip: Clip, weapon: str | None) -> Clip:
        """`weapon` is the type that is held in the clip, such as "two-handed"."""
        start, stop = first_key(clip), last_key(clip)
        times = np.linspace(start, stop, min(round((stop - start) * _RATE), _MOST_FRAMES) + 1)
        with np.errstate(all="ignore"):
            original, travel = self._sample(clip, times)
            turns = self._alignments @ original.turns[:, self._drivers]
            self._spread_over_spine(turns, original)
            for side in bones.SIDES:
                for limb in (bones.ARM, bones.LEG):
                    self._aim(turns, original, bones.limb(side, limb))
            self._strap_shield(turns)
            for side in bones.SIDES:
                self._twist_forearm(turns, side)
                self._shrug(turns, side)
            motion = self._place(self._cleared(turns, weapon), original)
            return replace(clip, channels=self._writer.channels(times, motion, self._growth * travel))

    def _driver(self, bone: str) -> tuple[str, Reals]:
        """The source's bone that turns one of the target's, and the frame in it that is to be matched."""
        source = self._source
        for side in bones.SIDES:
            for finger in ("Thumb", *bones.FINGERS):
                if bone in (digit := bones.digit(side, finger)):
                    return self._finger_driver(side, finger, digit.index(bone))
        driver = bones.nearest(bone, source.index)
        if bone.endswith(("Foot", "Toes")) and not driver.endswith(("Foot", "Toes")):
            return driver, self._target.frames[bone]
        return driver, source.frames[bone if bone.endswith("Hand") else driver]

    def _finger_driver(self, side: Side, finger: str, joint: int) -> tuple[str, Reals]:
        """The same finger or another. If the source has none, the finger closes round the grip."""
        source = self._source
        for other in (finger,) if finger == "Thumb" else (finger, *bones.FINGERS):
            if (bone := bones.digit(side, other)[joint]) in source.index:
                return bone, source.frames[bone]
        return bones.nearest(f"{side}Hand", source.index), curled_frame(source, side, finger, joint)

    def _sample(self, clip: Clip, times: Reals) -> tuple[Motion, Reals]:
        """The source's motion, and (frames, 3) the share of its travel that a root above the hips carries."""
        source, body = self._source, self._source.body
        sampler = Sampler(Rig(body.model.skeleton, {clip.name: clip}))
        root = body.shape.parents[source.pelvis]
        matrices = (
            finite(sampler.matrices(clip.name, times))[:, [*source.nodes, max(root, 0)]] @ source.placement
        )
        turns = np.swapaxes(unit(source.pose[source.nodes, :3, :3]), -1, -2) @ unit(matrices[:, :-1, :3, :3])
        points = matrices[:, :-1, 3, :3]
        astray = (points[0, 0] - source.points[0]) * (1, 1, 0)
        if np.linalg.norm(astray) > _FAR_OFF * source.leg_length:  # as a motion capture starts anywhere
            points = points - astray
        travel = (matrices[:, -1, 3, :3] - matrices[0, -1, 3, :3]) * (1, 1, 0) * (root >= 0)
        return Motion(turns, points), travel

    def _spread_over_spine(self, turns: Reals, original: Motion) -> None:
        """The hips and the top of the torso match, however many joints each body has between them."""
        source, target = self._source, self._target
        theirs, ours = source.present(bones.TORSO), target.present(bones.TORSO)
        if len(theirs) == len(ours):
            return
        frames = [source.frames[bone] @ original.turns[:, source.index[bone]] for bone in theirs]
        for bone, place in zip(ours, np.linspace(0, len(theirs) - 1, len(ours)), strict=True):
            below, share = divmod(place, 1)
            frame: Reals = frames[int(below)]
            if share:
                frame = rotations.blend(frame, frames[int(below) + 1], share)
            turns[:, target.index[bone]] = target.frames[bone].T @ frame

    def _aim(self, turns: Reals, original: Motion, limb: tuple[str, ...]) -> None:
        """Point bones where the source's joints really are: it may bend at helpers, or move them."""
        source, target = self._source, self._target
        chain = target.present(limb)
        for bone, end in zip(chain, [*chain[1:], limb[2]], strict=True):
            if bone != end and bone in source.index and end in source.index:
                turn = turns[:, target.index[bone]]
                wanted = original.points[:, source.index[end]] - original.points[:, source.index[bone]]
                turn[:] = turn @ rotations.between(target.frames[bone][0] @ turn, wanted)

    def _strap_shield(self, turns: Reals) -> None:
        """A mitten can face a shield any way with its knuckles. A real hand does it with its back."""
        target = self._target
        if "leftLowerArm" not in target.index or "leftHand" not in target.index:
            return
        hand = [index for index, bone in enumerate(target.bones) if bones.is_under(bone, "leftHand")]
        forearm = target.frames["leftLowerArm"][0] @ turns[:, target.index["leftLowerArm"]]
        knuckles, blade, palm = np.swapaxes(target.frames["leftHand"] @ turns[:, hand[0]], 0, 1)
        if np.mean(np.einsum("fi,fi->f", palm - knuckles, forearm)) > _STRAIGHTER:
            turns[:, hand] = turns[:, hand] @ rotations.about(blade, np.array(-np.pi / 2))[:, None]

    def _twist_forearm(self, turns: Reals, side: Side) -> None:
        target = self._target
        if f"{side}LowerArm" in target.index and f"{side}Hand" in target.index:
            forearm, hand = (turns[:, target.index[side + part]] for part in bones.ARM[1:])
            axis = target.frames[f"{side}LowerArm"][0]
            wrist = rotations.as_quaternions(hand @ np.swapaxes(forearm, -1, -2))
            twist = np.unwrap(2 * np.arctan2(wrist[:, :3] @ axis, wrist[:, 3]))
            twist -= 2 * np.pi * np.round(twist[0] / (2 * np.pi))
            forearm[:] = rotations.about(axis, _FOREARM_TWIST * twist) @ forearm

    def _shrug(self, turns: Reals, side: Side) -> None:
        """If the source has no collarbone, the target's goes a little of the way with its arm."""
        target, bone = self._target, f"{side}Shoulder"
        if bone in target.index and bone not in self._source.index:
            shoulder, arm = (turns[:, target.index[side + part]] for part in ("Shoulder", "UpperArm"))
            at_rest = target.frames[f"{side}UpperArm"][0]
            carried, swung = at_rest @ shoulder, at_rest @ arm
            shoulder[:] = shoulder @ rotations.between(carried, carried + _SHRUG * (swung - carried))

    def _cleared(self, turns: Reals, weapon: str | None) -> Motion:
        motion, clearance = Motion(turns, self._joints(turns)), self._clearance
        for clear in (clearance.clear_belly, clearance.clear_head):
            clear(motion, two_handed=weapon == "two-handed")
            motion.points[:] = self._joints(turns)
        if weapon in _LONG_WEAPONS:
            clearance.clear_weapon(motion, _LONG_WEAPONS[weapon])
        return Motion(turns, self._joints(turns))

    def _place(self, motion: Motion, original: Motion) -> Motion:
        """Move the hips as the source's move, in proportion, and touch the floor when the source does."""
        source, target = self._source, self._target
        lowest = source.lowest(original)
        floor = self._floor(lowest)
        moved = original.points[:, source.thighs].mean(axis=1) - source.points[source.thighs].mean(axis=0)
        moved[:, 2] -= floor - source.floor
        wanted = target.points[target.thighs].mean(axis=0) + self._growth * moved - (0, 0, target.floor)
        motion.points[:] += (wanted - motion.points[:, target.thighs].mean(axis=1))[:, None]
        nearness = np.clip(2 - 2 * np.abs(lowest - floor) / (_NEAR_FLOOR * source.leg_length), 0, 1)
        # While it stands, only the feet count, or the hem of a robe would lift it off the floor.
        seat = source.lowest(original, (*bones.TORSO, "leftUpperLeg", "rightUpperLeg")) - floor
        down = np.clip(2 - 2 * seat / (_NEAR_FLOOR * source.leg_length), 0, 1)
        touching = down * target.lowest(motion) + (1 - down) * target.lowest(motion, target.feet)
        gap = self._growth * (lowest - floor) - touching
        motion.points[..., 2] += (nearness * gap)[:, None]
        self._clearance.lift_head(motion, np.minimum(0, target.lowest(motion)))
        return motion

    def _floor(self, lowest: Reals) -> float:
        """The source's floor in a clip. At rest, a capture often has its hips at that height."""
        source = self._source
        if not source.body.model.has_rest_pose:
            return float(lowest.min())
        return float(
            min((source.floor, 0, source.placement[3, 2]), key=lambda floor: abs(lowest.min() - floor))
        )

    def _joints(self, turns: Reals) -> Reals:
        """(frames, bones, 3) with the hips at the origin."""
        target = self._target
        offsets = np.einsum(
            "bi,fbij->fbj", target.points - target.points[target.pivots], turns[:, target.pivots]
        )
        for bone, pivot in enumerate(target.pivots[1:], 1):
            offsets[:, bone] += offsets[:, pivot]
        return np.asarray(offsets)
