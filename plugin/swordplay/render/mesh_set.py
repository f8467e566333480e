"""Everything that a character can show, on one list of bones.

Skinned meshes, rigid attachments and held items all become vertices on bones, so a fighter with
its helmet, sword and shield is still one draw call for each material.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from swordplay.anim.pose.sampler import Sampler
from swordplay.character.character import Character
from swordplay.character.equipment.sockets import Socket
from swordplay.core import transforms
from swordplay.core.arrays import Floats2, Ints2
from swordplay.formats.model import Mesh
from swordplay.render.materials import MaterialMode
from swordplay.render.merged_meshes import Submesh, make_submesh, merge, placed, takes_team_color
from swordplay.render.morphs import MorphTable, morph_targets_of
from swordplay.render.props import Item, item_submeshes

WEIGHTS_IN_A_SET = 4
MOST_WEIGHT_SETS = 3  # each takes two of the sixteen vertex attributes that every GPU has
SAME_BIND = 1e-4  # metres, or a share of a length: bones on one node that differ by less are one
MILD_TINT = 0.5  # of the tint, for a character with no team material


@dataclass(frozen=True)
class Loadout:
    """Which meshes a figure shows."""

    attachments: frozenset[str]
    items: tuple[tuple[str, Item], ...] = ()  # each with its socket
    morphed: bool = False  # whether a morph target has ever left its default weight


class MeshSet:
    def __init__(self, character: Character) -> None:
        self.character = character
        self.rest = Sampler(character.rig).matrices(None, [0.0])[0]  # (nodes, 4, 4)
        self.morph_targets = morph_targets_of(character)
        self.morph_table = MorphTable(self.morph_targets)
        self.geoms: dict[tuple[Loadout, MaterialMode], Any] = {}  # a cache for `FigureBatch`
        self._bones: list[tuple[int, Floats2]] = []  # each one's node and bind
        self._bones_of_node: dict[int, list[int]] = {}
        self._merged: dict[tuple[Loadout, MaterialMode], list[Submesh]] = {}
        self._armed: dict[tuple[object, ...], Loadout] = {}
        meshes = character.model.meshes
        influences = max((_influences(mesh) for mesh in meshes), default=1)
        self.influences = min(influences, MOST_WEIGHT_SETS * WEIGHTS_IN_A_SET)
        self.has_team_material = any(takes_team_color(mesh.material) for mesh in meshes)
        self._submeshes = {mesh: self._bind(mesh) for mesh in meshes}
        self._sockets = {name: self._socket_bone(socket) for name, socket in character.sockets.items()}
        # A vertex is drawn at the weighted sum of `vertex @ binds[bone] @ pose[nodes[bone]]`.
        self.nodes = np.array([node for node, _ in self._bones], np.int32)  # (bones,)
        self.binds = np.array([bind for _, bind in self._bones], np.float32).reshape(-1, 4, 4)
        self.spheres = np.zeros((len(self.nodes), 4), np.float32)  # round each bone's vertices: x y z radius
        self._boxes = np.tile([[np.inf], [-np.inf]], (len(self.nodes), 1, 3))  # (bones, low high, 3)
        for submesh in self._submeshes.values():
            self._enclose(submesh)

    def default_loadout(self) -> Loadout:
        """The attachments that the character's file shows."""
        attachments = self.character.attachments
        return Loadout(frozenset(name for name, attachment in attachments.items() if attachment.visible))

    def armed(
        self, kind: str | None, item: Item | None, name: str, shield: bool, shot: str | None
    ) -> Loadout:
        """The character's own weapon and shield where it has them, and else the given models."""
        if (held := (kind, item, name, shield, shot)) not in self._armed:
            self._armed[held] = self._arm(*held)
        return self._armed[held]

    def _arm(
        self, kind: str | None, weapon: Item | None, name: str, shield: bool, shot: str | None
    ) -> Loadout:
        character = self.character
        main, off = ("off-hand", "weapon") if kind == "bow" else ("weapon", "off-hand")
        chosen, items = [], []
        wanted = [(kind, weapon, main, name), ("shield", Item("shield"), off, "")]
        for wanted_kind, item, socket, hint in wanted[: 1 + shield]:
            own = character.attachment_for(wanted_kind, hint) if wanted_kind else None
            if own is not None and (item is None or item.is_built_in):
                chosen.append(own)
            elif item is not None:
                items.append(
                    (wanted_kind if wanted_kind and wanted_kind in character.sockets else socket, item)
                )
        if shot is not None and kind != "thrown":  # a thrown weapon is its own projectile
            items.append(("crossbow" if kind == "bow" and self._aims_bow_as_crossbow() else off, Item(shot)))
        shown = frozenset(
            name
            for name, attachment in character.attachments.items()
            if (attachment.visible and attachment.kind is None) or any(attachment is own for own in chosen)
        )
        return Loadout(
            shown, tuple(item for item in items if character.biped and item[0] in character.sockets)
        )

    def _aims_bow_as_crossbow(self) -> bool:
        bow, crossbow = (self.character.sockets.get(name) for name in ("bow", "crossbow"))
        return bow is not None and crossbow is not None and bow.node == crossbow.node

    def submeshes(self, loadout: Loadout, material_mode: MaterialMode) -> list[Submesh]:
        if (loadout, material_mode) not in self._merged:
            self._merged[loadout, material_mode] = merge(
                self._unmerged(loadout), material_mode.pbr, material_mode.maps
            )
        return self._merged[loadout, material_mode]

    def _unmerged(self, loadout: Loadout) -> Iterator[Submesh]:
        attachments = self.character.attachments
        hidden = {
            mesh for name in attachments.keys() - loadout.attachments for mesh in attachments[name].meshes
        }
        yield from (submesh for mesh, submesh in self._submeshes.items() if mesh not in hidden)
        for socket, item in loadout.items:
            bone, at_rest = self._sockets[socket]
            for submesh in item_submeshes(item):
                held = self._with_weights(
                    placed(submesh, at_rest[None]), *_rigid(len(submesh.positions), bone), tint_share=0.0
                )
                self._enclose(held)
                yield held

    def _bind(self, mesh: Mesh) -> Submesh:
        """Vertices are stored where they rest, so that Panda3D's own measurements of a figure hold."""
        if mesh.skin is None or mesh.bones is None or mesh.weights is None:
            at_rest = _invertible(self.rest[mesh.node])
            bones, weights = _rigid(len(mesh.positions), self._bone(mesh.node, np.linalg.inv(at_rest)))
        else:
            nodes, binds = mesh.skin.nodes, mesh.skin.inverse_binds
            at_rest = _invertible(binds[0] @ self.rest[nodes[0]])
            undo = np.linalg.inv(at_rest)
            numbers = np.zeros(len(nodes), np.int32)
            for bone in np.flatnonzero(np.bincount(mesh.bones[mesh.weights > 0])):
                numbers[bone] = self._bone(nodes[bone], undo @ binds[bone])
            bones, weights = numbers[mesh.bones], mesh.weights
        submesh = replace(
            placed(make_submesh(mesh), at_rest[None]),
            triangles=mesh.triangles,  # which face outward once posed
            morph_ranges=self.morph_table.add(mesh, at_rest),
        )
        return self._with_weights(submesh, bones, weights, 0.0 if self.has_team_material else MILD_TINT)

    def _socket_bone(self, socket: Socket) -> tuple[int, Floats2]:
        """The bone for what a socket holds, and where that rests."""
        at_rest = _invertible(socket.matrix @ self.rest[socket.node])
        return self._bone(socket.node, np.linalg.inv(at_rest) @ socket.matrix), at_rest

    def _with_weights(self, submesh: Submesh, bones: Ints2, weights: Floats2, tint_share: float) -> Submesh:
        padding = (0, 0), (0, self.influences)
        bones, weights = np.pad(bones, padding), np.pad(weights, padding)
        heaviest = np.argsort(-weights, axis=1, kind="stable")[:, : self.influences]
        weights = np.take_along_axis(weights, heaviest, axis=1)
        return replace(
            submesh,
            bones=np.take_along_axis(bones, heaviest, axis=1),
            weights=weights / weights.sum(axis=1, keepdims=True),
            tint_shares=np.full(
                len(weights), 1.0 if takes_team_color(submesh.material) else tint_share, np.float32
            ),
        )

    def on_moving_node(self, node: int, matrix: Floats2) -> tuple[int, Floats2]:
        """The nearest node at or above `node` that a clip may move, and `matrix` carried into its space."""
        skeleton, node = self.character.model.skeleton, int(node)
        while node not in self._moving and (parent := int(skeleton.parents[node])) >= 0:
            local = skeleton.translations[[node]], skeleton.rotations[[node]], skeleton.scales[[node]]
            node, matrix = parent, matrix @ transforms.compose(*local)[0].astype(np.float32)
        return node, matrix

    def _bone(self, node: int, bind: Floats2) -> int:
        """Every bone costs time in each frame, so what moves with another bone shares it."""
        node, bind = self.on_moving_node(node, bind)
        others = self._bones_of_node.setdefault(node, [])
        for bone in others:
            if np.abs((bind - self._bones[bone][1]) @ self.rest[node]).max() < SAME_BIND:
                return bone
        others.append(len(self._bones))
        self._bones.append((node, bind))
        return others[-1]

    @cached_property
    def _moving(self) -> frozenset[int]:
        """The nodes that may leave their rest transform."""
        rig = self.character.rig
        animated = range(len(self.rest)) if rig.animated is None else rig.animated
        return frozenset((*animated, *rig.skeleton.joints.tolist()))

    def _enclose(self, submesh: Submesh) -> None:
        vertices, columns = np.nonzero(submesh.weights)
        bones = submesh.bones[vertices, columns]
        low, high, margins = self._boxes[:, 0], self._boxes[:, 1], self.morph_table.margins(submesh)
        np.minimum.at(low, bones, (submesh.positions - margins)[vertices])
        np.maximum.at(high, bones, (submesh.positions + margins)[vertices])
        used = np.flatnonzero(np.bincount(bones))
        self.spheres[used, :3] = (low[used] + high[used]) / 2
        self.spheres[used, 3] = np.linalg.norm(high[used] - low[used], axis=1) / 2


_in_use: WeakValueDictionary[Character, MeshSet] = WeakValueDictionary()


def mesh_set_of(character: Character) -> MeshSet:
    """Shared by every world and animator that draws the character, so its meshes are prepared once."""
    return _in_use.get(character) or _in_use.setdefault(character, MeshSet(character))


def _influences(mesh: Mesh) -> int:
    return 1 if mesh.weights is None else int(np.count_nonzero(mesh.weights, axis=1).max(initial=1))


def _rigid(vertices: int, bone: int) -> tuple[Ints2, Floats2]:
    return np.full((vertices, 1), bone, np.int32), np.ones((vertices, 1), np.float32)


def _invertible(matrix: Floats2) -> Floats2:
    """`matrix`, unless it flattens things, as that of a prop hidden by a scale of zero does."""
    sizes = np.linalg.svd(matrix[:3, :3], compute_uv=False)
    affine = np.allclose(matrix[:, 3], (0, 0, 0, 1), atol=1e-3)  # a damaged bind matrix may not be
    return matrix if affine and sizes[-1] > max(1e-3 * sizes[0], 1e-9) else np.eye(4, dtype=np.float32)
