"""A glTF's triangles, with their vertices' attributes, skins and morph targets."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, count, repeat

import numpy as np

from swordplay.core import transforms
from swordplay.core.arrays import Floats2, Ints2
from swordplay.formats import meshes
from swordplay.formats.gltf import schema
from swordplay.formats.gltf.accessors import Accessors
from swordplay.formats.gltf.container import GltfFile
from swordplay.formats.gltf.materials import Materials
from swordplay.formats.model import LARGEST_NUMBER, Mesh, Morph, Skin, free_name

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_COST_OF_A_PRIMITIVE = 2000  # in numbers, so that the file's limit also bounds time spent on tiny ones


def morph_weights(gltf: GltfFile, node: schema.Node, mesh_name: str) -> dict[str, float]:
    """The name and default weight of each morph target on `node`, in the file's order."""
    mesh = gltf.pick(gltf.json.get("meshes"), node["mesh"], "mesh")
    targets = max((len(each.get("targets", ())) for each in mesh["primitives"]), default=0)
    gltf.spend(targets * _COST_OF_A_PRIMITIVE)
    # glTF has no names for them, but exporters agree on this extra. VRM 0 puts it on the primitives.
    extras = [mesh.get("extras"), *(each.get("extras") for each in mesh["primitives"][:1])]
    lists = (each.get("targetNames") for each in extras if isinstance(each, dict))
    names = chain(next((each for each in lists if isinstance(each, list)), []), repeat(None))
    weights = chain(node.get("weights", mesh.get("weights", [])), repeat(0.0))
    found: dict[str, float] = {}
    for index, name, weight in zip(range(targets), names, weights, strict=False):
        found[free_name(name if name and isinstance(name, str) else f"{mesh_name}.{index}", found, index)] = (
            weight
        )
    return found


class Meshes:
    """Reads the meshes of a file. `places` gives the skeleton's nodes by the file's index."""

    def __init__(self, gltf: GltfFile, accessors: Accessors, places: Mapping[int, int]) -> None:
        self._gltf = gltf
        self._accessors = accessors
        self._places = places
        self._materials = Materials(gltf, accessors)
        self._skins: dict[int, Skin] = {}
        self._targets: dict[tuple[int | None, ...], Morph] = {}  # by their accessors and number of vertices

    def shapes(self, node: schema.Node) -> Iterator[tuple[schema.Primitive, Floats2, Ints2]]:
        """Each primitive on `node` that has triangles, with its positions and those triangles."""
        mesh = self._gltf.pick(self._gltf.json.get("meshes"), node["mesh"], "mesh")
        for primitive in mesh["primitives"]:
            self._gltf.spend(_COST_OF_A_PRIMITIVE)
            if primitive.get("mode", _TRIANGLES) < _TRIANGLES or "POSITION" not in primitive["attributes"]:
                self._gltf.notice("points and lines are left out")
                continue
            positions = self._at_default_weights(node, primitive, "POSITION")
            triangles = self._triangles(primitive, len(positions))
            if len(triangles):
                yield primitive, positions, triangles

    def on(self, index: int, name: str) -> Iterator[Mesh]:
        """The meshes on a node, with their triangles wound as the file has them."""
        node = self._gltf.json["nodes"][index]
        for primitive, positions, triangles in self.shapes(node):
            attributes = primitive["attributes"]
            has_normals = "NORMAL" in attributes
            normals = self._at_default_weights(node, primitive, "NORMAL") if has_normals else positions
            material = self._materials.get(primitive.get("material"))
            (uvs, map_uvs), colors = self._materials.uvs(primitive), self._colors(primitive)
            mesh = Mesh(name, self._places[index], positions, normals, triangles, material, uvs, colors)
            mesh = replace(mesh, map_uvs=map_uvs, morphs=tuple(self._morphs(node, primitive, mesh)))
            if "skin" in node and "JOINTS_0" in attributes and "WEIGHTS_0" in attributes:
                mesh = self._skinned(mesh, self._skin(node["skin"]), attributes)
            arrays = [*meshes.attributes(mesh).values(), *map_uvs.values()]
            if any(len(values) != len(positions) for values in arrays):
                raise self._gltf.damaged(f"the attributes of mesh {name!r} differ in length")
            if has_normals:  # VRM files give every primitive the vertices of the whole mesh
                mesh = meshes.without_unused_vertices(mesh)
            else:  # the specification asks for this
                self._gltf.spend(
                    triangles.size * (sum(each.shape[1] for each in arrays) + 7 * len(mesh.morphs))
                )
                mesh = meshes.flat_shaded(mesh)
            yield replace(mesh, normals=transforms.unit(mesh.normals))

    def _at_default_weights(self, node: schema.Node, primitive: schema.Primitive, attribute: str) -> Floats2:
        values = self._accessors.floats(primitive["attributes"][attribute], attribute, 3)
        weights = node.get("weights", self._gltf.json["meshes"][node["mesh"]].get("weights", []))
        for target, weight in zip(primitive.get("targets", []), weights, strict=False):
            if weight:
                values = values + np.float32(weight) * self._offsets(target, attribute, len(values))
                self._gltf.check_finite(values, "a morph target")
        return values

    def _morphs(self, node: schema.Node, primitive: schema.Primitive, mesh: Mesh) -> Iterator[Morph]:
        weights = morph_weights(self._gltf, node, mesh.name) if "targets" in primitive else {}
        for target, (name, weight) in zip(primitive.get("targets", []), weights.items(), strict=False):
            yield replace(self._target(target, len(mesh.positions)), name=name, weight=weight)

    def _target(self, target: Mapping[str, int], vertices: int) -> Morph:
        """Each is read once, since a VRM repeats every target of a mesh on each of its primitives."""
        key = target.get("POSITION"), target.get("NORMAL"), vertices
        if key not in self._targets:
            positions, normals = (self._offsets(target, each, vertices) for each in ("POSITION", "NORMAL"))
            self._targets[key] = meshes.sparse_morph("", positions, normals)
        else:
            self._gltf.spend(vertices // 4 + 6 * len(self._targets[key].vertices))
        return self._targets[key]

    def _offsets(self, target: Mapping[str, int], attribute: str, vertices: int) -> Floats2:
        if attribute not in target:
            self._gltf.spend(vertices)
            return np.zeros((vertices, 3), np.float32)
        offsets = self._accessors.floats(target[attribute], "a morph target", 3)
        if len(offsets) != vertices:
            raise self._gltf.damaged("a morph target has another number of vertices than its mesh")
        return offsets

    def _triangles(self, primitive: schema.Primitive, vertices: int) -> Ints2:
        if "indices" in primitive:
            corners = self._accessors.integers(primitive["indices"], "indices", 1)[:, 0]
            if len(corners) and not 0 <= corners.min() <= corners.max() < vertices:
                raise self._gltf.damaged(
                    f"accessor {primitive['indices']} (indices) points past its {vertices} vertices"
                )
        else:
            corners = np.arange(vertices, dtype=np.int32)
        mode = primitive.get("mode", _TRIANGLES)
        if mode == _TRIANGLES or len(corners) < 3:
            return corners[: len(corners) // 3 * 3].reshape(-1, 3)
        self._gltf.spend(3 * len(corners))
        triangles = np.stack([corners[:-2], corners[1:-1], corners[2:]], axis=1)
        if mode == _FAN:
            triangles[:, 0] = corners[0]
        else:
            triangles[1::2] = triangles[1::2][:, (0, 2, 1)]
        return triangles

    def _colors(self, primitive: schema.Primitive) -> Floats2 | None:
        attributes = primitive["attributes"]
        if "COLOR_0" not in attributes or self._materials.is_toon(primitive.get("material")):
            return None
        colors = self._accessors.floats(attributes["COLOR_0"], "colours", 3, 4)
        return np.pad(colors, ((0, 0), (0, 4 - colors.shape[1])), constant_values=1)

    def _skin(self, index: int) -> Skin:
        if index not in self._skins:
            skin = self._gltf.pick(self._gltf.json.get("skins"), index, "skin")
            nodes = np.array([self._places[joint] for joint in skin["joints"]], np.int32)
            if "inverseBindMatrices" in skin:
                binds = self._accessors.floats(skin["inverseBindMatrices"], "inverse bind matrices", 16)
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
            bone_sets.append(self._accessors.integers(attributes[f"JOINTS_{number}"], "joints", 4))
            weight_sets.append(
                self._accessors.unchecked_floats(attributes[f"WEIGHTS_{number}"], "weights", 4)
            )
        if any(len(values) != len(mesh.positions) for values in (*bone_sets, *weight_sets)):
            raise self._gltf.damaged(f"the attributes of mesh {mesh.name!r} differ in length")
        bones, weights = np.hstack(bone_sets), np.hstack(weight_sets)
        lost = ~(np.abs(weights).max(axis=1) <= LARGEST_NUMBER)
        weights = np.maximum(weights, 0)
        weights[lost] = 0
        strays = (bones < 0) | (bones >= len(skin.nodes))
        if weights[strays].any():
            raise self._gltf.damaged(f"mesh {mesh.name!r} is weighted to a joint that its skin does not have")
        bones[strays] = 0
        if np.abs(weights.sum(axis=1) - 1)[~lost].max(initial=0) > 0.01:
            self._gltf.notice("weights that did not sum to 1 were scaled so that they do")
        weights[weights.sum(axis=1) < 1e-12, 0] = 1
        mesh = replace(mesh, skin=skin, bones=bones, weights=weights / weights.sum(axis=1, keepdims=True))
        if not lost.any():
            return mesh
        self._gltf.notice(
            "some skin weights are not numbers, so those vertices follow their neighbours", loud=True
        )
        return meshes.following_neighbours(mesh, lost)
