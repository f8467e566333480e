"""Variants of a humanoid, as other tools would have rigged and exported the same body."""

import re
from dataclasses import dataclass
from itertools import product

import numpy as np

from support.gltf_writer import Gltf
from swordplay.anim.pose.sampler import Sampler
from swordplay.character.humanoid import bones
from swordplay.core import quaternions, transforms

LIMBS = [bones.limb(side, parts) for side in bones.SIDES for parts in (bones.ARM, bones.LEG)]
MAIN_BONES = ["hips", "head", *(bone for limb in LIMBS for bone in limb)]

_INTO_FILE = np.array([[-1, 0, 0, 0], [0, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
_BOX_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_BOX_TRIANGLES = np.array(list("013032467475045051237276026064157173"), int).reshape(-1, 3)
_PARTS = "hips spine chest upperChest neck head Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot Toes"
_MIXAMO = "Hips Spine Spine1 Spine2 Neck Head Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase"
# How each tool joins a side and a part, its parts in the order above, and how it numbers fingers.
NAMINGS = {
    "mixamo": ("mixamorig:{Side}{part}", _MIXAMO, "Hand{Finger}{number}"),
    "ready-player-me": ("{Side}{part}", _MIXAMO, "Hand{Finger}{number}"),
    "human-ik": ("Character1_{Side}{part}", _MIXAMO, "Hand{Finger}{number}"),
    "vroid": (
        "J_Bip_{C}_{part}",
        "Hips Spine Chest UpperChest Neck Head Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot "
        "ToeBase",
        "{Finger}{number}",
    ),
    "quaternius": (
        "{part}.{S}",
        "Hips Abdomen Torso Chest Neck Head Shoulder UpperArm LowerArm Wrist UpperLeg LowerLeg Foot Toe",
        "{Finger}{number}",
    ),
    "unreal": (
        "{part}_{s}",
        "pelvis spine_01 spine_02 spine_03 neck_01 head clavicle upperarm lowerarm hand thigh calf foot ball",
        "{finger}_0{number}",
    ),
    "rigify": (
        "DEF-{part}.{S}",
        "spine spine.001 spine.002 spine.003 spine.004 spine.006 shoulder upper_arm forearm hand thigh shin "
        "foot toe",
        "f_{finger}.0{number}",
    ),
    "maya": (
        "{part}_{S}_jnt",
        "Root Spine1 Spine2 Chest Neck Head Scapula Shoulder Elbow Wrist Hip Knee Ankle Toes",
        "{Finger}Finger{number}",
    ),
    "biped": (
        "Bip01 {S} {part}",
        "Pelvis Spine Spine1 Spine2 Neck Head Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0",
        "Finger{digit}{number}",
    ),
    "daz": (
        "{s}{part}",
        "hip abdomen chest chestUpper neck head Collar Shldr ForeArm Hand Thigh Shin Foot Toe",
        "{Finger}{number}",
    ),
    "none": None,
}


@dataclass(eq=False)
class Joint:
    parent: "Joint | None"
    matrix: np.ndarray  # in the file's scene
    name: str
    bone: str | None = None
    node: int | None = None  # in the character that it came from


class Variant:
    """A character's skinned body, 1 m to the unit, Y up and facing +Z. Changes chain."""

    def __init__(self, character):
        model, skeleton = character.model, character.model.skeleton
        self._character, self._props, self._clips = character, [], {}
        pose = character.body.pose @ _INTO_FILE
        pose[:, :3, :3] = transforms.unit(pose[:, :3, :3])
        bone_of, by_node = {node: bone for bone, node in character.body.humanoid.items()}, {}
        for node in sorted(skeleton.joints.tolist()):
            parent = by_node.get(skeleton.parents[node])
            by_node[node] = Joint(parent, pose[node], skeleton.names[node], bone_of.get(node), node)
        self.joints = list(by_node.values())
        self.bones = {joint.bone: joint for joint in self.joints if joint.bone}
        self._points, self._owners, self._triangles = np.zeros((0, 3)), [], []
        for mesh in (mesh for mesh in model.meshes if mesh.skin):
            heaviest = mesh.bones[np.arange(len(mesh.bones)), mesh.weights.argmax(axis=1)]
            matrices = (mesh.skin.inverse_binds @ character.body.pose[mesh.skin.nodes] @ _INTO_FILE)[heaviest]
            points = np.einsum("vi,vij->vj", mesh.positions, matrices[:, :3, :3]) + matrices[:, 3, :3]
            self._triangles.append(mesh.triangles + len(self._points))
            self._points = np.concatenate([self._points, points])
            self._owners += [by_node[node] for node in mesh.skin.nodes[heaviest].tolist()]
        self._owners = np.array(self._owners)

    @property
    def names(self):
        return {bone: joint.name for bone, joint in self.bones.items()}

    def named(self, naming):
        for number, joint in enumerate(self.joints):
            if NAMINGS[naming] is None:
                joint.name = f"Bone.{number:03}"
            elif joint.bone:
                joint.name = _name(joint.bone, *NAMINGS[naming])
        return self

    def bent(self, bone, axis, degrees):
        """Model it in another pose. The right side takes the mirror image of the left's turn."""
        for side, mirror in (("left", (1, 1, 1)), ("right", (1, -1, -1))):
            top, turn = self.bones[side + bone], np.eye(4)
            turn[:3, :3] = _rotation(np.multiply(axis, mirror) * np.radians(degrees))
            turn[3, :3] = top.matrix[3, :3] - top.matrix[3, :3] @ turn[:3, :3]
            for joint in self._below(top):
                joint.matrix = joint.matrix @ turn
                own = self._owners == joint
                self._points[own] = transforms.moved(self._points[own], turn)
        return self

    def with_any_axes(self, seed):
        random = np.random.default_rng(seed)
        for joint in self.joints:
            joint.matrix[:3, :3] = _rotation(random.normal(size=3) * 2)
        return self

    def with_twists(self, *, in_line):
        """A joint halfway along each long bone takes half of its skin: as a link, or as a leaf."""
        for upper, lower, end in ([self.bones[bone] for bone in limb] for limb in LIMBS):
            for start, stop in ((upper, lower), (lower, end)):
                twist = self._add(start, start.name + (".001" if in_line else "_twist"), start.matrix.copy())
                way = stop.matrix[3, :3] - start.matrix[3, :3]
                twist.matrix[3, :3] += way / 2
                self._owners[(self._owners == start) & ((self._points - twist.matrix[3, :3]) @ way > 0)] = (
                    twist
                )
                if in_line:
                    stop.parent = twist
        return self

    def with_leaf(self, name, *, on, at):
        """A helper joint on one bone that takes a little of the skin at another."""
        leaf = self._add(self.bones[on], name, self.bones[at].matrix.copy())
        self.joints.insert(self.joints.index(self.bones[on]) + 1, self.joints.pop())
        self._owners[np.flatnonzero(self._owners == self.bones[at])[:3]] = leaf
        return self

    def with_helper(self, name, *, on, along, share, in_line=False):
        """A joint that hangs `on` one bone, `share` of the way `along` another, and takes the skin beyond."""
        limb = next(limb for limb in LIMBS if along in limb)
        start, stop = (self.bones[bone] for bone in limb[limb.index(along) :][:2])
        helper = self._add(self.bones.get(on, on), name, start.matrix.copy())
        way = stop.matrix[3, :3] - start.matrix[3, :3]
        helper.matrix[3, :3] += share * way
        beyond = (self._points - helper.matrix[3, :3]) @ way > 0 if share else True
        self._owners[np.isin(self._owners, [start, helper.parent if in_line else start]) & beyond] = helper
        if in_line:
            stop.parent = helper
        return helper

    def with_box(self, name, *, on, centre, size, turn=(0, 0, 0), mesh=None):
        """A joint at a bone that carries a box, as part of the body or as a `mesh` of its own."""
        joint = self._add(self.bones.get(on, on), name, self.bones.get(on, on).matrix.copy())
        joint.matrix[:3, :3] = _rotation(np.radians(turn) + 1e-9)
        points = joint.matrix[3, :3] + centre + _BOX_CORNERS * size
        if mesh:
            self._props.append((mesh, joint, points))
        else:
            self._triangles.append(_BOX_TRIANGLES + len(self._points))
            self._points = np.concatenate([self._points, points])
            self._owners = np.append(self._owners, [joint] * len(points))
        return joint

    def bare(self, part):
        """The joints of that part on each side, and all below them, move no skin."""
        for top in (self.bones[side + part] for side in bones.SIDES):
            self._owners[np.isin(self._owners, self._below(top))] = top.parent
        return self

    def swollen(self, bone, factors):
        own, centre = self._owners == self.bones[bone], self.bones[bone].matrix[3, :3]
        self._points[own] = centre + (self._points[own] - centre) * factors
        return self

    def playing(self, name, role, *, heading=0, open_hands=False, t_pose_first=False):
        """Gains a clip of its own: the one that the original character plays in that role."""
        character = self._character
        clip = character.roles[role]
        times = np.linspace(0, character.clips[clip].duration, 31)
        moves = np.linalg.inv(character.body.pose) @ Sampler(character.rig).matrices(clip, times)
        turn = np.eye(4)
        turn[:3, :3] = _rotation(np.array((0, np.radians(heading) + 1e-9, 0)))
        moves = _INTO_FILE @ moves @ _INTO_FILE @ turn
        if t_pose_first:
            times, moves = np.append(0, times + 1 / 120), np.concatenate([0 * moves[:1] + np.eye(4), moves])
        for side in bones.SIDES if open_hands else ():
            hand = character.rig.humanoid[f"{side}Hand"]
            moves[:, character.body.shape.below(hand)] = moves[:, [hand]]
        self._clips[name] = times, moves
        return self

    def with_feet_on_controls(self):
        for side in bones.SIDES:
            foot = self.bones[f"{side}Foot"]
            foot.parent = self._add(self._root(), f"control {len(self.joints)}", foot.matrix.copy())
        return self

    def with_limbs_on_controls(self):
        """As Blender exports all of a Rigify rig: each limb hangs on a copy of the trunk."""
        for top in [*(self.bones[limb[0]] for limb in LIMBS)]:
            top.parent = self._add(self._root(), f"control {len(self.joints)}", top.parent.matrix.copy())
        return self

    def save(self, path, *, scale=1.0, heading=0, mirrored=False, vrm=None):
        """`scale` is in the bones, as in a file in centimetres. `vrm` is 0 or 1 for a map of that version."""
        gltf = Gltf()
        turn = quaternions.from_matrices(_rotation(np.array((0, np.radians(heading), 0))))
        nodes = {None: gltf.node(name="Armature", rotation=turn, scale=(-1 if mirrored else 1, 1, 1))}
        placed = {None: np.eye(4)}
        for joint in sorted(self.joints, key=lambda joint: len(self._above(joint))):
            placed[joint] = joint.matrix.copy()
            placed[joint][3, :3] *= scale
            local = placed[joint] @ np.linalg.inv(placed[joint.parent])
            rotation = quaternions.from_matrices(local[:3, :3])
            nodes[joint] = gltf.node(
                nodes[joint.parent], name=joint.name, translation=local[3, :3], rotation=rotation
            )
        binds = gltf.accessor([np.linalg.inv(placed[joint]) for joint in self.joints])
        skin = gltf.add(
            "skins", {"joints": [nodes[joint] for joint in self.joints], "inverseBindMatrices": binds}
        )
        body = "Body", self._owners, self._points, np.concatenate(self._triangles)
        props = [(name, [joint] * 8, points, _BOX_TRIANGLES) for name, joint, points in self._props]
        for name, owners, points, triangles in (body, *props):
            gltf.node(name=name, mesh=self._mesh(gltf, owners, points * scale, triangles), skin=skin)
        for name, (times, moves) in self._clips.items():
            gltf.clip(name, *self._channels(nodes, times, moves, scale))
        if vrm is not None:
            gltf.json["extensions"] = _vrm_extension(
                {bone: nodes[joint] for bone, joint in self.bones.items()}, vrm
            )
        return gltf.save(path)

    def _mesh(self, gltf, owners, points, triangles):
        number = {joint: index for index, joint in enumerate(self.joints)}
        attributes = {
            "POSITION": gltf.accessor(points),
            "JOINTS_0": gltf.accessor(np.outer([number[owner] for owner in owners], (1, 0, 0, 0)), "uint16"),
            "WEIGHTS_0": gltf.accessor(np.tile((1, 0, 0, 0), (len(points), 1))),
        }
        return gltf.mesh(attributes, indices=gltf.accessor(triangles.ravel(), "uint32"))

    def _channels(self, nodes, times, moves, scale):
        for joint in self.bones.values():
            above = next((each for each in self._above(joint)[1:] if each.bone), None)
            parent = joint.parent.matrix if joint.parent else np.eye(4)
            parent = parent @ moves[:, above.node] if above else parent
            local = joint.matrix @ moves[:, joint.node] @ np.linalg.inv(parent)
            yield nodes[joint], "rotation", times, quaternions.from_matrices(local[:, :3, :3])
            if joint.bone == "hips":
                yield nodes[joint], "translation", times, local[:, 3, :3] * scale

    def _add(self, parent, name, matrix):
        self.joints.append(Joint(parent, matrix, name))
        return self.joints[-1]

    def _root(self):
        return self._above(self.bones["hips"])[-1]

    def _above(self, joint):
        return [joint, *self._above(joint.parent)] if joint else []

    def _below(self, top):
        return [joint for joint in self.joints if top in self._above(joint)]


def limb_directions(character, clip, times):
    """(times, 8, 3) where the long bones point, in body space."""
    points = bone_points(character, clip, times)
    return transforms.unit(
        np.stack([points[b] - points[a] for limb in LIMBS for a, b in (limb[:2], limb[1:])], 1)
    )


def limb_errors(character, source, clip, name=None):
    """(times, 8) degrees between a retargeted clip's limbs and the source's."""
    times = np.linspace(0, source.clips[clip].duration, 17)
    cosines = (limb_directions(character, name or clip, times) * limb_directions(source, clip, times)).sum(-1)
    return np.degrees(np.arccos(cosines.clip(-1, 1)))


def bone_points(character, clip, times):
    """(times, 3) in body space for each humanoid bone."""
    points = np.array([character.joint_positions(clip, time) for time in times])
    points = transforms.moved(points, character.measurements.placement)
    return {bone: points[:, character.joint_names.index(joint)] for bone, joint in character.humanoid.items()}


def _rotation(vector):
    angle = np.linalg.norm(vector)
    return quaternions.to_matrices(np.append(transforms.unit(vector) * np.sin(angle / 2), np.cos(angle / 2)))


def _name(bone, pattern, parts, finger_pattern):
    side, part = re.fullmatch("(left|right|)(.*)", bone).groups()
    if (name := dict(zip(_PARTS.split(), parts.split(), strict=True)).get(part)) is None:
        digit, finger = next(
            each for each in enumerate(("Thumb", *bones.FINGERS)) if part.startswith(each[1])
        )
        number = bones.digit(side, finger).index(bone) + 1
        finger = finger.replace("Little", "Pinky")
        name = finger_pattern.format(Finger=finger, finger=finger.lower(), number=number, digit=digit)
    letter = side[:1].upper()
    name = pattern.format(part=name, Side=side.title(), S=letter, s=letter.lower(), C=letter or "C")
    return name.replace("  ", " ").replace("__", "_").rstrip("._")


def _vrm_extension(nodes, version):
    if version:
        return {
            "VRMC_vrm": {"humanoid": {"humanBones": {bone: {"node": node} for bone, node in nodes.items()}}}
        }
    older = {
        bone: bone.replace("ThumbProximal", "ThumbIntermediate").replace("Metacarpal", "Proximal")
        for bone in nodes
    }
    return {
        "VRM": {"humanoid": {"humanBones": [{"bone": older[bone], "node": nodes[bone]} for bone in nodes]}}
    }
