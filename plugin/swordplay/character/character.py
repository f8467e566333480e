"""A model that is ready to fight."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from swordplay.anim.pose.sampler import Sampler
from swordplay.anim.rig import Rig
from swordplay.character.clips.roles import can_attack
from swordplay.character.clips.sampled import BodySampler
from swordplay.character.equipment.attachments import Attachment, choose
from swordplay.character.equipment.blades import Blade, BladeFinder
from swordplay.character.equipment.sockets import Socket
from swordplay.character.skeleton.size_and_facing import Measurements
from swordplay.core import checks, names
from swordplay.core.arrays import Floats2
from swordplay.core.errors import SwordplayError, warn
from swordplay.formats.markers.marker_file import write_markers
from swordplay.formats.model import Clip, Marker, Model


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Character:
    """What `load_character` returns. Any number of fighters, in any number of worlds, can share one."""

    name: str
    path: Path  # its character file, or else its model
    files: tuple[Path, ...]  # every file that was read
    marker_file: Path  # which need not exist yet
    graph_file: Path | str | None
    model: Model
    clips: Mapping[str, Clip]  # as in their files, with their markers; those in `rig` are in place
    rig: Rig
    measurements: Measurements
    sockets: Mapping[str, Socket]
    attachments: Mapping[str, Attachment]
    health: float
    default_weapon: str | None
    walk_speed: float
    run_speed: float
    swims: bool
    flies: bool
    notices: tuple[str, ...]
    _sampler: Sampler  # of `clips`, in the file's scene
    _blades: BladeFinder
    _warned: set[str] = field(default_factory=set)

    def __repr__(self) -> str:
        return f"<Character {self.name}>"

    @property
    def joint_names(self) -> list[str]:
        """Every joint of every skin."""
        skeleton = self.model.skeleton
        return [skeleton.names[joint] for joint in skeleton.joints]

    @property
    def roles(self) -> Mapping[str, str]:
        return self.rig.roles

    @property
    def biped(self) -> bool:
        return self.rig.biped

    @property
    def height(self) -> float:
        return self.measurements.height

    @property
    def radius(self) -> float:
        return self.measurements.radius

    def joint_positions(self, clip: str, time: float) -> Floats2:
        """(joints, 3) in the file's own scene, turned to Z up, with nothing fitted or taken out."""
        duration = self._clip(clip).duration
        moment = min(max(checks.number(time, "a clip's time"), 0.0), duration)
        return np.ascontiguousarray(
            self._sampler.matrices(clip, [moment])[0, self.model.skeleton.joints, 3, :3]
        )

    def attachment_for(self, kind: str, weapon_name: str) -> Attachment | None:
        """The character's own mesh for a weapon of that type, or for a "shield"."""
        return choose(self.attachments.values(), kind, weapon_name)

    def blade(self, kind: str, role: str | None) -> Blade:
        """What strikes when a weapon of that type is used in that role's clip."""
        if held := self._blades.held(kind):
            return held
        clip = self.clips.get(self.roles.get(role or "", ""))
        sampler = BodySampler(self._sampler, self.measurements.placement)
        return self._blades.fastest_limb(sampler.sample(clip) if clip else None)

    def warn_if_unarmed(self, weapon_name: str) -> None:
        if not can_attack(self.roles) and not self._warned:
            self._warned.add(weapon_name)
            warn(
                f"{self.path}: it has no attack clip, so it will not swing the {weapon_name}; add some from "
                f'another file with `swordplay import "{self.path}" --clips OTHER.glb`'
            )

    def save_markers(self, clip: str, markers: Iterable[Marker]) -> Path:
        """Write one clip's markers to `marker_file`, keeping all else in it. Load again to use them."""
        self._clip(clip)
        checked = [
            Marker(marker.name, checks.number(marker.time, f"the time of {marker.name!r}"))
            for marker in markers
        ]
        write_markers(self.marker_file, clip, sorted(checked, key=lambda marker: marker.time))
        return self.marker_file

    def _clip(self, name: str) -> Clip:
        if not isinstance(name, str) or name not in self.clips:
            raise SwordplayError(f"{self.path}: {names.unknown('clip', str(name), self.clips)}")
        return self.clips[name]
