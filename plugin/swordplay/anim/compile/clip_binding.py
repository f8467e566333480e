"""Finds the clips that a graph names among a character's own, and lays out what the kernels read of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from swordplay.anim.compile.tables import Span, Table, Waypoint, table
from swordplay.anim.graph.blocks import choices
from swordplay.anim.graph.declarations import Faults, Place
from swordplay.anim.pose.clip_cache import ClipCache
from swordplay.anim.rig import Rig
from swordplay.anim.roles import ROLES
from swordplay.core import names
from swordplay.formats.model import Clip

_ROLES = {names.fold(role) for role in ROLES}


class Section(NamedTuple):
    """The part of a clip that one pass plays, in seconds on the clip's own clock."""

    start: float
    length: float


class ClipBinding:
    def __init__(self, rig: Rig, clip_cache: ClipCache, faults: Faults) -> None:
        self._paths: dict[int, Span] = {}  # by clip id
        self._waypoints: list[Waypoint] = []
        self._rig, self._clip_cache, self._faults = rig, clip_cache, faults
        self._roles = {names.fold(role): clip for role, clip in rig.roles.items()}
        self._clips = {names.fold(name): name for name in reversed(list(rig.clips))}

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

    def bind(self, clip: Clip) -> tuple[int, int]:
        """The clip's id, and that of its root motion path, which is the same or else -1."""
        clip_id, motion = self._clip_cache.clip_id(clip.name), self._rig.root_motion.get(clip.name)
        if motion is None:
            return clip_id, -1
        if clip_id not in self._paths:
            turns = np.zeros(len(motion.times), np.float32) if motion.turns is None else motion.turns
            columns = np.nan_to_num(
                np.column_stack([motion.times, motion.offsets, turns]), posinf=0, neginf=0
            )
            first = len(self._waypoints)
            self._waypoints += [Waypoint(*row) for row in columns.tolist() or [[0, 0, 0, 0]]]
            self._paths[clip_id] = Span(first, len(self._waypoints))
        return clip_id, clip_id

    def path_tables(self) -> tuple[Table, Table]:
        """The paths and the waypoints of the clips that have been bound so far."""
        paths = [self._paths.get(clip_id, Span(0, 0)) for clip_id in range(max(self._paths, default=0) + 1)]
        return table(Span, paths), table(Waypoint, self._waypoints)

    def loop(self, clip: Clip) -> Section:
        start, end = self._rig.loops.get(clip.name) or (0.0, clip.duration)
        return Section(start, end - start)
