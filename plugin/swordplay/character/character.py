"""A model that is ready to fight."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from swordplay.anim.graph.file import load_graph
from swordplay.anim.pose.sampler import Sampler
from swordplay.anim.rig import Rig
from swordplay.character.body import Body
from swordplay.character.clips.roles import can_attack
from swordplay.character.clips.sampled import BodySampler
from swordplay.character.equipment.attachments import Attachment, choose
from swordplay.character.equipment.blades import Blade, BladeFinder
from swordplay.character.equipment.sockets import Socket
from swordplay.character.retarget.reference_pose import ReferencePose
from swordplay.character.skeleton.size_and_facing import Measurements
from swordplay.character.source import Source
from swordplay.core import checks, names
from swordplay.core.arrays import Floats2
from swordplay.core.errors import SwordplayError, warn
from swordplay.core.files import content
from swordplay.formats.markers.marker_file import write_markers
from swordplay.formats.model import Clip, Marker, Model


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Character:
    """What `load_character` returns. Any number of fighters, in any number of worlds, can share one."""

    name: str
    path: Path  # its character file, or else its model
    source: Source
    marker_file: Path  # which need not exist yet
    graph_file: Path | str | None
    body: Body
    clips: Mapping[str, Clip]  # as in their files, with their markers; those in `rig` are in place
    borrowed: Mapping[str, str]  # for each clip from another file or a built-in, the name of that
    filled_roles: frozenset[str]  # those that it would lack without borrowing
    rig: Rig
    sockets: Mapping[str, Socket]
    attachments: Mapping[str, Attachment]
    health: float
    default_weapon: str | None
    walk_speed: float
    run_speed: float
    swims: bool
    flies: bool
    notices: tuple[str, ...]
    reference_pose: Callable[[], ReferencePose]  # of a humanoid, for those who borrow from it
    _files: Callable[[], Iterable[Path]]
    _sampler: Sampler  # of `clips`, in the file's scene
    _blades: BladeFinder
    _warned: set[str] = field(default_factory=set)

    def __repr__(self) -> str:
        return f"<Character {self.name}>"

    @property
    def model(self) -> Model:
        """Its skeleton, meshes and clips, as they were read."""
        return self.body.model

    @property
    def measurements(self) -> Measurements:
        """Its guessed facing, size and body parts."""
        return self.body.measurements

    @property
    def files(self) -> tuple[Path, ...]:
        """Every file that it uses: its model, clips, markers and own graphs, and any built-in lender's."""
        graphs: tuple[Path, ...] = ()
        if isinstance(self.graph_file, Path):
            graphs = (self.graph_file,)
            with suppress(SwordplayError):  # a fault in the graph is reported where the graph is used
                graphs = load_graph(self.graph_file).files
        built_in = content("anims")
        return tuple(dict.fromkeys((*self._files(), *(path for path in graphs if path.parent != built_in))))

    @property
    def humanoid(self) -> dict[str, str]:
        """The joint for each VRM 1.0 bone that it has, such as "leftUpperArm". Empty for a creature."""
        return {bone: self.model.skeleton.names[node] for bone, node in self.body.humanoid.items()}

    @property
    def morph_names(self) -> list[str]:
        """Its morph targets, which `Fighter.morphs` can set."""
        return list(self.model.morph_weights)

    @property
    def joint_names(self) -> list[str]:
        """Every joint of every skin."""
        skeleton = self.model.skeleton
        return [skeleton.names[joint] for joint in skeleton.joints]

    @property
    def roles(self) -> Mapping[str, str]:
        """The clip for each role that it has, borrowed ones included."""
        return self.rig.roles

    @property
    def own_roles(self) -> dict[str, str]:
        return {role: clip for role, clip in self.roles.items() if role not in self.filled_roles}

    @property
    def fillers(self) -> set[str]:
        """The built-in clips that stand in for roles that it lacks."""
        return set(self.roles.values()) - set(self.own_roles.values())

    @property
    def biped(self) -> bool:
        """Whether it stands on two legs and can hold a weapon."""
        return self.rig.biped

    @property
    def height(self) -> float:
        """In metres."""
        return self.measurements.height

    @property
    def radius(self) -> float:
        """Of the upright cylinder that stands for its body, in metres."""
        return self.measurements.radius

    @property
    def overhang(self) -> float:
        """How many metres a creature's head reaches past its radius, towards an enemy."""
        if self.biped or self.source.first_release:
            return 0.0
        return max(self.measurements.front - self.radius, 0.0)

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
        sampler = BodySampler(lambda _: self._sampler, self.measurements.placement)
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
