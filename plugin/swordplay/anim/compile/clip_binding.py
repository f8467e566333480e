"""Finds the clips that a graph names among a character's own, and lays out what the kernels read of them."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from swordplay.anim.compile.tables import Span, Waypoint
from swordplay.anim.graph.blocks import choices
from swordplay.anim.graph.declarations import Faults, Place
from swordplay.anim.pose.clip_cache import ClipCache
from swordplay.anim.pose.keyframes import Frames, frames_of
from swordplay.anim.rig import Rig
from swordplay.anim.roles import ROLES
from swordplay.core import names
from swordplay.formats.model import Clip

_ROLES = {names.fold(role) for role in ROLES}


class Casting:
    """A reel is only promised at first. A world that draws nothing never pays for its frames."""

    def __init__(self, rig: Rig, library: ClipCache, faults: Faults) -> None:
        self.paths: list[Span] = []
        self.waypoints: list[Waypoint] = []
        self.path_of = {name: self._path(name, rig) for name in rig.root_motion}
        self.clip_names: dict[int, str] = {}  # by reel
        self._rig, self._library, self._faults = rig, library, faults
        self._roles = {names.fold(role): clip for role, clip in rig.roles.items()}
        self._clips = {names.fold(name): name for name in reversed(list(rig.clips))}
        self._reels: dict[tuple[Clip, Clip | None, float], int] = {}
        self._promised: list[Callable[[], Frames]] = []

    def own(self, name: str) -> Clip | None:
        """The clip that has this role, or else this name."""
        rig = self._rig
        role = self._roles.get(names.fold(name))
        return rig.clips.get(role or (name if name in rig.clips else self._clips.get(names.fold(name), "")))

    def find(self, wanted: str | Sequence[str], place: Place) -> Clip | None:
        """The first that the character has. It may lack any role, but a wrong name is a fault."""
        clip = next(filter(None, map(self.own, choices(wanted))), None)
        if clip is None and not any(names.fold(name) in _ROLES for name in choices(wanted)):
            self._faults.unknown(place, "clip", choices(wanted)[0], [*self._rig.clips, *self._rig.roles])
        return clip

    def reel(self, clip: Clip, reference: Clip | None = None, time: float = 0.0) -> int:
        """Of a clip, or of its difference from a `reference` clip's pose at `time`."""
        if (key := (clip, reference, time)) not in self._reels:
            self._reels[key] = self._library.count + len(self._promised)
            self.clip_names[self._reels[key]] = clip.name
            self._promised.append(partial(self._convert, *key))
        return self._reels[key]

    def keep_promises(self) -> None:
        while self._promised:
            self._library.add(self._promised[0]())
            del self._promised[0]

    def _convert(self, clip: Clip, reference: Clip | None, time: float) -> Frames:
        lanes = self._library.lanes
        frames = frames_of(clip, lanes)
        return frames if reference is None else frames.relative_to(frames_of(reference, lanes).at(time))

    def _path(self, name: str, rig: Rig) -> int:
        motion = rig.root_motion[name]
        rows = np.nan_to_num(np.column_stack([motion.times, motion.offsets]), posinf=0, neginf=0).tolist()
        first = len(self.waypoints)
        self.waypoints += [Waypoint(*row) for row in rows or [[0, 0, 0]]]
        self.paths.append(Span(first, len(self.waypoints)))
        return len(self.paths) - 1
