"""A glTF's tree of nodes, and the part of it that is a skeleton."""

from typing import Any

import numpy as np

from swordplay.core import quaternions, transforms
from swordplay.core.arrays import Doubles3
from swordplay.core.transforms import Reals
from swordplay.formats.gltf.container import GltfFile
from swordplay.formats.model import MAX_SKELETON_NODES, Skeleton

MAX_NODES = 500_000


class NodeTree:
    """Every node of a file, under the file's own indices."""

    def __init__(self, gltf: GltfFile) -> None:
        self._gltf = gltf
        self.nodes = gltf.json.get("nodes", [])
        if len(self.nodes) > MAX_NODES:
            raise gltf.fault(f"it has {len(self.nodes):,} nodes; the limit is {MAX_NODES:,}")
        self.parents = self._find_parents()
        self.order = self._walk([node for node, parent in enumerate(self.parents) if parent < 0])
        if len(self.order) < len(self.nodes):
            raise gltf.damaged(f"its nodes form a cycle, through {self.name(self._on_a_cycle())!r}")
        self.shown = self._in_scene()

    def name(self, node: int) -> str:
        return self.nodes[node].get("name") or f"node_{node}"

    def mesh_name(self, node: int) -> str:
        mesh = self._gltf.pick(self._gltf.json.get("meshes"), self.nodes[node]["mesh"], "mesh")
        return self.nodes[node].get("name") or mesh.get("name") or self.name(node)

    def world_matrices(self) -> Doubles3:
        local = transforms.compose(*self._parts(self.order))
        for row, node in enumerate(self.order):
            if "matrix" in self.nodes[node]:
                local[row] = np.reshape(self.nodes[node]["matrix"], (4, 4))
        world = np.empty_like(local)
        world[self.order] = transforms.accumulate(local, np.array(self._parents_among(self.order), np.int32))
        self._gltf.check_finite(world, "the transform of a node")
        return world

    def inherited_extras(self) -> list[dict[str, Any]]:
        """Each node's extras over those of its ancestors."""
        merged: list[dict[str, Any]] = [{}] * len(self.nodes)
        for node in self.order:
            above = merged[self.parents[node]] if self.parents[node] >= 0 else {}
            own = self.nodes[node].get("extras")
            self._gltf.spend(10 * len(above))
            merged[node] = above | own if isinstance(own, dict) else above
        return merged

    def skeleton(self) -> tuple[Skeleton, dict[int, int]]:
        """The skeleton, and each of its nodes by the file's index."""
        skins = self._gltf.json.get("skins", [])
        joints = list(dict.fromkeys(joint for skin in skins for joint in skin["joints"]))
        for joint in joints:
            self._gltf.pick(self.nodes, joint, "node")
        carriers = [node for node in self.shown if "mesh" in self.nodes[node]]
        kept = self._with_ancestors([*joints, *carriers, *self._empties(set(joints))])
        if len(kept) > MAX_SKELETON_NODES:
            raise self._gltf.fault(
                f"its skeleton has {len(kept):,} nodes; the limit is {MAX_SKELETON_NODES:,}"
            )
        places = {node: place for place, node in enumerate(kept)}
        translations, rotations, scales = (np.array(part, np.float32) for part in self._decomposed(kept))
        names = tuple(
            self.mesh_name(node) if "mesh" in self.nodes[node] else self.name(node) for node in kept
        )
        parents = np.array(self._parents_among(kept), np.int32)
        joint_places = np.array([places[joint] for joint in joints], np.int32)
        return Skeleton(names, parents, translations, rotations, scales, joint_places), places

    def _empties(self, joints: set[int]) -> list[int]:
        """Nodes that hang on a joint or are animated, since a socket or a rigid limb may be one."""
        if joints:
            return [node for node in self.shown if self.parents[node] in joints]
        clips = self._gltf.json.get("animations", [])
        animated = {channel["target"].get("node") for clip in clips for channel in clip.get("channels", [])}
        return [node for node in self.shown if node in animated]

    def _find_parents(self) -> list[int]:
        parents = [-1] * len(self.nodes)
        for parent, node in enumerate(self.nodes):
            for child in dict.fromkeys(node.get("children", [])):
                self._gltf.pick(self.nodes, child, "node")
                if parents[child] >= 0:
                    raise self._gltf.damaged(f"node {self.name(child)!r} has two parents, or is on a cycle")
                parents[child] = parent
        return parents

    def _walk(self, roots: list[int]) -> list[int]:
        order, waiting = [], roots[::-1]
        while waiting:
            order.append(node := waiting.pop())
            waiting += reversed(dict.fromkeys(self.nodes[node].get("children", [])))
        return order

    def _on_a_cycle(self) -> int:
        node = min(set(range(len(self.nodes))) - set(self.order))
        for _ in self.nodes:
            node = self.parents[node]
        return node

    def _in_scene(self) -> list[int]:
        scenes = self._gltf.json.get("scenes")
        if not scenes:
            return self.order
        shown = set(self._gltf.pick(scenes, self._gltf.json.get("scene", 0), "scene").get("nodes", []))
        for root in shown:
            self._gltf.pick(self.nodes, root, "node")
        for node in self.order:
            if self.parents[node] in shown:
                shown.add(node)
        return [node for node in self.order if node in shown]

    def _with_ancestors(self, nodes: list[int]) -> list[int]:
        kept = set(nodes)
        for node in reversed(self.order):
            if node in kept:
                kept.add(self.parents[node])
        return [node for node in self.order if node in kept]

    def _parents_among(self, nodes: list[int]) -> list[int]:
        places = {node: place for place, node in enumerate(nodes)}
        return [places.get(self.parents[node], -1) for node in nodes]

    def _parts(self, nodes: list[int]) -> tuple[Reals, Reals, Reals]:
        chosen = [self.nodes[node] for node in nodes]
        translations = np.array([node.get("translation", (0, 0, 0)) for node in chosen], float).reshape(-1, 3)
        rotations = np.array([node.get("rotation", (0, 0, 0, 1)) for node in chosen], float).reshape(-1, 4)
        scales = np.array([node.get("scale", (1, 1, 1)) for node in chosen], float).reshape(-1, 3)
        return translations, quaternions.normalised(rotations), scales

    def _decomposed(self, nodes: list[int]) -> tuple[Reals, Reals, Reals]:
        translations, rotations, scales = self._parts(nodes)
        if rows := [row for row, node in enumerate(nodes) if "matrix" in self.nodes[node]]:
            matrices = np.reshape([self.nodes[nodes[row]]["matrix"] for row in rows], (-1, 4, 4))
            translations[rows], rotations[rows], scales[rows] = transforms.decompose(matrices)
            rebuilt = transforms.compose(translations[rows], rotations[rows], scales[rows])
            errors = np.abs(rebuilt - matrices)[:, :3, :3].max(axis=(1, 2))
            for row in np.array(rows)[errors > 0.01 * np.abs(scales[rows]).max(axis=1)]:
                self._gltf.notice(
                    f"the shear of node {self.name(nodes[row])!r} is left out, as glTF forbids it"
                )
        return translations, rotations, scales
