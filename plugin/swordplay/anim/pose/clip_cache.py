"""A rig's clips in the pose kernel's form. Each is converted when first needed, and is then a reel."""

import numpy as np

from swordplay.anim.pose.keyframes import Frames, frames_of
from swordplay.anim.pose.pose_kernel import Poser
from swordplay.anim.pose.soa_layout import NO_CHANGE, PACK, SoaLayout
from swordplay.anim.rig import Rig
from swordplay.core.arrays import grown
from swordplay.formats.model import Clip

REST_REEL, NO_CHANGE_REEL = 0, 1


class ClipCache:
    def __init__(self, rig: Rig) -> None:
        self.lanes = lanes = SoaLayout(rig)
        rest = lanes.pack(lanes.rest[None], still_nodes=True)
        fit = np.array(rig.fit, np.float32).reshape(4, 4)
        self.poser = Poser(lanes.hierarchy, fit, rest, lanes.essential_packs, lanes.essential_count)
        self.make_room(1)
        self._times = np.zeros(0, np.float32)
        self._frames = np.zeros((0, lanes.moving_packs, PACK), np.float32)
        self._spans: list[tuple[int, int]] = []
        self._reels: dict[Clip, int] = {}
        for pose in (lanes.rest, np.broadcast_to(NO_CHANGE, lanes.rest.shape)):
            self.add(Frames(np.zeros(1, np.float32), pose[None]))

    @property
    def count(self) -> int:
        return len(self._spans)

    def make_room(self, working_poses: int) -> None:
        self.poser.poses = np.zeros((working_poses, self.lanes.moving_packs, PACK), np.float32)

    def reel(self, clip: Clip) -> int:
        if clip not in self._reels:
            self._reels[clip] = self.add(frames_of(clip, self.lanes))
        return self._reels[clip]

    def add(self, frames: Frames) -> int:
        first = self._spans[-1][1] + 1 if self._spans else 0
        end = first + len(frames.times)
        if end > len(self._times):
            room = max(end, 2 * len(self._times))
            self.poser.times = self._times = grown(self._times, room)
            self.poser.frames = self._frames = grown(self._frames, room)
        self._times[first:end] = frames.times
        self._frames[first:end] = self.lanes.pack(frames.poses)
        self._spans.append((first, end - 1))
        self.poser.spans = np.array(self._spans, np.int32)
        return len(self._spans) - 1
