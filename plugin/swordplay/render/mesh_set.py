"""Everything that a character can show, on one list of bones.

Skinned meshes, rigid attachments and held items all become vertices on bones, so a fighter with
its helmet, sword and shield is still one draw call for each material.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

import numpy as np
import panda3d.core as p3d

from swordplay.anim.pose.sampler import Sampler
from swordplay.character.character import Character
from swordplay.character.equipment.sockets import Socket
from swordplay.core.arrays import Floats2, Ints2
from swordplay.formats.model import Mesh
from swordplay.render.materials import Finish
from swordplay.render.merged_meshes import Part, make_part, merge, moved, takes_team_color
from swordplay.render.props import is_built_in, item_parts

WEIGHTS_IN_A_SET = 4
MOST_WEIGHT_SETS = 3  # each takes two of the sixteen vertex attributes that every GPU has
MILD_DYE = 0.5  # of the tint, for a character with no team material


@dataclass(frozen=True)
class Look:
    attachments: frozenset[str]  # those shown
    items: tuple[tuple[str, str], ...] = ()  # socket and model


class MeshSet:
    def __init__(self, character: Character) -> None:
        self.character = character
        self.rest = Sampler(character.rig).matrices(None, [0.0])[0]  # (nodes, 4, 4)
        self._bones: dict[tuple[int, bytes], int] = {}
        self._looks: dict[tuple[Look, bool], list[Part]] = {}
        self._armed: dict[tuple[object, ...], Look] = {}
        self.geoms: dict[tuple[Look, Finish], list[tuple[p3d.Geom, p3d.RenderState]]] = {}  # troupes fill it
        meshes = character.model.meshes
        influences = max((_influences(mesh) for mesh in meshes), default=1)
        self.influences = min(influences, MOST_WEIGHT_SETS * WEIGHTS_IN_A_SET)
        self.has_team_material = any(takes_team_color(mesh.material) for mesh in meshes)
        self._parts = {mesh: self._bind(mesh) for mesh in meshes}
        self._sockets = {name: self._seat(socket) for name, socket in character.sockets.items()}
        # A vertex is drawn at the weighted sum of `vertex @ binds[bone] @ pose[nodes[bone]]`.
        self.nodes = np.array([node for node, _ in self._bones], np.int32)  # (bones,)
        binds = np.frombuffer(b"".join(bind for _, bind in self._bones), np.float32)
        self.binds = binds.reshape(-1, 4, 4).copy()
        self.spheres = np.zeros((len(self.nodes), 4), np.float32)  # round each bone's vertices: x y z radius
        self._boxes = np.tile([[np.inf], [-np.inf]], (len(self.nodes), 1, 3))  # (bones, low high, 3)
        for part in self._parts.values():
            self._enclose(part)

    def as_filed(self) -> Look:
        """The attachments that the character's file shows."""
        attachments = self.character.attachments
        return Look(frozenset(name for name, attachment in attachments.items() if attachment.visible))

    def armed(self, kind: str | None, model: str | None, name: str, shield: bool, shot: str | None) -> Look:
        """The character's own weapon and shield where it has them, and else the given models."""
        if (held := (kind, model, name, shield, shot)) not in self._armed:
            self._armed[held] = self._arm(*held)
        return self._armed[held]

    def _arm(self, kind: str | None, model: str | None, name: str, shield: bool, shot: str | None) -> Look:
        character = self.character
        main, off = ("off-hand", "weapon") if kind == "bow" else ("weapon", "off-hand")
        chosen, items = [], []
        wanted = [(kind, model, main, name), ("shield", "shield", off, "")]
        for wanted_kind, item, socket, hint in wanted[: 1 + shield]:
            own = character.attachment_for(wanted_kind, hint) if wanted_kind else None
            if own is not None and (item is None or is_built_in(item)):
                chosen.append(own)
            elif item is not None:
                items.append(
                    (wanted_kind if wanted_kind and wanted_kind in character.sockets else socket, item)
                )
        if shot is not None and kind != "thrown":  # a thrown weapon is its own projectile
            items.append(("crossbow" if kind == "bow" and self._aims_bow_as_crossbow() else off, shot))
        shown = frozenset(
            name
            for name, attachment in character.attachments.items()
            if (attachment.visible and attachment.kind is None) or any(attachment is own for own in chosen)
        )
        return Look(shown, tuple(item for item in items if character.biped and item[0] in character.sockets))

    def _aims_bow_as_crossbow(self) -> bool:
        bow, crossbow = (self.character.sockets.get(name) for name in ("bow", "crossbow"))
        return bow is not None and crossbow is not None and bow.node == crossbow.node

    def parts(self, look: Look, pbr: bool) -> list[Part]:
        if (look, pbr) not in self._looks:
            self._looks[look, pbr] = merge(self._unmerged(look), pbr)
        return self._looks[look, pbr]

    def _unmerged(self, look: Look) -> Iterator[Part]:
        attachments = self.character.attachments
        hidden = {mesh for name in attachments.keys() - look.attachments for mesh in attachments[name].meshes}
        yield from (part for mesh, part in self._parts.items() if mesh not in hidden)
        for socket, item in look.items:
            bone, at_rest = self._sockets[socket]
            for part in item_parts(item):
                held = self._weigh(moved(part, at_rest), *_rigid(len(part.positions), bone), dye=0.0)
                self._enclose(held)
                yield held

    def _bind(self, mesh: Mesh) -> Part:
        """Vertices are stored where they rest, so that Panda3D's own measurements of a figure hold."""
        if mesh.skin is None or mesh.bones is None or mesh.weights is None:
            at_rest = _invertible(self.rest[mesh.node])
            bones, weights = _rigid(len(mesh.positions), self._bone(mesh.node, np.linalg.inv(at_rest)))
        else:
            nodes, binds = mesh.skin.nodes, mesh.skin.inverse_binds
            at_rest = _invertible(binds[0] @ self.rest[nodes[0]])
            undo = np.linalg.inv(at_rest)
            numbers = np.zeros(len(nodes), np.int32)
            for bone in np.unique(mesh.bones[mesh.weights > 0]):
                numbers[bone] = self._bone(nodes[bone], undo @ binds[bone])
            bones, weights = numbers[mesh.bones], mesh.weights
        return self._weigh(
            make_part(mesh, at_rest), bones, weights, 0.0 if self.has_team_material else MILD_DYE
        )

    def _seat(self, socket: Socket) -> tuple[int, Floats2]:
        """The bone for what a socket holds, and where that rests."""
        at_rest = _invertible(socket.matrix @ self.rest[socket.node])
        return self._bone(socket.node, np.linalg.inv(at_rest) @ socket.matrix), at_rest

    def _weigh(self, part: Part, bones: Ints2, weights: Floats2, dye: float) -> Part:
        padding = (0, 0), (0, self.influences)
        bones, weights = np.pad(bones, padding), np.pad(weights, padding)
        heaviest = np.argsort(-weights, axis=1, kind="stable")[:, : self.influences]
        weights = np.take_along_axis(weights, heaviest, axis=1)
        return replace(
            part,
            bones=np.take_along_axis(bones, heaviest, axis=1),
            weights=weights / weights.sum(axis=1, keepdims=True),
            dye=np.full(len(weights), 1.0 if takes_team_color(part.material) else dye, np.float32),
        )

    def _bone(self, node: int, bind: Floats2) -> int:
        return self._bones.setdefault((int(node), bind.astype(np.float32).tobytes()), len(self._bones))

    def _enclose(self, part: Part) -> None:
        vertices, columns = np.nonzero(part.weights)
        bones = part.bones[vertices, columns]
        low, high = self._boxes[:, 0], self._boxes[:, 1]
        np.minimum.at(low, bones, part.positions[vertices])
        np.maximum.at(high, bones, part.positions[vertices])
        used = np.unique(bones)
        self.spheres[used, :3] = (low[used] + high[used]) / 2
        self.spheres[used, 3] = np.linalg.norm(high[used] - low[used], axis=1) / 2


_in_use: WeakValueDictionary[Character, MeshSet] = WeakValueDictionary()


def wardrobe_of(character: Character) -> MeshSet:
    """Shared by every world and animator that draws the character, so its meshes are prepared once."""
    return _in_use.get(character) or _in_use.setdefault(character, MeshSet(character))


def _influences(mesh: Mesh) -> int:
    return 1 if mesh.weights is None else int(np.count_nonzero(mesh.weights, axis=1).max(initial=1))


def _rigid(vertices: int, bone: int) -> tuple[Ints2, Floats2]:
    return np.full((vertices, 1), bone, np.int32), np.ones((vertices, 1), np.float32)


def _invertible(matrix: Floats2) -> Floats2:
    """`matrix`, unless it flattens things, as that of a prop hidden by a scale of zero does."""
    sizes = np.linalg.svd(matrix[:3, :3], compute_uv=False)
    return matrix if sizes[-1] > max(1e-3 * sizes[0], 1e-9) else np.eye(4, dtype=np.float32)
