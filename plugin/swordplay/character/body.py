"""A model, and all that is known of its body."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from swordplay.character.character_file import Choices
from swordplay.character.equipment.attachments import is_weapon
from swordplay.character.humanoid import bones
from swordplay.character.humanoid.bind_pose import plainest_pose
from swordplay.character.humanoid.find import find_humanoid, is_named_as_humanoid, with_humanoid
from swordplay.character.humanoid.joint_names import JointNames
from swordplay.character.humanoid.twist_joints import find_twist_joints
from swordplay.character.skeleton.legs import find_legs
from swordplay.character.skeleton.size_and_facing import Measurements, Poses, measure
from swordplay.character.skeleton.skin_weights import BodyShape
from swordplay.core.transforms import Reals
from swordplay.formats.model import Mesh, Model

_JOINT_KEYS = {"hips": "hips", "head": "head", "left_hand": "leftHand", "right_hand": "rightHand"}


@dataclass(frozen=True, eq=False)
class Body:
    model: Model
    shape: BodyShape
    measurements: Measurements
    humanoid: Mapping[str, int]  # VRM 1.0 bone to node; empty for a creature
    pose: Reals  # (nodes, 4, 4) in body space: for a humanoid, as it was modelled

    @property
    def mirrored(self) -> bool:
        """Whether a humanoid's right arm is on its left, as under a node with a negative scale."""
        left, right = (self.pose[self.humanoid[f"{side}UpperArm"], 3, 0] for side in bones.SIDES)
        return bool(left > right)

    @property
    def pelvis(self) -> int | None:
        """Where a humanoid's legs and back meet. That may be above the hips, and must then move with them."""
        nodes = [self.humanoid[bone] for bone in ("hips", "leftUpperLeg", "rightUpperLeg") if self.humanoid]
        return self.shape.meeting(nodes) if nodes else None

    @cached_property
    def twist_joints(self) -> dict[int, int]:
        """Joints that lie in a humanoid's limb but hang beside it, with the bone that each follows."""
        return find_twist_joints(self.shape, self.humanoid, self.pose)

    def loose_upper_parts(self) -> list[int]:
        """Skinned joints of a humanoid's upper body that hang on none of its bones, as on a flat rig."""
        if not self.humanoid:
            return []
        shape, heights, mapped = self.shape, self.pose[:, 3, 2], set(self.humanoid.values())
        waist = heights[[self.humanoid["hips"], self.humanoid["leftUpperArm"]]].mean()
        high = (node for node in shape.joints if shape.area[node] > 0 and heights[node] > waist)
        return [node for node in high if mapped.isdisjoint(shape.above(node))]

    def legs(self) -> tuple[tuple[int, ...], ...]:
        """Each leg's hip, knee and ankle, and its toes if it has any."""
        if not self.humanoid:
            return find_legs(self.shape, self.measurements.body_parts, self.pose)
        chains = (bones.limb(side, (*bones.LEG, "Toes")) for side in bones.SIDES)
        whole = (chain for chain in chains if all(bone in self.humanoid for bone in chain[:3]))
        return tuple(tuple(self.humanoid[bone] for bone in chain if bone in self.humanoid) for chain in whole)


def examine_body(model: Model, poses: Poses, choices: Choices, *, first_release: bool) -> Body:
    shape = BodyShape(model.skeleton, _body_meshes(model), model.humanoid)
    biped = None if choices.table.body is None else choices.table.body == "biped"
    if first_release:
        measurements = measure(shape, poses, choices, biped, revise=False)
        return Body(model, shape, measurements, {}, measurements.pose)
    names, given = JointNames(shape), _given_bones(model, choices)
    if biped is None and (
        given.keys() >= set(bones.REQUIRED) or is_named_as_humanoid(shape, names, poses.rest)
    ):
        biped = True
    measurements = measure(shape, poses, choices, biped, revise=True)
    parts, pose = measurements.body_parts, measurements.pose
    humanoid = find_humanoid(shape, names, pose, parts, given) if parts.biped else {}
    if humanoid:
        measurements = replace(measurements, body_parts=with_humanoid(parts, humanoid, shape))
        pose = plainest_pose(model, humanoid, pose)
    return Body(model, shape, measurements, humanoid, pose)


def _given_bones(model: Model, choices: Choices) -> dict[str, int]:
    """A VRM's own map, corrected by the character file."""
    joints, skeleton = choices.table.joints, model.skeleton
    corrected = {}
    for key, bone in _JOINT_KEYS.items():
        if name := getattr(joints, key):
            corrected[bone] = choices.node(("joints", key), name, skeleton)
    by_plain_name = {bone.lower(): bone for bone in bones.BONES}
    for key, name in choices.table.humanoid.items():
        spelt = by_plain_name.get("".join(filter(str.isalpha, key.lower())), key)
        if known := choices.find(("humanoid", key), "bone", spelt, bones.BONES):
            node = choices.node(("humanoid", key), name, skeleton)
            other = next((bone for bone in corrected if corrected[bone] == node and bone != known), None)
            if other and node is not None:
                choices.fault(
                    ("humanoid", key), f"{name!r} is the {other} already; a joint can be one bone only"
                )
            else:
                corrected[known] = node
    own = {
        bone: node for bone, node in bones.from_vrm(model.humanoid).items() if node not in corrected.values()
    }
    return own | {bone: node for bone, node in corrected.items() if node is not None}


def _body_meshes(model: Model) -> list[Mesh]:
    """Without props, which would make a body seem taller or lopsided."""
    body = [mesh for mesh in model.meshes if not is_weapon(mesh)] or list(model.meshes)
    skinned = [mesh for mesh in body if mesh.skin]
    rigid = sum(len(mesh.triangles) for mesh in body if not mesh.skin)
    return skinned if 2 * sum(len(mesh.triangles) for mesh in skinned) > rigid else body
