"""Reading `.glb`, `.gltf` and `.vrm` files as the glTF 2.0 specification describes them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from swordplay.core import transforms
from swordplay.core.arrays import Doubles2, Doubles3, Ints2
from swordplay.core.files import File
from swordplay.formats import meshes
from swordplay.formats.gltf import schema
from swordplay.formats.gltf.accessors import Accessors
from swordplay.formats.gltf.clips import Clips
from swordplay.formats.gltf.container import GltfFile
from swordplay.formats.gltf.meshes import Meshes
from swordplay.formats.gltf.nodes import NodeTree
from swordplay.formats.model import Mesh, Model, StaticMesh


@dataclass(frozen=True, eq=False)
class LevelPart:
    """The triangles of one node of a level."""

    name: str
    vertices: Doubles2  # (vertices, 3) in the scene's space, Y up
    triangles: Ints2  # (triangles, 3) counter-clockwise, even under a mirror
    extras: Mapping[str, Any]  # the node's, over its ancestors', over its mesh's


def read_model(file: File) -> Model:
    gltf = GltfFile(file)
    tree, accessors = NodeTree(gltf), Accessors(gltf)
    skeleton, places = tree.skeleton()
    pose = tree.world_matrices()[list(places)]
    reader = Meshes(gltf, accessors, places)
    carriers = (node for node in tree.shown if "mesh" in tree.nodes[node])
    found = tuple(_outward(mesh, pose) for node in carriers for mesh in reader.on(node, tree.mesh_name(node)))
    clips = Clips(gltf, accessors, tree, places).read()
    humanoid = {bone: places[node] for bone, node in _humanoid(gltf.json).items() if node in places}
    return Model(gltf.path, skeleton, found, clips, tuple(gltf.notices), tuple(gltf.files), humanoid)


def read_level(file: File) -> list[LevelPart]:
    """Every mesh in the file's scene that has no skin and does not ride on a joint."""
    gltf = GltfFile(file)
    tree, accessors = NodeTree(gltf), Accessors(gltf)
    reader = Meshes(gltf, accessors, {})
    world, extras = tree.world_matrices(), tree.inherited_extras()
    on_joints = {joint for skin in gltf.json.get("skins", []) for joint in skin["joints"]}
    parts = []
    for index in tree.shown:
        node = tree.nodes[index]
        if index in on_joints or tree.parents[index] in on_joints:
            on_joints.add(index)
        elif "mesh" in node and "skin" not in node:
            vertices, triangles = _placed(
                gltf, reader, node, _instances(gltf, accessors, node) @ world[index]
            )
            parts.append(
                LevelPart(
                    tree.mesh_name(index), vertices, triangles, _over_mesh_extras(gltf, node, extras[index])
                )
            )
    return [part for part in parts if len(part.triangles)]


def read_static(file: File) -> list[StaticMesh]:
    """Every mesh in the file's scene, at rest. Unlike a skeleton, a scene may have very many nodes."""
    gltf = GltfFile(file)
    tree, accessors = NodeTree(gltf), Accessors(gltf)
    reader = Meshes(gltf, accessors, {node: node for node in tree.order})
    world, extras = tree.world_matrices(), tree.inherited_extras()
    shared: dict[tuple[float, ...], list[Mesh]] = {}
    found = []
    for index in (index for index in tree.shown if "mesh" in tree.nodes[index]):
        node, name = tree.nodes[index], tree.mesh_name(index)
        if "skin" in node:
            own = [meshes.posed(_outward(mesh, world), world) for mesh in reader.on(index, name)]
            matrices = np.eye(4)[None]
        else:
            if (key := (node["mesh"], *node.get("weights", ()))) not in shared:
                shared[key] = list(reader.on(index, name))
            own, matrices = shared[key], _instances(gltf, accessors, node) @ world[index]
        gltf.spend(len(matrices) * sum(mesh.positions.size + mesh.triangles.size for mesh in own))
        found += [
            StaticMesh(name, mesh, matrices, _over_mesh_extras(gltf, node, extras[index])) for mesh in own
        ]
    return found


def _outward(mesh: Mesh, pose: Doubles3) -> Mesh:
    """Under a mirrored node, an exporter may have mirrored a skin's vertices and left its winding."""
    if mesh.skin is not None and np.linalg.det(pose[mesh.node, :3, :3]) < 0:
        agreement = (meshes.face_normals(mesh) * mesh.normals[mesh.triangles[:, 0]]).sum()
        mesh = meshes.reversed_winding(mesh) if agreement < 0 else mesh
    return meshes.facing_outward(mesh, pose)


def _over_mesh_extras(gltf: GltfFile, node: schema.Node, extras: dict[str, Any]) -> dict[str, Any]:
    own = gltf.json["meshes"][node["mesh"]].get("extras")
    return own | extras if isinstance(own, dict) else extras


def _placed(gltf: GltfFile, reader: Meshes, node: schema.Node, matrices: Doubles3) -> tuple[Doubles2, Ints2]:
    vertices, triangles, first = [np.zeros((0, 3))], [np.zeros((0, 3), np.int32)], 0
    mirrored = (np.linalg.det(matrices[:, :3, :3]) < 0)[:, None, None]
    for _, positions, corners in reader.shapes(node):
        gltf.spend(len(matrices) * (positions.size + corners.size))
        vertices.append((positions @ matrices[:, :3, :3] + matrices[:, 3:, :3]).reshape(-1, 3))
        firsts = first + len(positions) * np.arange(len(matrices), dtype=np.int32)[:, None, None]
        triangles.append((np.where(mirrored, corners[:, ::-1], corners) + firsts).reshape(-1, 3))
        first += len(vertices[-1])
    return np.concatenate(vertices), np.concatenate(triangles)


def _instances(gltf: GltfFile, accessors: Accessors, node: schema.Node) -> Doubles3:
    """Where the node's mesh stands, relative to it: once, unless it is instanced."""
    attributes = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {"attributes": {}})["attributes"]
    defaults = {"TRANSLATION": (0, 0, 0), "ROTATION": (0, 0, 0, 1), "SCALE": (1, 1, 1)}
    given = {
        name: accessors.floats(attributes[name], "instances", len(default))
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
