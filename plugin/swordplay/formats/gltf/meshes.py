"""A glTF's triangles, with their vertices' attributes and skins."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from swordplay.core import transforms
from swordplay.core.arrays import Floats2, Ints, Ints2
from swordplay.formats.gltf import schema
from swordplay.formats.gltf.container import GltfFile
from swordplay.formats.gltf.materials import Materials
from swordplay.formats.model import Mesh, Skin

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_DRACO = "KHR_draco_mesh_compression"
_COST_OF_A_PRIMITIVE = 2000  # in numbers, so that the file's limit also bounds time spent on tiny ones


def shapes(gltf: GltfFile, node: schema.Node) -> Iterator[tuple[schema.Primitive, Floats2, Ints2]]:
    """Each primitive on `node` that has triangles, with its positions and those triangles."""
    mesh = gltf.pick(gltf.json.get("meshes"), node["mesh"], "mesh")
    for primitive in mesh["primitives"]:
        gltf.spend(_COST_OF_A_PRIMITIVE)
        if primitive.get("mode", _TRIANGLES) < _TRIANGLES or "POSITION" not in primitive["attributes"]:
            gltf.notice("points and lines are left out")
            continue
        accessor = gltf.pick(gltf.json.get("accessors"), primitive["attributes"]["POSITION"], "accessor")
        if _DRACO in primitive.get("extensions", {}) and "bufferView" not in accessor:
            raise gltf.lacks(_DRACO)
        positions = _morphed(gltf, primitive, "POSITION", node.get("weights", mesh.get("weights", [])))
        triangles = _triangles(gltf, primitive, len(positions))
        if len(triangles):
            yield primitive, positions, triangles


def _morphed(
    gltf: GltfFile, primitive: schema.Primitive, attribute: str, weights: Sequence[float]
) -> Floats2:
    values = gltf.floats(primitive["attributes"][attribute], attribute, 3)
    if targets := primitive.get("targets", []):
        gltf.notice("morph targets stay at their default weights")
    for target, weight in zip(targets, weights, strict=False):
        if weight and target.get(attribute, -1) >= 0:
            offsets = gltf.floats(target[attribute], "a morph target", 3)
            if len(offsets) != len(values):
                raise gltf.damaged("a morph target has another number of vertices than its mesh")
            values = values + np.float32(weight) * offsets
            gltf.check_finite(values, "a morph target")
    return values


def _triangles(gltf: GltfFile, primitive: schema.Primitive, vertices: int) -> Ints2:
    if "indices" in primitive:
        corners = gltf.integers(primitive["indices"], "indices", 1)[:, 0]
        if len(corners) and not 0 <= corners.min() <= corners.max() < vertices:
            raise gltf.damaged(
                f"accessor {primitive['indices']} (indices) points past its {vertices} vertices"
            )
    else:
        corners = np.arange(vertices, dtype=np.int32)
    mode = primitive.get("mode", _TRIANGLES)
    if mode == _TRIANGLES or len(corners) < 3:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    gltf.spend(3 * len(corners))
    triangles = np.stack([corners[:-2], corners[1:-1], corners[2:]], axis=1)
    if mode == _FAN:
        triangles[:, 0] = corners[0]
    else:
        triangles[1::2] = triangles[1::2][:, (0, 2, 1)]
    return triangles


class Meshes:
    """Reads the meshes of a model. `places` gives the skeleton's nodes by the file's index."""

    def __init__(self, gltf: GltfFile, places: Mapping[int, int]) -> None:
        self._gltf = gltf
        self._places = places
        self._materials = Materials(gltf)
        self._skins: dict[int, Skin] = {}

    def on(self, index: int, name: str, mirrored: bool) -> Iterator[Mesh]:
        node = self._gltf.json["nodes"][index]
        for primitive, positions, triangles in shapes(self._gltf, node):
            attributes = primitive["attributes"]
            has_normals = "NORMAL" in attributes
            normals = self._gltf.floats(attributes["NORMAL"], "normals", 3) if has_normals else positions
            material = self._materials.get(primitive.get("material"))
            uvs, colors = self._materials.uvs(primitive), self._colors(attributes)
            mesh = Mesh(name, self._places[index], positions, normals, triangles, material, uvs, colors)
            if "skin" in node and "JOINTS_0" in attributes and "WEIGHTS_0" in attributes:
                mesh = self._skinned(mesh, self._skin(node["skin"]), attributes)
            if any(len(values) != len(positions) for values in _attributes(mesh).values()):
                raise self._gltf.damaged(f"the attributes of mesh {name!r} differ in length")
            mesh = _without_unused_vertices(mesh) if has_normals else self._flat_shaded(mesh)
            flipped = mesh.triangles[:, ::-1].copy() if mirrored and mesh.skin is None else mesh.triangles
            yield replace(mesh, triangles=flipped, normals=transforms.unit(mesh.normals))

    def _colors(self, attributes: Mapping[str, int]) -> Floats2 | None:
        if "COLOR_0" not in attributes:
            return None
        colors = self._gltf.floats(attributes["COLOR_0"], "colours", 3, 4)
        return np.pad(colors, ((0, 0), (0, 4 - colors.shape[1])), constant_values=1)

    def _skin(self, index: int) -> Skin:
        if index not in self._skins:
            skin = self._gltf.pick(self._gltf.json.get("skins"), index, "skin")
            nodes = np.array([self._places[joint] for joint in skin["joints"]], np.int32)
            if "inverseBindMatrices" in skin:
                binds = self._gltf.floats(skin["inverseBindMatrices"], "inverse bind matrices", 16)
            else:
                binds = np.tile(np.eye(4, dtype=np.float32).reshape(1, 16), (len(nodes), 1))
            if len(binds) < len(nodes):
                raise self._gltf.damaged(
                    f"skin {index} has {len(nodes)} joints but {len(binds)} bind matrices"
                )
            # glTF stores columns, which read as rows are Panda3D's way round.
            self._skins[index] = Skin(nodes, binds[: len(nodes)].reshape(-1, 4, 4))
        return self._skins[index]

    def _skinned(self, mesh: Mesh, skin: Skin, attributes: Mapping[str, int]) -> Mesh:
        bone_sets, weight_sets = [], []
        for number in count():
            if f"JOINTS_{number}" not in attributes or f"WEIGHTS_{number}" not in attributes:
                break
            bone_sets.append(self._gltf.integers(attributes[f"JOINTS_{number}"], "joints", 4))
            weight_sets.append(self._gltf.floats(attributes[f"WEIGHTS_{number}"], "weights", 4))
        if any(len(values) != len(mesh.positions) for values in (*bone_sets, *weight_sets)):
            raise self._gltf.damaged(f"the attributes of mesh {mesh.name!r} differ in length")
        bones, weights = np.hstack(bone_sets), np.maximum(np.hstack(weight_sets), 0)
        strays = (bones < 0) | (bones >= len(skin.nodes))
        if weights[strays].any():
            raise self._gltf.damaged(f"mesh {mesh.name!r} is weighted to a joint that its skin does not have")
        bones[strays] = 0
        if np.abs(weights.sum(axis=1) - 1).max() > 0.01:
            self._gltf.notice("weights that did not sum to 1 were scaled so that they do")
        weights[weights.sum(axis=1) < 1e-12, 0] = 1
        return replace(mesh, skin=skin, bones=bones, weights=weights / weights.sum(axis=1, keepdims=True))

    def _flat_shaded(self, mesh: Mesh) -> Mesh:
        """What the specification asks for where normals are missing."""
        self._gltf.spend(mesh.triangles.size * sum(values.shape[1] for values in _attributes(mesh).values()))
        corners = mesh.positions[mesh.triangles].astype(np.float64)
        faces = transforms.unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
        apart = _only(mesh, mesh.triangles.ravel(), np.arange(mesh.triangles.size, dtype=np.int32))
        return replace(apart, normals=np.repeat(faces, 3, axis=0).astype(np.float32))


def _without_unused_vertices(mesh: Mesh) -> Mesh:
    """VRM files give every primitive the vertices of the whole mesh."""
    used = np.zeros(len(mesh.positions), bool)
    used[mesh.triangles] = True
    if used.all():
        return mesh
    renumbered = np.cumsum(used, dtype=np.int32) - 1
    return _only(mesh, np.flatnonzero(used).astype(np.int32), renumbered[mesh.triangles])


def _only(mesh: Mesh, vertices: Ints, corners: Ints) -> Mesh:
    chosen: dict[str, Any] = {name: values[vertices] for name, values in _attributes(mesh).items()}
    return replace(mesh, triangles=corners.reshape(-1, 3), **chosen)


def _attributes(mesh: Mesh) -> dict[str, NDArray[Any]]:
    every = {
        name: getattr(mesh, name) for name in ("positions", "normals", "uvs", "colors", "bones", "weights")
    }
    return {name: values for name, values in every.items() if values is not None}
