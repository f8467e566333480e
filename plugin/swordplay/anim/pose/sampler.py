"""The pose of one clip at any time, outside any graph."""

import numpy as np
from numpy.typing import ArrayLike

from swordplay.anim.pose.clip_cache import REST_CLIP, ClipCache
from swordplay.anim.rig import Rig
from swordplay.core import names
from swordplay.core.arrays import Floats3
from swordplay.core.errors import SwordplayError


class Sampler:
    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._clip_cache = ClipCache(rig)
        self._evaluator = self._clip_cache.evaluator(0, 1)

    def matrices(self, clip: str | None, times: ArrayLike) -> Floats3:
        """(times, nodes, 4, 4) in body space. No clip is the rest pose; a clip holds beyond its ends."""
        clips = self._rig.clips
        if clip is not None and clip not in clips:
            raise SwordplayError(names.unknown("clip", str(clip), clips))
        try:
            moments = np.array(times, np.float64).reshape(-1)
        except (TypeError, ValueError, OverflowError):
            moments = np.array([np.nan])
        if not np.isfinite(moments).all():
            raise SwordplayError(f"a clip's time must be a finite number of seconds, not {times!r:.60}")
        matrices = np.empty((len(moments), len(self._rig.skeleton.names), 16), np.float32)
        clip_id = REST_CLIP if clip is None else self._clip_cache.clip_id(clip)
        self._clip_cache.convert_pending()
        # Rounding times as keys are rounded puts a time that is meant to be on a key exactly there.
        self._evaluator.play(clip_id, moments.clip(-1e30, 1e30).astype(np.float32), matrices)
        return matrices.reshape(*matrices.shape[:2], 4, 4)
