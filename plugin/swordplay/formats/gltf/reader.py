"""Reading `.glb`, `.gltf` and `.vrm` files as the glTF 2.0 specification describes them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from swordplay.core import transforms
from swordplay.core.arrays import Doubles2, Doubles3, Ints2
from swordplay.core.files import File
from swordplay.formats.gltf import schema
from swordplay.formats.gltf.clips import Clips
from swordplay.formats.gltf.container import GltfFile
from swordplay.formats.gltf.meshes import Meshes, shapes
from swordplay.formats.gltf.nodes import NodeTree
from swordplay.formats.model import Model


@dataclass(frozen=True, eq=False)
class LevelPart:
    """The triangles of one node of a level."""

    name: str
    vertices: Doubles2  # (vertices, 3) in the scene's space, Y up
    triangles: Ints2  # (triangles, 3) counter-clockwise, even under a mirror
    extras: Mapping[str, Any]  # the node's, over its ancestors', over its mesh's


def read_model(file: File) -> Model:
    gltf = GltfFile(file)
    tree = NodeTree(gltf)
    skeleton, places = tree.skeleton()
    mirrored = np.linalg.det(tree.world_matrices()[:, :3, :3]) < 0
    reader = Meshes(gltf, places)
    carriers = (node for node in tree.shown if "mesh" in tree.nodes[node])
    meshes = tuple(
        mesh for node in carriers for mesh in reader.on(node, tree.mesh_name(node), mirrored[node])
    )
    clips = Clips(gltf, places).read()
    humanoid = {bone: places[node] for bone, node in _humanoid(gltf.json).items() if node in places}
    return Model(gltf.path, skeleton, meshes, clips, tuple(gltf.notices), tuple(gltf.files), humanoid)


def read_level(file: File) -> list[LevelPart]:
    """Every mesh in the file's scene that has no skin and does not ride on a joint."""
    gltf = GltfFile(file)
    tree = NodeTree(gltf)
    world, extras = tree.world_matrices(), tree.inherited_extras()
    on_joints = {joint for skin in gltf.json.get("skins", []) for joint in skin["joints"]}
    parts = []
    for index in tree.shown:
        node = tree.nodes[index]
        if index in on_joints or tree.parents[index] in on_joints:
            on_joints.add(index)
        elif "mesh" in node and "skin" not in node:
            vertices, triangles = _placed(gltf, node, _instances(gltf, node) @ world[index])
            own = gltf.json["meshes"][node["mesh"]].get("extras")
            merged = own | extras[index] if isinstance(own, dict) else extras[index]
            parts.append(LevelPart(tree.mesh_name(index), vertices, triangles, merged))
    return [part for part in parts if len(part.triangles)]


def _placed(gltf: GltfFile, node: schema.Node, matrices: Doubles3) -> tuple[Doubles2, Ints2]:
    vertices, triangles, first = [np.zeros((0, 3))], [np.zeros((0, 3), np.int32)], 0
    mirrored = (np.linalg.det(matrices[:, :3, :3]) < 0)[:, None, None]
    for _, positions, corners in shapes(gltf, node):
        gltf.spend(len(matrices) * (positions.size + corners.size))
        vertices.append((positions @ matrices[:, :3, :3] + matrices[:, 3:, :3]).reshape(-1, 3))
        firsts = first + len(positions) * np.arange(len(matrices), dtype=np.int32)[:, None, None]
        triangles.append((np.where(mirrored, corners[:, ::-1], corners) + firsts).reshape(-1, 3))
        first += len(vertices[-1])
    return np.concatenate(vertices), np.concatenate(triangles)


def _instances(gltf: GltfFile, node: schema.Node) -> Doubles3:
    """Where the node's mesh stands, relative to it: once, unless it is instanced."""
    attributes = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {"attributes": {}})["attributes"]
    defaults = {"TRANSLATION": (0, 0, 0), "ROTATION": (0, 0, 0, 1), "SCALE": (1, 1, 1)}
    given = {
        name: gltf.floats(attributes[name], "instances", len(default))
        for name, default in defaults.items()
        if name in attributes
    }
    if not given:
        return np.eye(4)[None]
    count, *others = {len(values) for values in given.values()}
    if others:
        raise gltf.damaged("the attributes of an instanced mesh differ in length")
    gltf.spend(count * 32)
    return transforms.compose(*(given.get(name, np.tile(row, (count, 1))) for name, row in defaults.items()))


def _humanoid(root: schema.Root) -> dict[str, int]:
    """A VRM's own map from standard bones to nodes. It is only a hint, so a damaged one is ignored."""
    extensions = root.get("extensions", {})
    try:
        if "VRMC_vrm" in extensions:
            bones = extensions["VRMC_vrm"]["humanoid"]["humanBones"].items()
        else:
            bones = [(entry["bone"], entry) for entry in extensions["VRM"]["humanoid"]["humanBones"]]
        return {str(bone): int(entry["node"]) for bone, entry in bones}
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        return {}
