"""A Panda3D scene graph as a `Model`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import panda3d.core as p3d

from swordplay.core import transforms
from swordplay.core.arrays import Doubles2, Doubles3, Floats
from swordplay.core.errors import SwordplayError
from swordplay.formats import meshes
from swordplay.formats.model import (
    MAX_CLIP_SECONDS,
    MAX_SKELETON_NODES,
    Channel,
    Clip,
    Model,
    MorphChannel,
    Property,
    Skeleton,
    finite,
)
from swordplay.formats.panda.meshes import Joint, Meshes, address

_Z_UP_TO_Y_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]], np.float64)
_PROPERTIES: tuple[Property, ...] = ("translation", "rotation", "scale")
_LOOP_STEP = 2.0  # a clip loops if its last frame is within this many of its largest steps of its first


def model_of(root: p3d.NodePath, path: Path) -> Model:
    tree = _Tree(root)
    bundles: list[Any] = list(root.find_all_matches("**/+AnimBundleNode"))
    has_rest_pose = bool(tree.joints) or not bundles
    if not has_rest_pose:
        for bundle in bundles:
            tree.add_joints_of_clip(bundle.node().bundle)
    skeleton = tree.skeleton()
    reader, rest = Meshes(tree.joints), skeleton.rest_pose()
    found = tuple(meshes.facing_outward(mesh, rest) for each in tree.carriers for mesh in reader.on(*each))
    clips: dict[str, Clip] = {}
    for bundle in bundles:
        clip = _clip(bundle.node().bundle, tree.joints_moved_by(bundle))
        if other := clips.get(clip.name):  # of another part of the same actor
            clip = replace(
                other, duration=max(clip.duration, other.duration), channels=(*other.channels, *clip.channels)
            )
        clips[clip.name] = clip
    if len(clips) == 1 and not found:  # an egg names its clip after the character
        (clip,), name = clips.values(), path.name.partition(".")[0]
        clips = {name: replace(clip, name=name)}
    return Model(path, skeleton, found, clips, files=(path, *reader.files), has_rest_pose=has_rest_pose)


class _Tree:
    """The nodes of a skeleton: a top that turns Z up to Y up, and under it joints and what carries meshes."""

    def __init__(self, root: p3d.NodePath) -> None:
        self.joints: dict[int, Joint] = {}  # by the address of each CharacterJoint
        self.carriers: list[tuple[p3d.NodePath, int]] = []  # each GeomNode, with its node here
        self._names, self._parents, self._matrices = ["scene"], [-1], [_Z_UP_TO_Y_UP]
        self._exposed: dict[int, int] = {}  # the node of each joint that a PandaNode follows, by its address
        self._parts: dict[p3d.NodePath, dict[str, int]] = {}  # each Character's joints by name
        self._by_name: dict[str, int] = {}
        self._joint_nodes: list[int] = []
        self._visit(root, 0)

    def skeleton(self) -> Skeleton:
        parts = (each.astype(np.float32) for each in transforms.decompose(finite(np.array(self._matrices))))
        translations, rotations, scales = parts
        parents, joints = np.array(self._parents, np.int32), np.array(self._joint_nodes, np.int32)
        return Skeleton(tuple(self._names), parents, translations, rotations, scales, joints)

    def joints_moved_by(self, bundle: p3d.NodePath) -> Mapping[str, int]:
        return next((self._parts[each] for each in bundle.ancestors if each in self._parts), self._by_name)

    def add_joints_of_clip(self, group: Any, parent: int = 0) -> None:
        if isinstance(group, p3d.AnimChannel_ACMatrixSwitchType):
            if group.name not in self._by_name:
                self._add_joint(group.name, parent, _frames(group, 1)[0])
            parent = self._by_name[group.name]
        for child in group.children:
            self.add_joints_of_clip(child, parent)

    def _visit(self, path: p3d.NodePath, parent: int) -> None:
        node = path.node()
        wanted = (
            node.is_geom_node()
            or isinstance(node, p3d.Character)
            or path.find("**/+GeomNode")
            or path.find("**/+Character")
        )
        if node.is_overall_hidden() or not wanted:
            return
        if address(node) in self._exposed:
            here = self._exposed[address(node)]
        else:
            here = self._add(node.name or f"node_{len(self._names)}", parent, np.array(path.get_mat()))
        if isinstance(node, p3d.Character):
            self._add_character(path, here)
        if isinstance(node, p3d.GeomNode):
            self.carriers.append((path, here))
        children = list(path.children)
        if isinstance(node, p3d.LODNode) and (outs := list(node.outs)[: len(children)]):
            children = [children[outs.index(min(outs))]]  # the most detailed
        for child in children:
            self._visit(child, here)

    def _add_character(self, path: Any, parent: int) -> None:
        path.node().force_update()
        first = len(self._joint_nodes)
        for bundle in path.node().get_bundles():
            moved = not bundle.root_xform.is_identity()
            self._add_joints(
                bundle, self._add(bundle.name, parent, np.array(bundle.root_xform)) if moved else parent
            )
        self._parts[path] = {self._names[node]: node for node in self._joint_nodes[first:]}

    def _add_joints(self, group: Any, parent: int) -> None:
        if isinstance(group, p3d.CharacterJoint):
            parent = self._add_joint(group.name, parent, np.array(group.get_default_value()))
            self.joints[address(group)] = parent, _inverse_bind(group)
            for follower in (*group.get_net_transforms(), *group.get_local_transforms()):
                self._exposed[address(follower.node())] = parent
        for child in group.children:
            self._add_joints(child, parent)

    def _add_joint(self, name: str, parent: int, matrix: Doubles2) -> int:
        self._joint_nodes.append(node := self._add(name, parent, matrix))
        self._by_name.setdefault(name, node)
        return node

    def _add(self, name: str, parent: int, matrix: Doubles2) -> int:
        if len(self._names) == MAX_SKELETON_NODES:
            raise SwordplayError(f"its skeleton passes the limit of {MAX_SKELETON_NODES:,} nodes")
        self._names.append(name)
        self._parents.append(parent)
        self._matrices.append(matrix)
        return len(self._names) - 1


def _inverse_bind(joint: p3d.CharacterJoint) -> Doubles2:
    """Panda3D shows only its product with the joint's pose."""
    skinning, net = p3d.LMatrix4(), p3d.LMatrix4()
    p3d.JointVertexTransform(joint).get_matrix(skinning)
    joint.get_net_transform(net)
    return finite(np.array(skinning, np.float64)) @ np.linalg.pinv(finite(np.array(net, np.float64)))


def _clip(bundle: p3d.AnimBundle, joints: Mapping[str, int]) -> Clip:
    """Panda3D shows each frame for a whole frame's time, so one more key ends the last."""
    count, rate = max(bundle.get_num_frames(), 1), bundle.get_base_frame_rate()
    if not 0 < count <= rate * MAX_CLIP_SECONDS:
        raise SwordplayError(
            f"clip {bundle.name!r} has {count:,} frames at {rate:g} a second; mend its frame rate"
        )
    tables = list(_tables(bundle))
    moving = [
        each
        for each in tables
        if isinstance(each, p3d.AnimChannel_ACMatrixSwitchType) and each.name in joints
    ]
    poses = np.array([_frames(each, count) for each in moving]).reshape(-1, count, 4, 4)
    keys = [*range(count), 0 if _is_cycle(poses) else count - 1]
    times = (np.arange(count + 1) / rate).astype(np.float32)
    channels = [
        each
        for table, frames in zip(moving, poses, strict=True)
        for each in _channels(joints[table.name], times, frames[keys])
    ]
    sliders = (each for each in tables if isinstance(each, p3d.AnimChannelScalarTable) and each.has_table())
    morphs = tuple(
        MorphChannel(
            "", each.name, times, np.resize(finite(np.array(each.get_table(), np.float32)), count)[keys]
        )
        for each in sliders
    )
    return Clip(bundle.name, float(times[-1]), tuple(channels), morphs=morphs)


def _tables(group: p3d.AnimGroup) -> Iterator[p3d.AnimGroup]:
    for child in group.children:
        yield child
        yield from _tables(child)


def _frames(table: Any, count: int) -> Doubles3:
    frames, matrix = np.empty((count, 4, 4)), p3d.LMatrix4()
    for frame in range(count):
        table.get_value(frame, matrix)
        frames[frame] = tuple(map(tuple, matrix))
    return finite(frames)


def _is_cycle(poses: Doubles3) -> bool:
    """`poses` is (joints, frames, 4, 4)."""
    steps = np.abs(poses - np.roll(poses, 1, axis=1)).sum(axis=(0, 2, 3))
    return len(steps) > 3 and bool(steps[0] <= _LOOP_STEP * steps[1:].max())


def _channels(node: int, times: Floats, frames: Doubles3) -> Iterator[Channel]:
    for animated, values in zip(_PROPERTIES, transforms.decompose(frames), strict=True):
        count = 1 if np.abs(values - values[0]).max() < 1e-6 else len(times)
        yield Channel(node, animated, "linear", times[:count], values[:count].astype(np.float32))
