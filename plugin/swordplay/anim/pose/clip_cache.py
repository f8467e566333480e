"""A rig's clips in the pose kernel's form. Clips are converted the first time that a pose is needed."""

from typing import NamedTuple

import numpy as np

from swordplay.anim.pose.keyframes import Frames, frames_of
from swordplay.anim.pose.matrices_kernel import MatrixBuilder
from swordplay.anim.pose.pose_ops_kernel import PoseEvaluator
from swordplay.anim.pose.soa_layout import NO_CHANGE, PACK, SoaLayout, aligned
from swordplay.anim.rig import Rig
from swordplay.core.arrays import grown

REST_CLIP, NO_CHANGE_CLIP = 0, 1


class _Source(NamedTuple):
    """A clip, or its difference from the pose that `reference` has at `time`."""

    clip: str
    reference: str | None = None
    time: float = 0.0


class ClipCache:
    """A clip's id follows from its place in the rig, not from when it is first used, so it can be saved."""

    def __init__(self, rig: Rig) -> None:
        self.layout = layout = SoaLayout(rig)
        self._fit = np.array(rig.fit, np.float32).reshape(4, 4)
        self._evaluators: list[PoseEvaluator] = []
        self._times = np.zeros(0, np.float32)
        self._frames = aligned(0, layout.moving_packs, PACK)
        self._clips = rig.clips
        self._used = 0  # frames
        self._sources = dict(enumerate(map(_Source, rig.clips), NO_CHANGE_CLIP + 1))
        self._ids = {source: clip_id for clip_id, source in self._sources.items()}
        self._spans = np.zeros((0, 2), np.int32)
        self._required = set[int]()
        self._pending: list[int] = []
        for clip_id, pose in enumerate((layout.rest, np.broadcast_to(NO_CHANGE, layout.rest.shape))):
            self._store(clip_id, Frames(np.zeros(1, np.float32), pose[None]))

    def evaluator(self, thread: int, working_poses: int) -> PoseEvaluator:
        """One for each thread. It sees every clip that is converted, now or later."""
        if thread < len(self._evaluators):
            return self._evaluators[thread]
        layout = self.layout
        rest = layout.pack(layout.rest[None], still_nodes=True)
        builder = MatrixBuilder(layout.hierarchy, self._fit, rest, layout.essential_count)
        evaluator = PoseEvaluator(builder, layout.moving_packs, layout.essential_packs)
        evaluator.poses = aligned(working_poses, layout.moving_packs, PACK)
        self._evaluators.append(evaluator)
        self._share()
        return evaluator

    def clip_id(self, clip: str, reference: str | None = None, time: float = 0.0) -> int:
        """Of a clip, or of its difference from a `reference` clip's pose at `time`."""
        source = _Source(clip, reference, time)
        clip_id = self._ids.setdefault(source, NO_CHANGE_CLIP + 1 + len(self._ids))
        self._sources[clip_id] = source
        if clip_id not in self._required:
            self._required.add(clip_id)
            self._pending.append(clip_id)
        return clip_id

    def name(self, clip_id: int) -> str:
        """Empty for the rest pose and for the delta that changes nothing."""
        return self._sources[clip_id].clip if clip_id in self._sources else ""

    def convert_pending(self) -> None:
        while self._pending:
            clip, reference, time = self._sources[self._pending[-1]]
            frames = frames_of(self._clips[clip], self.layout)
            if reference is not None:
                frames = frames.relative_to(frames_of(self._clips[reference], self.layout).at(time))
            self._store(self._pending.pop(), frames)

    def _store(self, clip_id: int, frames: Frames) -> None:
        first, end = self._used, self._used + len(frames.times)
        if end > len(self._times):
            room = max(end, 2 * len(self._times))
            self._times = grown(self._times, room)
            self._frames = aligned(room, *self._frames.shape[1:], older=self._frames)
        if clip_id >= len(self._spans):
            self._spans = grown(self._spans, NO_CHANGE_CLIP + 1 + len(self._ids))
        self._times[first:end] = frames.times
        self._frames[first:end] = self.layout.pack(frames.poses)
        self._spans[clip_id], self._used = (first, end - 1), end
        self._share()

    def _share(self) -> None:
        for evaluator in self._evaluators:
            evaluator.times, evaluator.frames, evaluator.spans = self._times, self._frames, self._spans
