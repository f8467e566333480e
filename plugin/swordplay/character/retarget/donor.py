"""Another file's clips, and the way that they are fitted to a character (RIG-02, RIG-04)."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from swordplay.anim.roles import WEAPON_GROUPS
from swordplay.character.character import Character
from swordplay.character.retarget.by_humanoid import HumanoidRetarget
from swordplay.character.retarget.by_name import NameRetarget
from swordplay.character.retarget.reference_pose import ReferencePose
from swordplay.core.errors import SwordplayError
from swordplay.formats.model import Clip, Model

_MOST_LISTED = 20
_LEAST_SHARED, _ALL_SHARED = 0.5, 0.9  # of the smaller skeleton's joints


class Donor:
    """Clips of the very same rig are copied by joint name. Others wait until the body is known."""

    def __init__(
        self,
        name: str,
        target: Model,
        read: Callable[[], Model],
        load: Callable[[], Character],
        *,
        is_built_in: bool = False,
    ) -> None:
        self.name, self.is_built_in = name, is_built_in
        self.copies = False  # by joint name
        self._target, self._read, self._load = target, read, load
        self._target_pose: Callable[[], ReferencePose] | None = None

    @property
    def model(self) -> Model:
        return self._read()

    def is_same_rig(self) -> bool:
        """A file with no mesh need not be at rest, so its rotations say nothing against it."""
        likeness = self._by_name.compare()
        if likeness.shared < _ALL_SHARED or not likeness.unbroken:
            return False
        if not self.model.has_rest_pose:
            return likeness.similar_bones
        posed = not (self.model.meshes or likeness.other_axes)
        return likeness.same_bones and (likeness.same_rotations or posed)

    def is_similar_rig(self) -> bool:
        likeness = self._by_name.compare()
        return likeness.shared >= _LEAST_SHARED and likeness.similar_bones and not likeness.other_axes

    def copy_by_name(self) -> tuple[str, str]:
        """Returns the joints that the character lacks, and those that the donor does, as text."""
        self.copies = True
        theirs, ours, matches = self.model.skeleton, self._target.skeleton, self._by_name.matches
        animated = {channel.node for clip in self.model.clips.values() for channel in clip.channels}
        return (
            _listing(theirs.names[node] for node in sorted(animated - matches.keys())),
            _listing(ours.names[node] for node in sorted(set(ours.joints.tolist()) - set(matches.values()))),
        )

    def matched_nodes(self) -> set[int]:
        return set(self._by_name.matches.values())

    def retarget_to(self, target_pose: Callable[[], ReferencePose]) -> None:
        self._target_pose = target_pose

    def refusal(self, *, target_is_humanoid: bool) -> SwordplayError:
        theirs, ours = self.model, self._target
        skeleton, matches = theirs.skeleton, self._by_name.matches
        unmatched = _listing(skeleton.names[node] for node in skeleton.joints.tolist() if node not in matches)
        why = f"these joint names match none: {unmatched}" if unmatched else "their rest poses differ"
        return SwordplayError(
            f"{theirs.path}: its clips do not fit {ours.path.name}. They cannot be copied by joint name "
            f"({why}), and {(theirs if target_is_humanoid else ours).path.name} is not a humanoid. Use clips "
            "that were made for this rig, or name the bones under [humanoid] in a character file"
        )

    @cached_property
    def character(self) -> Character:
        return self._load()

    def fitted(self, clip: Clip, original: str) -> Clip:
        """One of the donor's clips, which it calls `original`, on the character's skeleton."""
        if not self.copies:
            return self._by_humanoid.clip(clip, _weapon_in(self.character.roles, original))
        return self._by_name.clip(clip) if self.model.has_rest_pose else self._by_name.copy(clip)

    def marked(self, name: str) -> Clip | None:
        """The clip with the markers that it has on its own body, if they are known there."""
        clip = None if self.copies else self.character.clips.get(name)
        return clip if clip and clip.markers else None

    @cached_property
    def _by_name(self) -> NameRetarget:
        return NameRetarget(self.model.skeleton, self._target.skeleton)

    @cached_property
    def _by_humanoid(self) -> HumanoidRetarget:
        assert self._target_pose is not None
        return HumanoidRetarget(self.character.reference_pose(), self._target_pose())


def _weapon_in(roles: Mapping[str, str], clip: str) -> str | None:
    """The type that is held in a clip, by its first role. A gait or a reaction is played with a sword too."""
    role = next((role for role in roles if roles[role] == clip), None)
    return role and next((group for group in WEAPON_GROUPS if role.startswith(group)), "one-handed")


def _listing(names: Iterable[str]) -> str:
    every = list(names)
    more = f" and {len(every) - _MOST_LISTED} more" if len(every) > _MOST_LISTED else ""
    return ", ".join(every[:_MOST_LISTED]) + more
