"""A model's skeleton and the skin on each of its nodes, ready to be measured."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from swordplay.character.skeleton import name_words
from swordplay.core.arrays import Doubles, Doubles2, Ints
from swordplay.core.transforms import Reals, unit
from swordplay.formats.model import Mesh, Skeleton

_MOST_POINTS = 20_000
_MOST_IN_A_PLACEHOLDER = 3  # nodes that move its skin
_PARTS = name_words.vocabulary({
    "hips": "hip hips pelvis",
    "spine": "spine chest torso abdomen",
    "neck": "neck",
    "head": "head skull",
    "jaw": "jaw mouth beak mandible",
    "arm": "arm upperarm lowerarm forearm shoulder clavicle collar elbow",
    "wrist": "wrist",
    "hand": "hand palm fist",
    "thumb": "thumb",
    "index": "index",
    "pinky": "pinky little",
    "finger": "finger fingers middle ring",
    "leg": "leg upleg thigh calf shin knee",
    "foot": "foot feet ankle paw hoof",
    "toe": "toe toes ball",
    "tail": "tail",
    "appendage": "wing wings ear ears hair skirt cape cloak coat bust breast eye horn antler antenna fin",
    "socket": "slot socket weapon prop grip hold holder attach attachment item sword shield",
    "control": "ik pole target ctrl control end tip top nub twist roll",
    "": "left right upper lower up front back",
})  # fmt: skip


class BodyShape:
    """Relies on the reader's order of nodes, in which each node's descendants directly follow it."""

    def __init__(self, skeleton: Skeleton, meshes: Sequence[Mesh], humanoid: Mapping[str, int]) -> None:
        self.skeleton = skeleton
        self._skins = {mesh.skin for mesh in meshes if mesh.skin}
        self.joints: list[int] = skeleton.joints.tolist() or list(range(len(skeleton.names)))
        self.parents: list[int] = skeleton.parents.tolist()
        standard = {node: bone for bone, node in humanoid.items()}
        self.words = [
            name_words.known_words(standard.get(node, name), _PARTS)
            for node, name in enumerate(skeleton.names)
        ]
        self.parts = [{_PARTS[word] for word in name if word in _PARTS} for name in self.words]
        self.children: list[list[int]] = [[] for _ in self.parents]
        self._ends = list(range(1, len(self.parents) + 1))
        for node, parent in reversed(list(enumerate(self.parents))):
            if parent >= 0:
                self.children[parent].insert(0, node)
                self._ends[parent] = max(self._ends[parent], self._ends[node])
        self._owners, self._points, self.area = _skin_by_node(
            skeleton, meshes
        )  # area: (nodes,) share of the skin
        self.area_below = np.array([self.area[node:end].sum() for node, end in enumerate(self._ends)])

    def below(self, node: int) -> range:
        """The node and its descendants."""
        return range(node, self._ends[node])

    def above(self, node: int) -> list[int]:
        """The node's ancestors from the root down, and then the node."""
        line = [node]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line[::-1]

    def meeting(self, nodes: Sequence[int]) -> int:
        """The lowest node above them all, or the first one's root."""
        line = self.above(nodes[0])
        return next(
            (top for top in reversed(line) if all(node in self.below(top) for node in nodes)), line[0]
        )

    def skinned(self, nodes: Iterable[int]) -> list[int]:
        """Those that move some skin, unlike controls and end markers."""
        return [node for node in nodes if self.area_below[node] > 0]

    def named(self, part: str, among: Iterable[int] | None = None) -> list[int]:
        nodes = self.skinned(self.joints if among is None else among)
        return sorted(
            node for node in nodes if part in self.parts[node] and "control" not in self.parts[node]
        )

    def chain(self, node: int) -> list[int]:
        """From `node` to a tip, always by the child with the most skin."""
        nodes = [node]
        while children := self.skinned(self.children[nodes[-1]]):
            nodes.append(max(children, key=lambda child: self.area_below[child]))
        return nodes

    def skin_points(self, nodes: range | None = None, most: int = _MOST_POINTS) -> tuple[Ints, Doubles2]:
        """Points on the skin of `nodes`: the joint that each follows most, and (points, 4) in its space."""
        first, last = (
            np.searchsorted(self._owners, (nodes.start, nodes.stop)) if nodes else (0, len(self._owners))
        )
        if nodes and first == last:
            return np.array([nodes.start], np.int32), np.array([[0.0, 0, 0, 1]])
        chosen = slice(first, last, 1 + (last - first) // most)
        return self._owners[chosen], self._points[chosen]

    def is_bound_in(self, pose: Reals) -> bool:
        """Whether `pose` is the one that the skin was modelled in, however that is placed."""
        placements = [skin.inverse_binds @ pose[skin.nodes] for skin in self._skins]
        return all(np.ptp(unit(each[:, :3, :3]), axis=0).max() < 0.05 for each in placements)

    def skin(self, pose: Reals, nodes: range | None = None) -> Doubles2:
        owners, points = self.skin_points(nodes)
        return np.asarray(np.einsum("vi,vij->vj", points, pose[owners, :, :3]), np.float64)


def _skin_by_node(skeleton: Skeleton, meshes: Sequence[Mesh]) -> tuple[Ints, Doubles2, Doubles]:
    """Owning nodes in order, (points, 4) in their owners' spaces, and each node's share of the area."""
    rest = skeleton.rest_pose()
    owners, points, area = [], [], np.zeros(len(rest))
    for mesh in meshes:
        own, local = owned_points(mesh)
        area += _areas(mesh, np.einsum("vi,vij->vj", local, rest[own, :, :3]), len(rest))
        owners.append(own)
        points.append(local)
    # A placeholder, such as one box on the root, says no more about the limbs than a bare skeleton does.
    joints = skeleton.joints if len(skeleton.joints) or meshes else np.arange(len(rest), dtype=np.int32)
    skinned = np.count_nonzero(area)
    if skinned <= _MOST_IN_A_PLACEHOLDER and 2 * skinned < len(joints):
        owners.append(joints)
        points.append(np.tile((0.0, 0, 0, 1), (len(joints), 1)))
        area /= area.sum() or 1
        area[joints] += 1
    every = np.concatenate(owners)
    order = np.argsort(every, kind="stable")[:: 1 + len(every) // _MOST_POINTS]
    return every[order], np.concatenate(points)[order], area / area.sum()


def _areas(mesh: Mesh, vertices: Reals, nodes: int) -> Reals:
    """(nodes,) in proportion to how much of the mesh each moves."""
    corners = vertices[mesh.triangles]
    faces = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    shares = np.bincount(mesh.triangles.ravel(), np.repeat(faces, 3), len(vertices)) + 1e-30
    if mesh.skin is None or mesh.bones is None or mesh.weights is None:
        return np.asarray(np.bincount([mesh.node], [shares.sum()], nodes), float)
    weighted = mesh.weights * shares[:, None]
    return np.asarray(np.bincount(mesh.skin.nodes[mesh.bones].ravel(), weighted.ravel(), nodes), float)


def owned_points(mesh: Mesh) -> tuple[Ints, Doubles2]:
    """Like `BodyShape.skin_points`, for every vertex of one mesh."""
    points = np.column_stack([mesh.positions, np.ones(len(mesh.positions))])
    if mesh.skin is None or mesh.bones is None or mesh.weights is None:
        return np.full(len(points), mesh.node, np.int32), points
    bones = mesh.bones[np.arange(len(points)), mesh.weights.argmax(axis=1)]
    return mesh.skin.nodes[bones], np.einsum("vi,vij->vj", points, mesh.skin.inverse_binds[bones])
